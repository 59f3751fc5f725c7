//! Calls, invokes and `callbr`: arguments, operand bundles, guaranteed tail calls and Swift's error values.

use super::attr_kinds::AttrKindSet;
use super::attributes::AttrHolder;
use super::cause::{Check, cause, ensure, same_type, wrong_operands};
use super::checker::GlobalChecker;
use super::context::{GlobalRole, VerifyContext};
use super::known_intrinsics::is_now_an_instruction;
use super::position::{At, FunctionScope, bundles, check_targets};
use super::release::{Allowance, Rule};
use super::type_facts::TypeClass;
use super::{conventions, pads};
use crate::{
    Attr, AttrKind as K, AttrsId, BundlesId, Call, CallForm, CallOperands, CastOp, Const, InstId, Module, Op,
    Signature, Slot, TypeId, Value,
};

/// The bundles that a call may have only one of. A row gives the tag, the number of operands if that is fixed, and the
/// [`Rule`] that added the check if it is newer than bundles themselves.
const SINGLE_BUNDLES: [(&str, Option<usize>, Option<Rule>); 9] = [
    ("cfguardtarget", Some(1), None),
    ("clang.arc.attachedcall", None, None),
    ("deopt", None, None),
    ("funclet", Some(1), None),
    ("gc-live", None, None),
    ("gc-transition", None, None),
    ("kcfi", Some(1), Some(Rule::Kcfi)),
    ("preallocated", Some(1), None),
    ("ptrauth", Some(2), Some(Rule::PtrauthBundles)),
];

impl GlobalChecker<'_> {
    /// Whether any operand is passed as metadata.
    #[inline]
    pub(super) fn takes_metadata(&self, at: &At<'_>) -> bool {
        match &at.inst.op {
            Op::DebugRecord(_) => true,
            Op::Call(call) => self.cx.types[call.signature].takes_metadata,
            _ => false,
        }
    }

    /// Whether the operand at `position` is passed as metadata.
    #[inline(never)]
    pub(super) fn is_metadata_position(&self, at: &At<'_>, position: usize) -> bool {
        match &at.inst.op {
            Op::DebugRecord(_) => true,
            Op::Call(call) => {
                let signature = self.cx.module.signature(call.signature);
                signature
                    .is_some_and(|signature| signature.params.get(position.wrapping_sub(1)) == Some(&TypeId::METADATA))
            }
            _ => false,
        }
    }

    /// Whether the operand at `position` is an intrinsic in a place that allows one.
    ///
    /// An intrinsic has no address, so it can only be the callee. The one exception is that a `clang.arc.attachedcall`
    /// bundle names an `llvm.objc.` intrinsic.
    #[inline]
    pub(super) fn may_name_intrinsic(&self, at: &At<'_>, position: usize) -> bool {
        let (module, Op::Call(call)) = (self.cx.module, &at.inst.op) else { return false };
        let is_bundled =
            || module.call_operands(call, at.operands).is_some_and(|operands| position > operands.args.len());
        let is_objc = |id| module.global_name(id).starts_with(b"llvm.objc.");
        self.cx.is_intrinsic(at.operands[position])
            && (position == 0 || (at.operands[position].as_global().is_some_and(is_objc) && is_bundled()))
    }

    #[inline(never)]
    pub(super) fn check_call(&mut self, at: &At<'_>, call: &Call, types: &[TypeId]) -> Check {
        let (cx, module) = (self.cx, self.cx.module);
        let signature =
            module.signature(call.signature).ok_or_else(|| cause!("{} is not a function type", call.signature))?;
        let operands = module.call_operands(call, at.operands).ok_or_else(|| wrong_operands(&at.inst.op))?;
        let (callee_type, arg_types) = (types[0], &types[1..=operands.args.len()]);
        ensure!(
            cx.types[callee_type].is_scalar(TypeClass::Pointer),
            "the callee has type {}, not a pointer type",
            callee_type
        );
        cx.check_pointee(callee_type, call.signature)?;
        check_arguments(signature, arg_types)?;
        same_type("the result", at.inst.ty, signature.result)?;
        if !call.flags.is_empty() && cx.types[at.inst.ty].class != TypeClass::Float {
            ensure!(
                cx.is_float_result(at.inst.ty),
                "fast-math flags do not apply to a call that returns {}",
                at.inst.ty
            );
            if module.struct_fields(at.inst.ty).is_some() {
                cx.require(Allowance::FastMathOnStructs, "a fast-math flag on a call that returns a struct")?;
            }
        }
        check_targets(at, operands.successors)?;
        conventions::check_call(cx, call.conv)?;

        let holder = self.check_callee(at, call, &operands, arg_types)?;
        let kinds = self.attributes.check_list(call.attrs, signature, arg_types, holder)?;
        if kinds.has(K::SPECULATABLE) && holder != AttrHolder::Intrinsic {
            let callee = module.strip_pointer_casts(operands.callee).as_global();
            let agrees = callee.is_some_and(|id| {
                self.attributes.kinds_at(module.global(id).attrs, Slot::Function).has(K::SPECULATABLE)
            });
            ensure!(agrees, "a call can be `speculatable` only if its callee is");
        }
        ensure!(!kinds.has(K::DENORMAL_FPENV), "`denormal_fpenv` does not apply to a call");
        if kinds.has(K::INALLOCA) {
            let slot = operands.args.last().and_then(|&arg| at.function.op_of(arg));
            ensure!(
                !matches!(slot, Some(Op::Alloca(alloca)) if !alloca.inalloca),
                "an `inalloca` argument needs an `inalloca` slot"
            );
        }
        self.scratch.has_swift_error |= kinds.has(K::SWIFTERROR);
        if call.bundles != BundlesId::EMPTY {
            check_bundles(cx, at, call, &operands)?;
        }
        match (call.form, operands.successors) {
            (CallForm::MustTail, _) => self.check_must_tail(at, call, signature, holder),
            (CallForm::Invoke, &[_, unwind]) => pads::check_unwind_target(at.function, unwind),
            (CallForm::CallBr(_), _) if holder == AttrHolder::Ordinary => {
                Err(cause!("`callbr` cannot call a function"))
            }
            (CallForm::CallBr(_), _) if holder == AttrHolder::Intrinsic => {
                cx.require(Allowance::CallBrOfIntrinsics, "`callbr` of an intrinsic")
            }
            _ => Ok(()),
        }
    }

    fn check_callee(
        &mut self,
        at: &At<'_>,
        call: &Call,
        operands: &CallOperands<'_>,
        arg_types: &[TypeId],
    ) -> Check<AttrHolder> {
        let (cx, module) = (self.cx, self.cx.module);
        if let Some(id) = operands.callee.as_global()
            && let GlobalRole::Intrinsic(known) = cx.globals[id].role
        {
            if !is_now_an_instruction(module.global_name(id)) {
                same_type("the intrinsic", module.global(id).value_type(), call.signature)?;
            }
            cx.check_intrinsic_call(at, call, id, known, operands.args)?;
            return Ok(AttrHolder::Intrinsic);
        }
        let fixed = module.signature(call.signature).map_or(&[][..], |signature| signature.params);
        check_ordinary_types(cx, at.inst.ty, fixed)?;
        ensure!(!arg_types.contains(&TypeId::METADATA), "only an intrinsic can take metadata");
        if let Some(Const::InlineAsm(asm)) = module.as_constant(operands.callee) {
            self.asm.check_call(cx, call, &asm, arg_types)?;
            return Ok(AttrHolder::InlineAsm);
        }
        Ok(AttrHolder::Ordinary)
    }

    fn check_must_tail(&mut self, at: &At<'_>, call: &Call, callee: Signature<'_>, holder: AttrHolder) -> Check {
        let (module, caller) = (self.cx.module, at.function.signature);
        let global = module.global(at.function.id);
        let alike = |a: TypeId, b: TypeId| {
            a == b || module.address_space(a).is_some_and(|space| module.address_space(b) == Some(space))
        };
        ensure!(holder != AttrHolder::InlineAsm, "`musttail` cannot call inline assembly");
        ensure!(caller.variadic == callee.variadic, "`musttail` needs both functions to be variadic, or neither");
        ensure!(alike(caller.result, callee.result), "`musttail` needs the caller's result type");
        ensure!(
            global.as_function().is_some_and(|function| function.conv == call.conv),
            "`musttail` needs the caller's calling convention"
        );
        check_tail_position(module, at)?;

        if conventions::guarantees_tail_calls(call.conv) {
            ensure!(!caller.variadic, "this calling convention has no variadic tail calls");
            for kinds in [at.function.attrs, self.attributes.kinds_anywhere(call.attrs)] {
                let banned = kinds.among(&[K::BYREF, K::INALLOCA, K::PREALLOCATED, K::SWIFTERROR]).first();
                banned
                    .map_or(Ok(()), |kind| Err(cause!("this calling convention has no tail calls with `{}`", kind)))?;
            }
        } else if holder == AttrHolder::Ordinary {
            let same_params = caller.params.len() == callee.params.len()
                && caller.params.iter().zip(callee.params).all(|(&a, &b)| alike(a, b));
            ensure!(same_params, "`musttail` needs the caller's parameter types");
            let same_passing = |index| passing(module, global.attrs, index).eq(passing(module, call.attrs, index));
            ensure!(
                (0..caller.params.len() as u32).all(same_passing),
                "`musttail` needs arguments passed as the caller's are"
            );
        }
        Ok(())
    }

    /// Checks that each `swifterror` value is only loaded from, stored to, or passed as a `swifterror` argument.
    pub(super) fn check_swift_errors(&mut self, function: &FunctionScope<'_>) {
        for inst in function.body.insts() {
            self.findings.fatal(function.site(inst), check_swift_error_uses(self.cx, function, inst));
        }
    }
}

#[inline]
fn check_arguments(signature: Signature<'_>, types: &[TypeId]) -> Check {
    let count = signature.params.len();
    ensure!(
        types.len() == count || (signature.variadic && types.len() > count),
        "the call has {} arguments for {} parameters",
        types.len(),
        count
    );
    types.iter().zip(signature.params).try_for_each(|(&got, &wanted)| same_type("an argument", got, wanted))
}

/// Refuses `metadata`, `token` and `x86_amx` in the signature of a function that is not an intrinsic.
#[inline]
pub(super) fn check_ordinary_types(cx: &VerifyContext<'_>, result: TypeId, params: &[TypeId]) -> Check {
    for &ty in params.iter().chain([&result]) {
        let reserved = matches!(ty, TypeId::METADATA | TypeId::TOKEN)
            || (cx.types[ty].class == TypeClass::Special && cx.is_reserved_amx(ty));
        ensure!(!reserved, "only an intrinsic can take or return {}", ty);
    }
    Ok(())
}

fn check_bundles(cx: &VerifyContext<'_>, at: &At<'_>, call: &Call, operands: &CallOperands<'_>) -> Check {
    let module = cx.module;
    let is_i32 = |value: Value| module.as_int(value).is_some() && module.type_of(value) == TypeId::I32;
    let is_function =
        |value: Value| module.strip_pointer_casts(value).as_global().is_some_and(|id| module.global(id).is_function());
    let mut seen = [false; SINGLE_BUNDLES.len()];
    for (tag, inputs) in bundles(module, call, operands.bundled) {
        let Some(index) = SINGLE_BUNDLES.iter().position(|(name, ..)| name.as_bytes() == tag) else { continue };
        let (name, count, rule) = SINGLE_BUNDLES[index];
        if rule.is_some_and(|rule| !cx.enforces(rule)) {
            continue;
        }
        ensure!(!core::mem::replace(&mut seen[index], true), "the call has several \"{}\" bundles", name);
        let suits = match (name, inputs) {
            ("funclet", &[pad]) => matches!(at.function.op_of(pad), Some(Op::CatchPad | Op::CleanupPad)),
            ("kcfi", &[hash]) => is_i32(hash),
            ("ptrauth", &[key, discriminator]) => {
                ensure!(!is_function(operands.callee), "a direct call cannot have a \"ptrauth\" bundle");
                is_i32(key) && at.function.body.type_of(module, discriminator) == TypeId::I64
            }
            // This bundle holds one function. An older form held none, and LLVM drops that form as it reads.
            ("clang.arc.attachedcall", [_, _, ..]) => false,
            _ => count.is_none_or(|count| count == inputs.len()),
        };
        ensure!(suits, "the \"{}\" bundle has the wrong operands", name);
    }
    Ok(())
}

/// Requires a `musttail` call to be followed by a `ret` of its result, with at most a `bitcast` in between.
fn check_tail_position(module: &Module, at: &At<'_>) -> Check {
    let body = at.function.body;
    let following = core::iter::successors(body.next_inst(at.id), |&inst| body.next_inst(inst));
    let mut following = following.filter(|&inst| !matches!(body.inst(inst).op, Op::DebugRecord(_))).peekable();
    let is_cast = |&inst: &InstId| {
        matches!(body.inst(inst).op, Op::Cast(CastOp::BitCast, _)) && body.operands(inst) == [at.id.into()]
    };
    let result = following.next_if(is_cast).unwrap_or(at.id);
    let ret = following.next().filter(|&inst| body.inst(inst).op == Op::Ret);
    let returned = body.operands(ret.ok_or_else(|| cause!("a `ret` must follow a `musttail` call"))?);
    let is_result = |&value: &Value| {
        value == result.into() || matches!(module.as_constant(value), Some(Const::Undef | Const::Poison))
    };
    ensure!(returned.iter().all(is_result), "the result of a `musttail` call must be returned");
    Ok(())
}

/// The attributes that decide how a parameter is passed.
fn passing(module: &Module, list: AttrsId, index: u32) -> impl Iterator<Item = &Attr> {
    let kinds = AttrKindSet::of(&[
        K::ALIGNSTACK,
        K::BYREF,
        K::BYVAL,
        K::INALLOCA,
        K::INREG,
        K::PREALLOCATED,
        K::SRET,
        K::SWIFTASYNC,
        K::SWIFTERROR,
        K::SWIFTSELF,
    ]);
    let kinded =
        module.attr_set(module.slot_set(list, Slot::Param(index))).iter().take_while(|attr| attr.kind().is_some());
    kinded.filter(move |attr| attr.kind().is_some_and(|kind| kinds.has(kind)))
}

fn check_swift_error_uses(cx: &VerifyContext<'_>, function: &FunctionScope<'_>, inst: InstId) -> Check {
    let (module, body) = (cx.module, function.body);
    let marks = |list, index| module.find_attr(list, Slot::Param(index), K::SWIFTERROR).is_some();
    let is_slot = |value: Value| match value.as_arg() {
        Some(index) => marks(module.global(function.id).attrs, index),
        None => matches!(function.op_of(value), Some(Op::Alloca(alloca)) if alloca.swifterror),
    };
    let operands = body.operands(inst);
    let plain_uses = match &body.inst(inst).op {
        Op::Load(_) | Op::DebugRecord(_) => &[],
        Op::Store(_) => operands.get(..1).unwrap_or_default(),
        Op::Alloca(alloca) if alloca.swifterror => {
            let is_single = operands.first().is_some_and(|&count| module.as_int(count) == Some(1));
            ensure!(
                is_single && cx.types[alloca.allocated].is_scalar(TypeClass::Pointer),
                "a `swifterror` slot must hold one pointer"
            );
            operands
        }
        Op::Call(call) => {
            let Some(split) = module.call_operands(call, operands).filter(|split| !cx.is_intrinsic(split.callee))
            else {
                return Ok(());
            };
            let declared = split.callee.as_global().map_or(AttrsId::EMPTY, |id| module.global(id).attrs);
            let agree = (0..)
                .zip(split.args)
                .all(|(index, &arg)| is_slot(arg) == (marks(call.attrs, index) || marks(declared, index)));
            ensure!(agree, "a `swifterror` parameter and a `swifterror` value go only with each other");
            &[]
        }
        _ => operands,
    };
    ensure!(
        !plain_uses.iter().any(|&value| is_slot(value)),
        "a `swifterror` value can only be loaded, stored to or passed on"
    );
    Ok(())
}
