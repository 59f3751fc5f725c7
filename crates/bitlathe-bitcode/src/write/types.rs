//! Writing the type table.

use bitlathe_bitstream::Encoding::{Char6, Fixed, Vbr};
use bitlathe_bitstream::RecordLayout;
use bitlathe_ir::{Misfit, NamedStruct, Type};

use super::abbrevs::only;
use super::context::{ModuleWriter, WriteContext};
use crate::codes::{block, ty};
use crate::error::{Result, error};
use crate::fields::PLAIN_TYPES;
use crate::record::from_bytes;

const ID_WIDTH: u32 = 4;
const PLAIN_NAME: RecordLayout<0> = RecordLayout::new(4, ID_WIDTH, only(ty::NAME), []).with_array(Char6);
const ANY_NAME: RecordLayout<0> = RecordLayout::new(5, ID_WIDTH, only(ty::NAME), []).with_array(Fixed(8));

impl ModuleWriter<'_, '_> {
    pub(super) fn types(&mut self) -> Result<()> {
        let WriteContext { module, numbering, abbrevs, .. } = self.context;
        let pointer = RecordLayout::new(6, ID_WIDTH, only(ty::POINTER), [abbrevs.ty(), Vbr(2)]);
        let array = RecordLayout::new(7, ID_WIDTH, only(ty::ARRAY), [Vbr(8), abbrevs.ty()]);
        let list = RecordLayout::new(8, ID_WIDTH, Fixed(5), [Fixed(1)]).with_array(abbrevs.ty());
        self.block(block::TYPES, ID_WIDTH, |inner| {
            [PLAIN_NAME, ANY_NAME].into_iter().for_each(|name| inner.out.define_layout(name));
            [pointer, array].into_iter().for_each(|pair| inner.out.define_layout(pair));
            inner.out.define_layout(list);
            inner.out.record(ty::COUNT, &[numbering.types.len() as u64]);
            for &id in numbering.types.list() {
                let ty = module.ty(id);
                inner.context.check_fit(|release| Misfit::of_type(module, ty, release))?;
                if let Type::Named(NamedStruct { name, .. }) | Type::Target { name, .. } = ty {
                    inner.type_name(module.str(name));
                }
                let code = inner.type_record(ty)?;
                let is_written = match (code, &inner.words[..]) {
                    (ty::POINTER, &[pointee, space]) => inner.out.try_record(pointer, code, [pointee, space]),
                    (ty::ARRAY, &[len, element]) => inner.out.try_record(array, code, [len, element]),
                    (_, &[flag, ref rest @ ..]) => inner.out.try_record_with(list, code, [flag], rest.iter().copied()),
                    _ => false,
                };
                if !is_written {
                    inner.out.record(code, &inner.words);
                }
            }
            Ok(())
        })
    }

    fn type_name(&mut self, name: &[u8]) {
        let mut write = |layout| self.out.try_record_with(layout, ty::NAME, [], from_bytes(name));
        let is_written = name.is_empty() || write(PLAIN_NAME) || write(ANY_NAME);
        debug_assert!(is_written, "any name fits");
    }

    /// Sets the record buffer, and returns the code.
    fn type_record(&mut self, ty: Type<'_>) -> Result<u32> {
        let WriteContext { module, numbering, .. } = self.context;
        let (code, before, after): (u32, &[u64], &[u64]) = match ty {
            Type::Int(bits) => (ty::INTEGER, &[bits.into()], &[]),
            Type::Byte(bits) => (ty::BYTE, &[bits.into()], &[]),
            Type::Pointer { pointee: None, space } => (ty::OPAQUE_POINTER, &[], &[space.into()]),
            Type::Pointer { space, .. } => (ty::POINTER, &[], &[space.into()]),
            Type::Array { len, .. } => (ty::ARRAY, &[len], &[]),
            Type::Vector { len, scalable, .. } => (ty::VECTOR, &[len.into()], if scalable { &[1] } else { &[] }),
            Type::Struct { packed, .. } => (ty::STRUCT, &[packed.into()], &[]),
            Type::Named(NamedStruct { fields: None, .. }) => (ty::OPAQUE_STRUCT, &[0], &[]),
            Type::Named(named) => (ty::NAMED_STRUCT, &[named.packed.into()], &[]),
            Type::Function(signature) => (ty::FUNCTION, &[signature.variadic.into()], &[]),
            Type::Target { types, ints, .. } => (ty::TARGET, &[types.len() as u64], module.words(ints)),
            _ => {
                let plain = PLAIN_TYPES.iter().find(|plain| plain.1 == ty);
                (plain.ok_or_else(|| error!(Unwritable, "no record spells the type {ty:?}"))?.0, &[], &[])
            }
        };
        self.set_words(before, &[]);
        self.words.extend(ty.children().map(|child| numbering.ty(child)).chain(after.iter().copied()));
        Ok(code)
    }
}
