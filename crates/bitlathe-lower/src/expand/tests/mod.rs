//! Each expansion is run by a small interpreter, and compared with the folder or with Rust's own arithmetic.

extern crate std;

mod machine;
mod memory;
mod numbers;
mod structure;
