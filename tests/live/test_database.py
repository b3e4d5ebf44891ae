"""Databases that django-celery-beat filled, on real servers, and their migration under the real Kailash."""

import asyncio
import json
import re
import runpy
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest
import time_machine

from database import large, samples, servers

BEAT = Path(__file__).parent / "database/beat.py"
NOW = datetime(2027, 1, 10, 11, 22, 33, tzinfo=UTC)
WORKING = samples.working(400)
ROWS = WORKING + samples.SPECIAL
# The words of a finding, for each thing that beat can do with a row.
PHRASES = {
    "crash": "crashes|stops beat",
    "dropped": "without a log line",
    "disabled": "disables this task",
    "unsent": "fails each time",
    "split": "each character or key",
    "flood": "nonstop",
}


def beat(command, database, python=(sys.executable,), **request):
    if isinstance(database, Path):
        database = {"ENGINE": "django.db.backends.sqlite3", "NAME": str(database)}
    text = json.dumps({"database": database, **request})
    done = subprocess.run([*python, BEAT, command], input=text, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.fixture(scope="module")
def sqlite(tmp_path_factory):
    file = tmp_path_factory.mktemp("sqlite") / "beat.db"
    beat("fill", file, rows=ROWS)
    return file


@pytest.fixture(scope="module", params=[servers.postgresql, servers.mariadb])
def server(request):
    with request.param() as server:
        beat("fill", server.django(), rows=ROWS)
        yield server


@pytest.fixture
def migrate(cronlint, tmp_path):
    """Gives the manifest's entries by name, and leaves the script in `tmp_path`."""

    def run(database, now=NOW):
        url = f"sqlite:///{database}" if isinstance(database, Path) else database
        files = ["--out", "manifest.json", "--script", "register.py", "--force"]
        cronlint("migrate", "--django-db", url, "--from", now.isoformat(), *files, cwd=tmp_path, status=(0,))
        return {entry["name"]: entry for entry in json.loads((tmp_path / "manifest.json").read_text())}

    return run


def wire(folder, code="'result = 1'"):
    """Does to the script what its docstring asks."""
    script = folder / "register.py"
    workflow = f"""def work(job):
    builder = WorkflowBuilder()
    builder.add_node("PythonCodeNode", "work", {{"code": {code}}})
    return builder"""
    text = script.read_text().replace("# Your workflow functions go here.", workflow)
    script.write_text(text.replace("workflow=None,  # WIRE ME", "workflow=work,"))
    return script


def registered(script, now, count):
    """By name: Kailash's next runs, the trigger, and the script's own job."""

    async def start():
        module, found = runpy.run_path(script), {}
        jobs = {job.name: job for job in module["JOBS"]}
        for scheduler in module["start"](module["JOBS"]).values():
            for info in scheduler.list_schedules():
                trigger, run, runs = scheduler._scheduler.get_job(info.schedule_id).trigger, info.next_run_time, []
                while run and len(runs) < count:
                    runs.append(run.timestamp())
                    run = trigger.get_next_fire_time(run, run)
                found[info.workflow_name] = (runs, trigger, jobs[info.workflow_name])
        return found

    with time_machine.travel(now, tick=False):
        return asyncio.run(start())


def test_the_stored_schema_is_the_one_that_the_migrations_make(sqlite):
    with closing(sqlite3.connect(sqlite)) as database:
        query = "SELECT sql FROM sqlite_master WHERE type = 'table' AND name LIKE 'django_celery%' ORDER BY name"
        made = [f"{sql};" for (sql,) in database.execute(query)]
    assert large.SCHEMA.read_text().splitlines()[1:] == made


def test_every_database_gives_the_same_results(server, sqlite, migrate, cronlint):
    manifest = migrate(sqlite)
    assert list(manifest) == sorted(row["name"] for row in ROWS)
    assert list(migrate(server.url()).items()) == list(manifest.items())
    for command in ("check", "list"):
        common = [command, "--output-format", "json", "--from", NOW.isoformat(), "--django-db"]
        assert cronlint(*common, server.url()).stdout == cronlint(*common, f"sqlite:///{sqlite}").stdout


def test_a_server_gets_five_selects_in_a_read_only_transaction(server, migrate):
    before = len(server.log())
    migrate(server.url())
    statements = re.findall(r"(?:statement: |Query\t)(.*)", server.log()[before:])
    begin, *selects = [statement for statement in statements if not statement.startswith("SET ")]
    assert begin.startswith("START TRANSACTION") and begin.endswith("READ ONLY")
    tables = ["periodictask", "crontabschedule", "intervalschedule", "solarschedule", "clockedschedule"]
    assert selects == [f"SELECT * FROM django_celery_beat_{table}" for table in tables]


def test_tls_is_as_the_url_asks(server, cronlint):
    def connects(query, host="127.0.0.1"):
        url = server.url(query.replace("=./", f"={server.folder}/"), user="secure", host=host)
        return cronlint("list", "--django-db", url, status=(0, 2)).returncode == 0

    if server.scheme == "postgresql":
        off, on, signed, named = (f"sslmode={mode}" for mode in ("disable", "require", "verify-ca", "verify-full"))
        authority, implied = "sslrootcert", on
    else:
        off, on, signed, named = (f"ssl-mode={it}" for it in ("DISABLED", "REQUIRED", "VERIFY_CA", "VERIFY_IDENTITY"))
        authority, implied = "ssl-ca", ""
    assert connects("") and connects(on) and not connects(off)
    for mode in (signed, implied):
        assert connects(f"{mode}&{authority}=./ca.pem")
        assert not connects(f"{mode}&{authority}=./other.pem")
    assert connects(f"{named}&{authority}=./ca.pem", host="localhost")
    assert not connects(f"{named}&{authority}=./ca.pem")
    assert not connects(named, host="localhost")


def test_a_refusal_names_its_cause_and_no_password(server, cronlint):
    cases = [
        (server.url(password="wr0ng"), "wr0ng", "authentication failed|Access denied"),
        (server.url(password="reader"), "reader", "authentication failed|Access denied"),
        (server.url().replace("/beat", "/absent"), "s3cr3t", "absent"),
        (
            server.url().replace("/beat", "/postgres" if server.scheme == "postgresql" else "/information_schema"),
            "s3cr3t",
            "migrated into",
        ),
    ]
    for url, password, cause in cases:
        done = cronlint("check", "--django-db", url, status=(2,))
        assert re.fullmatch(f"error: .*({cause}).*\n", done.stderr)
        assert password not in done.stdout + done.stderr


@pytest.mark.parametrize(
    "migration", ["0001_initial", "0005_add_solarschedule_events_choices", "0011_auto_20190508_0153"]
)
def test_older_schemas(migration, migrate, tmp_path):
    rows = [
        {"name": "a", "task": "t", "crontab": {"minute": "0", "hour": "9", "day_of_month": "15", "day_of_week": "1"}},
        {"name": "b", "task": "t", "interval": {"every": 2, "period": "hours"}},
    ]
    beat("fill", tmp_path / "old.db", rows=rows, migration=migration)
    manifest = migrate(tmp_path / "old.db")
    assert (manifest["a"]["cron_expression"], manifest["b"]["interval_seconds"]) == ("0 9 15 * mon", 7200)
    assert ("UTC is assumed" in str(manifest["a"]["warnings"])) == (migration < "0006")


def test_kailash_and_list_have_celerys_runs(sqlite, migrate, cronlint, tmp_path):
    manifest = migrate(sqlite)
    kailash = registered(wire(tmp_path), NOW, 5)
    beat("fill", tmp_path / "working.db", rows=WORKING)
    celery = beat("runs", tmp_path / "working.db", count=5, **{"from": NOW.isoformat()})
    listing = cronlint("list", "--django-db", f"sqlite:///{sqlite}", "--from", NOW.isoformat(), "--output-format=json")
    listed = {job["name"]: job["next_runs"] for job in json.loads(listing.stdout)["jobs"]}
    for row in WORKING:
        name = row["name"]
        runs, trigger, _ = kailash[name]
        if not row["enabled"]:
            assert runs == listed[name] == [], row
        elif interval := row.get("interval"):
            assert runs and trigger.interval == timedelta(**{interval["period"]: interval["every"]}), row
        else:
            assert runs == celery[name], (row, manifest[name])
            assert [datetime.fromisoformat(run).timestamp() for run in listed[name]] == celery[name], row

    special = {row["name"]: bool(kailash[row["name"]][0]) for row in samples.SPECIAL if row["name"] in kailash}
    assert special == {"one-off": False, "expired": False, "later": False, "routed": True}
    assert all(manifest[row["name"]]["warnings"] for row in samples.SPECIAL)
    routed, carried = kailash["routed"][2], ([12345678901234567890123, "é\n"], {"z": None, "a": True})
    assert (routed.args, routed.kwargs) == (manifest["routed"]["args"], manifest["routed"]["kwargs"]) == carried


def test_a_row_is_warned_of_if_a_clock_change_parts_the_two(migrate, tmp_path):
    zone = {"minute": "30", "timezone": "America/New_York"}
    rows = [{"name": hour, "task": "t", "crontab": {"hour": hour, **zone}} for hour in "0123"]
    beat("fill", tmp_path / "beat.db", rows=rows)
    parted = set()
    for now in (datetime(2027, 3, 13, tzinfo=UTC), datetime(2027, 11, 6, tzinfo=UTC)):
        manifest = migrate(tmp_path / "beat.db", now)
        kailash = registered(wire(tmp_path), now, 3)
        celery = beat("runs", tmp_path / "beat.db", count=3, **{"from": now.isoformat()})
        parted |= {name for name, runs in celery.items() if kailash[name][0] != runs}
    assert parted == {name for name, entry in manifest.items() if "clocks" in str(entry["warnings"])} == {"1"}


def test_the_script_refuses_to_start_until_every_job_is_wired(sqlite, migrate, tmp_path):
    migrate(sqlite)
    script = wire(tmp_path)
    text = script.read_text().replace("workflow=work", "workflow=None", 1)
    script.write_text(text.replace("workflow=work", "workflow=lambda job: WorkflowBuilder()", 1))
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, timeout=120, check=False)
    assert done.returncode == 1 and "Not started: 2 of" in done.stderr


def test_the_wired_script_runs_each_job_while_it_is_live(migrate, tmp_path):
    turn = datetime.now(UTC) + timedelta(hours=1)
    columns = {
        "always": {},
        "disabled": {"enabled": False},
        "one-off": {"one_off": True},
        "until": {"expires": turn.isoformat()},
        "after": {"start_time": turn.isoformat()},
    }
    every = {"interval": {"every": 500_000, "period": "microseconds"}}
    beat(
        "fill", tmp_path / "beat.db", rows=[{"name": name, "task": "t", **every, **it} for name, it in columns.items()]
    )
    migrate(tmp_path / "beat.db", turn - timedelta(hours=1))
    main = runpy.run_path(wire(tmp_path))
    ran = {name: [] for name in columns}

    async def watch():
        (scheduler,) = main["start"](main["JOBS"]).values()
        names = {info.schedule_id: info.workflow_name for info in scheduler.list_schedules()}
        scheduler.on_job_success(lambda event: ran[names[event.schedule_id]].append(event.scheduled_run_time))
        deadline = time.monotonic() + 60
        while len(ran["after"]) < 3 and time.monotonic() < deadline:
            await asyncio.sleep(0.1)

    with time_machine.travel(turn - timedelta(seconds=5)):
        asyncio.run(watch())
    assert ran["disabled"] == ran["one-off"] == []
    assert min(ran["always"]) < turn < max(ran["always"])
    assert max(ran["until"]) < turn < min(ran["after"])


def test_the_wired_script_keeps_running_as_a_program(migrate, tmp_path):
    beat("fill", tmp_path / "beat.db", rows=[{"name": "a", "task": "t", "interval": {"every": 1, "period": "seconds"}}])
    migrate(tmp_path / "beat.db")
    command = ["timeout", "120", sys.executable, wire(tmp_path)]
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as process:
        completed = (line for line in process.stderr if "Scheduled execution completed" in line)
        twice = [next(completed, None), next(completed, None)]
        process.terminate()
    assert all(twice)


@pytest.mark.parametrize("celery", ["5.7.0", "5.6.3"])
def test_findings_say_what_the_scheduler_does(celery, cronlint, tmp_path):
    packages = [f"celery=={celery}", "django-celery-beat==2.9.0", "django==5.2.20", "ephem", "pymysql", "time-machine"]
    python = ["uv", "run", "--quiet", "--no-project", "--isolated", *(f"--with={it}" for it in packages), "python"]
    rows, wrong = samples.faulty(), []
    outcomes = beat("outcomes", tmp_path / "beat.db", python, rows=rows)
    for index, (row, outcome) in enumerate(zip(rows, outcomes, strict=True)):
        common = ["--django-db", f"sqlite:///beat.db.{index}", "--target", f"celery={celery}"]
        findings = json.loads(cronlint("check", *common, "--output-format=json", cwd=tmp_path).stdout)["findings"]
        messages = [finding["message"] for finding in findings if finding["severity"] != "note"]
        said = {name for name, phrase in PHRASES.items() if any(re.search(phrase, it) for it in messages)}
        cronlint("migrate", *common, "--out", "manifest.json", cwd=tmp_path, status=(0,))
        healthy, subject = json.loads((tmp_path / "manifest.json").read_text())
        is_supported = outcome in ("runs", "split", "idle") and row.get("enabled", True)
        if said != {outcome} & set(PHRASES) or (subject["trigger"] != "unsupported") != is_supported:
            wrong.append((row, outcome, messages, subject["trigger"]))
        assert healthy["trigger"] == "cron"
    assert not wrong, "\n".join(map(str, wrong))
    assert set(outcomes) == {*PHRASES, "runs", "idle"}
