//! The `convert_*` functions, and the `__spirv_*` functions of the same instructions.

use spirv::{Decoration, FPRoundingMode, Op, Word};

use crate::assembler::{SpirvType, SpirvValue};
use crate::builtins::call::BuiltinCall;
use crate::refusal::Written;

/// A conversion from the type of the argument to the type of the call. A sign counts only for an integer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct NumberConversion {
    pub(crate) from_signed: bool,
    pub(crate) to_signed: bool,
    pub(crate) saturates: bool,
    pub(crate) rounding: Option<FPRoundingMode>,
}

impl NumberConversion {
    pub(super) fn emit(self, call: &mut BuiltinCall<'_, '_, '_>) -> Written<SpirvValue> {
        use SpirvType::{Float, Int};

        let [arg] = call.arguments()?;
        let (value, ty) = (call.value(arg)?, call.result);
        call.ensure(call.lanes(value.ty) == call.lanes(ty))?;
        // The instruction, whether it needs the decoration that saturates, and whether it rounds.
        let (op, saturates, rounds) = match (call.lane(value.ty), call.lane(ty)) {
            (_, Float(_)) if self.saturates => return Err(call.mismatch()),
            (Int(_), Int(_)) if self.saturates && self.from_signed != self.to_signed => {
                (if self.from_signed { Op::SatConvertSToU } else { Op::SatConvertUToS }, false, false)
            }
            (Int(from), Int(to)) | (Float(from), Float(to)) if from == to => (Op::CopyObject, false, false),
            (Int(from), Int(to)) => {
                (if self.from_signed { Op::SConvert } else { Op::UConvert }, self.saturates && to < from, false)
            }
            (Int(_), Float(_)) => (if self.from_signed { Op::ConvertSToF } else { Op::ConvertUToF }, false, true),
            (Float(_), Int(_)) => {
                (if self.to_signed { Op::ConvertFToS } else { Op::ConvertFToU }, self.saturates, true)
            }
            (Float(from), Float(to)) => (Op::FConvert, false, to < from),
            _ => return Err(call.mismatch()),
        };
        let converted = call.code.emit(op, ty, &[value.id]);
        if saturates {
            call.code.out().decorate(converted.id, Decoration::SaturatedConversion, &[]);
        }
        if let Some(mode) = self.rounding.filter(|_| rounds) {
            call.code.out().decorate(converted.id, Decoration::FPRoundingMode, &[mode as Word]);
        }
        Ok(converted)
    }
}
