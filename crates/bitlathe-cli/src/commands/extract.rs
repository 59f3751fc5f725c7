//! `bitlathe extract`, in place of llvm-extract, and for one kernel.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use bitlathe::ir::{Global, GlobalId, Module};
use bitlathe::passes::extract::{self, ExtractOptions, KernelChoice};
use clap::{ArgGroup, Args};
use regex_lite::Regex;

use crate::flags::ReadFlags;
use crate::paths::shown;
use crate::writing::WriteFlags;

/// Take one kernel with all it needs, or chosen symbols, out of a module
#[derive(Args)]
#[command(after_help = "\
Examples:
  bitlathe extract in.bc --kernel=saxpy -o saxpy.bc
  bitlathe extract in.bc '--rfunc=^test_' --delete -o rest.bc")]
#[command(group = ArgGroup::new("choice").required(true).multiple(true))]
#[command(group = ArgGroup::new("by_symbol").multiple(true).conflicts_with_all(["kernel", "kernel_index"]))]
pub(crate) struct Extract {
    /// The module
    #[arg(default_value = "-", value_name = "IN")]
    input: PathBuf,
    /// The kernel of this name, standing alone
    #[arg(long, value_name = "NAME", group = "choice", conflicts_with = "kernel_index")]
    kernel: Option<String>,
    /// The kernel at this place in the list that `kernels` prints, from 0
    #[arg(long, value_name = "N", group = "choice")]
    kernel_index: Option<usize>,
    /// The function of this name
    #[arg(long, value_name = "NAME", groups = ["choice", "by_symbol"])]
    func: Vec<String>,
    /// The functions that match
    #[arg(long, value_name = "REGEX", groups = ["choice", "by_symbol"], value_parser = Regex::new)]
    rfunc: Vec<Regex>,
    /// The variable of this name
    #[arg(long, value_name = "NAME", groups = ["choice", "by_symbol"])]
    glob: Vec<String>,
    /// The variables that match
    #[arg(long, value_name = "REGEX", groups = ["choice", "by_symbol"], value_parser = Regex::new)]
    rglob: Vec<Regex>,
    /// The alias of this name
    #[arg(long, value_name = "NAME", groups = ["choice", "by_symbol"])]
    alias: Vec<String>,
    /// The aliases that match
    #[arg(long, value_name = "REGEX", groups = ["choice", "by_symbol"], value_parser = Regex::new)]
    ralias: Vec<Regex>,
    /// Delete the chosen symbols and keep the rest
    #[arg(long, group = "by_symbol")]
    delete: bool,
    /// Also take the functions that the chosen ones call
    #[arg(long, group = "by_symbol")]
    recursive: bool,
    /// Keep the initializers of constants
    #[arg(long, group = "by_symbol")]
    keep_const_init: bool,
    #[command(flatten)]
    writing: WriteFlags,
    #[command(flatten)]
    reading: ReadFlags,
}

impl Extract {
    pub(crate) fn run(self) -> Result<()> {
        let job = self.writing.add_to(self.reading.job());
        let mut read = job.read(self.reading.open(&self.input)?)?;
        self.cut(&mut read.module).with_context(|| shown(&read.name))?;
        self.writing.deliver(job.finish(read)?, None)
    }

    fn cut(&self, module: &mut Module) -> Result<()> {
        let by_name = self.kernel.as_ref().map(|name| KernelChoice::Name(name.as_bytes()));
        if let Some(kernel) = by_name.or(self.kernel_index.map(KernelChoice::Index)) {
            return Ok(extract::extract_kernel(module, kernel)?);
        }
        let mut options = ExtractOptions::default();
        options.delete = self.delete;
        options.recursive = self.recursive;
        options.keep_constant_initializers = self.keep_const_init;
        Ok(extract::extract(module, &self.chosen(module)?, &options)?)
    }

    fn chosen(&self, module: &Module) -> Result<Vec<GlobalId>> {
        let mut chosen = Vec::new();
        for (noun, names, patterns) in [
            ("function", &self.func, &self.rfunc),
            ("variable", &self.glob, &self.rglob),
            ("alias", &self.alias, &self.ralias),
        ] {
            let has_kind = |&id: &GlobalId| noun_for(module.global(id)) == noun;
            for name in names {
                let found = module.find_global(name).filter(has_kind);
                chosen.push(found.with_context(|| format!("no {noun} is named {}", shown(name)))?);
            }
            for pattern in patterns {
                let matches = |&id: &GlobalId| pattern.is_match(&String::from_utf8_lossy(module.global_name(id)));
                let found: Vec<GlobalId> = module.globals().filter(has_kind).filter(matches).collect();
                ensure!(!found.is_empty(), "no {noun} matches {pattern}");
                chosen.extend(found);
            }
        }
        Ok(chosen)
    }
}

/// An ifunc has no flag of its own, and is chosen as an alias.
fn noun_for(global: &Global) -> &'static str {
    match (global.is_function(), global.is_variable()) {
        (true, _) => "function",
        (_, true) => "variable",
        _ => "alias",
    }
}
