//! `bitlathe nm`, in place of llvm-nm.

use std::path::{Path, PathBuf};

use anyhow::Result;
use bitlathe::inspect::{Symbol, SymbolTable};
use bitlathe::{demangle, printable};
use clap::Args;

use crate::flags::ReadFlags;
use crate::output::Output;
use crate::paths::shown;

/// List symbols as llvm-nm does
#[derive(Args)]
#[command(after_help = "\
Example:
  bitlathe nm libclc.bc --defined-only --demangle")]
pub(crate) struct Nm {
    /// The modules or archives
    #[arg(default_value = "-", value_name = "IN")]
    inputs: Vec<PathBuf>,
    /// Show C++ and Rust names as their source spells them
    #[arg(short = 'C', long)]
    demangle: bool,
    /// Only the symbols that are defined
    #[arg(short = 'U', long)]
    defined_only: bool,
    /// Only the symbols that are not defined
    #[arg(short = 'u', long)]
    undefined_only: bool,
    /// Only the symbols that other modules can see
    #[arg(short = 'g', long)]
    extern_only: bool,
    /// Only the names
    #[arg(short = 'j', long, overrides_with = "portability")]
    just_symbol_name: bool,
    /// Use the POSIX format: name, letter, address and size
    #[arg(short = 'P', long, overrides_with = "just_symbol_name")]
    portability: bool,
    /// Start each line with the file and the archive member
    #[arg(short = 'A', short_alias = 'o', long)]
    print_file_name: bool,
    #[command(flatten)]
    reading: ReadFlags,
}

impl Nm {
    pub(crate) fn run(self) -> Result<()> {
        let (job, mut output) = (self.reading.job(), Output::stdout());
        for path in &self.inputs {
            let file = if path == Path::new("-") { "<stdin>".into() } else { shown(path) };
            for table in job.symbols(self.reading.open(path)?)? {
                let member = table.member.as_ref().map(|member| printable(member.as_bytes()));
                let mut prefix = String::new();
                if self.print_file_name {
                    prefix = self.origin(&file, member.as_deref());
                } else if member.is_some() || self.inputs.len() > 1 {
                    output.put(format!("\n{}:\n", member.as_deref().unwrap_or(&file)))?;
                }
                for symbol in table.symbols.iter().filter(|symbol| self.shows(symbol)) {
                    output.put(format!("{prefix}{}\n", self.line(&table, symbol)))?;
                }
            }
        }
        output.commit()
    }

    /// What `--print-file-name` puts before each line.
    fn origin(&self, file: &str, member: Option<&str>) -> String {
        match member {
            None => format!("{file}: "),
            Some(member) if self.portability => format!("{file}[{member}]: "),
            Some(member) => format!("{file}:{member}: "),
        }
    }

    fn shows(&self, symbol: &Symbol) -> bool {
        let hidden_by_definition = if symbol.is_defined() { self.undefined_only } else { self.defined_only };
        !hidden_by_definition && (symbol.is_external() || !self.extern_only)
    }

    fn line(&self, table: &SymbolTable, symbol: &Symbol) -> String {
        let source_name = self.demangle.then(|| demangle(&symbol.name)).flatten();
        let name = printable(source_name.as_ref().map_or(&symbol.name, String::as_bytes));
        // Bitcode has no addresses yet, so llvm-nm fills their column with dashes.
        let (letter, width) = (symbol.letter, table.address_bits / 4);
        match symbol.is_defined() {
            _ if self.just_symbol_name => name.into(),
            true if self.portability => format!("{name} {letter} {:-<width$} 0", ""),
            false if self.portability => format!("{name} {letter} 0 0"),
            true => format!("{:-<width$} {letter} {name}", ""),
            false => format!("{:width$} {letter} {name}", ""),
        }
    }
}
