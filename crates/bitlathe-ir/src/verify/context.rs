//! What every check can read: the module, and the facts that were gathered about its types, globals and constants.

use super::attr_kinds::AllowedKinds;
use super::cause::{Check, too_new};
use super::constant_facts::ConstantFacts;
use super::known_intrinsics::KnownIntrinsic;
use super::release::{Allowance, Rule};
use super::type_facts::TypeFacts;
use crate::datalayout::DataLayout;
use crate::{Feature, GlobalId, IdMap, Linkage, MetaId, Module, NodeKind, Release, ReleaseRange, Type, TypeId, Value};

pub(super) struct VerifyContext<'m> {
    pub(super) module: &'m Module,
    /// The newest release whose constructs the module may hold. That is normally the module's own. An input that named
    /// no release may be from any later one, so for such an input this is the newest release of all.
    pub(super) newest_allowed: Release,
    pub(super) layout: DataLayout,
    pub(super) types: IdMap<TypeId, TypeFacts>,
    pub(super) globals: IdMap<GlobalId, GlobalFacts>,
    pub(super) constants: ConstantFacts,
    pub(super) slots: AllowedKinds,
    pub(super) checks_debug_info: bool,
    pub(super) is_amdgpu: bool,
    pub(super) is_coff: bool,
}

#[derive(Clone, Copy, Default)]
pub(super) struct GlobalFacts {
    pub(super) role: GlobalRole,
    /// A function's `!dbg`, if it is a subprogram and debug info is checked.
    pub(super) subprogram: Option<MetaId>,
}

/// What a global means to LLVM, which is decided by its name.
#[derive(Clone, Copy, Default)]
pub(super) enum GlobalRole {
    Ordinary,
    /// A function whose name starts with `llvm.`.
    Intrinsic(Option<KnownIntrinsic>),
    /// `llvm.used` or `llvm.compiler.used`.
    UsedList,
    /// `llvm.global_ctors` or `llvm.global_dtors`.
    ConstructorList,
    #[default]
    Deleted,
}

impl<'m> VerifyContext<'m> {
    /// A context whose tables are still empty. `prepare` fills them.
    pub(super) fn new(module: &'m Module, layout: DataLayout) -> Self {
        let triple = &module.header().triple;
        Self {
            module,
            newest_allowed: if module.header().release_is_inferred {
                Release::NEWEST
            } else {
                module.dialect().release()
            },
            layout,
            types: IdMap::filled(TypeFacts::VOID),
            globals: IdMap::default(),
            constants: ConstantFacts::default(),
            slots: AllowedKinds::new(),
            checks_debug_info: module.has_current_debug_version() && module.dialect().has(Feature::DebugNodes),
            is_amdgpu: [&b"amdgcn"[..], b"amdgpu", b"r600"].iter().any(|arch| triple.starts_with(arch)),
            is_coff: is_coff(triple),
        }
    }

    /// Works out the entry of [`globals`](Self::globals) for a global that has not been deleted.
    pub(super) fn global_facts(&self, id: GlobalId) -> GlobalFacts {
        let (module, global) = (self.module, self.module.global(id));
        let is_subprogram = |&node: &MetaId| module.node(node).is_some_and(|node| node.kind() == NodeKind::Subprogram);
        let is_described = self.checks_debug_info && global.is_function();
        let attached = is_described.then(|| module.find_attachment(global.attachments, "dbg")).flatten();
        GlobalFacts { role: role(module, id), subprogram: attached.filter(is_subprogram) }
    }

    /// Whether the module's release has this rule.
    #[inline]
    pub(super) fn enforces(&self, rule: Rule) -> bool {
        rule.holds_in(self.module)
    }

    #[inline]
    pub(super) fn allows(&self, allowance: Allowance) -> bool {
        self.newest_allowed >= allowance.since()
    }

    /// Refuses `what` if the module's release is older than the release that began to allow it.
    #[inline]
    pub(super) fn require(&self, allowance: Allowance, what: &'static str) -> Check {
        if self.allows(allowance) {
            Ok(())
        } else {
            Err(too_new!(self.module, ReleaseRange::since(allowance.since()), "{}", what))
        }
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
        value.as_global().is_some_and(|id| matches!(self.globals[id].role, GlobalRole::Intrinsic(_)))
    }

    pub(super) fn meta_int(&self, id: Option<MetaId>) -> Option<u64> {
        self.module.meta_int(id?)
    }

    pub(super) fn meta_str(&self, id: Option<MetaId>) -> Option<&'m [u8]> {
        self.module.meta_str(id?)
    }
}

fn role(module: &Module, id: GlobalId) -> GlobalRole {
    let (global, Some(name)) = (module.global(id), module.global_name(id).strip_prefix(b"llvm.")) else {
        return GlobalRole::Ordinary;
    };
    match name {
        _ if global.is_function() => GlobalRole::Intrinsic(KnownIntrinsic::find(module, id)),
        b"used" | b"compiler.used" if global.is_variable() => GlobalRole::UsedList,
        b"global_ctors" | b"global_dtors" if global.is_variable() => GlobalRole::ConstructorList,
        _ => GlobalRole::Ordinary,
    }
}

fn is_coff(triple: &[u8]) -> bool {
    let is_windows =
        |part: &[u8]| ["windows", "win32", "mingw", "cygwin", "uefi"].iter().any(|os| part.starts_with(os.as_bytes()));
    triple.split(|&byte| byte == b'-').any(is_windows) && !triple.ends_with(b"elf") && !triple.ends_with(b"macho")
}
