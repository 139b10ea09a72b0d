"""The same values through C, Python, JavaScript and oozectl give the same scene."""

import json
import subprocess
import sys

from harness import BUILD, SOURCE, Daemon, is_sanitized
from test_web import run

sys.path.insert(0, str(SOURCE / "protocol/scanner"))
sys.path.insert(0, str(SOURCE / "client/python"))
import ooze
from description import Description, identifier

# For each type: the value as a program has it, as a person types it, and as libooze takes it.
WORDS = 'é "a" \\ b=1'
SAMPLES = {
    "boolean": (True, "yes", "OOZE_FLAG(%s)"),
    "duration": (2.5, "2500ms", "OOZE_SECONDS(%s, 2.5)"),
    "angle": (-30.5, "-30.5", "OOZE_NUMBER(%s, -30.5)"),
    "distance": (7, "7", "OOZE_NUMBER(%s, 7)"),
    "point": ([5, 6.5], "5,6.5", "OOZE_POINT(%s, 5, 6.5)"),
    "place": ([610, 450.5], "610,450.5", "OOZE_POINT(%s, 610, 450.5)"),
    "size": ([30, 12], "30x12", None),
    "span": ([-20, 20], "-20:20", None),
    "color": ("#12abef", "12abef", None),
    "choices": (["armed", "running"], "armed,running", None),
    "name": ("x", "x", None),
    "pattern": ("x", "x", None),
    "text": (WORDS, WORDS, None),
}

# Each request, and the options that every object of its kind gets.
BASES = {
    "timer start": {"size": 24},
    "text set": {"text": "Ag", "size": 12, "timer": "x"},
    "picture set": {"image": "x", "size": 24, "timer": "x"},
    "box set": {"size": 24, "timer": "x"},
    "gauge set": {"value": 40, "size": 24, "timer": "x"},
    "cone set": {"range": 20, "fov": 90, "period": 4, "show": "yes"},
    "target set": {},
}
SETTING = [b"image set x 1x1\n\xff\x00\x00\xff", "space set x 320x240", "timer start x 1m hidden"]
SETTING += ["box set x layout=row at=bottom"]

# These must name something that exists.
EXISTING = {"screen": "main", "font": "DejaVu Sans", "style": "classic"}


def text_sample(text):
    return text, str(text), None


def sample(option):
    if option.name in EXISTING:
        return text_sample(EXISTING[option.name])
    if option.type == "choice":
        return text_sample(option.choices[-1])
    if option.type in ("integer", "number"):
        number = int(min(option.max, 3)) if option.type == "integer" else min(option.max, 1.5) / 2
        return number, str(number), f"OOZE_NUMBER(%s, {number})"
    return SAMPLES[option.type]


def every_option():
    """An object for each option, each in a place of its own. What is owned would not last."""
    count = 0
    for request in (r for r in Description(SOURCE).requests if r.name in BASES):
        for option in (field for field in request.options.fields if field.name != "owned"):
            x, y = 20 + count % 18 * 34, 20 + count // 18 * 34
            options = {key: text_sample(value) for key, value in BASES[request.name].items()}
            options["at"] = ([x, y], f"{x},{y}", f"OOZE_POINT(%s, {x}, {y})")
            options[option.name] = sample(option)
            count += 1
            yield request.name, [f"o{count}", 9][: len(request.arguments)], options


def through_oozectl(daemon, calls):
    for name, operands, options in calls:
        words = [f"--{key}={typed}" for key, (_, typed, _) in options.items()]
        draw = daemon.socket.with_name("draw")
        yield (
            daemon.ctl("--socket", draw, *name.split(), *map(str, operands), *words).returncode == 0
        )


def through_python(daemon, calls):
    with ooze.connect(daemon.socket.with_name("draw")) as overlay:
        for name, operands, options in calls:
            keywords = {identifier(key): value for key, (value, _, _) in options.items()}
            try:
                getattr(overlay, identifier(name))(*operands, **{"warn": None} | keywords)
                yield True
            except ooze.Error:
                yield False


def through_c(daemon, calls):
    # These take one option as a parameter; the list gives it again.
    parameters = {"text set": "NULL", "picture set": "NULL", "gauge set": "0"}
    parameters |= {"cone set": "NULL", "target set": "0, 0"}
    lines = ["#include <ooze.h>\n#include <stdio.h>\nint main(int, char **argv) {"]
    lines.append("struct ooze *o = NULL; ooze_connect(argv[1], 0, &o);")
    for name, operands, options in calls:
        listed = [
            macro % f'"{key}"' if macro else f'OOZE_TEXT("{key}", {json.dumps(typed)})'
            for key, (_, typed, macro) in options.items()
        ]
        given = ["o", *map(json.dumps, operands), *filter(None, [parameters.get(name)])]
        given.append(f"(struct ooze_option[]){{{', '.join(listed)}, OOZE_END}}")
        lines.append(f'printf("%d", ooze_{identifier(name)}({", ".join(given)}) == 0);')
    program, library = daemon.socket.with_name("program"), BUILD / "client/.libs"
    command = ["cc", "-xc", "-", f"-I{SOURCE}/client", f"-I{BUILD}", "-o", program]
    command += [f"-L{library}", f"-Wl,-rpath,{library}", "-looze"]
    command += ["-fsanitize=address,undefined"] * is_sanitized()
    subprocess.run(command, input="\n".join([*lines, "ooze_destroy(o); }"]), text=True, check=True)
    digits = subprocess.check_output([program, daemon.socket.with_name("draw")], text=True)
    return [digit == "1" for digit in digits]


def through_javascript(browser, web, calls):
    body = """const camel = (name) => name.replace(/[ -](.)/g, (_, c) => c.toUpperCase());
        const accepted = [];
        for (const [name, operands, listed] of JSON.parse(arguments[0])) {
            const options = {warn: null};
            for (const [key, [value]] of Object.entries(listed)) options[camel(key)] = value;
            if (name === "text set") operands.push(options.text);
            accepted.push(await code(ooze[camel(name)](...operands, options)) === "ok");
        }
        return accepted;"""
    return run(browser, web, body, json.dumps(calls))


def scene_of(daemon, send):
    daemon.ok(*SETTING)
    accepted = list(send())
    daemon.ok("clock advance 1")
    listings = {name: daemon.ok(f"{name.split()[0]} list").rows for name in BASES}
    return accepted, listings, daemon.client.snapshot()


def test_every_option_gives_the_same_scene_through_each_binding(
    browser, web, daemon, tmp_path_factory
):
    calls = list(every_option())
    accepted, listings, pixels = scene_of(
        daemon, lambda: through_javascript(browser, web.start(), calls)
    )
    assert sum(accepted) > 0.85 * len(calls) > 100
    assert pixels[..., 3].astype(bool).mean() > 0.05

    for send in through_oozectl, through_python, through_c:
        folder = tmp_path_factory.mktemp("d")
        other = Daemon(folder, "--draw-socket", folder / "draw").start()
        try:
            scene = scene_of(other, lambda send=send, other=other: send(other, calls))
        finally:
            other.stop()
        assert scene[:2] == (accepted, listings), send.__name__
        assert (scene[2] == pixels).all(), send.__name__


def test_a_pending_wait_holds_up_no_other_call(browser, web):
    body = """ooze.timerStart("idle", 60);
        const waiting = code(ooze.timerWait("idle"));
        const raw = code(ooze.request("timer wait", ["idle"], {until: "running"}));
        await ooze.activity();
        const {state} = await ooze.timerGet("idle");
        const running = await raw;
        ooze.close();
        return [state, running, await waiting];"""
    assert run(browser, web.start(), body) == ["running", "ok", "disconnected"]


def test_operands_that_repeat_or_may_be_left_out(browser, web):
    body = """await ooze.spaceSet("game", [320, 240]);
        await ooze.wallSet("fence", [[50, -9], [50, 9], [60, 9]]);
        await ooze.coneSet("eye", {at: [0, 0], facing: 0, fov: 90, range: 99});
        const {fields} = await ooze.sees("eye", [[40, 0], [70, 0]]);
        const [walls, spaces] = [await ooze.wallList(), await ooze.spaceList("g*")];
        return [fields.visible, walls.items[0].segments, spaces.items[0].height];"""
    assert run(browser, web.start(), body) == ["1,0", "2", "240"]


def test_the_types_name_the_methods_that_there_are_and_refuse_a_wrong_call(browser, web, tmp_path):
    body = "return Object.getOwnPropertyNames(Object.getPrototypeOf(ooze));"
    private = {"constructor", "open", "greet", "lose", "receive", "exchange", "exchangeApart"}
    methods = set(run(browser, web.start(), body)) - private
    (tmp_path / "use.ts").write_text(f"""import {{Ooze}} from "{SOURCE}/client/web/ooze.js";
        const all: Record<Exclude<keyof Ooze, keyof EventTarget | "connected">, 1> =
            {json.dumps(dict.fromkeys(methods, 1))};
        export async function use(ooze: Ooze): Promise<string> {{
            await ooze.timerStart("a", 1, {{"if-ready": true}});
            await ooze.boxSet("b", {{size: [120, 48], when: ["armed"], color: null}});
            // @ts-expect-error
            await ooze.gaugeSet("g", {{shape: "square"}});
            return (await ooze.timerGet("a")).remaining;
        }}""")
    options = ["--strict", "--noEmit", "--target", "es2020", "--moduleResolution", "node"]
    subprocess.run(["tsc", *options, tmp_path / "use.ts"], check=True)
