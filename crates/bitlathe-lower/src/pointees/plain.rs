//! The plain form of each type: `i8*` for `ptr`, an integer for a byte type, and a pointer for an OpenCL handle.

use alloc::vec::Vec;

use bitlathe_ir::{Attr, AttrsId, IdMap, Mapper, Module, Pointers, Type, TypeId};
use smallvec::SmallVec;

use super::opencl;

#[derive(Default)]
pub(super) struct PlainTypes {
    /// Only for the types that change.
    plain: IdMap<TypeId, Option<TypeId>>,
    /// For each type, the address space and the id of the pointer to it that was last asked for.
    pointers: IdMap<TypeId, Option<(u32, TypeId)>>,
    attrs: IdMap<AttrsId, Option<AttrsId>>,
}

impl Mapper for PlainTypes {
    fn ty(&mut self, ty: TypeId) -> TypeId {
        self.get(ty)
    }
}

impl PlainTypes {
    /// Makes the plain types, and gives each named struct plain fields. Returns `None` if no type changes.
    pub(super) fn of(module: &mut Module) -> Option<Self> {
        let (dialect, mut this, mut buffer) = (module.dialect(), Self::default(), Vec::new());
        let (mut structs, mut has_changes) = (Vec::new(), dialect.pointers() == Pointers::Typed);
        for id in module.types() {
            let ty = module.ty(id);
            let is_lacking = !ty.releases().contains(dialect.release());
            let plain = match ty {
                Type::Named(_) => {
                    structs.push(id);
                    continue;
                }
                Type::Pointer { pointee: None, space } => module.pointer_type(TypeId::I8, space),
                Type::Byte(bits) if is_lacking => module.intern_type(Type::Int(bits)),
                Type::Target { .. } if is_lacking || dialect.pointers() == Pointers::Typed => {
                    opencl::pointer_for_target_type(module, id).unwrap_or(id)
                }
                _ if ty.children().all(|child| this.get(child) == child) => continue,
                _ => ty.map_refs(&mut this, &mut buffer).map_or(id, |plain| module.intern_type(plain)),
            };
            this.plain[id] = Some(plain);
            has_changes |= plain != id;
        }
        for id in structs.into_iter().filter(|_| has_changes) {
            let Type::Named(named) = module.ty(id) else { continue };
            let (old, packed) = (named.fields.unwrap_or_default(), named.packed);
            let fields: SmallVec<[TypeId; 16]> = old.iter().map(|&field| this.get(field)).collect();
            if fields[..] != *old {
                module.set_struct_fields(id, &fields, packed);
            }
        }
        has_changes.then_some(this)
    }

    pub(super) fn get(&self, ty: TypeId) -> TypeId {
        self.plain[ty].unwrap_or(ty)
    }

    /// `like`, which is a pointer or a vector of pointers, with another pointee. Any other type stays as it is.
    pub(super) fn pointing_to(&mut self, module: &mut Module, like: TypeId, pointee: TypeId) -> TypeId {
        let scalar = module.scalar_type(like);
        let Some(space) = module.address_space(scalar) else { return like };
        let pointer = match self.pointers[pointee] {
            Some((known, pointer)) if known == space => pointer,
            _ => self.pointers[pointee].insert((space, module.pointer_type(pointee, space))).1,
        };
        if scalar == like { pointer } else { module.shaped_like(like, pointer) }
    }

    /// The attributes, with plain types in `byval` and its kin.
    pub(super) fn attrs(&mut self, module: &mut Module, list: AttrsId) -> AttrsId {
        if let Some(known) = self.attrs[list] {
            return known;
        }
        let mut changed = list;
        for (slot, set) in SmallVec::<[_; 8]>::from(module.attrs(list)) {
            let typed =
                module.attr_set(set).iter().filter(|attr| matches!(attr, Attr::Type(_, ty) if self.get(*ty) != *ty));
            for attr in typed.copied().collect::<SmallVec<[Attr; 2]>>() {
                changed = module.with_attrs(changed, slot, &[attr.map_refs(self)]);
            }
        }
        *self.attrs[list].insert(changed)
    }
}
