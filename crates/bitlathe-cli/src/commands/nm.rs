//! `bitlathe nm`, in place of llvm-nm.

use std::path::PathBuf;

use anyhow::Result;
use bitlathe::inspect::{Symbol, SymbolTable};
use bitlathe::{demangle, printable};
use clap::Args;

use crate::flags::Reading;
use crate::output::Output;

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
    #[arg(short = 'j', long)]
    just_symbol_name: bool,
    #[command(flatten)]
    reading: Reading,
}

impl Nm {
    pub(crate) fn run(self) -> Result<()> {
        let (job, mut output) = (self.reading.job(), Output::stdout());
        for path in &self.inputs {
            let file = (self.inputs.len() > 1).then(|| path.display().to_string());
            for table in job.symbols(self.reading.open(path)?)? {
                if let Some(title) = table.member.as_ref().or(file.as_ref()) {
                    output.put(format!("\n{}:\n", printable(title.as_bytes())))?;
                }
                for symbol in table.symbols.iter().filter(|symbol| self.shows(symbol)) {
                    output.put(self.line(&table, symbol))?;
                }
            }
        }
        output.commit()
    }

    fn shows(&self, symbol: &Symbol) -> bool {
        let hidden_by_definition = if symbol.is_defined() { self.undefined_only } else { self.defined_only };
        !hidden_by_definition && (symbol.is_external() || !self.extern_only)
    }

    fn line(&self, table: &SymbolTable, symbol: &Symbol) -> String {
        let source_name = self.demangle.then(|| demangle(&symbol.name)).flatten();
        let name = printable(source_name.as_ref().map_or(&symbol.name, String::as_bytes));
        if self.just_symbol_name {
            return format!("{name}\n");
        }
        // Bitcode has no addresses yet, only the room for them.
        let address = if symbol.is_defined() { "-" } else { " " }.repeat(table.address_bits / 4);
        format!("{address} {} {name}\n", symbol.letter)
    }
}
