//! Prints the sections of a module in order. The header and the comdats are printed here too.

use super::numbering::{globals_in_order, section_of};
use super::output::Result;
use super::printer::Printer;
use crate::text::syntax::release::TextChange;
use crate::{AsmProperties, AttachmentsId, ComdatId, DebugRecord, Feature, GlobalId, IdSet, Op};

impl Printer<'_> {
    pub(super) fn whole_module(&mut self, name: Option<&str>) -> Result {
        let module = self.module;
        self.header(name)?;
        self.type_definitions()?;
        self.comdats()?;
        self.number_global_groups();
        let mut section = None;
        for id in globals_in_order(module).filter(|&id| !module.global(id).is_function()) {
            let own = Some(section_of(&module.global(id).kind));
            self.put_if(core::mem::replace(&mut section, own) != own, "\n");
            self.global(id)?;
        }
        self.number_named_metadata();
        self.functions()?;
        self.attribute_groups()?;
        self.named_metadata()?;
        self.node_definitions()
    }

    /// Whether this declares a debug intrinsic, in a release that prints its calls as records.
    pub(super) fn is_replaced_by_records(&self, id: GlobalId) -> bool {
        self.release.has(Feature::DebugRecords)
            && DebugRecord::of_intrinsic(self.module.global_name(id)).is_some()
            && self.module.is_declaration(id)
    }

    /// Numbers the attribute groups of variables and functions, which LLVM does before it numbers those of calls.
    pub(super) fn number_global_groups(&mut self) {
        for id in globals_in_order(self.module) {
            if !self.is_replaced_by_records(id) {
                self.global_group_number(id);
            }
        }
    }

    /// Gives every node and attribute group the number that printing the module would give it.
    pub(super) fn number_everything(&mut self) {
        let module = self.module;
        self.number_global_groups();
        for id in globals_in_order(module).filter(|&id| !module.global(id).is_function()) {
            self.number_attached(module.global(id).attachments);
        }
        self.number_named_metadata();
        for function in module.functions() {
            if !self.is_replaced_by_records(function) {
                self.number_attached(module.global(function).attachments);
            }
            let Some(body) = module.body(function) else { continue };
            for id in body.insts() {
                let (inst, operands) = (body.inst(id), body.operands(id));
                let is_record = self.as_record(&inst.op, operands).is_some();
                if let Op::Call(call) = &inst.op
                    && !is_record
                    && module.call_operands(call, operands).is_some()
                {
                    self.group_number(call.attrs);
                }
                for node in operands.iter().filter_map(|operand| operand.as_meta()) {
                    self.number_node(node);
                }
                inst.location.into_iter().for_each(|node| self.number_node(node));
                if inst.attachments != AttachmentsId::EMPTY && !is_record {
                    self.number_attached(inst.attachments);
                }
            }
        }
    }

    fn number_attached(&mut self, list: AttachmentsId) {
        self.in_kind_order(list).into_iter().for_each(|attachment| self.number_node(attachment.node));
    }

    fn header(&mut self, name: Option<&str>) -> Result {
        let header = self.module.header();
        if let Some(name) = name {
            self.put("; ModuleID = '");
            self.out.bytes.extend(name.bytes().map(|byte| if matches!(byte, b' '..=b'~') { byte } else { b'?' }));
            self.put("'\n");
        }
        let source = header.source_filename.as_deref().or(name.map(str::as_bytes)).unwrap_or_default();
        self.header_line("source_filename = ", source);
        self.header_line("target datalayout = ", &header.data_layout);
        self.header_line("target triple = ", &header.triple);
        self.put_if(!header.asm.is_empty(), "\n");
        header.asm_pieces().try_for_each(|(text, properties)| self.module_asm(text, properties))
    }

    fn module_asm(&mut self, text: &[u8], properties: &AsmProperties) -> Result {
        // Properties have no older syntax. An older module that holds some is not valid, but they should still be seen.
        let is_block = self.has(TextChange::AsmBlocks) || !properties.is_empty();
        if is_block {
            self.put("module asm");
            for (index, (name, value)) in properties.iter().enumerate() {
                self.put(if index == 0 { "(" } else { ", " });
                self.put(name);
                self.string(": ", value);
            }
            self.put(if properties.is_empty() { "\n" } else { ")\n" });
        }
        for line in text.split_inclusive(|&byte| byte == b'\n') {
            self.string(if is_block { "    " } else { "module asm " }, line.strip_suffix(b"\n").unwrap_or(line));
            self.put("\n");
            self.out.pause()?;
        }
        Ok(())
    }

    fn header_line(&mut self, before: &str, text: &[u8]) {
        if !text.is_empty() {
            self.string(before, text);
            self.put("\n");
        }
    }

    fn comdats(&mut self) -> Result {
        let (module, mut printed) = (self.module, IdSet::<ComdatId>::default());
        let used = module.functions().chain(module.variables()).filter_map(|id| module.global(id).comdat);
        for comdat in used.filter(|&id| printed.insert(id)).map(|id| module.comdat(id)) {
            self.name("\n$", comdat.name);
            self.put(" = comdat ");
            self.put(comdat.selection.keyword());
            self.put("\n");
            self.out.pause()?;
        }
        Ok(())
    }
}
