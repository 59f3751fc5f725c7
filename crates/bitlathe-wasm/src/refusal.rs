//! Errors as they cross into JavaScript.

use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::error::Error as _;
use core::iter::successors;

use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::{shown, to_json};

pub(crate) type Result<T> = core::result::Result<T, Refusal>;

/// An error on its way to JavaScript, which throws it as a `BitlatheError`.
#[wasm_bindgen]
pub struct Refusal(bitlathe::Error);

impl<E: Into<bitlathe::Error>> From<E> for Refusal {
    fn from(error: E) -> Self {
        Self(error.into())
    }
}

/// The fields of `BitlatheError` in `index.d.ts`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct RefusalJson<'e> {
    kind: &'static str,
    message: String,
    file: Option<&'e str>,
    symbols: Vec<String>,
    bit_offset: Option<u64>,
    line: Option<usize>,
    column: Option<usize>,
    /// The messages of the error's chain of sources, outermost first.
    sources: Vec<String>,
}

#[wasm_bindgen]
impl Refusal {
    /// The parts of the error, as JSON.
    pub fn fields(&self) -> String {
        let error = &self.0;
        to_json(&RefusalJson {
            kind: error.kind().name(),
            message: error.to_string(),
            file: error.file(),
            symbols: error.symbols().map(shown).collect(),
            bit_offset: error.bit_offset(),
            line: error.line(),
            column: error.column(),
            sources: successors(error.source(), |&cause| cause.source()).map(ToString::to_string).collect(),
        })
    }
}
