//! `bitlathe dis`, in place of llvm-dis.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;

use crate::flags::{ReadFlags, until_exit};
use crate::output::Output;
use crate::paths::beside;

/// Turn bitcode into IR text; without -o, IN.bc gives IN.ll
#[derive(Args)]
#[command(after_help = "\
Example:
  bitlathe dis in.bc -o -")]
pub(crate) struct Dis {
    /// The modules
    #[arg(default_value = "-", value_name = "IN")]
    inputs: Vec<PathBuf>,
    /// Has no effect: text may always go to a terminal
    #[arg(short = 'f')]
    _force: bool,
    /// Where the text of a lone module goes
    #[arg(short, value_name = "OUT")]
    output: Option<PathBuf>,
    #[command(flatten)]
    reading: ReadFlags,
}

impl Dis {
    pub(crate) fn run(self) -> Result<()> {
        ensure!(
            self.output.is_none() || self.inputs.len() == 1,
            "-o takes one input; without it, each gets its own file"
        );
        let mut last = None;
        for input in &self.inputs {
            // One module is in memory at a time.
            drop(last.take());
            let read = last.insert(self.reading.read(input)?);
            let mut output = Output::create(&self.output.clone().unwrap_or_else(|| beside(input, "bc", "ll")))?;
            read.stream_text(|text| output.put(text))?;
            output.commit()?;
        }
        until_exit(last);
        Ok(())
    }
}
