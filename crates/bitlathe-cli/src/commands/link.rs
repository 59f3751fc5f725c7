//! `bitlathe link`, in place of llvm-link.

use std::path::PathBuf;

use anyhow::Result;
use bitlathe::{Input, Job, Library, Pattern};
use clap::Args;

use crate::flags::{Reading, Rewriting, until_exit};
use crate::output;
use crate::terminal::{self, Progress};
use crate::writing::Writing;

/// Link modules, taking from libraries only what is needed
#[derive(Args)]
#[command(after_help = "\
Examples:
  bitlathe link kernel.bc --lib libclc.bc --keep-kernels -o out.bc
  bitlathe link main.bc util.bc --keep=main --no-undefined -o program.bc")]
pub(crate) struct Link {
    /// The program's modules
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// A library, in any order: only what is needed is taken, and the first definition wins
    #[arg(long = "lib", value_name = "FILE")]
    libraries: Vec<PathBuf>,
    /// A module whose definitions replace those of the others
    #[arg(long = "override", value_name = "FILE")]
    overrides: Vec<PathBuf>,
    /// From each file after the first, take only what is needed so far
    #[arg(long)]
    only_needed: bool,
    /// Make internal what each file after the first brings
    #[arg(long)]
    internalize: bool,
    /// Make everything but the kernels internal, then delete what is unreachable
    #[arg(long)]
    keep_kernels: bool,
    /// The same for the names that match; adds to --keep-kernels
    #[arg(long, value_name = "GLOB", value_parser = Pattern::new)]
    keep: Vec<Pattern>,
    /// Refuse what is still used but undefined
    #[arg(long)]
    no_undefined: bool,
    /// Like --no-undefined, but let the names that match stay undefined
    #[arg(long, value_name = "GLOB", value_parser = Pattern::new)]
    allow_undefined: Vec<Pattern>,
    /// Refuse, rather than warn, when signatures, calling conventions or architectures differ
    #[arg(long)]
    strict: bool,
    /// Define a declared integer variable as a constant, ahead of any library
    #[arg(long, value_name = "NAME=INTEGER", value_parser = option("define"))]
    define: Vec<String>,
    /// Send the program's uses of the undefined OLD to NEW, before libraries are searched
    #[arg(long, value_name = "OLD=NEW", value_parser = option("rename"))]
    rename: Vec<String>,
    /// Give library functions the program's target-cpu and target-features, where they have none
    #[arg(long)]
    inherit_attributes: bool,
    /// Print the chain of references that keeps NAME
    #[arg(long, value_name = "NAME")]
    why: Vec<String>,
    #[command(flatten)]
    rewriting: Rewriting,
    #[command(flatten)]
    writing: Writing,
    #[command(flatten)]
    reading: Reading,
}

impl Link {
    pub(crate) fn run(self) -> Result<()> {
        let job = self.job()?;
        let open = |paths: &[PathBuf]| paths.iter().map(|path| self.reading.open(path)).collect::<Result<Vec<_>>>();
        let mut inputs = open(&self.files)?;
        inputs.extend(open(&self.overrides)?.into_iter().map(Input::overriding));
        let libraries = open(&self.libraries)?.into_iter().map(|input| job.open_library(input));
        let libraries = &*until_exit(libraries.collect::<Result<Vec<Library>, _>>()?);

        let mut progress = Progress::new(inputs.len());
        let linked = job.link(inputs.into_iter().inspect(move |_| progress.advance()), libraries)?;
        for reason in &linked.report.reasons {
            if self.writing.uses_stdout(self.rewriting.report()) {
                terminal::say(reason);
            } else {
                output::print(format!("{reason}\n"))?;
            }
        }
        self.writing.deliver(linked, self.rewriting.report())
    }

    fn job(&self) -> Result<Job> {
        let mut job = self.rewriting.add_to(self.writing.add_to(self.reading.job()))?;
        job = job.only_needed(self.only_needed).internalize(self.internalize).strict(self.strict);
        job = job.keep_kernels(self.keep_kernels).inherit_attributes(self.inherit_attributes);
        job = job.no_undefined(self.no_undefined);
        job = self.keep.iter().cloned().fold(job, Job::keep);
        job = self.allow_undefined.iter().cloned().fold(job, Job::allow_undefined);
        job = self.define.iter().try_fold(job, |job, value| job.option("define", value))?;
        job = self.rename.iter().try_fold(job, |job, value| job.option("rename", value))?;
        Ok(self.why.iter().fold(job, Job::why))
    }
}

/// Tries a value on the job's option of that name, so that a malformed one is wrong usage.
fn option(name: &'static str) -> impl Fn(&str) -> bitlathe::Result<String> + Clone {
    move |value| Job::new().option(name, value).map(|_| value.into())
}
