//! `callbr`, which used to pass the address of each of its labels, and now has a `!` constraint for each.

use alloc::vec::Vec;

use bitlathe_ir::{Body, Call, CallForm, Const, GlobalId, InstId, Module, Op, Release, Signature, Source, Type, Value};

use super::state::Raising;
use crate::Result;

pub(super) fn any_may_pass_addresses(module: &Module, _: Release) -> bool {
    module.constants().any(|id| matches!(module.constant(id), Const::BlockAddress(..)))
        && module.constants().any(|id| matches!(module.constant(id), Const::InlineAsm(_)))
}

pub(super) fn use_label_constraints(_: &mut Raising, source: &mut dyn Source, id: GlobalId) -> Result<()> {
    source.module_mut().change_insts_of(id, |module, body, inst| _ = replace_addresses(module, body, inst));
    Ok(())
}

/// Converts a `callbr` whose last arguments are the addresses of its labels. Returns `None` for any other instruction.
fn replace_addresses(module: &mut Module, body: &mut Body, inst: InstId) -> Option<()> {
    let Op::Call(call @ Call { form: CallForm::CallBr(labels @ 1..), .. }) = body.inst(inst).op else { return None };
    let operands = module.call_operands(&call, body.operands(inst))?;
    let Const::InlineAsm(asm) = module.as_constant(operands.callee)? else { return None };
    let kept = operands.args.len().checked_sub(labels.into())?;
    let is_address = |&arg: &Value| matches!(module.as_constant(arg), Some(Const::BlockAddress(..)));
    if module.str(asm.constraints).contains(&b'!') || !operands.args[kept..].iter().all(is_address) {
        return None;
    }
    let constraints = mark_labels(module.str(asm.constraints), kept);
    let old = module.signature(call.signature)?;
    let (result, params, variadic) = (old.result, old.params.get(..kept)?.to_vec(), old.variadic);

    let signature = module.intern_type(Type::Function(Signature { result, params: &params, variadic }));
    let (mut asm, pointer) = (asm, module.pointer_type(signature, 0));
    (asm.signature, asm.constraints) = (signature, module.intern_str(constraints));
    let mut operands = body.operands(inst).to_vec();
    operands[0] = module.intern_const(pointer, Const::InlineAsm(asm));
    operands.drain(1 + kept..1 + kept + usize::from(labels));
    body.set_operands(inst, &operands);
    let mut call = call;
    call.signature = signature;
    body.inst_mut(inst).op = Op::Call(call);
    Some(())
}

/// Puts a `!` before each constraint that takes an argument, except for the first `kept` of those.
fn mark_labels(constraints: &[u8], kept: usize) -> Vec<u8> {
    let (mut marked, mut arguments) = (Vec::new(), 0);
    for constraint in constraints.split_inclusive(|&byte| byte == b',') {
        let has_argument = constraint.starts_with(b"=*") || !matches!(constraint, [b'=' | b'~', ..]);
        arguments += usize::from(has_argument);
        marked.extend((has_argument && arguments > kept).then_some(b'!'));
        marked.extend(constraint);
    }
    marked
}
