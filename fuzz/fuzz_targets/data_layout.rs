//! Any bytes as a data layout.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| bitlathe_fuzz::checks::data_layout(input));
