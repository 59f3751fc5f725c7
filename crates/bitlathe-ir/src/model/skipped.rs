//! What a reader of bitcode left out of a module.

use core::fmt;

/// Blocks or records of one kind that a reader did not know and left out, as LLVM's reader does.
///
/// The module's [`Header`](crate::Header) lists these. Tell the user: a vendor's tools may need what was left out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Skipped {
    /// The id of the unknown block, or of the block that holds the unknown records.
    pub block: u32,
    /// The code of the unknown records, or `None` if the whole block was left out.
    pub record: Option<u32>,
    /// The position of the first one that was met, in bits from the start of the bitcode.
    pub bit: u64,
}

impl Skipped {
    /// A block, or with `record` a record inside it, at this position.
    pub fn new(block: u32, record: Option<u32>, bit: u64) -> Self {
        Self { block, record, bit }
    }
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "bit {}: unknown ", self.bit)?;
        if let Some(code) = self.record {
            write!(f, "record {code} in ")?;
        }
        write!(f, "block {} is left out, as LLVM's reader leaves it out", self.block)
    }
}
