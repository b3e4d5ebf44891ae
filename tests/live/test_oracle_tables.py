"""The tables that `cargo test` compares with are what the real libraries say today."""

import subprocess
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
TABLES = HERE.parents[1] / "fixtures" / "oracle"
# Airflow takes minutes to install, so its timetables are checked only by running `refresh` itself.
NAMES = sorted(path.stem for path in TABLES.glob("*.jsonl") if not path.stem.endswith("-timetables"))


def test_there_are_tables():
    assert NAMES


@pytest.mark.parametrize("name", NAMES)
def test_table_is_current(name, tmp_path):
    subprocess.run([HERE / "oracle" / "refresh", "--into", tmp_path, name], check=True)
    fresh, kept = ((folder / f"{name}.jsonl").read_text().splitlines() for folder in (tmp_path, TABLES))
    for fresh_row, kept_row in zip(fresh, kept, strict=True):
        assert fresh_row == kept_row, f"run tests/live/oracle/refresh {name}"
