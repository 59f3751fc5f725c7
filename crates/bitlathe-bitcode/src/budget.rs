//! The memory budget of a reader, and the other limits that it checks.

use bitlathe_ir::{Limit, Limits};

use crate::error::Result;

/// The memory that reading may still fill.
///
/// Abbreviations and shared tables let a few bits stand for a large structure, so the size of a file does not bound the
/// memory that it needs. The reader therefore pays from this budget for everything that it builds.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Budget {
    limits: Limits,
    bytes_left: u64,
}

impl Budget {
    pub(crate) fn new(limits: Limits, input_size: usize) -> Result<Self> {
        limits.check(Limit::InputSize, input_size as u64)?;
        Ok(Self { limits, bytes_left: limits.memory_budget(input_size) })
    }

    pub(crate) fn bytes_left(&self) -> u64 {
        self.bytes_left
    }

    /// Pays for `count` things of `size` bytes.
    #[inline]
    pub(crate) fn spend(&mut self, count: u64, size: u64) -> Result<()> {
        let left = self.bytes_left.checked_sub(count.saturating_mul(size));
        self.bytes_left = left.ok_or_else(|| self.limits.exceeded(Limit::MemoryFactor))?;
        Ok(())
    }

    /// Checks the length of a name, and pays for it. A budget is under 8 GiB, so paying twice for each byte keeps a
    /// module's strings within the 4 GiB that their 32-bit offsets can reach.
    #[inline]
    pub(crate) fn spend_on_name(&mut self, len: u64) -> Result<()> {
        self.limits.check(Limit::NameLength, len)?;
        self.spend(len, 2)
    }

    pub(crate) fn check_attributes(&self, count: usize) -> Result<()> {
        Ok(self.limits.check(Limit::Attributes, count as u64)?)
    }

    #[inline]
    pub(crate) fn check_nesting(&self, depth: u32) -> Result<()> {
        Ok(self.limits.check(Limit::Nesting, depth.into())?)
    }
}
