//! Bitcode, edited a record at a time, read whole and then used in every way.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| bitlathe_fuzz::checks::reader(input));
bitlathe_fuzz::mutate_as!(bitlathe_fuzz::mutate::Records);
