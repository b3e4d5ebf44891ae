//! Any text, as an ignore comment.
#![no_main]

use std::sync::Arc;

use cronlint::accepted::Suppressions;
use cronlint::source::{Source, Span};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let source = Arc::new(Source::new("a.py".into(), format!("# cronlint:{text}").as_bytes()));
    let comments = Suppressions::parse(&source, &[Span::new(0, source.text.len())]);
    for unused in comments.unused(&|rule| rule.len() % 2 == 0, &|_| true) {
        assert!(source.text.contains(unused.place.text()));
    }
});
