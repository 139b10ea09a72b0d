"""ooze.js, the example exhibit and ooze-web, in Chromium."""

from pathlib import Path

import pytest
from harness import PATIENCE, wait_for
from selenium.webdriver.common.by import By


def run(browser, web, body, *arguments, host="localhost"):
    """Runs `body` in a page of that host, with `ooze` connected. Returns its result or error."""
    browser.get(f"http://{host}:{web.port}/")
    return browser.execute_async_script(
        f"""const done = arguments[arguments.length - 1];
        import("/ooze.js").then(async ({{connect}}) => {{
            const ooze = await connect({{url: "ws://127.0.0.1:{web.port}/", reconnect: false}});
            const code = (promise) => promise.then(() => "ok", (error) => error.code);
            {body}
        }}).then(done, (error) => done(`${{error.code}}: ${{error.message}}`));""",
        *arguments,
    )


class Exhibit:
    def __init__(self, browser, web):
        self.browser = browser
        browser.get(f"{web.origin}/exhibit/")
        self.wait_for_news("Touch")

    def wait_for_news(self, words):
        script = "return document.getElementById('news')?.textContent || ''"
        wait_for(lambda: words in self.browser.execute_script(script), words)

    def click(self, name):
        self.browser.find_element(By.ID, name).click()


def wait_for_holds(daemon, count):
    wait_for(lambda: daemon.ask("timer get idle").get("holds") == str(count), f"{count} holds")


def test_the_exhibit_starts_a_cooldown_hears_it_end_and_survives_a_restart(browser, web, daemon):
    exhibit = Exhibit(browser, web.start())
    for _ in range(2):
        exhibit.click("horn")
        exhibit.wait_for_news("Hooooonk")
        assert daemon.ok("timer get horn")["remaining"] == "5.000"
        assert daemon.snapshot().any()
        daemon.ok("clock advance 5")
        exhibit.wait_for_news("ready again")
        daemon.stop()
        exhibit.wait_for_news("Waiting")
        daemon.start()
        exhibit.wait_for_news("Touch")


def test_the_film_holds_the_idle_timer_also_after_a_restart(browser, web, daemon):
    exhibit = Exhibit(browser, web.start())
    exhibit.click("play")
    wait_for_holds(daemon, 1)
    daemon.restart()
    wait_for_holds(daemon, 1)
    exhibit.click("play")
    wait_for_holds(daemon, 0)
    assert daemon.ok("timer get idle")["state"] == "running"
    browser.execute_script("window.visitor = 1")
    daemon.ok("clock advance 60")
    wait_for(lambda: not browser.execute_script("return window.visitor"), "the reset")


def test_an_exhibit_that_is_left_while_its_film_plays_warns_and_resets(browser, web, daemon):
    Exhibit(browser, web.start()).click("play")
    wait_for_holds(daemon, 1)
    wait_for(lambda: daemon.ask("timer get film").code == "ok", "the film's limit")
    browser.execute_script("window.visitor = 1")
    daemon.ok("clock advance 45")
    wait_for_holds(daemon, 0)
    daemon.ok("clock advance 55")
    assert daemon.ok("text get idle/title")["shown"] == "yes"
    daemon.ok("clock advance 5")
    wait_for(lambda: not browser.execute_script("return window.visitor"), "the reset")


def test_a_listed_page_reads_credit_and_is_denied_any_change(browser, web, daemon):
    daemon.ok("timer start credit 3m persist paused")
    body = """return [await code(ooze.request("timer add", ["credit", 60])),
        await code(ooze.batch([["timer add", ["cr*", 60]]])),
        (await ooze.timerGet("credit")).remaining]"""
    assert run(browser, web.start(), body) == ["denied", "denied", "180.000"]


@pytest.mark.parametrize(
    "listed",
    ["http://localhost:{port}", "https://127.0.0.1:{port}", "http://127.0.0.1:1"],
    ids=["host", "scheme", "port"],
)
def test_a_page_from_an_unlisted_origin_is_refused(browser, web, daemon, listed):
    web.start(listed.format(port=web.port))
    answer = run(browser, web, "await ooze.timerStart('t', 1)", host="127.0.0.1")
    assert answer.startswith("disconnected: cannot reach") and "origin" in answer
    assert daemon.ok("timer list").rows == []


def test_origins_may_be_typed_with_commas_capitals_and_a_last_slash(browser, web):
    web.start(f"https://kiosk.example:443, HTTP://LocalHost:{web.port}/\r")
    assert run(browser, web, "return code(ooze.activity())") == "ok"


@pytest.mark.parametrize(
    "origins", [None, "", " , ", "localhost", "http://localhost", "localhost:80", "*", "file://"]
)
def test_it_does_not_start_without_whole_origins(web, origins):
    process = web.launch(origins)
    assert process.wait(PATIENCE) == 2
    assert f"http://localhost:{web.port}" in process.stderr.read()


def test_it_listens_on_loopback_only(web):
    web.start()
    tables = [path for path in Path("/proc/net").glob("tcp*") if path.name in ("tcp", "tcp6")]
    rows = [line.split() for path in tables for line in path.read_text().splitlines()]
    listening = [row[1] for row in rows if row[3] == "0A" and row[1].endswith(f":{web.port:04X}")]
    assert listening == [f"0100007F:{web.port:04X}"]


@pytest.mark.parametrize(
    "words",
    ['a" hidden x="', "one\ntimer cancel t\n", "back\\slash\\n\\", "k=v  <b>é😀\u2028", "\tend\r"],
)
def test_a_pages_text_stays_text(browser, web, daemon, words):
    body = """await ooze.timerStart("t", 9, {label: arguments[0]});
        await ooze.textSet("w", arguments[0]);
        return [(await ooze.timerGet("t")).label,
            (await ooze.request("text list")).items[0].text]"""
    assert run(browser, web.start(), body, words) == [words, words]
    assert daemon.ok("timer get t")["label"] == words


def test_what_could_smuggle_a_request_is_refused_and_replies_stay_in_step(browser, web, daemon):
    body = """return Promise.all([
        ooze.request("activity\\nactivity"), ooze.request("# no reply"), ooze.request("snapshot"),
        ooze.timerStart("t", 1, {"a=1 hidden": true}), ooze.timerStart("a b", 1),
        ooze.timerStart("t", NaN), ooze.timerStart("t", 1, {label: "x".repeat(70000)}),
        ooze.timerStart("t", 1e-7 + 100, {at: [10, 20.5], ifReady: true, z: -10, label: undefined}),
        ooze.timerStart("t", 1, {ifReady: true})].map(code))"""
    assert run(browser, web.start(), body) == ["invalid"] * 6 + ["limit", "ok", "not-ready"]
    assert daemon.ok("timer get t")["remaining"] == "100.001"


def test_a_batch_is_all_or_none_and_a_watch_hears_only_its_own(browser, web):
    body = """const heard = [];
        const stop = await ooze.watch("p1.*", (event) => heard.push(event.fields.name));
        await ooze.watch("p*", () => {});
        const start = (name) => ["timer start", [name, 5], {ifReady: true}];
        const results = await ooze.batch([start("p1.a"), start("p1.a"), start("p1xa")]);
        const failed = await code(ooze.batch([start("p1.b"), ["timer pause", ["nobody"]]]));
        stop();
        await ooze.timerStart("p1.c", 1);
        return [results, failed, heard]"""
    assert run(browser, web.start(), body) == [["ok", "not-ready", "ok"], "not-found", ["p1.a"]]
