"""The layout linter fails on each thing that it forbids, and on nothing that is allowed."""

import subprocess
from pathlib import Path

import pytest

LINTER = Path(__file__).resolve().parents[2] / "build-aux/lint-layout"


def includes(*headers):
    return "".join(f'#include "{header}"\n' for header in headers)


GOOD_TREE = {
    "common/text.h": "",
    "client/ooze.h": "",
    "client/lib/link.c": includes("common/text.h", "ooze.h"),
    "client/local.mk": "# Nothing of daemon/ is here.\n",
    "daemon/log.h": "",
    "daemon/main.c": includes("daemon/scene/scene.h", "daemon/render/raster/frame.h"),
    "daemon/render/raster/frame.h": includes("daemon/scene/timer/timer.h"),
    "daemon/render/tiles.h": "",
    "daemon/scene/kinds.h": "extern const struct kind *const kinds[];\n",
    "daemon/scene/kinds.c": includes("daemon/scene/timer/timer.h") + "void *all = &timer_kind;\n",
    "daemon/scene/space.h": "",
    "daemon/scene/scene.h": includes("daemon/log.h", "daemon/scene/space.h") + "struct scene {\n};",
    "daemon/scene/scene.c": includes("daemon/scene/scene.h"),
    "daemon/scene/timer/timer.h": includes("daemon/scene/scene.h")
    + """
#define TIMER_TEXT_SIZE 16
struct scene;
enum timer_state {
	TIMER_RUNNING,
	TIMER_PAUSED = 2,
};
struct timer {
	int count;
};
typedef void (*on_expiry)(void);
extern const struct kind timer_kind;
struct timer *timers_find(struct scene *scene,
			const char *name);
""",
    "daemon/scene/timer/timer.c": "struct timers {\n};\n\nstatic void advance(void)\n{\n}\n",
}


@pytest.fixture
def lint(tmp_path):
    """Lints the good tree, with this text added to its files. Returns what the linter printed."""

    def run(additions):
        for name in GOOD_TREE | additions:
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(GOOD_TREE.get(name, "") + "\n" + additions.get(name, ""))
        result = subprocess.run([LINTER, tmp_path], capture_output=True, text=True, check=False)
        assert (result.returncode, result.stderr) == (1 if result.stdout else 0, "")
        return result.stdout

    return run


def test_a_good_tree_passes(lint):
    assert lint({}) == ""


def test_a_tree_with_no_sources_fails(tmp_path):
    assert subprocess.run([LINTER, tmp_path], check=False).returncode == 1


def test_a_circle_through_a_modules_c_file_fails_and_names_each_step(lint):
    assert lint({"daemon/scene/space.c": includes("daemon/scene/scene.h")}).splitlines() == [
        "a circle of includes: scene -> space -> scene",
        "    daemon/scene/scene.h:2: includes daemon/scene/space.h",
        "    daemon/scene/space.c:2: includes daemon/scene/scene.h",
    ]


def test_a_long_circle_of_relative_includes_fails(lint):
    files = {f"sight/{name}.h": "" for name in "abc"}
    files |= {f"sight/{user}.c": includes(f"{used}.h") for user, used in ["ab", "bc", "ca"]}
    assert "a -> b -> c -> a" in lint(files)


def test_a_circle_of_folders_fails_though_no_modules_are_in_one(lint):
    faults = lint({"daemon/scene/space.c": includes("daemon/render/tiles.h")})
    assert "daemon/render/ -> daemon/scene/ -> daemon/render/" in faults


def test_a_circle_between_a_module_and_a_folder_beside_it_fails(lint):
    assert "log -> daemon/scene/ -> log" in lint({"daemon/log.c": includes("daemon/scene/scene.h")})


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("client/lib/link.c", '#include "daemon/log.h"'),
        ("client/lib/link.c", "#include <daemon/log.h>"),
        ("client/lib/link.c", '#include "../../daemon/log.h"'),
        ("client/local.mk", "client_oozectl_SOURCES = daemon/log.c"),
    ],
)
def test_the_client_using_the_daemon_fails(lint, name, text):
    (fault,) = lint({name: text}).splitlines()
    assert fault.startswith(name) and "client/ may use nothing of daemon/" in fault


@pytest.mark.parametrize(
    "text",
    [
        '#include "daemon/scene/timer/timer.h"',
        "struct timer *first;",
        "struct timers *all;",
        "enum timer_state state;",
        "int state = TIMER_PAUSED;",
        "char digits[TIMER_TEXT_SIZE];",
        "on_expiry callback;",
        "extern const struct kind timer_kind;",
        "\ttimers_find(scene, name);",
    ],
)
def test_the_core_naming_a_kind_fails(lint, text):
    assert "the scene's core may name no kind" in lint({"daemon/scene/scene.c": text})


def test_the_core_may_speak_of_a_kind_and_share_its_local_names(lint):
    text = '/* Such as timers_find(). */\nchar *timer = "timer_kind";\nint count, advance;'
    assert lint({"daemon/scene/scene.c": text + '\n// #include "daemon/render/tiles.h"'}) == ""
