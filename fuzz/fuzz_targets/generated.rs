//! A valid module, generated from the input's bytes, through each pass by itself.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| bitlathe_fuzz::checks::generated(input));
