//! Single globals of a module, by their position among its globals: where each came from, what keeps it and what it uses.
//!
//! JavaScript checks a position before it passes one.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::iter;

use bitlathe::ir::{GlobalId, IdMap, Reach};
use bitlathe::name_shown_as;
use bitlathe::passes::extract::ExtractOptions;
use bitlathe::passes::{KeepChains, Undefined, find_symbol, undefined_symbols};
use serde::Serialize;
use wasm_bindgen::prelude::*;

use crate::module::ModuleHandle;
use crate::refusal::Result;
use crate::to_json;

/// What `GraphNode` in `index.d.ts` adds to `Global`.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct NodeJson {
    linkage: &'static str,
    /// A key in the table of files, since any number of globals can come from a member with a long name.
    origin: Option<usize>,
    taken: bool,
    missing: bool,
    kept_by: Option<usize>,
}

impl ModuleHandle {
    fn ids(&self) -> Vec<GlobalId> {
        self.0.module.globals().collect()
    }

    fn positions(&self) -> IdMap<GlobalId, usize> {
        let mut positions = IdMap::default();
        self.0.module.globals().enumerate().for_each(|(position, id)| positions[id] = position);
        positions
    }
}

#[wasm_bindgen]
impl ModuleHandle {
    /// How many globals there are.
    pub fn global_count(&self) -> usize {
        self.0.module.globals().len()
    }

    /// The position of the global with this name.
    pub fn position_of(&self, name: &str) -> Result<usize> {
        let module = &self.0.module;
        Ok(self.positions()[find_symbol(module, name_shown_as(module, name))?])
    }

    /// A JSON pair: a node for each global, and the key by which those nodes name each file.
    pub fn graph(&self) -> String {
        let (module, origins, positions) = (&self.0.module, self.0.origins(), self.positions());
        let (chains, undefined) = (KeepChains::new(module), undefined_symbols(module, &[]));
        let undefined: BTreeSet<_> = undefined.iter().map(Undefined::name).collect();
        let mut files = BTreeMap::new();
        let node = |id| {
            let next_key = files.len();
            NodeJson {
                linkage: module.global(id).linkage.keyword(),
                origin: origins.of(id).map(|file| *files.entry(file).or_insert(next_key)),
                taken: origins.is_from_library(id) && !module.is_declaration(id),
                missing: module.is_declaration(id) && undefined.contains(module.global_name(id)),
                kept_by: chains.keeper(id).map(|keeper| positions[keeper]),
            }
        };
        let nodes: Vec<_> = module.globals().map(node).collect();
        to_json(&(nodes, files.into_iter().collect::<Vec<_>>()))
    }

    /// The positions of the globals that one refers to.
    pub fn uses(&self, position: usize) -> Vec<usize> {
        let (mut reach, positions) = (Reach::default(), self.positions());
        reach.scan(&self.0.module, self.ids()[position]);
        iter::from_fn(|| reach.pop()).map(|id| positions[id]).collect()
    }

    /// One global as IR text.
    pub fn text_of(&self, position: usize) -> String {
        self.0.module.display_global(self.ids()[position]).to_string()
    }

    /// The chosen globals, or all but those, as llvm-extract takes them.
    pub fn extract(
        &self,
        chosen: &[usize],
        delete: bool,
        recursive: bool,
        keep_const_init: bool,
    ) -> Result<ModuleHandle> {
        let mut options = ExtractOptions::default();
        (options.delete, options.recursive, options.keep_constant_initializers) = (delete, recursive, keep_const_init);
        let ids = self.ids();
        let chosen: Vec<_> = chosen.iter().map(|&position| ids[position]).collect();
        Ok(Self(self.0.extract_symbols(&chosen, &options)?))
    }
}
