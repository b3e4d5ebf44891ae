use std::path::Path;

use clap::ValueEnum;
use serde_json::{Value, json};

use super::{Format, Report, RulePage, Summary};
use crate::accepted::sample::{finding, fix, place, row, source};
use crate::model::{Finding, Label, Safety, Severity};
use crate::source::Span;

fn with_report<T>(findings: &[Finding], read: impl Fn(Report) -> T) -> T {
    read(Report {
        findings,
        summary: &Summary { files: 2, jobs: 3, unresolved: 1, ..Summary::default() },
        rules: &[RulePage { name: "never-runs", summary: "It never runs.", manual: "# never-runs" }],
        cwd: Path::new("/repo/shop"),
        repository: Path::new("/repo"),
    })
}

fn render(findings: &[Finding], format: Format) -> String {
    with_report(findings, |report| report.render(format, false))
}

fn parsed(findings: &[Finding], format: Format) -> Value {
    serde_json::from_str(&render(findings, format)).unwrap()
}

fn examples(line_end: &str) -> [Finding; 2] {
    let text = "import os\nBEAT = {\n\t\"schedule\": crontab(0, 0,\n\t\t1),\n}\n".replace('\n', line_end);
    let file = source("/repo/shop/celery.py", &text);
    let settings = source("/repo/settings.py", "\nZONE = 'UTC'\n");
    let positional = Finding {
        rule: "positional-arguments",
        severity: Severity::Warning,
        message: "this runs at 00:00 every Monday".to_owned(),
        label: Some("Celery reads this as day_of_week".to_owned()),
        help: Some("name the arguments".to_owned()),
        job: Some("report".to_owned()),
        related: vec![Label { place: place(&settings, "'UTC'"), text: "the zone is set here".to_owned() }],
        fixes: vec![
            fix(
                "to keep Mondays",
                Safety::Safe,
                &file,
                &[("0, 0", "minute=0, hour=0"), ("1", "day_of_week=1")],
            ),
            fix("to run monthly", Safety::Unsafe, &file, &[("1", "day_of_month=1")]),
            fix("or remove the entry", Safety::Manual, &file, &[]),
        ],
        ..finding(&file, "1")
    };
    [positional, row("nightly")]
}

#[test]
fn wording_of_each_format() {
    for &format in Format::value_variants() {
        let text = render(&examples("\n"), format).replace(env!("CARGO_PKG_VERSION"), "VERSION");
        insta::assert_snapshot!(format!("{format:?}").to_lowercase(), text);
    }
    insta::assert_snapshot!("step_summary", with_report(&examples("\n"), |report| report.step_summary()));
}

#[test]
fn line_ends_make_no_difference() {
    for &format in Format::value_variants() {
        for line_end in ["\r\n", "\r"] {
            assert_eq!(render(&examples(line_end), format), render(&examples("\n"), format));
        }
    }
}

#[test]
fn columns_count_characters() {
    let findings = [finding(&source("/repo/shop/a.py", "\u{feff}f('🎉é', 61)"), "61")];
    for format in [Format::Full, Format::Concise, Format::Junit] {
        assert!(render(&findings, format).contains("a.py:1:9"), "{format:?}");
    }
    assert!(render(&findings, Format::Github).contains("file=shop/a.py,line=1,endLine=1,col=9,endColumn=11"));
    assert_eq!(parsed(&findings, Format::Json)["findings"][0]["column"], 9);
    assert_eq!(parsed(&findings, Format::Gitlab)[0]["location"]["positions"]["begin"]["column"], 9);
    assert_eq!(
        parsed(&findings, Format::Sarif)["runs"][0]["results"][0]["locations"][0]["physicalLocation"]["region"],
        json!({"startLine": 1, "startColumn": 9, "endLine": 1, "endColumn": 11})
    );
}

#[test]
fn users_text_stays_text() {
    let text =
        "::error::a\n::error::b\r ::error::c ##[error] \x1b[2J\u{9b}\u{202e}\0\u{ffff} ]]></failure>&\"%0A,";
    let file = source(format!("/repo/shop/{text}.py"), &format!("'''{text}''', 61"));
    let awkward = Finding {
        message: text.to_owned(),
        help: Some(text.to_owned()),
        label: Some(text.to_owned()),
        job: Some(text.to_owned()),
        related: vec![Label { place: place(&file, "61"), text: text.to_owned() }],
        fixes: vec![fix(text, Safety::Safe, &file, &[("61", text)])],
        ..finding(&file, text)
    };
    let findings = [awkward.clone(), Finding { place: None, ..awkward }];
    let formats =
        Format::value_variants().iter().map(|&format| (render(&findings, format), format == Format::Github));
    for (output, annotates) in
        formats.chain([(with_report(&findings, |report| report.step_summary()), false)])
    {
        assert!(!output.contains(['\x1b', '\u{9b}', '\u{202e}', '\0', '\r', '\u{ffff}']), "{output}");
        assert!(!output.contains("##["), "{output}");
        let commands = output.lines().filter(|line| line.trim_start().starts_with("::")).count();
        assert_eq!(commands, if annotates { findings.len() } else { 0 }, "{output}");
    }
    assert_eq!(parsed(&findings, Format::Json)["findings"][0]["job"], text);
    assert_eq!(render(&findings, Format::Junit).matches("</failure>").count(), findings.len());
}

#[test]
fn an_enormous_line_is_cut() {
    let padding = "é".repeat(500_000);
    let file = source("/repo/shop/a.py", &format!("f('{padding}', 61, '{padding}')"));
    let fixes = vec![
        fix("small", Safety::Safe, &file, &[("61", "1")]),
        fix("large", Safety::Unsafe, &file, &[("61", &padding)]),
    ];
    let findings = [
        Finding { fixes, ..finding(&file, "61") },
        Finding { message: padding.clone(), job: Some(padding.clone()), ..finding(&file, &padding) },
    ];
    for &format in Format::value_variants() {
        assert!(render(&findings, format).len() < 10_000, "{format:?}");
    }
    assert!(render(&findings, Format::Full).contains("a.py:1:500007"));
}

#[test]
fn any_span_can_be_drawn() {
    let file = source("/repo/a.py", "\té🎉\r\n\r\x0c\u{200d}a\n\n");
    let offsets: Vec<_> = (0..=file.text.len()).filter(|&at| file.text.is_char_boundary(at)).collect();
    for (index, &start) in offsets.iter().enumerate() {
        for &end in &offsets[index..] {
            for text in ["", "x", "\r\n🎉"] {
                let (mut found, span) = (finding(&file, "a"), Span::new(start, end));
                found.place = found.place.map(|place| place.at(span));
                found.fixes.push(fix("mend", Safety::Safe, &file, &[("a", text)]));
                found.fixes[0].edits[0].span = span;
                assert!(render(&[found], Format::Full).contains("help: mend (--fix)"), "{span:?}");
            }
        }
    }
}

#[test]
fn the_step_summary_fits_githubs_limit() {
    let findings = vec![row(&"*".repeat(900)); 1000];
    let page = with_report(&findings, |report| report.step_summary());
    let shown = page.matches("| error |").count();
    assert!(page.len() < 1 << 20);
    assert!(page.ends_with(&format!("The log has {} more findings.\n", 1000 - shown)));
}

#[test]
fn junit_has_unique_names_and_never_no_tests() {
    assert!(render(&[row("a"), row("b")], Format::Junit).contains("never-runs at django-celery-beat (2)"));
    assert!(render(&[], Format::Junit).contains(r#"<testcase name="no problems""#));
}
