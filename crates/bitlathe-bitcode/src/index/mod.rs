//! One pass over a module block that finds everything and decodes almost nothing.
//!
//! The pass notes where each global and each body lies. Types, attributes, constants and metadata make up only a few
//! percent of a library, and are kept as raw records. Nothing is allocated or interned for a symbol.
//!
//! `scan.rs` drives the pass, and `tables.rs` defines the index that it fills.

mod bodies;
mod conclude;
pub(crate) mod records;
pub(crate) mod scan;
pub(crate) mod symbols;
pub(crate) mod tables;
pub(crate) mod unpack;
