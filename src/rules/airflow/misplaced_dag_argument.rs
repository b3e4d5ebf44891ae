use crate::model::{Job, Severity, Timing};
use crate::rules::{Check, Findings, Rule};

pub const RULE: Rule = Rule {
    name: "misplaced-dag-argument",
    summary: "A DAG argument in `default_args`, where Airflow ignores it.",
    manual: include_str!("misplaced_dag_argument.md"),
    on_by_default: true,
    checks: &[Check::Job(check)],
};

fn check(job: &Job, findings: &mut Findings) {
    let Some(dag) = job.dag() else { return };
    let timing = job.timing();
    for misplaced in &dag.misplaced {
        let name = misplaced.name.as_str();
        let is_harmless =
            misplaced.is_also_on_dag || name == "catchup" && matches!(timing, Timing::Manual(_));
        let (effect, help) = match name {
            "catchup" if dag.catches_up(job.library) => {
                ("this DAG catches up".to_owned(), "pass it to the DAG itself")
            }
            "catchup" => ("this DAG does not catch up".to_owned(), "pass it to the DAG itself"),
            "timezone" => {
                ("this DAG runs in the zone of its `start_date`".to_owned(), "give `start_date` the zone")
            }
            _ if matches!(timing, Timing::Unknown(_) | Timing::Invalid(_)) => {
                ("this sets no schedule".to_owned(), "pass it to the DAG itself")
            }
            _ => (format!("this DAG runs {}", timing.describe()), "pass it to the DAG itself, as `schedule`"),
        };
        let severity = if is_harmless { Severity::Note } else { Severity::Warning };
        findings
            .report(
                severity,
                Some(&misplaced.place),
                format!("{effect}: Airflow ignores `{name}` in `default_args`"),
            )
            .help(help);
    }
}
