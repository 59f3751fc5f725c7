//! Programs written against a release keep compiling.
//!
//! This test passes by being compiled. Each module names every path and signature that one release's reference showed.

// The generated code is only type-checked, and may use names that have since been deprecated.
#![allow(deprecated, unused, mismatched_lifetime_syntaxes, clippy::all)]

#[rustfmt::skip]
mod api_7474d73;
