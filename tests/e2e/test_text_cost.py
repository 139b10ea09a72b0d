"""Clocks and fonts must not multiply what a request costs. Each is set beside plain words."""

from pathlib import Path

import pictures
from harness import Client, pipeline


def loop_ns(daemon, requests):
    """The least processor time that the loop's thread takes for them, in three tries."""
    pid = daemon.process.pid
    times = Path(f"/proc/{pid}/task/{pid}/schedstat")
    costs = []
    for _ in range(3):
        before = int(times.read_text().split()[0])
        assert set(pipeline(daemon.client, requests)) == {"ok"}
        costs.append(int(times.read_text().split()[0]) - before)
    return min(costs)


def test_changing_hidden_clocks_costs_what_changing_other_texts_does(daemon):
    for group, options in (("plain", ""), ("clock", "clock")):
        words = "%c" * 300
        pipeline(
            daemon.client,
            [f"text set {group}{n} hidden {options} text={n}{words}" for n in range(200)],
        )
    plain, clocks = (
        loop_ns(daemon, [f"text set {group}* opacity=0.5", f"text set {group}* clock={flag}"] * 14)
        for group, flag in (("plain", "no"), ("clock", "yes"))
    )
    assert clocks < 4 * plain


def test_words_that_only_the_last_font_has_cost_what_others_do(start_daemon, tmp_path):
    pictures.needs_fonts()
    for n in range(40):
        (tmp_path / f"A{n}.ttf").symlink_to(pictures.FONTS[0])
    daemon = start_daemon(env=pictures.font_environment(tmp_path))
    first, last = (
        loop_ns(daemon, [f"text set t hidden text={letter * 1300}"] * 100) for letter in "€漢"
    )
    assert last < 3 * first


def test_more_clocks_than_a_frame_has_time_for_are_all_filled_in(make_daemon):
    daemon = make_daemon(size="320x240")
    daemon.command += ["--draw-socket", daemon.socket.with_name("draw")]
    daemon.start()
    with Client(daemon.socket.with_name("draw")) as page:
        words = "%c" * 100
        pipeline(page, [f"text set t{n} clock size=1 width=9 text={words}" for n in range(300)])
        page.ok("text set z clock size=40 background=red at=top text=%Y")
        assert tuple(daemon.snapshot()[9, 160]) == (255, 0, 0, 255)
        assert all(float(row["width"]) > 0 for row in page.ok("text list").rows)
