//! Which files are read, and what happens to those that are awkward, broken or hostile.

mod common;

use common::Project;

const FAULTY: &str = "from celery.schedules import crontab\ncrontab(hour=3)\n";

/// `path rule` for each finding.
fn found(project: &Project, arguments: &[&str]) -> Vec<String> {
    let json = project.run(&[arguments, &["--output-format", "json"]].concat()).json();
    let findings = json["findings"].as_array().unwrap().iter();
    findings.map(|it| format!("{} {}", it["path"].as_str().unwrap(), it["rule"].as_str().unwrap())).collect()
}

#[test]
fn ignored_files_and_virtual_environments_are_skipped_unless_named() {
    let skipped = ["build/a.py", ".venv/a.py", "my-env/lib/a.py", "node_modules/a.py", "notes.txt"];
    let project =
        Project::new(&[(".gitignore", "build/\n"), ("my-env/pyvenv.cfg", ""), (".hidden/a.py", FAULTY)]);
    skipped.iter().for_each(|name| project.write(name, FAULTY));
    assert_eq!(found(&project, &[]), [".hidden/a.py wildcard-minute"]);
    assert_eq!(found(&project, &skipped).len(), skipped.len());
}

#[test]
fn a_file_is_reported_once_however_it_is_named() {
    let project = Project::new(&[("src/a.py", FAULTY)]);
    assert_eq!(found(&project, &[".", "src", "./src/../src/a.py"]), ["src/a.py wildcard-minute"]);
}

#[test]
fn a_missing_path_is_named_and_the_others_are_still_checked() {
    let run = Project::new(&[("a.py", FAULTY)]).run(&["gone.py", "a.py"]);
    assert_eq!(run.status, 2);
    assert!(run.stderr.contains("gone.py") && run.stdout.contains("wildcard-minute"));
}

#[test]
fn a_broken_file_that_mentions_no_scheduler_is_not_reported() {
    let project = Project::new(&[("old.py", "print 'TIME_ZONE'\n")]);
    assert_eq!((project.run(&[]).status, project.run(&["old.py"]).status), (0, 0));
}

#[test]
fn files_past_a_limit_are_refused_and_the_others_are_still_checked() {
    // The smaller count is below the size at which a file is measured before it is parsed.
    for count in [5_000, 300_000] {
        let hostile = [
            "(".repeat(count),
            format!("x = {}{}", "[".repeat(count), "]".repeat(count)),
            format!("{}x{} = 1", "[".repeat(count), "]".repeat(count)),
            format!("x = 1{}", "+1".repeat(count)),
            format!("x = a{}", ".b".repeat(count)),
            format!("x = a{}", "()".repeat(count)),
            format!("x = {}1", "-".repeat(count)),
            format!("x = {}1", "lambda a,b:".repeat(count)),
            format!("if a: pass\n{}", "elif a: pass\n".repeat(count)),
            format!("x = {}1{}", "f'{".repeat(count), "}'".repeat(count)),
        ];
        for code in hostile {
            let project = Project::new(&[("a.py", FAULTY), ("b.py", &format!("{FAULTY}{code}\n"))]);
            assert_eq!(
                found(&project, &[]),
                ["a.py wildcard-minute", "b.py file-too-complex"],
                "{}",
                &code[..20]
            );
        }
    }
    let project = Project::new(&[("big.py", &format!("{}\n{FAULTY}", "#".repeat(17 << 20)))]);
    assert_eq!(found(&project, &[]), ["big.py file-too-complex"]);
}

#[test]
fn random_bytes_are_a_syntax_error_and_print_no_escape() {
    let noise = (0_u32..20_000).map(|index| (index.wrapping_mul(2_654_435_761) >> 13) as u8);
    let project = Project::new(&[]);
    project.write("noise.py", FAULTY.bytes().chain(noise).collect::<Vec<_>>());
    project.write("escape.py", "from celery.schedules import crontab\ncrontab(minute='\u{1b}[2J')\n");
    let run = project.run(&[]);
    assert!(run.stdout.contains("syntax-error") && run.stdout.contains("invalid-schedule"), "{}", run.stdout);
    assert!(!run.stdout.contains('\u{1b}') && run.stdout.lines().all(|line| line.len() < 2_000));
}

#[cfg(unix)]
#[test]
fn link_loops_and_pipes_do_not_stall_a_run() {
    let project =
        Project::new(&[("a.py", &format!("from x import HOUR\n{FAULTY}crontab(minute=0, hour=HOUR)\n"))]);
    std::os::unix::fs::symlink(".", project.path("again")).unwrap();
    std::os::unix::fs::symlink("loop.py", project.path("loop.py")).unwrap();
    assert!(std::process::Command::new("mkfifo").arg(project.path("x.py")).status().unwrap().success());
    assert_eq!(found(&project, &[]), ["a.py wildcard-minute"]);
    let run = project.run(&["x.py"]);
    assert!(run.status == 2 && run.stderr.contains("x.py: not a regular file"));
}

#[test]
fn a_closed_pipe_is_no_error() {
    let project = Project::new(&[("a.py", &FAULTY.repeat(500))]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(project.command(&[]).stdout(writer).output().unwrap().status.code(), Some(1));
}

#[test]
fn values_that_pile_up_end_in_unknown() {
    let head = "from datetime import *\nfrom airflow import DAG\nfrom celery.schedules import crontab\nd = datetime.now()\n";
    for (step, usage) in
        [("d = d + timedelta(1)\n", "DAG('a', start_date=d)\n"), ("d = (d, d)\n", "crontab(minute=len(d))\n")]
    {
        let code = head.to_owned() + &(step.repeat(20) + usage).repeat(2_000);
        assert_eq!(Project::new(&[("a.py", &code)]).run(&["a.py"]).status, 0, "{step}");
    }
}
