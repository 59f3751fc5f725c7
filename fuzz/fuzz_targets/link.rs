//! Bitcode, edited a record at a time, as a library that is decoded on demand.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| bitlathe_fuzz::checks::link(input));
bitlathe_fuzz::mutate_as!(bitlathe_fuzz::mutate::Records);
