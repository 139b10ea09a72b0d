"""Long outlines go in as numbered parts, all or nothing; and the draw socket's share of walls."""

import sys

import pytest
from harness import SOURCE, Client, pipeline

sys.path.insert(0, str(SOURCE / "client/python"))
import ooze


def walls(daemon):
    return {row["name"]: int(row["segments"]) for row in daemon.ok("wall list").rows}


@pytest.fixture
def cabinet(make_daemon):
    daemon = make_daemon()
    daemon.draw_socket = daemon.socket.with_name("draw")
    daemon.command += ["--draw-socket", daemon.draw_socket]
    return daemon.start()


@pytest.mark.parametrize("bad", [1, 2, 3])
def test_one_refused_part_refuses_them_all(daemon, bad):
    daemon.ok("wall set w 0,0 1,1")
    lines = [f"wall add w 0,0 {'1e9' if k == bad else k},1 part={k}:3" for k in (1, 2, 3)]
    assert [reply == "ok" for reply in pipeline(daemon.client, lines)] == [
        k < bad for k in (1, 2, 3)
    ]
    assert walls(daemon) == {"w": 1}
    daemon.ok("wall add w 0,0 2,2")
    assert walls(daemon) == {"w": 2}


def test_parts_may_be_held_back_further(daemon):
    daemon.ok("wall set w 0,0 1,1 part=1:2 more", "wall add w 0,0 1,1 part=2:2 more")
    assert walls(daemon) == {}
    daemon.ok("wall add w 0,0 1,1")
    assert walls(daemon) == {"w": 3}


def test_a_draw_client_can_send_more_than_a_batch_has_time_for(cabinet):
    points = [(n, n % 7) for n in range(100_000)]
    with ooze.connect(cabinet.draw_socket) as overlay:
        overlay.wall_set("w", points)
        with pytest.raises(ooze.Error, match="1e7"):
            overlay.wall_set("w", [*points[:2000], (1e9, 0), *points[:2000]])
    assert walls(cabinet) == {"w": 99_999}


def test_the_draw_sockets_share_of_requests_comes_back(cabinet):
    with Client(cabinet.draw_socket) as client:
        replies = pipeline(client, [f"wall add w{n % 9000} 0,0 1,1" for n in range(16_385)])
        assert replies.count("ok") == 16_384
        cabinet.ok("wall add own 0,0 1,1")
        client.ok("wall remove w1", "wall add w1 0,0 1,1")
