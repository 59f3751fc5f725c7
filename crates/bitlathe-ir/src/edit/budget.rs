//! How much a pass may still add to a module.

use crate::{Limit, LimitExceeded, Limits};

/// The part of [`Limit::Expansion`] that a pass has not yet spent, counted in instructions.
#[derive(Clone, Debug)]
pub struct GrowthBudget {
    limits: Limits,
    spent: u64,
}

impl GrowthBudget {
    /// The whole budget.
    pub fn new(limits: &Limits) -> Self {
        Self { limits: *limits, spent: 0 }
    }

    /// How much can still be spent.
    pub fn remaining(&self) -> u64 {
        self.limits.get(Limit::Expansion).saturating_sub(self.spent)
    }

    /// Pays for `amount` instructions.
    ///
    /// # Errors
    /// If that is more than remains.
    pub fn spend(&mut self, amount: u64) -> Result<(), LimitExceeded> {
        self.spent = self.spent.saturating_add(amount);
        self.limits.check(Limit::Expansion, self.spent)
    }
}
