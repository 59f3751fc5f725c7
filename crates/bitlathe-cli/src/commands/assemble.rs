//! `bitlathe as`, in place of llvm-as.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::flags::ReadFlags;
use crate::paths::beside;
use crate::writing::WriteFlags;

/// Turn IR text into bitcode; without -o, IN.ll gives IN.bc
#[derive(Args)]
#[command(after_help = "\
Example:
  bitlathe as in.ll --llvm=19 -o out.bc")]
pub(crate) struct Assemble {
    /// The text, in the syntax of LLVM 14 or later
    #[arg(default_value = "-", value_name = "IN")]
    input: PathBuf,
    #[command(flatten)]
    writing: WriteFlags,
    #[command(flatten)]
    reading: ReadFlags,
}

impl Assemble {
    pub(crate) fn run(mut self) -> Result<()> {
        self.writing.output.get_or_insert_with(|| beside(&self.input, "ll", "bc"));
        let assembled = self.writing.add_to(self.reading.job()).rewrite(self.reading.open(&self.input)?)?;
        self.writing.deliver(assembled, None)
    }
}
