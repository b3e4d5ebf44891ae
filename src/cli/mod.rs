//! The command line: one file per command. The only code that reads the clock or the environment, or prints.

mod check;
mod convert;
mod diff;
mod django_db;
mod explain;
mod flags;
mod list;
mod migrate;
mod output;
mod rule;
mod text;

use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser, Subcommand};

/// Finds out when your scheduled jobs really run: Celery, django-celery-beat, Airflow, APScheduler, Huey.
///
/// With no command, it runs `check`. Exit status: 0 nothing to report, 1 findings, 2 it could not do its job.
#[derive(Parser)]
#[command(name = "cronlint", version, args_conflicts_with_subcommands = true)]
#[command(after_help = "Example:\n  cronlint src/")]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    check: check::Arguments,
}

#[derive(Subcommand)]
enum Command {
    Check(check::Arguments),
    List(list::Arguments),
    Diff(diff::Arguments),
    Explain(explain::Arguments),
    Convert(convert::Arguments),
    Migrate(migrate::Arguments),
    Rule(rule::Arguments),
    /// Print a completion script for a shell
    #[command(
        after_help = "Example:\n  cronlint completions bash > ~/.local/share/bash-completion/completions/cronlint"
    )]
    Completions {
        shell: clap_complete::Shell,
    },
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Clean = 0,
    Findings = 1,
    Failed = 2,
}

pub fn main() -> ExitCode {
    let cli = django_db::refuse_stray_url().map(|()| Cli::parse());
    let status =
        cli.and_then(|cli| run(cli.command.unwrap_or(Command::Check(cli.check)))).unwrap_or_else(|error| {
            output::error(&format!("{error:#}"));
            Status::Failed
        });
    ExitCode::from(status as u8)
}

fn run(command: Command) -> Result<Status> {
    match command {
        Command::Check(arguments) => check::run(&arguments),
        Command::List(arguments) => list::run(&arguments),
        Command::Diff(arguments) => diff::run(&arguments),
        Command::Explain(arguments) => explain::run(&arguments),
        Command::Convert(arguments) => convert::run(&arguments),
        Command::Migrate(arguments) => migrate::run(&arguments),
        Command::Rule(arguments) => rule::run(&arguments),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "cronlint", &mut script);
            output::result(script).map(|()| Status::Clean)
        }
    }
}
