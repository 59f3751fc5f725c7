//! The generic intrinsics that libNVVM takes, and its own forms of the floating-point operations that it does not.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use bitlathe_ir::edit::{Editor, GrowthBudget};
use bitlathe_ir::{
    BinOp, Body, Const, Flags, FloatKind, GlobalId, IdMap, InstId, Intrinsic as I, Limits, Module, Op, TypeId, Value,
};
use bitlathe_passes::Result;

use super::rewriting::lacks;
use crate::library_calls::call_instead;
use crate::release::TARGETS;

/// A function with one form for `float` and one for `double`.
#[derive(Clone, Copy)]
enum MathFunction {
    /// `llvm.nvvm.NAME.f` and `llvm.nvvm.NAME.d`
    OfNvvm(&'static str),
    /// `__nv_NAMEf` and `__nv_NAME`
    OfLibdevice(&'static str),
    /// The same, with `__nv_fast_NAMEf` where an approximation is allowed.
    Approximable(&'static str),
}

impl MathFunction {
    fn replacing(intrinsic: I) -> Option<Self> {
        let name = intrinsic.name();
        Some(match intrinsic {
            I::FABS | I::FLOOR | I::CEIL | I::TRUNC => Self::OfNvvm(name),
            // Despite its name, this rounds a tie to the even neighbour.
            I::RINT | I::NEARBYINT | I::ROUNDEVEN => Self::OfNvvm("round"),
            I::SIN | I::COS | I::TAN | I::EXP | I::EXP10 | I::LOG | I::LOG2 | I::LOG10 => Self::Approximable(name),
            I::ASIN | I::ACOS | I::ATAN | I::ATAN2 | I::SINH | I::COSH | I::TANH | I::EXP2 | I::POW | I::POWI => {
                Self::OfLibdevice(name)
            }
            _ => return None,
        })
    }

    fn name(self, is_double: bool, flags: Flags) -> String {
        match (self, is_double) {
            (Self::OfNvvm(name), _) => format!("llvm.nvvm.{name}.{}", if is_double { 'd' } else { 'f' }),
            (Self::Approximable(name), false) if flags.contains(Flags::AFN) => format!("__nv_fast_{name}f"),
            (Self::OfLibdevice(name) | Self::Approximable(name), _) => {
                format!("__nv_{name}{}", if is_double { "" } else { "f" })
            }
        }
    }
}

/// Whether libNVVM verifies and compiles this declaration of a generic intrinsic, for every GPU.
pub(super) fn is_native(module: &Module, intrinsic: I, function: GlobalId) -> bool {
    let first = module.params_of(function).first().copied();
    let has_type = |types: &[TypeId]| first.is_some_and(|ty| types.contains(&module.scalar_type(ty)));
    let is_scalar = first.is_some_and(|ty| module.vector_len(ty).is_none());
    match intrinsic {
        I::SQRT | I::FMA | I::FMULADD | I::MINNUM | I::MAXNUM => {
            has_type(&[TypeId::HALF, TypeId::FLOAT, TypeId::DOUBLE])
        }
        I::CTPOP | I::CTLZ | I::CTTZ => has_type(&[TypeId::I8, TypeId::I16, TypeId::I32, TypeId::I64]),
        I::BSWAP | I::BITREVERSE => is_scalar && has_type(&[TypeId::I16, TypeId::I32, TypeId::I64]),
        I::SADD_WITH_OVERFLOW
        | I::UADD_WITH_OVERFLOW
        | I::SSUB_WITH_OVERFLOW
        | I::USUB_WITH_OVERFLOW
        | I::SMUL_WITH_OVERFLOW
        | I::UMUL_WITH_OVERFLOW => is_scalar && has_type(&[TypeId::I16, TypeId::I32, TypeId::I64]),
        I::MEMCPY | I::MEMMOVE | I::MEMSET | I::LIFETIME_START | I::LIFETIME_END | I::ASSUME | I::EXPECT => true,
        I::TRAP | I::DEBUGTRAP | I::SIDEEFFECT | I::VA_START | I::VA_END | I::VA_COPY => true,
        I::DBG_DECLARE | I::DBG_VALUE => true,
        _ => false,
    }
}

/// Whether an intrinsic needs no expansion, because libNVVM or this file has a form of it.
pub(super) fn is_handled(module: &Module, intrinsic: I, function: GlobalId) -> bool {
    is_native(module, intrinsic, function) || MathFunction::replacing(intrinsic).is_some()
}

/// libNVVM compiles this to `neg`, as `llc` does `fneg`. It would not fold a flip of the sign bit into a product or a sum.
pub(super) fn negate_by_subtracting(module: &mut Module) -> Result<()> {
    let is_negation = |_: &Module, body: &Body, inst| matches!(body.inst(inst).op, Op::FNeg(_));
    module.rewrite_insts(is_negation, |editor, inst| {
        let (negation, operand) = (*editor.body().inst(inst), editor.body().operands(inst).first().copied());
        let kind = editor.module().float_kind(editor.module().scalar_type(negation.ty));
        Ok(kind.map(FloatKind::bits).filter(|&bits| bits <= 64).zip(operand).map(|(bits, operand)| {
            let negative_zero = editor.module_mut().intern_const(negation.ty, Const::Float([1 << (bits - 1), 0]));
            editor.before(inst).binary_with_flags(BinOp::FSub, negation.op.flags(), negative_zero, operand)
        }))
    })
}

/// Replaces the intrinsics that LLVM 7 lacks, which the general lowering would refuse or expand at greater length.
pub(super) fn rewrite_newer_functions(module: &mut Module, limits: &Limits) -> Result<()> {
    rewrite_with(module, limits, |intrinsic| !intrinsic.releases().contains(TARGETS.first()), |_| None)
}

/// Replaces all the intrinsics, and the instructions to which libNVVM would give another result.
pub(super) fn rewrite(module: &mut Module, limits: &Limits) -> Result<()> {
    let for_instruction = |op| match op {
        // libNVVM's own `frem` divides and subtracts, which is not exact.
        Op::Binary(BinOp::FRem, flags) if !flags.contains(Flags::AFN) => Some(MathFunction::OfLibdevice("fmod")),
        // By default it fuses any product with a sum, whether or not the flags allow that.
        Op::Binary(BinOp::FMul, flags) if !flags.contains(Flags::CONTRACT) => Some(MathFunction::OfNvvm("mul.rn")),
        _ => None,
    };
    rewrite_with(module, limits, |_| true, for_instruction)
}

fn rewrite_with(
    module: &mut Module,
    limits: &Limits,
    is_wanted: fn(I) -> bool,
    for_instruction: fn(Op) -> Option<MathFunction>,
) -> Result<()> {
    let (mut replacements, mut declarations) = (IdMap::<GlobalId, Option<MathFunction>>::default(), Vec::new());
    for function in module.functions() {
        replacements[function] =
            module.intrinsic(function).filter(|&it| is_wanted(it)).and_then(MathFunction::replacing);
        declarations.extend(replacements[function].map(|_| function));
    }
    let replacements = &replacements;
    let lookup = |module: &Module, body: &Body, inst| match body.direct_callee(module, inst) {
        Some(callee) => replacements[callee],
        None => for_instruction(body.inst(inst).op),
    };
    let mut budget = GrowthBudget::new(limits);
    module.rewrite_insts(
        |module, body, inst| lookup(module, body, inst).is_some(),
        |editor, inst| {
            lookup(editor.module(), editor.body(), inst)
                .map(|function| replace(editor, inst, function, &mut budget))
                .transpose()
        },
    )?;
    module.delete_unused_globals(&declarations);
    Ok(())
}

fn replace(editor: &mut Editor<'_>, inst: InstId, function: MathFunction, budget: &mut GrowthBudget) -> Result<Value> {
    let (module, original) = (editor.module(), *editor.body().inst(inst));
    let (element, lanes) = (module.scalar_type(original.ty), module.vector_len(original.ty));
    if ![TypeId::HALF, TypeId::FLOAT, TypeId::DOUBLE].contains(&element) || lanes.is_some_and(|(_, scalable)| scalable)
    {
        return Err(lacks(module, editor.function(), "arithmetic on this floating-point type"));
    }
    let name = function.name(element == TypeId::DOUBLE, original.op.flags());
    make_room_for(editor, &name)?;
    call_instead(editor, inst, &name, budget)
}

/// Makes sure that `name` stands for libdevice's function.
///
/// A copy that was linked in and made internal may have been specialised for its callers since, so it is renamed.
fn make_room_for(editor: &mut Editor<'_>, name: &str) -> Result<()> {
    match editor.module().find_global(name) {
        Some(copy) if editor.module().global(copy).linkage.is_local() => editor.module_mut().vacate_name(copy),
        Some(same) if same == editor.function() => {
            return Err(lacks(editor.module(), same, "form of this function other than the one in libdevice"));
        }
        _ => {}
    }
    Ok(())
}
