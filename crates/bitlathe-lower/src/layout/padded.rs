//! The twins of types whose layout differs between two data layouts.
//!
//! Under the older layout, a twin has the size and the offsets that the original has under the newer one. The twin of
//! a struct is packed and spells out its padding. That of an array is an array of twins. That of a scalar or a vector is
//! a packed struct of the original and its padding.

use alloc::vec::Vec;

use bitlathe_ir::datalayout::{DataLayout, TypeLayouts};
use bitlathe_ir::{Align, IdMap, IdSet, Module, Type, TypeId};

/// What the older layout makes of one type.
#[derive(Clone, Default)]
pub(super) enum Twin {
    /// The type keeps its size and its offsets, though perhaps not its alignment.
    #[default]
    Unneeded,
    /// The twin, and for a struct the position in it of each of the original's fields.
    Padded(TypeId, Vec<u32>),
    /// The type, or one inside it, has grown or is a pointer of another width.
    Impossible,
}

pub(super) struct PaddedTypes {
    newer: TypeLayouts,
    older: TypeLayouts,
    pub(super) twins: IdMap<TypeId, Twin>,
}

impl PaddedTypes {
    /// Makes the twins of all the module's types. Returns `None` if no type changes its size or its alignment.
    pub(super) fn of(module: &mut Module, newer: DataLayout, older: DataLayout) -> Option<Self> {
        let mut this = Self { newer: TypeLayouts::new(newer), older: TypeLayouts::new(older), twins: IdMap::default() };
        let mut scalars = module.types().filter(|&ty| members(module, ty).is_empty());
        scalars.find(|&ty| this.newer.of(module, ty) != this.older.of(module, ty))?;

        let (mut pending, mut entered): (Vec<_>, _) =
            (module.types().map(|ty| (ty, false)).collect(), IdSet::default());
        while let Some((ty, members_done)) = pending.pop() {
            if members_done {
                this.twins[ty] = this.twin_of(module, ty).unwrap_or_default();
            } else if entered.insert(ty) {
                pending.push((ty, true));
                pending.extend(members(module, ty).into_iter().map(|member| (member, false)));
            }
        }
        Some(this)
    }

    /// The twin, or the type itself if it has none.
    pub(super) fn in_memory(&self, ty: TypeId) -> TypeId {
        if let Twin::Padded(twin, _) = self.twins[ty] { twin } else { ty }
    }

    /// The alignment that the newer layout prefers for a type, if the older one would choose another for its twin.
    pub(super) fn lost_alignment(&mut self, module: &Module, ty: TypeId) -> Option<Align> {
        let (newer, older) = (self.newer.of(module, ty)?, self.older.of(module, self.in_memory(ty))?);
        Align::from_bytes(newer.align).filter(|_| newer.align != older.align)
    }

    fn twin_of(&mut self, module: &mut Module, ty: TypeId) -> Option<Twin> {
        let (newer, older, members) = (self.newer.of(module, ty)?, self.older.of(module, ty)?, members(module, ty));
        if members.iter().any(|&member| matches!(self.twins[member], Twin::Impossible)) {
            return Some(Twin::Impossible);
        }
        let holds_twin = members.iter().any(|&member| self.in_memory(member) != member);
        let offsets = match module.ty(ty) {
            Type::Array { len, element } => {
                let array = Type::Array { len, element: self.in_memory(element) };
                return holds_twin.then(|| Twin::Padded(module.intern_type(array), Vec::new()));
            }
            Type::Struct { .. } | Type::Named(_) => self.newer.field_offsets(module, ty)?,
            _ if older.bits != newer.bits || older.size > newer.size => return Some(Twin::Impossible),
            _ if older.size == newer.size => return None,
            _ => {
                let fields = [ty, padding(module, newer.size - older.size)];
                return Some(Twin::Padded(
                    module.intern_type(Type::Struct { fields: &fields, packed: true }),
                    Vec::new(),
                ));
            }
        };
        if !holds_twin && newer.size == older.size && self.older.offsets(module, ty) == Some(&offsets) {
            return None;
        }
        let (mut fields, mut positions, mut end) = (Vec::new(), Vec::new(), 0);
        for (member, offset) in members.into_iter().zip(offsets) {
            fields.extend((offset > end).then(|| padding(module, offset - end)));
            positions.push(fields.len() as u32);
            fields.push(self.in_memory(member));
            end = offset + self.newer.of(module, member)?.size;
        }
        fields.extend((newer.size > end).then(|| padding(module, newer.size - end)));
        let Type::Named(named) = module.ty(ty) else {
            return Some(Twin::Padded(module.intern_type(Type::Struct { fields: &fields, packed: true }), positions));
        };
        let name = [module.str(named.name), b".padded"].concat();
        let name = module.intern_str(name);
        let twin = module.add_struct(name);
        module.set_struct_fields(twin, &fields, true);
        Some(Twin::Padded(twin, positions))
    }
}

fn padding(module: &mut Module, len: u64) -> TypeId {
    module.intern_type(Type::Array { len, element: TypeId::I8 })
}

/// The fields of a struct, or the element of an array.
fn members(module: &Module, ty: TypeId) -> Vec<TypeId> {
    match module.ty(ty) {
        Type::Array { element, .. } => alloc::vec![element],
        _ => module.struct_fields(ty).unwrap_or_default().to_vec(),
    }
}
