//! Valid modules, which any bytes describe, through every pass.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| bitlathe_fuzz::checks::generated(input));
