import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
UV = os.environ.get("UV") or shutil.which("uv")


@pytest.mark.skipif(UV is None, reason="It needs uv, as `make test` provides.")
def test_the_wheel_installs_in_a_clean_environment_and_a_card_can_be_studied(tmp_path):
    def call(*command, typed=""):
        environment = {
            k: v for k, v in os.environ.items() if k not in ("PYTHONPATH", "VIRTUAL_ENV")
        }
        done = subprocess.run(
            command,
            cwd=tmp_path,
            env=environment,
            input=typed,
            capture_output=True,
            encoding="utf-8",
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    call(UV, "build", ROOT, "--out-dir", "dist")
    call(UV, "venv", "--python", sys.executable, "clean")
    call(UV, "pip", "install", "--python", "clean", *(tmp_path / "dist").glob("*.whl"))
    initquiz = tmp_path / "clean" / ("Scripts" if os.name == "nt" else "bin") / "initquiz"

    assert "numpy measured" in call(initquiz, "study", typed="1\n1\n")
    cards = json.loads(call(initquiz, "list", "--json", "--lang", "ja"))
    assert [card["reviews"] for card in cards[:3]] == [1, 1, 0]
    assert not cards[0]["question"].isascii()
    call(initquiz, "new", "mine.md")
    call(initquiz, "print", "mine.md", "--out", "papers")
