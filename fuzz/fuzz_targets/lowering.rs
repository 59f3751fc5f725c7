//! A valid module, generated from the input's bytes, lowered to an older release.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| bitlathe_fuzz::checks::lowering(input));
