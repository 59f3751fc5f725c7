//! `nvvm-reflect`: libdevice's questions about the target get their answers, and the code for other targets goes.

mod fold;
mod propagate;

use alloc::vec::Vec;

use bitlathe_ir::edit::Editor;
use bitlathe_ir::{BlockId, Body, CastOp, Const, GlobalId, InstId, Module, Op, Value};
use hashbrown::HashSet;

use super::symbols::{DirectCall, delete_unused_declarations, direct_calls, find_function};
use crate::{Error, Result};
use propagate::Known;

const NAMES: [&str; 3] = ["__nvvm_reflect", "__nvvm_reflect_ocl", "llvm.nvvm.reflect"];

/// Real code has at most three casts around a key. Unreachable code can have a circle of them.
const MAX_CASTS: usize = 64;

/// Replaces each `__nvvm_reflect("KEY")` by the value given for KEY, or by 0.
///
/// The integer arithmetic, comparisons and branches that depend on it are folded, and blocks that can no longer be
/// reached are deleted. Of several values for one key, the last counts.
///
/// # Errors
/// If the argument of a call is not a constant string, or its result is not an integer of up to 64 bits.
pub fn nvvm_reflect(module: &mut Module, values: &[(&[u8], i64)]) -> Result<()> {
    let reflects: Vec<GlobalId> = NAMES.iter().filter_map(|name| find_function(module, name)).collect();
    if reflects.is_empty() {
        return Ok(());
    }
    let mut answered = Vec::new();
    for (function, calls) in direct_calls(module, |callee| reflects.contains(&callee)) {
        let Some(body) = module.body(function) else { continue };
        let answers = calls.into_iter().map(|call| Ok((call.inst, answer(module, body, call, values)?)));
        answered.push((function, answers.collect::<Result<Vec<_>>>()?));
    }

    let as_block_address = |id| match module.constant(id) {
        Const::BlockAddress(function, block) => Some((function, block)),
        _ => None,
    };
    let addressed: HashSet<(GlobalId, BlockId)> = module.constants().filter_map(as_block_address).collect();
    for (function, answers) in answered {
        module.edit(function, |editor| {
            let known = Known::propagate(editor, &answers);
            let insts: Vec<InstId> = editor.body().insts().collect();
            insts.into_iter().for_each(|inst| simplify(editor, &known, inst));
            editor.erase_unreachable_blocks(|block| addressed.contains(&(function, block)));
        });
    }
    delete_unused_declarations(module, reflects);
    Ok(())
}

fn answer(module: &Module, body: &Body, call: DirectCall, values: &[(&[u8], i64)]) -> Result<u64> {
    let refusal = |reason| Error::refused("nvvm-reflect", module.global_name(call.callee), reason);
    let Some(bits @ 1..=64) = module.int_bits(body.inst(call.inst).ty) else {
        return Err(refusal("its result must be an integer of up to 64 bits"));
    };
    let key =
        key(module, body, call.inst).ok_or_else(|| refusal("a call must have one argument, a constant string"))?;
    let value = values.iter().rfind(|(name, _)| *name == key).map_or(0, |&(_, value)| value);
    let fits = (-1 << (bits - 1)..1 << bits).contains(&i128::from(value));
    fits.then_some(value as u64).ok_or_else(|| refusal("an answer is too large for its result"))
}

/// The C string that a call's argument points to.
fn key<'m>(module: &'m Module, body: &Body, call: InstId) -> Option<&'m [u8]> {
    let &[argument] = body.call_args(module, call) else { return None };
    let forms = core::iter::successors(Some(argument), |&pointer| uncast(module, body, pointer.as_inst()?));
    let string = module.global(module.strip_pointer_casts(forms.take(MAX_CASTS).last()?).as_global()?);
    match module.as_constant(string.as_variable()?.initializer?)? {
        Const::Data(bytes) => module.str(bytes).strip_suffix(b"\0"),
        Const::Zero => Some(b""),
        _ => None,
    }
}

/// The pointer that an instruction only casts. Before CUDA 7, an intrinsic did that.
fn uncast(module: &Module, body: &Body, inst: InstId) -> Option<Value> {
    let is_conversion = |callee| module.global_name(callee).starts_with(b"llvm.nvvm.ptr.");
    match (body.inst(inst).op, body.operands(inst)) {
        (Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast, _), &[pointer]) => Some(pointer),
        (Op::Gep(_), [base, indices @ ..]) => indices.iter().all(|&index| module.is_zero(index)).then_some(*base),
        (Op::Call(_), &[callee, pointer]) => callee.as_global().is_some_and(is_conversion).then_some(pointer),
        _ => None,
    }
}

/// Replaces an instruction by what is known of it.
fn simplify(editor: &mut Editor<'_>, known: &Known, inst: InstId) {
    let ty = editor.body().inst(inst).ty;
    if let Some(number) = known.number(inst) {
        let constant = editor.module_mut().int(ty, number);
        editor.replace(inst, constant);
    } else if let Some(position) = known.choice(inst) {
        let chosen = editor.body().operands(inst)[position];
        if editor.body().inst(inst).op.is_terminator() {
            editor.inst_mut(inst).op = Op::Br;
            editor.set_operands(inst, &[chosen]);
            // Its branch weights were for more than one target.
            let (weights, attachments) = (editor.module_mut().intern_str("prof"), editor.body().inst(inst).attachments);
            editor.inst_mut(inst).attachments = editor.module_mut().with_attachment(attachments, weights, None);
        } else {
            editor.replace(inst, chosen);
        }
    }
}
