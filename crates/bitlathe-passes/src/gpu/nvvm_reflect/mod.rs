//! `nvvm-reflect`: libdevice's questions about the target get their answers, and the code for other targets goes.

use alloc::vec::Vec;

use bitlathe_ir::edit::AddressedBlocks;
use bitlathe_ir::fold::Propagation;
use bitlathe_ir::{Body, Const, GlobalId, InstId, Module, Op, Value};

use super::symbols::{DirectCall, delete_unused_declarations, direct_calls, find_function};
use crate::{Error, Result};

const NAMES: [&str; 3] = ["__nvvm_reflect", "__nvvm_reflect_ocl", "llvm.nvvm.reflect"];

/// How many casts around a key are looked through. Real code has at most three, but in unreachable code a cast can be
/// its own operand.
const MAX_CASTS: usize = 64;

/// Replaces each `__nvvm_reflect("KEY")` by the value given for KEY, or by 0.
///
/// Of several values for one key, the last counts. Unless it is given, `__CUDA_FTZ` is the value of the module flag
/// `nvvm-reflect-ftz`, in which Clang records whether denormal numbers are to be flushed to zero.
///
/// The integer arithmetic, comparisons and branches that depend on an answer are folded, and blocks that can no longer
/// be reached are deleted. That happens in `optnone` functions too, because a back end cannot compile the code that is
/// meant for other GPUs. Nothing else is optimised.
///
/// # Errors
/// If the argument of a call is not a constant string, or its result is not an integer of up to 64 bits.
pub fn nvvm_reflect(module: &mut Module, values: &[(&[u8], i64)]) -> Result<()> {
    let reflects: Vec<GlobalId> = NAMES.iter().filter_map(|name| find_function(module, name)).collect();
    if reflects.is_empty() {
        return Ok(());
    }
    let flushes = module.module_flag_int("nvvm-reflect-ftz").map(|flag| (&b"__CUDA_FTZ"[..], flag as i64));
    let values: Vec<_> = flushes.into_iter().chain(values.iter().copied()).collect();
    let mut answered = Vec::new();
    for (function, calls) in direct_calls(module, |callee| reflects.contains(&callee)) {
        let Some(body) = module.body(function) else { continue };
        let answers = calls.into_iter().map(|call| Ok((call.inst, answer(module, body, call, &values)?)));
        answered.push((function, answers.collect::<Result<Vec<_>>>()?));
    }

    let addressed = AddressedBlocks::of(module);
    for (function, answers) in answered {
        module.edit(function, |editor| {
            let as_constant = |(call, answer)| {
                let ty = editor.body().inst(call).ty;
                (call, editor.module_mut().int(ty, answer))
            };
            let answers: Vec<(InstId, Value)> = answers.into_iter().map(as_constant).collect();
            Propagation::solve_from(editor, &answers).apply(editor, &addressed);
        });
    }
    delete_unused_declarations(module, &reflects);
    Ok(())
}

/// The number that one call yields.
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

/// The operand of an instruction that only casts a pointer. Before CUDA 7, `llvm.nvvm.ptr.*` stood for `addrspacecast`.
fn uncast(module: &Module, body: &Body, inst: InstId) -> Option<Value> {
    let is_conversion = |callee| module.global_name(callee).starts_with(b"llvm.nvvm.ptr.");
    match (body.inst(inst).op, body.operands(inst)) {
        (Op::Call(_), &[callee, pointer]) => callee.as_global().is_some_and(is_conversion).then_some(pointer),
        _ => body.uncast(module, inst),
    }
}
