//! The rules on calls of intrinsics.
//!
//! The signatures of all target-independent intrinsics are known. Nearly all those of targets are taken as declared.

use super::cause::{Check, ensure};
use super::constant_facts::Holds;
use super::context::VerifyContext;
use super::known_intrinsics::{KnownIntrinsic, can_be_invoked, is_now_an_instruction, typed_argument};
use super::position::At;
use super::release::Rule;
use crate::{AttrKind, Call, CallForm, Const, GlobalId, Intrinsic, Op, Pointers, Slot, Value};

impl VerifyContext<'_> {
    pub(super) fn check_intrinsic_call(
        &self,
        at: &At<'_>,
        call: &Call,
        id: GlobalId,
        known: Option<KnownIntrinsic>,
        args: &[Value],
    ) -> Check {
        let (module, name) = (self.module, self.module.global_name(id));
        ensure!(call.form != CallForm::Invoke || can_be_invoked(name), "{} cannot be invoked", id);
        let generic = known.and_then(|known| known.generic);
        if let Some(index) = typed_argument(name, generic)
            && module.dialect().pointers() == Pointers::Opaque
            && self.enforces(Rule::IntrinsicsNameElementTypes)
        {
            let is_typed = module.find_attr(call.attrs, Slot::Param(index), AttrKind::ELEMENTTYPE).is_some();
            ensure!(is_typed, "argument {} of {} needs `elementtype`", index, id);
        }
        let Some(known) = known else { return self.check_declared_immediates(id, args) };
        let immediates = known.check_signature(module, id)?;
        if immediates != 0 && self.enforces(Rule::ImmediateArguments) {
            ensure!(
                (0..32).zip(args).all(|(index, &arg)| immediates >> index & 1 == 0 || self.is_literal(arg)),
                "an `immarg` argument must be a literal"
            );
        }
        if generic == Some(Intrinsic::ASSUME) && self.enforces(Rule::AssumptionsAreAttributes) {
            for bundle in module.bundles(call.bundles) {
                let tag = module.str(bundle.tag);
                let is_attribute = || str::from_utf8(tag).ok().and_then(AttrKind::from_keyword).is_some();
                ensure!(
                    matches!(tag, b"ignore" | b"separate_storage") || is_attribute(),
                    "\"{}\" cannot be assumed",
                    bundle.tag
                );
            }
        }
        generic.map_or(Ok(()), |intrinsic| self.check_intrinsic_arguments(at, intrinsic, args))
    }

    /// Whether a value can be an `immarg` argument. An expression counts if LLVM folds it to a number as it reads.
    fn is_literal(&self, arg: Value) -> bool {
        arg.as_const().is_some_and(|id| match self.module.constant(id) {
            Const::Int(_) | Const::WideInt(_) | Const::Float(_) => true,
            Const::Expr(..) => !self.constants.holds(id).contains(Holds::ADDRESS),
            _ => self.types[self.module.const_type(id)].lanes.is_some(),
        })
    }

    /// For an intrinsic whose signature is not known here, the declaration says which arguments must be literals.
    fn check_declared_immediates(&self, id: GlobalId, args: &[Value]) -> Check {
        let is_fine =
            |(index, &arg)| self.is_literal(arg) || !self.module.has_attr(id, Slot::Param(index), AttrKind::IMMARG);
        ensure!(
            (0..).zip(args).all(is_fine) || is_now_an_instruction(self.module.global_name(id)),
            "an `immarg` argument must be a literal"
        );
        Ok(())
    }

    /// The rules that single intrinsics have beyond their signature.
    fn check_intrinsic_arguments(&self, at: &At<'_>, intrinsic: Intrinsic, args: &[Value]) -> Check {
        let module = self.module;
        let below = |arg: Value, limit: u64| module.as_int(arg).is_some_and(|value| value < limit);
        let result = &self.types[at.inst.ty];
        match (intrinsic, args) {
            (Intrinsic::BSWAP, _) if self.enforces(Rule::BswapTakesBytePairs) => {
                ensure!(result.scalar.is_multiple_of(16), "only an even number of bytes can be swapped");
            }
            (Intrinsic::IS_FPCLASS, &[_, classes]) => {
                ensure!(below(classes, 1 << 10), "the mask names unknown classes")
            }
            (Intrinsic::LIFETIME_START | Intrinsic::LIFETIME_END, &[slot])
                if self.enforces(Rule::LifetimesAreOfAllocas) =>
            {
                let is_slot = matches!(at.function.op_of(slot), Some(Op::Alloca(_)))
                    || module.as_constant(slot) == Some(Const::Poison);
                ensure!(is_slot, "only an `alloca` has a lifetime");
            }
            (Intrinsic::PREFETCH, &[_, write, locality, cache]) => {
                let cache_is_known = below(cache, 2) || !self.enforces(Rule::PrefetchIsChecked);
                ensure!(
                    below(write, 2) && below(locality, 4) && cache_is_known,
                    "a hint for the prefetch is out of range"
                );
            }
            (Intrinsic::PTRMASK, &[_, mask]) if self.enforces(Rule::PtrmaskHasIndexWidth) => {
                let mask = &self.types[at.function.body.type_of(module, mask)];
                ensure!(
                    (mask.scalar, mask.lanes) == (self.layout.index_bits(result.scalar), result.lanes),
                    "the mask must be as wide as the pointer's index"
                );
            }
            (Intrinsic::THREADLOCAL_ADDRESS, &[variable]) if self.enforces(Rule::ThreadLocalAddressIsChecked) => {
                ensure!(
                    variable.as_global().is_some_and(|id| module.global(id).thread_local.is_some()),
                    "the argument must be a thread-local global"
                );
            }
            (Intrinsic::VA_START, _) if self.enforces(Rule::VaStartNeedsVarargs) => {
                ensure!(at.function.signature.variadic, "only a variadic function can start a `va_list`");
            }
            _ => {}
        }
        Ok(())
    }
}
