"""protocol/ooze.toml: what follows from a row, and that the daemon answers as it describes."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile

import pytest
from harness import BUILD, PATIENCE, SOURCE, fields, is_sanitized

sys.path.insert(0, str(SOURCE / "protocol/scanner"))
from description import Description

DESCRIPTION = Description(SOURCE)
IN_THE_SOURCE = ["python/ooze/calls.py", "python/ooze/requests.py", "web/ooze.js", "web/ooze.d.ts"]

LAMP = """
[request."lamp light"]
help = "light a lamp"
rights = "draw"
arguments = [
  { name = "NAME", type = "name", help = "the lamp's name" },
  { name = "WxH", type = "dimensions", max = 99, help = "its size" },
]
options.beam-width = { type = "span", help = "how wide it shines" }
reply.watts = { type = "number" }
example = "$ oozectl lamp light desk 4x3\\n"

[request."lamp read"]
help = "take a lamp's settings from a file"
rights = "full"
flags = ["control", "descriptor"]
example = "$ oozectl lamp read\\n"

[event."lamp.blown"]
help = "its bulb has gone"
fields.hours = { type = "integer" }
"""


def scan(tree, addition="", options=""):
    """Runs the scanner on a copy of the source, with more rows and more options for boxes."""
    for folder in "protocol", "client", "man", "common":
        shutil.copytree(SOURCE / folder, tree / folder, copy_function=shutil.copyfile)
    description = tree / "protocol/ooze.toml"
    head = '[options.box]\nextends = "placement"\n'
    description.write_text(description.read_text().replace(head, head + options) + addition)
    command = [sys.executable, "-B", tree / "protocol/scanner", tree, tree / "build"]
    return subprocess.run(command, capture_output=True, text=True, check=False)


@pytest.fixture(scope="module")
def grown(tmp_path_factory):
    tree = tmp_path_factory.mktemp("grown")
    rows = (f'extra-{n} = {{ type = "boolean", help = "extra number {n}" }}\n' for n in range(70))
    done = scan(tree, LAMP, "".join(rows))
    assert done.returncode == 0, done.stderr
    return tree


def lines_heard(tree, command, count):
    """Plays the daemon for one client. Gives each line, with how many descriptors came with it."""
    heard = []
    with tempfile.TemporaryDirectory() as folder, socket.socket(socket.AF_UNIX) as listener:
        listener.bind(f"{folder}/sock")
        listener.listen()
        listener.settimeout(PATIENCE)
        environment = {"OOZE_SOCKET": f"{folder}/sock", "PYTHONPATH": f"{tree}/client/python"}
        with subprocess.Popen(command, env=environment) as client, listener.accept()[0] as link:
            for _ in range(count):
                line, fds, *_ = socket.recv_fds(link, 4096, 1)
                heard.append((line.decode().replace('"', "").strip(), len(fds)))
                for fd in fds:
                    os.close(fd)
                link.sendall(b"ok\n")
            assert client.wait(PATIENCE) == 0
    return heard


HEARD = [("lamp light desk 4x3 beam-width=-5:5", 0), ("lamp read", 1)]


@pytest.mark.skipif(is_sanitized(), reason="it compiles its own library, with no sanitizer")
def test_new_rows_reach_c_and_a_table_may_have_more_than_64_options(grown):
    (grown / "main.c").write_text("""#include <assert.h>
        #include <ooze.h>
        #include "protocol/request.h"
        int main(void) {
            struct options options = {0};
            assert(!options_set_word(&options, &box_option_table, "extra-69", NULL));
            for (int i = 0; i < BOX_OPTION_COUNT; i++)
                assert(options_flag(&options, i) == (i == BOX_OPTION_EXTRA_69));
            struct ooze *ooze = NULL;
            struct ooze_option beam[] = {OOZE_TEXT("beam-width", "-5:5"), OOZE_END};
            return ooze_connect(NULL, 0, &ooze) || ooze_lamp_light(ooze, "desk", 4, 3, beam) ||
                ooze_lamp_read(ooze, 1, NULL);
        }""")
    sources = ["main.c", "build/generated/tables.c", "build/generated/calls.c"]
    sources += [*grown.glob("protocol/*.c"), *grown.glob("client/lib/*.c")]
    sources = [path for path in sources if not str(path).endswith(("/sight.c", "/lend.c"))]
    flags = ["-include", BUILD / "config.h", "-Ibuild", "-I.", "-Iclient"]
    subprocess.run(
        ["cc", *flags, *sources, BUILD / "common/.libs/libcommon.a", "-lm"], cwd=grown, check=True
    )
    assert lines_heard(grown, [grown / "a.out"], 2) == HEARD


def test_new_rows_reach_python(grown):
    program = """import ooze
with ooze.connect() as overlay:
    overlay.lamp_light("desk", (4, 3), beam_width=(-5, 5))
    overlay.lamp_read(1)"""
    assert lines_heard(grown, [sys.executable, "-B", "-c", program], 2) == HEARD


@pytest.mark.parametrize(
    ("path", "texts"),
    [
        ("build/generated/enums.h", ["ROW(LAMP_LIGHT, handle_lamp_light)", "EVENT_LAMP_BLOWN"]),
        ("build/generated/libooze.sym", ["ooze_lamp_light;"]),
        ("build/generated/commands.c", ["Usage: oozectl lamp light NAME WxH", "--extra-69"]),
        ("build/generated/tables.c", ['.name = "watts", .type = VALUE_NUMBER']),
        ("build/man/oozectl.1.scd", ["*--beam-width A:B*", "$ oozectl lamp light desk 4x3"]),
        ("build/man/ooze-protocol.7.scd", ["*beam-width=A:B*", "*watts*", "*lamp.blown*"]),
        ("build/man/libooze.3.scd", ["*ooze_lamp_read*(struct ooze \\*ooze, int fd,"]),
        ("client/web/ooze.js", ['lampLight: ["lamp light", 2,', '"beam-width": ":"']),
        ("client/web/ooze.d.ts", ["lampLight(name: string, size: Pair", "beamWidth?: Pair"]),
    ],
)
def test_new_rows_reach_the_rest(grown, path, texts):
    for text in texts:
        assert text in (grown / path).read_text()


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ('rights = "draw"\n', "", "'rights'"),
        ('"span"', '"spam"', "the type 'spam'"),
        ('"control"', '"contrl"', "the flag 'contrl'"),
        ("max = 99, ", "", "it needs a max"),
        ("reply.watts", "replies.watts", "'replies'"),
        ("options.beam-width", "options.size", "differ in their type"),
    ],
)
def test_a_wrong_row_is_refused_with_its_reason(tmp_path, old, new, complaint):
    done = scan(tmp_path, LAMP.replace(old, new))
    assert done.returncode == 1
    assert complaint in done.stderr
    assert "Traceback" not in done.stderr


def test_the_python_and_javascript_in_the_source_are_current(tmp_path):
    """make rewrites them, so those of the last commit count too, if nothing else has changed."""
    assert scan(tmp_path).returncode == 0
    for path in IN_THE_SOURCE:
        assert (SOURCE / "client" / path).read_text() == (tmp_path / "client" / path).read_text()
    if (SOURCE / ".git").exists():
        git = ["git", "-C", SOURCE, "diff", "--name-only", "HEAD", "--", "protocol"]
        git += [f"client/{path}" for path in IN_THE_SOURCE]
        changed = subprocess.run(git, capture_output=True, text=True, check=False).stdout.split()
        rewritten = {"client/python/ooze/calls.py", "client/web/ooze.d.ts"} & set(changed)
        assert not rewritten or any(path.startswith("protocol/") for path in changed)


SCENE = [
    "space set x 320x240",
    "timer start x 5 persist label=42 warn=1 charges=2 space=x",
    "timer add x 1 value=0.50 once=1",
    "timer pause x",
    "timer resume x",
    "text set x text=yes space=x",
    "picture set x image=x",
    "box set x",
    "gauge set x value=3 label=1",
    "pointer move x 1,1 space=x",
    "target set x at=9,0",
    "wall set x 50,-9 50,9",
    "cone set x at=0,0 facing=0 fov=90 range=99 glow sweep=-1:1 period=1 track=x",
]


def as_described(described, found):
    described = {field.name: field for field in described}
    assert set(found) <= set(described), "describe the field in protocol/ooze.toml"
    assert {name for name, field in described.items() if not field.optional} <= set(found)
    return True


def test_replies_and_events_have_the_fields_that_are_described(daemon):
    watcher = daemon.watch()
    daemon.ok(b"image set x 1x1\nrgba", *SCENE)
    asked = 0
    for request in DESCRIPTION.requests:
        if request.name.split()[-1] not in ("get", "list", "total", "region", "status"):
            continue
        reply = daemon.ask(request.name + " x" * bool(request.arguments))
        if reply.code == "ok":
            asked += 1
            assert as_described(request.reply.fields if request.reply else [], reply), request.name
            assert all(as_described(request.items.fields, row) for row in reply.rows)
    assert asked > 20

    daemon.ok("clock advance 1m", "timer cancel x", "target set x at=-9,0")
    events = {event.name: event for event in DESCRIPTION.events if not event.internal}
    watcher.ok("space list")
    heard = [line.removeprefix("event ") for line in watcher.pending]
    assert len({line.split()[0] for line in heard}) >= 8
    assert all(as_described(events[line.split()[0]].fields, fields(line)) for line in heard)


def test_json_has_the_described_types(daemon):
    daemon.ok(b"image set x 1x1\nrgba", *SCENE)
    cone = json.loads(daemon.ctl("--json", "cone", "get", "x").stdout)
    assert (cone["glow"], cone["show"], cone["period"], cone["sweep"]) == (True, False, 1, "-1:1")
    assert json.loads(daemon.ctl("--json", "timer", "get", "x").stdout)["label"] == "42"
    assert json.loads(daemon.ctl("--json", "text", "get", "x").stdout)["text"] == "yes"
    batch = daemon.ctl("--json", "batch", input="timer add x 2\n")
    assert json.loads(batch.stdout) == [{"line": 1, "result": "ok", "added": 2}]
