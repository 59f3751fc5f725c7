//! The table of OpenCL C's builtins, by their names in the source.

use alloc::format;

use spirv::{GroupOperation, Op, OpenclStd100Op as Std};

use super::suffixes::{strip_lanes, strip_rounding, strip_word};
use super::symbol::{FirstParameter, NumberKind};
use crate::builtins::call::Convention::OpenCl;
use crate::builtins::families::Family;
use crate::builtins::families::atomics::{AtomicForm, AtomicFunction};
use crate::builtins::families::barriers::BarrierFunction;
use crate::builtins::families::conversions::NumberConversion;
use crate::builtins::families::copies::CopyFunction;
use crate::builtins::families::groups::GroupFunction;
use crate::builtins::families::images::{FIRST_CHANNEL_ORDER, FIRST_CHANNEL_TYPE, ImageFunction, SAMPLER_INITIALIZER};
use crate::builtins::families::math::{NumberFunction, extended_instruction};
use crate::builtins::families::pointers::PointerFunction;
use crate::builtins::families::relational::Relation;
use crate::builtins::families::vectors::{InMemory, VectorFunction};
use crate::builtins::families::work_items::WorkItemQuery;

/// The builtins that Clang calls by a name that is not mangled.
pub(super) fn find_unmangled(name: &str) -> Option<Family> {
    Some(match name {
        "printf" => Family::Printf,
        "__to_global" | "__to_local" | "__to_private" => Family::Pointer(PointerFunction::CheckedCast),
        SAMPLER_INITIALIZER => Family::Image(ImageFunction::SamplerLiteral),
        _ => return None,
    })
}

/// The overloaded builtin with this name.
pub(super) fn find(name: &str, first: FirstParameter) -> Option<Family> {
    let work_item = |variable| WorkItemQuery::of_variable(variable).map(Family::WorkItem);
    let extended = |op| Family::Math(NumberFunction::Extended(op));
    let is_float = first.kind == Some(NumberKind::Float);
    Some(match name {
        "get_work_dim" => work_item("WorkDim")?,
        "get_global_id" => work_item("GlobalInvocationId")?,
        "get_global_size" => work_item("GlobalSize")?,
        "get_global_offset" => work_item("GlobalOffset")?,
        "get_global_linear_id" => work_item("GlobalLinearId")?,
        "get_local_id" => work_item("LocalInvocationId")?,
        "get_local_size" => work_item("WorkgroupSize")?,
        "get_enqueued_local_size" => work_item("EnqueuedWorkgroupSize")?,
        "get_local_linear_id" => work_item("LocalInvocationIndex")?,
        "get_group_id" => work_item("WorkgroupId")?,
        "get_num_groups" => work_item("NumWorkgroups")?,

        "max" if is_float => extended(Std::fmax_common),
        "min" if is_float => extended(Std::fmin_common),
        "clamp" if is_float => extended(Std::fclamp),
        "abs" | "abs_diff" | "add_sat" | "sub_sat" | "hadd" | "rhadd" | "max" | "min" | "clamp" | "mul_hi"
        | "mad_hi" | "mad_sat" | "mul24" | "mad24" | "upsample" => {
            let sign = by_kind(first, [Some("s"), Some("u"), None])?;
            extended(extended_instruction(&format!("{sign}_{name}"))?)
        }
        "dot" => Family::Math(NumberFunction::Dot),

        "isequal" => Family::Relational(Relation::Floats(Op::FOrdEqual)),
        "isnotequal" => Family::Relational(Relation::Floats(Op::FUnordNotEqual)),
        "isgreater" => Family::Relational(Relation::Floats(Op::FOrdGreaterThan)),
        "isgreaterequal" => Family::Relational(Relation::Floats(Op::FOrdGreaterThanEqual)),
        "isless" => Family::Relational(Relation::Floats(Op::FOrdLessThan)),
        "islessequal" => Family::Relational(Relation::Floats(Op::FOrdLessThanEqual)),
        "islessgreater" => Family::Relational(Relation::Floats(Op::FOrdNotEqual)),
        "isordered" => Family::Relational(Relation::Floats(Op::Ordered)),
        "isunordered" => Family::Relational(Relation::Floats(Op::Unordered)),
        "isfinite" => Family::Relational(Relation::Class(Op::IsFinite)),
        "isinf" => Family::Relational(Relation::Class(Op::IsInf)),
        "isnan" => Family::Relational(Relation::Class(Op::IsNan)),
        "isnormal" => Family::Relational(Relation::Class(Op::IsNormal)),
        "signbit" => Family::Relational(Relation::Class(Op::SignBitSet)),
        "any" => Family::Relational(Relation::Lanes(Op::Any, OpenCl)),
        "all" => Family::Relational(Relation::Lanes(Op::All, OpenCl)),

        "shuffle" => Family::Vector(VectorFunction::Shuffle),
        "shuffle2" => Family::Vector(VectorFunction::Shuffle2),
        "printf" => Family::Printf,

        "barrier" | "work_group_barrier" => Family::Barrier(BarrierFunction::WorkGroup),
        "mem_fence" => Family::Barrier(BarrierFunction::MemFence),
        "read_mem_fence" => Family::Barrier(BarrierFunction::ReadMemFence),
        "write_mem_fence" => Family::Barrier(BarrierFunction::WriteMemFence),
        "atomic_work_item_fence" => Family::Barrier(BarrierFunction::WorkItemFence),

        "async_work_group_copy" => Family::Copy(CopyFunction::Contiguous(first.element), OpenCl),
        "async_work_group_strided_copy" => Family::Copy(CopyFunction::Strided(first.element), OpenCl),
        "wait_group_events" => Family::Copy(CopyFunction::Wait, OpenCl),
        "prefetch" => Family::Copy(CopyFunction::Prefetch(first.element), OpenCl),

        "work_group_all" => Family::Group(GroupFunction::Vote(Op::GroupAll), OpenCl),
        "work_group_any" => Family::Group(GroupFunction::Vote(Op::GroupAny), OpenCl),
        "work_group_broadcast" => Family::Group(GroupFunction::Broadcast, OpenCl),

        "to_global" | "to_local" | "to_private" => Family::Pointer(PointerFunction::CheckedCast),
        "get_fence" => Family::Pointer(PointerFunction::FenceFlags),

        "read_imagef" | "read_imageh" | "read_imagei" | "read_imageui" => Family::Image(ImageFunction::Read),
        "write_imagef" | "write_imageh" | "write_imagei" | "write_imageui" => Family::Image(ImageFunction::Write),
        "get_image_width" => Family::Image(ImageFunction::Extent(0)),
        "get_image_height" => Family::Image(ImageFunction::Extent(1)),
        "get_image_depth" => Family::Image(ImageFunction::Extent(2)),
        "get_image_array_size" => Family::Image(ImageFunction::ArraySize),
        "get_image_dim" => Family::Image(ImageFunction::Dimensions),
        "get_image_channel_order" => Family::Image(ImageFunction::Channels(Op::ImageQueryOrder, FIRST_CHANNEL_ORDER)),
        "get_image_channel_data_type" => {
            Family::Image(ImageFunction::Channels(Op::ImageQueryFormat, FIRST_CHANNEL_TYPE))
        }

        _ if name.starts_with("convert_") => conversion(name, first)?,
        _ if name.starts_with("vload") || name.starts_with("vstore") => Family::Vector(transfer(name)?),
        _ if name.starts_with("atom") => atomic(name, first)?,
        _ if name.starts_with("work_group_") => reduction(name, first)?,

        // These are names of instructions only. Every other instruction of `OpenCL.std` has the name of its builtin.
        "fclamp" | "fmax_common" | "fmin_common" => return None,
        _ if name.starts_with("s_") || name.starts_with("u_") => return None,
        _ => extended(extended_instruction(name)?),
    })
}

/// Chooses among what suits a signed integer, an unsigned integer and a float, in that order.
fn by_kind<T>(first: FirstParameter, [signed, unsigned, float]: [Option<T>; 3]) -> Option<T> {
    match first.kind? {
        NumberKind::Signed => signed,
        NumberKind::Unsigned => unsigned,
        NumberKind::Float => float,
    }
}

/// `convert_TYPE[LANES][_sat][_ROUNDING]`
fn conversion(name: &str, first: FirstParameter) -> Option<Family> {
    let (name, rounding) = strip_rounding(name.strip_prefix("convert_")?);
    let (name, saturates) = strip_word(name, "_sat");
    let to_signed = match strip_lanes(name).0 {
        "char" | "short" | "int" | "long" | "half" | "float" | "double" => true,
        "uchar" | "ushort" | "uint" | "ulong" => false,
        _ => return None,
    };
    let from_signed = first.kind? != NumberKind::Unsigned;
    Some(Family::Conversion(NumberConversion { from_signed, to_signed, saturates, rounding }))
}

/// `vload` and `vstore`, followed by `[_half|a_half][LANES][_ROUNDING]`.
fn transfer(name: &str) -> Option<VectorFunction> {
    let (name, rounding) = strip_rounding(name);
    Some(match (strip_lanes(name), rounding) {
        (("vload", true), None) => VectorFunction::Load(InMemory::Lanes),
        (("vload_half", _), None) => VectorFunction::Load(InMemory::Halves),
        (("vloada_half", _), None) => VectorFunction::Load(InMemory::AlignedHalves),
        (("vstore", true), None) => VectorFunction::Store(InMemory::Lanes, None),
        (("vstore_half", _), _) => VectorFunction::Store(InMemory::Halves, rounding),
        (("vstorea_half", _), _) => VectorFunction::Store(InMemory::AlignedHalves, rounding),
        _ => return None,
    })
}

/// `atomic_OPERATION[_explicit]`, and `atom_OPERATION` from the extensions of OpenCL 1.0.
fn atomic(name: &str, first: FirstParameter) -> Option<Family> {
    let combine = |operation| {
        let is_signed = first.kind == Some(NumberKind::Signed);
        Some(AtomicFunction::Combine(match operation {
            "add" => Op::AtomicIAdd,
            "sub" => Op::AtomicISub,
            "and" => Op::AtomicAnd,
            "or" => Op::AtomicOr,
            "xor" => Op::AtomicXor,
            "min" if is_signed => Op::AtomicSMin,
            "max" if is_signed => Op::AtomicSMax,
            "min" => Op::AtomicUMin,
            "max" => Op::AtomicUMax,
            _ => return None,
        }))
    };
    let legacy = match name.strip_prefix("atomic_").or_else(|| name.strip_prefix("atom_"))? {
        "inc" => Some(AtomicFunction::Step(Op::AtomicIIncrement)),
        "dec" => Some(AtomicFunction::Step(Op::AtomicIDecrement)),
        "xchg" => Some(AtomicFunction::Exchange),
        "cmpxchg" => Some(AtomicFunction::CompareExchange),
        operation => combine(operation),
    };
    if let Some(function) = legacy {
        return Some(Family::Atomic(function, AtomicForm::Legacy));
    }
    let (operation, is_explicit) = strip_word(name.strip_prefix("atomic_")?, "_explicit");
    let function = match operation {
        "init" if !is_explicit => AtomicFunction::Init,
        "load" => AtomicFunction::Load,
        "store" => AtomicFunction::Store,
        "exchange" => AtomicFunction::Exchange,
        "compare_exchange_strong" | "compare_exchange_weak" => AtomicFunction::CompareExchange,
        "flag_test_and_set" => AtomicFunction::TestAndSet,
        "flag_clear" => AtomicFunction::Clear,
        _ => combine(operation.strip_prefix("fetch_")?)?,
    };
    Some(Family::Atomic(function, if is_explicit { AtomicForm::Explicit } else { AtomicForm::Implicit }))
}

/// `work_group_reduce_OPERATION`, and the two scans.
fn reduction(name: &str, first: FirstParameter) -> Option<Family> {
    let (kind, operation) = name.strip_prefix("work_group_")?.rsplit_once('_')?;
    let kind = match kind {
        "reduce" => GroupOperation::Reduce,
        "scan_inclusive" => GroupOperation::InclusiveScan,
        "scan_exclusive" => GroupOperation::ExclusiveScan,
        _ => return None,
    };
    let ops = match operation {
        "add" => [Op::GroupIAdd, Op::GroupIAdd, Op::GroupFAdd],
        "min" => [Op::GroupSMin, Op::GroupUMin, Op::GroupFMin],
        "max" => [Op::GroupSMax, Op::GroupUMax, Op::GroupFMax],
        _ => return None,
    };
    Some(Family::Group(GroupFunction::Combine(by_kind(first, ops.map(Some))?, Some(kind)), OpenCl))
}
