//! Choosing what to expand: all that the release lacks, and all that it knows but cannot compile.

use bitlathe_ir::{GlobalId, IdSet, Intrinsic as I, Limits, Module, Release, RmwOp, TypeId};
use bitlathe_passes::{Result, Triple};

use crate::expand::{Expandable, expand};
use crate::release::{Ability, is_before};

/// Intrinsics that the back ends came to compile later than LLVM came to know them. The numbers are the first release
/// that compiles their scalar forms for x86, apart from `half`, and the first that compiles all their forms for x86,
/// NVPTX and AMDGPU.
const COMPILED_SINCE: &[(&[I], u8, u8)] = &[
    (&[I::FSHL, I::FSHR], 8, 8),
    (&[I::SMUL_FIX, I::SMUL_FIX_SAT, I::UMUL_FIX, I::UMUL_FIX_SAT], 10, 19),
    (&[I::LROUND, I::LLROUND], 9, 23),
    (&[I::LRINT, I::LLRINT], 9, u8::MAX),
    // x86 compiles it from 11, but as a call of a function that few C libraries have.
    (&[I::ROUNDEVEN], 16, 16),
    (&[I::UBSANTRAP], 12, 13),
    (&[I::MINIMUM, I::MAXIMUM, I::VECTOR_REDUCE_FMINIMUM, I::VECTOR_REDUCE_FMAXIMUM], 19, 19),
    (&[I::LDEXP], 17, 19),
    (&[I::FREXP], 17, 23),
    (&[I::CANONICALIZE], 20, 23),
    (&[I::MINIMUMNUM, I::MAXIMUMNUM], 21, 21),
    (&[I::MODF], 21, 23),
    (&[I::CLMUL], 22, 23),
];

/// The first release that compiles each of these for AMDGPU. A row here overrules one above.
const COMPILED_FOR_AMDGPU_SINCE: &[(&[I], u8)] =
    &[(&[I::CANONICALIZE], 7), (&[I::SMUL_WITH_OVERFLOW, I::UMUL_WITH_OVERFLOW], 11), (&[I::NEARBYINT], 16)];

pub(crate) fn expand_what_is_lacking(module: &mut Module, limits: &Limits) -> Result<()> {
    let release = module.dialect().release();
    let has_variable_length = inlined_with_variable_lengths(module);
    let should_expand = |module: &Module, what| match what {
        Expandable::Intrinsic(intrinsic, function) => {
            module.intrinsic_misfit(function, release).is_some()
                || has_variable_length.contains(function)
                || !is_compiled(module, intrinsic, function, release)
        }
        Expandable::FNeg => !release.has(bitlathe_ir::Feature::FNeg),
        Expandable::Freeze => !release.has(bitlathe_ir::Feature::Freeze),
        Expandable::AtomicRmw(op, ty) => !op.releases().contains(release) || !takes_type(module, op, ty, release),
    };
    expand(module, should_expand, limits)
}

/// The declarations of `llvm.memcpy.inline` and `llvm.memset.inline` that get a length which the release cannot take.
fn inlined_with_variable_lengths(module: &Module) -> IdSet<GlobalId> {
    let is_inline = |&id: &GlobalId| matches!(module.intrinsic(id), Some(I::MEMCPY_INLINE | I::MEMSET_INLINE));
    let inline: IdSet<GlobalId> = module.functions().filter(is_inline).collect();
    let mut found = IdSet::default();
    if inline.is_empty() || Ability::VariableInlineLengths.is_in(module.dialect().release()) {
        return found;
    }
    for (_, body) in module.bodies() {
        for call in body.insts() {
            if let Some(callee) = body.direct_callee(module, call).filter(|&callee| inline.contains(callee))
                && body.call_args(module, call).get(2).is_some_and(|&length| module.as_int(length).is_none())
            {
                found.insert(callee);
            }
        }
    }
    found
}

fn is_compiled(module: &Module, intrinsic: I, function: GlobalId, release: Release) -> bool {
    let params = module.params_of(function);
    if matches!(intrinsic, I::SMUL_WITH_OVERFLOW | I::UMUL_WITH_OVERFLOW)
        && !Ability::WideCheckedProducts.is_in(release)
    {
        let word_bits = module.data_layout().map_or(64, |layout| layout.pointer_bits(0));
        if params.iter().any(|&param| module.int_bits(param).is_some_and(|bits| bits > word_bits)) {
            return false;
        }
    }
    if let Some(&(_, since)) =
        COMPILED_FOR_AMDGPU_SINCE.iter().find(|row| row.0.contains(&intrinsic) && Triple::of(module).is_amdgpu())
    {
        return !is_before(release, since);
    }
    let Some(&(_, scalars_on_x86, everywhere)) = COMPILED_SINCE.iter().find(|row| row.0.contains(&intrinsic)) else {
        return true;
    };
    if params.iter().any(|&param| module.float_kind(module.scalar_type(param)).is_some_and(|kind| kind.bits() > 64)) {
        return Ability::IntrinsicsOfWideFloats.is_in(release);
    }
    let is_scalar = params.iter().all(|&param| module.vector_len(param).is_none() && param != TypeId::HALF);
    !is_before(release, if Triple::of(module).is_x86() && is_scalar { scalars_on_x86 } else { everywhere })
}

fn takes_type(module: &Module, op: RmwOp, ty: TypeId, release: Release) -> bool {
    let is_integer = module.int_or_byte_bits(module.scalar_type(ty)).is_some();
    let is_rare = matches!(op, RmwOp::Nand | RmwOp::UIncWrap | RmwOp::UDecWrap)
        || matches!(ty, TypeId::I8 | TypeId::I16 | TypeId::HALF);
    match module.vector_len(ty) {
        None if is_rare && (Triple::of(module).is_amdgpu() || Triple::of(module).is_nvptx()) => {
            Ability::AllGpuAtomics.is_in(release)
        }
        Some(_) if is_integer || op == RmwOp::Xchg => Ability::IntegerVectorAtomics.is_in(release),
        Some(_) => Ability::FloatVectorAtomics.is_in(release),
        None if is_integer || (op == RmwOp::FAdd && matches!(ty, TypeId::FLOAT | TypeId::DOUBLE)) => true,
        None => Ability::AllFloatAtomics.is_in(release),
    }
}
