//! Calls: of functions, of builtins, and of the intrinsics that legalising leaves.

use bitlathe_ir::analysis::CallSite;
use bitlathe_ir::{Escaped, GlobalId, InstId, Intrinsic, TypeId};
use hashbrown::HashMap;
use hashbrown::hash_map::Entry;
use smallvec::SmallVec;
use spirv::{LinkageType, Op, Word};

use super::memory;
use super::signatures::{CallTree, WrittenFunction, start_function};
use crate::assembler::{SpirvType, SpirvValue};
use crate::builtins::{self, BuiltinFunction};
use crate::context::{FunctionEmitter, ModuleEmitter};
use crate::refusal::{Unwritable, Written, literal_name, refuse};

/// What a call of each function becomes. A declaration is looked at when it is first called.
#[derive(Default)]
pub(super) struct CallTargets(HashMap<GlobalId, CallTarget>);

enum CallTarget {
    Function(WrittenFunction),
    Builtin(BuiltinFunction),
    Copy,
    /// An intrinsic that needs no code. If it has a result, only other such intrinsics use that.
    Nothing,
}

impl CallTargets {
    pub(super) fn define(&mut self, function: GlobalId, written: WrittenFunction) {
        self.0.insert(function, CallTarget::Function(written));
    }

    fn get(&mut self, shared: &mut ModuleEmitter<'_>, callee: GlobalId) -> Written<&CallTarget> {
        Ok(match self.0.entry(callee) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(declaration(shared, callee)?),
        })
    }
}

fn declaration(shared: &mut ModuleEmitter<'_>, callee: GlobalId) -> Written<CallTarget> {
    let (module, name) = (shared.module, shared.module.global_name(callee));
    match module.intrinsic(callee) {
        Some(Intrinsic::MEMCPY | Intrinsic::MEMCPY_INLINE) => return Ok(CallTarget::Copy),
        // Every stack allocation has a fixed size, so there is no stack to restore.
        Some(Intrinsic::STACKSAVE | Intrinsic::STACKRESTORE) => return Ok(CallTarget::Nothing),
        _ if name.starts_with(b"llvm.experimental.convergence.") => return Ok(CallTarget::Nothing),
        _ if name.starts_with(b"llvm.dbg.") => return Ok(CallTarget::Nothing),
        _ => {}
    }
    if let Some(builtin) = builtins::recognize(module, callee)? {
        return Ok(CallTarget::Builtin(builtin));
    }
    if module.is_intrinsic(callee) {
        refuse!("SPIR-V has nothing for the intrinsic @{}", Escaped(name));
    }
    let mut import = start_function(shared, callee).map_err(|reason| reason.in_call_of(module, callee))?;
    shared.out.imports.push(Op::FunctionEnd, &[], &[]);
    shared.out.link(import.id, literal_name(name)?, LinkageType::Import);
    // Its code is not known, so it may have a sum that must stay exact.
    import.call_tree.forbids_contraction = true;
    Ok(CallTarget::Function(import))
}

pub(super) fn call(
    emitter: &mut FunctionEmitter<'_, '_>,
    targets: &mut CallTargets,
    call_tree: &mut CallTree,
    inst: InstId,
) -> Written<Option<SpirvValue>> {
    let (module, body) = (emitter.module, emitter.body);
    let (Some(site), ty) = (body.as_call(module, inst), body.inst(inst).ty) else { refuse!("a call is malformed") };
    let Some(callee) = site.callee.as_global().filter(|&callee| module.global(callee).is_function()) else {
        refuse!("SPIR-V has no {}", if site.is_inline_asm() { "inline assembly" } else { "indirect calls" })
    };
    let in_call = |reason: Unwritable| reason.in_call_of(module, callee);
    let result = match targets.get(emitter.shared, callee)? {
        CallTarget::Function(function) => Some(call_function(emitter, function, call_tree, site).map_err(in_call)?),
        CallTarget::Builtin(builtin) => builtins::emit_call(emitter, builtin, inst, site.args)?,
        CallTarget::Copy => memory::copy(emitter, site).map(|()| None)?,
        CallTarget::Nothing if module.address_space(ty).is_some() => Some(emitter.shared.undefined(ty)?),
        CallTarget::Nothing => return Ok(None),
    };
    if ty == TypeId::VOID {
        return Ok(None);
    }
    let wanted = emitter.ty(ty)?;
    let fits = |result: &SpirvValue| match [result.ty, wanted].map(|ty| emitter.shared.out.type_of_id(ty)) {
        [SpirvType::Pointer(found, _), SpirvType::Pointer(wanted, _)] => found == wanted,
        _ => result.ty == wanted,
    };
    result.filter(fits).map(Some).ok_or_else(|| in_call(Unwritable::new("the call expects another type of result")))
}

fn call_function(
    emitter: &mut FunctionEmitter<'_, '_>,
    function: &WrittenFunction,
    call_tree: &mut CallTree,
    site: CallSite<'_>,
) -> Written<SpirvValue> {
    if site.args.len() != function.params.len() {
        refuse!("it passes {} arguments for {} parameters", site.args.len(), function.params.len());
    }
    let mut operands = SmallVec::<[Word; 8]>::from_slice(&[function.id]);
    for (&argument, param) in site.args.iter().zip(&function.params) {
        let argument = emitter.operand(argument)?;
        operands.push(emitter.convert(argument, param.ty)?.id);
    }
    call_tree.forbids_contraction |= function.call_tree.forbids_contraction;
    for variable in &function.call_tree.builtin_variables {
        if !emitter.builtin_variables.contains(variable) {
            emitter.builtin_variables.push(*variable);
        }
    }
    Ok(emitter.emit(Op::FunctionCall, function.result, &operands))
}
