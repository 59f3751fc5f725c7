//! Calls of intrinsics. The signatures of the common target-independent ones are known; others are taken as declared.

use super::cause::{Check, ensure};
use super::constant_facts::Holds;
use super::context::VerifyContext;
use super::known_intrinsics::{INVOKABLE, Intrinsic, Kind, is_now_an_instruction, typed_argument};
use super::position::At;
use super::release::Rule;
use crate::{AttrKind, Call, CallForm, Const, GlobalId, Op, Pointers, Slot, Value};

impl VerifyContext<'_> {
    pub(super) fn check_intrinsic_call(
        &self,
        at: &At<'_>,
        call: &Call,
        id: GlobalId,
        known: Option<Intrinsic>,
        args: &[Value],
    ) -> Check {
        let module = self.module;
        if call.form == CallForm::Invoke {
            let name = module.global_name(id).strip_prefix(b"llvm.").unwrap_or_default();
            ensure!(INVOKABLE.iter().any(|start| name.starts_with(start.as_bytes())), "{} cannot be invoked", id);
        }
        let Some(Intrinsic { kind, literals }) = known else { return self.check_declared_call(call, id, args) };
        ensure!(literals.is_some(), "{} cannot have type {}", id, call.signature);
        if let Some(literals @ 1..) = literals.filter(|_| self.enforces(Rule::ImmediateArguments)) {
            ensure!(
                (0..).zip(args).all(|(index, &arg)| literals >> index & 1 == 0 || self.is_literal(arg)),
                "an `immarg` argument must be a literal"
            );
        }
        if kind == Kind::Assume && self.enforces(Rule::AssumptionsAreAttributes) {
            for bundle in module.bundles(call.bundles) {
                let tag = module.str(bundle.tag);
                let is_attribute = || (1..).map_while(AttrKind::from_code).any(|kind| kind.keyword().as_bytes() == tag);
                ensure!(
                    matches!(tag, b"ignore" | b"separate_storage") || is_attribute(),
                    "\"{}\" cannot be assumed",
                    bundle.tag
                );
            }
        }
        self.check_intrinsic_arguments(at, kind, args)
    }

    fn is_literal(&self, arg: Value) -> bool {
        arg.as_const().is_some_and(|id| match self.module.constant(id) {
            Const::Int(_) | Const::WideInt(_) | Const::Float(_) => true,
            Const::Expr(..) => !self.constants.holds(id).contains(Holds::ADDRESS),
            _ => self.types[self.module.const_type(id)].lanes.is_some(),
        })
    }

    /// Checks the call of an intrinsic whose signature is not known here.
    fn check_declared_call(&self, call: &Call, id: GlobalId, args: &[Value]) -> Check {
        let module = self.module;
        let name = module.global_name(id).strip_prefix(b"llvm.").unwrap_or_default();
        let has = |list, index, kind| module.find_attr(list, Slot::Param(index), kind).is_some();
        let is_fine = |(index, &arg)| self.is_literal(arg) || !has(module.global(id).attrs, index, AttrKind::IMMARG);
        ensure!(
            (0..).zip(args).all(is_fine) || is_now_an_instruction(module.global_name(id)),
            "an `immarg` argument must be a literal"
        );
        let needs_element_types =
            module.dialect().pointers() == Pointers::Opaque && self.enforces(Rule::IntrinsicsNameElementTypes);
        if let Some(index) = typed_argument(name).filter(|_| needs_element_types) {
            ensure!(has(call.attrs, index, AttrKind::ELEMENTTYPE), "argument {} of {} needs `elementtype`", index, id);
        }
        Ok(())
    }

    fn check_intrinsic_arguments(&self, at: &At<'_>, kind: Kind, args: &[Value]) -> Check {
        let module = self.module;
        let below = |arg: Value, limit: u64| module.as_int(arg).is_some_and(|value| value < limit);
        let result = &self.types[at.inst.ty];
        match (kind, args) {
            (Kind::Bswap, _) if self.enforces(Rule::BswapTakesBytePairs) => {
                ensure!(result.scalar.is_multiple_of(16), "only an even number of bytes can be swapped");
            }
            (Kind::IsFpClass, &[_, classes]) => ensure!(below(classes, 1 << 10), "the mask names unknown classes"),
            (Kind::Lifetime, &[slot]) if self.enforces(Rule::LifetimesAreOfAllocas) => {
                let is_slot = matches!(at.function.op_of(slot), Some(Op::Alloca(_)))
                    || module.as_constant(slot) == Some(Const::Poison);
                ensure!(is_slot, "only an `alloca` has a lifetime");
            }
            (Kind::Prefetch, &[_, write, locality, cache]) => {
                let cache_is_known = below(cache, 2) || !self.enforces(Rule::PrefetchIsChecked);
                ensure!(
                    below(write, 2) && below(locality, 4) && cache_is_known,
                    "a hint for the prefetch is out of range"
                );
            }
            (Kind::PtrMask, &[_, mask]) if self.enforces(Rule::PtrmaskHasIndexWidth) => {
                let mask = &self.types[at.function.body.type_of(module, mask)];
                ensure!(
                    (mask.scalar, mask.lanes) == (self.layout.index_bits(result.scalar), result.lanes),
                    "the mask must be as wide as the pointer's index"
                );
            }
            (Kind::ThreadLocalAddress, &[variable]) if self.enforces(Rule::ThreadLocalAddressIsChecked) => {
                ensure!(
                    variable.as_global().is_some_and(|id| module.global(id).thread_local.is_some()),
                    "the argument must be a thread-local global"
                );
            }
            (Kind::VaStart, _) if self.enforces(Rule::VaStartNeedsVarargs) => {
                ensure!(at.function.signature.variadic, "only a variadic function can start a `va_list`");
            }
            _ => {}
        }
        Ok(())
    }
}
