//! The flags that several subcommands share, and what they do.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use bitlathe::{Input, Job, Limit, Limits, Outcome, Pass, Pattern, Release, WarningKind, json};
use clap::{Arg, ArgMatches, Args, Command, FromArgMatches};

use crate::arguments::read_text;
use crate::output::Output;
use crate::{input, terminal};

#[derive(Args)]
#[command(next_help_heading = "Input")]
pub(crate) struct Reading {
    /// The release of the output, and of inputs that do not name theirs; a newer input is refused
    #[arg(long, value_name = "N")]
    llvm: Option<Release>,
    #[command(flatten)]
    limits: LimitFlags,
}

impl Reading {
    pub(crate) fn job(&self) -> Job {
        self.llvm.into_iter().fold(Job::new().limits(self.limits.0), Job::release)
    }

    pub(crate) fn open(&self, path: &Path) -> Result<Input<'static>> {
        input::open(path, &self.limits.0)
    }

    /// A module that will only be shown, so it is not verified and nothing of it counts as dropped.
    pub(crate) fn read(&self, path: &Path) -> Result<&'static Outcome> {
        let read = until_exit(self.job().read(self.open(path)?)?);
        read.warnings.iter().filter(|it| it.kind() != WarningKind::Summary).for_each(terminal::warning);
        Ok(read)
    }
}

/// Leaves the freeing of a module to the end of the process, which does it at once.
fn until_exit(outcome: Outcome) -> &'static Outcome {
    Box::leak(Box::new(outcome))
}

/// A flag for each of [`Limit::ALL`].
struct LimitFlags(Limits);

impl Args for LimitFlags {
    fn augment_args(command: Command) -> Command {
        command.args(Limit::ALL.iter().map(|&limit| {
            let help = format!("The {limit} limit [default: {}]", Limits::default().get(limit));
            Arg::new(limit.flag())
                .long(limit.flag())
                .value_name("N")
                .value_parser(amount)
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

fn amount(text: &str) -> Result<u64, &'static str> {
    let scaled =
        [('K', 10), ('M', 20), ('G', 30)].iter().find_map(|&(unit, shift)| Some((text.strip_suffix(unit)?, shift)));
    let (digits, shift) = scaled.unwrap_or((text, 0));
    digits
        .parse::<u64>()
        .ok()
        .and_then(|count| count.checked_mul(1 << shift))
        .ok_or("expected a number such as 4096 or 2G")
}

#[derive(Args)]
#[command(next_help_heading = "Passes")]
pub(crate) struct Rewriting {
    /// Passes with commas between: verify, internalize, globaldce, strip-dead-prototypes, expand-constexprs,
    /// merge-globals, merge-globals<cpu>, lower-samplers, ocl-to-spirv, nvvm-reflect<KEY=N;KEY=N>
    #[arg(short, long, value_name = "LIST", verbatim_doc_comment)]
    passes: Vec<String>,
    /// Names that the internalize pass leaves alone
    #[arg(long, value_name = "GLOB,..", value_delimiter = ',', value_parser = Pattern::new)]
    internalize_public_api_list: Vec<Pattern>,
    /// A file of such names, one a line
    #[arg(long, value_name = "FILE")]
    internalize_public_api_file: Vec<PathBuf>,
    /// Remove all debug info
    #[arg(long)]
    strip_debug: bool,
    /// Set the target triple
    #[arg(long, value_name = "TRIPLE")]
    mtriple: Option<String>,
    /// Write what the passes found as JSON
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
}

impl Rewriting {
    pub(crate) fn add_to(&self, mut job: Job) -> Result<Job> {
        for list in &self.passes {
            job = job.passes(Pass::parse_list(list)?);
        }
        for path in &self.internalize_public_api_file {
            job = patterns_in(path).with_context(|| path.display().to_string())?.into_iter().fold(job, Job::public_api);
        }
        job = self.internalize_public_api_list.iter().cloned().fold(job, Job::public_api);
        Ok(self.mtriple.iter().fold(job.strip_debug(self.strip_debug), Job::triple))
    }

    pub(crate) fn report(&self) -> Option<&Path> {
        self.report.as_deref()
    }
}

fn patterns_in(path: &Path) -> Result<Vec<Pattern>> {
    let text = read_text(path)?;
    Ok(text.lines().map(str::trim).filter(|line| !line.is_empty()).map(Pattern::new).collect::<Result<_, _>>()?)
}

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
        [self.path(), report].contains(&Some(Path::new("-")))
    }

    /// Prints the warnings, then writes the module and the report. Neither replaces a file until both are complete.
    pub(crate) fn deliver(&self, outcome: Outcome, report: Option<&Path>) -> Result<()> {
        let outcome = until_exit(outcome);
        if !self.suppress_warnings {
            outcome.warnings.iter().for_each(terminal::warning);
        }
        ensure!(report.is_none() || report != self.path(), "the module and the report cannot go to the same place");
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
        Ok(output)
    }
}

/// The output that llvm-as and llvm-dis choose: `input` with `to` in place of `from`, or after any other ending.
pub(crate) fn beside(input: &Path, from: &str, to: &str) -> PathBuf {
    match input.extension() {
        _ if input == Path::new("-") => input.into(),
        Some(extension) if extension == from => input.with_extension(to),
        _ => input.with_added_extension(to),
    }
}
