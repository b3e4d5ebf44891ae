"""Reports, as the tools that take them would read them."""

import json
import re
import subprocess
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import jsonschema
import pytest
from conftest import ROOT

IMPORT = "from celery.schedules import crontab\n"
# Ahead of the fault, bytes, UTF-16 units, characters and the terminal's cells all count differently.
LINE = 'jobs = {"🎉é日本": crontab(minute=0, hour=9, day_of_week=7)}'
COLUMN = LINE.index("7") + 1
AWKWARD_NAME = "a b,c:%0A<&>é.py"
AWKWARD_TEXT = "]]></failure>{0}[a](1)\x00\x1b[31m\r\n::error::injected\n"


@pytest.fixture(scope="module")
def sarif_schema(tmp_path_factory):
    """The schema of OASIS, which the crate serde-sarif ships."""
    folder = tmp_path_factory.mktemp("schema")
    manifest = '[package]\nname = "schema"\n[lib]\npath = "lib.rs"\n[dependencies]\nserde-sarif = "=0.8.0"\n'
    (folder / "Cargo.toml").write_text(manifest)
    packages = json.loads(subprocess.check_output(["cargo", "metadata", "--format-version=1"], cwd=folder))["packages"]
    [crate] = [Path(package["manifest_path"]).parent for package in packages if package["name"] == "serde-sarif"]
    return json.loads((crate / "src/schema.json").read_text())


@pytest.fixture
def report(cronlint, tmp_path):
    def run(output_format, code, name="jobs.py"):
        (tmp_path / name).write_text(f"{IMPORT}{code}\n")
        return cronlint("--output-format", output_format, cwd=tmp_path).stdout

    return run


@pytest.fixture
def awkward(report):
    entry = f"{{'task': 'other.job', 'schedule': crontab(minute={AWKWARD_TEXT!r})}}"
    return lambda output_format: report(output_format, f"beat_schedule = {{{AWKWARD_TEXT!r}: {entry}}}", AWKWARD_NAME)


def test_sarif_fits_its_schema(cronlint, report, awkward, sarif_schema):
    fixtures = cronlint("--output-format=sarif", "--select=all", "--isolated", "fixtures", cwd=ROOT).stdout
    clean, odd, many = map(json.loads, [report("sarif", ""), awkward("sarif"), fixtures])
    for document in (clean, odd, many):
        jsonschema.validate(document, sarif_schema, format_checker=jsonschema.FormatChecker())
    [run] = many["runs"]
    assert {result["ruleId"] for result in run["results"]} <= {rule["id"] for rule in run["tool"]["driver"]["rules"]}
    assert any(result["relatedLocations"] for result in run["results"])

    run["results"][0]["level"] = "fatal"
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(many, sarif_schema)


def sarif_location(text):
    [run] = json.loads(text)["runs"]
    assert run["columnKind"] == "unicodeCodePoints"
    return run["results"][0]["locations"][0]["physicalLocation"]


@pytest.mark.parametrize("output_format", ["full", "concise", "github", "junit"])
def test_column_after_an_emoji_in_text(report, output_format):
    assert set(re.findall(r"jobs\.py:2:(\d+)", report(output_format, LINE))) == {str(COLUMN)}


def test_columns_after_an_emoji_in_fields(report):
    [finding] = json.loads(report("json", LINE))["findings"]
    [edit] = finding["fixes"][0]["edits"]
    region = sarif_location(report("sarif", LINE))["region"]
    positions = json.loads(report("gitlab", LINE))[0]["location"]["positions"]
    spans = {
        "json": (finding["column"], finding["end_column"]),
        "edit": (edit["column"], edit["end_column"]),
        "sarif": (region["startColumn"], region["endColumn"]),
        "gitlab": (positions["begin"]["column"], positions["end"]["column"]),
        "github": tuple(map(int, re.search(r"col=(\d+),endColumn=(\d+)", report("github", LINE)).groups())),
    }
    assert spans == dict.fromkeys(spans, (COLUMN, COLUMN + 1))


def test_caret_stands_under_the_fault(report):
    lines = report("full", LINE).splitlines()
    source, caret = (next(line for line in lines if mark in line) for mark in (LINE, "^"))
    wide_characters = len("🎉日本")
    assert caret.index("^") == source.index("7") + wide_characters


def test_users_text_stays_text(awkward):
    [annotation] = awkward("github").splitlines()
    assert unquote(re.search("file=([^,]*),", annotation)[1]) == AWKWARD_NAME
    [case] = ElementTree.fromstring(awkward("junit")).iter("testcase")
    assert case.get("file") == AWKWARD_NAME
    assert "]]></failure>" in case.find("failure").text
    assert unquote(sarif_location(awkward("sarif"))["artifactLocation"]["uri"]) == AWKWARD_NAME
    assert json.loads(awkward("gitlab"))[0]["location"]["path"] == AWKWARD_NAME
    for output_format in ("full", "concise"):
        assert not re.search(r"[\x00\x1b\r]|^\s*::", awkward(output_format), re.MULTILINE)
