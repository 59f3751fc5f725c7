//! Questions about an input that make no module: the command's `verify`, `nm` and `dump`.

use alloc::string::String;
use alloc::vec::Vec;

use bitlathe::Input;
use bitlathe::inspect::{Detail, Symbol, SymbolTable};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::job::JobHandle;
use crate::refusal::Result;
use crate::{shown, to_json};

/// `SymbolTable` in `index.d.ts`.
#[derive(Serialize)]
struct TableJson {
    member: Option<String>,
    symbols: Vec<SymbolJson>,
}

#[derive(Serialize)]
struct SymbolJson {
    name: String,
    letter: char,
    defined: bool,
    external: bool,
}

#[wasm_bindgen]
impl JobHandle {
    /// Refuses an input that has any fault.
    pub fn verify(&self, name: String, bytes: Vec<u8>) -> Result<()> {
        Ok(self.job.check(Input::new(name, bytes))?)
    }

    /// The symbol tables of an input, as JSON.
    pub fn symbols(&self, name: String, bytes: Vec<u8>) -> Result<String> {
        let symbol = |symbol: &Symbol| SymbolJson {
            name: shown(&symbol.name),
            letter: symbol.letter,
            defined: symbol.is_defined(),
            external: symbol.is_external(),
        };
        let table = |table: &SymbolTable| TableJson {
            member: table.member.as_ref().map(|member| shown(member.as_bytes())),
            symbols: table.symbols.iter().map(symbol).collect(),
        };
        Ok(to_json(&self.job.symbols(Input::new(name, bytes))?.iter().map(table).collect::<Vec<_>>()))
    }

    /// A description of an input's bitstream.
    pub fn dump(&self, name: String, bytes: Vec<u8>, records: bool) -> Result<String> {
        let (detail, mut text) = (if records { Detail::Records } else { Detail::Summary }, String::new());
        self.job.dump::<bitlathe::Error>(Input::new(name, bytes), detail, |line| {
            text.push_str(line);
            Ok(())
        })?;
        Ok(text)
    }
}

/// The source spelling of a mangled name.
#[wasm_bindgen]
pub fn demangle(symbol: &str) -> Option<String> {
    bitlathe::demangle(symbol.as_bytes())
}
