//! `bitlathe verify`: every fault of a module.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::flags::ReadFlags;

/// List every fault of a module, those of its debug info too
#[derive(Args)]
#[command(after_help = "\
Example:
  bitlathe verify in.bc")]
pub(crate) struct Verify {
    /// The module
    #[arg(default_value = "-", value_name = "IN")]
    input: PathBuf,
    #[command(flatten)]
    reading: ReadFlags,
}

impl Verify {
    pub(crate) fn run(self) -> Result<()> {
        Ok(self.reading.job().check(self.reading.open(&self.input)?)?)
    }
}
