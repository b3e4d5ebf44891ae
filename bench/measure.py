"""Times cronlint against ripgrep, ruff and itself, and prints Markdown tables. Start it with bench/run."""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from inputs import fill_corpus, fill_scheduled, fill_tree, made

ROOT = Path(__file__).resolve().parents[1]
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"))
WORK = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "cronlint-bench"
CRONLINT = str(TARGET / "release" / "cronlint")
# By their full paths, as cronlint is, so that no side pays for a search of PATH.
RIPGREP = [shutil.which("rg") or "rg", "-c", "crontab", "-tpy"]
RUFF = [shutil.which("ruff") or "ruff", "check", "--no-cache", "--isolated", "--select", "AIR"]
DEMO = ROOT / "fixtures" / "demo"
FORMATS = ["full", "concise", "json", "github", "gitlab", "sarif", "junit"]


@dataclass
class Run:
    command: Sequence[str]
    folder: Path
    # Called before each run, off the clock.
    prepare: Callable[[], object] = lambda: None

    def milliseconds(self) -> float:
        self.prepare()
        start = time.perf_counter()
        self.finish(self.command)
        return (time.perf_counter() - start) * 1000

    def mebibytes(self) -> float:
        """Through GNU time, since a child of Python starts out with Python's own peak."""
        self.prepare()
        self.finish(["time", "--quiet", "--format=%M", f"--output={WORK / 'peak'}", *self.command])
        return int((WORK / "peak").read_text()) / 1024

    def finish(self, command: Sequence[str]) -> None:
        quiet = subprocess.DEVNULL
        done = subprocess.run(command, cwd=self.folder, stdin=quiet, stdout=quiet, stderr=quiet, check=False)
        if done.returncode not in (0, 1):
            sys.exit(f"{' '.join(command)} failed in {self.folder} with status {done.returncode}")


def cronlint(folder: Path, *arguments: str) -> Run:
    return Run([CRONLINT, *arguments], folder)


def measure(*runs: Run, repeats: int) -> list[tuple[float, float]]:
    """Median time, and peak memory. The runs take turns, so that a busy moment falls on all alike."""
    peaks = [run.mebibytes() for run in runs]
    rounds = [[run.milliseconds() for run in runs] for _ in range(repeats)]
    return list(zip(map(statistics.median, zip(*rounds, strict=True)), peaks, strict=True))


def table(*headings: str) -> None:
    print()
    row(*headings)
    print("|" + "---|" * len(headings))


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def copy_of(folder: Path, name: str) -> Path:
    shutil.rmtree(WORK / name, ignore_errors=True)
    return shutil.copytree(folder, WORK / name)


def tree(files: int, entries: int, *, faulty: bool = False) -> Path:
    return made(WORK / f"tree-{files}-{entries}-{faulty}", fill_tree(files, entries, faulty=faulty))


def fixing(folder: Path) -> Run:
    return Run([CRONLINT, "--fix"], WORK / f"{folder.name}-fix", lambda: copy_of(folder, f"{folder.name}-fix"))


def committed(folder: Path) -> Path:
    """A repository of `folder`'s Python files, with one schedule added since its commit."""

    def fill(repository: Path) -> None:
        for file in folder.rglob("*.py"):
            copy = repository / file.relative_to(folder)
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, copy)
        (repository / "added.py").touch()
        identity = ["-c", "user.name=bench", "-c", "user.email=bench@example.invalid", "-c", "gc.auto=0"]
        # An index that is no newer than its files makes git read them all again.
        time.sleep(1)
        for command in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "All"]):
            subprocess.run(["git", *command], cwd=repository, check=True)
        (repository / "added.py").write_text("from celery.schedules import crontab\ncrontab(minute=0)\n")

    return made(WORK / f"{folder.name}-git", fill)


def database(rows: int) -> str:
    script = ROOT / "tests" / "live" / "database" / "large.py"

    def fill(folder: Path) -> None:
        subprocess.run([sys.executable, script, folder / "beat.db", str(rows)], check=True)

    return f"--django-db=sqlite:///{made(WORK / f'rows-{rows}', fill) / 'beat.db'}"


def ratios(corpus: Path) -> None:
    one_file, check, repository = Run([*RUFF, "shop/celery.py"], DEMO), cronlint(corpus), committed(corpus)
    scheduled, generated = made(WORK / "scheduled", fill_scheduled(corpus)), tree(5000, 5)
    table("cronlint", "Against", "Time", "Its time", "Ratio", "Aim", "Memory")
    for name, ours, rival, theirs, aim in [
        ("`check`, all rules, corpus", cronlint(corpus, "--select=all"), "ripgrep", Run(RIPGREP, corpus), 1.25),
        ("`check`, corpus", check, "ruff", Run(RUFF, corpus), 0.125),
        ("`check`, one file", cronlint(DEMO, "shop/celery.py"), "ruff", one_file, 0.5),
        ("`explain`", cronlint(DEMO, "explain", "0 9 1 * 1", "--tz=Europe/Berlin"), "ruff, one file", one_file, 0.5),
        ("`convert`", cronlint(DEMO, "convert", "0 9 1 * 1"), "ruff, one file", one_file, 0.5),
        ("`list`, corpus", cronlint(corpus, "list"), "`check`", check, 1.2),
        ("`diff`, corpus", cronlint(repository, "diff", "HEAD"), "`check`", cronlint(repository), 3),
        ("`check`, a job in every real file", cronlint(scheduled), "ruff", Run(RUFF, scheduled), 1.5),
        ("`check`, nothing but jobs", cronlint(generated), "ruff", Run(RUFF, generated), 1.5),
    ]:
        (ms, mib), (their_ms, _) = measure(ours, theirs, repeats=101 if ours.folder == DEMO else 21)
        row(name, rival, f"{ms:.1f} ms", f"{their_ms:.1f} ms", f"{ms / their_ms:.2f}", str(aim), f"{mib:.0f} MiB")


def growth(_corpus: Path) -> None:
    def faulty(size: int) -> Path:
        return tree(size // 5, 5, faulty=True)

    def migrating(rows: int) -> Run:
        outputs = [f"--out={WORK / 'manifest.json'}", f"--script={WORK / 'register.py'}", "--force"]
        return cronlint(WORK, "migrate", database(rows), *outputs)

    def formatting(command: str, name: str) -> Callable[[int], Run]:
        return lambda size: cronlint(faulty(size), command, f"--output-format={name}")

    cases: list[tuple[str, int, Callable[[int], Run]]] = [
        ("`check`, files", 1000, lambda size: cronlint(tree(size, 5))),
        ("`check`, entries in one file", 1000, lambda size: cronlint(tree(1, size))),
        *((f"`check` as {name}, findings", 1000, formatting("check", name)) for name in FORMATS),
        ("`--fix`, fixes in many files", 1000, lambda size: fixing(faulty(size))),
        ("`--fix`, fixes in one file", 1000, lambda size: fixing(tree(1, size, faulty=True))),
        ("`--diff`, fixes in one file", 1000, lambda size: cronlint(tree(1, size, faulty=True), "--diff")),
        *((f"`list` as {name}, jobs", 1000, formatting("list", name)) for name in ["table", "json", "html"]),
        ("`diff`, files", 1000, lambda size: cronlint(committed(tree(size, 5)), "diff", "HEAD")),
        ("`check`, database rows", 10_000, lambda size: cronlint(WORK, "check", database(size))),
        ("`list`, database rows", 10_000, lambda size: cronlint(WORK, "list", database(size))),
        ("`migrate`, database rows", 10_000, migrating),
    ]
    table("Command, and what grows", "Size", "Time", "At ten times", "Time grows", "Memory", "Memory grows")
    for name, size, run in cases:
        (ms, mib), (more_ms, more_mib) = measure(run(size), run(size * 10), repeats=5)
        grown = f"{more_ms / ms:.1f}", f"{more_mib:.0f} MiB", f"{more_mib / mib:.1f}"
        row(name, f"{size:,}", f"{ms:.0f} ms", f"{more_ms:.0f} ms", *grown)


def main() -> None:
    sections = {"ratios": ratios, "growth": growth}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", type=Path, help="the wheels of corpus.txt, unpacked (default: download them)")
    parser.add_argument("--only", choices=sections)
    arguments = parser.parse_args()
    WORK.mkdir(parents=True, exist_ok=True)
    corpus = arguments.corpus.resolve() if arguments.corpus else made(WORK / "corpus", fill_corpus)
    for name, section in sections.items():
        if arguments.only in (None, name):
            section(corpus)


if __name__ == "__main__":
    main()
