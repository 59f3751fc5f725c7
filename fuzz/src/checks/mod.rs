//! A function for each target. Each takes any bytes, and panics only if bitlathe breaks a promise.
//!
//! `tests/tests/safety.rs` compiles these too, so they use nothing of libFuzzer.

mod generated;
mod inputs;
mod module;
mod rewrites;
mod syntax;

use bitlathe::{Job, Limit, Limits};
pub use generated::generated;
pub use inputs::{containers, link, parser, reader};
pub use syntax::{bitstream, data_layout, mangled_name};

/// Low enough that an input which reaches a limit is not mistaken for one that hangs.
fn limits() -> Limits {
    Limits::default().with(Limit::MemoryFactor, 64).with(Limit::TextSize, 1 << 20).with(Limit::Expansion, 1 << 14)
}

fn job() -> Job {
    Job::new().limits(limits())
}

/// Passes on a result, after formatting its error: messages quote the input, and can fail on it too.
fn shown<T>(result: Result<T, impl ToString>) -> Option<T> {
    result.map_err(|error| assert!(!error.to_string().is_empty(), "a refusal says why")).ok()
}
