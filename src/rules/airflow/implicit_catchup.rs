use crate::model::{Job, Severity, Start};
use crate::rules::{Check, Findings, Rule};

pub const RULE: Rule = Rule {
    name: "implicit-catchup",
    summary: "A past `start_date` and no `catchup`, which Airflow 2 then turns on.",
    manual: include_str!("implicit_catchup.md"),
    on_by_default: false,
    checks: &[Check::Job(check)],
};

fn check(job: &Job, findings: &mut Findings) {
    let Some(dag) = job.dag().filter(|dag| !dag.sets_catchup && dag.catches_up(job.library)) else { return };
    let (Start::Fixed { at, .. }, false) = (&dag.start, dag.misplaced.iter().any(|it| it.name == "catchup"))
    else {
        return;
    };
    let timetable = dag.timetable(&job.timing(), job, findings.now);
    if let Some(runs @ 2..) = timetable.map(|timetable| timetable.backlog(findings.now)) {
        let message = format!(
            "switched on now, this DAG creates {runs} runs to catch up from {}",
            at.strftime("%-d %B %Y")
        );
        findings
            .report(Severity::Warning, job.place.as_ref(), message)
            .help("pass `catchup=False`, or `catchup=True` if that is meant")
            .subject = job.schedule().normalised();
    }
}
