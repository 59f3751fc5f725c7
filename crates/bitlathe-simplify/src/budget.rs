//! How much a pass may still add to a module.

use bitlathe_ir::{Limit, LimitExceeded, Limits};

/// The part of [`Limit::Expansion`] that is not yet spent, counted in instructions.
#[derive(Debug)]
pub(crate) struct GrowthBudget {
    limits: Limits,
    spent: u64,
}

impl GrowthBudget {
    pub(crate) fn new(limits: &Limits) -> Self {
        Self { limits: *limits, spent: 0 }
    }

    pub(crate) fn remaining(&self) -> u64 {
        self.limits.get(Limit::Expansion).saturating_sub(self.spent)
    }

    /// Pays for `amount` instructions before they are made.
    pub(crate) fn spend(&mut self, amount: u64) -> Result<(), LimitExceeded> {
        self.spent = self.spent.saturating_add(amount);
        self.limits.check(Limit::Expansion, self.spent)
    }
}
