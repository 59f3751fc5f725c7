//! Constants, and operands of every kind.

use smallvec::SmallVec;

use super::output::{Result, TextMark};
use super::printer::Printer;
use crate::text::syntax::float::push_float;
use crate::text::syntax::integer::{push_signed, push_wide, sign_extend};
use crate::text::syntax::release::TextChange;
use crate::{Const, ConstId, Flags, InlineAsm, NamedStruct, Op, Type, TypeId, Value, ValueKind, WordsId};

impl Printer<'_> {
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn type_of(&self, value: Value) -> TypeId {
        match (self.names.locals.body, value.as_inst(), value.as_const()) {
            (Some(body), Some(id), _) => body.inst(id).ty,
            (_, _, Some(id)) => self.module.const_type(id),
            (Some(body), ..) => body.type_of(self.module, value),
            _ if value.is_local() => TypeId::VOID,
            _ => self.module.type_of(value),
        }
    }

    /// Prints a value after its type.
    #[inline(never)]
    pub(super) fn typed(&mut self, value: Value) -> Result {
        self.typed_after("", value)
    }

    /// Prints `before`, and then a value after its type.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn typed_after(&mut self, before: &str, value: Value) -> Result {
        self.put(before);
        self.ty(self.type_of(value))?;
        self.put(" ");
        self.value(value)
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn value(&mut self, value: Value) -> Result {
        if value.as_inst().is_none() {
            return self.other_value(value);
        }
        self.local(value);
        Ok(())
    }

    #[inline(never)]
    fn other_value(&mut self, value: Value) -> Result {
        match value.kind() {
            ValueKind::Const(id) if self.out.repeat({ &self.constant_texts }[id]) => Ok(()),
            ValueKind::Const(id) => self.new_constant(id),
            ValueKind::Global(id) => self.global_name(id),
            ValueKind::Meta(id) => self.metadata(id),
            _ => {
                self.local(value);
                Ok(())
            }
        }
    }

    /// Prints a constant whose text is not cached. Nested constants are kept on an explicit stack, each with the number
    /// of its operands that have been printed.
    #[inline(never)]
    fn new_constant(&mut self, root: ConstId) -> Result {
        self.check_constant_fits(root)?;
        let mut open: SmallVec<[(ConstId, usize, TextMark); 8]> = SmallVec::new();
        open.push((root, 0, self.out.mark()));
        while let Some((id, printed, mark)) = open.pop() {
            self.out.pause()?;
            let Some(operand) = self.until_operand(id, printed)? else {
                self.constant_texts[id] = self.out.keep(mark);
                continue;
            };
            open.push((id, printed + 1, mark));
            self.ty(self.type_of(operand))?;
            self.put(" ");
            match operand.kind() {
                ValueKind::Const(inner) if self.out.repeat({ &self.constant_texts }[inner]) => {}
                ValueKind::Const(inner) => open.push((inner, 0, self.out.mark())),
                ValueKind::Global(id) => self.global_name(id)?,
                _ => self.put("<badref>"),
            }
        }
        Ok(())
    }

    /// Prints the text that follows the first `printed` operands of a constant. Returns the operand that comes next, or
    /// `None` at the end of the constant.
    fn until_operand(&mut self, id: ConstId, printed: usize) -> Result<Option<Value>> {
        let (ty, constant) = (self.module.const_type(id), self.module.constant(id));
        if printed == 0
            && let Some(element) = self.splat_element(ty, constant)
        {
            self.put("splat (");
            // The element is a number, so this recursion is only one level deep.
            self.typed(element)?;
            self.put(")");
            return Ok(None);
        }
        match constant {
            Const::Aggregate(elements) => {
                self.around_element(ty, printed, elements.len());
                Ok(elements.get(printed).copied())
            }
            Const::Expr(op, operands) => self.within_expression(ty, &op, operands, printed),
            Const::PtrAuth(operands) => {
                let count =
                    operands.iter().rposition(|&operand| !self.module.is_zero(operand)).map_or(0, |last| last + 1);
                let next = operands.get(printed).filter(|_| printed < count.max(2));
                self.put(if printed == 0 {
                    "ptrauth ("
                } else if next.is_some() {
                    ", "
                } else {
                    ")"
                });
                Ok(next.copied())
            }
            _ => self.flat_constant(ty, constant).map(|()| None),
        }
    }

    /// The number that a vector repeats, if it prints as a splat.
    fn splat_element(&self, ty: TypeId, constant: Const<'_>) -> Option<Value> {
        self.module.vector_len(ty).filter(|_| self.has(TextChange::Splats))?;
        let element = match constant {
            Const::Aggregate([first, rest @ ..]) if rest.iter().all(|element| element == first) => *first,
            Const::Expr(Op::ShuffleVector, &[one, _, mask]) if self.module.is_zero(mask) => {
                match self.module.as_constant(one)? {
                    Const::Expr(Op::InsertElement, &[_, element, index]) if self.module.is_zero(index) => element,
                    _ => return None,
                }
            }
            _ => return None,
        };
        matches!(self.module.as_constant(element)?, Const::Int(_) | Const::WideInt(_) | Const::Float(_))
            .then_some(element)
    }

    fn around_element(&mut self, ty: TypeId, printed: usize, count: usize) {
        let (open, close) = match self.module.ty(ty) {
            Type::Struct { packed, .. } | Type::Named(NamedStruct { packed, .. }) => {
                return self.around_field(printed, count, packed);
            }
            Type::Vector { .. } => ("<", ">"),
            _ => ("[", "]"),
        };
        self.put_if(printed == 0, open);
        self.put_if(printed > 0 && printed < count, ", ");
        self.put_if(printed == count, close);
    }

    fn within_expression(&mut self, ty: TypeId, op: &Op, operands: &[Value], printed: usize) -> Result<Option<Value>> {
        if printed == 0 {
            self.operation(op);
            if let Op::Gep(gep) = op {
                self.in_range(gep.in_range);
                self.put(" (");
                self.ty(gep.source)?;
                self.put(", ");
            } else {
                self.put(" (");
            }
        }
        let next = operands.get(printed).copied();
        self.put_if(printed > 0 && next.is_some(), ", ");
        match (op, next) {
            (Op::Gep(gep), Some(_)) => {
                self.put_if(gep.in_range_index.is_some_and(|index| usize::from(index) + 1 == printed), "inrange ");
                return Ok(next);
            }
            (Op::ShuffleVector, Some(mask)) if printed == 2 && self.module.const_depth(mask) <= 2 => self.mask(mask)?,
            (_, Some(_)) => return Ok(next),
            (Op::Cast(..), None) => {
                self.put(" to ");
                self.ty(ty)?;
            }
            (_, None) => {}
        }
        self.put(")");
        Ok(None)
    }

    /// Prints the opcode of an operation, its flags and its predicate.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(super) fn operation(&mut self, op: &Op) {
        self.put(op.mnemonic());
        if !op.flags().is_empty() {
            self.flags(op.flags());
        }
        match op {
            Op::ICmp(predicate, _) => self.word(predicate.keyword()),
            Op::FCmp(predicate, _) => self.word(predicate.keyword()),
            _ => {}
        }
    }

    #[inline(never)]
    fn flags(&mut self, flags: Flags) {
        flags.keywords().for_each(|(_, word)| self.word(word));
    }

    /// Prints a space and a word.
    #[inline]
    pub(super) fn word(&mut self, word: &str) {
        self.put(" ");
        self.put(word);
    }

    fn in_range(&mut self, range: Option<WordsId>) {
        if let Some(range) = range {
            self.put(" inrange");
            self.ranges(range, "(", ")");
        }
    }

    /// Prints each range as `lower, upper`, between `open` and `close`.
    pub(super) fn ranges(&mut self, id: WordsId, open: &str, close: &str) {
        let ranges = self.module.ranges(id);
        for (index, (lower, upper)) in ranges.iter().enumerate() {
            self.put_if(index > 0, ", ");
            self.put(open);
            push_wide(&mut self.out.bytes, lower, ranges.bits(), true);
            self.put(", ");
            push_wide(&mut self.out.bytes, upper, ranges.bits(), true);
            self.put(close);
        }
    }

    /// Prints the mask of a shuffle, with its type. LLVM never prints a mask as a splat, and prints every unused
    /// element as `undef` or every one as `poison`, depending on the release.
    pub(super) fn mask(&mut self, mask: Value) -> Result {
        let (module, ty) = (self.module, self.type_of(mask));
        let unused = if self.has(TextChange::PoisonMasks) { "poison" } else { "undef" };
        let is_unused = |element: &Value| matches!(module.as_constant(*element), Some(Const::Undef | Const::Poison));
        self.ty(ty)?;
        self.put(" ");
        match module.as_constant(mask) {
            Some(Const::Undef | Const::Poison) => self.put(unused),
            Some(Const::Aggregate(elements)) if elements.iter().all(is_unused) => self.put(unused),
            Some(Const::Aggregate(elements)) => {
                self.put("<");
                self.join(", ", elements, |printer, element| match is_unused(element) {
                    true => printer.ty(module.type_of(*element)).map(|()| printer.word(unused)),
                    false => printer.typed(*element),
                })?;
                self.put(">");
            }
            Some(Const::Data(bytes)) => self.data(ty, module.str(bytes), false)?,
            _ => self.value(mask)?,
        }
        Ok(())
    }

    fn flat_constant(&mut self, ty: TypeId, constant: Const<'_>) -> Result {
        let scalar = self.module.scalar_type(ty);
        let is_splat = scalar != ty
            && match constant {
                Const::Int(_) | Const::WideInt(_) | Const::Float(_) => true,
                Const::Zero => self.has(TextChange::NullSplats) && self.module.address_space(scalar).is_some(),
                _ => false,
            };
        if is_splat {
            self.put("splat (");
            self.ty(scalar)?;
            self.put(" ");
        }
        match constant {
            Const::Undef => self.put("undef"),
            Const::Poison => self.put("poison"),
            Const::Int(bits) => self.scalar(scalar, bits.into()),
            Const::Float([low, high]) => self.scalar(scalar, u128::from(high) << 64 | u128::from(low)),
            Const::WideInt(words) => {
                let width = self.module.int_or_byte_bits(scalar).unwrap_or(64);
                push_wide(&mut self.out.bytes, self.module.words(words), width, true);
            }
            Const::Data(bytes) => self.data(ty, self.module.str(bytes), self.has(TextChange::Splats))?,
            Const::BlockAddress(function, block) => {
                self.put("blockaddress(");
                self.global_name(function)?;
                self.put(", ");
                self.block_of(function, block);
                self.put(")");
            }
            Const::DsoLocalEquivalent(global) | Const::NoCfi(global) => {
                self.put(if let Const::NoCfi(_) = constant { "no_cfi " } else { "dso_local_equivalent " });
                self.global_name(global)?;
            }
            Const::InlineAsm(asm) => self.inline_asm(&asm),
            _ => self.put(match self.module.ty(if is_splat { scalar } else { ty }) {
                Type::Pointer { .. } => "null",
                Type::Token => "none",
                _ => "zeroinitializer",
            }),
        }
        self.put_if(is_splat, ")");
        Ok(())
    }

    /// Prints a floating-point number, or an integer of up to 64 bits.
    fn scalar(&mut self, ty: TypeId, bits: u128) {
        match self.module.ty(ty) {
            Type::Float(kind) => push_float(&mut self.out.bytes, kind, bits, self.release),
            Type::Int(1) => self.put(if bits == 0 { "false" } else { "true" }),
            Type::Int(width) | Type::Byte(width) => push_signed(&mut self.out.bytes, sign_extend(bits as u64, width)),
            _ => self.number("", bits as u64),
        }
    }

    fn data(&mut self, ty: TypeId, bytes: &[u8], may_splat: bool) -> Result {
        let element = self.module.sequence(ty).map_or(TypeId::I8, |(element, _)| element);
        let size = self.module.data_element_bytes(element).unwrap_or(1);
        let (open, bytes, close) = match self.module.vector_len(ty) {
            None if self.module.int_or_byte_bits(element) == Some(8) => {
                self.string("c", bytes);
                return Ok(());
            }
            None => ("[", bytes, "]"),
            Some(_) => match bytes.get(..size) {
                Some(first) if may_splat && bytes.chunks(size).all(|other| other == first) => ("splat (", first, ")"),
                _ => ("<", bytes, ">"),
            },
        };
        self.put(open);
        self.join(", ", bytes.chunks(size), |printer, chunk| {
            printer.ty(element)?;
            printer.put(" ");
            printer.scalar(element, chunk.iter().rfold(0, |bits, &byte| bits << 8 | u128::from(byte)));
            Ok(())
        })?;
        self.put(close);
        Ok(())
    }

    fn inline_asm(&mut self, asm: &InlineAsm) {
        self.put("asm ");
        self.put_if(asm.side_effects, "sideeffect ");
        self.put_if(asm.align_stack, "alignstack ");
        self.put_if(asm.intel_dialect, "inteldialect ");
        self.put_if(asm.unwind, "unwind ");
        self.string("", self.module.str(asm.text));
        self.string(", ", self.module.str(asm.constraints));
    }
}
