//! The rules for AMDGPU's intrinsics, `llvm.amdgcn.*`.

use bitlathe_ir::{CastOp, FloatKind, Op, Ordering, ReleaseRange, RmwOp, Type, TypeId};

use super::nvptx::atomic_access;
use crate::raise::rules::rewriter::{Carried, Rewriter};
use crate::raise::rules::rule::CallEdit::AppendZero;
use crate::raise::rules::rule::OldSignature::ParamCount;
use crate::raise::rules::rule::Position::{Param, Result};
use crate::raise::rules::rule::Replacement::{Call, Code};
use crate::raise::rules::rule::{NewName, Replacement, Rule, renamed, rule};
use crate::raise::state::since;

/// The releases in which an atomic intrinsic becomes an `atomicrmw` with the scope `agent`.
const WITH_AGENT_SCOPE: ReleaseRange = since(18);
/// The releases that attach what the intrinsic assumed about the memory to that `atomicrmw`.
const WITH_MEMORY_HINTS: ReleaseRange = since(19);
/// The releases that also state that a flat pointer does not point to private memory.
const WITH_EXCLUDED_SPACE: ReleaseRange = since(20);

const FLAT: u32 = 0;
const LOCAL: u32 = 3;
const PRIVATE: u64 = 5;

const WITHOUT_CLAMP: Replacement =
    Call(NewName::Same, &[AppendZero(TypeId::I1)], Carried { name: false, ..Carried::EVERYTHING });

#[rustfmt::skip]
pub(super) const RULES: &[Rule] = &[
    rule(14, &["alignbit"], renamed("fshr", &[Result])),
    rule(17, &["atomic.inc.*"], Code(|call| atomic(call, RmwOp::UIncWrap))),
    rule(17, &["atomic.dec.*"], Code(|call| atomic(call, RmwOp::UDecWrap))),
    rule(18, &["ldexp.*"], renamed("ldexp", &[Result, Param(1)])),
    rule(19, &["ds.fadd*"], Code(|call| atomic(call, RmwOp::FAdd))),
    rule(19, &["ds.fmin*"], Code(|call| atomic(call, RmwOp::FMin))),
    rule(19, &["ds.fmax*"], Code(|call| atomic(call, RmwOp::FMax))),
    // The patterns end in the start of a floating-point type, so that they leave `fmin.num` and `fmax.num` alone.
    rule(20, &["global.atomic.fadd.*", "flat.atomic.fadd.*"], Code(|call| atomic(call, RmwOp::FAdd))),
    rule(20, &["global.atomic.fmin.f*", "flat.atomic.fmin.f*"], Code(|call| atomic(call, RmwOp::FMin))),
    rule(20, &["global.atomic.fmax.f*", "flat.atomic.fmax.f*"], Code(|call| atomic(call, RmwOp::FMax))),
    rule(22, &["atomic.cond.sub.*"], Code(|call| atomic(call, RmwOp::USubCond))),
    rule(22, &["wmma.i32.16x16x64.iu8.*"], WITHOUT_CLAMP).when(ParamCount(7)),
    rule(22, &["swmmac.i32.16x16x128.iu8.*"], WITHOUT_CLAMP).when(ParamCount(8)),
    rule(23, &["wmma.f32.16x16x4.f32.*", "wmma.f32.16x16x32.bf16.*", "wmma.f32.16x16x32.f16.*",
        "wmma.f16.16x16x32.f16.*", "wmma.bf16.16x16x32.bf16.*", "wmma.bf16f32.16x16x32.bf16.*"],
        Code(drop_matrix_modifiers)).when(ParamCount(8)),
];

/// The arguments are a pointer and a value, and for some also an ordering, a scope and whether the access is volatile.
fn atomic(call: &mut Rewriter<'_, '_>, op: RmwOp) -> Option<()> {
    // These are the numbers of LLVM's `AtomicOrdering`. An ordering that is unknown or too weak becomes the strongest.
    let ordering = match call.literal(2) {
        Some(2) => Ordering::Monotonic,
        Some(4) => Ordering::Acquire,
        Some(5) => Ordering::Release,
        Some(6) => Ordering::AcqRel,
        _ => Ordering::SeqCst,
    };
    // The back end never honoured the scope argument. "agent" is the widest scope that still gives one instruction.
    let mut access = atomic_access(call, ordering, if call.reaches(WITH_AGENT_SCOPE) { "agent" } else { "" })?;
    access.volatile = call.arg(4).is_some() && call.literal(4) != Some(0);

    let (pointer, old_type) = (call.arg(0)?, call.result);
    let holds_bfloats =
        call.module().vector_len(old_type).is_some() && call.module().scalar_type(old_type) == TypeId::I16;
    let ty =
        if holds_bfloats { call.module().same_bits_as(old_type, Type::Float(FloatKind::BFloat))? } else { old_type };
    let value = call.cast(CastOp::BitCast, call.arg(1)?, ty);
    let inst = call.build().insert(Op::AtomicRmw(op, access), ty, &[pointer, value]);

    // The attachments promise what the intrinsic had assumed, so that the back end does not make a loop of it.
    let pointer_type = call.editor().type_of(pointer);
    let space = call.module().address_space(pointer_type)?;
    if space != LOCAL && call.reaches(WITH_MEMORY_HINTS) {
        let empty = Some(call.module().add_tuple([]));
        call.editor().set_attachment(inst, "amdgpu.no.fine.grained.memory", empty);
        if op == RmwOp::FAdd && ty == TypeId::FLOAT {
            call.editor().set_attachment(inst, "amdgpu.ignore.denormal.mode", empty);
        }
    }
    if space == FLAT && call.reaches(WITH_EXCLUDED_SPACE) {
        let module = call.module();
        let bounds = [PRIVATE, PRIVATE + 1].map(|bound| Some(module.add_meta_int(TypeId::I32, bound)));
        let private = module.add_tuple(bounds);
        call.editor().set_attachment(inst, "noalias.addrspace", Some(private));
    }
    let old = call.cast(CastOp::BitCast, inst.into(), old_type);
    call.finish_as(old)
}

/// The first and the third argument negated a matrix, which the hardware never could. Only `false` can be converted.
fn drop_matrix_modifiers(call: &mut Rewriter<'_, '_>) -> Option<()> {
    for position in [2, 0] {
        call.literal(position).filter(|&negates| negates == 0)?;
        call.remove_argument(position)?;
    }
    let name = call.old_name().to_vec();
    call.finish_as_call(&name, Carried::EVERYTHING, &[])
}
