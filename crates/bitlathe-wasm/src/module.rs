//! What a job made, as both builds offer it: its bitcode and its globals.

use alloc::string::{String, ToString};
use alloc::vec::Vec;

use bitlathe::ir::{GlobalId, GlobalKind};
use bitlathe::{Module, Outcome, name_shown_as, passes};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::refusal::Result;
use crate::{shown, to_json};

/// What a job made.
#[wasm_bindgen]
pub struct ModuleHandle(pub(crate) Outcome);

/// The properties of `Module` in `index.d.ts`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct PropertiesJson {
    release: String,
    triple: String,
    data_layout: String,
    warnings: Vec<WarningJson>,
}

#[derive(Serialize)]
struct WarningJson {
    kind: &'static str,
    message: String,
}

/// `Global` in `index.d.ts`.
#[derive(Serialize)]
struct GlobalJson {
    name: String,
    kind: &'static str,
    defined: bool,
}

impl GlobalJson {
    fn new(module: &Module, id: GlobalId) -> Self {
        let kind = match module.global(id).kind {
            GlobalKind::Function(_) => "function",
            GlobalKind::Variable(_) => "variable",
            GlobalKind::Alias(_) => "alias",
            _ => "ifunc",
        };
        Self { name: shown(module.global_name(id)), kind, defined: !module.is_declaration(id) }
    }
}

#[wasm_bindgen]
impl ModuleHandle {
    /// The release, the target and the warnings, as JSON.
    pub fn properties(&self) -> String {
        let Outcome { module, warnings, .. } = &self.0;
        let warnings = warnings.iter().map(|it| WarningJson { kind: it.kind().name(), message: it.to_string() });
        to_json(&PropertiesJson {
            release: module.dialect().release().to_string(),
            triple: shown(&module.header().triple),
            data_layout: shown(&module.header().data_layout),
            warnings: warnings.collect(),
        })
    }

    /// The module as bitcode.
    pub fn bitcode(&self) -> Result<Vec<u8>> {
        Ok(self.0.to_bitcode()?)
    }

    /// The globals, as JSON. A position in this list is how JavaScript refers to one.
    pub fn globals(&self) -> String {
        let module = &self.0.module;
        to_json(&module.globals().map(|id| GlobalJson::new(module, id)).collect::<Vec<_>>())
    }

    /// The chain of references that keeps a global.
    pub fn why(&self, name: &str) -> Result<Vec<String>> {
        let module = &self.0.module;
        let chain = passes::why(module, name_shown_as(module, name))?;
        Ok(chain.into_iter().map(|id| shown(module.global_name(id))).collect())
    }
}
