//! Any bytes as a bitstream.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| bitlathe_fuzz::checks::bitstream(input));
