//! The flags that say where a module goes, and writing it there.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use bitlathe::{Job, Outcome, Target, json};
use clap::Args;

use crate::flags::until_exit;
use crate::output::{Output, is_same_place, is_stdout};
use crate::paths::shown;
use crate::terminal;

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub(crate) struct WriteFlags {
    /// Where the module goes; it may be one of the inputs
    #[arg(short, value_name = "OUT")]
    pub(crate) output: Option<PathBuf>,
    /// Write for a consumer: spirv, nvvm, or an older release from llvm-7 on
    #[arg(long, value_name = "TARGET", value_parser = str::parse::<Target>)]
    to: Option<Target>,
    /// Write IR text
    #[arg(short = 'S')]
    text: bool,
    /// Write a binary format even to a terminal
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

impl WriteFlags {
    pub(crate) fn add_to(&self, job: Job) -> Job {
        self.to.into_iter().fold(job.verify(!self.disable_verify), Job::to)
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
            if let Some(path) = self.path().filter(|path| path.extension() == Some("spv".as_ref()))
                && self.to != Some(Target::Spirv)
            {
                terminal::warning(format_args!("{} gets LLVM IR; for SPIR-V, add --to=spirv", shown(path)));
            }
        }
        let collide = report.zip(self.path()).is_some_and(|(report, module)| is_same_place(report, module));
        ensure!(!collide, "the module and the report cannot go to the same place");
        let binary = self.binary(outcome)?;
        let mut report = report.map(Output::create).transpose()?;
        let module = self.path().map(|path| self.put_module(outcome, binary, path)).transpose()?;
        if let Some(report) = &mut report {
            report.put(json::report(&outcome.report) + "\n")?;
            report.flush()?;
        }
        [module, report].into_iter().flatten().try_for_each(Output::commit)
    }

    /// The module as bitcode or SPIR-V, unless text or nothing is to be written.
    fn binary(&self, outcome: &Outcome) -> Result<Option<Vec<u8>>> {
        if self.to == Some(Target::Spirv) {
            ensure!(!self.text, "-S writes IR text, so it cannot go with --to=spirv; spirv-dis prints SPIR-V as text");
            // This runs under --disable-output too, which then tells whether the module can be SPIR-V.
            return Ok(Some(outcome.to_spirv()?));
        }
        Ok((!self.text && !self.disable_output).then(|| outcome.to_bitcode()).transpose()?)
    }

    fn put_module(&self, outcome: &Outcome, binary: Option<Vec<u8>>, path: &Path) -> Result<Output> {
        let mut output = Output::create(path)?;
        if let Some(bytes) = binary {
            ensure!(
                self.force || !output.is_terminal(),
                "binary output would garble the terminal; give -o FILE, -S or -f"
            );
            output.put(bytes)?;
        } else {
            outcome.stream_text(|text| output.put(text))?;
        }
        output.flush()?;
        Ok(output)
    }
}
