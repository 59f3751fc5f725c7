//! Atomic functions: those of OpenCL C 1.x, those that 2.0 took from C11, and `__spirv_Atomic*`.

use bitlathe_ir::Value;
use spirv::{Capability, Op, Scope, StorageClass, Word};

use super::ordering::{self, ACQUIRE, ACQUIRE_RELEASE, RELAXED, RELEASE, SEQUENTIAL, Setting};
use crate::assembler::{SpirvType, SpirvValue};
use crate::builtins::call::{BuiltinCall, Convention};
use crate::refusal::Written;

/// What is done to the atomic object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AtomicFunction {
    /// `atomic_init`, which is a plain store.
    Init,
    Load,
    Store,
    Exchange,
    /// The weak form too, since a strong exchange is always allowed in its place.
    CompareExchange,
    /// An instruction that combines the object with an integer, and yields the old value.
    Combine(Op),
    /// An increment or a decrement.
    Step(Op),
    TestAndSet,
    Clear,
}

/// Where the scope and the memory order come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AtomicForm {
    /// OpenCL C 1.x has neither. Its functions are relaxed, and atomic for all work-items that can reach the object.
    Legacy,
    /// The operation is sequentially consistent on the device.
    Implicit,
    /// The orders follow the values. The scope comes last, and is the device if it is left out.
    Explicit,
    /// The scope and the semantics come between the pointer and the values.
    Spirv,
}

/// The arguments of a call, in whichever form they came.
struct AtomicOperands<'c> {
    pointer: Value,
    values: &'c [Value],
    scope: Word,
    semantics: Setting,
    /// The semantics of a comparison that fails.
    failure: Setting,
}

impl AtomicFunction {
    /// How many values follow the pointer, and how many memory orders there are.
    fn counts(self) -> (usize, usize) {
        match self {
            Self::Load | Self::Step(_) | Self::TestAndSet | Self::Clear => (0, 1),
            Self::Init | Self::Store | Self::Exchange | Self::Combine(_) => (1, 1),
            Self::CompareExchange => (2, 2),
        }
    }

    fn operands<'c>(self, call: &mut BuiltinCall<'c, '_, '_>, form: AtomicForm) -> Written<AtomicOperands<'c>> {
        let (value_count, order_count) = self.counts();
        let Some((&pointer, rest)) = call.args.split_first() else { return Err(call.mismatch()) };
        let class = call.code.operand(pointer).and_then(|pointer| call.code.storage_class(pointer))?;

        if form == AtomicForm::Spirv {
            call.ensure(rest.len() == 1 + order_count + value_count)?;
            let scope = ordering::scope(call, rest[0], Convention::Spirv)?;
            let (semantics, failure) =
                (ordering::semantics(call, rest[1])?, ordering::semantics(call, rest[order_count])?);
            return Ok(AtomicOperands { pointer, values: &rest[1 + order_count..], scope, semantics, failure });
        }

        let (values, settings) = rest.split_at_checked(value_count).ok_or_else(|| call.mismatch())?;
        let (semantics, failure) = match (form, settings.len().checked_sub(order_count)) {
            (AtomicForm::Legacy, None) if settings.is_empty() => (Setting::Known(RELAXED), Setting::Known(RELAXED)),
            (AtomicForm::Implicit, None) if settings.is_empty() => {
                (Setting::Known(SEQUENTIAL), Setting::Known(SEQUENTIAL))
            }
            (AtomicForm::Explicit, Some(0 | 1)) => {
                let first = ordering::order(call, settings[0])?;
                (first, if order_count == 2 { ordering::order(call, settings[1])? } else { first })
            }
            _ => return Err(call.mismatch()),
        };
        let scope = match settings.get(order_count) {
            Some(&scope) => ordering::scope(call, scope, Convention::OpenCl)?,
            None if form == AtomicForm::Legacy && class == StorageClass::Workgroup => {
                call.uint(Scope::Workgroup as u32)
            }
            None => call.uint(Scope::Device as u32),
        };
        let [semantics, failure] = [semantics, failure].map(|order| match order {
            Setting::Known(RELAXED) => order,
            _ => order.union(call, ordering::memory_of(class)),
        });
        Ok(AtomicOperands { pointer, values, scope, semantics, failure })
    }

    pub(super) fn emit(self, call: &mut BuiltinCall<'_, '_, '_>, form: AtomicForm) -> Written<SpirvValue> {
        let operands = self.operands(call, form)?;
        let ty = match (self, operands.values.last()) {
            (Self::TestAndSet | Self::Clear, _) => call.code.out().ty(SpirvType::Int(32)),
            (_, Some(&value)) => call.code.ty(call.code.type_of(value))?,
            (_, None) => call.result,
        };
        let bits = match (self, call.describe(ty)) {
            (Self::Combine(_) | Self::Step(_), SpirvType::Float(_)) | (_, SpirvType::Float(16)) => {
                return Err(call.refusal("which belongs to the extension cl_ext_float_atomics"));
            }
            (_, SpirvType::Int(bits @ (32 | 64)) | SpirvType::Float(bits)) => bits,
            _ => return Err(call.mismatch()),
        };
        if bits == 64 && self != Self::Init {
            call.code.out().require(Capability::Int64Atomics);
        }
        if self == Self::CompareExchange {
            return compare_exchange(call, form, &operands, ty, bits);
        }

        // The source may not release in a load or acquire in a store, and such a module would be invalid.
        let semantics = operands.semantics.map_order(|order| match (self, order) {
            (Self::Load, RELEASE | ACQUIRE_RELEASE) | (Self::Store | Self::Clear, ACQUIRE | ACQUIRE_RELEASE) => {
                SEQUENTIAL
            }
            _ => order,
        });
        let pointer = call.writable(operands.pointer, ty)?.id;
        let value = operands.values.first().map_or(Ok(0), |&value| call.typed(value, ty).map(|value| value.id))?;
        let words = [pointer, operands.scope, semantics.id(call), value];
        let words = &words[..3 + operands.values.len()];
        Ok(match self {
            Self::Init => call.effect(Op::Store, &[pointer, value]),
            Self::Load => call.code.emit(Op::AtomicLoad, ty, words),
            Self::Store => call.effect(Op::AtomicStore, words),
            Self::Combine(op) | Self::Step(op) => call.code.emit(op, ty, words),
            Self::Exchange | Self::CompareExchange => call.code.emit(Op::AtomicExchange, ty, words),
            Self::Clear => call.effect(Op::AtomicFlagClear, words),
            Self::TestAndSet => {
                let boolean = call.code.out().ty(SpirvType::Bool);
                let was_set = call.code.emit(Op::AtomicFlagTestAndSet, boolean, words);
                call.truth(was_set)?
            }
        })
    }
}

/// SPIR-V compares only integers, so floats are exchanged by their bits. That is also how C11 compares them.
fn compare_exchange(
    call: &mut BuiltinCall<'_, '_, '_>,
    form: AtomicForm,
    operands: &AtomicOperands<'_>,
    ty: Word,
    bits: u32,
) -> Written<SpirvValue> {
    let int = call.code.out().ty(SpirvType::Int(bits));
    let as_int =
        |call: &mut BuiltinCall<'_, '_, '_>, arg| call.typed(arg, ty).map(|value| call.code.bitcast(value, int));
    let &[first, second] = operands.values else { return Err(call.mismatch()) };
    // The functions from C11 take the expected value by address, and leave the old value there.
    let (slot, expected, new) = match form {
        AtomicForm::Legacy => (None, as_int(call, first)?, as_int(call, second)?),
        AtomicForm::Spirv => (None, as_int(call, second)?, as_int(call, first)?),
        AtomicForm::Implicit | AtomicForm::Explicit => {
            let slot = call.writable(first, int)?;
            (Some(slot), call.code.emit(Op::Load, int, &[slot.id]), as_int(call, second)?)
        }
    };

    // A failure only reads, so it cannot release. SPIR-V also wants a success to be ordered at least as strongly.
    let failure = operands.failure.map_order(|order| match order {
        RELEASE => RELAXED,
        ACQUIRE_RELEASE => ACQUIRE,
        _ => order,
    });
    let success = operands.semantics.map_order(|order| match (order, failure.order()) {
        (_, Some(SEQUENTIAL)) => SEQUENTIAL,
        (RELAXED, Some(ACQUIRE)) => ACQUIRE,
        (RELEASE, Some(ACQUIRE)) => ACQUIRE_RELEASE,
        _ => order,
    });
    let pointer = call.writable(operands.pointer, int)?;
    let words = [pointer.id, operands.scope, success.id(call), failure.id(call), new.id, expected.id];
    let old = call.code.emit(Op::AtomicCompareExchange, int, &words);

    let Some(slot) = slot else { return Ok(call.code.bitcast(old, ty)) };
    call.code.emit_void(Op::Store, &[slot.id, old.id]);
    let boolean = call.code.out().ty(SpirvType::Bool);
    let exchanged = call.code.emit(Op::IEqual, boolean, &[old.id, expected.id]);
    call.truth(exchanged)
}
