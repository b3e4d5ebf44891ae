"""What the benchmark runs on: released projects, and generated trees of a chosen size."""

import random
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable
from pathlib import Path

HERE = Path(__file__).resolve().parent
IMPORTS = "from celery import shared_task\nfrom celery.schedules import crontab\n\n"
TASK = '''
@shared_task(bind=True, max_retries=3)
def task_{n}(self, account_id, dry_run=False):
    """Settle one account."""
    rows = [row for row in load(account_id) if row.total > {n} and not row.settled]
    for row in rows:
        try:
            row.settle(note=f"batch {{self.request.id}}", dry_run=dry_run)
        except TimeoutError as error:
            raise self.retry(exc=error, countdown=60 * 2**self.request.retries)
    return {{"settled": len(rows)}}

'''


def made(folder: Path, fill: Callable[[Path], None]) -> Path:
    """`folder`, filled on first use. An interrupted run leaves nothing half made."""
    if not folder.exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        scratch = Path(tempfile.mkdtemp(dir=folder.parent))
        fill(scratch)
        scratch.rename(folder)
    return folder


def fill_corpus(folder: Path) -> None:
    """Unpack the wheels of corpus.txt. None of their code is run."""
    pins = [line for line in (HERE / "corpus.txt").read_text().splitlines() if not line.startswith("#")]
    for pin in pins:
        with tempfile.TemporaryDirectory() as wheels:
            options = [
                "--quiet",
                "--no-deps",
                "--only-binary=:all:",
                "--ignore-requires-python",
                "--python-version=3.14",
            ]
            subprocess.run([sys.executable, "-m", "pip", "download", *options, "--dest", wheels, pin], check=True)
            with zipfile.ZipFile(next(Path(wheels).iterdir())) as wheel:
                wheel.extractall(folder / pin.replace("==", "-"))


def module(name: str, entries: int, *, faulty: bool) -> str:
    """Tasks, and a schedule with an entry for each. A faulty entry has a finding with a safe fix."""
    chance = random.Random(name)
    lines = [IMPORTS, *(TASK.format(n=n) for n in range(entries)), "\nSCHEDULE = {\n"]
    for n in range(entries):
        weekday = 7 if faulty else chance.choice(["'*'", "'mon-fri'", 0])
        call = f"crontab(minute={chance.randrange(60)}, hour={chance.randrange(24)}, day_of_week={weekday})"
        lines.append(f'    "{name}-{n}": {{"task": "{name}.task_{n}", "schedule": {call}}},\n')
    return "".join([*lines, "}\n"])


def fill_tree(files: int, entries: int, *, faulty: bool = False) -> Callable[[Path], None]:
    """A project in which every file holds schedules and tasks."""

    def fill(folder: Path) -> None:
        (folder / "pyproject.toml").write_text('[project]\nname = "shop"\ndependencies = ["celery==5.7.0"]\n')
        (folder / "shop").mkdir()
        for index in range(files):
            package = folder / "shop" / f"app_{index // 20}"
            package.mkdir(parents=True, exist_ok=True)
            (package / "__init__.py").touch()
            name = f"shop.{package.name}.tasks_{index}"
            (package / f"tasks_{index}.py").write_text(module(name, entries, faulty=faulty))
        (folder / "shop" / "__init__.py").touch()
        (folder / "shop" / "celery.py").write_text('from celery import Celery\n\napp = Celery("shop")\n')

    return fill


def fill_scheduled(corpus: Path) -> Callable[[Path], None]:
    """Every fourth file of the corpus, with a task and an entry for it added to each."""

    def fill(folder: Path) -> None:
        fill_tree(0, 0)(folder)
        for index, file in enumerate(sorted(corpus.rglob("*.py"))[::4]):
            added = module(f"shop.module_{index}", 1, faulty=False)
            (folder / "shop" / f"module_{index}.py").write_bytes(file.read_bytes() + b"\n" + added.encode())

    return fill
