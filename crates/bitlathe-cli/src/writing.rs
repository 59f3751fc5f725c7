//! The flags that say where a module goes, and writing it there.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use bitlathe::{Job, Outcome, json};
use clap::Args;

use crate::flags::until_exit;
use crate::output::{Output, is_same_place, is_stdout};
use crate::terminal;

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct Writing {
    /// Where the module goes; it may be one of the inputs
    #[arg(short, value_name = "OUT")]
    pub(crate) output: Option<PathBuf>,
    /// Write IR text
    #[arg(short = 'S')]
    text: bool,
    /// Write bitcode even to a terminal
    #[arg(short)]
    force: bool,
    /// Write no module
    #[arg(long)]
    disable_output: bool,
    /// Do not verify the module before writing it
    #[arg(long)]
    disable_verify: bool,
    /// Print no warnings
    #[arg(long)]
    suppress_warnings: bool,
}

impl Writing {
    pub(crate) fn add_to(&self, job: Job) -> Job {
        job.verify(!self.disable_verify)
    }

    fn path(&self) -> Option<&Path> {
        (!self.disable_output).then(|| self.output.as_deref().unwrap_or(Path::new("-")))
    }

    pub(crate) fn uses_stdout(&self, report: Option<&Path>) -> bool {
        [self.path(), report].into_iter().flatten().any(is_stdout)
    }

    /// Prints the warnings, then writes the module and the report. Neither replaces a file until both are complete.
    pub(crate) fn deliver(&self, outcome: Outcome, report: Option<&Path>) -> Result<()> {
        let outcome = until_exit(outcome);
        if !self.suppress_warnings {
            outcome.warnings.iter().for_each(terminal::warning);
        }
        let collide = report.zip(self.path()).is_some_and(|(report, module)| is_same_place(report, module));
        ensure!(!collide, "the module and the report cannot go to the same place");
        let mut report = report.map(Output::create).transpose()?;
        let module = self.path().map(|path| self.put_module(outcome, path)).transpose()?;
        if let Some(report) = &mut report {
            report.put(json::report(&outcome.report) + "\n")?;
            report.flush()?;
        }
        [module, report].into_iter().flatten().try_for_each(Output::commit)
    }

    fn put_module(&self, outcome: &Outcome, path: &Path) -> Result<Output> {
        let bitcode = (!self.text).then(|| outcome.to_bitcode()).transpose()?;
        let mut output = Output::create(path)?;
        if let Some(bitcode) = bitcode {
            ensure!(self.force || !output.is_terminal(), "bitcode would garble the terminal; give -o FILE, -S or -f");
            output.put(bitcode)?;
        } else {
            outcome.stream_text(|text| output.put(text))?;
        }
        output.flush()?;
        Ok(output)
    }
}
