//! Choosing what to expand: all that the release lacks, and all that it knows but cannot compile.

use bitlathe_ir::{GlobalId, Intrinsic as I, Limits, Module, Release, RmwOp, TypeId};
use bitlathe_passes::Result;

use crate::expand::{Expandable, expand};
use crate::release::{Ability, is_before};
use crate::walk::callee_of;

/// Intrinsics that the back ends came to compile later than LLVM came to know them. The numbers are the first release
/// that compiles their scalar forms for x86, and the first that compiles all their forms for x86, NVPTX and AMDGPU.
const COMPILED_SINCE: &[(&[I], u8, u8)] = &[
    (&[I::FSHL, I::FSHR], 8, 8),
    (&[I::SMUL_FIX, I::SMUL_FIX_SAT, I::UMUL_FIX, I::UMUL_FIX_SAT], 10, 19),
    (&[I::LROUND, I::LLROUND], 9, 23),
    (&[I::LRINT, I::LLRINT], 9, u8::MAX),
    // x86 compiles it from 11, but as a call of a function that few C libraries have.
    (&[I::ROUNDEVEN], 16, 16),
    (&[I::UBSANTRAP], 12, 13),
    (&[I::MINIMUM, I::MAXIMUM, I::VECTOR_REDUCE_FMINIMUM, I::VECTOR_REDUCE_FMAXIMUM], 19, 19),
    (&[I::LDEXP, I::FREXP], 17, 19),
    (&[I::MINIMUMNUM, I::MAXIMUMNUM], 21, 21),
    (&[I::MODF], 21, 23),
    (&[I::CLMUL], 22, 23),
];

pub(crate) fn expand_what_is_lacking(module: &mut Module, limits: &Limits) -> Result<()> {
    let release = module.dialect().release();
    let should_expand = |module: &Module, what| match what {
        Expandable::Intrinsic(intrinsic, function) => {
            module.intrinsic_misfit(function, release).is_some() || !is_compiled(module, intrinsic, function, release)
        }
        Expandable::FNeg => !release.has(bitlathe_ir::Feature::FNeg),
        Expandable::Freeze => !release.has(bitlathe_ir::Feature::Freeze),
        Expandable::AtomicRmw(op, ty) => !op.releases().contains(release) || !takes_type(module, op, ty, release),
    };
    expand(module, should_expand, limits)
}

fn is_compiled(module: &Module, intrinsic: I, function: GlobalId, release: Release) -> bool {
    if matches!(intrinsic, I::MEMCPY_INLINE | I::MEMSET_INLINE) && !Ability::VariableInlineLengths.is_in(release) {
        return module.bodies().all(|(_, body)| {
            let mut calls = body.insts().filter(|&inst| callee_of(body, inst) == Some(function));
            calls.all(|call| body.call_args(module, call).get(2).is_some_and(|&length| module.as_int(length).is_some()))
        });
    }
    let Some(&(_, scalars_on_x86, everywhere)) = COMPILED_SINCE.iter().find(|row| row.0.contains(&intrinsic)) else {
        return true;
    };
    let params = module.signature(module.global(function).value_type()).map_or(&[][..], |signature| signature.params);
    let is_scalar = params.iter().all(|&param| module.vector_len(param).is_none());
    let is_x86 = ["x86_64", "i386", "i686"].iter().any(|name| module.header().triple.starts_with(name.as_bytes()));
    !is_before(release, if is_x86 && is_scalar { scalars_on_x86 } else { everywhere })
}

fn takes_type(module: &Module, op: RmwOp, ty: TypeId, release: Release) -> bool {
    let is_integer = module.int_or_byte_bits(module.scalar_type(ty)).is_some();
    match module.vector_len(ty) {
        Some(_) if is_integer || op == RmwOp::Xchg => Ability::IntegerVectorAtomics.is_in(release),
        Some(_) => Ability::FloatVectorAtomics.is_in(release),
        None if is_integer || (op == RmwOp::FAdd && matches!(ty, TypeId::FLOAT | TypeId::DOUBLE)) => true,
        None => Ability::AllFloatAtomics.is_in(release),
    }
}
