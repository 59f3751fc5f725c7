//! Copying types, among them named structs that contain themselves.

use core::mem;

use smallvec::SmallVec;

use super::copier::{Copier, Policy};
use crate::{Mapper, Module, NamedStruct, Pointers, Type, TypeId};

/// Types.
impl<P: Policy> Copier<'_, P> {
    /// The structure of a type of the source, converted to the target's dialect. The ids in it are still the source's.
    pub fn source_type(&self, id: TypeId) -> Type<'_> {
        seen_as(self.from.ty(id), self.to)
    }

    #[inline(never)]
    pub(super) fn copy_type(&mut self, root: TypeId) -> TypeId {
        let mut stack: SmallVec<[TypeId; 16]> = SmallVec::new();
        stack.extend(self.open_type(root));
        while let Some(&id) = stack.last() {
            // A typed pointer in a cycle can be on the stack several times. All those entries share one count of
            // finished children, so each child is still visited only once.
            let child = self.source_type(id).children().nth(self.memo.children_done[id] as usize);
            match child {
                Some(child) if self.memo.types[child].is_some() => self.memo.children_done[id] += 1,
                Some(child) => stack.extend(self.open_type(child)),
                None => {
                    stack.pop();
                    self.close_type(id);
                }
            }
        }
        self.memo.types[root].expect("the walk binds every type that it opens")
    }

    /// Starts on a type. Returns `id` if its children have to be copied first, and `None` if its copy is already known.
    fn open_type(&mut self, id: TypeId) -> Option<TypeId> {
        if let Type::Named(named) = self.from.ty(id) {
            if self.memo.open_structs.insert(id) {
                P::enter_struct(self, named);
            } else {
                self.memo.cyclic_structs.insert(id);
                self.add_struct(named);
            }
        }
        self.memo.types[id].is_none().then_some(id)
    }

    fn close_type(&mut self, id: TypeId) {
        match seen_as(self.from.ty(id), self.to) {
            Type::Named(named) if self.memo.cyclic_structs.contains(id) => self.fill_struct(named.id),
            _ if self.memo.types[id].is_some() => {}
            Type::Named(named) => {
                let fields = named.fields.map(|fields| self.map_types(fields));
                self.memo.types[id] = fields.and_then(|fields| self.policy.find_struct(self.to, &fields, named.packed));
                if self.memo.types[id].is_none() {
                    self.add_struct(named);
                    self.fill_struct(id);
                }
            }
            ty => {
                let mut buffer = mem::take(&mut self.memo.type_buffer);
                self.memo.types[id] = ty.map_refs(self, &mut buffer).map(|ty| self.to.intern_type(ty));
                self.memo.type_buffer = buffer;
            }
        }
    }

    fn add_struct(&mut self, source: NamedStruct<'_>) {
        let name = self.string(source.name);
        self.memo.types[source.id] = Some(self.to.add_struct(name));
    }

    /// Gives the fields of a source struct to the opaque struct that it is bound to.
    pub fn fill_struct(&mut self, source: TypeId) {
        if let Type::Named(NamedStruct { fields: Some(fields), packed, .. }) = self.from.ty(source) {
            let (target, fields) = (self.ty(source), self.map_types(fields));
            self.to.set_struct_fields(target, &fields, packed);
            self.policy.defined_struct(self.to, target);
        }
    }

    fn map_types(&mut self, types: &[TypeId]) -> SmallVec<[TypeId; 16]> {
        types.iter().map(|&ty| self.ty(ty)).collect()
    }
}

fn seen_as<'m>(ty: Type<'m>, target: &Module) -> Type<'m> {
    match ty {
        Type::Pointer { space, .. } if target.dialect().pointers() == Pointers::Opaque => {
            Type::Pointer { pointee: None, space }
        }
        Type::X86Mmx if !ty.releases().contains(target.dialect().release()) => {
            Type::Vector { len: 1, element: TypeId::I64, scalable: false }
        }
        _ => ty,
    }
}
