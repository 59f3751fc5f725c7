//! Splits a module by symbol, as `llvm-extract` does: the two halves link back together.

use alloc::vec::Vec;

use bitlathe_ir::{
    AttachmentsId, CastOp, Const, Escaped, Flags, Global, GlobalId, GlobalKind, IdMap, IdSet, Linkage, Module, Op,
    TypeId, Visibility,
};

use super::debug_info::strip_dead_debug_info;
use crate::comdats::base;
use crate::{Error, Result, eliminate_dead_globals, strip_dead_prototypes};

/// How to [`extract`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ExtractOptions {
    /// Keep everything but the chosen definitions.
    pub delete: bool,
    /// Also choose the functions that chosen ones call directly, and so on.
    pub recursive: bool,
    /// Keep the initializer of every constant.
    pub keep_constant_initializers: bool,
}

/// Keeps the `chosen` definitions and makes declarations of the others, or the reverse.
///
/// So that the two halves can find each other, local symbols become external and hidden, and `linkonce` becomes `weak`.
/// Declarations and debug info that nothing uses any more are deleted.
///
/// # Errors
/// If an alias or ifunc would stay without the definition of its target. The module is then unchanged.
pub fn extract(module: &mut Module, chosen: &[GlobalId], options: &ExtractOptions) -> Result<()> {
    let chosen = if options.recursive { with_callees(module, chosen) } else { chosen.iter().copied().collect() };
    let loses_definition = |&id: &GlobalId| {
        let is_constant = module.global(id).as_variable().is_some_and(|variable| variable.constant);
        let is_spared = module.is_declaration(id) || (is_constant && options.keep_constant_initializers);
        chosen.contains(id) == options.delete && !is_spared
    };
    let removed: IdSet<GlobalId> = module.globals().filter(loses_definition).collect();
    check_aliases(module, &removed)?;

    // llvm-extract makes a new declaration for each alias and then for each ifunc, so those come last in its output.
    let mut ranks = IdMap::<GlobalId, u8>::default();
    for id in module.globals().collect::<Vec<_>>() {
        export(module.global_mut(id));
        if removed.contains(id) {
            ranks[id] = match module.global(id).kind {
                GlobalKind::Alias(_) => 1,
                GlobalKind::IFunc(_) => 2,
                _ => 0,
            };
            make_declaration(module, id);
        }
    }
    module.sort_globals_by_key(|id| ranks[id]);
    replace_lost_block_addresses(module, &removed)?;
    if !options.delete {
        module.header_mut().clear_asm();
        eliminate_dead_globals(module);
    }
    strip_dead_debug_info(module);
    strip_dead_prototypes(module);
    Ok(())
}

/// The `roots` and every function that they call, at any depth. As in LLVM, a call through a cast or with another
/// signature is not followed.
fn with_callees(module: &Module, roots: &[GlobalId]) -> IdSet<GlobalId> {
    let (mut found, mut pending) = (IdSet::default(), roots.to_vec());
    while let Some(function) = pending.pop() {
        let Some(body) = found.insert(function).then(|| module.body(function)).flatten() else { continue };
        let callees = body.insts().filter_map(|inst| body.as_call(module, inst)?.function());
        pending.extend(callees.filter(|&callee| module.body(callee).is_some()));
    }
    found
}

/// Refuses to keep an alias or an ifunc whose target is to be `removed`, since neither may point at a declaration.
fn check_aliases(module: &Module, removed: &IdSet<GlobalId>) -> Result<()> {
    for alias in module.globals().filter(|&id| !removed.contains(id)) {
        if let GlobalKind::Alias(Some(target)) | GlobalKind::IFunc(Some(target)) = module.global(alias).kind
            && let Some(target) = base(module, target).filter(|&target| removed.contains(target))
        {
            let target = Escaped(module.global_name(target));
            let reason = format_args!("it cannot be parted from its target @{target}; choose both or neither");
            return Err(Error::refused("extract", module.global_name(alias), reason));
        }
    }
    Ok(())
}

/// Gives a global a linkage under which the other half of the module can link to it.
fn export(global: &mut Global) {
    global.linkage = match global.linkage {
        Linkage::Internal | Linkage::Private => {
            global.visibility = Visibility::Hidden;
            global.dso_local = true;
            Linkage::External
        }
        Linkage::LinkOnce => Linkage::Weak,
        Linkage::LinkOnceOdr => Linkage::WeakOdr,
        other => other,
    };
}

fn make_declaration(module: &mut Module, id: GlobalId) {
    module.take_body(id);
    let mut global = *module.global(id);
    match &mut global.kind {
        GlobalKind::Variable(variable) => variable.initializer = None,
        GlobalKind::Function(function) => {
            (function.personality, function.prefix, function.prologue) = (None, None, None);
            global.attachments = AttachmentsId::EMPTY;
        }
        _ => {
            let (alias, ty) = (global, global.value_type());
            let declare = if module.signature(ty).is_some() { Global::function } else { Global::variable };
            global = declare(alias.name(), ty).in_address_space(alias.address_space());
            global.thread_local = alias.thread_local.filter(|_| global.is_variable());
        }
    }
    global.linkage = Linkage::External;
    global.comdat = None;
    module.set_global(id, global);
}

/// As in LLVM, the address of a block that no longer exists becomes `inttoptr (i32 1)`.
fn replace_lost_block_addresses(module: &mut Module, removed: &IdSet<GlobalId>) -> Result<()> {
    let is_lost = |module: &Module, id| matches!(module.constant(id), Const::BlockAddress(function, _) if removed.contains(function));
    module.rewrite_constants(is_lost, |module, ty, _| {
        let one = module.int(TypeId::I32, 1);
        Ok(module.intern_const(ty, Const::Expr(Op::Cast(CastOp::IntToPtr, Flags::empty()), &[one])))
    })
}
