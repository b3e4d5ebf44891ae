import os
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve()
BINARY = TARGET / "debug" / "cronlint"


@pytest.fixture(scope="session")
def cronlint():
    """Runs the binary that `tests/live/run` built, and insists on one of the expected statuses."""

    def run(*arguments, cwd=None, status=(0, 1), **options):
        command = [BINARY, *map(str, arguments)]
        done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=300, check=False, **options)
        assert done.returncode in status, done.stdout + done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def python_with(tmp_path_factory):
    """Gives a Python that has just these requirements, for a version of a library other than the pinned one."""

    @cache
    def python(*requirements):
        venv = tmp_path_factory.mktemp("venv")
        subprocess.run(["uv", "venv", "--quiet", "--python", sys.executable, venv], check=True)
        subprocess.run(
            ["uv", "pip", "install", "--quiet", "--compile-bytecode", "--python", venv, *requirements], check=True
        )
        return venv / "bin" / "python"

    return python
