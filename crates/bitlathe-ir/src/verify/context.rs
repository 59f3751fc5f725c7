//! What every check reads: the module, and a summary of each of its types, globals and constants.

use super::cause::Findings;
use super::constants::Constants;
use super::intrinsics::Intrinsic;
use super::operations::Masks;
use super::release::Rule;
use super::types::Types;
use super::{attributes, debug};
use crate::datalayout::DataLayout;
use crate::{GlobalId, IdMap, Linkage, MetaId, Module, Type, TypeId, Value};

pub(super) struct Context<'m> {
    pub(super) module: &'m Module,
    pub(super) layout: DataLayout,
    pub(super) types: Types,
    pub(super) globals: IdMap<GlobalId, GlobalFacts>,
    pub(super) constants: Constants,
    pub(super) slots: attributes::Slots,
    pub(super) masks: Masks,
    pub(super) checks_debug_info: bool,
    pub(super) is_amdgpu: bool,
    pub(super) is_coff: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) struct GlobalFacts {
    pub(super) role: Role,
    /// A function's `!dbg`, if it is a subprogram and debug info is checked.
    pub(super) subprogram: Option<MetaId>,
}

#[derive(Clone, Copy, Default)]
pub(super) enum Role {
    Ordinary,
    /// With its rules, if it is one of those whose signature is known here.
    Intrinsic(Option<Intrinsic>),
    /// `llvm.used` or `llvm.compiler.used`.
    UsedList,
    /// `llvm.global_ctors` or `llvm.global_dtors`.
    ConstructorList,
    #[default]
    Deleted,
}

impl<'m> Context<'m> {
    pub(super) fn new(module: &'m Module, findings: &mut Findings) -> Self {
        let mut cx = Self {
            module,
            layout: DataLayout::default(),
            types: Types::default(),
            globals: IdMap::default(),
            constants: Constants::default(),
            slots: attributes::Slots::new(),
            masks: Masks::new(module),
            checks_debug_info: debug::is_checked(module),
            is_amdgpu: [&b"amdgcn"[..], b"r600"].iter().any(|arch| module.header().triple.starts_with(arch)),
            is_coff: is_coff(&module.header().triple),
        };
        match module.data_layout() {
            Ok(layout) => {
                findings.data_layout = layout.fault_in(module.dialect().release()).cloned();
                cx.layout = layout;
            }
            Err(error) => findings.data_layout = Some(error),
        }
        cx.types = Types::new(&cx, findings);
        for id in module.globals() {
            let subprogram = cx.checks_debug_info.then(|| debug::attached_subprogram(module, id)).flatten();
            cx.globals[id] = GlobalFacts { role: role(module, id), subprogram };
        }
        cx.constants = Constants::new(&cx);
        cx
    }

    #[inline]
    pub(super) fn enforces(&self, rule: Rule) -> bool {
        rule.holds_in(self.module)
    }

    /// Whether this is `x86_amx`, in a release where only intrinsics pass it.
    pub(super) fn is_reserved_amx(&self, ty: TypeId) -> bool {
        self.module.ty(ty) == Type::X86Amx && self.enforces(Rule::AmxIsForIntrinsics)
    }

    /// Whether a linker must find the definition in another module.
    pub(super) fn is_defined_elsewhere(&self, id: GlobalId) -> bool {
        self.module.is_declaration(id) || self.module.global(id).linkage == Linkage::AvailableExternally
    }

    #[inline]
    pub(super) fn is_intrinsic(&self, value: Value) -> bool {
        value.as_global().is_some_and(|id| matches!(self.globals[id].role, Role::Intrinsic(_)))
    }

    /// The integer of up to 64 bits that metadata wraps.
    pub(super) fn meta_int(&self, id: Option<MetaId>) -> Option<u64> {
        self.module.as_int(self.module.meta_value(id?)?)
    }

    pub(super) fn meta_str(&self, id: Option<MetaId>) -> Option<&'m [u8]> {
        self.module.meta_str(id?)
    }
}

fn role(module: &Module, id: GlobalId) -> Role {
    let (global, Some(name)) = (module.global(id), module.global_name(id).strip_prefix(b"llvm.")) else {
        return Role::Ordinary;
    };
    match name {
        _ if global.is_function() => Role::Intrinsic(Intrinsic::find(module, name, global.value_type())),
        b"used" | b"compiler.used" if global.is_variable() => Role::UsedList,
        b"global_ctors" | b"global_dtors" if global.is_variable() => Role::ConstructorList,
        _ => Role::Ordinary,
    }
}

fn is_coff(triple: &[u8]) -> bool {
    let is_windows =
        |part: &[u8]| ["windows", "win32", "mingw", "cygwin", "uefi"].iter().any(|os| part.starts_with(os.as_bytes()));
    triple.split(|&byte| byte == b'-').any(is_windows) && !triple.ends_with(b"elf") && !triple.ends_with(b"macho")
}
