//! Any bytes, as a Python file that is checked, reported on and fixed.
#![no_main]

#[allow(dead_code, reason = "the property tests use the rest")]
#[path = "../../tests/common/invariants.rs"]
mod invariants;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| invariants::fixes_are_sound(bytes));
