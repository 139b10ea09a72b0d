"""What the allowance, price list and escape room recipes put on the screen."""

import pytest
from games import Arcade
from harness import SOURCE, wait_for


@pytest.fixture
def start(make_daemon):
    def start(*recipes):
        texts = [(SOURCE / f"recipes/{name}/{name}.conf").read_text() for name in recipes]
        daemon = make_daemon(config="\n".join(texts), size="320x240")
        daemon.draw_socket = daemon.socket.with_name("draw")
        daemon.command += ["--draw-socket", daemon.draw_socket, "--date", "2027-01-04 10:00"]
        daemon.start().ok("clock advance 1s")
        return daemon

    return start


def middle(daemon):
    return daemon.snapshot()[60:180, 40:280]


@pytest.mark.parametrize("socket", ["socket", "draw_socket"])
def test_the_allowance_covers_the_game_only_when_the_time_is_up(start, tmp_path, socket):
    daemon = start("allowance")
    arcade = Arcade(tmp_path, daemon)
    try:
        command = "oozectl", "--socket", getattr(daemon, socket), "meter", "allowance"
        arcade.start(*command, "--", "emulator", "game")
        arcade.wait_for_timer("running", "allowance")
        assert not middle(daemon)[..., 3].any()

        daemon.ok("clock advance 1h")
        wait_for(lambda: daemon.ask("timer get allowance/continue").code == "ok")
        assert daemon.ok("timer get allowance/continue")["label"] == "That is all for today"
        daemon.ok("clock advance 1s")
        assert middle(daemon)[..., 3].all()

        daemon.ok("button press parent")
        wait_for(lambda: daemon.ask("timer get allowance/continue").code != "ok")
        daemon.ok("clock advance 5s")
        assert not middle(daemon)[..., 3].any()
    finally:
        arcade.close()


def test_the_price_list_does_not_show_through_game_over(start):
    daemon = start("pay-to-play", "price-list")
    prices = middle(daemon)
    daemon.ok("timer start credit/continue 1 keep style=continue", "clock advance 3s")
    game_over = middle(daemon)
    daemon.ok("box set prices hidden", "clock advance 0")
    assert (middle(daemon) == game_over).all()
    daemon.ok("box set prices hidden=no", "timer cancel credit/continue", "clock advance 3s")
    assert (middle(daemon) == prices).all()


def test_overtime_stays_on_a_stopped_clock_and_a_reset_leaves_nothing_of_the_last_team(start):
    daemon = start("escape-room")
    fresh = daemon.snapshot()
    daemon.ok("button press start", "clock advance 61m", "button press hint/1", "clock advance 1s")
    daemon.ok("button press stop", "clock advance 1s")
    assert daemon.ok("text get overtime")["shown"] == daemon.ok("text get hint")["shown"] == "yes"
    daemon.ok("button press reset", "clock advance 0", "clock advance 2s")
    assert (daemon.snapshot() == fresh).all()
