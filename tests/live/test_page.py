"""The page of `cronlint list --output-format html`, in headless Chromium."""

import shutil
import subprocess
import time

import pytest
from conftest import ROOT
from playwright.sync_api import sync_playwright

DEMO = ROOT / "fixtures" / "demo"


@pytest.fixture(scope="module")
def browser():
    if not shutil.which("chromium"):
        subprocess.run(["apt-get", "update"], check=True)
        subprocess.run(["apt-get", "install", "--yes", "chromium"], check=True)
    with sync_playwright() as playwright:
        flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


@pytest.fixture
def open_page(browser, cronlint, tmp_path):
    """Opens a project's page. The test fails if the page logs anything or loads anything."""
    page, file = browser.new_page(), tmp_path / "week.html"
    complaints, requests = [], []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(str(error)))
    page.on("request", lambda request: requests.append(request.url))

    def open_(project, start="2027-01-03 12:00"):
        file.write_text(cronlint("list", "--output-format=html", "--from", start, cwd=project, status=(0,)).stdout)
        page.goto(file.as_uri())
        return page

    yield open_
    page.close()
    assert complaints == []
    assert requests == [file.as_uri()]


def beat(folder, schedules, zone="UTC"):
    entries = "".join(f"{name!r}: {{'task': {name!r}, 'schedule': {when}}},\n" for name, when in schedules.items())
    (folder / "jobs.py").write_text(
        "from celery import Celery\nfrom celery.schedules import crontab\n"
        f"app = Celery(broker='memory://')\napp.conf.timezone = {zone!r}\napp.conf.beat_schedule = {{{entries}}}\n"
    )
    return folder


def names(page, section=""):
    return page.locator(f"{section} .job:not([hidden]) .label b").all_text_contents()


def row(page, name):
    return page.locator(".job", has=page.get_by_text(name, exact=True))


def marks(page, name):
    return row(page, name).locator("path").get_attribute("d").count("M")


def test_each_job_shows_its_facts(open_page):
    page = open_page(DEMO)
    assert names(page, ".invalid") == ["weekly-report"]
    assert names(page, ".floating") == ["heartbeat"]
    assert [marks(page, name) for name in ["monthly-invoices", "backup", "refresh-prices"]] == [1, 7, 42]
    invoices = row(page, "monthly-invoices")
    invoices.locator("summary").click()
    for fact in ["at 00:00 every Monday", "Mon 11 Jan 00:00", "shop/celery.py:9", "positional-arguments"]:
        assert fact in invoices.inner_text()


def test_the_filter(open_page):
    page = open_page(DEMO)
    for text, expected in [
        ("BACKUP", ["backup"]),
        ("audit_stock monday", ["stock-audit"]),
        ("error", ["weekly-report"]),
    ]:
        page.fill("#filter", text)
        assert names(page) == expected
    page.fill("#filter", "no such job")
    assert page.get_by_text("No job matches.").is_visible()
    page.fill("#filter", "")
    assert page.locator(".job:visible").count() == 7


def test_a_pile_up_leads_to_its_jobs(open_page):
    page = open_page(DEMO)
    busiest = page.locator("#busiest button").first
    assert busiest.text_content() == "3 jobsMon 4 Jan 00:00, and 2 on 6 other days"
    busiest.click()
    assert names(page) == ["monthly-invoices", "backup", "refresh-prices"]
    busiest.click()
    assert len(names(page)) == 7


def test_the_zone_relabels_and_a_day_zooms(open_page):
    page = open_page(DEMO)
    assert page.input_value("#zone") == "Europe/Berlin"
    page.select_option("#zone", "America/New_York")
    assert row(page, "backup").locator(".next").text_content() == "Sun 3 Jan 18:00"
    page.select_option("#range", "Tue 5 Jan")
    assert [marks(page, name) for name in ["monthly-invoices", "backup", "sync-orders"]] == [0, 1, 22]


def test_a_clock_change_makes_a_short_day(open_page, tmp_path):
    page = open_page(beat(tmp_path, {"hourly": "crontab(minute=0)"}, "Europe/Berlin"), "2027-03-26")
    page.select_option("#range", "Sun 28 Mar")
    assert marks(page, "hourly") == 23


def test_markup_in_a_name_is_text(open_page, tmp_path):
    name = "</script><img src=x onerror=console.log(1)>\"' &amp; {{ 1 }}"
    page = open_page(beat(tmp_path, {name: "crontab(hour=1)"}))
    assert names(page) == [name]
    assert page.locator("img").count() == 0


def test_five_hundred_jobs(open_page, tmp_path):
    schedules = {f"job-{number}": f"crontab(minute={number % 60}, hour='*/{number % 4 + 1}')" for number in range(490)}
    page = open_page(beat(tmp_path, schedules | {f"busy-{number}": "crontab()" for number in range(10)}))
    assert (tmp_path / "week.html").stat().st_size < 600_000
    assert len(names(page)) == 500
    assert marks(page, "busy-0") == 1
    started = time.monotonic()
    page.fill("#filter", "busy")
    assert page.text_content("#shown") == "10 of 500 jobs"
    assert time.monotonic() - started < 3
