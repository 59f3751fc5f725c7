//! Decoding the records of variables, functions, aliases and ifuncs.

use alloc::vec::Vec;

use bitlathe_ir::{
    CallConv, ComdatId, Function, Global, GlobalId, GlobalKind, Sanitizer, StrId, TypeId, Variable, Visibility,
};
use hashbrown::HashMap;

use super::decoder::{Decoder, GlobalParts, TypedValue};
use super::types::address_space;
use crate::codes::module;
use crate::error::{Error, Result, ensure, error};
use crate::fields::{
    CODE_MODELS, DLL_LINKAGES, DLL_STORAGES, LINKAGES, TLS_MODELS, UNNAMED_ADDRS, VISIBILITIES, decode_align,
    implies_comdat,
};
use crate::index::records::RecordTable;
use crate::record::{Operands, look_up, to_index};

/// The position of the comdat among the fields of a variable and of a function, not counting the name.
const COMDAT_FIELDS: [(u32, usize); 2] = [(module::VARIABLE, 11), (module::FUNCTION, 12)];

pub(super) fn call_conv(word: u64) -> Result<CallConv> {
    ensure!(word <= CallConv::MAX.0.into(), Malformed, "calling convention {word} is too large");
    Ok(CallConv(word as u16))
}

impl Decoder<'_> {
    /// The global with this value id. It is declared if this is its first use.
    pub(super) fn global(&mut self, id: u64) -> Result<GlobalId> {
        let entry = look_up(&self.index.globals, id, "global")?;
        if let Some(global) = self.values[to_index(id)].and_then(|known| known.value.as_global()) {
            return Ok(global);
        }
        let name = self.index.names(self.stream).get(entry.name);
        let declared =
            self.with_fields(id as u32, |decoder, code, fields| decoder.declare(id as u32, name, code, fields));
        declared.map_err(|error| error.in_global(name))
    }

    /// Calls `decode` with the code of a global's record and its operands after the name.
    fn with_fields<T>(&mut self, id: u32, decode: impl FnOnce(&mut Self, u32, &[u64]) -> Result<T>) -> Result<T> {
        let (bit, mut words) = (self.index.globals[id as usize].bit, core::mem::take(&mut self.words));
        let code = self.index.module_records.record_at(self.stream, bit, &mut words)?;
        let fields = words.get(if self.index.has_strtab() { 2 } else { 0 }..).unwrap_or_default();
        let decoded = decode(self, code, fields).map_err(|error| error.at(bit));
        self.words = words;
        decoded
    }

    fn declare(&mut self, id: u32, name: &[u8], code: u32, fields: &[u64]) -> Result<GlobalId> {
        let (mut operands, mut parts) = (Operands(fields), GlobalParts { id, ..GlobalParts::default() });
        parts.body = self.index.body_position(id);
        let name = self.module.intern_str(name);
        let mut global = match code {
            module::VARIABLE => self.variable(name, &mut operands, &mut parts)?,
            module::FUNCTION => self.function_header(name, &mut operands, &mut parts)?,
            _ => self.indirect(name, code, &mut operands, &mut parts)?,
        };
        operands.finish("a global's")?;
        global.comdat = self.comdat_of(id, code, fields)?;
        // Old releases let a local symbol have a visibility or DLL storage. LLVM's reader resets both.
        if global.linkage.is_local() {
            (global.visibility, global.dll_storage) = (Visibility::Default, None);
        }

        let declared = self.module.add_global(global);
        let ty = self.module.global(declared).pointer_type();
        self.budget.check_nesting(self.module.type_depth(ty))?;
        self.module.set_pending(declared, parts.initializer != 0 || parts.body.is_some());
        self.values[id as usize] = Some(TypedValue { value: declared.into(), ty });
        self.global_parts[declared] = Some(parts);
        Ok(declared)
    }

    /// Gives the value type and the address space. Up to release 3.6, a record has the type of the global's address.
    fn split_pointer(&mut self, pointer: TypeId) -> Result<(TypeId, u32)> {
        let space =
            self.module.address_space(pointer).ok_or_else(|| error!(Malformed, "its address is not a pointer"))?;
        Ok((self.implied_pointee(pointer)?, space))
    }

    /// `[type, constant | explicit type << 1 | address space << 2, initializer, linkage, alignment, section,`
    /// `visibility, thread-local, unnamed_addr, externally initialized, DLL storage, comdat, attributes, dso_local,`
    /// `partition offset, partition size, sanitizer, code model]`
    fn variable(&mut self, name: StrId, operands: &mut Operands<'_>, parts: &mut GlobalParts) -> Result<Global> {
        let (ty, flags) = (self.ty(operands.next()?)?, operands.next()?);
        let (ty, space) = if flags & 2 != 0 { (ty, address_space(flags >> 2)?) } else { self.split_pointer(ty)? };
        let (mut global, mut variable) = (Global::variable(name, ty).in_address_space(space), Variable::default());
        variable.constant = flags & 1 != 0;
        parts.initializer = operands.next()?;
        let linkage = operands.next()?;
        global.align = decode_align(operands.next()?)?;
        global.section = listed(&self.index.sections, operands.next()?, "section")?;
        global.visibility = VISIBILITIES.decode(operands.or_zero())?;
        global.thread_local = TLS_MODELS.decode_optional(operands.or_zero())?;
        global.unnamed_addr = UNNAMED_ADDRS.decode_optional(operands.or_zero())?;
        variable.externally_initialized = operands.or_zero() != 0;
        set_linkage(&mut global, linkage, operands.optional())?;
        let _comdat = operands.optional();
        global.attrs = self.attrs(operands.or_zero())?;
        global.dso_local = operands.or_zero() != 0;
        global.partition = self.partition(operands)?;
        let sanitizer = operands.or_zero();
        let known = u16::try_from(sanitizer).ok().and_then(Sanitizer::from_bits);
        variable.sanitizer = known.ok_or_else(|| error!(Unknown, "unknown sanitizer flags {sanitizer:#x}"))?;
        variable.code_model = CODE_MODELS.decode_optional(operands.or_zero())?;
        global.kind = GlobalKind::Variable(variable);
        Ok(global)
    }

    /// `[type, convention, is declaration, linkage, attributes, alignment, section, visibility, collector, unnamed_addr,`
    /// `prologue, DLL storage, comdat, prefix, personality, dso_local, address space, partition offset, partition size,`
    /// `preferred alignment]`
    fn function_header(&mut self, name: StrId, operands: &mut Operands<'_>, parts: &mut GlobalParts) -> Result<Global> {
        let ty = self.ty(operands.next()?)?;
        let signature = self.module.pointee(ty).unwrap_or(ty);
        let found = self.module.signature(signature);
        let params = found.ok_or_else(|| error!(Malformed, "a function's type is not a function type"))?.params;
        // Any number of functions can share one long signature, and later passes walk it once for each function.
        self.budget.spend(params.len() as u64, 4)?;
        let (mut global, mut function) = (Global::function(name, signature), Function::default());
        function.conv = call_conv(operands.next()?)?;
        let (_is_declaration, linkage) = (operands.next()?, operands.next()?);
        global.attrs = self.attrs(operands.next()?)?;
        global.align = decode_align(operands.next()?)?;
        global.section = listed(&self.index.sections, operands.next()?, "section")?;
        global.visibility = VISIBILITIES.decode(operands.next()?)?;
        function.gc = listed(&self.index.collectors, operands.or_zero(), "garbage collector")?;
        global.unnamed_addr = UNNAMED_ADDRS.decode_optional(operands.or_zero())?;
        parts.prologue = operands.or_zero();
        set_linkage(&mut global, linkage, operands.optional())?;
        let _comdat = operands.optional();
        (parts.prefix, parts.personality) = (operands.or_zero(), operands.or_zero());
        global.dso_local = operands.or_zero() != 0;
        let space = operands.optional().map_or(Ok(self.index.program_space), address_space)?;
        global.partition = self.partition(operands)?;
        function.preferred_align = decode_align(operands.or_zero())?;
        global.kind = GlobalKind::Function(function);
        Ok(global.in_address_space(space))
    }

    /// An alias or an ifunc: `[type, address space, target, linkage, visibility, DLL storage, thread-local,`
    /// `unnamed_addr, dso_local, partition offset, partition size]`.
    ///
    /// An alias from before release 3.8 has no address space. An ifunc lacks the three fields after its visibility.
    fn indirect(
        &mut self,
        name: StrId,
        code: u32,
        operands: &mut Operands<'_>,
        parts: &mut GlobalParts,
    ) -> Result<Global> {
        let ty = self.ty(operands.next()?)?;
        let (ty, space) =
            if code == module::OLD_ALIAS { self.split_pointer(ty)? } else { (ty, address_space(operands.next()?)?) };
        let kind = if code == module::IFUNC { GlobalKind::IFunc(None) } else { GlobalKind::Alias(None) };
        let mut global = Global::new(name, ty, kind).in_address_space(space);
        parts.initializer = operands.next()?.saturating_add(1);
        let linkage = operands.next()?;
        global.visibility = VISIBILITIES.decode(operands.or_zero())?;
        if code == module::IFUNC {
            set_linkage(&mut global, linkage, Some(0))?;
        } else {
            set_linkage(&mut global, linkage, operands.optional())?;
            global.thread_local = TLS_MODELS.decode_optional(operands.or_zero())?;
            global.unnamed_addr = UNNAMED_ADDRS.decode_optional(operands.or_zero())?;
        }
        global.dso_local = operands.or_zero() != 0;
        global.partition = self.partition(operands)?;
        Ok(global)
    }

    fn partition(&mut self, operands: &mut Operands<'_>) -> Result<StrId> {
        let (start, len) = (to_index(operands.or_zero()), operands.or_zero());
        if len == 0 {
            return Ok(StrId::EMPTY);
        }
        self.budget.spend_on_name(len)?;
        let name = self.index.names(self.stream).0.get(start..start.saturating_add(to_index(len)));
        Ok(self
            .module
            .intern_str(name.ok_or_else(|| error!(Malformed, "its partition lies outside the string table"))?))
    }

    fn comdat_of(&mut self, id: u32, code: u32, fields: &[u64]) -> Result<Option<ComdatId>> {
        let Some(&(_, position)) = COMDAT_FIELDS.iter().find(|field| field.0 == code) else { return Ok(None) };
        let names = self.index.names(self.stream);
        let (name, selection) = match fields.get(position) {
            Some(0) => return Ok(None),
            Some(&listed) => {
                look_up(&self.index.comdats, listed - 1, "comdat").map(|&(name, selection)| (name, Some(selection)))?
            }
            None if fields.get(3).is_some_and(|&linkage| implies_comdat(linkage))
                && self.index.has_implied_comdats() =>
            {
                (self.index.globals[id as usize].name, None)
            }
            None => return Ok(None),
        };
        // Many globals may be in one comdat, and its name is hashed for each of them.
        self.budget.spend(names.get(name).len() as u64, 1)?;
        let name = self.module.intern_str(names.get(name));
        let comdat = (!name.is_empty() || selection.is_some()).then(|| self.module.intern_comdat(name));
        if let (Some(comdat), Some(selection)) = (comdat, selection) {
            self.module.set_comdat_selection(comdat, selection);
        }
        Ok(comdat)
    }

    /// The value ids of each comdat's members, found without declaring them.
    pub(super) fn comdat_members(&mut self) -> Result<HashMap<ComdatId, Vec<u32>>> {
        let mut members = HashMap::<_, Vec<_>>::new();
        for id in (0..self.index.globals.len() as u32).take_while(|_| self.index.uses_comdats) {
            if let Some(comdat) = self.with_fields(id, |decoder, code, fields| decoder.comdat_of(id, code, fields))? {
                members.entry(comdat).or_default().push(id);
            }
        }
        Ok(members)
    }

    /// Decodes all that loading adds to a global, except for a body.
    pub(super) fn load_constants_and_attachments(&mut self, global: GlobalId, parts: &GlobalParts) -> Result<()> {
        let bit = self.index.globals[parts.id as usize].bit;
        let mut constant = |listed: u64| {
            let value = listed.checked_sub(1).map(|id| self.value(id)).transpose().map_err(|error| error.at(bit))?;
            Ok::<_, Error>(value.map(|typed| typed.value))
        };
        let initializer = constant(parts.initializer)?;
        let extras = (constant(parts.prologue)?, constant(parts.prefix)?, constant(parts.personality)?);
        match &mut self.module.global_mut(global).kind {
            GlobalKind::Function(function) => (function.prologue, function.prefix, function.personality) = extras,
            _ => self.module.global_mut(global).set_initializer(initializer),
        }

        let roots = &self.index.metadata_roots;
        let first = roots.attached_globals.partition_point(|&(id, _)| id < parts.id.into());
        let own = roots.attached_globals[first..].iter().take_while(|&&(id, _)| id == parts.id.into());
        for record in own.filter_map(|&(_, position)| roots.global_attachments.get(position)) {
            self.attach_to_global(global, &record.words[1..], &RecordTable::default())
                .map_err(|error| error.at(record.bit))?;
        }
        Ok(())
    }
}

/// The string that a record names by its position in `list` plus one, with 0 for none.
fn listed(list: &[StrId], word: u64, what: &str) -> Result<StrId> {
    word.checked_sub(1).map_or(Ok(StrId::EMPTY), |position| look_up(list, position, what).copied())
}

/// Sets the linkage and the DLL storage. A record that has no field for DLL storage encodes it in the linkage.
fn set_linkage(global: &mut Global, linkage: u64, dll_storage: Option<u64>) -> Result<()> {
    global.linkage = LINKAGES.decode(linkage)?;
    global.dll_storage = match dll_storage {
        Some(word) => DLL_STORAGES.decode_optional(word)?,
        None => DLL_LINKAGES.get(linkage),
    };
    Ok(())
}
