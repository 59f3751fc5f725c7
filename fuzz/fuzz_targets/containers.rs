//! Any bytes as an archive or an object file.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| bitlathe_fuzz::checks::containers(input));
