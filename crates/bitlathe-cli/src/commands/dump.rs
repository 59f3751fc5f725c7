//! `bitlathe dump`: the bitstream under a module.

use std::path::PathBuf;

use anyhow::Result;
use bitlathe::inspect::Detail;
use clap::Args;

use crate::flags::ReadFlags;
use crate::output::Output;

/// Show the producer, the target and the size of each kind of block, up to any damage
#[derive(Args)]
#[command(after_help = "\
Example:
  bitlathe dump in.bc --records")]
pub(crate) struct Dump {
    /// The bitcode
    #[arg(default_value = "-", value_name = "IN")]
    input: PathBuf,
    /// Also print every block and record
    #[arg(long)]
    records: bool,
    #[command(flatten)]
    reading: ReadFlags,
}

impl Dump {
    pub(crate) fn run(self) -> Result<()> {
        let detail = if self.records { Detail::Records } else { Detail::Summary };
        let mut output = Output::stdout();
        let dumped = self.reading.job().dump(self.reading.open(&self.input)?, detail, |text| output.put(text));
        output.commit().and(dumped)
    }
}
