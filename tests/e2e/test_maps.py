"""`ooze-walls` and `oozectl wall load`, checked against Tiled's own converter and renderer."""

import base64
import ctypes
import gzip
import json
import os
import random
import re
import struct
import subprocess
import sys
import zlib

import numpy
import pytest
from harness import PATIENCE, SOURCE
from PIL import Image, ImageDraw

PACKAGE = SOURCE / "client/python"
sys.path.insert(0, str(PACKAGE))
from ooze.walls import MapError, read  # noqa: E402

# No flip or turn maps this shape to itself.
SHAPE = [(3, 3), (28, 5), (27, 10), (13, 12), (10, 20), (4, 19)]
COLLISION = (
    '<tile id="0"><objectgroup><object id="1" x="1" y="2">'
    f'<polygon points="{" ".join(f"{x - 1},{y - 2}" for x, y in SHAPE)}"/>'
    "</object></objectgroup></tile>"
)
TILESET = f"""<?xml version="1.0" encoding="UTF-8"?>
<tileset name="rocks" tilewidth="32" tileheight="24" tilecount="1" columns="1" {{}}>
 <tileoffset x="3" y="-2"/><image source="rock.png" width="32" height="24"/>{COLLISION}
</tileset>
"""
TEMPLATES = {
    "hut.tx": '<template><object rotation="20">'
    '<polygon points="0,0 60,0 30,-40"/></object></template>',
    "pond.tx": '<template><object width="50" height="30"><ellipse/></object></template>',
    "rock.tx": '<template><tileset firstgid="1" source="centred.tsx"/>'
    '<object gid="1" width="64" height="48"/></template>',
}
OBJECTS = """
<objectgroup id="1" name="Plain">
 <object id="1" x="20" y="20" width="80" height="40"/>
 <object id="2" x="150" y="20" width="80" height="40" rotation="30"/>
 <object id="3" x="300" y="20" width="100" height="50" rotation="15"><ellipse/></object>
 <object id="4" x="20" y="120" rotation="-10"><polyline points="0,0 50,30 100,0 150,40"/></object>
 <object id="5" x="430" y="130" width="40" height="40" visible="0"/>
</objectgroup>
<group id="2" name="Village" offsetx="10" offsety="100"><group id="3" name="Inner" offsety="20.5">
 <objectgroup id="4" name="Huts" offsetx="-4">
  <object id="6" template="hut.tx" x="40" y="130"/>
  <object id="7" template="hut.tx" x="160" y="130" rotation="-45"/>
  <object id="8" template="hut.tx" x="260" y="100"><polygon points="0,0 40,5 10,50"/></object>
  <object id="9" template="pond.tx" x="340" y="100" width="90" height="60"/>
 </objectgroup>
</group></group>
<objectgroup id="5" name="Secret" visible="0"><object id="10" x="1" y="1" width="9" height="9"/>
</objectgroup>
"""
TILE_OBJECTS = f"""
<objectgroup id="7" name="Rocks" offsetx="5">
 <object id="20" gid="1" x="20" y="300" width="96" height="48"/>
 <object id="21" gid="{1 | 1 << 31}" x="150" y="280" width="64" height="72" rotation="25"/>
 <object id="22" gid="{2 | 1 << 30}" x="300" y="270" width="64" height="48" rotation="-70"/>
 <object id="23" template="rock.tx" x="400" y="270"/>
</objectgroup>
"""
FLIPS = [1 | flags << 29 for flags in range(8)]
ROCKS = [0] * 12 + [0, *FLIPS, 0, 0, 0] + [0] * 12 + [0, *FLIPS[::-1], 0, 2, 0] + [0] * 48
VTT = {
    "format": 0.3,
    "resolution": {"map_origin": {"x": 2, "y": 1}, "pixels_per_grid": 100},
    "line_of_sight": [[{"x": 2, "y": 1}, {"x": 5, "y": 1}, {"x": 5, "y": 2.5}]],
    "objects_line_of_sight": [[{"x": 3, "y": 3}, {"x": 4, "y": 3}]],
    "portals": [
        {"bounds": [{"x": 5, "y": 2.5}, {"x": 5, "y": 3.5}], "closed": True},
        {"bounds": [{"x": 2, "y": 2}, {"x": 2, "y": 3}], "closed": False},
    ],
    "image": "AAAA",
}


def data(gids, encoding="csv"):
    if encoding == "xml":
        cells = "".join(f'<tile gid="{gid}"/>' if gid else "<tile/>" for gid in gids)
        return f"<data>{cells}</data>"
    if encoding == "csv":
        return f'<data encoding="csv">\n{",".join(map(str, gids))}\n</data>'
    squeeze = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress}[encoding]
    text = base64.b64encode(squeeze(struct.pack(f"<{len(gids)}I", *gids))).decode()
    return f'<data encoding="base64" compression="{encoding}">\n {text}\n</data>'


def layer(gids, encoding="csv", width=12):
    size = f'width="{width}" height="{len(gids) // width}"'
    return f'<layer id="6" name="Ground" {size} offsetx="7">{data(gids, encoding)}</layer>'


def tmx(layers):
    return f"""<?xml version="1.0" encoding="UTF-8"?>
<map version="1.8" orientation="orthogonal" width="12" height="8" tilewidth="40" tileheight="40">
 <tileset firstgid="1" source="rocks.tsx"/><tileset firstgid="2" source="centred.tsx"/>
 {layers}
</map>
"""


@pytest.fixture
def save(tmp_path):
    big = Image.new("L", (32 * 8, 24 * 8))
    ImageDraw.Draw(big).polygon([(x * 8, y * 8) for x, y in SHAPE], fill=255)
    Image.merge("RGBA", [big.reduce(8)] * 4).save(tmp_path / "rock.png")

    def save_one(text, name="level.tmx"):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / name

    save_one(TILESET.format(""), "rocks.tsx")
    save_one(TILESET.format('objectalignment="center"'), "centred.tsx")
    for name, text in TEMPLATES.items():
        save_one(text, name)
    return save_one


def run_tiled(*command, home):
    environment = {"PATH": os.environ["PATH"], "QT_QPA_PLATFORM": "offscreen", "HOME": home}
    subprocess.run(command, env=environment, check=True, capture_output=True, timeout=PATIENCE)


def convert(path, name, *options):
    kind = "json" if name.endswith("j") else "tmx"
    run_tiled("tiled", *options, "--export-map", kind, path, path.with_name(name), home=path.parent)
    return path.with_name(name)


def render(path):
    """Tiled's own picture, as alpha. tmxrasterizer reads no templates, so Tiled fills them in."""
    detached = convert(path, "detached.tmx", "--detach-templates")
    run_tiled("tmxrasterizer", detached, path.with_suffix(".png"), home=path.parent)
    return numpy.array(Image.open(path.with_suffix(".png")).convert("RGBA"))[:, :, 3]


def trace(walls, shape):
    image = Image.new("1", shape[::-1])
    for wall in walls:
        ImageDraw.Draw(image).line(wall, fill=1)
    return numpy.array(image)


def grow(mask, pixels):
    for _ in range(pixels):
        shifts = [numpy.roll(mask, (y, x), (0, 1)) for y in (-1, 0, 1) for x in (-1, 0, 1)]
        mask = numpy.any(shifts, axis=0)
    return mask


def assert_same_lines(ours, theirs, pixels):
    assert ours.sum() > 500
    assert not (ours & ~grow(theirs, 2)).any()
    assert not (theirs & ~grow(ours, pixels)).any()


def test_objects_lie_on_the_outlines_that_tiled_draws(save):
    path = save(tmx(OBJECTS))
    alpha = render(path)
    assert_same_lines(trace(read(path), alpha.shape), alpha > 128, 6)  # polygons start at a dot


def test_collision_shapes_lie_on_the_edges_of_the_tiles_that_tiled_draws(save):
    path = save(tmx(layer(ROCKS) + TILE_OBJECTS))
    rock = render(path) > 128
    assert_same_lines(trace(read(path), rock.shape), rock & grow(~rock, 1), 2)


@pytest.mark.parametrize("encoding", ["csv", "xml", "", "zlib", "gzip"])
def test_every_format_and_encoding_that_tiled_writes_gives_the_same_walls(save, encoding):
    expected = sorted(read(save(tmx(layer(ROCKS) + OBJECTS + TILE_OBJECTS))))
    path = save(tmx(layer(ROCKS, encoding) + OBJECTS + TILE_OBJECTS))
    options = ["--embed-tilesets", "--detach-templates"] if encoding == "gzip" else []
    as_json = convert(path, "level.tmj", *options)
    for version in path, as_json, convert(as_json, "again.tmx"):
        assert sorted(read(version)) == expected


def test_an_infinite_maps_chunks_are_joined(save):
    chunks = "".join(
        f'<chunk x="{x}" y="-16" width="16" height="16">{",".join("1" * 256)}</chunk>'
        for x in (0, -16)
    )
    ground = (
        f'<layer name="Ground" width="32" height="16"><data encoding="csv">{chunks}</data></layer>'
    )
    path = save(tmx(ground).replace("<map ", '<map infinite="1" '))
    corners = (-640, -640), (-640, 0), (640, -640), (640, 0)
    expected = [(corners[a], corners[b]) for a, b in ((0, 1), (0, 2), (1, 3), (2, 3))]
    for version in path, convert(path, "level.tmj"):
        assert sorted(read(version, solid=["ground"])) == expected


def test_solid_cells_give_exactly_the_edges_between_full_and_empty_joined(save):
    chance = random.Random(4)
    gids = [chance.choice([0, 1, 2]) for _ in range(30 * 20)]
    full = numpy.pad(numpy.reshape(gids, (20, 30)) > 0, 1)
    across, down = full[1:, 1:-1] != full[:-1, 1:-1], full[1:-1, 1:] != full[1:-1, :-1]
    found = numpy.zeros(across.shape, int), numpy.zeros(down.shape, int)
    walls = read(save(tmx(layer(gids, width=30))), solid=["Ground"])
    for x1, y1, x2, y2 in (numpy.reshape(walls, (-1, 4)) - [7, 0, 7, 0]).astype(int) // 40:
        found[int(x1 == x2)][y1 : max(y2, y1 + 1), x1 : max(x2, x1 + 1)] += 1
    assert (found[0] == across).all() and (found[1] == down).all()
    runs = [(numpy.diff(edges * 1, prepend=0) == 1).sum() for edges in (across, down.T)]
    assert len(walls) == sum(runs)


def test_newer_tiled_features(save):
    save(TILESET.format('tilerendersize="grid" fillmode="preserve-aspect-fit"'), "rocks.tsx")
    corners = {point for wall in read(save(tmx(layer([1], width=1)))) for point in wall}
    assert corners == {(7 + (x + 3) * 1.25, 5 + (y - 2) * 1.25) for x, y in SHAPE}
    capsule = '<object x="0" y="0" width="100" height="20"><capsule/></object>'
    point = '<object x="5" y="5"><point/></object><object width="9" height="9"><text/></object>'
    walls = read(save(tmx(f"<objectgroup>{capsule}{point}</objectgroup>")))
    x, y = numpy.reshape(walls, (-1, 2)).T
    assert numpy.hypot(x - x.clip(10, 90), y - 10) == pytest.approx(10, abs=1e-3)


def test_a_tile_layer_that_gives_no_wall_is_mentioned(save):
    bricks = f'<layer name="Brick" width="12" height="8"><data encoding="csv">{"0," * 95}0</data>'
    path, notes = save(tmx(f"{OBJECTS}{bricks}</layer>")), []
    read(path, ["Plain", "Brick"], warn=notes.append)
    assert len(notes) == 1 and "'Brick'" in notes[0] and "--solid" in notes[0]


def test_layers_are_chosen_by_name_or_group_and_a_hidden_one_is_mentioned(save):
    path, notes = save(tmx(OBJECTS)), []
    everything = read(path, warn=notes.append)
    assert len(notes) == 1 and "'Secret' is hidden" in notes[0]
    assert read(path, ["plain", "VILLAGE"]) == everything
    assert read(path, ["Huts"]) == read(path, ["Inner"]) != everything
    assert len(read(path, ["secret"])) == 4


def test_universal_vtt_gives_walls_objects_and_closed_doors(save):
    path = save(json.dumps(VTT), "crypt.dd2vtt")
    door = ((300, 150), (300, 250))
    assert read(path) == [
        ((0, 0), (300, 0)),
        ((300, 0), (300, 150)),
        ((100, 200), (200, 200)),
        door,
    ]
    assert read(path, ["doors"]) == [door]


SAVINGS = {
    "mark": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "tabs and blank lines": lambda text: ("\n\n" + text.replace("\n", "\n\n\t")).encode(),
    "no final newline": lambda text: text.rstrip().encode(),
    "capitals": lambda text: re.sub(
        r"\b(?!true|false)[a-zA-Z_]+", lambda word: word[0].upper(), text
    ).encode(),
}


@pytest.mark.parametrize("saving", SAVINGS)
def test_files_as_people_save_them_give_the_same_walls(save, saving):
    files = {"level.tmx": tmx(layer(ROCKS) + OBJECTS), "crypt.uvtt": json.dumps(VTT, indent=1)}
    expected = [read(save(text, name)) for name, text in files.items()]
    save(SAVINGS[saving](TILESET.format("")), "rocks.tsx")
    assert [
        read(save(SAVINGS[saving](text), name.upper())) for name, text in files.items()
    ] == expected


LAUGHS = '<!DOCTYPE map [<!ENTITY a "ha"><!ENTITY b "&a;&a;">]><map name="&b;"/>'
BOMB = base64.b64encode(zlib.compress(bytes(20 << 20))).decode()
GOOD = tmx(layer(ROCKS, "zlib") + OBJECTS)
FAULTS = {
    "it is empty": "",
    "neither XML nor JSON": "1 2 3 4",
    "not well-formed XML: .* line": GOOD[:-30],
    "not well-formed JSON: .* line": '{"layers": [',
    "not a Tiled or Universal VTT map": "{}",
    "a tileset, not a map": TILESET.format(""),
    "orientation, spherical": GOOD.replace("orthogonal", "spherical"),
    "tileset 'gone.tsx' is missing": GOOD.replace("rocks.tsx", "gone.tsx"),
    "object 6: the template 'gone.tx' is missing": GOOD.replace("hut.tx", "gone.tx"),
    "object 1: 'x' is 'NaN'": GOOD.replace('x="20" y="20"', 'x="NaN" y="20"'),
    "millions of pixels": GOOD.replace('x="20" y="20"', 'x="1e30" y="20"'),
    "entity 'a'": LAUGHS,
    "layer 'Ground': its data expands": re.sub(r'(?<="zlib">)[^<]*', BOMB, GOOD),
    "its data is damaged": re.sub(r'(?<="zlib">)[^<]*', "AAAA", GOOD),
    "compression, lzma": GOOD.replace("zlib", "lzma"),
    "damaged: Unknown frame": GOOD.replace("zlib", "zstd"),
    "96 cells, and its size says 108": GOOD.replace('height="8" offsetx', 'height="9" offsetx'),
    "over 16,777,216 cells": GOOD.replace('height="8" offsetx', 'height="1e9" offsetx'),
    "nested too deeply": '{"a":' * 100000,
    "no walls were found.*--solid": tmx(layer([0] * 12)),
    "'pixels_per_grid' is missing": '{"resolution": {}}',
}


@pytest.mark.parametrize("cause", FAULTS)
def test_a_bad_map_is_refused_with_its_file_and_the_cause(save, cause):
    with pytest.raises(MapError, match=f"level.tmx: .*{cause}"):
        read(save(FAULTS[cause]))


def test_no_value_of_the_wrong_kind_gives_anything_but_walls_or_a_message(save):
    path = convert(save(tmx(layer(ROCKS) + OBJECTS + TILE_OBJECTS)), "a.tmj", "--embed-tilesets")
    chance, refusals = random.Random(18), 0
    wrong = [None, "", "x\0", -1, 0, 0.5, 1e308, 10**400, [], [[]], [1], {}, {"x": []}, True]

    def places(node):
        for key in node if isinstance(node, dict) else range(min(len(node), 4)):
            yield node, key
            if isinstance(node[key], dict | list):
                yield from places(node[key])

    for document in json.loads(path.read_text()), json.loads(json.dumps(VTT)):
        for node, key in list(places(document)):
            before, node[key] = node[key], chance.choice(wrong)
            try:
                read(save(json.dumps(document), "b.tmj"))
            except MapError:
                refusals += 1
            node[key] = before
    assert refusals > 50


def test_wall_load_takes_a_map_or_changes_nothing(daemon, save, tmp_path):
    def load(*words, path=PACKAGE):
        environment = {**daemon.environment, "PATH": str(path), "PYTHONPATH": str(PACKAGE)}
        return daemon.ctl("wall", "load", "level", *words, env=environment, cwd=tmp_path)

    save(tmx(layer([1] * 24) + OBJECTS), "LEVEL.TMX")
    daemon.ok("space set game 480x320", "cone set eye at=200,200 fov=360 range=999 space=game")
    result = load("LEVEL.TMX", "--solid", "Ground", "--space=game", "--layer", "Secret")
    assert (result.stdout, result.stderr) == ("segments=8\n", "")
    assert daemon.ok("sees eye 200,90 200,70")["visible"] == "1,0"

    for result, status, cause in (
        (load("LEVEL.TMX", "--layer", "Roof"), 2, "no layer 'Roof'; its layers are 'Ground', "),
        (load("LEVEL.TMX", "--solid", "Huts"), 2, "'Huts' is not a tile layer"),
        (load("absent.tmj"), 2, "absent.tmj: it cannot be read"),
        (load("LEVEL.TMX", path=tmp_path / "nowhere"), 5, "install the package python3-ooze"),
    ):
        assert (result.returncode, cause in result.stderr) == (status, True), result.stderr
    assert daemon.ok("wall list").rows[0]["segments"] == "8"


STAGGERS = [f'staggeraxis="{a}" staggerindex="{i}"' for a in "xy" for i in ("odd", "even")]
ORIENTATIONS = [
    '"isometric"',
    *(f'"staggered" {stagger}' for stagger in STAGGERS[::3]),
    *(f'"hexagonal" hexsidelength="20" {stagger}' for stagger in STAGGERS),
]


def oriented(orientation, layers):
    return tmx(layers).replace('"orthogonal"', orientation).replace('th="40" t', 'th="64" t')


def edge_of(mask):
    return mask & grow(~mask, 1)


@pytest.mark.parametrize("orientation", ORIENTATIONS)
def test_tiles_of_each_orientation_lie_where_tiled_draws_them(save, orientation):
    turns = 16 if "hex" in orientation else 8
    gids = [0] * 96
    spots = [row * 12 + column for row in (1, 4, 6) for column in (1, 3, 6, 8, 10)]
    for index, spot in enumerate(spots):
        gids[spot] = 1 | (index + 1) % turns << (28 if turns == 16 else 29)
    rock = '<objectgroup><object id="1" gid="1" x="190" y="130" width="40" height="30"/>'
    is_isometric = "iso" in orientation
    path = save(oriented(orientation, layer(gids) + (rock + "</objectgroup>") * is_isometric))
    picture = render(path) > 128
    assert_same_lines(trace(read(path), picture.shape), edge_of(picture), 2)


@pytest.mark.parametrize("orientation", ORIENTATIONS[:4])
def test_objects_of_each_orientation_lie_where_tiled_draws_them(save, orientation):
    objects = """<objectgroup offsetx="3">
     <object id="1" x="30" y="30" width="80" height="40"/>
     <object id="2" x="150" y="50" width="80" height="40" rotation="30"/>
     <object id="3" x="280" y="90" rotation="-10"><polyline points="0,0 50,30 100,0"/></object>
    </objectgroup>"""
    path = save(oriented(orientation, objects))
    alpha = render(path)
    assert_same_lines(trace(read(path), alpha.shape), alpha > 128, 6)


def cell_picture(orientation):
    corners = [(32, 0), (64, 20), (32, 40), (0, 20)]
    if "hex" in orientation and 'axis="x"' in orientation:
        corners = [(22, 0), (42, 0), (64, 20), (42, 40), (22, 40), (0, 20)]
    elif "hex" in orientation:
        corners = [(32, 0), (64, 10), (64, 30), (32, 40), (0, 30), (0, 10)]
    image = Image.new("RGBA", (64, 40))
    ImageDraw.Draw(image).polygon(corners, fill="white", outline="white")
    return image


@pytest.mark.parametrize("orientation", ORIENTATIONS)
def test_solid_cells_of_an_infinite_map_are_outlined_from_the_noted_origin(save, orientation):
    chance = random.Random(5)
    cells = [int(0 < n % 16 < 15 and 15 < n < 240 and chance.random() < 0.7) for n in range(256)]
    # Tiled 1.8 cuts the picture of an isometric map elsewhere, unless its rows are 0 to `height`.
    top = 0 if "iso" in orientation else -16
    chunks = "".join(
        f'<chunk x="{x}" y="{y}" width="16" height="16">{",".join(map(str, cells))}</chunk>'
        for x, y in ((-16, top), (0, 0))
    )
    ground = f'<layer name="G" width="9" height="9"><data encoding="csv">{chunks}</data></layer>'
    path = save(oriented(orientation, ground).replace('height="8"', 'height="16" infinite="1"'))
    cell_picture(orientation).save(path.with_name("cell.png"))
    image = '<image source="cell.png" width="64" height="40"/>'
    save(f'<tileset name="c" tilewidth="64" tileheight="40">{image}</tileset>', "rocks.tsx")
    notes = []
    walls = read(path, solid=["G"], warn=notes.append)
    left, top = map(int, re.search(r"begins at (-?\d+),(-?\d+)", notes[0]).groups())
    picture = render(path) > 128
    moved = [tuple((x - left, y - top) for x, y in wall) for wall in walls]
    assert_same_lines(trace(moved, picture.shape), edge_of(picture), 3)


def test_a_solid_isometric_map_has_four_walls(save):
    path = save(oriented('"isometric"', layer([1] * 96)))
    assert sorted(read(path, solid=["Ground"])) == [
        ((7, 160), (263, 0)),
        ((7, 160), (391, 400)),
        ((263, 0), (647, 240)),
        ((391, 400), (647, 240)),
    ]


def test_an_isometric_tilesets_shapes_lie_on_the_ground(save):
    save(
        '<tileset name="t" tilewidth="64" tileheight="100">'
        '<grid orientation="isometric" width="64" height="40"/><tile id="0"><objectgroup>'
        '<object width="40" height="40"/></objectgroup></tile></tileset>',
        "rocks.tsx",
    )
    path = save(oriented('"isometric"', layer([0, 1] * 48)))
    assert sorted(read(path)) == sorted(read(path, solid=["Ground"]))


def test_a_layer_that_tiled_compresses_with_zstandard_loads(save):
    path = save(tmx(layer(ROCKS, "zlib")))
    zstd = ctypes.CDLL("libzstd.so.1")
    cells, packed = struct.pack("<96I", *ROCKS), ctypes.create_string_buffer(1000)
    size = zstd.ZSTD_compress(packed, 1000, cells, len(cells), 3)
    text = re.sub(r'zlib">[^<]*', f'zstd">{base64.b64encode(packed[:size]).decode()}', GOOD)
    assert read(save(text, "zstd.tmx"), ["Ground"]) == read(path)


def test_a_missing_tileset_that_is_not_used_does_not_matter(save):
    path = save(GOOD.replace("rocks.tsx", "gone.tsx"), "gone.tmx")
    assert read(path, ["Plain"], ["Ground"]) == read(save(GOOD), ["Plain"], ["Ground"])


@pytest.mark.parametrize(("gap", "count"), [(0, 4), (0.01, 5), (0.5, 4)])
def test_a_pillar_that_ends_a_pixel_short_is_closed(save, gap, count):
    ring = [{"x": x, "y": y} for x, y in ((3, 3), (4, 3), (4, 4), (3, 4), (3, 3 + gap))]
    path = save(json.dumps({**VTT, "objects_line_of_sight": [ring]}), "a.dd2vtt")
    assert len(read(path, ["objects"])) == count


def test_a_million_round_tiles_are_refused_in_little_memory(save):
    tiles = "".join(
        f'<tile id="{n}"><objectgroup><object x="{n / 500}" width="30" height="30"><ellipse/>'
        "</object></objectgroup></tile>"
        for n in range(1000)
    )
    save(f'<tileset name="t" tilewidth="40" tileheight="40">{tiles}</tileset>', "rocks.tsx")
    text = tmx(layer(list(range(1, 1001)) * 1000, "zlib", 1000))
    path = save(text.replace('firstgid="2"', 'firstgid="2000"'))
    script = 'ulimit -v 400000; exec "$0" -m ooze.walls "$1"'
    result = subprocess.run(
        ["sh", "-c", script, sys.executable, path], cwd=PACKAGE, capture_output=True, text=True
    )
    assert result.returncode == 2 and "more than 1,000,000 walls" in result.stderr


def load(daemon, *arguments, **options):
    paths = {"PATH": f"{PACKAGE}:{os.environ['PATH']}", "PYTHONPATH": str(PACKAGE)}
    environment = daemon.environment | paths
    return daemon.ctl("wall", "load", "m", *arguments, env=environment, **options)


def listed(daemon):
    rows = daemon.ok("wall list").rows
    return {row["name"]: row["segments"] + " open" * ("open" in row) for row in rows}


def test_split_names_objects_doors_and_points_and_replaces_the_last_map(save, daemon):
    objects = """<objectgroup name="Things" offsetx="1">
     <object id="1" x="1" y="1" width="8" height="4"/>
     <object id="2" name="Große Tür; #1" x="20" y="1" width="8"/>
     <object id="3" name="Große Tür; #1" x="30" y="1" width="8"/>
     <object id="4" type="Door" x="40" y="1" height="8"/>
     <object id="5" name="total" x="5" y="6"><point/></object>
     <object id="6" name="total" x="7" y="8"><point/></object>
    </objectgroup>"""
    daemon.ok("space set s 100x100")
    result = load(daemon, save(tmx(objects)), "--split", "--space", "s")
    assert result.stdout == "segments=7\n", result.stderr
    assert listed(daemon) == {"m": "4", "m/Gro-e-Tur-1": "2", "m/door1": "1"}
    targets = [(t["name"], t["x"], t["y"], t["space"]) for t in daemon.ok("target list").rows]
    assert targets == [("m/total", "6", "6", "s"), ("m/total-2", "8", "8", "s")]

    crypt = save(json.dumps(VTT), "a.dd2vtt")
    assert load(daemon, crypt, "--split", "--space", "none").returncode != 0
    assert "m/Gro-e-Tur-1" in listed(daemon)
    assert load(daemon, crypt, "--split", "--layer", "doors").returncode == 0
    assert listed(daemon) == {"m/door1": "1", "m/door2": "1 open"}
    assert daemon.ok("target list").rows == []


@pytest.mark.parametrize("gap", ["\t", ",", ";"])
def test_a_spreadsheet_may_have_names_with_spaces_and_a_total(daemon, gap):
    rows = "Name|x1|y1|x2|y2\nnorth wall|0|0|9|0\n" + "|1|1|2|2\n" * 600 + "Total|1|1|11|2\n"
    rows = rows.replace("|", gap)
    assert load(daemon, "-", input=rows).stdout == "segments=601\n"
    assert load(daemon, "-", "--split", input=rows).stdout == "segments=601\n"
    assert listed(daemon) == {"m": "600", "m/north-wall": "1"}
    assert "total on line 603" in load(daemon, "-", input=rows + gap.join("a1234")).stderr
