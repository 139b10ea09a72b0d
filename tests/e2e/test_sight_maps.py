"""Wall files, large maps, and the library's local answers beside the daemon's."""

import math
import random
import select
import subprocess

import pytest
from harness import BUILD, PATIENCE, SOURCE, is_sanitized, wait_for

ROWS = [("10", "-20.5", "30", "40"), ("-5", "0", "-5", "1e1"), ("0.25", "-30", "-40", "-30")]


def table(separator=" ", ending="\n", cell="{}"):
    return "".join(separator.join(map(cell.format, row)) + ending for row in ROWS)


def load(daemon, tmp_path, contents, *options):
    path = tmp_path / "walls.txt"
    path.write_bytes(contents if isinstance(contents, bytes) else contents.encode())
    return daemon.ctl("wall", "load", "map", path, *options)


def test_files_as_people_save_them_give_the_same_walls(daemon, tmp_path):
    def outline(contents):
        daemon.ok("wall remove *")
        result = load(daemon, tmp_path, contents)
        assert (result.returncode, result.stdout) == (0, "segments=3\n"), (contents, result.stderr)
        return daemon.ok("cone region all").rows

    daemon.ok("cone set all at=0,0 fov=360 range=100")
    clean = outline(table())
    assert {"x": "10", "y": "-20.5"} in clean
    for contents in [
        "\ufeff" + table(ending="\r\n"),
        table(ending="\r").encode("utf-16"),
        table("\t", " \t\n\n").rstrip(),
        "# made by hand\n" + table("   ", " # a wall\n") + "// the end\n\x1a",
        "Level 3: the vault\n\nX1,Y1,X2,Y2\n" + table(","),
        "Étage 2\n".encode("latin-1") + table(", ", ",,\n").encode() + b",,,\n",
        "sep=;\nfrom x;from y;to x;to y\n" + table(";").replace(".", ","),
        table(" ").replace(".", ",").replace("-", "\u2212"),
        "```\n" + "".join('"{} {} {} {}",\n'.format(*row) for row in ROWS) + "```\n",
        table(",", cell='"{}"').replace(".", ","),
        "".join("{},{} {},{}\n".format(*row) for row in ROWS),
        "id,x2,x1,y1,y2,note\n" + "".join('7,{2},{0},{1},{3},"a, b"\n'.format(*r) for r in ROWS),
    ]:
        assert outline(contents) == clean, contents


def test_a_doubtful_file_is_refused_with_its_line_and_cause(daemon, tmp_path):
    daemon.ok("wall set map 0,0 1,1")
    for contents, status, cause in [
        ("1 2 3 4\r\n\r\n1 2 3\r\n", 2, "line 3: a row is x1 y1 x2 y2, but this has 3 columns"),
        ("1 2 3 4 5\n", 2, "line 1: a row is x1 y1 x2 y2, but this has 5 columns"),
        ("l 2 3 4\n1 2 3 4\n", 2, "line 1: 'l' is not a number"),
        ("1 2 3 4\nnan nan inf 4\n", 2, "line 2: 'nan' is not a number"),
        ("1 2 3 4\nthe east wing\n", 2, "line 2"),
        ("#DIV/0!,2,3,4\n1,2,3,4\n", 2, "line 1: '#DIV/0!' is not a number"),
        ("n/a n/a 3 4\n1 2 3 4\n", 2, "line 1: 'n/a' is not a number"),
        ("1,,3,4\n", 2, "line 1: column 2 is empty"),
        ("1,5 2 3\n", 2, "line 1"),
        ("1;2;3;4\n1,234;2;3;4\n", 2, "line 2: the comma in a number such as 1,234"),
        ("1.234;2;3;4\n1,5;2;3;4\n", 2, "line 2: a number has a decimal comma"),
        ("x y w h\n1 2 3 4\n", 2, "line 1: the column 'w' is a size"),
        ("1 2 3 2e7\n", 5, "line 1: '2e7' is not within 1e7"),
        ("only a title\n", 2, "there is no row"),
        ("", 2, "there is no row"),
    ]:
        result = load(daemon, tmp_path, contents)
        assert result.returncode == status, contents
        assert f"walls.txt: {cause}" in result.stderr
    assert daemon.ok("wall list").rows == [{"name": "map", "segments": "1"}]


def test_local_and_remote_answers_are_the_same(daemon, tmp_path):
    generator = random.Random(6)
    walls = []
    for _ in range(34804):
        x, y = generator.randrange(1000), generator.randrange(750)
        walls.append(f"{x} {y} {x + generator.randint(-2, 2)} {y + generator.randint(-2, 2)}\n")
    daemon.ok("space set level 1000x750")
    assert load(daemon, tmp_path, "".join(walls), "--space", "level").stdout == "segments=34804\n"

    questions, remote = [], []
    for _ in range(400):
        x, y = generator.randrange(1000), generator.randrange(750)
        facing, fov = generator.uniform(-360, 360), generator.choice([90, 200.5, 360])
        to_x, to_y = x + generator.randint(-20, 20), y + generator.randint(-200, 200) / 10
        radius = generator.choice([0, 0, 1, 2.5])
        questions.append(f"{x} {y} {facing} {fov} 22 {to_x} {to_y} {radius}\n")
        daemon.ok(f"cone set c at={x},{y} facing={facing} fov={fov} range=22 space=level")
        daemon.ok(f"target set t at={to_x},{to_y} radius={radius} space=level")
        answer, region = daemon.ok("sees c t explain"), daemon.ok("cone region c")
        remote.append(
            (
                answer["reason"],
                answer["segment"],
                len(region.rows),
                pytest.approx(float(region["area"]), rel=1e-12),
            )
        )

    program, library = tmp_path / "ask-locally", BUILD / "client/.libs"
    flags = [f"-I{SOURCE}/client", f"-I{BUILD}", f"-L{library}", f"-Wl,-rpath,{library}", "-looze"]
    flags += ["-fsanitize=address,undefined"] * is_sanitized()
    source = SOURCE / "tests/e2e/programs/ask-locally.c"
    subprocess.run(["cc", source, "-o", program, *flags], check=True)
    local = subprocess.run(
        [program],
        input="".join(walls + questions),
        capture_output=True,
        text=True,
        timeout=PATIENCE,
        check=True,
    )
    rows = map(str.split, local.stdout.splitlines())
    assert [(row[0], row[1], int(row[2]), float(row[3])) for row in rows] == remote
    assert len({answer[0] for answer in remote}) == 4


def test_a_million_walls_load_and_one_more_does_not(daemon, tmp_path):
    """As text they are more than a batch may hold."""
    column = "".join(f"X {y} X {y + 1}\n" for y in range(1000, 3000, 2))
    rows = (column.replace("X", str(x)) for x in range(1000, 2000))
    daemon.ok("cone set c at=1500.5,2000.5 range=100", "wall set map 0,0 1,1")
    assert load(daemon, tmp_path, "".join(rows)).stdout == "segments=1000000\n"
    assert daemon.ok("sees c 1502,2000.5 1501,2000.5")["visible"] == "0,1"
    assert daemon.ask("wall add other 0,0 1,1").code == "limit"
    daemon.ok("wall set map 0,0 1,1", "wall add other 0,0 1,1")
    assert daemon.ok("sees c 1502,2000.5")["visible"] == "1"


@pytest.fixture
def ring(start_daemon, tmp_path):
    """A cone that sees each of 30,000 walls."""
    daemon = start_daemon(clock="real")
    angles = [i * math.tau / 30_000 for i in range(30_000)]
    corners = [f"{320 + 200 * math.cos(a):.6f} {240 + 200 * math.sin(a):.6f}" for a in angles]
    walls = (f"{corners[i - 1]} {corner}\n" for i, corner in enumerate(corners))
    assert load(daemon, tmp_path, "".join(walls)).returncode == 0
    daemon.ok("cone set c at=320,240 fov=360 range=1000", "sees c 0,0")
    return daemon


def has_answer(client):
    return bool(select.select([client.socket], [], [], 0)[0])


def test_others_are_served_while_a_huge_question_is_answered_as_of_its_moment(ring):
    ring.batch(*(f"cone set many/{i} at=320,240 fov=360 range=1000" for i in range(100)))
    ring.ok("target set outside at=2000,240 radius=1400")
    asker, quitter = ring.connect(), ring.connect()
    quitter.send("cone region c")
    asker.send("timer start asked 1h\nsees many/* outside outside")
    wait_for(lambda: ring.ask("timer get asked").code == "ok")
    assert asker.reply().code == "ok"
    quitter.close()

    ring.ok("space list", "clear *")
    assert not has_answer(asker)
    assert [row["visible"] for row in asker.reply().rows] == ["0,0"] * 100


def test_a_cone_on_a_huge_map_is_drawn_and_then_rests(ring):
    ring.ok("cone set c show")
    alpha = ring.snapshot()[:, :, 3]
    assert (alpha > 0).sum() == pytest.approx(math.pi * 200**2, rel=0.02)

    def rests():
        before = ring.ok("status")["frames"]
        ring.ok("timer start pause 50ms hidden", "timer wait pause")
        return ring.ok("status")["frames"] == before

    wait_for(rests)
