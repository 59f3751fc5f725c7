//! Removes the ways to refer to a global that SPIR-V lacks: by an alias, through a cast, or as a function's address.

use alloc::vec::Vec;

use bitlathe_ir::{GlobalId, GlobalKind, IdMap, IdSet, InstId, Module, Op, Value};
use bitlathe_passes::Result;

use crate::refusal::Unwritable;

/// Replaces each alias by what it stands for. SPIR-V gives a definition only one name, so no alias is exported.
pub(super) fn resolve_aliases(module: &mut Module) -> Result<()> {
    let target_of = |module: &Module, global| match module.global(global).kind {
        GlobalKind::Alias(target) => target,
        _ => None,
    };
    let aliases: Vec<GlobalId> = module.globals().filter(|&global| target_of(module, global).is_some()).collect();
    let mut resolved = IdMap::<GlobalId, Option<Value>>::default();
    for &alias in &aliases {
        let (mut chain, mut end) = (Vec::new(), Value::from(alias));
        while let Some(link) = module.strip_pointer_casts(end).as_global()
            && let Some(next) = resolved[link].or_else(|| target_of(module, link))
        {
            if chain.len() > aliases.len() {
                return Err(Unwritable::new("the alias stands for itself").within(module, alias));
            }
            chain.push(link);
            end = next;
        }
        for link in chain {
            resolved[link] = Some(module.const_pointer_cast(end, module.global(link).pointer_type()));
        }
    }
    if !aliases.is_empty() {
        module.replace_globals(aliases.into_iter().filter_map(|alias| Some((alias, resolved[alias]?))));
    }
    Ok(())
}

/// Replaces by null the address that the literal of an OpenCL block holds, since SPIR-V has no function pointers.
///
/// Clang calls a block's function directly. Only device-side enqueue reads the address, and that is refused.
pub(super) fn drop_addresses_of_blocks(module: &mut Module) {
    const MARK: &[u8] = b"_block_invoke";
    let is_block = |&function: &GlobalId| {
        module.global(function).linkage.is_local()
            && module.global_name(function).windows(MARK.len()).any(|part| part == MARK)
    };
    let blocks: Vec<GlobalId> = module.functions().filter(is_block).collect();
    if blocks.is_empty() {
        return;
    }
    let calls = calls_of(module, &blocks);
    let nulls: Vec<_> = blocks.iter().map(|&it| (it, module.zero(module.global(it).pointer_type()))).collect();
    module.replace_globals(nulls);
    for (caller, call, callee) in calls {
        if let Some(body) = module.body_mut(caller) {
            body.operands_mut(call)[0] = callee.into();
        }
    }
}

/// The caller, the instruction and the callee of each direct call of one of the `callees`.
pub(super) fn calls_of(module: &Module, callees: &[GlobalId]) -> Vec<(GlobalId, InstId, GlobalId)> {
    let (wanted, mut calls) = (callees.iter().copied().collect::<IdSet<_>>(), Vec::new());
    for (caller, body) in module.bodies() {
        let all = body.insts().filter_map(|inst| Some((caller, inst, body.direct_callee(module, inst)?)));
        calls.extend(all.filter(|&(.., callee)| wanted.contains(callee)));
    }
    calls
}

/// Drops the casts around called functions, which linking leaves where two modules' typed pointers differ.
///
/// The arguments are checked against the function's parameters when the call is written.
pub(super) fn call_directly(module: &mut Module, function: GlobalId) {
    let Some(body) = module.body(function) else { return };
    let is_cast = |&inst: &_| matches!(body.inst(inst).op, Op::Call(_)) && body.operands(inst)[0].as_const().is_some();
    let calls = body.insts().filter(is_cast).filter_map(|call| Some((call, body.direct_callee(module, call)?)));
    for (call, callee) in calls.collect::<Vec<_>>() {
        if let Some(body) = module.body_mut(function) {
            body.operands_mut(call)[0] = callee.into();
        }
    }
}
