//! What each fuzz target checks. Each function takes any bytes, and panics only if it finds a fault in bitlathe.
//!
//! `tests/tests/fuzz.rs` compiles these files too, so they must not use libFuzzer.

mod generated;
mod inputs;
mod module;
mod rewrites;
mod spirv;
mod syntax;

use bitlathe::{Job, Limit, Limits};
pub use generated::{generated, lowering, pass_lists};
pub use inputs::{containers, link, parser, reader};
pub use spirv::spirv;
pub use syntax::{bitstream, data_layout, mangled_name};

/// Limits so low that an input reaches them quickly. The fuzzer would otherwise report such an input as a hang.
fn limits() -> Limits {
    Limits::default().with(Limit::MemoryFactor, 64).with(Limit::TextSize, 1 << 20).with(Limit::Expansion, 1 << 14)
}

fn job() -> Job {
    Job::new().limits(limits())
}

/// The value of a result. An error is formatted first, because messages quote the input and can panic on it too.
fn shown<T>(result: Result<T, impl ToString>) -> Option<T> {
    result.map_err(|error| assert!(!error.to_string().is_empty(), "a refusal says why")).ok()
}
