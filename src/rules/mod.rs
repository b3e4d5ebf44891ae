//! The rules. Each is one file with its manual page beside it, and one line in [`RULES`].

mod airflow;
mod apscheduler;
mod celery;
mod findings;
mod rewrite;
mod run;
mod schedule;

use itertools::Itertools;
use jiff::Timestamp;

use self::findings::Findings;
pub use self::run::unused_suppression;
use crate::config::KnownRule;
use crate::model::{Finding, Inventory, Job, Schedule};

pub static RULES: &[Rule] = &[
    schedule::positional_arguments::RULE,
    schedule::cron_line_splat::RULE,
    schedule::cron_line_as_field::RULE,
    schedule::weekday_seven::RULE,
    schedule::invalid_schedule::RULE,
    schedule::unknown_argument::RULE,
    schedule::ignored_text::RULE,
    schedule::never_runs::RULE,
    schedule::wildcard_minute::RULE,
    schedule::wildcard_hour::RULE,
    schedule::day_fields_and::RULE,
    schedule::day_fields_or::RULE,
    schedule::oversized_step::RULE,
    schedule::uneven_step::RULE,
    schedule::invalid_interval::RULE,
    schedule::invalid_timezone::RULE,
    celery::unknown_task::RULE,
    celery::overwritten_entry::RULE,
    celery::malformed_entry::RULE,
    celery::ignored_setting::RULE,
    celery::late_signal_handler::RULE,
    celery::dropped_by_database::RULE,
    airflow::moving_start_date::RULE,
    airflow::misplaced_dag_argument::RULE,
    airflow::seconds_field::RULE,
    airflow::ignored_start_time::RULE,
    apscheduler::weekday_numbering::RULE,
    apscheduler::ignored_trigger_argument::RULE,
    run::syntax_error::RULE,
    run::file_too_complex::RULE,
    run::unused_suppression::RULE,
    schedule::positional_style::RULE,
    airflow::implicit_catchup::RULE,
    schedule::dst_window::RULE,
    schedule::name_mismatch::RULE,
];

pub struct Rule {
    pub name: &'static str,
    pub summary: &'static str,
    pub manual: &'static str,
    pub on_by_default: bool,
    checks: &'static [Check],
}

#[derive(Clone, Copy)]
enum Check {
    Schedule(fn(&Schedule, &mut Findings)),
    Job(fn(&Job, &mut Findings)),
    File(fn(&Inventory, &mut Findings)),
}

impl Rule {
    /// The heading and page that `cronlint rule` prints and the reference is made of.
    pub fn page(&self) -> String {
        let off = if self.on_by_default { "" } else { " Off unless selected." };
        format!("## {}\n\n{}{off}\n\n{}", self.name, self.summary, self.manual)
    }
}

pub fn named(name: &str) -> Option<&'static Rule> {
    RULES.iter().find(|rule| rule.name == name)
}

pub fn known() -> Vec<KnownRule> {
    RULES.iter().map(|rule| KnownRule { name: rule.name, on_by_default: rule.on_by_default }).collect()
}

/// What the selected rules find in `inventory`, in the order of its text.
pub fn check(inventory: &Inventory, is_selected: impl Fn(&str) -> bool, now: Timestamp) -> Vec<Finding> {
    let mut findings = Findings::new(inventory, now);
    let selected = RULES.iter().filter(|rule| is_selected(rule.name));
    for (rule, check) in selected.flat_map(|rule| rule.checks.iter().map(move |check| (rule, check))) {
        match check {
            Check::File(check) => findings.gather(rule, None, None, |findings| check(inventory, findings)),
            Check::Job(check) => {
                for job in &inventory.jobs {
                    findings.gather(rule, Some(job), None, |findings| check(job, findings));
                }
            }
            Check::Schedule(check) => {
                let schedules =
                    inventory.jobs.iter().flat_map(|job| job.schedules.iter().map(move |it| (job, it)));
                for (job, schedule) in schedules.filter(|(_, schedule)| !schedule.is_instance) {
                    findings.gather(rule, Some(job), Some(schedule), |findings| check(schedule, findings));
                }
            }
        }
    }
    let mut findings = findings.finish();
    let span = |finding: &Finding| finding.place.as_ref().map(|place| place.span);
    findings.sort_by_key(|finding| (span(finding), std::cmp::Reverse(finding.severity)));
    // A fault is reported once, at its worst, however many jobs or branches share it.
    let row =
        |finding: &Finding| finding.place.is_none().then(|| (finding.job.clone(), finding.message.clone()));
    findings.into_iter().unique_by(|finding| (finding.rule, span(finding), row(finding))).collect()
}
