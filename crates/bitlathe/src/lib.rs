//! LLVM bitcode read, linked, rewritten and written in pure Rust.
