//! Writing the list of GUIDs, which every module has from release 23.
//!
//! The list lets LLVM's lazy reader know a global's GUID without loading metadata. It is indexed by value id, so the
//! reader drops it and the writer works it out again.

use bitlathe_ir::{GlobalId, Module};

use super::context::ModuleWriter;
use crate::codes::module;

impl ModuleWriter<'_, '_> {
    /// `[(high half, low half)...]`, for each value id of the module. It must come before the records of the globals.
    pub(super) fn guids(&mut self) {
        let (module, numbering) = (self.context.module, self.context.numbering);
        self.words.clear();
        for &global in numbering.globals.list() {
            let guid = guid(module, global);
            self.words.extend([guid >> 32, guid & u64::from(u32::MAX)]);
        }
        self.words.resize(2 * numbering.value_count() as usize, 0);
        self.out.record(module::GUIDS, &self.words);
    }
}

/// The `!guid` of a global. Without one, a declaration has a hash of its name, and a definition has 0.
fn guid(module: &Module, global: GlobalId) -> u64 {
    let attachments = module.attachments(module.global(global).attachments);
    let stated = attachments.iter().find(|attachment| module.str(attachment.kind) == b"guid").and_then(|attachment| {
        let operand = module.node(attachment.node)?.operands().next()??;
        module.as_int(module.meta_value(operand)?)
    });
    stated.unwrap_or_else(|| {
        if !module.is_declaration(global) {
            return 0;
        }
        // A leading 1 tells LLVM not to mangle the name, and is no part of it.
        let name = module.global_name(global);
        u128::from_le_bytes(md5::compute(name.strip_prefix(b"\x01").unwrap_or(name)).0) as u64
    })
}
