//! Looking into inputs: their symbols with [`Job::symbols`], and their bitstream with [`Job::dump`].
//!
//! [`Job::symbols`]: crate::Job::symbols
//! [`Job::dump`]: crate::Job::dump

mod dump;
mod symbols;

pub use dump::Detail;
pub use symbols::{Symbol, SymbolTable};
