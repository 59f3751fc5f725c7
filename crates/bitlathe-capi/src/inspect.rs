//! Questions about an input that make no module: the command's `verify`, `nm` and `dump`.

use std::ffi::c_char;

use bitlathe::inspect::Detail;
use bitlathe::{Input, Job, json};

use crate::boundary::{Result, borrow, guard, produce, string};
use crate::{bitlathe_buffer, bitlathe_error, bitlathe_input, bitlathe_job};

/// The symbols that `bitlathe nm` lists, as JSON. It is an array of tables, each with its archive `member` and its
/// `symbols`. A symbol has a `name`, nm's `letter`, and whether it is `defined` and `external`.
pub const BITLATHE_INSPECT_SYMBOLS_JSON: u32 = 0;
/// What `bitlathe dump` prints: the producer, the release, the target and the size of each kind of block.
pub const BITLATHE_INSPECT_SUMMARY: u32 = 1;
/// What `bitlathe dump --records` prints.
pub const BITLATHE_INSPECT_RECORDS: u32 = 2;

/// Gives an error that lists every fault of the input, those of its debug info too, as `bitlathe verify` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bitlathe_verify(job: *const bitlathe_job, input: bitlathe_input) -> *mut bitlathe_error {
    // SAFETY: the header's contract.
    guard(|| unsafe { Ok(borrow(job, "job")?.0.check(input.borrow()?)?) })
}

/// Describes an input in one of the BITLATHE_INSPECT_ ways.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bitlathe_inspect(
    job: *const bitlathe_job,
    input: bitlathe_input,
    way: u32,
    out: *mut *mut bitlathe_buffer,
) -> *mut bitlathe_error {
    // SAFETY: the header's contract.
    unsafe { produce(out, || describe(&borrow(job, "job")?.0, input.borrow()?, way).map(bitlathe_buffer::new)) }
}

fn describe(job: &Job, input: Input<'_>, way: u32) -> Result<String> {
    match way {
        BITLATHE_INSPECT_SYMBOLS_JSON => Ok(json::symbols(&job.symbols(input)?)),
        BITLATHE_INSPECT_SUMMARY => Ok(job.dump_text(input, Detail::Summary)?),
        BITLATHE_INSPECT_RECORDS => Ok(job.dump_text(input, Detail::Records)?),
        _ => Err(bitlathe_error::invalid_argument(format!("there is no way {way} to inspect an input"))),
    }
}

/// The source spelling of a C++, OpenCL or Rust symbol. As in `nm --demangle`, any other symbol is given unchanged.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bitlathe_demangle(
    symbol: *const c_char,
    out: *mut *mut bitlathe_buffer,
) -> *mut bitlathe_error {
    // SAFETY: the header's contract.
    unsafe {
        produce(out, || {
            let symbol = string(symbol, "symbol")?.to_bytes();
            Ok(bitlathe::demangle(symbol).map_or_else(|| bitlathe_buffer::new(symbol), bitlathe_buffer::new))
        })
    }
}
