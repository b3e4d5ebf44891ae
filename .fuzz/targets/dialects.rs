//! Any text, as a field and as a line of each dialect. What is read can be described, dated and written back.
#![no_main]

use cronlint::schedule::{Dialect, Field, Grammar};
use jiff::Timestamp;
use jiff::tz::TimeZone;

libfuzzer_sys::fuzz_target!(|text: &str| {
    for grammar in Dialect::ALL.map(Grammar::newest) {
        for field in Field::ALL {
            grammar.read(field, &text.into());
        }
        let Ok(cron) = grammar.read_line(text) else { continue };
        assert!(!cron.describe().is_empty());
        let first = cron.runs_after(Timestamp::UNIX_EPOCH, &TimeZone::UTC, grammar.dst()).next();
        assert_eq!(first.is_none(), cron.never_runs());
        let written = grammar.write(&cron);
        if let ([line], Dialect::Cron | Dialect::Airflow | Dialect::Kailash) = (&written.expressions[..], grammar.dialect) {
            assert!(grammar.read_line(line).unwrap().same_times(&cron), "{line}");
        }
    }
});
