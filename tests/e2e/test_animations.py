"""GIF, APNG and WebP files that move, frames that a client sends, and slideshows."""

import itertools
import subprocess
import sys

import numpy
import pytest
from animations import (
    CLEAR,
    KEEP,
    RESTORE,
    Patch,
    apng,
    colors,
    difference,
    flat,
    gif,
    pillows_frames,
    saved,
    webp,
)
from harness import BUILD, SOURCE, Daemon, wait_for
from PIL import Image

SIZE = (70, 45)  # more than one block each way, and ragged
CORNER = ["--at", "0,0", "--align", "top-left"]
RED, LIME, BLUE, NOTHING = (255, 0, 0, 255), (0, 255, 0, 255), (0, 0, 255, 255), (0, 0, 0, 0)
PALETTE = numpy.random.default_rng(0).bytes(768)


@pytest.fixture(scope="module")
def shared_screen(tmp_path_factory):
    daemon = Daemon(tmp_path_factory.mktemp("d"), size="96x64").start()
    yield daemon
    daemon.stop()


@pytest.fixture
def screen(shared_screen):
    shared_screen.ok("clear *")
    return shared_screen


def show(daemon, data, *options):
    done = daemon.ctl("picture", "set", "p", "-", *options, input=data, text=False)
    assert done.returncode == 0, done.stderr


def middle(daemon):
    snapshot = daemon.snapshot()
    return tuple(snapshot[snapshot.shape[0] // 2, snapshot.shape[1] // 2])


def seen_every(daemon, step, count):
    seen = []
    for _ in range(count):
        seen.append(middle(daemon))
        daemon.ok(f"clock advance {step}")
    return seen


def assert_plays(daemon, data, patches, frames, tolerance=0):
    """Each frame is there at its first moment and its last, on the second play too."""
    show(daemon, data, *CORNER)
    for number, (patch, frame) in [*enumerate(zip(patches, frames, strict=True), 1)] * 2:
        for step_ms in (patch.delay_ms if patch.delay_ms > 10 else 100) - 1, 1:
            reply = daemon.ok("picture get p")
            assert (reply["frame"], reply["frames"]) == (str(number), str(len(frames)))
            shown = daemon.snapshot()[: SIZE[1], : SIZE[0]]
            assert difference(shown, frame) <= tolerance, f"frame {number}"
            daemon.ok(f"clock advance {step_ms}ms")


def patches_of(pixels_of, ways):
    """A whole first frame, and then every way after every way, on areas that overlap."""
    random = numpy.random.default_rng(len(ways))
    patches = [Patch(pixels_of(random, SIZE[::-1]), blend=False)]
    for number, way in enumerate(itertools.chain(*itertools.product(ways, repeat=2))):
        left, top = (int(at) * 2 for at in random.integers(0, 10, 2))
        pixels = pixels_of(random, (random.integers(9, 26), random.integers(20, 50)))
        patches.append(Patch(pixels, left, top, [0, 10, 20, 70, 1500][number % 5], **way))
    return patches


def indices(random, shape):
    return random.integers(0, 6, shape)


def with_alphas(*alphas):
    return lambda random, shape: numpy.dstack(
        [random.integers(0, 256, (*shape, 3)), random.choice(alphas, shape)]
    ).astype("u1")


@pytest.mark.parametrize("interlaced", [False, True], ids=["plain", "interlaced"])
@pytest.mark.parametrize("transparent", [None, 3], ids=["opaque", "transparent"])
def test_a_gif_has_pillows_frames_at_the_right_times(screen, transparent, interlaced):
    patches = patches_of(indices, [{"disposal": way} for way in (KEEP, CLEAR, RESTORE)])
    for patch in patches:
        patch.transparent, patch.interlaced = transparent, interlaced
        patch.palette = PALETTE[::-1] if patch.disposal == RESTORE else None
    data = gif(SIZE, PALETTE, patches, background=9)
    assert_plays(screen, data, patches, pillows_frames(data))


def ways(*disposals):
    return [{"disposal": way, "blend": blend} for way in disposals for blend in (False, True)]


@pytest.mark.parametrize("poster", [None, flat("white", SIZE)], ids=["plain", "with-a-poster"])
def test_an_apng_has_pillows_frames_at_the_right_times(screen, poster):
    patches = patches_of(with_alphas(0, 255), ways(KEEP, CLEAR, RESTORE))
    data = apng(SIZE, patches, poster=poster)
    assert_plays(screen, data, patches, pillows_frames(data)[poster is not None :])


def test_an_apng_blends_translucent_pixels_as_its_specification_says(screen):
    """Pillow's reader pastes them through a mask, which is not that."""
    patches = patches_of(with_alphas(0, 40, 128, 255), ways(KEEP))
    canvas, frames = Image.new("RGBA", SIZE), []
    for patch in patches:
        lay = canvas.alpha_composite if patch.blend else canvas.paste
        lay(Image.fromarray(patch.pixels), (patch.left, patch.top))
        frames.append(numpy.array(canvas))
    assert_plays(screen, apng(SIZE, patches), patches, frames, 2)


def test_a_webp_has_pillows_frames_at_the_right_times(screen):
    patches = patches_of(with_alphas(0, 128, 255), ways(KEEP, CLEAR))
    data = webp(SIZE, patches)
    assert_plays(screen, data, patches, pillows_frames(data), 1)


@pytest.mark.parametrize(("kind", "mode"), [("GIF", "P"), ("PNG", "P"), ("WEBP", "RGB")])
def test_an_animation_that_pillow_wrote_plays(screen, kind, mode):
    source = Image.radial_gradient("L").convert("RGB").quantize(64)
    first, *rest = (source.crop((at, 0, at + 70, 45)).convert(mode) for at in (0, 40, 80))
    data = saved(first, kind, save_all=True, append_images=rest, duration=50, loop=0)
    assert_plays(screen, data, [Patch(None)] * 3, pillows_frames(data))


def red_and_blue(kind, plays):
    if kind == "gif":
        patches = [Patch(numpy.full((8, 8), index), delay_ms=100) for index in (0, 1)]
        repeats = {0: 0, 1: None}.get(plays, plays - 1)
        return gif((8, 8), bytes(RED[:3] + BLUE[:3]).ljust(768), patches, repeats)
    patches = [Patch(flat(color), delay_ms=100) for color in (RED, BLUE)]
    return {"apng": apng, "webp": webp}[kind]((8, 8), patches, plays)


@pytest.mark.parametrize("plays", [1, 3])
@pytest.mark.parametrize("kind", ["gif", "apng", "webp"])
def test_a_finite_loop_ends_on_its_last_frame_and_says_so_once(screen, kind, plays):
    watcher = screen.watch("p")
    show(screen, red_and_blue(kind, plays))
    assert seen_every(screen, "100ms", 2 * plays - 1) == ([RED, BLUE] * plays)[:-1]
    screen.ok("clock advance 99ms")
    assert watcher.events() == []
    screen.ok("clock advance 1ms")
    assert [event.split()[:2] for event in watcher.events()] == [["picture.ended", "name=p"]]
    assert seen_every(screen, "100ms", 3) == [BLUE] * 3
    assert watcher.events() == []


def test_loop_overrules_the_file_and_starts_it_again(screen):
    show(screen, red_and_blue("gif", 1), "--loop")
    assert seen_every(screen, "100ms", 5) == [RED, BLUE, RED, BLUE, RED]
    screen.ok("picture set p loop=no")
    assert seen_every(screen, "100ms", 4) == [RED, BLUE, BLUE, BLUE]


def test_the_end_is_announced_on_the_real_clock(start_daemon):
    daemon = start_daemon(clock="real")
    watcher = daemon.watch("p")
    show(daemon, red_and_blue("gif", 1))
    assert watcher.event().startswith("picture.ended name=p")


def test_moving_it_does_not_start_it_again(screen):
    show(screen, colors(RED, LIME, BLUE))
    screen.ok("clock advance 150ms", "picture set p at=49,32 size=20 z=3")
    assert seen_every(screen, "50ms", 2) == [LIME, BLUE]


def test_it_plays_from_when_it_comes_on_show(screen):
    watcher = screen.watch("p")
    screen.ok("timer start t 1.05s hidden", "box set panel timer=t when=expired style=plain")
    show(screen, colors(RED, LIME, BLUE, plays=1), "--in", "panel")
    screen.ok("clock advance 1s")
    assert (middle(screen), watcher.events()) == (NOTHING, [])
    screen.ok("clock advance 149ms")
    assert seen_every(screen, "1ms", 2) == [RED, LIME]


def frames_drawn(daemon):
    return int(daemon.ok("status")["frames"])


def test_a_frame_is_drawn_only_when_one_is_due_and_none_while_it_is_hidden(screen):
    show(screen, colors(RED, LIME, BLUE))
    screen.ok("clock advance 1ms")
    for request, expected in ("picture set p", 9), ("picture set p hidden", 0):
        screen.ok(request, "clock advance 1ms")
        before = frames_drawn(screen)
        screen.ok(*["clock advance 20ms"] * 45)
        assert frames_drawn(screen) - before == expected


@pytest.mark.parametrize("size", ["70x45", "91x60", "50x30", "20x12", "140x90"])
def test_a_scaled_animation_looks_like_its_frames_scaled(screen, size):
    y, x = numpy.mgrid[: SIZE[1], : SIZE[0]]
    frames = [numpy.dstack([x * 3, y * 5, x * 0 + blue, x * 0 + 255]) for blue in (0, 200)]
    show(screen, apng(SIZE, [Patch(frame) for frame in frames]))
    screen.ok(f"picture set p size={size} fit=stretch smooth", "clock advance 50ms")
    moving = screen.snapshot()
    show(screen, saved(Image.fromarray(frames[1].astype("u1")), "PNG"))
    assert difference(moving, screen.snapshot()) <= 2


def frame_request(color, number, count, options="", name="a"):
    line = f"image set {name} 8x8 frame={number} frames={count} {options}\n"
    return line.encode() + flat(color).tobytes()


def test_a_clients_frames_replace_an_image_only_when_all_have_come(screen):
    screen.ok(b"image set a 1x1\n" + bytes(LIME), "picture set p image=a size=8")
    screen.ok(frame_request(RED, 1, 2, "delay=1s plays=2"))
    assert seen_every(screen, "250ms", 1) == [LIME]
    screen.ok(frame_request(BLUE, 2, 2, "delay=500ms"))
    assert screen.ok("image list a").rows[0]["frames"] == "2"
    assert seen_every(screen, "500ms", 8) == [RED, RED, BLUE, RED, RED, BLUE, BLUE, BLUE]


@pytest.mark.parametrize(
    ("request_", "message"),
    [
        (frame_request(RED, 3, 3), "must follow frame 2"),
        (frame_request(RED, 2, 3, name="b"), "must follow frame 1"),
        (frame_request(RED, 2, 2), "must be 8x8, with frames=3"),
        (b"image set a 1x1 frame=2 frames=3\nrgba", "must be 8x8"),
        (frame_request(RED, 4, 3), "needs frames=4"),
        (frame_request(RED, 2, 3, "delay=0"), "from 1ms"),
    ],
    ids=["skipped", "other-name", "other-count", "other-size", "beyond", "no-delay"],
)
def test_a_wrong_frame_is_refused_and_the_right_one_may_follow(screen, request_, message):
    screen.ok(frame_request(LIME, 1, 3))
    assert message in screen.ask(request_).message
    screen.ok(frame_request(BLUE, 2, 3), frame_request(RED, 3, 3), "picture set p image=a")
    assert seen_every(screen, "100ms", 3) == [LIME, BLUE, RED]


def test_a_batch_that_fails_takes_its_frames_back(screen):
    screen.ok(frame_request(LIME, 1, 3))
    rest = [frame_request(RED, 2, 3), frame_request(RED, 3, 3)]
    assert screen.batch(*rest, "timer cancel missing").code == "not-found"
    assert screen.ok("image list").rows == []
    screen.ok(frame_request(BLUE, 2, 3), frame_request(RED, 3, 3), "picture set p image=a")
    assert seen_every(screen, "100ms", 3) == [LIME, BLUE, RED]


def test_frames_count_as_images_and_go_with_the_connection_that_left_them_unfinished(daemon):
    daemon.ok(b"image set large 4096x4096\n" + bytes(2**26))
    sender, random = daemon.connect(), numpy.random.default_rng(1)
    for number in range(1, 20):
        line = f"image set a 1024x1024 frame={number} frames=99\n"
        reply = sender.ask(line.encode() + random.bytes(2**22))
        if reply.code != "ok":
            break
    assert (reply.code, "128 MiB" in reply.message) == ("limit", True)
    daemon.hang_up(sender)
    daemon.ok(b"image set b 4096x4096\n" + bytes(2**26))


def test_flat_art_takes_a_small_part_of_the_room_that_its_frames_would(daemon):
    daemon.ok(
        b"image set a 4096x4096\n" + bytes(2**26), b"image set b 4096x3584\n" + bytes(7 << 23)
    )
    for number in range(1, 49):
        frame = flat("navy", (1920, 360)).copy()
        frame[100:200, number * 30 : number * 30 + 200] = RED
        daemon.ok(f"image set m 1920x360 frame={number} frames=48\n".encode() + frame.tobytes())


def test_python_sends_frames_as_the_manual_shows(screen):
    code = (SOURCE / "docs/pictures.md").read_text().split("```python")[1].split("```")[0]
    start = "import ooze, PIL.Image\noverlay = ooze.connect()\n"
    start += "frames = [PIL.Image.new('RGBA', (8, 8), name) for name in ('red', 'blue')]"
    environment = screen.environment | {"PYTHONPATH": str(SOURCE / "client/python")}
    subprocess.run([sys.executable, "-c", start + code], env=environment, check=True)
    assert seen_every(screen, "40ms", 3) == [RED, BLUE, RED]


def test_an_icon_is_the_first_frame(screen, tmp_path):
    (tmp_path / "a.gif").write_bytes(red_and_blue("gif", 0))
    options = ["--icon", tmp_path / "a.gif", "--no-digits", "--shape", "rect", "--size", "40"]
    assert screen.ctl("gauge", "set", "g", "0", *options).returncode == 0
    first, second = seen_every(screen, "100ms", 2)
    assert first == second and first[0] > 2 * first[2]


def test_pngview_plays_an_animation(screen, tmp_path):
    (tmp_path / "a.gif").write_bytes(red_and_blue("gif", 0))
    command = [BUILD / "client/ooze-pngview", "-n", tmp_path / "a.gif"]
    with subprocess.Popen(command, env=screen.environment, stderr=subprocess.DEVNULL) as viewer:
        try:
            wait_for(lambda: screen.ok("picture list").rows)
            assert seen_every(screen, "100ms", 3) == [RED, BLUE, RED]
        finally:
            viewer.kill()


def write_slides(folder, size=(8, 8)):
    paths = [folder / f"{name}.png" for name in ("c", "a b", "b")]
    for path, color in zip(paths, (RED, LIME, BLUE), strict=True):
        Image.new("RGBA", size, color).save(path)
    return paths


def show_slides(daemon, *words):
    done = daemon.ctl("picture", "set", "p", *words)
    assert done.returncode == 0, done.stderr
    wait_for(lambda: len(daemon.ok("picture list").rows) == 1)


def test_slides_come_in_the_order_given_and_round_again(screen, tmp_path):
    show_slides(screen, *write_slides(tmp_path), "--each", "2s")
    assert seen_every(screen, "1s", 9) == [RED, RED, LIME, LIME, BLUE, BLUE, RED, RED, LIME]
    reply = screen.ok("picture get p")
    assert (reply["frame"], reply["frames"]) == ("2", "3")
    screen.ok("picture remove p")
    assert screen.ok("image list").rows == []


def test_slides_that_do_not_loop_end_after_the_last_ones_time(screen, tmp_path):
    watcher = screen.watch("p")
    show_slides(screen, *write_slides(tmp_path), "--no-loop")
    assert seen_every(screen, "7999ms", 3) == [RED, RED, LIME]
    assert watcher.events() == []
    assert seen_every(screen, "3ms", 2) == [BLUE, BLUE]
    assert len(watcher.events()) == 1


def test_nothing_shows_through_a_cross_fade(screen, tmp_path):
    show_slides(screen, *write_slides(tmp_path), "--each", "4s", "--fade", "1s")
    screen.ok("clock advance 4s")
    seen = seen_every(screen, "250ms", 5)
    assert seen == [RED, (191, 64, 0, 255), (127, 128, 0, 255), (64, 191, 0, 255), LIME]


def test_slides_of_other_shapes_each_fit_the_size_and_an_animated_one_plays(screen, tmp_path):
    Image.new("RGB", (400, 100), "red").save(tmp_path / "wide.png")
    (tmp_path / "tall.png").write_bytes(colors(LIME, BLUE, size=(10, 20), delay_ms=500))
    show_slides(screen, tmp_path / "wide.png", tmp_path / "tall.png", "--each", "1s", "size=full")
    for box, color in ((0, 20, 96, 44), RED), ((32, 0, 64, 64), LIME), ((32, 0, 64, 64), BLUE):
        assert (Image.fromarray(screen.snapshot()).getbbox(), middle(screen)) == (box, color)
        screen.ok("clock advance 750ms" if color == LIME else "clock advance 1s")


def test_photographs_are_kept_no_larger_than_a_slideshow_shows_them(screen, tmp_path):
    show_slides(screen, *write_slides(tmp_path, (960, 480)), "--size", "full")
    assert {(row["width"], row["height"]) for row in screen.ok("image list").rows} == {("96", "48")}


def test_one_bad_slide_leaves_the_screen_and_the_images_as_they_were(screen, tmp_path):
    show(screen, colors(BLUE))
    before = screen.ok("image list").rows
    paths = write_slides(tmp_path)
    paths[2].write_bytes(paths[2].read_bytes()[:-20])
    done = screen.ctl("picture", "set", "p", *paths)
    assert (done.returncode, f"{paths[2]} is a damaged PNG" in done.stderr) == (2, True)
    wait_for(lambda: screen.ok("image list").rows == before)
    assert middle(screen) == BLUE


def test_a_folder_of_images_is_a_slideshow_that_follows_them(screen):
    screen.ok(b"image set s/1 1x1\n" + bytes(RED), b"image set s/3 1x1\n" + bytes(BLUE))
    screen.ok("picture set p image=s/* each=1s size=8", b"image set s/2 1x1\n" + bytes(LIME))
    assert seen_every(screen, "1s", 4) == [RED, LIME, BLUE, RED]
    assert screen.ask("picture set p image=none/*").code == "not-found"
    assert "FOLDER/*" in screen.ask("picture set p image=s*").message


def test_what_is_removed_plays_on_while_it_fades(screen):
    show(screen, colors(RED, BLUE), "--fade", "1s")
    screen.ok("clock advance 1s", "picture remove p")
    first, second = seen_every(screen, "100ms", 2)
    assert (first[:3], second[:3]) == (RED[:3], BLUE[:3]) and 0 < second[3] < 255


def test_the_configuration_has_animations_and_slideshows(make_daemon):
    daemon = make_daemon(config="[picture p]\nfile = a.gif")
    folder = daemon.config.parent
    (folder / "a.gif").write_bytes(red_and_blue("gif", 0))
    write_slides(folder)
    assert seen_every(daemon.start(), "100ms", 3) == [RED, BLUE, RED]
    daemon.config.write_text('[picture p]\nslides = c.png "a b.png" b.png c.png\neach = 1s')
    for _ in range(2):
        daemon.ok("reload")
        assert seen_every(daemon, "1s", 5) == [RED, LIME, BLUE, RED, RED]
    slides = daemon.ok("picture get p")["image"]
    assert daemon.ask(f"image set {slides[:-1]}zzz 1x1\nrgba".encode()).code == "denied"
    assert len(daemon.ok("image list").rows) == 4
