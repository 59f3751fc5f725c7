//! Any bytes as a mangled name.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| bitlathe_fuzz::checks::mangled_name(input));
