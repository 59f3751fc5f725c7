//! The flags for reading and rewriting, which several subcommands share.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bitlathe::simplify::Binding;
use bitlathe::{Input, Job, Limit, Limits, Outcome, Pass, Pattern, Release, WarningKind};
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};

use crate::paths::shown;
use crate::writing::WriteFlags;
use crate::{input, terminal};

/// The flags of a subcommand that reads, rewrites and writes.
#[derive(Args)]
pub(crate) struct JobFlags {
    #[command(flatten)]
    rewriting: RewriteFlags,
    #[command(flatten)]
    writing: WriteFlags,
    #[command(flatten)]
    reading: ReadFlags,
}

impl JobFlags {
    pub(crate) fn job(&self) -> Result<Job> {
        self.rewriting.add_to(self.writing.add_to(self.reading.job()))
    }

    pub(crate) fn open(&self, path: &Path) -> Result<Input<'static>> {
        self.reading.open(path)
    }

    pub(crate) fn uses_stdout(&self) -> bool {
        self.writing.uses_stdout(self.rewriting.report.as_deref())
    }

    pub(crate) fn deliver(&self, outcome: Outcome) -> Result<()> {
        self.writing.deliver(outcome, self.rewriting.report.as_deref())
    }
}

#[derive(Args)]
#[command(next_help_heading = "Input")]
pub(crate) struct ReadFlags {
    /// The release of the output, and of inputs that do not name theirs; a newer input is refused
    #[arg(long, value_name = "N")]
    llvm: Option<Release>,
    /// The device image to take from offload bundles and sections, such as gfx90a or sm_70
    #[arg(long, value_name = "ARCH")]
    arch: Option<String>,
    #[command(flatten)]
    limits: LimitFlags,
}

impl ReadFlags {
    pub(crate) fn job(&self) -> Job {
        let job = self.llvm.into_iter().fold(Job::new().limits(self.limits.0), Job::release);
        self.arch.iter().fold(job, Job::arch)
    }

    pub(crate) fn open(&self, path: &Path) -> Result<Input<'static>> {
        input::open(path, &self.limits.0)
    }

    /// Reads a module that will only be shown. It is not verified, and there is no warning that its summary is dropped.
    pub(crate) fn read(&self, path: &Path) -> Result<Outcome> {
        let read = self.job().read(self.open(path)?)?;
        read.warnings.iter().filter(|it| it.kind() != WarningKind::Summary).for_each(terminal::warning);
        Ok(read)
    }
}

/// Keeps a value until the process exits. The system then frees it all at once, which is faster than dropping it.
pub(crate) fn until_exit<T>(value: T) -> &'static mut T {
    Box::leak(Box::new(value))
}

/// A flag for each of [`Limit::ALL`].
struct LimitFlags(Limits);

impl Args for LimitFlags {
    fn augment_args(command: Command) -> Command {
        command.args(Limit::ALL.iter().map(|&limit| {
            let help = format!("The limit on {limit} [default: {}]", Limits::default().get(limit));
            Arg::new(limit.flag())
                .long(limit.flag())
                .value_name("N")
                .value_parser(|text: &str| Limit::parse_value(text).ok_or("expected a number such as 4096 or 2G"))
                .help(help)
                .help_heading("Limits")
        }))
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for LimitFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let mut flags = Self(Limits::default());
        flags.update_from_arg_matches(matches).map(|()| flags)
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        let given = Limit::ALL.iter().filter_map(|&limit| Some((limit, *matches.get_one::<u64>(limit.flag())?)));
        self.0 = given.fold(self.0, |limits, (limit, highest)| limits.with(limit, highest));
        Ok(())
    }
}

#[derive(Args)]
#[command(next_help_heading = "Passes")]
struct RewriteFlags {
    /// Passes with commas between: verify, internalize, globaldce, strip, strip-dead-prototypes, expand-constexprs,
    /// always-inline, inline, inline<all>, mem2reg, sccp, instsimplify, simplifycfg, dce, adce,
    /// merge-globals, merge-globals<cpu>, lower-samplers, ocl-to-spirv, nvvm-reflect<KEY=N;KEY=N>
    #[arg(short, long, value_name = "LIST", verbatim_doc_comment)]
    passes: Vec<String>,
    /// After the passes, inline, fold constants and remove dead code until nothing changes
    #[arg(long)]
    simplify: bool,
    /// Replace a kernel's argument, given by name or by position from 0, with a constant
    #[arg(long, value_name = "KERNEL:ARGUMENT=VALUE", value_parser = str::parse::<Binding>)]
    bind: Vec<Binding>,
    /// Names that the internalize pass leaves alone
    #[arg(long, value_name = "GLOB,..", value_delimiter = ',', value_parser = Pattern::new)]
    internalize_public_api_list: Vec<Pattern>,
    /// A file of such names, one a line
    #[arg(long, value_name = "FILE")]
    internalize_public_api_file: Vec<PathBuf>,
    /// Remove all debug info
    #[arg(long)]
    strip_debug: bool,
    /// Verify the module before the first pass and after each one, and name the pass that broke it
    #[arg(long)]
    verify_each: bool,
    /// Set the target triple
    #[arg(long, value_name = "TRIPLE")]
    mtriple: Option<String>,
    /// Write what the passes found as JSON
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
}

impl RewriteFlags {
    fn add_to(&self, mut job: Job) -> Result<Job> {
        for list in &self.passes {
            job = job.passes(Pass::parse_list(list)?);
        }
        for path in &self.internalize_public_api_file {
            job = patterns_in(path).with_context(|| shown(path))?.into_iter().fold(job, Job::public_api);
        }
        job = self.internalize_public_api_list.iter().cloned().fold(job, Job::public_api);
        job = self.bind.iter().cloned().fold(job.simplify(self.simplify), Job::bind);
        Ok(self.mtriple.iter().fold(job.strip_debug(self.strip_debug).verify_each(self.verify_each), Job::triple))
    }
}

fn patterns_in(path: &Path) -> Result<Vec<Pattern>> {
    let text = input::read_text(path)?;
    let lines = text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty());
    Ok(lines.map(Pattern::new).collect::<Result<_, _>>()?)
}
