//! The rows of the table of intrinsics, by family. The top of `table.rs` explains how a row is written.
//!
//! The table is built by one macro call that must see every row. A macro cannot expand its arguments, so each family
//! is a macro that adds its rows and then calls the next macro.

pub(super) mod experimental;
pub(super) mod general;
pub(super) mod vector;
