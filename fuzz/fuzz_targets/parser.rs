//! IR text, edited a word or a line at a time, parsed and then used in every way.

#![no_main]

libfuzzer_sys::fuzz_target!(|input: &[u8]| bitlathe_fuzz::checks::parser(input));
bitlathe_fuzz::mutate_as!(bitlathe_fuzz::mutate::Lines);
