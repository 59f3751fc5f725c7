//! `bitlathe kernels`: what a runtime may launch.

use std::path::PathBuf;

use anyhow::{Context, Result};
use bitlathe::passes::gpu;
use bitlathe::{json, printable};
use clap::Args;

use crate::flags::{Reading, until_exit};
use crate::output;

/// List the kernels, one a line
#[derive(Args)]
#[command(after_help = "\
Example:
  bitlathe kernels in.bc --json")]
pub(crate) struct Kernels {
    /// The module
    #[arg(default_value = "-", value_name = "IN")]
    input: PathBuf,
    /// Print JSON, with each kernel's index, work-group size and arguments
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
}

impl Kernels {
    pub(crate) fn run(self) -> Result<()> {
        let read = until_exit(self.reading.read(&self.input)?);
        let module = &read.module;
        if self.json {
            let json = json::kernels(module, read.limits()).with_context(|| read.name.clone())?;
            return output::print(json + "\n");
        }
        let names =
            gpu::kernels(module).into_iter().map(|kernel| format!("{}\n", printable(module.global_name(kernel))));
        output::print(names.collect::<String>())
    }
}
