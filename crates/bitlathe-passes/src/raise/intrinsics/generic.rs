//! The rules for intrinsics that belong to no target. For one name, a later release's rule comes first.

use bitlathe_ir::{Align, Attr, AttrKind, BinOp, CastOp, Op, Release, Slot, TypeId, Value};

use crate::raise::debug::expressions::with_deref;
use crate::raise::rules::rewriter::{Carried, Rewriter};
use crate::raise::rules::rule::CallEdit::{AlignmentToAttribute, AppendZero, AppendZeroLike};
use crate::raise::rules::rule::OldSignature::{Integer, ParamCount};
use crate::raise::rules::rule::Position::{Param, Result};
use crate::raise::rules::rule::Replacement::{Call, Code};
use crate::raise::rules::rule::{CallEdit, NewName, Replacement, Rule, edited, renamed, rule};

const FALSE: CallEdit = AppendZero(TypeId::I1);
const MEMORY_CALL: Carried = Carried { attributes: true, ..Carried::NOTHING };
const MASKED_CALL: Carried = Carried { hints: true, ..Carried::NAME };

const fn reduction(stem: &'static str) -> Replacement {
    renamed(stem, &[Param(0)])
}

#[rustfmt::skip]
pub(super) const RULES: &[Rule] = &[
    Rule { since: Release::OLDEST, ..rule(0, &["ctlz.*", "cttz.*"], edited(&[FALSE])).when(ParamCount(1)) },
    Rule { since: Release::new(3, 9), ..rule(0, &["stackprotectorcheck"], Code(|call| call.erase())) },
    rule(9, &["objectsize.*"], edited(&[FALSE, FALSE])).when(ParamCount(2)),
    rule(9, &["objectsize.*"], edited(&[FALSE])).when(ParamCount(3)),
    rule(5, &["objectsize.*"], edited(&[FALSE])).when(ParamCount(2)),
    rule(6, &["dbg.value"], Code(debug_value_with_offset)).when(ParamCount(4)),
    rule(7, &["invariant.group.barrier*"], renamed("launder.invariant.group", &[Param(0)])),
    rule(7, &["memcpy.p*", "memmove.p*"], Call(NewName::Same, &[AlignmentToAttribute(3, &[0, 1])], MEMORY_CALL))
        .when(ParamCount(5)),
    rule(7, &["memset.p*"], Call(NewName::Same, &[AlignmentToAttribute(3, &[0])], MEMORY_CALL)).when(ParamCount(5)),

    rule(12, &["ptr.annotation.*", "var.annotation"], edited(&[AppendZeroLike(1)])).when(ParamCount(4)),
    rule(12, &["experimental.vector.reduce.add.*"], reduction("vector.reduce.add")),
    rule(12, &["experimental.vector.reduce.and.*"], reduction("vector.reduce.and")),
    rule(12, &["experimental.vector.reduce.fmax.*"], reduction("vector.reduce.fmax")),
    rule(12, &["experimental.vector.reduce.fmin.*"], reduction("vector.reduce.fmin")),
    rule(12, &["experimental.vector.reduce.mul.*"], reduction("vector.reduce.mul")),
    rule(12, &["experimental.vector.reduce.or.*"], reduction("vector.reduce.or")),
    rule(12, &["experimental.vector.reduce.smax.*"], reduction("vector.reduce.smax")),
    rule(12, &["experimental.vector.reduce.smin.*"], reduction("vector.reduce.smin")),
    rule(12, &["experimental.vector.reduce.umax.*"], reduction("vector.reduce.umax")),
    rule(12, &["experimental.vector.reduce.umin.*"], reduction("vector.reduce.umin")),
    rule(12, &["experimental.vector.reduce.xor.*"], reduction("vector.reduce.xor")),
    rule(12, &["experimental.vector.reduce.v2.fadd.*"], renamed("vector.reduce.fadd", &[Param(1)])),
    rule(12, &["experimental.vector.reduce.v2.fmul.*"], renamed("vector.reduce.fmul", &[Param(1)])),

    rule(15, &["experimental.vector.extract.v*", "experimental.vector.extract.nxv*"],
        renamed("vector.extract", &[Result, Param(0)])),
    rule(15, &["experimental.vector.insert.*"], renamed("vector.insert", &[Result, Param(1)])),
    rule(16, &["flt.rounds"], renamed("get.rounding", &[])),
    rule(17, &["dbg.addr"], Code(debug_address)).when(ParamCount(3)),

    rule(22, &["coro.end", "coro.end.async"], Code(coroutine_end)).when(Integer(Result, 1)),
    rule(18, &["coro.end"], edited(&[AppendZero(TypeId::TOKEN)])).when(ParamCount(2)),
    rule(22, &["experimental.vector.splice.*", "vector.splice.v*", "vector.splice.nxv*"], Code(splice)),
    rule(19, &["experimental.vector.splice.*"], renamed("vector.splice", &[Result])),
    rule(19, &["experimental.vector.reverse.*"], renamed("vector.reverse", &[Result])),
    rule(19, &["experimental.vector.interleave2.*"], renamed("vector.interleave2", &[Result])),
    rule(19, &["experimental.vector.deinterleave2.*"], renamed("vector.deinterleave2", &[Param(0)])),
    rule(20, &["experimental.stepvector.*"], renamed("stepvector", &[Result])),

    rule(22, &["experimental.vector.partial.reduce.add.*"], renamed("vector.partial.reduce.add", &[Result, Param(1)])),
    rule(22, &["lifetime.start*", "lifetime.end*"], Code(lifetime_marker)).when(ParamCount(2)),
    rule(22, &["masked.load.*"], Call(NewName::Same, &[AlignmentToAttribute(1, &[0])], MASKED_CALL))
        .when(ParamCount(4)),
    rule(22, &["masked.store.*"], Call(NewName::Same, &[AlignmentToAttribute(2, &[1])], MASKED_CALL))
        .when(ParamCount(4)),
    rule(22, &["masked.gather.*", "masked.scatter.*"], Code(gather_or_scatter)).when(ParamCount(4)),
    rule(23, &["convert.from.fp16*"], Code(from_half)).when(Integer(Param(0), 16)),
    rule(23, &["convert.to.fp16*"], Code(to_half)).when(Integer(Result, 16)),
];

fn debug_value_with_offset(call: &mut Rewriter<'_, '_>) -> Option<()> {
    // LLVM has no meaning for an offset other than zero, and drops such a call.
    if call.literal(1) != Some(0) {
        return call.erase();
    }
    call.remove_argument(1)?;
    call.finish_as_call(b"llvm.dbg.value", Carried::NOTHING, &[])
}

fn debug_address(call: &mut Rewriter<'_, '_>) -> Option<()> {
    let expression = call.arg(2)?;
    call.args[2] = with_deref(call.module(), expression);
    call.finish_as_call(b"llvm.dbg.value", Carried::NOTHING, &[])
}

/// The old result said whether the code runs in a resumed part of the coroutine, which is any part but its ramp.
fn coroutine_end(call: &mut Rewriter<'_, '_>) -> Option<()> {
    let name = call.old_name().to_vec();
    if name == b"llvm.coro.end" && call.params.len() == 2 {
        call.insert_zero(2, TypeId::TOKEN);
    }
    call.result = TypeId::VOID;
    call.finish_as_call(&name, Carried::NOTHING, &[])?;
    if !call.is_used() {
        return call.erase();
    }
    let (is_in_ramp, one) = (call.call("coro.is_in_ramp", &[], TypeId::I1, &[]), call.module().int(TypeId::I1, 1));
    let is_resumed = call.build().binary(BinOp::Xor, is_in_ramp, one);
    call.finish_as(is_resumed)
}

/// A negative offset used to count from the end of the first vector.
fn splice(call: &mut Rewriter<'_, '_>) -> Option<()> {
    let offset = call.arg(2)?;
    let offset = call.module().as_signed_int(offset)?;
    call.args[2] = call.module().int(TypeId::I32, offset.unsigned_abs());
    let name = call.mangle(if offset < 0 { "vector.splice.right" } else { "vector.splice.left" }, &[call.result]);
    call.finish_as_call(&name, Carried::NOTHING, &[])
}

/// A marker has lost its size, and must now name an `alloca` itself. A marker for any other pointer had no effect, and
/// is erased.
fn lifetime_marker(call: &mut Rewriter<'_, '_>) -> Option<()> {
    let pointer = call.arg(1)?;
    let Some(alloca) = alloca_under(call, pointer) else { return call.erase() };
    let ty = call.editor().type_of(alloca);
    // A typed pointer is passed without a cast, since every release that has these markers makes it opaque.
    let space = call.module().address_space(ty)?;
    (call.args, call.params) = ([alloca].into(), [call.module().pointer_type(TypeId::I8, space)].into());
    let stem = if call.name_contains("lifetime.start") { "lifetime.start" } else { "lifetime.end" };
    call.finish_as_call(&call.mangle(stem, &[ty]), Carried::NOTHING, &[])
}

fn alloca_under(call: &mut Rewriter<'_, '_>, pointer: Value) -> Option<Value> {
    /// Unreachable code can have a cycle of casts. A marker behind more casts than this is dropped.
    const MAX_CASTS: usize = 64;
    let editor = call.editor();
    let (module, body) = (editor.module(), editor.body());
    let uncast = |pointer: &Value| body.uncast(module, pointer.as_inst()?);
    let innermost = core::iter::successors(Some(pointer), uncast).take(MAX_CASTS).last()?;
    matches!(body.inst(innermost.as_inst()?).op, Op::Alloca(_)).then_some(innermost)
}

/// These differ from a masked load or store in that an alignment of zero meant that of the element type.
fn gather_or_scatter(call: &mut Rewriter<'_, '_>) -> Option<()> {
    let (pointers, data) = if call.name_contains("gather") { (0, call.result) } else { (1, *call.params.first()?) };
    let bytes = match call.literal(pointers + 1)? {
        0 => {
            let module = call.module();
            let mut layouts = bitlathe_ir::datalayout::TypeLayouts::new(module.data_layout().ok()?);
            layouts.of(module, module.scalar_type(data))?.align
        }
        stated => stated,
    };
    call.remove_argument(pointers + 1)?;
    let align = (Slot::Param(pointers as u32), Attr::Int(AttrKind::ALIGN, Align::from_bytes(bytes)?.bytes()));
    let name = call.old_name().to_vec();
    call.finish_as_call(&name, MASKED_CALL, &[align])
}

pub(super) fn from_half(call: &mut Rewriter<'_, '_>) -> Option<()> {
    let half = call.cast(CastOp::BitCast, call.arg(0)?, TypeId::HALF);
    let extended = call.cast(CastOp::FpExt, half, call.result);
    call.finish_as(extended)
}

fn to_half(call: &mut Rewriter<'_, '_>) -> Option<()> {
    let half = call.cast(CastOp::FpTrunc, call.arg(0)?, TypeId::HALF);
    let bits = call.cast(CastOp::BitCast, half, call.result);
    call.finish_as(bits)
}

#[cfg(test)]
mod tests {
    use alloc::format;

    use bitlathe_ir::Intrinsic;

    use super::*;
    use crate::raise::intrinsics::lost::first_release_without;

    #[test]
    fn every_intrinsic_that_the_table_of_releases_ends_is_converted_or_refused() {
        let mut ended = 0;
        for intrinsic in Intrinsic::all() {
            let (Some(last), name) = (intrinsic.releases().last(), intrinsic.name()) else { continue };
            let stem = name.trim_start_matches("llvm.");
            let overload = format!("{stem}.v4i32");
            let covers = |pattern: &&str| {
                pattern.strip_suffix('*').map_or(*pattern == stem, |start| overload.starts_with(start))
            };
            let has_rule = RULES.iter().any(|rule| rule.names.iter().any(covers));
            let is_lost = first_release_without(format!("llvm.{stem}").as_bytes(), last, Release::NEWEST).is_some();
            // Debug intrinsics become records, and the old name of a patchpoint is now that of an overload.
            let is_special = stem.starts_with("dbg.") || stem == "experimental.patchpoint.i64";
            assert!(has_rule || is_lost || is_special, "{name} ends with LLVM {last}");
            ended += 1;
        }
        assert!(ended > 30);
    }
}
