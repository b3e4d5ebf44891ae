//! Properties of the whole run, on generated Python files.

#[path = "common/invariants.rs"]
mod invariants;

use cronlint::model::Safety;
use itertools::Itertools;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

const VALUES: &[&str] = &[
    "0",
    "1",
    "7",
    "15",
    "24",
    "(3)",
    "'*'",
    "'7'",
    "\"1-7\"",
    "'*/90'",
    "'mon-fri'",
    "'mon–fri'",
    "'0/15'",
    "[6, 7]",
    "range(8)",
    "17-9",
    "SEVEN",
    "day",
    "month",
    "'0 4 * * *'",
    "f'{SEVEN}'",
    "1 if day else 7",
    "'5' '-7'",
    "# why\n 2",
];
const KEYWORDS: &[&str] = &["minute", "hour", "day_of_week", "day_of_month", "month_of_year", "day", "hours"];
/// Each is a file, with `@@` for the arguments of a call.
const SETTINGS: &[&str] = &[
    "from celery.schedules import crontab\ncrontab(@@)",
    "from celery.schedules import crontab as when\nS = {'a': {'task': 'a', 'schedule': when(@@), 'arg': ('ab')}}",
    "from celery import schedules\ndef f(sender):\n\tsender.add_periodic_task(schedules.crontab(\r\n@@), f)",
    "from huey import crontab\ncrontab(@@)",
    "from apscheduler.triggers.cron import CronTrigger\nCronTrigger(@@)",
    "from django_celery_beat.models import CrontabSchedule as Row\nRow.objects.create(@@)",
    "from airflow import DAG as Graph\nGraph('a', schedule=' '.join(map(str, dict(@@).values())))",
    "S = dict(a=dict(task='a', schedule=0, kwargs=dict(@@)))",
];

fn files() -> impl Strategy<Value = String> {
    let positional = prop::collection::vec(select(VALUES), 0..6);
    let keywords = prop::collection::btree_map(select(KEYWORDS), select(VALUES), 0..4);
    let statement = (select(SETTINGS), positional, any::<bool>(), keywords).prop_map(
        |(setting, positional, has_positional, keywords)| {
            let positional = positional.into_iter().filter(|_| has_positional).map(str::to_owned);
            setting.replace(
                "@@",
                &positional.chain(keywords.iter().map(|(name, value)| format!("{name}={value}"))).join(", "),
            )
        },
    );
    prop::collection::vec(statement, 1..3)
        .prop_map(|statements| format!("SEVEN = 7\n{}\n", statements.join("\n")))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn fixes_keep_the_syntax_valid_and_converge(file in files()) {
        invariants::fixes_are_sound(file.as_bytes());
    }

    #[test]
    fn the_screen_changes_no_result(file in files()) {
        let results = |screens| invariants::lint(file.as_bytes(), screens, Safety::Safe).results;
        prop_assert_eq!(results(true), results(false));
    }
}
