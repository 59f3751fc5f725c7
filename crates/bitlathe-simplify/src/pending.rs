//! The entry points of the passes that are still to be written. They change nothing yet.
#![allow(missing_docs)]

use alloc::string::String;

use bitlathe_ir::{Limits, Module};

use crate::{Error, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum InlineMode {
    Always,
    Small,
    All,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Binding(String);

impl core::str::FromStr for Binding {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(Self(text.into()))
    }
}

pub fn bind(_: &mut Module, _: &[Binding]) -> Result<()> {
    Ok(())
}
pub fn inline(_: &mut Module, _: InlineMode, _: &Limits) -> Result<()> {
    Ok(())
}
pub fn simplify(_: &mut Module, _: &Limits) -> Result<()> {
    Ok(())
}
pub fn promote_allocas(_: &mut Module, _: &Limits) -> Result<()> {
    Ok(())
}
pub fn propagate_constants(_: &mut Module) {}
pub fn simplify_instructions(_: &mut Module) {}
pub fn simplify_cfg(_: &mut Module) {}
pub fn eliminate_dead_code(_: &mut Module) {}
