//! The entry points of the inliner, which is still to be written. They change nothing yet.
#![allow(missing_docs)]

use bitlathe_ir::{GlobalId, Limits, Module};

use crate::Result;
use crate::budget::GrowthBudget;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InlineMode {
    Always,
    Small,
    All,
}

pub fn inline(_: &mut Module, _: InlineMode, _: &Limits) -> Result<()> {
    Ok(())
}

pub(crate) fn inline_and_clean(
    _: &mut Module,
    _: InlineMode,
    budget: &mut GrowthBudget,
    _: &mut dyn FnMut(&mut Module, GlobalId, &mut GrowthBudget) -> Result<()>,
) -> Result<bool> {
    budget.remaining();
    Ok(false)
}
