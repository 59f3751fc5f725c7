//! The settings of the reader.

use bitlathe_ir::Limits;

/// How to read.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReadOptions {
    /// What the input may cost.
    pub limits: Limits,
}

impl From<Limits> for ReadOptions {
    fn from(limits: Limits) -> Self {
        Self { limits }
    }
}
