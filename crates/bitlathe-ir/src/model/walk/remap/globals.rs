//! Copying whole functions and variables.

use alloc::vec::Vec;

use super::copier::{Copier, Policy};
use super::memo::Memo;
use crate::{
    FlagBehavior, Global, GlobalId, GlobalKind, IdMap, IdSet, Linkage, Mapper, Module, NodeKind, Reach, Value,
};

/// Copies the definitions of `roots` from one module to another of the same dialect, and returns the copies.
///
/// | A global of the source | Becomes in the target |
/// | --- | --- |
/// | A root | A definition. It completes a declaration of the same name and type, if the target has one |
/// | Anything `internal` or `private` that a copy refers to, or an alias, an ifunc or the target of one | A definition too |
/// | Anything else that a copy refers to | The target's global of that name, or else a new declaration |
///
/// A new global whose name is taken gets a suffix. Linkage and comdats decide nothing here, and named structs are
/// always copied anew: to merge modules by LLVM's rules, use the linker of `bitlathe-passes`.
///
/// ```
/// # #[cfg(feature = "text")] {
/// use bitlathe_ir::{remap, text};
///
/// let runtime = text::parse(b"
///     @count = internal global i32 0
///     define void @tick() {
///       atomicrmw add ptr @count, i32 1 monotonic
///       ret void
///     }
/// ").unwrap();
/// let mut kernel = text::parse(b"declare void @tick()").unwrap();
///
/// let copies = remap::copy_globals(&runtime, &mut kernel, runtime.find_global("tick"));
/// assert_eq!(copies, [kernel.find_global("tick").unwrap()]);
/// assert!(kernel.body(copies[0]).is_some() && kernel.find_global("count").is_some());
/// # }
/// ```
pub fn copy_globals(from: &Module, to: &mut Module, roots: impl IntoIterator<Item = GlobalId>) -> Vec<GlobalId> {
    let roots: Vec<GlobalId> = roots.into_iter().collect();
    let policy = ByName { to_copy: definitions_needed(from, &roots), copies: IdMap::default(), to_define: Vec::new() };
    let mut memo = Memo::default();
    let mut copier = Copier::new(from, to, &mut memo, policy);
    let copies = roots.into_iter().map(|root| copier.counterpart(root)).collect();
    while let Some((source, copy)) = copier.policy.to_define.pop() {
        let global = from.global(source).map_refs(&mut copier).with_name(copier.to.global(copy).name());
        copier.to.set_global(copy, global);
        if let Some(mut body) = from.body(source).cloned() {
            body.map_refs(&mut copier);
            copier.to.set_body(copy, body);
        }
    }
    list_compile_units(from, to, &memo);
    copies
}

/// The roots, and the targets of all aliases and ifuncs, which LLVM does not allow to be declarations.
fn definitions_needed(from: &Module, roots: &[GlobalId]) -> IdSet<GlobalId> {
    let mut targets = Reach::default();
    let is_indirect = |&id: &GlobalId| matches!(from.global(id).kind, GlobalKind::Alias(_) | GlobalKind::IFunc(_));
    from.globals().filter(is_indirect).for_each(|id| targets.scan(from, id));
    roots.iter().copied().chain(core::iter::from_fn(|| targets.pop())).collect()
}

struct ByName {
    /// The globals that are copied as definitions when they are met. Local globals, aliases and ifuncs always are,
    /// since they cannot be declarations.
    to_copy: IdSet<GlobalId>,
    copies: IdMap<GlobalId, Option<GlobalId>>,
    /// Globals of the source, each with the placeholder in the target that is still to get its contents.
    to_define: Vec<(GlobalId, GlobalId)>,
}

impl Policy for ByName {
    fn global(copier: &mut Copier<'_, Self>, global: GlobalId) -> Option<Value> {
        let (copy, ty) = (copier.counterpart(global), copier.ty(copier.from.global(global).pointer_type()));
        Some(copier.to.const_pointer_cast(copy.into(), ty))
    }
}

impl Copier<'_, ByName> {
    fn counterpart(&mut self, id: GlobalId) -> GlobalId {
        self.policy.copies[id].unwrap_or_else(|| {
            let copy = self.find_or_add(id);
            *self.policy.copies[id].insert(copy)
        })
    }

    fn find_or_add(&mut self, id: GlobalId) -> GlobalId {
        let source = *self.from.global(id);
        let (name, ty) = (self.string(source.name()), self.ty(source.value_type()));
        let is_local = source.linkage.is_local() || name.is_empty();
        let can_be_declared = !is_local && (source.is_function() || source.is_variable());
        let is_defined = !self.from.is_declaration(id) && (self.policy.to_copy.contains(id) || !can_be_declared);

        let namesake =
            self.to.global_named(name).filter(|&other| !is_local && !self.to.global(other).linkage.is_local());
        let can_complete = |&other: &GlobalId| {
            let global = self.to.global(other);
            self.to.is_declaration(other)
                && (global.value_type(), global.address_space()) == (ty, source.address_space())
        };
        let copy = match namesake.filter(|other| !is_defined || can_complete(other)) {
            Some(namesake) => namesake,
            None if is_defined => {
                self.to.add_global(Global::variable(name, ty).in_address_space(source.address_space()))
            }
            None => {
                let declaration = declaration_of(source).map_refs(self);
                self.to.add_global(declaration)
            }
        };
        self.policy.to_define.extend(is_defined.then_some((id, copy)));
        copy
    }
}

/// A function or a variable without the parts that only a definition may have.
fn declaration_of(global: Global) -> Global {
    let mut kind = global.kind;
    match &mut kind {
        GlobalKind::Function(function) => {
            (function.personality, function.prefix, function.prologue) = (None, None, None)
        }
        GlobalKind::Variable(variable) => variable.initializer = None,
        GlobalKind::Alias(_) | GlobalKind::IFunc(_) => {}
    }
    let linkage = if global.linkage == Linkage::ExternWeak { global.linkage } else { Linkage::External };
    Global { kind, linkage, comdat: None, attachments: crate::AttachmentsId::EMPTY, ..global }
}

/// LLVM drops debug info unless `!llvm.dbg.cu` lists every compile unit and a module flag gives the version.
fn list_compile_units(from: &Module, to: &mut Module, memo: &Memo) {
    const VERSION_FLAG: &str = "Debug Info Version";
    let units = from.metas().filter(|&id| from.node(id).is_some_and(|node| node.kind() == NodeKind::CompileUnit));
    let copies: Vec<_> = units.filter_map(|unit| memo.bound_meta(unit)).collect();
    if copies.is_empty() {
        return;
    }
    let list = to.intern_str("llvm.dbg.cu");
    to.named_metadata_mut(list).extend(copies);
    if let (Some(version), None) = (from.module_flag_int(VERSION_FLAG), to.module_flag(VERSION_FLAG)) {
        to.set_module_flag_int(FlagBehavior::Warning, VERSION_FLAG, version as u32);
    }
}
