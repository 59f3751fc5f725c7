//! Calls of inline assembly, and of the intrinsics that must be told a pointee.

use alloc::borrow::Cow;
use alloc::vec::Vec;

use bitlathe_ir::{
    Body, Call, CallForm, Const, GlobalId, InlineAsm, InstId, Module, Op, Pointers, Signature, Type, Value,
};

use super::release::Change;
use crate::raise::pointees::annotate_call;

fn any_assembly(module: &Module, is_wanted: impl Fn(InlineAsm) -> bool) -> bool {
    module.constants().any(|id| matches!(module.constant(id), Const::InlineAsm(asm) if is_wanted(asm)))
}

fn each_inst(module: &mut Module, mut change: impl FnMut(&mut Module, &mut Body, InstId)) {
    for function in module.functions().collect::<Vec<_>>() {
        let Some(mut body) = module.take_body(function) else { continue };
        body.insts().collect::<Vec<_>>().into_iter().for_each(|inst| change(module, &mut body, inst));
        module.set_body(function, body);
    }
}

pub(super) fn name_element_types(module: &mut Cow<'_, Module>) {
    let may_need_one = |id: GlobalId| {
        let starts = ["llvm.aarch64.", "llvm.arm.", "llvm.preserve."];
        starts.iter().any(|start| module.global_name(id).starts_with(start.as_bytes()))
    };
    let is_indirect = |asm: InlineAsm| module.str(asm.constraints).contains(&b'*');
    let dialect = module.dialect();
    if dialect.pointers() == Pointers::Typed
        && (module.functions().any(may_need_one) || any_assembly(module, is_indirect))
    {
        each_inst(module.to_mut(), |module, body, inst| annotate_call(module, body, inst, dialect.release()));
    }
}

pub(super) fn use_label_constraints(module: &mut Cow<'_, Module>) {
    let has_addresses = || module.constants().any(|id| matches!(module.constant(id), Const::BlockAddress(..)));
    if Change::LabelConstraints.is_in(module.dialect().release()) && has_addresses() && any_assembly(module, |_| true) {
        each_inst(module.to_mut(), |module, body, inst| _ = replace_addresses(module, body, inst));
    }
}

/// Changes an old `callbr`, whose last arguments are the addresses of its labels. Gives nothing for any other.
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

/// Puts a `!` before each constraint that takes an argument, after the first `kept`.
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
