//! AMDGPU's square roots, exponentials and logarithms, whose generic intrinsics were once bare hardware instructions.
//!
//! When the back end began to refine those, the bare instructions got intrinsics of their own.

use alloc::vec::Vec;

use bitlathe_ir::edit::{Editor, GrowthBudget};
use bitlathe_ir::{
    BinOp, Body, CastOp, Const, Escaped, Flags, FloatPredicate, InstId, Intrinsic as I, Limits, Module, Release,
    TypeId, Value,
};
use bitlathe_passes::{Result, Warning, WarningKind};

use crate::intrinsics::rename_or_merge;
use crate::release::Ability;

/// Each intrinsic for a bare instruction, and the generic one that used to be compiled to that instruction.
const BARE_INSTRUCTIONS: [(&str, &str); 4] = [
    ("llvm.amdgcn.exp2.f16", "llvm.exp2.f16"),
    ("llvm.amdgcn.exp2.f32", "llvm.exp2.f32"),
    ("llvm.amdgcn.log.f16", "llvm.log2.f16"),
    ("llvm.amdgcn.log.f32", "llvm.log2.f32"),
];

/// About how many instructions refining one square root adds.
const REFINEMENT_SIZE: u64 = 32;

pub(crate) fn lower(module: &mut Module, from: Release, limits: &Limits, warnings: &mut Vec<Warning>) -> Result<()> {
    let release = module.dialect().release();
    let is_lost = |ability: Ability| ability.is_lost(from, release);
    if Ability::AccurateAmdgpuFloatRoots.is_in(release) {
        return Ok(());
    }
    let loses_accuracy = |body: &Body, inst| match exact_call(module, body, inst) {
        Some((I::SQRT, TypeId::FLOAT)) => is_lost(Ability::AccurateAmdgpuFloatRoots),
        Some((I::EXP | I::EXP2 | I::LOG | I::LOG2 | I::LOG10, TypeId::FLOAT)) => is_lost(Ability::AccurateAmdgpuMath),
        _ => false,
    };
    if let Some((function, _)) = module.bodies().find(|(_, body)| body.insts().any(|inst| loses_accuracy(body, inst))) {
        let message = format_args!(
            "LLVM {release} computes a root, power or logarithm of a `float`, as in @{}, less accurately, and \
             flushes denormal numbers in it",
            Escaped(module.global_name(function))
        );
        warnings.push(Warning::new(WarningKind::Lowered, message));
    }
    if !is_lost(Ability::AccurateAmdgpuMath) {
        return Ok(());
    }
    let is_rough =
        |module: &Module, body: &Body, inst| exact_call(module, body, inst) == Some((I::SQRT, TypeId::DOUBLE));
    let mut budget = GrowthBudget::new(limits);
    module.rewrite_insts(is_rough, |editor, inst| {
        let lanes = editor.module().vector_len(editor.body().inst(inst).ty).map_or(0, |(lanes, _)| lanes.into());
        budget.spend(REFINEMENT_SIZE + lanes).map(|()| refined_root(editor, inst))
    })?;
    let renames = BARE_INSTRUCTIONS.map(|(bare, generic)| Some((module.find_global(bare)?, generic.into())));
    rename_or_merge(module, renames.into_iter().flatten());
    Ok(())
}

/// The generic intrinsic that an instruction calls without allowing an approximation, and the type of a lane.
fn exact_call(module: &Module, body: &Body, inst: InstId) -> Option<(I, TypeId)> {
    let call = body.inst(inst);
    let callee = body.direct_callee(module, inst).filter(|_| !call.op.flags().contains(Flags::AFN))?;
    Some((module.intrinsic(callee)?, module.scalar_type(call.ty)))
}

/// The hardware's root of a `double` has only the precision of a `float`. Each step of Newton's method doubles that.
fn refined_root(editor: &mut Editor<'_>, inst: InstId) -> Option<Value> {
    let (ty, square) = (editor.body().inst(inst).ty, *editor.body().call_args(editor.module(), inst).first()?);
    let [zero, half, one, infinity] = [0.0, 0.5, 1.0, f64::INFINITY].map(f64::to_bits);
    let [tiny, up, down] = [-767, 256, -128].map(|exponent: i64| ((exponent + 1023) as u64) << 52);
    let [zero, half, one, infinity, tiny, up, down] = [zero, half, one, infinity, tiny, up, down]
        .map(|bits| editor.module_mut().intern_const(ty, Const::Float([bits, 0])));
    let int = editor.module_mut().shaped_like(ty, TypeId::I64);
    let lowest_bit = editor.module_mut().intern_const(int, Const::Int(1));
    let mut build = editor.before(inst);
    // The remainder of a tiny number would be denormal, and so inexact.
    let is_tiny = build.fcmp(FloatPredicate::Olt, square, tiny);
    let [before, after] = [up, down].map(|factor| build.select(is_tiny, factor, one));
    let scaled = build.binary(BinOp::FMul, square, before);
    let mut root = build.call_intrinsic(I::SQRT, &[ty], &[scaled]).ok()?;
    for _ in 0..2 {
        let (negated, slope) = (build.binary(BinOp::FSub, zero, root), build.binary(BinOp::FDiv, half, root));
        let remainder = build.call_intrinsic(I::FMA, &[ty], &[negated, root, scaled]).ok()?;
        root = build.call_intrinsic(I::FMA, &[ty], &[remainder, slope, root]).ok()?;
    }
    // By Tuckerman's test, the root is the nearest if the square lies between its products with its two neighbours.
    let (bits, negated) = (build.cast(CastOp::BitCast, root, int), build.binary(BinOp::FSub, zero, root));
    for (step, is_closer) in [(BinOp::Sub, FloatPredicate::Ole), (BinOp::Add, FloatPredicate::Ogt)] {
        let neighbour = build.binary(step, bits, lowest_bit);
        let neighbour = build.cast(CastOp::BitCast, neighbour, ty);
        let remainder = build.call_intrinsic(I::FMA, &[ty], &[negated, neighbour, scaled]).ok()?;
        let is_closer = build.fcmp(is_closer, remainder, zero);
        root = build.select(is_closer, neighbour, root);
    }
    let root = build.binary(BinOp::FMul, root, after);
    let [is_zero, is_infinite] = [zero, infinity].map(|special| build.fcmp(FloatPredicate::Oeq, square, special));
    let is_own_root = build.binary(BinOp::Or, is_zero, is_infinite);
    Some(build.select(is_own_root, square, root))
}
