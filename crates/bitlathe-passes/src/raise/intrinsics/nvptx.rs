//! The rules for NVPTX's intrinsics, `llvm.nvvm.*`. For one name, a later release's rule comes first.

use bitlathe_ir::{
    Access, Align, Atomic, BinOp, CastOp, CmpXchg, Feature, FloatKind, IntPredicate, Op, Ordering, ReleaseRange, RmwOp,
    Type, TypeId, Value,
};

use super::generic::from_half;
use crate::raise::rules::rewriter::{Carried, Rewriter};
use crate::raise::rules::rule::CallEdit::{AppendZero, MoveTo, PrependZero, Reinterpret};
use crate::raise::rules::rule::OldSignature::{Integer, Pointer};
use crate::raise::rules::rule::Position::{Param, Result};
use crate::raise::rules::rule::Replacement::{Call, Code};
use crate::raise::rules::rule::{CallEdit, NewName, Replacement, Rule, edited, renamed, replaced_by, rule};
use crate::raise::state::since;

/// The releases in which an atomic intrinsic becomes monotonic, with the scope `device`.
const WITH_RELAXED_ATOMICS: ReleaseRange = since(23);
/// The releases in which an atomic instruction states its alignment.
const WITH_ATOMIC_ALIGNMENT: ReleaseRange = ReleaseRange::since(Feature::ElementType.since());

const GLOBAL: u32 = 1;
const SHARED: u32 = 3;
const SHARED_CLUSTER: u32 = 7;

const BFLOAT: Type<'static> = Type::Float(FloatKind::BFloat);
/// These took and gave the bits of a `bfloat` as an integer. An intrinsic with fewer arguments takes the first few.
const BFLOATS: &[CallEdit; 4] = &[
    Reinterpret(Result, BFLOAT),
    Reinterpret(Param(0), BFLOAT),
    Reinterpret(Param(1), BFLOAT),
    Reinterpret(Param(2), BFLOAT),
];

const fn with_bfloats(params: usize) -> Replacement {
    Call(NewName::Same, BFLOATS.split_at(params + 1).0, Carried::NOTHING)
}

const fn barrier(stem: &'static str, edits: &'static [CallEdit]) -> Replacement {
    Call(NewName::Other(stem, &[]), edits, Carried::NOTHING)
}

const fn named_call(stem: &'static str, edits: &'static [CallEdit]) -> Replacement {
    Call(NewName::Other(stem, &[Result]), edits, Carried::NAME)
}

#[rustfmt::skip]
pub(super) const RULES: &[Rule] = &[
    rule(5, &["brev32", "brev64"], named_call("bitreverse", &[])),
    rule(5, &["clz.i"], named_call("ctlz", &[AppendZero(TypeId::I1)])),
    rule(5, &["popc.i"], named_call("ctpop", &[])),
    rule(5, &["clz.ll", "popc.ll"], Code(count_wide_bits)),
    rule(23, &["h2f"], Code(from_half)),
    rule(5, &["h2f"], Code(from_half_by_intrinsic)),
    rule(23, &["abs.i", "abs.ll"], Code(absolute_value)),
    rule(5, &["abs.i", "abs.ll"], Code(absolute_value_by_select)),
    rule(22, &["max.s", "max.i", "max.ll"], renamed("smax", &[Result])),
    rule(22, &["min.s", "min.i", "min.ll"], renamed("smin", &[Result])),
    rule(22, &["max.us", "max.ui", "max.ull"], renamed("umax", &[Result])),
    rule(22, &["min.us", "min.ui", "min.ull"], renamed("umin", &[Result])),
    rule(5, &["max.i", "max.ll", "max.ui", "max.ull", "min.i", "min.ll", "min.ui", "min.ull"], Code(extreme_by_select)),
    rule(9, &["atomic.load.add.f32.p*", "atomic.load.add.f64.p*"], Code(|call| device_atomic(call, RmwOp::FAdd))),

    rule(21, &["abs.bf16", "abs.bf16x2"], replaced_by("nvvm.fabs", BFLOATS.split_at(2).0)),
    rule(17, &["abs.bf16*", "neg.bf16*"], with_bfloats(1)).when(Integer(Result, 16)),
    rule(17, &["fmax.bf16*", "fmax.nan.bf16*", "fmax.nan.xorsign.abs.bf16*", "fmax.xorsign.abs.bf16*",
        "fmin.bf16*", "fmin.nan.bf16*", "fmin.nan.xorsign.abs.bf16*", "fmin.xorsign.abs.bf16*"], with_bfloats(2))
        .when(Integer(Result, 16)),
    rule(17, &["fma.rn.bf16*", "fma.rn.relu.bf16*"], with_bfloats(3)).when(Integer(Result, 16)),

    // LLVM does not convert this one, although only its suffix went away.
    rule(19, &["reflect.p0*"], renamed("nvvm.reflect", &[])),

    rule(20, &["bitcast.f2i", "bitcast.i2f", "bitcast.ll2d", "bitcast.d2ll"], Code(|call| cast(call, CastOp::BitCast))),
    rule(20, &["ptr.gen.to.constant*", "ptr.gen.to.global*", "ptr.gen.to.local*", "ptr.gen.to.shared*",
        "ptr.constant.to.gen*", "ptr.global.to.gen*", "ptr.local.to.gen*", "ptr.shared.to.gen*"],
        Code(|call| cast(call, CastOp::AddrSpaceCast))),
    rule(20, &["rotate.b32", "rotate.b64", "rotate.right.b64"], Code(rotate)),
    rule(20, &["ldg.global.i.*", "ldg.global.f.*", "ldg.global.p.*"], Code(invariant_load)),

    rule(21, &["ptr.gen.to.param*", "ptr.param.to.gen*"], Code(|call| cast(call, CastOp::AddrSpaceCast))),
    rule(21, &["swap.lo.hi.b64"], Code(rotate)),
    rule(21, &["fabs.f", "fabs.d"], replaced_by("nvvm.fabs", &[])),
    rule(21, &["fabs.ftz.f"], replaced_by("nvvm.fabs.ftz", &[])),
    rule(21, &["atomic.load.inc.32.p*"], Code(|call| device_atomic(call, RmwOp::UIncWrap))),
    rule(21, &["atomic.load.dec.32.p*"], Code(|call| device_atomic(call, RmwOp::UDecWrap))),
    rule(21, &["barrier0"], barrier("nvvm.barrier.cta.sync.aligned.all", &[PrependZero(TypeId::I32)])),
    rule(21, &["barrier.n", "bar.sync"], barrier("nvvm.barrier.cta.sync.aligned.all", &[])),
    rule(21, &["barrier"], barrier("nvvm.barrier.cta.sync.aligned.count", &[])),
    rule(21, &["barrier.sync"], barrier("nvvm.barrier.cta.sync.all", &[])),
    rule(21, &["barrier.sync.cnt"], barrier("nvvm.barrier.cta.sync.count", &[])),
    rule(21, &["mapa.shared.cluster"], edited(&[MoveTo(Result, SHARED_CLUSTER)])).when(Pointer(Result, SHARED)),
    rule(21, &["cp.async.bulk.global.to.shared.cluster", "cp.async.bulk.shared.cta.to.cluster"],
        edited(&[MoveTo(Param(0), SHARED_CLUSTER)])).when(Pointer(Param(0), SHARED)),
    rule(21, &["cp.async.bulk.tensor.g2s.im2col.*", "cp.async.bulk.tensor.g2s.tile.*"],
        edited(&[MoveTo(Param(0), SHARED_CLUSTER), AppendZero(TypeId::I32)])).when(Pointer(Param(0), SHARED)),

    rule(22, &["barrier0.popc", "barrier0.and", "barrier0.or"], Code(reducing_barrier)),
    rule(22, &["ex2.approx.f", "ex2.approx.d", "ex2.approx.f16x2"], replaced_by("nvvm.ex2.approx", &[])),
    rule(22, &["ex2.approx.ftz.f"], replaced_by("nvvm.ex2.approx.ftz", &[])),

    rule(23, &["atomic.add.gen.f.*"], Code(|call| scoped_atomic(call, RmwOp::FAdd))),
    rule(23, &["atomic.add.gen.i.*"], Code(|call| scoped_atomic(call, RmwOp::Add))),
    rule(23, &["atomic.and.gen.i.*"], Code(|call| scoped_atomic(call, RmwOp::And))),
    rule(23, &["atomic.dec.gen.i.*"], Code(|call| scoped_atomic(call, RmwOp::UDecWrap))),
    rule(23, &["atomic.exch.gen.i.*"], Code(|call| scoped_atomic(call, RmwOp::Xchg))),
    rule(23, &["atomic.inc.gen.i.*"], Code(|call| scoped_atomic(call, RmwOp::UIncWrap))),
    rule(23, &["atomic.max.gen.i.*"], Code(|call| scoped_atomic(call, RmwOp::Max))),
    rule(23, &["atomic.min.gen.i.*"], Code(|call| scoped_atomic(call, RmwOp::Min))),
    rule(23, &["atomic.or.gen.i.*"], Code(|call| scoped_atomic(call, RmwOp::Or))),
    rule(23, &["atomic.xor.gen.i.*"], Code(|call| scoped_atomic(call, RmwOp::Xor))),
    rule(23, &["atomic.cas.gen.i.*"], Code(scoped_exchange)),
];

fn cast(call: &mut Rewriter<'_, '_>, op: CastOp) -> Option<()> {
    let (value, ty) = (call.arg(0)?, call.result);
    // Typed pointers to one address space may differ only in their pointee.
    let from = call.editor().type_of(value);
    let is_same_space =
        op == CastOp::AddrSpaceCast && call.module().address_space(from) == call.module().address_space(ty);
    let converted = call.cast(if is_same_space { CastOp::BitCast } else { op }, value, ty);
    call.finish_as(converted)
}

/// These count the bits of an `i64`, but give an `i32`.
fn count_wide_bits(call: &mut Rewriter<'_, '_>) -> Option<()> {
    let (value, no) = (call.arg(0)?, call.module().int(TypeId::I1, 0));
    let (stem, args, narrow_name): (_, &[Value], _) = if call.name_contains("clz") {
        ("ctlz", &[value, no], "ctlz.trunc")
    } else {
        ("ctpop", &[value], "ctpop.trunc")
    };
    let count = call.call(stem, &[TypeId::I64], TypeId::I64, args);
    call.named(count, stem);
    let narrow = call.cast(CastOp::Trunc, count, TypeId::I32);
    call.named(narrow, narrow_name);
    call.finish_as(narrow)
}

fn from_half_by_intrinsic(call: &mut Rewriter<'_, '_>) -> Option<()> {
    let extended = call.call("convert.from.fp16", &[TypeId::FLOAT], TypeId::FLOAT, &[call.arg(0)?]);
    call.named(extended, "h2f");
    call.finish_as(extended)
}

fn absolute_value(call: &mut Rewriter<'_, '_>) -> Option<()> {
    let (ty, least_is_poison) = (call.result, call.module().int(TypeId::I1, 1));
    let absolute = call.call("abs", &[ty], ty, &[call.arg(0)?, least_is_poison]);
    call.named(absolute, "abs");
    call.finish_as(absolute)
}

fn absolute_value_by_select(call: &mut Rewriter<'_, '_>) -> Option<()> {
    let (value, ty) = (call.arg(0)?, call.result);
    let zero = call.module().zero(ty);
    let negated = call.build().binary(BinOp::Sub, zero, value);
    call.named(negated, "neg");
    select_by(call, IntPredicate::Sge, [value, zero], [value, negated], ["abs.cond", "abs"])
}

fn extreme_by_select(call: &mut Rewriter<'_, '_>) -> Option<()> {
    let (pair, is_max) = ([call.arg(0)?, call.arg(1)?], call.name_contains(".max."));
    let predicate = match (is_max, call.name_contains(".u")) {
        (true, false) => IntPredicate::Sge,
        (true, true) => IntPredicate::Uge,
        (false, false) => IntPredicate::Sle,
        (false, true) => IntPredicate::Ule,
    };
    select_by(call, predicate, pair, pair, if is_max { ["max.cond", "max"] } else { ["min.cond", "min"] })
}

fn select_by(
    call: &mut Rewriter<'_, '_>,
    predicate: IntPredicate,
    [left, right]: [Value; 2],
    [then, otherwise]: [Value; 2],
    [condition_name, name]: [&str; 2],
) -> Option<()> {
    let condition = call.build().icmp(predicate, left, right);
    call.named(condition, condition_name);
    let chosen = call.build().select(condition, then, otherwise);
    call.named(chosen, name);
    call.finish_as(chosen)
}

/// A rotation is a funnel shift of a value with itself. Swapping the halves of an `i64` rotates it by 32.
fn rotate(call: &mut Rewriter<'_, '_>) -> Option<()> {
    let (value, ty) = (call.arg(0)?, call.result);
    let amount = call.arg(1).unwrap_or_else(|| call.module().int(ty, 32));
    let amount = call.cast(CastOp::ZExt, amount, ty);
    let stem = if call.name_contains("right") { "fshr" } else { "fshl" };
    let rotated = call.call(stem, &[ty], ty, &[value, value, amount]);
    call.finish_as(rotated)
}

fn invariant_load(call: &mut Rewriter<'_, '_>) -> Option<()> {
    let (pointer, align, ty) = (call.arg(0)?, Align::from_bytes(call.literal(1)?)?, call.result);
    let from = call.editor().type_of(pointer);
    let global =
        if call.module().address_space(from)? == GLOBAL { from } else { call.module().pointer_type(ty, GLOBAL) };
    let pointer = call.cast(CastOp::AddrSpaceCast, pointer, global);
    let (loaded, empty) = (call.build().load(ty, pointer, Some(align)), call.module().add_tuple([]));
    call.editor().set_attachment(loaded.as_inst()?, "invariant.load", Some(empty));
    call.finish_as(loaded)
}

/// The predicate was an `i32`, and so was the result of `and` and `or`.
fn reducing_barrier(call: &mut Rewriter<'_, '_>) -> Option<()> {
    let (stem, ty) = match () {
        () if call.name_contains("popc") => ("nvvm.barrier.cta.red.popc.aligned.all", TypeId::I32),
        () if call.name_contains("and") => ("nvvm.barrier.cta.red.and.aligned.all", TypeId::I1),
        () => ("nvvm.barrier.cta.red.or.aligned.all", TypeId::I1),
    };
    let (value, zero) = (call.arg(0)?, call.module().int(TypeId::I32, 0));
    let predicate = match call.literal(0) {
        Some(number) => call.module().int(TypeId::I1, u64::from(number != 0)),
        None => call.build().icmp(IntPredicate::Ne, value, zero),
    };
    let reduced = call.call(stem, &[], ty, &[zero, predicate]);
    let widened = call.cast(CastOp::ZExt, reduced, TypeId::I32);
    call.finish_as(widened)
}

/// LLVM made these as strong as possible at first, and from release 23 as weak as the instruction always was.
fn device_atomic(call: &mut Rewriter<'_, '_>, op: RmwOp) -> Option<()> {
    let (ordering, scope) =
        if call.reaches(WITH_RELAXED_ATOMICS) { (Ordering::Monotonic, "device") } else { (Ordering::SeqCst, "") };
    read_modify_write(call, op, ordering, scope)
}

fn scope_in_name(call: &Rewriter<'_, '_>) -> &'static str {
    if call.name_contains(".cta.") { "block" } else { "" }
}

fn scoped_atomic(call: &mut Rewriter<'_, '_>, op: RmwOp) -> Option<()> {
    read_modify_write(call, op, Ordering::Monotonic, scope_in_name(call))
}

fn read_modify_write(call: &mut Rewriter<'_, '_>, op: RmwOp, ordering: Ordering, scope: &str) -> Option<()> {
    let (operands, ty, access) = ([call.arg(0)?, call.arg(1)?], call.result, atomic_access(call, ordering, scope)?);
    let old = call.build().insert(Op::AtomicRmw(op, access), ty, &operands);
    call.finish_as(old.into())
}

fn scoped_exchange(call: &mut Rewriter<'_, '_>) -> Option<()> {
    let access = atomic_access(call, Ordering::Monotonic, scope_in_name(call))?;
    let (operands, ty) = ([call.arg(0)?, call.arg(1)?, call.arg(2)?], call.result);
    let pair = call.module().cmpxchg_type(ty);
    let exchange = call.build().insert(Op::CmpXchg(CmpXchg::new(access, Ordering::Monotonic)), pair, &operands);
    let old = call.build().extract_value(exchange.into(), &[0]);
    call.finish_as(old)
}

/// An atomic access to a value of the call's result type, which is aligned to its size.
pub(super) fn atomic_access(call: &mut Rewriter<'_, '_>, ordering: Ordering, scope: &str) -> Option<Access> {
    let ty = call.result;
    let align = Align::from_bytes(u64::from(call.module().total_bits(ty)? / 8))?;
    // Before release 13 the alignment was implied, and could not be stated.
    let mut access = Access::new(call.reaches(WITH_ATOMIC_ALIGNMENT).then_some(align));
    access.atomic = Some(Atomic::new(ordering, call.module().intern_str(scope)));
    Some(access)
}
