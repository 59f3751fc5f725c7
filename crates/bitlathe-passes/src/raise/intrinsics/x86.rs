//! The rules for the common intrinsics of x86, `llvm.x86.*`, and for those that changed their types under one name.
//!
//! LLVM has also replaced about a thousand others, most of them masked forms of AVX-512. Their names were never used
//! again, so they are left to LLVM's reader.

use bitlathe_ir::{Align, CastOp, Const, FloatKind, Type, TypeId, Value};

use crate::raise::rules::rewriter::Rewriter;
use crate::raise::rules::rule::CallEdit::{AppendZero, Reinterpret};
use crate::raise::rules::rule::OldSignature::{Integer, ParamCount};
use crate::raise::rules::rule::Position::{Param, Result};
use crate::raise::rules::rule::Replacement::Code;
use crate::raise::rules::rule::{Replacement, Rule, edited, renamed, replaced_by, rule};

const BFLOAT: Type<'static> = Type::Float(FloatKind::BFloat);

/// The two vectors that a dot product multiplies get the element type that the instruction reads.
const BYTE_FACTORS: Replacement = edited(&[Reinterpret(Param(1), Type::Int(8)), Reinterpret(Param(2), Type::Int(8))]);
const WORD_FACTORS: Replacement = edited(&[Reinterpret(Param(1), Type::Int(16)), Reinterpret(Param(2), Type::Int(16))]);
const BFLOAT_FACTORS: Replacement = edited(&[Reinterpret(Param(1), BFLOAT), Reinterpret(Param(2), BFLOAT)]);

#[rustfmt::skip]
pub(super) const RULES: &[Rule] = &[
    rule(4, &["sse.storeu.ps", "sse2.storeu.*", "avx.storeu.*"], Code(unaligned_store)),
    rule(7, &["sse.sqrt.ps", "sse2.sqrt.pd", "avx.sqrt.p*"], replaced_by("sqrt", &[])),
    rule(7, &["fma.vfmadd.p*"], replaced_by("fma", &[])),
    rule(7, &["sse2.cvtdq2ps", "avx.cvtdq2.ps.256"], Code(integers_to_floats)),

    rule(8, &["sse2.padds.*", "avx2.padds.*"], replaced_by("sadd.sat", &[])),
    rule(8, &["sse2.psubs.*", "avx2.psubs.*"], replaced_by("ssub.sat", &[])),
    rule(8, &["sse2.paddus.*", "avx2.paddus.*"], replaced_by("uadd.sat", &[])),
    rule(8, &["sse2.psubus.*", "avx2.psubus.*"], replaced_by("usub.sat", &[])),
    rule(8, &["addcarry.u32", "addcarryx.u32"], Code(|call| with_carry(call, "x86.addcarry.32"))),
    rule(8, &["addcarry.u64", "addcarryx.u64"], Code(|call| with_carry(call, "x86.addcarry.64"))),
    rule(8, &["subborrow.u32"], Code(|call| with_carry(call, "x86.subborrow.32"))),
    rule(8, &["subborrow.u64"], Code(|call| with_carry(call, "x86.subborrow.64"))),
    rule(8, &["rdtscp"], Code(time_stamp)).when(ParamCount(1)),
    rule(8, &["seh.recoverfp"], renamed("eh.recoverfp", &[])),

    rule(11, &["vcvtph2ps.128", "vcvtph2ps.256"], Code(halves_to_floats)),
    rule(12, &["sse2.pmaxs.w", "sse41.pmaxs*", "avx2.pmaxs.*"], replaced_by("smax", &[])),
    rule(12, &["sse2.pmins.w", "sse41.pmins*", "avx2.pmins.*"], replaced_by("smin", &[])),
    rule(12, &["sse2.pmaxu.b", "sse41.pmaxu*", "avx2.pmaxu.*"], replaced_by("umax", &[])),
    rule(12, &["sse2.pminu.b", "sse41.pminu*", "avx2.pminu.*"], replaced_by("umin", &[])),
    rule(12, &["ssse3.pabs.b.128", "ssse3.pabs.w.128", "ssse3.pabs.d.128", "avx2.pabs.*"],
        replaced_by("abs", &[AppendZero(TypeId::I1)])),

    rule(16, &["avx512bf16.cvtne2ps2bf16.*", "avx512bf16.cvtneps2bf16.*"], edited(&[Reinterpret(Result, BFLOAT)]))
        .when(Integer(Result, 16)),
    rule(16, &["avx512bf16.mask.cvtneps2bf16.128"],
        edited(&[Reinterpret(Result, BFLOAT), Reinterpret(Param(1), BFLOAT)])).when(Integer(Result, 16)),
    rule(16, &["avx512bf16.dpbf16ps.*"], BFLOAT_FACTORS).when(Integer(Param(1), 16)),
    rule(22, &["avx512.vpdpbusd*", "avx2.vpdpb*", "avx10.vpdpb*"], BYTE_FACTORS).when(Integer(Param(1), 32)),
    rule(22, &["avx512.vpdpwssd*", "avx2.vpdpw*", "avx10.vpdpw*"], WORD_FACTORS).when(Integer(Param(1), 32)),
    rule(23, &["bmi.pdep.*"], replaced_by("pdep", &[])),
    rule(23, &["bmi.pext.*"], replaced_by("pext", &[])),
];

fn store_unaligned(call: &mut Rewriter<'_, '_>, value: Value, pointer: Value) {
    call.build().store(value, pointer, Some(Align::ONE));
}

fn unaligned_store(call: &mut Rewriter<'_, '_>) -> Option<()> {
    let (value, ty) = (call.arg(1)?, *call.params.get(1)?);
    let pointer = call.pointer_to(ty, call.arg(0)?)?;
    call.named(pointer, "cast");
    store_unaligned(call, value, pointer);
    call.erase()
}

fn integers_to_floats(call: &mut Rewriter<'_, '_>) -> Option<()> {
    let floats = call.cast(CastOp::SiToFp, call.arg(0)?, call.result);
    call.named(floats, "cvt");
    call.finish_as(floats)
}

/// The argument always has eight halves, of which the 128-bit form converts the first four.
fn halves_to_floats(call: &mut Rewriter<'_, '_>) -> Option<()> {
    let (mut bits, result) = (call.arg(0)?, call.result);
    if call.module().vector_len(result) == Some((4, false)) {
        let module = call.module();
        let (ty, lanes) =
            (module.shaped_like(result, TypeId::I32), [0, 1, 2, 3].map(|lane| module.int(TypeId::I32, lane)));
        let mask = module.intern_const(ty, Const::Aggregate(&lanes));
        bits = call.build().shuffle_vector(bits, bits, mask);
    }
    let ty = call.module().shaped_like(result, TypeId::HALF);
    let halves = call.cast(CastOp::BitCast, bits, ty);
    let floats = call.cast(CastOp::FpExt, halves, result);
    call.named(floats, "cvtph2ps");
    call.finish_as(floats)
}

/// The sum used to be stored through a pointer, and is now the second field of the result.
fn with_carry(call: &mut Rewriter<'_, '_>, stem: &str) -> Option<()> {
    let (args, pointer) = ([call.arg(0)?, call.arg(1)?, call.arg(2)?], call.arg(3)?);
    let fields = [call.result, *call.params.get(1)?];
    let ty = call.module().intern_type(Type::Struct { fields: &fields, packed: false });
    let pair = call.call(stem, &[], ty, &args);
    store_second_field(call, pair, pointer)
}

/// The processor's number used to be stored through a pointer, and is now the second field of the result.
fn time_stamp(call: &mut Rewriter<'_, '_>) -> Option<()> {
    let ty = call.module().intern_type(Type::Struct { fields: &[TypeId::I64, TypeId::I32], packed: false });
    let pair = call.call("x86.rdtscp", &[], ty, &[]);
    call.pass_name_to(pair);
    store_second_field(call, pair, call.arg(0)?)
}

/// Stores the second field of `pair`, and puts the first in place of the call.
fn store_second_field(call: &mut Rewriter<'_, '_>, pair: Value, pointer: Value) -> Option<()> {
    let second = call.build().extract_value(pair, &[1]);
    let ty = call.editor().type_of(second);
    let pointer = call.pointer_to(ty, pointer)?;
    store_unaligned(call, second, pointer);
    let first = call.build().extract_value(pair, &[0]);
    call.finish_as(first)
}
