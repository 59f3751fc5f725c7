//! Questions about an input that make no module: the command's `verify`, `nm` and `dump`.

use alloc::string::String;
use alloc::vec::Vec;

use bitlathe::inspect::Detail;
use bitlathe::{Input, json};
use wasm_bindgen::prelude::*;

use crate::job::JobHandle;
use crate::refusal::Result;

#[wasm_bindgen]
impl JobHandle {
    /// Refuses an input that has any fault.
    pub fn verify(&self, name: String, bytes: Vec<u8>) -> Result<()> {
        Ok(self.job.check(Input::new(name, bytes))?)
    }

    /// The symbol tables of an input, as JSON.
    pub fn symbols(&self, name: String, bytes: Vec<u8>) -> Result<String> {
        Ok(json::symbols(&self.job.symbols(Input::new(name, bytes))?))
    }

    /// A description of an input's bitstream.
    pub fn dump(&self, name: String, bytes: Vec<u8>, records: bool) -> Result<String> {
        let detail = if records { Detail::Records } else { Detail::Summary };
        Ok(self.job.dump_text(Input::new(name, bytes), detail)?)
    }
}

/// The source spelling of a mangled name.
#[wasm_bindgen]
pub fn demangle(symbol: &str) -> Option<String> {
    bitlathe::demangle(symbol.as_bytes())
}
