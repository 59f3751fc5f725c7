//! Encoding any instruction. The files in `read/body/` list the operands of each record.

use bitlathe_ir::{
    Access, Alloca, Atomic, BundlesId, Call, CallForm, CmpXchg, Gep, Inst, InstId, Op, Type, TypeId, Value,
};

use super::locals;
use super::ops::EncodedOp;
use super::writer::BodyWriter;
use crate::codes::{ELEMENTWISE_RMW, METADATA_IN_BUNDLE, alloca_bit, call_bit, function};
use crate::error::{Error, Result, ensure, error};
use crate::fields::{ORDERINGS, RMW_OPS, encode_align, encode_signed};
use crate::write::numbering::misplaced;

/// One or more operands of a record, and how they are encoded.
#[derive(Clone, Copy)]
enum RecordPart<'a> {
    Word(u64),
    /// Left out if it is 0.
    Optional(u64),
    Words(&'a [u64]),
    Ty(TypeId),
    /// A relative id.
    Plain(Value),
    /// A relative id, followed by the type if the value is defined later in the function.
    Typed(Value),
    AllTyped(&'a [Value]),
    Absolute(Value),
    Block(Value),
    Blocks(&'a [Value]),
}

use RecordPart::{Absolute, AllTyped, Block, Blocks, Optional, Plain, Ty, Typed, Word, Words};

/// Adding operands to the record.
impl BodyWriter<'_, '_> {
    #[inline]
    fn push_relative(&mut self, id: u64) {
        self.words.push((self.next_value as u32).wrapping_sub(id as u32).into());
    }

    #[inline]
    pub(super) fn push_value(&mut self, value: Value) -> Result<()> {
        self.ids.get(value).map(|id| self.push_relative(id))
    }

    #[inline]
    fn push_typed(&mut self, value: Value) -> Result<()> {
        let id = self.ids.get(value)?;
        self.push_relative(id);
        if id >= self.next_value {
            self.words.push(self.context.numbering.ty(self.type_of(value)));
        }
        Ok(())
    }

    #[inline(always)]
    fn push(&mut self, part: RecordPart<'_>) -> Result<()> {
        match part {
            Optional(0) => {}
            Word(word) | Optional(word) => self.words.push(word),
            Words(words) => self.words.extend_from_slice(words),
            Ty(ty) => self.words.push(self.context.numbering.types.position(ty).ok_or_else(misplaced)?),
            Plain(value) => self.push_value(value)?,
            Typed(value) => self.push_typed(value)?,
            AllTyped(values) => {
                for &value in values {
                    self.push_typed(value)?;
                }
            }
            Absolute(value) => self.words.push(self.ids.get(value)?),
            Block(block) => self.words.push(self.locals.block(block)?),
            Blocks(blocks) => {
                blocks.iter().try_for_each(|&block| self.locals.block(block).map(|id| self.words.push(id)))?
            }
        }
        Ok(())
    }

    #[inline]
    fn type_of(&self, value: Value) -> TypeId {
        self.body.type_of(self.context.module, value)
    }

    /// A value whose type newer releases write and older ones imply. `is_typed` says which this release does.
    #[inline]
    fn typed_if(is_typed: bool, value: Value) -> RecordPart<'static> {
        if is_typed { Typed(value) } else { Plain(value) }
    }
}

/// Adds parts to the record, and evaluates to `$code`. It is a macro so that the compiler knows the kind of each part,
/// and can leave out the `match` in `push`.
macro_rules! record {
    ($writer:ident, $code:expr $(, $part:expr)* $(,)?) => {{
        $(let part = $part; $writer.push(part)?;)*
        $code
    }};
}

/// Instructions.
impl BodyWriter<'_, '_> {
    /// Writes an instruction, and says whether it is a terminator.
    #[inline(never)]
    pub(super) fn instruction(&mut self, inst: &Inst, operands: &[Value]) -> Result<bool> {
        let code = self.encode(inst, operands)?;
        self.emit(code);
        Ok(inst.op.is_terminator())
    }

    /// Builds the record, and returns its code.
    #[inline(always)]
    fn encode(&mut self, inst: &Inst, operands: &[Value]) -> Result<u32> {
        use function::*;
        let (module, forms, encoded) =
            (self.context.module, self.context.forms, EncodedOp::of(&self.context, &inst.op)?);
        let (variant, flags) = (Word(encoded.variant.into()), u64::from(encoded.flags));
        let index = |index| Self::typed_if(forms.typed_element_index, index);
        Ok(match (inst.op, operands) {
            (Op::Binary(..), &[left, right]) => {
                record!(self, BINARY, Typed(left), Plain(right), variant, Optional(flags))
            }
            (Op::FNeg(_), &[value]) => record!(self, UNARY, Typed(value), variant, Optional(flags)),
            (Op::Cast(..), &[value]) => record!(self, CAST, Typed(value), Ty(inst.ty), variant, Optional(flags)),
            (Op::ICmp(..) | Op::FCmp(..), &[left, right]) => {
                record!(self, COMPARE, Typed(left), Plain(right), variant, Optional(flags))
            }
            (Op::Select(_), &[condition, then, otherwise]) => {
                record!(self, SELECT, Typed(then), Plain(otherwise), Typed(condition), Optional(flags))
            }
            (Op::ExtractElement, &[vector, at]) => record!(self, EXTRACT_ELEMENT, Typed(vector), index(at)),
            (Op::InsertElement, &[vector, element, at]) => {
                record!(self, INSERT_ELEMENT, Typed(vector), Plain(element), index(at))
            }
            (Op::ShuffleVector, &[left, right, mask]) => record!(self, SHUFFLE, Typed(left), Plain(right), Typed(mask)),
            (Op::Call(call), _) => self.call(&call, flags, operands)?,
            (Op::Freeze, &[value]) => record!(self, FREEZE, Typed(value)),
            (Op::ExtractValue(path), &[aggregate]) => match aggregate.as_inst() {
                Some(exchange) if locals::is_folded_exchange(self.context, self.body, exchange) => {
                    self.folded_exchange(exchange)?
                }
                _ => record!(self, EXTRACT_VALUE, Typed(aggregate), Words(module.words(path))),
            },
            (Op::InsertValue(path), [_, _]) => {
                record!(self, INSERT_VALUE, AllTyped(operands), Words(module.words(path)))
            }

            (Op::Alloca(alloca), &[count]) => self.alloca(alloca, inst.ty, count)?,
            (Op::Load(access), &[pointer]) => self.load(access, inst.ty, pointer)?,
            (Op::Store(access), &[value, pointer]) => self.store(access, value, pointer)?,
            (Op::Gep(gep), [_, ..]) => self.gep(gep, flags, operands)?,
            (Op::Fence(atomic), []) => self.push_atomic(Some(atomic)).map(|()| FENCE)?,
            (Op::CmpXchg(exchange), &[pointer, expected, new]) => {
                self.cmpxchg(exchange, [pointer, expected, new], true)?
            }
            (Op::AtomicRmw(op, access), &[pointer, value]) => {
                let value = Self::typed_if(forms.typed_atomic_rmw, value);
                let operation = RMW_OPS.encode(op)? | if access.elementwise { ELEMENTWISE_RMW } else { 0 };
                record!(self, (), Typed(pointer), value, Word(operation), Word(access.volatile.into()));
                self.push_atomic(access.atomic)?;
                record!(
                    self,
                    if forms.typed_atomic_rmw { ATOMIC_RMW } else { OLD_ATOMIC_RMW },
                    Optional(encode_align(access.align))
                )
            }

            (Op::VaArg, &[list]) => record!(self, VA_ARG, Ty(self.type_of(list)), Plain(list), Ty(inst.ty)),
            (Op::Phi(_), _) => self.phi(inst.ty, flags, operands)?,
            _ => self.control(inst, operands)?,
        })
    }

    #[inline(never)]
    fn control(&mut self, inst: &Inst, operands: &[Value]) -> Result<u32> {
        use function::*;
        Ok(match (inst.op, operands) {
            (Op::Br, &[target]) => record!(self, BR, Block(target)),
            (Op::Br, &[condition, then, otherwise]) => {
                record!(self, BR, Block(then), Block(otherwise), Plain(condition))
            }
            (Op::Ret, [] | [_]) => record!(self, RET, AllTyped(operands)),

            (Op::Switch, &[value, default, ref cases @ ..]) if cases.len().is_multiple_of(2) => {
                record!(self, (), Ty(self.type_of(value)), Plain(value), Block(default));
                for &[case, target] in cases.as_chunks().0 {
                    record!(self, (), Absolute(case), Block(target));
                }
                SWITCH
            }
            (Op::IndirectBr, &[address, ref targets @ ..]) => {
                record!(self, INDIRECT_BR, Ty(self.type_of(address)), Plain(address), Blocks(targets))
            }
            (Op::Unreachable, []) => UNREACHABLE,
            (Op::Resume, &[exception]) => record!(self, RESUME, Typed(exception)),
            (Op::LandingPad { cleanup }, clauses) => self.landing_pad(inst.ty, cleanup, clauses)?,
            (Op::CleanupRet, &[pad, ref unwind @ ..]) if unwind.len() <= 1 => {
                record!(self, CLEANUP_RET, Plain(pad), Blocks(unwind))
            }
            (Op::CatchRet, &[pad, target]) => record!(self, CATCH_RET, Plain(pad), Block(target)),
            (Op::CatchSwitch { unwinds }, &[parent, ref targets @ ..]) if targets.len() >= unwinds.into() => {
                record!(
                    self,
                    CATCH_SWITCH,
                    Plain(parent),
                    Word(targets.len() as u64 - u64::from(unwinds)),
                    Blocks(targets)
                )
            }
            (Op::CatchPad | Op::CleanupPad, &[parent, ref args @ ..]) => {
                let code = if inst.op == Op::CatchPad { CATCH_PAD } else { CLEANUP_PAD };
                record!(self, code, Plain(parent), Word(args.len() as u64), AllTyped(args))
            }
            _ => return Err(wrong_operands(&inst.op)),
        })
    }

    fn phi(&mut self, ty: TypeId, flags: u64, operands: &[Value]) -> Result<u32> {
        ensure!(operands.len().is_multiple_of(2), Unwritable, "a phi has a value without a block");
        self.push(Ty(ty))?;
        for &[value, block] in operands.as_chunks().0 {
            let distance = self.next_value as i64 - self.ids.get(value)? as i64;
            record!(self, (), Word(encode_signed(distance)), Block(block));
        }
        Ok(record!(self, function::PHI, Optional(flags)))
    }

    fn landing_pad(&mut self, ty: TypeId, cleanup: bool, clauses: &[Value]) -> Result<u32> {
        let module = self.context.module;
        let personality = module.global(self.function).as_function().and_then(|function| function.personality);
        let own_personality = personality.filter(|_| !self.context.forms.explicit_types);
        record!(
            self,
            (),
            Ty(ty),
            AllTyped(own_personality.as_slice()),
            Word(cleanup.into()),
            Word(clauses.len() as u64)
        );
        for &clause in clauses {
            record!(
                self,
                (),
                Word(matches!(module.ty(self.type_of(clause)), Type::Array { .. }).into()),
                Typed(clause)
            );
        }
        Ok(if own_personality.is_some() { function::OLD_LANDING_PAD } else { function::LANDING_PAD })
    }
}

/// Memory.
impl BodyWriter<'_, '_> {
    fn alloca(&mut self, alloca: Alloca, pointer: TypeId, count: Value) -> Result<u32> {
        let (context, align) = (self.context, encode_align(alloca.align));
        let bits = [
            (alloca.inalloca, alloca_bit::INALLOCA),
            (context.forms.explicit_types, alloca_bit::EXPLICIT_TYPE),
            (alloca.swifterror, alloca_bit::SWIFTERROR),
        ];
        let packed = bits.iter().filter(|bit| bit.0).fold(align & 0x1f | align >> 5 << 8, |packed, bit| packed | bit.1);
        let ty = if context.forms.explicit_types { alloca.allocated } else { pointer };
        let space = context.module.address_space(pointer).filter(|&space| space != context.alloca_space).map(u64::from);
        Ok(record!(
            self,
            function::ALLOCA,
            Ty(ty),
            Ty(self.type_of(count)),
            Absolute(count),
            Word(packed),
            Words(space.as_slice())
        ))
    }

    fn push_atomic(&mut self, atomic: Option<Atomic>) -> Result<()> {
        let atomic = atomic.ok_or_else(|| error!(Unwritable, "an atomic operation has no ordering"))?;
        self.words.extend([
            ORDERINGS.encode(atomic.ordering)?,
            self.context.numbering.scope(self.context.module, atomic.scope),
        ]);
        Ok(())
    }

    #[inline]
    fn push_access(&mut self, access: Access) -> Result<()> {
        self.words.extend([encode_align(access.align), access.volatile.into()]);
        if access.atomic.is_some() { self.push_atomic(access.atomic) } else { Ok(()) }
    }

    #[inline]
    fn load(&mut self, access: Access, ty: TypeId, pointer: Value) -> Result<u32> {
        self.push_typed(pointer)?;
        if self.context.forms.explicit_types {
            self.push(Ty(ty))?;
        }
        self.push_access(access).map(|()| if access.atomic.is_some() { function::ATOMIC_LOAD } else { function::LOAD })
    }

    #[inline]
    fn store(&mut self, access: Access, value: Value, pointer: Value) -> Result<u32> {
        let is_typed = self.context.forms.explicit_types;
        record!(self, (), Typed(pointer), Self::typed_if(is_typed, value));
        self.push_access(access)?;
        Ok(match (is_typed, access.atomic) {
            (true, None) => function::STORE,
            (true, Some(_)) => function::ATOMIC_STORE,
            (false, None) => function::OLD_STORE,
            (false, Some(_)) => function::OLD_ATOMIC_STORE,
        })
    }

    #[inline]
    fn gep(&mut self, gep: Gep, flags: u64, operands: &[Value]) -> Result<u32> {
        Ok(match flags {
            0 if !self.context.forms.explicit_types => record!(self, function::OLD_GEP, AllTyped(operands)),
            1 if !self.context.forms.explicit_types => record!(self, function::OLD_INBOUNDS_GEP, AllTyped(operands)),
            _ => record!(self, function::GEP, Word(flags), Ty(gep.source), AllTyped(operands)),
        })
    }

    fn cmpxchg(&mut self, exchange: CmpXchg, [pointer, expected, new]: [Value; 3], yields_pair: bool) -> Result<u32> {
        let is_typed = self.context.forms.explicit_types;
        record!(
            self,
            (),
            Typed(pointer),
            Self::typed_if(is_typed, expected),
            Plain(new),
            Word(exchange.access.volatile.into())
        );
        self.push_atomic(exchange.access.atomic)?;
        if yields_pair {
            let align = Optional(encode_align(exchange.access.align));
            record!(self, (), Word(ORDERINGS.encode(exchange.failure)?), Word(exchange.weak.into()), align);
        }
        Ok(if is_typed { function::CMPXCHG } else { function::OLD_CMPXCHG })
    }

    fn folded_exchange(&mut self, id: InstId) -> Result<u32> {
        match (self.body.inst(id).op, self.body.operands(id)) {
            (Op::CmpXchg(exchange), &[pointer, expected, new]) => {
                self.cmpxchg(exchange, [pointer, expected, new], false)
            }
            (op, _) => Err(wrong_operands(&op)),
        }
    }
}

/// Calls.
impl BodyWriter<'_, '_> {
    #[inline(never)]
    fn call(&mut self, call: &Call, flags: u64, operands: &[Value]) -> Result<u32> {
        let module = self.context.module;
        let parts = module.call_operands(call, operands).zip(module.signature(call.signature));
        let (parts, signature) = parts.ok_or_else(|| wrong_operands(&Op::Call(*call)))?;
        let (fixed, extra) =
            parts.args.split_at_checked(signature.params.len()).ok_or_else(|| wrong_operands(&Op::Call(*call)))?;
        if call.bundles != BundlesId::EMPTY {
            self.bundles(call, parts.bundled)?;
        }

        let code = self.call_lead(call, flags, parts.successors)?;
        if self.context.forms.explicit_types {
            self.push(Ty(call.signature))?;
        }
        self.push_typed(parts.callee)?;
        for (&arg, &ty) in fixed.iter().zip(signature.params) {
            match ty {
                TypeId::LABEL => self.push(Block(arg))?,
                TypeId::METADATA => self.push_relative(self.locals.metadata(self.context, arg)?),
                _ => self.push_value(arg)?,
            }
        }
        Ok(record!(self, code, AllTyped(extra)))
    }

    /// Adds the fields that come before the signature, and returns the record's code.
    #[inline]
    fn call_lead(&mut self, call: &Call, flags: u64, successors: &[Value]) -> Result<u32> {
        use call_bit::{EXPLICIT_TYPE, FAST_MATH, INVOKE_EXPLICIT_TYPE, MUST_TAIL, NO_TAIL, TAIL};
        let explicit = |bit| if self.context.forms.explicit_types { bit } else { 0 };
        let (conv, call_bits) = (u64::from(call.conv.0), u64::from(call.conv.0) << 1 | explicit(EXPLICIT_TYPE));
        let (invoke_bits, attrs) =
            (conv | explicit(INVOKE_EXPLICIT_TYPE), Word(self.context.numbering.attribute_lists.listed(call.attrs)));
        let tail = match (call.form, successors) {
            (CallForm::Invoke, _) => {
                return Ok(record!(self, function::INVOKE, attrs, Word(invoke_bits), Blocks(successors)));
            }
            (CallForm::CallBr(count), &[default, ref indirect @ ..]) => {
                return Ok(record!(
                    self,
                    function::CALL_BR,
                    attrs,
                    Word(call_bits),
                    Block(default),
                    Word(count.into()),
                    Blocks(indirect)
                ));
            }
            (CallForm::Tail, _) => TAIL,
            (CallForm::MustTail, _) => TAIL | MUST_TAIL,
            (CallForm::NoTail, _) => NO_TAIL,
            _ => 0,
        };
        let fast_math = if flags != 0 { FAST_MATH } else { 0 };
        Ok(record!(self, function::CALL, attrs, Word(call_bits | tail | fast_math), Optional(flags)))
    }

    #[inline]
    fn bundles(&mut self, call: &Call, mut operands: &[Value]) -> Result<()> {
        for bundle in self.context.module.bundles(call.bundles) {
            self.words.push(self.context.numbering.bundle_tags.listed(bundle.tag) - 1);
            for &operand in operands.split_off(..bundle.len as usize).unwrap_or_default() {
                match operand.as_meta() {
                    Some(id) => {
                        self.words.push(METADATA_IN_BUNDLE);
                        self.push_relative(self.context.numbering.meta(id)?);
                    }
                    None => self.push_typed(operand)?,
                }
            }
            self.emit(function::BUNDLE);
        }
        Ok(())
    }
}

#[cold]
fn wrong_operands(op: &Op) -> Error {
    error!(Unwritable, "{} has the wrong operands, or stands where it cannot", op.mnemonic())
}
