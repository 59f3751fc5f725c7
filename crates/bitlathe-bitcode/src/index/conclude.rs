//! The last step of indexing: checks that the parts of the module agree, and fills the tables that follow from them.

use alloc::vec::Vec;

use bitlathe_ir::{Pointers, StrId};

use super::tables::ModuleIndex;
use crate::codes::ty;
use crate::error::{Result, ensure};
use crate::fields::implied_address_spaces;
use crate::record::{Operands, to_bytes};

impl ModuleIndex {
    pub(super) fn conclude(&mut self, stream: &[u8]) -> Result<()> {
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
        (self.program_space, self.alloca_space) = implied_address_spaces(&self.prototype);
        let has_type = |code| self.types.iter().any(|record| record.code == code);
        self.pointers = match has_type(ty::OPAQUE_POINTER) {
            true => Some(Pointers::Opaque),
            false => has_type(ty::POINTER).then_some(Pointers::Typed),
        };
        self.name_kinds()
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
}
