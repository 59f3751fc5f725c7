//! Writing the records of comdats and globals. `read/globals.rs` lists their fields.

use alloc::vec::Vec;

use bitlathe_ir::{
    ComdatSelection, Function, Global, GlobalId, GlobalKind, IdMap, Linkage, Misfit, Module, Op, StrId, Value, Variable,
};
use smallvec::SmallVec;

use super::context::{ModuleWriter, WriteContext};
use crate::codes::module;
use crate::error::{Result, ensure, error};
use crate::fields::{
    CODE_MODELS, COMDAT_SELECTIONS, DLL_LINKAGES, DLL_STORAGES, LINKAGES, LINKAGES_WITHOUT_COMDAT, TLS_MODELS,
    UNNAMED_ADDRS, VISIBILITIES, encode_align,
};
use crate::release::{
    ALIAS_LENGTHS, FUNCTION_LENGTHS, IFUNC_LENGTHS, OLD_ALIAS_LENGTHS, RecordForms, RecordLengths, VARIABLE_LENGTHS,
};

/// Whether the comdat of `global` is the one that its linkage implies in a release without comdats.
pub(super) fn has_implied_comdat(module: &Module, forms: RecordForms, global: &Global) -> bool {
    let is_own = |id| module.comdat(id).name == global.name() && module.comdat(id).selection == ComdatSelection::Any;
    !forms.comdat_field
        && (global.linkage.is_weak() || global.linkage.is_link_once())
        && global.comdat.is_some_and(is_own)
}

#[derive(Default)]
struct Strtab {
    bytes: Vec<u8>,
    offsets: IdMap<StrId, Option<u32>>,
}

impl Strtab {
    /// Adds a name if it is new, and returns its offset and its size.
    fn add(&mut self, module: &Module, name: StrId) -> [u64; 2] {
        let offset = *self.offsets[name].get_or_insert_with(|| {
            let offset = if name.is_empty() { 0 } else { self.bytes.len() };
            self.bytes.extend_from_slice(module.str(name));
            offset as u32
        });
        [offset.into(), module.str(name).len() as u64]
    }
}

/// The fields of a global's record, as the newest release has them.
#[derive(Default)]
struct GlobalFields {
    words: SmallVec<[u64; 24]>,
    /// How many fields must be written. Leaving out those after them does not change what a reader makes of the record.
    needed: usize,
}

impl GlobalFields {
    fn extend(&mut self, words: impl IntoIterator<Item = u64>) {
        words.into_iter().for_each(|word| self.push(word, word != 0));
    }

    fn push(&mut self, word: u64, is_needed: bool) {
        self.words.push(word);
        if is_needed {
            self.needed = self.words.len();
        }
    }
}

impl ModuleWriter<'_, '_> {
    /// Returns the string table.
    pub(super) fn globals(&mut self) -> Result<Vec<u8>> {
        let (WriteContext { module, numbering, forms, .. }, mut strtab) = (self.context, Strtab::default());
        for comdat in numbering.comdats.list().iter().map(|&id| module.comdat(id)) {
            let selection = COMDAT_SELECTIONS.encode(comdat.selection)?;
            let [offset, size] = strtab.add(module, comdat.name);
            match forms.strtab {
                true => self.set_words(&[offset, size, selection], &[]),
                false => self.set_words(&[selection, size], module.str(comdat.name)),
            }
            self.out.record(module::COMDAT, &self.words);
        }
        for &id in numbering.globals.list() {
            self.global(id, &mut strtab).map_err(|error| error.in_global(module.global_name(id)))?;
        }
        Ok(strtab.bytes)
    }

    /// Writes the record of a global with the number of fields that its release writes, or with more if a later field
    /// is needed.
    fn global(&mut self, id: GlobalId, strtab: &mut Strtab) -> Result<()> {
        let (context, global) = (self.context, self.context.module.global(id));
        let mut stated = *global;
        stated.comdat.take_if(|_| has_implied_comdat(context.module, context.forms, global));
        context.check_fit(|release| Misfit::of_global(&stated, release).next())?;
        ensure!(context.forms.strtab || global.partition.is_empty(), Unwritable, "a partition needs a string table");
        let (name, partition) =
            (strtab.add(context.module, global.name()), strtab.add(context.module, global.partition));
        let mut fields = GlobalFields::default();
        let (code, lengths) = match global.kind {
            GlobalKind::Variable(variable) => context.variable(&mut fields, global, &variable, partition)?,
            GlobalKind::Function(function) => context.function(&mut fields, id, &function, partition)?,
            _ => context.indirect(&mut fields, global, partition)?,
        };
        let len = context.forms.length(lengths);
        // A reader implies a comdat only if the record is too short to have a field for one.
        let loses_comdat = fields.needed > len && stated.comdat != global.comdat;
        ensure!(!loses_comdat, Unwritable, "it has properties that its release cannot spell");
        self.set_words(if context.forms.strtab { &name } else { &[] }, &[]);
        self.words.extend_from_slice(&fields.words[..len.max(fields.needed)]);
        self.out.record(code, &self.words);
        Ok(())
    }
}

impl WriteContext<'_> {
    fn variable(
        &self,
        fields: &mut GlobalFields,
        global: &Global,
        variable: &Variable,
        partition: [u64; 2],
    ) -> Result<(u32, RecordLengths)> {
        let constant = u64::from(variable.constant);
        fields.extend(match self.forms.explicit_types {
            true => [self.numbering.ty(global.value_type()), u64::from(global.address_space()) << 2 | 2 | constant],
            false => [self.numbering.ty(global.pointer_type()), constant],
        });
        let (linkage, dll_storage) = self.linkage(global)?;
        fields.extend([
            self.listed_value(variable.initializer)?,
            linkage,
            encode_align(global.align),
            self.numbering.sections.listed(global.section),
            VISIBILITIES.encode(global.visibility)?,
            TLS_MODELS.encode_optional(global.thread_local)?,
            UNNAMED_ADDRS.encode_optional(global.unnamed_addr)?,
            variable.externally_initialized.into(),
            dll_storage,
            self.listed_comdat(global),
            self.numbering.attribute_lists.listed(global.attrs),
        ]);
        self.push_dso_local(fields, global);
        fields.extend(partition);
        fields.extend([variable.sanitizer.bits().into(), CODE_MODELS.encode_optional(variable.code_model)?]);
        Ok((module::VARIABLE, VARIABLE_LENGTHS))
    }

    fn function(
        &self,
        fields: &mut GlobalFields,
        id: GlobalId,
        function: &Function,
        partition: [u64; 2],
    ) -> Result<(u32, RecordLengths)> {
        let (global, body) = (self.module.global(id), self.module.body(id));
        let (linkage, dll_storage) = self.linkage(global)?;
        fields.extend([
            self.numbering.ty(if self.forms.explicit_types { global.value_type() } else { global.pointer_type() }),
            function.conv.0.into(),
            body.is_none().into(),
            linkage,
            self.numbering.attribute_lists.listed(global.attrs),
            encode_align(global.align),
            self.numbering.sections.listed(global.section),
            VISIBILITIES.encode(global.visibility)?,
            self.numbering.collectors.listed(function.gc),
            UNNAMED_ADDRS.encode_optional(global.unnamed_addr)?,
            self.listed_value(function.prologue)?,
            dll_storage,
            self.listed_comdat(global),
            self.listed_value(function.prefix)?,
        ]);
        let has_landing_pad =
            || body.is_some_and(|body| body.insts().any(|inst| matches!(body.inst(inst).op, Op::LandingPad { .. })));
        let is_in_landing_pads = function.personality.is_some() && !self.forms.explicit_types && has_landing_pad();
        fields.extend([self.listed_value(function.personality.filter(|_| !is_in_landing_pads))?]);
        self.push_dso_local(fields, global);
        fields.push(global.address_space().into(), global.address_space() != self.program_space);
        fields.extend(partition);
        fields.extend([encode_align(function.preferred_align)]);
        Ok((module::FUNCTION, FUNCTION_LENGTHS))
    }

    fn indirect(
        &self,
        fields: &mut GlobalFields,
        global: &Global,
        partition: [u64; 2],
    ) -> Result<(u32, RecordLengths)> {
        let (code, lengths) = match global.kind {
            GlobalKind::IFunc(_) => (module::IFUNC, IFUNC_LENGTHS),
            _ if self.forms.identification => (module::ALIAS, ALIAS_LENGTHS),
            _ => (module::OLD_ALIAS, OLD_ALIAS_LENGTHS),
        };
        match code {
            module::OLD_ALIAS => fields.extend([self.numbering.ty(global.pointer_type())]),
            _ => fields.extend([self.numbering.ty(global.value_type()), global.address_space().into()]),
        }
        let target = global.initializer().ok_or_else(|| error!(Unwritable, "it has no target"))?;
        let (linkage, dll_storage) = self.linkage(global)?;
        fields.extend([self.numbering.value(target)?, linkage, VISIBILITIES.encode(global.visibility)?]);
        if code != module::IFUNC {
            let thread_local = TLS_MODELS.encode_optional(global.thread_local)?;
            fields.extend([dll_storage, thread_local, UNNAMED_ADDRS.encode_optional(global.unnamed_addr)?]);
        }
        self.push_dso_local(fields, global);
        fields.extend(partition);
        Ok((code, lengths))
    }

    /// The fields for the linkage and the DLL storage. Up to release 3.4, DLL storage is a kind of linkage.
    fn linkage(&self, global: &Global) -> Result<(u64, u64)> {
        if let (Some(storage), Linkage::External, false) = (global.dll_storage, global.linkage, self.forms.comdat_field)
        {
            return Ok((DLL_LINKAGES.encode(storage)?, 0));
        }
        let has_new_number = self.forms.explicit_types && (global.linkage.is_weak() || global.linkage.is_link_once());
        let table = if has_new_number { LINKAGES_WITHOUT_COMDAT } else { LINKAGES };
        Ok((table.encode(global.linkage)?, DLL_STORAGES.encode_optional(global.dll_storage)?))
    }

    /// A value id plus one, with 0 for none.
    fn listed_value(&self, value: Option<Value>) -> Result<u64> {
        value.map_or(Ok(0), |value| Ok(self.numbering.value(value)? + 1))
    }

    fn listed_comdat(&self, global: &Global) -> u64 {
        let stated = global.comdat.filter(|_| !has_implied_comdat(self.module, self.forms, global));
        stated.map_or(0, |comdat| self.numbering.comdats.listed(comdat))
    }

    fn push_dso_local(&self, fields: &mut GlobalFields, global: &Global) {
        let is_implied = global.is_implicitly_dso_local();
        let is_set = global.dso_local || is_implied && self.forms.implied_dso_local;
        fields.push(is_set.into(), global.dso_local && !is_implied);
    }
}
