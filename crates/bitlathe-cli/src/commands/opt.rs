//! `bitlathe opt`: passes over one module.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::flags::{ReadFlags, RewriteFlags};
use crate::writing::WriteFlags;

/// Run passes over a module; with none, read it and write it back
#[derive(Args)]
#[command(after_help = "\
Examples:
  bitlathe opt in.bc --passes=lower-samplers,expand-constexprs -o out.bc
  bitlathe opt in.bc '--passes=merge-globals<cpu>' --report=layout.json -o out.bc")]
pub(crate) struct Opt {
    /// The module
    #[arg(default_value = "-", value_name = "IN")]
    input: PathBuf,
    #[command(flatten)]
    rewriting: RewriteFlags,
    #[command(flatten)]
    writing: WriteFlags,
    #[command(flatten)]
    reading: ReadFlags,
}

impl Opt {
    pub(crate) fn run(self) -> Result<()> {
        let job = self.rewriting.add_to(self.writing.add_to(self.reading.job()))?;
        let rewritten = job.rewrite(self.reading.open(&self.input)?)?;
        self.writing.deliver(rewritten, self.rewriting.report())
    }
}
