"""A draw client cannot hold the loop with the walls of a huge map."""

from harness import Client, pipeline

COUNT = 33_000


def test_the_draw_socket_changes_a_huge_map_only_in_parts(make_daemon, tmp_path):
    daemon = make_daemon("--draw-socket", tmp_path / "draw").start()
    pipeline(daemon.client, [f"wall add w{n} {n},0 {n},1" for n in range(COUNT)])
    pipeline(daemon.client, [f"wall add one {n},2 {n},3" for n in range(COUNT)])
    with Client(tmp_path / "draw") as client:
        changes = ["wall remove", "wall open", "wall close", "clear"]
        requests = [f"{change} {name}" for change in changes for name in ("*", "w*none", "one")]
        for request in [*requests, "wall set one 0,0 1,1"]:
            assert "more than 32768 requests" in client.ask(request).line, request
        assert len(client.ok("wall list w*999").rows) == COUNT // 1000

        client.ok("wall open w5", "wall add one 0,0 1,1", "clear other*", "wall remove w1*")
        client.ok("wall remove w*")
        assert [row["name"] for row in client.ok("wall list").rows] == ["one"]
    daemon.ok("wall remove *")
