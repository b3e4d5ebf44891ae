//! What holds for any file at all. The property tests and the fuzzer share it.

use std::path::{Path, PathBuf};

use cronlint::config::{Configs, Flags};
use cronlint::engine::{Linter, Request};
use cronlint::model::Safety;
use cronlint::project::Overlay;
use cronlint::report::listing::Listed;
use cronlint::report::{Format, Report, Summary};
use cronlint::{fix, rules};
use jiff::Timestamp;

pub struct Outcome {
    pub parses: bool,
    /// Each finding and job.
    pub results: Vec<String>,
    pub fixed: Option<String>,
}

pub fn lint(bytes: &[u8], screens: bool, riskiest: Safety) -> Outcome {
    let (cwd, now) = (Path::new("/no-such-folder"), Timestamp::from_second(1_800_000_000).unwrap());
    let paths = [PathBuf::from("/no-such-folder/jobs.py")];
    let flags = Flags { isolated: true, select: Some(vec!["all".into()]), ..Flags::default() };
    let configs = Configs::new(flags, rules::known(), cwd).unwrap();
    let request = Request { paths: &paths, cwd, configs: &configs, screens };
    let overlay = Overlay::from([(paths[0].clone(), Some(bytes.into()))]);
    let (survey, mut linter) = (request.survey(overlay.clone()).unwrap(), Linter::new(now, false));
    let linted = linter.lint(&survey).unwrap();
    let findings: Vec<_> = linted.iter().flat_map(|file| file.findings.clone()).collect();
    let report =
        Report { findings: &findings, summary: &Summary::default(), rules: &[], cwd, repository: cwd };
    let jobs = survey.jobs().into_iter().map(|job| Listed::new(job, cwd, now, 2).description);
    Outcome {
        parses: findings.iter().all(|finding| finding.rule != "syntax-error"),
        results: jobs.chain([report.render(Format::Full, false)]).collect(),
        fixed: fix::fix(&request, overlay, (&survey, &linted), &mut linter, riskiest)
            .unwrap()
            .pop()
            .map(|it| it.contents),
    }
}

/// Fixes keep the syntax valid, and a second run finds nothing more to fix.
pub fn fixes_are_sound(bytes: &[u8]) {
    for riskiest in [Safety::Safe, Safety::Unsafe] {
        let Some(fixed) = lint(bytes, true, riskiest).fixed else { continue };
        let again = lint(fixed.as_bytes(), true, riskiest);
        assert!(again.parses, "{fixed}");
        assert_eq!(again.fixed, None, "{fixed}");
    }
}
