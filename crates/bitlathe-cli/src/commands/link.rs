//! `bitlathe link`, in place of llvm-link.

use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow};
use bitlathe::{Input, Job, Library, Pattern, printable};
use clap::{Arg, ArgAction, ArgMatches, Args, Command, FromArgMatches, value_parser};

use crate::flags::{JobFlags, until_exit};
use crate::output;
use crate::paths::shown;
use crate::terminal::{self, Progress};

/// Link modules, taking from libraries only what is needed
#[derive(Args)]
#[command(after_help = "\
Examples:
  bitlathe link kernel.bc --lib libclc.bc --keep-kernels -o out.bc
  bitlathe link main.bc util.bc --keep=main --no-undefined -o program.bc
  bitlathe link main.bc -L build -l util -o program.bc")]
pub(crate) struct Link {
    /// The program's modules
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// A library, in any order: only what is needed is taken, and the first definition wins
    #[arg(long = "lib", value_name = "FILE")]
    libraries: Vec<PathBuf>,
    #[command(flatten)]
    archives: ArchiveFlags,
    /// A module whose definitions replace those of the others
    #[arg(long = "override", value_name = "FILE")]
    overrides: Vec<PathBuf>,
    /// From each file after the first, take only what is needed so far
    #[arg(long)]
    only_needed: bool,
    /// Make internal what each file after the first brings
    #[arg(long)]
    internalize: bool,
    /// Skip the members that hold no bitcode in an archive that is linked whole
    #[arg(long)]
    ignore_non_bitcode: bool,
    /// Keep debug-info types apart even if they have the same identifier
    #[arg(long)]
    disable_debug_info_type_map: bool,
    /// Name each input on standard error
    #[arg(short)]
    verbose: bool,
    /// Make everything but the kernels internal, then delete what is unreachable
    #[arg(long)]
    keep_kernels: bool,
    /// The same for the names that match; adds to --keep-kernels. A plain name is searched for in the libraries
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
    flags: JobFlags,
}

impl Link {
    pub(crate) fn run(self) -> Result<()> {
        let job = self.job()?;
        let mut inputs = self.open_all(&self.files, "linking")?;
        inputs.extend(self.open_all(&self.overrides, "overriding with")?.into_iter().map(Input::overriding));
        let archives = self.open_all(&self.archives.paths()?, "searching")?.into_iter().map(|it| job.open_archive(it));
        let libraries = self.open_all(&self.libraries, "searching")?.into_iter().map(|it| job.open_library(it));
        let libraries = &*until_exit(archives.chain(libraries).collect::<Result<Vec<Library>, _>>()?);

        let mut progress = Progress::new(inputs.len());
        let linked = job.link(inputs.into_iter().inspect(move |_| progress.advance()), libraries)?;
        for reason in &linked.report.reasons {
            if self.flags.uses_stdout() {
                terminal::say(reason);
            } else {
                output::print(format!("{reason}\n"))?;
            }
        }
        self.flags.deliver(linked)
    }

    /// Opens files. With `-v`, it says `purpose` and the name of each.
    fn open_all(&self, paths: &[PathBuf], purpose: &str) -> Result<Vec<Input<'static>>> {
        let open = |path: &Path| {
            if self.verbose {
                terminal::say(format_args!("bitlathe: {purpose} {}", shown(path)));
            }
            self.flags.open(path)
        };
        paths.iter().map(|path| open(path)).collect()
    }

    fn job(&self) -> Result<Job> {
        let mut job = self.flags.job()?;
        job = job.only_needed(self.only_needed).internalize(self.internalize).strict(self.strict);
        job = job.keep_kernels(self.keep_kernels).inherit_attributes(self.inherit_attributes);
        job = job.no_undefined(self.no_undefined).ignore_non_bitcode(self.ignore_non_bitcode);
        job = job.debug_type_map(!self.disable_debug_info_type_map);
        job = self.keep.iter().cloned().fold(job, Job::keep);
        job = self.allow_undefined.iter().cloned().fold(job, Job::allow_undefined);
        job = self.define.iter().try_fold(job, |job, value| job.option("define", value))?;
        job = self.rename.iter().try_fold(job, |job, value| job.option("rename", value))?;
        Ok(self.why.iter().fold(job, Job::why))
    }
}

/// `--archive`, `-l` and `-L`. They are read by hand because `--archive` and `-l` count in one order.
struct ArchiveFlags {
    archives: Vec<ArchiveName>,
    folders: Vec<PathBuf>,
}

enum ArchiveName {
    /// `--archive=FILE`
    Path(PathBuf),
    /// `-l NAME`
    Searched(String),
}

impl ArchiveFlags {
    /// The file of each archive, in the order of the command line.
    fn paths(&self) -> Result<Vec<PathBuf>> {
        let path = |archive: &ArchiveName| match archive {
            ArchiveName::Path(path) => Ok(path.clone()),
            ArchiveName::Searched(name) => self.search(name),
        };
        self.archives.iter().map(path).collect()
    }

    /// Finds `libNAME.a`, or for `-l:FILE` that very file, in the first folder that has it.
    fn search(&self, name: &str) -> Result<PathBuf> {
        let file = name.strip_prefix(':').map_or_else(|| format!("lib{name}.a"), String::from);
        self.folders.iter().map(|folder| folder.join(&file)).find(|path| path.is_file()).ok_or_else(|| {
            let (name, file) = (printable(name.as_bytes()), shown(&file));
            match self.folders.iter().map(shown).collect::<Vec<_>>().join(", ") {
                folders if folders.is_empty() => anyhow!("-l{name}: no -L names a folder to search for {file}"),
                folders => anyhow!("-l{name}: there is no {file} in {folders}"),
            }
        })
    }
}

impl Args for ArchiveFlags {
    fn augment_args(command: Command) -> Command {
        let repeated = |id, value_name| Arg::new(id).value_name(value_name).action(ArgAction::Append);
        let path = |id, value_name| repeated(id, value_name).value_parser(value_parser!(PathBuf));
        command.args([
            path("archive", "FILE")
                .long("archive")
                .help("An archive, in any order: a member is taken whole if it is needed, as in ld.lld"),
            repeated("searched", "NAME").short('l').help("The archive libNAME.a in the first -L folder that has one"),
            path("folder", "DIR").short('L').help("A folder that -l searches"),
        ])
    }

    fn augment_args_for_update(command: Command) -> Command {
        Self::augment_args(command)
    }
}

impl FromArgMatches for ArchiveFlags {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let paths = |id| matches.get_many::<PathBuf>(id).into_iter().flatten().cloned();
        let positions = |id| matches.indices_of(id).into_iter().flatten();
        let searched = matches.get_many::<String>("searched").into_iter().flatten().cloned();
        let mut archives: Vec<_> = positions("archive").zip(paths("archive").map(ArchiveName::Path)).collect();
        archives.extend(positions("searched").zip(searched.map(ArchiveName::Searched)));
        archives.sort_by_key(|&(position, _)| position);
        Ok(Self { archives: archives.into_iter().map(|(_, name)| name).collect(), folders: paths("folder").collect() })
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|flags| *self = flags)
    }
}

/// A value parser that tries the value on the job's option of this name, so that clap reports a malformed value as wrong
/// usage.
fn option(name: &'static str) -> impl Fn(&str) -> bitlathe::Result<String> + Clone {
    move |value| Job::new().option(name, value).map(|_| value.into())
}
