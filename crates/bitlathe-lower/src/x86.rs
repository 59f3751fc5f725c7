//! What x86's back end once did otherwise: processor names, stack probes, and how `i128` and `half` are passed.

use alloc::vec::Vec;

use bitlathe_ir::edit::Editor;
use bitlathe_ir::{
    Align, Attr, AttrKind, BinOp, Body, CallConv, CallForm, CastOp, FloatKind, FloatPredicate, InstId, IntPredicate,
    Module, Op, Release, Slot, TypeId, Value,
};
use bitlathe_passes::{Error, Result, Triple, Warning, WarningKind};
use smallvec::SmallVec;

use crate::release::{Ability, is_before};

/// The processors that each release added.
#[rustfmt::skip]
const NEWER_PROCESSORS: &[(u8, &[&str])] = &[
    (8, &["cascadelake"]),
    (9, &["cooperlake", "znver2"]),
    (10, &["tigerlake"]),
    (12, &["alderlake", "sapphirerapids", "x86-64-v2", "x86-64-v3", "x86-64-v4", "znver3"]),
    (13, &["rocketlake"]),
    (16, &["emeraldrapids", "grandridge", "graniterapids", "meteorlake", "raptorlake", "sierraforest", "znver4"]),
    (17, &["graniterapids-d"]),
    (18, &["arrowlake", "arrowlake-s", "clearwaterforest", "gracemont", "lunarlake", "pantherlake"]),
    (19, &["znver5"]),
    (20, &["diamondrapids"]),
    (22, &["novalake", "wildcatlake"]),
    (23, &["c86-4g-m4", "c86-4g-m6", "c86-4g-m7", "c86-4g-m8", "znver6"]),
];

/// How many integer registers carry arguments in the System V ABI of x86-64.
const ARGUMENT_REGISTERS: u32 = 6;

/// `from` is the release that the module was written for.
pub(crate) fn lower(module: &mut Module, from: Release, warnings: &mut Vec<Warning>) -> Result<()> {
    lower_string_attrs(module, warnings);
    let (release, triple) = (module.dialect().release(), &module.header().triple);
    let is_lost = |ability: Ability| ability.is_lost(from, release);
    let is_windows = triple.split(|&byte| byte == b'-').any(|part| part.starts_with(b"win") || part == b"uefi");
    if is_lost(Ability::WholeI128Arguments) && Triple::of(module).is_any(&["x86_64"]) && !is_windows {
        let has_any = |module: &Module, body: &Body, inst| !variadic_i128_in_memory(module, body, inst).is_empty();
        module.rewrite_insts(has_any, |editor, inst| {
            pass_i128_by_value(editor, inst);
            Ok::<_, Error>(None)
        })?;
    }
    if is_lost(Ability::HalvesInVectorRegisters) && Triple::of(module).is_x86() {
        module.rewrite_insts(skips_float, |editor, inst| Ok::<_, Error>(Some(truncate_through_float(editor, inst))))?;
    }
    Ok(())
}

fn lower_string_attrs(module: &mut Module, warnings: &mut Vec<Warning>) {
    let (release, mut has_lost_probes) = (module.dialect().release(), false);
    let newer = NEWER_PROCESSORS.iter().filter(|row| is_before(release, row.0)).flat_map(|row| row.1);
    for function in module.functions().collect::<Vec<_>>() {
        // A processor that is not known has no 64-bit mode. Front ends list its features in `"target-features"` too.
        if let Some(processor) = module.string_attr(function, Slot::Function, "target-cpu")
            && newer.clone().any(|name| name.as_bytes() == processor)
        {
            module.set_string_attr(function, Slot::Function, "target-cpu", "x86-64");
        }
        // An older release would call a function of this name.
        if !Ability::InlineStackProbes.is_in(release)
            && module.string_attr(function, Slot::Function, "probe-stack") == Some(b"inline-asm")
        {
            module.remove_string_attr(function, Slot::Function, "probe-stack");
            has_lost_probes = true;
        }
    }
    if has_lost_probes {
        let message = format_args!("LLVM {release} has no inline stack probes, so a large frame can skip a guard page");
        warnings.push(Warning::new(WarningKind::Lowered, message));
    }
}

/// The positions of the variadic arguments of a call that are `i128`s, and that find no two registers.
///
/// Front ends expand `va_arg` themselves, by the ABI, so the callee would look for these in another place.
fn variadic_i128_in_memory(module: &Module, body: &Body, inst: InstId) -> SmallVec<[u32; 2]> {
    let mut found = SmallVec::new();
    let Op::Call(call) = &body.inst(inst).op else { return found };
    let signature = module.signature(call.signature).filter(|it| it.variadic && call.conv == CallConv::C);
    let Some(named) = signature.map(|signature| signature.params.len()) else { return found };
    let mut free = ARGUMENT_REGISTERS;
    for (position, &arg) in (0..).zip(body.call_args(module, inst)) {
        let ty = body.type_of(module, arg);
        let is_copied = module.find_attr(call.attrs, Slot::Param(position), AttrKind::BYVAL).is_some();
        match module.int_bits(ty) {
            Some(128) if free < 2 && position as usize >= named => found.push(position),
            Some(bits) => free = free.saturating_sub(bits.div_ceil(64)),
            None if module.address_space(ty).is_some() && !is_copied => free = free.saturating_sub(1),
            None => {}
        }
    }
    found
}

/// Every release puts a `byval` argument on the stack whole, with the alignment that it states.
fn pass_i128_by_value(editor: &mut Editor<'_>, inst: InstId) {
    let (body, align) = (editor.body(), Align::from_bytes(16));
    let (Op::Call(mut call), Some(start)) = (body.inst(inst).op, body.insts().next()) else { return };
    for position in variadic_i128_in_memory(editor.module(), body, inst) {
        let value = editor.body().operands(inst)[1 + position as usize];
        let ty = editor.type_of(value);
        let slot = editor.before(start).with_location(None).alloca(ty, align, 0);
        editor.before(inst).store(value, slot, align);
        editor.set_operand(inst, 1 + position as usize, slot);
        let (module, param) = (editor.module_mut(), Slot::Param(position));
        let others = module.filter_attrs(call.attrs, |slot, _| slot != param);
        call.attrs =
            module.with_attrs(others, param, &[Attr::Type(AttrKind::BYVAL, ty), Attr::Int(AttrKind::ALIGN, 16)]);
    }
    if call.form == CallForm::Tail {
        call.form = CallForm::Plain;
    }
    editor.inst_mut(inst).op = Op::Call(call);
}

/// Whether an instruction makes a `half` of something wider than a `float`.
///
/// That calls `__truncdfhf2` or its kin. Those kept their names when the register for the result changed, so with a
/// newer runtime library the program would link, and compute nonsense.
fn skips_float(module: &Module, body: &Body, inst: InstId) -> bool {
    let kind = |ty| module.float_kind(module.scalar_type(ty));
    matches!(body.inst(inst).op, Op::Cast(CastOp::FpTrunc, _))
        && kind(body.inst(inst).ty) == Some(FloatKind::Half)
        && body.operands(inst).iter().all(|&wide| kind(body.type_of(module, wide)) != Some(FloatKind::Float))
}

/// Rounding twice gives the same as rounding once if the first step rounds an inexact result to its odd neighbour.
fn truncate_through_float(editor: &mut Editor<'_>, inst: InstId) -> Value {
    let (wide, half) = (editor.body().operands(inst)[0], editor.body().inst(inst).ty);
    let [float, int] = [TypeId::FLOAT, TypeId::I32].map(|scalar| editor.module_mut().shaped_like(half, scalar));
    let (wide_type, mut build) = (editor.type_of(wide), editor.before(inst));
    let nearest = build.cast(CastOp::FpTrunc, wide, float);
    let (bits, back) = (build.cast(CastOp::BitCast, nearest, int), build.cast(CastOp::FpExt, nearest, wide_type));
    let zero = build.module_mut().zero(int);
    let is_negative = build.icmp(IntPredicate::Slt, bits, zero);
    let [is_below, is_above] = [FloatPredicate::Olt, FloatPredicate::Ogt].map(|order| build.fcmp(order, back, wide));
    let (has_grown, is_inexact) =
        (build.select(is_negative, is_below, is_above), build.binary(BinOp::Or, is_below, is_above));
    let [excess, odd] = [has_grown, is_inexact].map(|flag| build.cast(CastOp::ZExt, flag, int));
    let towards_zero = build.binary(BinOp::Sub, bits, excess);
    let bits = build.binary(BinOp::Or, towards_zero, odd);
    let narrow = build.cast(CastOp::BitCast, bits, float);
    build.cast(CastOp::FpTrunc, narrow, half)
}
