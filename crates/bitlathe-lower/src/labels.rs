//! `callbr`, which has a `!` constraint for each label where it used to pass the label's address.

use alloc::vec::Vec;

use bitlathe_ir::{
    Body, Call, CallForm, Const, GlobalId, IdSet, InlineAsm, InstId, Module, Op, Signature, Type, TypeId, Value,
};
use bitlathe_passes::Result;

use crate::refusal::require;
use crate::release::Ability;

pub(crate) fn pass_addresses(module: &mut Module) -> Result<()> {
    module.change_all_insts(|module, function, body, inst| match body.inst(inst).op {
        Op::Call(call @ Call { form: CallForm::CallBr(_), .. }) => lower_one(module, function, body, inst, call),
        _ => Ok(()),
    })
}

fn lower_one(module: &mut Module, function: GlobalId, body: &mut Body, inst: InstId, call: Call) -> Result<()> {
    let require = |ability: Ability, construct| require(module, Some(function), ability.since(), construct);
    let Some(Const::InlineAsm(asm)) = body.operands(inst).first().and_then(|&callee| module.as_constant(callee)) else {
        return require(Ability::CallBrOfIntrinsics, "`callbr` of an intrinsic");
    };
    if !module.str(asm.constraints).contains(&b'!') {
        return Ok(());
    }
    if body.inst(inst).ty != TypeId::VOID {
        require(Ability::OutputsAtLabels, "`callbr` with outputs")?;
    }
    if !Ability::LabelConstraints.is_in(module.dialect().release()) {
        let mut seen = IdSet::default();
        if !body.operands(inst).iter().filter_map(|operand| operand.as_block()).all(|target| seen.insert(target)) {
            require(Ability::LabelConstraints, "`callbr` that names a block twice")?;
        }
        append_addresses(module, function, body, inst, call, asm);
    }
    Ok(())
}

/// The constraints of labels follow those of all inputs, so each operand keeps its number in the assembly.
fn append_addresses(
    module: &mut Module,
    function: GlobalId,
    body: &mut Body,
    inst: InstId,
    mut call: Call,
    mut asm: InlineAsm,
) -> Option<()> {
    let (all, old) = (module.call_operands(&call, body.operands(inst))?, module.signature(call.signature)?);
    let (result, mut params, variadic) = (old.result, old.params.to_vec(), old.variadic);
    let (mut args, rest): (Vec<Value>, _) = (all.args.to_vec(), [all.bundled, all.successors].concat());
    let pointer = module.pointer_type(TypeId::I8, module.global(function).address_space());
    for label in all.successors.get(1..)? {
        args.push(module.intern_const(pointer, Const::BlockAddress(function, label.as_block()?)));
        params.push(pointer);
    }
    let constraints = module.str(asm.constraints).split(|&byte| byte == b',');
    let constraints: Vec<&[u8]> = constraints.map(|it| if it.starts_with(b"!") { b"X" } else { it }).collect();
    asm.constraints = module.intern_str(constraints.join(&b','));
    call.signature = module.intern_type(Type::Function(Signature { result, params: &params, variadic }));
    asm.signature = call.signature;
    let callee_type = module.pointer_type(call.signature, 0);
    let callee = module.intern_const(callee_type, Const::InlineAsm(asm));
    body.inst_mut(inst).op = Op::Call(call);
    body.set_operands(inst, &[&[callee][..], &args, &rest].concat());
    Some(())
}
