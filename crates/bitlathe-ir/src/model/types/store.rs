//! The table of a module's types: adding to it, and finding a type in it.

use super::structure::PRIMITIVES;
use crate::model::storage::pool::Pool;
use crate::model::storage::strings::Namespace;
use crate::{Id, IdMap, Module, NamedStruct, Pointers, Signature, StrId, Type, TypeId};

#[derive(Clone)]
pub(crate) struct Types {
    pub(super) pool: Pool<TypeId, Type<'static>, TypeId>,
    depths: IdMap<TypeId, u32>,
    names: Namespace<TypeId>,
}

impl Default for Types {
    fn default() -> Self {
        let mut pool = Pool::default();
        for &primitive in PRIMITIVES {
            pool.intern(primitive, &[]);
        }
        Self { pool, depths: IdMap::filled(1), names: Namespace::default() }
    }
}

/// Making and reading types.
impl Module {
    /// The structure of a type.
    #[inline]
    pub fn ty(&self, id: TypeId) -> Type<'_> {
        self.types.pool.head(id).with_list(self.types.pool.items(id))
    }

    /// The id of a type with this structure.
    pub fn intern_type(&mut self, ty: Type<'_>) -> TypeId {
        if let Type::Named(named) = ty {
            return named.id;
        }
        let known = self.types.pool.len();
        let id = self.types.pool.intern(ty.with_list(&[]), ty.list());
        if id.index() == known {
            self.types.depths[id] = 1 + ty.children().map(|child| self.type_depth(child)).max().unwrap_or(0);
        }
        id
    }

    /// The id of a type with this structure, if the module has one.
    pub fn find_type(&self, ty: Type<'_>) -> Option<TypeId> {
        match ty {
            Type::Named(named) => Some(named.id),
            _ => self.types.pool.find(ty.with_list(&[]), ty.list()),
        }
    }

    /// Every type that was ever made, in use or not. Each comes after its children, except a named struct.
    pub fn types(&self) -> impl ExactSizeIterator<Item = TypeId> + use<> {
        (0..self.types.pool.len()).map(TypeId::from_index)
    }

    /// How deeply a type nests. A named struct counts as 1, like a scalar, whatever it holds.
    pub fn type_depth(&self, id: TypeId) -> u32 {
        self.types.depths[id]
    }

    /// Adds an opaque struct. If the name is taken, it gets a suffix.
    pub fn add_struct(&mut self, name: StrId) -> TypeId {
        let id = TypeId::from_index(self.types.pool.len());
        let name = self.types.names.claim(&mut self.strings, name, id);
        self.types.pool.push(Type::Named(NamedStruct { id, name, fields: None, packed: false }), &[])
    }

    /// Renames a named struct. If the name is taken, it gets a suffix. With the empty name, it is only numbered.
    ///
    /// # Panics
    /// If `id` is not a named struct.
    pub fn rename_struct(&mut self, id: TypeId, name: StrId) {
        let head = self.named_struct_head(id);
        self.types.names.release(head.name);
        let name = self.types.names.claim(&mut self.strings, name, id);
        let fields = self.types.pool.items(id).to_vec();
        self.types.pool.replace(id, Type::Named(NamedStruct { name, ..head }), &fields);
    }

    /// Gives a named struct its fields.
    ///
    /// # Panics
    /// If `id` is not a named struct.
    pub fn set_struct_fields(&mut self, id: TypeId, fields: &[TypeId], packed: bool) {
        let head = NamedStruct { fields: Some(&[]), packed, ..self.named_struct_head(id) };
        self.types.pool.replace(id, Type::Named(head), fields);
    }

    fn named_struct_head(&self, id: TypeId) -> NamedStruct<'static> {
        match *self.types.pool.head(id) {
            Type::Named(head) => head,
            _ => panic!("{id:?} is not a named struct"),
        }
    }

    /// The struct with this name.
    pub fn find_struct(&self, name: impl AsRef<[u8]>) -> Option<TypeId> {
        self.types.names.holder(self.find_str(name)?)
    }

    /// A pointer in the module's dialect: `pointee` is ignored where pointers are opaque.
    pub fn pointer_type(&mut self, pointee: TypeId, space: u32) -> TypeId {
        let pointee = (self.dialect().pointers() == Pointers::Typed).then_some(pointee);
        self.intern_type(Type::Pointer { pointee, space })
    }

    /// The type of a function with a fixed number of parameters.
    pub fn function_type(&mut self, result: TypeId, params: &[TypeId]) -> TypeId {
        self.intern_type(Type::Function(Signature { result, params, variadic: false }))
    }
}
