//! The table of the `__spirv_*` functions, which are named after instructions and take their operands.
//!
//! The Khronos translator calls IR in this form "SPIR-V friendly". The `ocl-to-spirv` pass and SYCL produce it.

use spirv::Op;

use super::suffixes::{strip_rounding, strip_word};
use super::symbol::FirstParameter;
use crate::builtins::call::Convention::{OpenCl, Spirv};
use crate::builtins::families::Family;
use crate::builtins::families::atomics::{AtomicForm, AtomicFunction};
use crate::builtins::families::barriers::BarrierFunction;
use crate::builtins::families::conversions::NumberConversion;
use crate::builtins::families::copies::CopyFunction;
use crate::builtins::families::groups::GroupFunction;
use crate::builtins::families::images::ImageFunction;
use crate::builtins::families::math::{Domain, NumberFunction, extended_instruction};
use crate::builtins::families::pointers::PointerFunction;
use crate::builtins::families::relational::Relation;
use crate::builtins::families::vectors::{InMemory, VectorFunction};
use crate::builtins::families::work_items::{VariableShape, WorkItemQuery};

/// The builtin whose name is `__spirv_` and then `name`. The `symbol` is the whole mangled name.
pub(super) fn find(name: &str, symbol: &[u8]) -> Option<Family> {
    let (name, rounding) = strip_rounding(name);
    // The names of some instructions in `OpenCL.std` end in `_sat` themselves.
    let (name, saturates) = if name.starts_with("ocl_") { (name, false) } else { strip_word(name, "_sat") };
    // A postfix such as `_Rint4` only keeps apart overloads that differ in their result.
    let name = name.split_once("_R").map_or(name, |(name, _)| name);

    let (from_signed, to_signed, always_saturates) = match name {
        "SConvert" | "FConvert" | "ConvertFToS" | "ConvertSToF" => (true, true, false),
        "UConvert" | "ConvertFToU" | "ConvertUToF" => (false, false, false),
        "SatConvertSToU" => (true, false, true),
        "SatConvertUToS" => (false, true, true),
        _ if saturates || rounding.is_some() => return None,
        _ => {
            return match name.strip_prefix("ocl_") {
                Some(name) => extended(name, symbol),
                None => core(name, symbol).or_else(|| variable(name)),
            };
        }
    };
    let saturates = saturates || always_saturates;
    Some(Family::Conversion(NumberConversion { from_signed, to_signed, saturates, rounding }))
}

/// A builtin variable, as `BuiltInGlobalSize` or as `GlobalSize_x`.
fn variable(name: &str) -> Option<Family> {
    let (name, dimension) = match name.rsplit_once('_') {
        Some((name, "x")) => (name, Some(0)),
        Some((name, "y")) => (name, Some(1)),
        Some((name, "z")) => (name, Some(2)),
        _ => (name, None),
    };
    let query = WorkItemQuery::of_variable(name.strip_prefix("BuiltIn").unwrap_or(name))?;
    let fits = dimension.is_none() || matches!(query.shape, VariableShape::PerDimension { .. });
    fits.then_some(Family::WorkItem(WorkItemQuery { dimension, ..query }))
}

/// An instruction of `OpenCL.std`.
fn extended(name: &str, symbol: &[u8]) -> Option<Family> {
    Some(Family::Vector(match name {
        "vloadn" => VectorFunction::LoadCounted(InMemory::Lanes),
        "vload_half" => VectorFunction::Load(InMemory::Halves),
        "vload_halfn" => VectorFunction::LoadCounted(InMemory::Halves),
        "vloada_halfn" => VectorFunction::LoadCounted(InMemory::AlignedHalves),
        "vstoren" => VectorFunction::Store(InMemory::Lanes, None),
        "vstore_half" | "vstore_halfn" => VectorFunction::Store(InMemory::Halves, None),
        "vstore_half_r" | "vstore_halfn_r" => VectorFunction::StoreRounded(InMemory::Halves),
        "vstorea_halfn" => VectorFunction::Store(InMemory::AlignedHalves, None),
        "vstorea_halfn_r" => VectorFunction::StoreRounded(InMemory::AlignedHalves),
        "shuffle" => VectorFunction::Shuffle,
        "shuffle2" => VectorFunction::Shuffle2,
        "printf" => return Some(Family::Printf),
        "prefetch" => return Some(Family::Copy(CopyFunction::Prefetch(FirstParameter::first_pointee(symbol)), OpenCl)),
        _ => return extended_instruction(name).map(|op| Family::Math(NumberFunction::Extended(op))),
    }))
}

/// Looks `$name` up in rows of the form `instructions => family;`. A row's family can use `$op`, the instruction.
macro_rules! match_instruction {
    ($name:expr, $op:ident, $($($instruction:ident)+ => $family:expr;)*) => {{
        let $op = match $name {
            $($(stringify!($instruction) => Op::$instruction,)+)*
            _ => return None,
        };
        match $op {
            $($(Op::$instruction)|+ => Some($family),)*
            _ => None,
        }
    }};
}

/// A core instruction other than a conversion between numbers.
fn core(name: &str, symbol: &[u8]) -> Option<Family> {
    let name = ["_ToGlobal", "_ToLocal", "_ToPrivate"].iter().find_map(|to| name.strip_suffix(to)).unwrap_or(name);
    let atomic = |function| Family::Atomic(function, AtomicForm::Spirv);
    match_instruction! { name, op,
        SNegate Not BitCount => Family::Math(NumberFunction::Core(op, Domain::Integers, 1));
        IAdd ISub IMul UDiv SDiv UMod SRem SMod BitwiseAnd BitwiseOr BitwiseXor ShiftLeftLogical ShiftRightLogical
        ShiftRightArithmetic => Family::Math(NumberFunction::Core(op, Domain::Integers, 2));
        FNegate => Family::Math(NumberFunction::Core(op, Domain::Floats, 1));
        FAdd FSub FMul FDiv FRem FMod => Family::Math(NumberFunction::Core(op, Domain::Floats, 2));
        LogicalNot => Family::Math(NumberFunction::Core(op, Domain::Booleans, 1));
        LogicalAnd LogicalOr LogicalEqual LogicalNotEqual => Family::Math(NumberFunction::Core(op, Domain::Booleans, 2));
        CopyObject => Family::Math(NumberFunction::Core(op, Domain::Numbers, 1));
        VectorTimesScalar => Family::Math(NumberFunction::Core(Op::FMul, Domain::Floats, 2));
        Dot => Family::Math(NumberFunction::Dot);

        IsNan IsInf IsFinite IsNormal SignBitSet => Family::Relational(Relation::Class(op));
        FOrdEqual FOrdNotEqual FOrdLessThan FOrdLessThanEqual FOrdGreaterThan FOrdGreaterThanEqual FUnordEqual
        FUnordNotEqual FUnordLessThan FUnordLessThanEqual FUnordGreaterThan FUnordGreaterThanEqual LessOrGreater
        Ordered Unordered => Family::Relational(Relation::Floats(op));
        IEqual INotEqual SLessThan SLessThanEqual SGreaterThan SGreaterThanEqual ULessThan ULessThanEqual UGreaterThan
        UGreaterThanEqual => Family::Relational(Relation::Integers(op));
        Any All => Family::Relational(Relation::Lanes(op, Spirv));
        Select => Family::Relational(Relation::Select);

        VectorExtractDynamic => Family::Vector(VectorFunction::Extract);
        VectorInsertDynamic => Family::Vector(VectorFunction::Insert);

        ControlBarrier => Family::Barrier(BarrierFunction::Control);
        MemoryBarrier => Family::Barrier(BarrierFunction::Memory);

        AtomicLoad => atomic(AtomicFunction::Load);
        AtomicStore => atomic(AtomicFunction::Store);
        AtomicExchange => atomic(AtomicFunction::Exchange);
        AtomicCompareExchange AtomicCompareExchangeWeak => atomic(AtomicFunction::CompareExchange);
        AtomicIIncrement AtomicIDecrement => atomic(AtomicFunction::Step(op));
        AtomicIAdd AtomicISub AtomicSMin AtomicUMin AtomicSMax AtomicUMax AtomicAnd AtomicOr AtomicXor
            => atomic(AtomicFunction::Combine(op));
        AtomicFlagTestAndSet => atomic(AtomicFunction::TestAndSet);
        AtomicFlagClear => atomic(AtomicFunction::Clear);

        GroupAll GroupAny => Family::Group(GroupFunction::Vote(op), Spirv);
        GroupBroadcast => Family::Group(GroupFunction::Broadcast, Spirv);
        GroupIAdd GroupFAdd GroupSMin GroupUMin GroupFMin GroupSMax GroupUMax GroupFMax
            => Family::Group(GroupFunction::Combine(op, None), Spirv);
        GroupAsyncCopy => Family::Copy(CopyFunction::Strided(FirstParameter::first_pointee(symbol)), Spirv);
        GroupWaitEvents => Family::Copy(CopyFunction::Wait, Spirv);

        CopyMemorySized => Family::Pointer(PointerFunction::Copy);
        GenericCastToPtrExplicit => Family::Pointer(PointerFunction::CheckedCast);
        GenericPtrMemSemantics => Family::Pointer(PointerFunction::Semantics);
        GenericCastToPtr PtrCastToGeneric ConvertPtrToU ConvertUToPtr Bitcast
            => Family::Pointer(PointerFunction::Cast(op));

        ImageRead => Family::Image(ImageFunction::Read);
        ImageWrite => Family::Image(ImageFunction::Write);
        ImageQuerySize ImageQuerySizeLod => Family::Image(ImageFunction::Sizes);
        ImageQueryOrder ImageQueryFormat => Family::Image(ImageFunction::Channels(op, 0));
        SampledImage => Family::Image(ImageFunction::Pair);
        ImageSampleExplicitLod => Family::Image(ImageFunction::SamplePair);
        ConstantSampler => Family::Image(ImageFunction::ConstantSampler);
    }
}
