//! `bitlathe dis`, in place of llvm-dis.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use crate::flags::{Reading, beside};
use crate::output::Output;

/// Turn bitcode into IR text; without -o, IN.bc gives IN.ll
#[derive(Args)]
#[command(after_help = "\
Example:
  bitlathe dis in.bc -o -")]
pub(crate) struct Dis {
    /// The module
    #[arg(default_value = "-", value_name = "IN")]
    input: PathBuf,
    /// Where the text goes
    #[arg(short, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    reading: Reading,
}

impl Dis {
    pub(crate) fn run(self) -> Result<()> {
        let read = self.reading.read(&self.input)?;
        let mut output = Output::create(&self.output.unwrap_or_else(|| beside(&self.input, "bc", "ll")))?;
        read.stream_text(|text| output.put(text))?;
        output.commit()
    }
}
