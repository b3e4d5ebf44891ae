//! The zone that a job is listed in is the one that its scheduler would use, or none where the source does not say.

mod common;

use common::Project;
use serde_json::Value;

const ENTRY: &str = "{'a': {'task': 'remote.a', 'schedule': 5}}";

fn zone(files: &[(&str, &str)], celery: &str) -> Option<String> {
    let json = Project::new(files)
        .run(&["list", "--output-format=json", &format!("--target=celery={celery}")])
        .json();
    let zone: &Value = &json["jobs"][0]["timezone"];
    assert!(json["jobs"][0].is_object());
    zone.as_str().map(str::to_owned)
}

#[test]
fn django_settings_and_conf_have_celerys_precedence() {
    let app = "import os\nfrom celery import Celery\nos.environ['DJANGO_SETTINGS_MODULE'] = 'settings'\n\
               app = Celery()\napp.config_from_object('django.conf:settings', namespace='CELERY')\n";
    let (tokyo, paris) = (Some("Asia/Tokyo"), Some("Europe/Paris"));
    for (settings, conf, celery, expected) in [
        ("TIME_ZONE = 'Asia/Tokyo'", "", "5.3", tokyo),
        ("TIME_ZONE = 'Asia/Tokyo'", "", "5.2", Some("UTC")),
        ("TIME_ZONE = 'Asia/Tokyo'\nCELERY_TIMEZONE = 'Europe/Paris'", "", "5.7", paris),
        ("CELERY_TIMEZONE = 'Asia/Tokyo'", "app.conf.timezone = 'Europe/Paris'", "5.6", tokyo),
        ("CELERY_TIMEZONE = 'Asia/Tokyo'", "app.conf.timezone = 'Europe/Paris'", "5.7", paris),
        // Django's own default.
        ("", "", "5.7", Some("America/Chicago")),
        ("from split_settings.tools import include\ninclude('base.py')", "", "5.7", None),
        ("import sys\nTIME_ZONE = 'Asia/Tokyo' if sys.argv else 'Europe/Paris'", "", "5.7", None),
    ] {
        let files = [
            ("worker.py", &*format!("{app}{conf}")),
            ("settings.py", &format!("{settings}\nCELERY_BEAT_SCHEDULE = {ENTRY}")),
        ];
        assert_eq!(zone(&files, celery).as_deref(), expected, "{settings} {conf} {celery}");
    }
}

#[test]
fn local_time_and_doubt_are_no_zone() {
    let app = format!("from celery import Celery\napp = Celery()\napp.conf.beat_schedule = {ENTRY}\n");
    for code in [
        format!("{app}app.conf.enable_utc = False"),
        format!("{app}other = Celery()\nother.conf.timezone = 'Asia/Tokyo'"),
        "from huey import RedisHuey, crontab\nhuey = RedisHuey(utc=False)\n@huey.periodic_task(crontab(minute=0))\ndef f(): ...".into(),
    ] {
        assert_eq!(zone(&[("jobs.py", &code)], "5.7"), None, "{code}");
    }
    assert_eq!(zone(&[("jobs.py", &app)], "5.7").as_deref(), Some("UTC"));
}

#[test]
fn a_naive_run_date_is_in_its_schedulers_zone() {
    let code = "from apscheduler.schedulers.blocking import BlockingScheduler\n\
                BlockingScheduler(timezone='Asia/Tokyo').add_job(print, 'date', run_date='2028-01-01 03:00:00')";
    let json =
        Project::new(&[("jobs.py", code)]).run(&["list", "--output-format=json", "--from=2027-01-01"]).json();
    assert_eq!(json["jobs"][0]["next_runs"][0], "2028-01-01T03:00:00+09:00");
}
