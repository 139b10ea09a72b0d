"""ooze.js's reading and quoting of lines, under random input."""

import os
import shutil
import subprocess
from pathlib import Path

HERE = Path(__file__).parent


def test_no_line_breaks_it_and_text_comes_back_as_it_went(tmp_path):
    module = shutil.copy(HERE.parents[1] / "client/web/ooze.js", tmp_path / "ooze.mjs")
    seconds = os.environ.get("OOZE_FUZZ_SECONDS", "0")
    output = subprocess.check_output(["node", HERE / "fuzz.js", module, seconds], text=True)
    print(output)
    assert int(output.removeprefix("rounds=")) >= 5000
