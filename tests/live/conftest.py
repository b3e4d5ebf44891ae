import os
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
BINARY = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")) / "debug" / "cronlint"


@pytest.fixture(scope="session")
def cronlint():
    """Runs the binary that `tests/live/run` built, and insists on one of the expected statuses."""

    def run(*arguments, cwd=None, status=(0, 1), **options):
        command = [BINARY, *map(str, arguments)]
        done = subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=300, check=False, **options)
        assert done.returncode in status, done.stdout + done.stderr
        return done

    return run
