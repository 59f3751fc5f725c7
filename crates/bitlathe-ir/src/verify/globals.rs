//! Variables and function headers: linkage, comdats, initializers, and the lists that LLVM knows by name.

use super::attributes::AttrHolder;
use super::calls::check_ordinary_types;
use super::cause::{Check, FaultSite, cause, ensure, same_type};
use super::checker::GlobalChecker;
use super::context::{GlobalRole, VerifyContext};
use super::conventions;
use super::known_intrinsics::check_not_renamed;
use super::release::Rule;
use super::type_facts::TypeClass;
use crate::datalayout::Extent;
use crate::{
    AttrKind, Const, DllStorage, Function, Global, GlobalId, GlobalKind, Linkage, Misfit, Pointers, Slot, Type, TypeId,
    UnnamedAddr, Value, Variable, Visibility,
};

impl GlobalChecker<'_> {
    /// Notes what is too new in the header of a global.
    pub(super) fn note_global_misfits(&mut self, id: GlobalId) {
        let global = self.cx.module.global(id);
        Misfit::of_global(global, self.cx.newest_allowed)
            .for_each(|misfit| self.findings.note_misfit(FaultSite::global(id), Some(misfit)));
        // The attributes of variables and of known intrinsics have no other check, but LLVM must be able to read them.
        self.cx.module.attrs(global.attrs).iter().for_each(|&(slot, set)| self.attributes.note_misfits(slot, set));
    }

    pub(super) fn check_global(&mut self, id: GlobalId) -> Check {
        let (cx, global) = (self.cx, self.cx.module.global(id));
        ensure!(!cx.module.global_name(id).contains(&0), "a name cannot hold a zero byte");
        cx.check_linkage(id, global)?;
        match &global.kind {
            GlobalKind::Variable(variable) => cx.check_variable(id, global, variable),
            GlobalKind::Function(function) => self.check_function(id, global, function),
            GlobalKind::Alias(target) => cx.check_alias(id, *target),
            GlobalKind::IFunc(resolver) => cx.check_ifunc(id, *resolver),
        }
    }

    fn check_function(&mut self, id: GlobalId, global: &Global, function: &Function) -> Check {
        let (cx, ty) = (self.cx, global.value_type());
        let signature = cx.module.signature(ty).ok_or_else(|| cause!("{} is not a function type", ty))?;
        let is_declaration = cx.module.is_declaration(id);
        ensure!(!(is_declaration && function.personality.is_some()), "a declaration cannot have a personality");
        [function.personality, function.prefix, function.prologue]
            .into_iter()
            .flatten()
            .try_for_each(|value| cx.check_initializer(value))?;
        let holder = if let GlobalRole::Intrinsic(known) = cx.globals[id].role {
            ensure!(is_declaration, "an intrinsic cannot have a body");
            if let Some(known) = known {
                if cx.enforces(Rule::UnusedIntrinsicsAreChecked) {
                    known.check_signature(cx.module, id)?;
                }
                // LLVM replaces the attributes of a known intrinsic with its own, so they need no checks. But first it
                // allocates a slot for every parameter up to the last one that has attributes, so that index must not
                // be huge.
                let last = cx.module.attrs(global.attrs).last();
                ensure!(!matches!(last, Some((Slot::Param(0x100_0000..), _))), "attributes follow the last parameter");
                return Ok(());
            }
            check_not_renamed(cx.module, id)?;
            AttrHolder::Intrinsic
        } else {
            check_ordinary_types(cx, signature.result, signature.params)?;
            AttrHolder::Ordinary
        };
        let kinds = self.attributes.check_list(global.attrs, signature, signature.params, holder)?;
        let of_calls = kinds.among(&[AttrKind::BUILTIN, AttrKind::ELEMENTTYPE]).first();
        of_calls.map_or(Ok(()), |kind| Err(cause!("`{}` is only for calls", kind)))?;
        ensure!(
            !kinds.has(AttrKind::SRET) || signature.result == TypeId::VOID,
            "a function with `sret` must return void"
        );
        if self.attributes.kinds_at(global.attrs, Slot::Function).has(AttrKind::JUMPTABLE) {
            ensure!(global.unnamed_addr == Some(UnnamedAddr::Global), "`jumptable` needs `unnamed_addr`");
        }
        if function.conv == conventions::X86_INTERRUPT && cx.module.dialect().pointers() == Pointers::Opaque {
            ensure!(
                signature.params.is_empty()
                    || self.attributes.kinds_at(global.attrs, Slot::Param(0)).has(AttrKind::BYVAL),
                "an interrupt handler's first parameter must be `byval`"
            );
        }
        conventions::check_function(cx, function.conv, signature, kinds)
    }
}

impl VerifyContext<'_> {
    fn check_linkage(&self, id: GlobalId, global: &Global) -> Check {
        let (linkage, is_declaration) = (global.linkage, self.module.is_declaration(id));
        ensure!(
            !is_declaration || matches!(linkage, Linkage::External | Linkage::ExternWeak),
            "a declaration cannot be `{}`",
            linkage.keyword()
        );
        ensure!(
            global.is_variable() || !matches!(linkage, Linkage::Appending | Linkage::Common),
            "only a variable can be `{}`",
            linkage.keyword()
        );
        if let Some(comdat) = global.comdat {
            ensure!(
                !(self.is_defined_elsewhere(id) && self.enforces(Rule::DeclarationsHaveNoComdat)),
                "a declaration cannot be in a comdat"
            );
            let leader = self.module.global_named(self.module.comdat(comdat).name);
            let is_private = leader.is_some_and(|leader| self.module.global(leader).linkage == Linkage::Private);
            ensure!(
                !(is_private && self.is_coff),
                "on Windows, the global that a comdat is named after cannot be private"
            );
        }
        // LLVM's reader ignores the DLL storage of a global with local linkage.
        let Some(storage) = global.dll_storage.filter(|_| !linkage.is_local()) else { return Ok(()) };
        let too_hidden = global.visibility == Visibility::Hidden
            || (storage == DllStorage::Import && global.visibility == Visibility::Protected);
        ensure!(
            !(too_hidden && self.enforces(Rule::DllStorageLimitsVisibility)),
            "`{}` excludes `{}`",
            storage.keyword(),
            global.visibility.keyword()
        );
        let is_alias = matches!(global.kind, GlobalKind::Alias(_) | GlobalKind::IFunc(_));
        if storage == DllStorage::Import && (!is_alias || self.enforces(Rule::AliasesAreNotImported)) {
            ensure!(self.is_defined_elsewhere(id), "a definition cannot be `dllimport`");
            ensure!(!global.dso_local, "`dllimport` excludes `dso_local`");
        }
        Ok(())
    }

    fn check_variable(&self, id: GlobalId, global: &Global, variable: &Variable) -> Check {
        let (module, ty) = (self.module, global.value_type());
        let facts = &self.types[ty];
        let is_allowed = facts.is_storable() && facts.extent != Extent::Scalable && !self.is_reserved_amx(ty);
        ensure!(is_allowed, "a variable cannot have type {}", ty);
        ensure!(
            global.linkage != Linkage::Appending || matches!(module.ty(ty), Type::Array { .. }),
            "only an array can be `appending`"
        );
        if let Extent::Fixed(layout) = facts.extent
            && self.enforces(Rule::GlobalsFitTheirSpace)
        {
            let bits = self.layout.index_bits(global.address_space());
            ensure!(layout.size.unbounded_shr(bits) == 0, "{} is too large for an address space of {} bits", ty, bits);
        }
        let Some(initializer) = variable.initializer else { return Ok(()) };
        self.check_initializer(initializer)?;
        same_type("the initializer", module.type_of(initializer), ty)?;
        ensure!(facts.is_sized() || !self.enforces(Rule::InitializersAreSized), "{} has no size", ty);
        if global.linkage == Linkage::Common {
            ensure!(module.is_zero(initializer), "a `common` variable must start as zero");
            ensure!(
                !variable.constant && global.comdat.is_none(),
                "a `common` variable cannot be constant or in a comdat"
            );
        }
        let role = self.globals[id].role;
        if let GlobalRole::UsedList | GlobalRole::ConstructorList = role {
            ensure!(global.linkage == Linkage::Appending, "this list must be `appending`");
        }
        match (role, module.sequence(ty)) {
            (GlobalRole::UsedList, Some((element, _))) if self.enforces(Rule::UsedListsHoldGlobals) => {
                self.check_used_list(element, initializer)
            }
            (GlobalRole::ConstructorList, Some((element, _))) => self.check_constructor_type(element),
            _ => Ok(()),
        }
    }

    fn check_used_list(&self, element: TypeId, list: Value) -> Check {
        let module = self.module;
        let is_named_global = |&entry: &Value| {
            module.strip_pointer_casts(entry).as_global().is_some_and(|id| !module.global(id).name().is_empty())
        };
        let holds_globals =
            matches!(module.as_constant(list), Some(Const::Aggregate(entries)) if entries.iter().all(is_named_global));
        ensure!(
            holds_globals && self.types[element].is_scalar(TypeClass::Pointer),
            "this list must hold one or more named globals, and nothing else"
        );
        Ok(())
    }

    /// Checks the element type of `llvm.global_ctors` or `llvm.global_dtors`. Old lists lack the third field, which
    /// LLVM adds as it reads.
    fn check_constructor_type(&self, entry: TypeId) -> Check {
        let module = self.module;
        let fits = match module.struct_fields(entry) {
            Some(&[TypeId::I32, function, ref data @ ..]) => {
                module.address_space(function) == Some(self.layout.program_address_space())
                    && data.len() <= 1
                    && data.iter().all(|&data| module.address_space(data).is_some())
            }
            _ => false,
        };
        ensure!(fits, "an entry must be a priority, a function and a pointer, not {}", entry);
        Ok(())
    }
}
