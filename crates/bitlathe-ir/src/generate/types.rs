//! The types that a generated module uses.

use alloc::format;
use alloc::vec::Vec;

use super::Generator;
use crate::{Feature, Module, Type, TypeId};

pub(super) const INTEGERS: [TypeId; 5] = [TypeId::I32, TypeId::I64, TypeId::I8, TypeId::I16, TypeId::I1];
pub(super) const FLOATS: [TypeId; 3] = [TypeId::FLOAT, TypeId::DOUBLE, TypeId::HALF];

impl Generator<'_> {
    pub(super) fn add_types(&mut self, module: &mut Module) {
        self.types.extend(INTEGERS.into_iter().chain(FLOATS).chain([module.pointer_type(TypeId::I8, 0)]));
        for number in 0..self.choices.below(10) {
            let ty = self.new_type(module, number);
            self.types.push(ty);
        }
    }

    fn new_type(&mut self, module: &mut Module, number: usize) -> TypeId {
        let element = self.any_type();
        match self.choices.below(7) {
            0 => module.pointer_type(element, self.address_space()),
            1 => module.intern_type(Type::Array { len: self.choices.below(4) as u64, element }),
            2 => {
                let element = self.choices.pick(&[TypeId::FLOAT, TypeId::I32, TypeId::I64, TypeId::I1]);
                module.intern_type(Type::Vector { len: self.choices.pick(&[2, 3, 4]), element, scalable: false })
            }
            3 => module.intern_type(Type::Struct { fields: &self.any_types(3), packed: self.choices.one_in(4) }),
            4 => {
                let name = module.intern_str(format!("struct.node{number}"));
                let named = module.add_struct(name);
                let fields = [element, module.pointer_type(named, 0), self.any_type()];
                module.set_struct_fields(named, &fields[self.choices.below(3)..], false);
                named
            }
            5 if self.has(Type::Byte(8).releases()) => {
                let byte = module.intern_type(Type::Byte(self.choices.pick(&[8, 64, 1, 128])));
                if self.choices.one_in(3) { module.intern_type(Type::Array { len: 3, element: byte }) } else { byte }
            }
            _ => module.intern_type(Type::Int(self.choices.pick(&[128, 7, 33, 65]))),
        }
    }

    pub(super) fn any_type(&mut self) -> TypeId {
        self.choices.pick(&self.types)
    }

    pub(super) fn any_types(&mut self, most: usize) -> Vec<TypeId> {
        (0..self.choices.below(most + 1)).map(|_| self.any_type()).collect()
    }

    /// A type that `accepts`, if the module has one.
    pub(super) fn type_where(&mut self, accepts: impl Fn(TypeId) -> bool) -> Option<TypeId> {
        self.choices.try_pick(&self.types.iter().copied().filter(|&ty| accepts(ty)).collect::<Vec<_>>())
    }

    pub(super) fn address_space(&mut self) -> u32 {
        if self.dialect.has(Feature::AddrSpaceCast) { self.choices.pick(&[0, 0, 0, 1, 3]) } else { 0 }
    }
}

/// The types of the members of a struct, an array or a vector.
pub(super) fn member_types(module: &Module, ty: TypeId) -> Option<Vec<TypeId>> {
    let repeated = module.sequence(ty).map(|(element, len)| alloc::vec![element; len as usize]);
    repeated.or_else(|| module.struct_fields(ty).map(<[TypeId]>::to_vec))
}
