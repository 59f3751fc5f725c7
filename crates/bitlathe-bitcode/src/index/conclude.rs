//! The last step of indexing: checks that the parts of the module agree, and settles its dialect.

use alloc::vec::Vec;

use bitlathe_ir::datalayout::DataLayout;
use bitlathe_ir::{DebugForm, Dialect, Feature, Pointers, Release, StrId};

use super::infer::infer_release;
use super::tables::ModuleIndex;
use crate::codes::ty;
use crate::container::ModuleLocation;
use crate::error::{Result, ensure};
use crate::producer::release_named_by;
use crate::record::{Operands, to_bytes};

impl ModuleIndex {
    pub(super) fn conclude(&mut self, stream: &[u8], location: &ModuleLocation) -> Result<()> {
        let is_stub = self.prototype.header().had_summary && self.types.len() == 0 && !self.globals.is_empty();
        ensure!(!is_stub, Unsupported, "this is a ThinLTO thin-link stub, which holds a summary and no code");
        let (defined, bodies) = (self.defined_functions.len(), self.bodies.len());
        ensure!(defined == bodies, Malformed, "{defined} functions are defined, but there are {bodies} bodies");

        self.metadata_roots.attached_globals.sort_unstable();
        self.group_positions.reserve(self.attribute_groups.len());
        for position in 0..self.attribute_groups.len() {
            self.group_positions.extend(self.attribute_groups.first_word(position, stream).map(|id| (id, position)));
        }
        // Before release 5 there is no list of sync scopes, and only these two exist.
        if self.sync_scopes.is_empty() {
            self.sync_scopes = alloc::vec![self.prototype.intern_str("singlethread"), StrId::EMPTY];
        }
        // A data layout that does not parse implies address space 0 here. The verifier reports it.
        (self.program_space, self.alloca_space) = DataLayout::implied_spaces(&self.prototype.header().data_layout);
        self.name_kinds()?;
        self.settle_dialect(stream, location)
    }

    /// Interns the names of the kinds of attachment. Their order is the order in which attachments are printed.
    fn name_kinds(&mut self) -> Result<()> {
        let mut text = Vec::with_capacity(32);
        self.kinds.reserve(self.metadata_roots.kinds.len());
        for record in self.metadata_roots.kinds.iter() {
            let mut operands = Operands(record.words);
            let (id, name) = (operands.next().map_err(|error| error.at(record.bit))?, operands.rest());
            self.budget.spend_on_name(name.len() as u64)?;
            text.clear();
            text.extend(to_bytes(name));
            let name = self.prototype.intern_str(&text);
            self.prototype.declare_attachment_kind(name);
            ensure!(self.kinds.insert(id, name).is_none(), Malformed, "metadata kind {id} is defined twice");
        }
        Ok(())
    }

    fn settle_dialect(&mut self, stream: &[u8], location: &ModuleLocation) -> Result<()> {
        let has_type = |code| self.types.iter().any(|record| record.code == code);
        let pointers = match (has_type(ty::OPAQUE_POINTER), has_type(ty::POINTER)) {
            (true, _) => Some(Pointers::Opaque),
            (false, true) => Some(Pointers::Typed),
            (false, false) => None,
        };
        // Tools that write an older format, such as those for Metal and DXIL, still give their own LLVM as the producer.
        // So a release is not believed if it could not have written this file's pointers.
        let is_credible = |release: &Release| match pointers {
            Some(Pointers::Typed) => !release.has(Feature::OnlyOpaquePointers),
            Some(Pointers::Opaque) => release.has(Feature::OptionalOpaquePointers),
            None => true,
        };
        let named = location.producer.as_deref().and_then(release_named_by).filter(is_credible);
        let release = match named {
            Some(release) => release,
            None => infer_release(stream, location, &self.block_info, self.has_strtab())?,
        };
        let mut dialect = Dialect::new(release);
        dialect = dialect.with_pointers(pointers.unwrap_or(dialect.pointers()));
        if dialect.debug_form() == DebugForm::Records && self.declares_debug_intrinsics(stream) {
            dialect = dialect.with_debug_form(DebugForm::Intrinsics);
        }
        self.prototype.set_dialect(dialect);
        let header = self.prototype.header_mut();
        header.producer.clone_from(&location.producer);
        header.release_is_inferred = named.is_none();
        header.wrapper_cpu = location.wrapper_cpu;
        Ok(())
    }

    fn declares_debug_intrinsics(&self, stream: &[u8]) -> bool {
        let names = self.names(stream);
        let is_debug_intrinsic = |name: &[u8]| name.starts_with(b"llvm.dbg.");
        self.globals.iter().any(|global| global.name.len <= 24 && is_debug_intrinsic(names.get(global.name)))
    }
}
