//! One call of a builtin, with the ways to take its arguments while checking their types.

use core::fmt;

use bitlathe_ir::{Escaped, GlobalId, Value};
use spirv::{Op, StorageClass, Word};

use crate::assembler::{SpirvType, SpirvValue};
use crate::context::FunctionEmitter;
use crate::refusal::{Unwritable, Written};

/// Which convention the arguments of a builtin follow.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Convention {
    /// The arguments are those of the function in OpenCL C.
    OpenCl,
    /// The arguments are the operands of the SPIR-V instruction, as for a `__spirv_*` function.
    Spirv,
}

/// A call that is being written.
///
/// The type of the value that a family returns is compared with `result` afterwards. A family therefore need not check
/// `result` unless it uses that type in an instruction.
pub(super) struct BuiltinCall<'c, 'e, 'm> {
    pub(super) code: &'c mut FunctionEmitter<'e, 'm>,
    pub(super) callee: GlobalId,
    pub(super) args: &'c [Value],
    /// The id of the call's type.
    pub(super) result: Word,
}

/// Refusing.
impl BuiltinCall<'_, '_, '_> {
    /// A refusal that names the builtin. The reason continues the words "calls @name, ".
    #[cold]
    pub(super) fn refusal(&self, reason: impl fmt::Display) -> Unwritable {
        Unwritable::new(format_args!("calls @{}, {reason}", Escaped(self.code.module.global_name(self.callee))))
    }

    /// The refusal of a call with the wrong types.
    pub(super) fn mismatch(&self) -> Unwritable {
        self.refusal("whose types are not those of a core overload of that builtin")
    }

    /// Refuses the call unless its types meet a condition.
    pub(super) fn ensure(&self, condition: bool) -> Written<()> {
        if condition { Ok(()) } else { Err(self.mismatch()) }
    }
}

/// Types, given by their ids.
impl BuiltinCall<'_, '_, '_> {
    pub(super) fn describe(&self, ty: Word) -> SpirvType {
        self.code.shared.out.type_of_id(ty)
    }

    /// The type of a vector's lanes, or else the type itself.
    pub(super) fn lane(&self, ty: Word) -> SpirvType {
        self.describe(self.lane_id(ty))
    }

    pub(super) fn lane_id(&self, ty: Word) -> Word {
        self.code.shared.out.lane_type(ty)
    }

    /// The length of a vector, or else 1.
    pub(super) fn lanes(&self, ty: Word) -> u32 {
        self.code.shared.out.lane_count(ty)
    }

    /// The width of a lane, which must be an integer or a float.
    pub(super) fn lane_bits(&self, ty: Word) -> Written<u32> {
        match self.lane(ty) {
            SpirvType::Int(bits) | SpirvType::Float(bits) => Ok(bits),
            _ => Err(self.mismatch()),
        }
    }

    pub(super) fn has_int_lanes(&self, ty: Word) -> bool {
        matches!(self.lane(ty), SpirvType::Int(_))
    }

    pub(super) fn has_float_lanes(&self, ty: Word) -> bool {
        matches!(self.lane(ty), SpirvType::Float(_))
    }

    /// A vector type, or the type of the lane itself if `lanes` is 1.
    pub(super) fn vector_type(&mut self, lane: SpirvType, lanes: u32) -> Word {
        let lane = self.code.out().ty(lane);
        if lanes == 1 { lane } else { self.code.out().ty(SpirvType::Vector(lane, lanes)) }
    }
}

/// Arguments.
impl BuiltinCall<'_, '_, '_> {
    /// The arguments, of which there must be `N`.
    pub(super) fn arguments<const N: usize>(&self) -> Written<[Value; N]> {
        self.args.try_into().map_err(|_| self.mismatch())
    }

    /// An argument of any type. A pointer points to bytes.
    pub(super) fn value(&mut self, arg: Value) -> Written<SpirvValue> {
        self.code.plain_operand(arg)
    }

    /// An argument that must have the type `ty`.
    pub(super) fn typed(&mut self, arg: Value, ty: Word) -> Written<SpirvValue> {
        let value = self.value(arg)?;
        self.ensure(value.ty == ty).map(|()| value)
    }

    /// An argument of type `ty`. If that is a vector, a scalar argument is repeated in each lane.
    pub(super) fn splatted(&mut self, arg: Value, ty: Word) -> Written<SpirvValue> {
        let value = self.value(arg)?;
        self.ensure(value.ty == ty || value.ty == self.lane_id(ty))?;
        Ok(self.code.splat(value, ty))
    }

    pub(super) fn int32(&mut self, arg: Value) -> Written<SpirvValue> {
        let ty = self.code.out().ty(SpirvType::Int(32));
        self.typed(arg, ty)
    }

    /// An integer argument as a `size_t`.
    pub(super) fn size(&mut self, arg: Value) -> Written<SpirvValue> {
        let (value, ty) = (self.value(arg)?, self.code.out().size_type());
        self.resized(value, ty)
    }

    /// The value of an argument that is a constant integer.
    pub(super) fn known(&self, arg: Value) -> Option<u64> {
        self.code.module.as_int(arg)
    }

    /// The value of an argument that must be a constant, because SPIR-V has `what` as a literal.
    pub(super) fn literal(&self, arg: Value, what: &str) -> Written<u32> {
        let literal = self.known(arg).and_then(|number| u32::try_from(number).ok());
        literal.ok_or_else(|| self.refusal(format_args!("whose {what} must be a constant")))
    }

    /// A pointer argument that the builtin writes through, cast to point to `pointee`.
    pub(super) fn writable(&mut self, arg: Value, pointee: Word) -> Written<SpirvValue> {
        let pointer = self.code.pointer_to(arg, pointee)?;
        self.ensure(self.code.storage_class(pointer)? != StorageClass::UniformConstant).map(|()| pointer)
    }

    /// A pointer argument that must be in the storage class `class`, cast to point to `pointee`.
    pub(super) fn pointer_in(&mut self, arg: Value, class: StorageClass, pointee: Word) -> Written<SpirvValue> {
        let pointer = self.code.pointer_to(arg, pointee)?;
        self.ensure(self.code.storage_class(pointer)? == class).map(|()| pointer)
    }
}

/// Values.
impl BuiltinCall<'_, '_, '_> {
    /// The id of a 32-bit constant.
    pub(super) fn uint(&mut self, number: u32) -> Word {
        self.code.out().uint(number).id
    }

    /// What stands for the result of a `void` builtin.
    pub(super) fn nothing(&mut self) -> SpirvValue {
        SpirvValue { id: 0, ty: self.code.out().ty(SpirvType::Void) }
    }

    /// Appends an instruction that has no result, as all that a `void` builtin does.
    pub(super) fn effect(&mut self, op: Op, operands: &[Word]) -> SpirvValue {
        self.code.emit_void(op, operands);
        self.nothing()
    }

    /// An operation on an integer and a constant of the same type.
    pub(super) fn with_constant(&mut self, op: Op, value: SpirvValue, constant: u64) -> SpirvValue {
        let constant = self.code.out().number(value.ty, constant);
        self.code.emit(op, value.ty, &[value.id, constant.id])
    }

    /// A comparison of an integer with a constant, lane by lane.
    pub(super) fn compare(&mut self, op: Op, value: SpirvValue, constant: u64) -> SpirvValue {
        let constant = self.code.out().number(value.ty, constant);
        let ty = self.code.out().shaped_like(value.ty, SpirvType::Bool);
        self.code.emit(op, ty, &[value.id, constant.id])
    }

    /// An unsigned integer, or a vector of them, widened or cut to the type `ty`.
    pub(super) fn resized(&mut self, value: SpirvValue, ty: Word) -> Written<SpirvValue> {
        self.ensure(self.has_int_lanes(value.ty) && self.has_int_lanes(ty) && self.lanes(value.ty) == self.lanes(ty))?;
        Ok(if value.ty == ty { value } else { self.code.emit(Op::UConvert, ty, &[value.id]) })
    }

    /// Booleans, or integers that count as true unless they are zero.
    pub(super) fn condition(&mut self, arg: Value) -> Written<SpirvValue> {
        let value = self.value(arg)?;
        match self.lane(value.ty) {
            SpirvType::Bool => Ok(value),
            SpirvType::Int(_) => Ok(self.compare(Op::INotEqual, value, 0)),
            _ => Err(self.mismatch()),
        }
    }

    /// Booleans as the result of the call. In integers, true is 1 for a scalar and -1 for each lane of a vector.
    pub(super) fn truth(&mut self, condition: SpirvValue) -> Written<SpirvValue> {
        let (ty, lanes) = (self.result, self.lanes(condition.ty));
        if ty == condition.ty {
            return Ok(condition);
        }
        self.ensure(self.has_int_lanes(ty) && self.lanes(ty) == lanes)?;
        let [yes, no] = [if lanes == 1 { 1 } else { u64::MAX }, 0].map(|bits| self.code.out().number(ty, bits).id);
        Ok(self.code.emit(Op::Select, ty, &[condition.id, yes, no]))
    }
}
