//! Decoding the constants that have operands: aggregates, expressions and `ptrauth`.

use bitlathe_ir::{Const, Flags, Gep, Op, TypeId, Value};
use smallvec::SmallVec;

use super::decoder::Decoder;
use crate::codes::{block, constant};
use crate::error::{Result, ensure, error};
use crate::fields::{CASTS, decode_binary, decode_compare, decode_flags};
use crate::raw_attrs::RawRanges;
use crate::record::{Operands, are_zeros, unknown_record};

/// Absolute value ids.
type ValueIndices = SmallVec<[u64; 8]>;

impl Decoder<'_> {
    /// Decodes a constant that has operands. Returns `None` if `operand` does so for any of them.
    pub(super) fn composite(
        &mut self,
        ty: TypeId,
        code: u32,
        operands: &mut Operands<'_>,
        mut operand: impl FnMut(&mut Self, u64) -> Result<Option<Value>>,
    ) -> Result<Option<Value>> {
        let mut in_range = None;
        let (mut op, ids) = match code {
            constant::AGGREGATE => (None, operands.rest().into()),
            constant::OLD_PTRAUTH => (None, operands.take(4)?.into()),
            constant::PTRAUTH => (None, operands.take(5)?.into()),
            constant::OLD_GEP
            | constant::OLD_INBOUNDS_GEP
            | constant::OLD_INRANGE_GEP
            | constant::INRANGE_GEP
            | constant::GEP => self.constant_gep(code, operands, &mut in_range).map(|(op, ids)| (Some(op), ids))?,
            _ => self.expression(ty, code, operands).map(|(op, ids)| (Some(op), ids))?,
        };
        let mut values = SmallVec::<[Value; 16]>::new();
        for &id in &ids {
            values.extend(operand(self, id)?);
        }
        if values.len() < ids.len() {
            return Ok(None);
        }
        // The range is decoded only now, so that it is paid for once however many tries the constant has taken.
        if let (Some(Op::Gep(gep)), Some(range)) = (&mut op, in_range) {
            gep.in_range = Some(self.ranges(range)?);
        }
        let contents = match op {
            Some(op) => Const::Expr(op, &values),
            None if code == constant::AGGREGATE => self.aggregate(ty, &values)?,
            None => Const::PtrAuth(&values),
        };
        let value = self.module.intern_const(ty, contents);
        self.budget.check_nesting(self.module.const_depth(value))?;
        Ok(Some(value))
    }

    /// Checks the elements against the type. The verifier could not do this later, because interning can discard the
    /// elements, as when all zeros become `zeroinitializer`.
    fn aggregate<'v>(&self, ty: TypeId, elements: &'v [Value]) -> Result<Const<'v>> {
        let mut types = elements.iter().map(|&element| self.module.type_of(element));
        let suits = match self.module.sequence(ty) {
            Some((element, len)) => len == elements.len() as u64 && types.all(|ty| ty == element),
            None => self.module.struct_fields(ty).is_some_and(|fields| types.eq(fields.iter().copied())),
        };
        ensure!(suits, Malformed, "the elements of a constant do not suit its type");
        Ok(Const::Aggregate(elements))
    }

    /// An operand whose type does not follow from the result's type is preceded by its type. Those types are ignored here,
    /// since the operands have types of their own.
    fn expression(&mut self, ty: TypeId, code: u32, operands: &mut Operands<'_>) -> Result<(Op, ValueIndices)> {
        let no_flags = Flags::empty();
        let (op, ids): (Op, &[u64]) = match (code, operands.0) {
            (constant::UNARY, &[0, value, ref rest @ ..]) if are_zeros(rest) => (Op::FNeg(no_flags), &[value]),
            (constant::BINARY, &[op, left, right, ref flags @ ..]) if flags.get(1..).is_none_or(are_zeros) => {
                let op = decode_binary(op, self.module.float_kind(self.module.scalar_type(ty)).is_some())?;
                (decode_flags(Op::Binary(op, no_flags), Operands(flags).or_zero())?, &[left, right])
            }
            (constant::CAST, &[op, _, value, ref rest @ ..]) if are_zeros(rest) => {
                (Op::Cast(CASTS.decode(op)?, no_flags), &[value])
            }
            (constant::SELECT, ids @ [_, _, _]) => (Op::Select(no_flags), ids),
            // The index has no type before release 3.5.
            (constant::EXTRACT_ELEMENT, &[_, vector, index] | &[_, vector, _, index]) => {
                (Op::ExtractElement, &[vector, index])
            }
            (constant::INSERT_ELEMENT, &[vector, element, index] | &[vector, element, _, index]) => {
                (Op::InsertElement, &[vector, element, index])
            }
            (constant::SHUFFLE, ids @ [_, _, _]) => (Op::ShuffleVector, ids),
            (constant::RESIZING_SHUFFLE, &[_, left, right, mask]) => (Op::ShuffleVector, &[left, right, mask]),
            (constant::COMPARE, &[_, left, right, predicate]) => (decode_compare(predicate)?, &[left, right]),
            _ if constant::name(code).is_some() => {
                return Err(error!(Unknown, "unknown form of constant record {code}"));
            }
            _ => return Err(unknown_record(block::CONSTANTS, code)),
        };
        operands.rest();
        Ok((op, ids.into()))
    }

    /// `[source type, flags, range, (type, value)...]`, where the code says which of the first three are there.
    fn constant_gep<'w>(
        &mut self,
        code: u32,
        operands: &mut Operands<'w>,
        in_range: &mut Option<RawRanges<'w>>,
    ) -> Result<(Op, ValueIndices)> {
        let is_oldest_form =
            matches!(code, constant::OLD_GEP | constant::OLD_INBOUNDS_GEP) && operands.len().is_multiple_of(2);
        let source = match is_oldest_form {
            true => self.ty(Operands(operands.0).next()?).and_then(|pointer| self.implied_pointee(pointer))?,
            false => self.ty(operands.next()?)?,
        };
        let mut gep = Gep::new(source, Flags::empty());
        let flags = match code {
            constant::OLD_GEP => 0,
            constant::OLD_INBOUNDS_GEP => 1,
            constant::OLD_INRANGE_GEP => {
                let word = operands.next()?;
                gep.in_range_index =
                    Some(u16::try_from(word >> 1).map_err(|_| error!(Malformed, "inrange marks no index"))?);
                word & 1
            }
            _ => operands.next()?,
        };
        if code == constant::INRANGE_GEP {
            *in_range = Some(RawRanges::take(operands, 1)?);
        }
        let (pairs @ [_, ..], []) = operands.rest().as_chunks() else {
            return Err(error!(Malformed, "a constant getelementptr lacks an operand"));
        };
        Ok((decode_flags(Op::Gep(gep), flags)?, pairs.iter().map(|&[_, value]| value).collect()))
    }
}
