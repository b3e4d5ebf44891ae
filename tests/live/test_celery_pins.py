"""Celery's version is read from the files that the real package managers write."""

import os
import subprocess

import pytest

PROJECT = '[project]\nname = "shop"\nversion = "1"\nrequires-python = ">=3.11,<4"\ndependencies = ["celery==%s"]\n'
# `from_string` came with Celery 5.5.
JOBS = "from celery.schedules import crontab\ncrontab.from_string('0 9 * * *')\n"
COMMANDS = {
    "uv.lock": "uv lock",
    "poetry.lock": "uv tool run poetry lock",
    "requirements.txt": "uv pip compile --generate-hashes --universal pyproject.toml -o requirements.txt",
}


@pytest.mark.parametrize(("version", "status"), [("5.4.0", 1), ("5.7.0", 0)])
@pytest.mark.parametrize("lock", COMMANDS)
def test_version_from_a_lock(cronlint, tmp_path, lock, version, status):
    (tmp_path / "jobs.py").write_text(JOBS)
    (tmp_path / "pyproject.toml").write_text(PROJECT % version)
    subprocess.run(COMMANDS[lock].split(), cwd=tmp_path, env={**os.environ, "POETRY_KEYRING_ENABLED": "0"}, check=True)
    # Now only the lock can give the right answer.
    (tmp_path / "pyproject.toml").write_text(PROJECT % ("5.7.0" if status else "5.4.0"))
    cronlint(cwd=tmp_path, status=[status])
