//! A valid module through a list of passes. The input's bytes choose both.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| bitlathe_fuzz::checks::pass_lists(input));
