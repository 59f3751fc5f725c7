//! `bitlathe opt`: passes over one module.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::flags::JobFlags;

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
    flags: JobFlags,
}

impl Opt {
    pub(crate) fn run(self) -> Result<()> {
        let rewritten = self.flags.job()?.rewrite(self.flags.open(&self.input)?)?;
        self.flags.deliver(rewritten)
    }
}
