//! A valid module, parsed or generated from the input's bytes, written as SPIR-V.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| bitlathe_fuzz::checks::spirv(input));
