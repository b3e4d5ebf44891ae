"""Each way of installing cronlint, from a git copy of this checkout, gives a binary that does the main job."""

import os
import shutil
import subprocess
import sys

import pytest
from conftest import ROOT, TARGET

ENVIRONMENT = {
    **os.environ,
    # These tests are about packaging, so they share their build and skip the optimiser.
    "CARGO_TARGET_DIR": str(TARGET / "install"),
    "CARGO_PROFILE_RELEASE_OPT_LEVEL": "0",
    "CARGO_PROFILE_RELEASE_LTO": "off",
    "CARGO_PROFILE_RELEASE_CODEGEN_UNITS": "16",
    **{f"GIT_{role}_{key}": "test" for role in ("AUTHOR", "COMMITTER") for key in ("NAME", "EMAIL")},
}
FAULTY = "from celery.schedules import crontab\n\nWEEKLY = crontab(minute=0, hour=9, day_of_week=7)\n"
FIXED = FAULTY.replace("=7", "=0")
HOOKS = ["cronlint", "cronlint-project"]


def run(*command, cwd, status=0, **variables):
    environment = ENVIRONMENT | variables
    done = subprocess.run(
        command, cwd=cwd, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False
    )
    assert done.returncode == status, done.stdout
    return done.stdout


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """Holds uncommitted work too, so that the tests judge the files as they are."""
    copy = tmp_path_factory.mktemp("repository")
    for name in run("git", "ls-files", "--cached", "--others", "--exclude-standard", cwd=ROOT).splitlines():
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    run("git", "init", cwd=copy)
    run("git", "add", ".", cwd=copy)
    run("git", "commit", "--message=Copy", cwd=copy)
    return copy


@pytest.fixture
def forget_last_build():
    """Cargo trusts file times, and an archive's files are old: it would install an earlier build as this one."""
    run("cargo", "clean", "--release", "--package=cronlint", cwd=ROOT)


def pip_install(requirement, folder):
    run(sys.executable, "-m", "venv", "venv", cwd=folder)
    run(folder / "venv/bin/pip", "install", requirement, cwd=folder)
    return folder / "venv/bin/cronlint"


def assert_does_the_main_job(binary, folder):
    demo = shutil.copytree(ROOT / "fixtures/demo", folder / "demo")
    found = run(binary, ".", cwd=demo, status=1)
    assert all(f"[{rule}]" in found for rule in ("positional-arguments", "weekday-seven", "day-fields-and")), found
    run(binary, "--fix", cwd=demo, status=1)
    assert "crontab(minute=0, hour=9, day_of_week=0)" in (demo / "shop/celery.py").read_text()


def test_wheel(repository, forget_last_build, tmp_path):
    # This goes by way of the source distribution, so it also shows that to be complete.
    run("uv", "build", "--out-dir", tmp_path, cwd=repository)
    [wheel] = tmp_path.glob("cronlint-*-py3-none-*.whl")
    assert_does_the_main_job(pip_install(wheel, tmp_path), tmp_path)


def test_pip_from_git(repository, forget_last_build, tmp_path):
    assert_does_the_main_job(pip_install(f"git+{repository.as_uri()}", tmp_path), tmp_path)


def test_cargo_from_git(repository, forget_last_build, tmp_path):
    run("cargo", "install", "--locked", "--git", repository.as_uri(), "--root", tmp_path, cwd=tmp_path)
    assert_does_the_main_job(tmp_path / "bin/cronlint", tmp_path)


class Team:
    """A git repository whose commits pass through one of the hooks."""

    def __init__(self, folder, repository, store):
        self.folder, self.repository, self.store = folder, repository, store
        self.run("git", "init")
        self.run("pre-commit", "install")

    def run(self, *command, status=0):
        return run(*command, cwd=self.folder, status=status, PRE_COMMIT_HOME=str(self.store))

    def use(self, hook, arguments=""):
        revision = run("git", "rev-parse", "HEAD", cwd=self.repository).strip()
        hooks = f"[{{id: {hook}, args: [{arguments}]}}]"
        config = f"repos: [{{repo: '{self.repository}', rev: '{revision}', hooks: {hooks}}}]\n"
        self.write(".pre-commit-config.yaml", config)

    def write(self, name, text):
        (self.folder / name).write_text(text)

    def commit(self, status):
        self.run("git", "add", ".")
        return self.run("git", "commit", "--message=Change", status=status)


@pytest.fixture
def team(repository, tmp_path, tmp_path_factory):
    return Team(tmp_path, repository, store=tmp_path_factory.getbasetemp() / "pre-commit")


@pytest.mark.parametrize("hook", HOOKS)
def test_hook_blocks_a_bad_commit_and_fixes_it(team, hook):
    team.write("jobs.py", FAULTY)
    team.use(hook)
    assert "error[weekday-seven]" in team.commit(status=1)
    assert (team.folder / "jobs.py").read_text() == FAULTY

    team.use(hook, "--fix")
    assert "files were modified by this hook" in team.commit(status=1)
    assert "Passed" in team.commit(status=0)
    assert team.run("git", "show", "HEAD:jobs.py") == FIXED


@pytest.mark.parametrize("hook", HOOKS)
def test_hook_passes_when_every_file_is_excluded(team, hook):
    team.write("jobs.py", FAULTY)
    team.write("cronlint.toml", 'exclude = ["jobs.py"]\n')
    team.use(hook, "--fix")
    assert "Passed" in team.commit(status=0)
    assert team.run("git", "show", "HEAD:jobs.py") == FAULTY


@pytest.mark.parametrize(("hook", "status"), [("cronlint", 0), ("cronlint-project", 1)])
def test_only_the_project_hook_sees_a_renamed_task(team, hook, status):
    tasks = "from celery import shared_task\n\n@shared_task\ndef report(): ...\n"
    team.write("tasks.py", tasks)
    team.write("jobs.py", 'beat_schedule = {"report": {"task": "tasks.report", "schedule": 60}}\n')
    team.use(hook)
    team.commit(status=0)
    team.write("tasks.py", tasks.replace("report", "send_report"))
    assert ("error[unknown-task]" in team.commit(status)) == bool(status)
