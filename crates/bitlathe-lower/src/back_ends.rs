//! Refusing the operations that a release's verifier takes and its back ends abort on.

use bitlathe_ir::{BinOp, Body, CastOp, FloatKind, InstId, Module, Op, Release, TypeId};
use bitlathe_passes::{Result, Triple};

use crate::refusal::require;
use crate::release::Ability;

/// How an architecture's name starts, the first release that loads and stores `bfloat` for it, and the first that computes with it.
const BFLOAT_SINCE: [(&str, u8, u8); 6] =
    [("aarch64", 11, 19), ("amdg", 16, 16), ("arm", 11, 19), ("nvptx", 15, 17), ("riscv", 16, 17), ("", 15, 15)];

/// The runtime library divides and converts integers up to this width.
const WIDEST_IN_LIBRARY: u32 = 128;

pub(crate) fn refuse_what_aborts(module: &Module) -> Result<()> {
    refuse_narrow_exchanges(module)?;
    refuse_rare_types(module)
}

fn refuse_narrow_exchanges(module: &Module) -> Result<()> {
    let ability = match () {
        () if Triple::of(module).is_nvptx() => Ability::NarrowPtxAtomics,
        () if Triple::of(module).is_amdgpu() => Ability::NarrowAmdgpuAtomics,
        () => return Ok(()),
    };
    if ability.is_in(module.dialect().release()) {
        return Ok(());
    }
    for (function, body) in module.bodies() {
        let is_narrow = |inst| involves(module, body, inst, |_, ty| matches!(ty, TypeId::I8 | TypeId::I16));
        if body.insts().any(|inst| matches!(body.inst(inst).op, Op::CmpXchg(_)) && is_narrow(inst)) {
            require(module, Some(function), ability.since(), "an atomic operation on 8 or 16 bits")?;
        }
    }
    Ok(())
}

fn refuse_rare_types(module: &Module) -> Result<()> {
    let is_rare = |ty| is_bfloat(module, ty) || is_huge(module, ty);
    let row = BFLOAT_SINCE.into_iter().find(|row| Triple::of(module).is_any(&[row.0]));
    let Some((_, moved, computed)) = row.filter(|_| module.types().any(is_rare)) else { return Ok(()) };
    for (function, body) in module.bodies() {
        for inst in body.insts() {
            let (first, construct) = match body.inst(inst).op {
                op if needs_library(op) && involves(module, body, inst, is_huge) => {
                    (Ability::HugeIntegerArithmetic.since(), "dividing or converting an integer of more than 128 bits")
                }
                _ if !involves(module, body, inst, is_bfloat) => continue,
                Op::Load(_) | Op::Store(_) | Op::Call(_) | Op::Ret => (Release::major(moved), "a value of `bfloat`"),
                Op::Cast(CastOp::BitCast, _) => continue,
                Op::Binary(..) | Op::FNeg(_) | Op::FCmp(..) | Op::Cast(..) => {
                    (Release::major(computed), "arithmetic on `bfloat`")
                }
                _ => continue,
            };
            require(module, Some(function), first, construct)?;
        }
    }
    Ok(())
}

fn needs_library(op: Op) -> bool {
    matches!(
        op,
        Op::Binary(BinOp::SDiv | BinOp::UDiv | BinOp::SRem | BinOp::URem, _)
            | Op::Cast(CastOp::FpToSi | CastOp::FpToUi | CastOp::SiToFp | CastOp::UiToFp, _)
    )
}

fn is_huge(module: &Module, ty: TypeId) -> bool {
    module.int_bits(ty).is_some_and(|bits| bits > WIDEST_IN_LIBRARY)
}

fn is_bfloat(module: &Module, ty: TypeId) -> bool {
    module.float_kind(ty) == Some(FloatKind::BFloat)
}

/// Whether the result or an operand is of a type that `is_wanted` accepts, or is a vector of one.
fn involves(module: &Module, body: &Body, inst: InstId, is_wanted: fn(&Module, TypeId) -> bool) -> bool {
    let operand_types = body.operands(inst).iter().map(|&operand| body.type_of(module, operand));
    operand_types.chain([body.inst(inst).ty]).any(|ty| is_wanted(module, module.scalar_type(ty)))
}
