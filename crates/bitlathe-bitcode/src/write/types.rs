//! Writing the type table.

use bitlathe_bitstream::Encoding::{self, Char6, Fixed, Vbr};
use bitlathe_bitstream::{Abbrev, Defined};
use bitlathe_ir::{Misfit, NamedStruct, StrId, Type};

use super::context::{ModuleWriter, WriteContext};
use crate::codes::{block, ty};
use crate::error::{Result, error};
use crate::fields::PLAIN_TYPES;

impl ModuleWriter<'_, '_> {
    pub(super) fn types(&mut self) -> Result<()> {
        let WriteContext { module, numbering, .. } = self.context;
        self.block(block::TYPES, 4, |inner| {
            let id = Encoding::fixed_up_to(numbering.types.len() as u64);
            let names = [Char6, Fixed(8)].map(|text| inner.out.define(Abbrev::new(ty::NAME, &[]).with_array(text)));
            let abbrevs = [
                inner.out.define(Abbrev::new(ty::POINTER, &[id, Vbr(2)])),
                inner.out.define(Abbrev::new(ty::ARRAY, &[Vbr(8), id])),
                inner.out.define(Abbrev::new(0, &[Fixed(1)]).with_code(Fixed(5)).with_array(id)),
            ];
            inner.out.record(ty::COUNT, &[numbering.types.len() as u64]);
            for &id in numbering.types.list() {
                let ty = module.ty(id);
                inner.context.check_fit(|release| Misfit::of_type(module, ty, release))?;
                if let Type::Named(NamedStruct { name, .. }) | Type::Target { name, .. } = ty {
                    inner.type_name(name, &names);
                }
                let code = inner.type_record(ty)?;
                inner.out.record_using(&abbrevs, code, &inner.words);
            }
            Ok(())
        })
    }

    fn type_name(&mut self, name: StrId, abbrevs: &[Defined]) {
        if !name.is_empty() {
            self.set_words(&[], self.context.module.str(name));
            self.out.record_using(abbrevs, ty::NAME, &self.words);
        }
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
