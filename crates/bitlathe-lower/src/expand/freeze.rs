//! Doing without `freeze`, by removing the causes of `undef` and `poison` from the code that computes its operand.
//!
//! The causes that remain are outside the function or have no flag to drop: arguments, uninitialised memory, shifts
//! by too much, and conversions of floats that do not fit.

use alloc::vec::Vec;

use bitlathe_ir::edit::Editor;
use bitlathe_ir::{AttrKind, Const, Flags, IdSet, InstId, Module, Op, Slot, Type, TypeId, Value};

/// How far into a constant aggregate [`without_undef`] looks.
const DEEPEST_MEMBER: u32 = 4;
/// The most members that it looks at in one aggregate. Many instructions can share one large constant.
const MOST_MEMBERS: usize = 256;

/// A value with zero in place of `undef` and `poison`, in the members of a constant too.
pub(super) fn without_undef(module: &mut Module, value: Value) -> Value {
    without_undef_within(module, value, DEEPEST_MEMBER, &mut { MOST_MEMBERS })
}

fn without_undef_within(module: &mut Module, value: Value, depth: u32, members_left: &mut usize) -> Value {
    let Some(constant) = value.as_const() else { return value };
    let ty = module.const_type(constant);
    match module.constant(constant) {
        // A type of the target, such as an image, need not have a zero.
        Const::Undef | Const::Poison if has_zero(module, ty) => module.zero(ty),
        Const::Aggregate(members) if depth > 0 && members.len() <= *members_left => {
            *members_left -= members.len();
            let mut members = members.to_vec();
            for member in &mut members {
                *member = without_undef_within(module, *member, depth - 1, members_left);
            }
            module.intern_const(ty, Const::Aggregate(&members))
        }
        _ => value,
    }
}

fn has_zero(module: &Module, ty: TypeId) -> bool {
    !matches!(module.ty(ty), Type::Target { .. } | Type::X86Mmx | Type::X86Amx)
}

/// Weakens each instruction whose result flows into one of the `freeze`s among `insts`. It visits each at most once.
pub(super) fn withdraw_promises(editor: &mut Editor<'_>, insts: &[InstId]) {
    let is_freeze = |&inst: &InstId| editor.body().inst(inst).op == Op::Freeze;
    let mut pending: Vec<InstId> = insts.iter().copied().filter(is_freeze).collect();
    let mut seen = IdSet::default();
    while let Some(inst) = pending.pop() {
        if !seen.insert(inst) {
            continue;
        }
        let (mut op, attachments) = (editor.body().inst(inst).op, editor.body().inst(inst).attachments);
        let passes_poison_on = match &mut op {
            Op::Call(call) => {
                let promises = [AttrKind::RANGE, AttrKind::NONNULL, AttrKind::NOFPCLASS, AttrKind::ALIGN];
                call.attrs = editor.module_mut().filter_attrs(call.attrs, |slot, attr| {
                    slot != Slot::Return || !attr.kind().is_some_and(|kind| promises.contains(&kind))
                });
                let callee = editor.body().direct_callee(editor.module(), inst);
                callee.is_some_and(|callee| editor.module().is_intrinsic(callee))
            }
            // Poison in the operands of these is undefined behaviour already, or does not reach the result.
            Op::Load(_) | Op::Alloca(_) | Op::AtomicRmw(..) | Op::CmpXchg(_) | Op::VaArg | Op::ArgList => false,
            other => !other.is_exception_pad(),
        };
        let harmless = Flags::CONTRACT | Flags::ARCP | Flags::AFN;
        let promises_nothing = |kind: &[u8]| !matches!(kind, b"range" | b"nonnull" | b"align" | b"nofpclass");
        let attachments = editor.module_mut().filter_attachments(attachments, promises_nothing);
        let weakened = editor.inst_mut(inst);
        (weakened.op, weakened.attachments) = (op.with_flags(op.flags() & harmless), attachments);
        for position in (0..editor.body().operands(inst).len()).filter(|_| passes_poison_on) {
            let operand = editor.body().operands(inst)[position];
            pending.extend(operand.as_inst());
            let defined = without_undef(editor.module_mut(), operand);
            if defined != operand {
                editor.set_operand(inst, position, defined);
            }
        }
    }
}
