//! The state of writing one module.

use bitlathe_ir::datalayout::TypeLayouts;
use bitlathe_ir::{ConstId, GlobalId, IdMap, IdSet, Module, TypeId};
use spirv::Word;

use crate::assembler::{Assembler, SpirvValue};

/// Declares each type, constant and variable when it is first needed, so that nothing unused asks for a capability.
pub(crate) struct ModuleEmitter<'m> {
    pub(crate) module: &'m Module,
    pub(crate) out: Assembler,
    pub(crate) layouts: TypeLayouts,
    pub(super) types: IdMap<TypeId, Option<DeclaredType>>,
    /// For each type that was asked about, its alignment in SPIR-V, if SPIR-V lays it out as LLVM does.
    pub(super) alignments: IdMap<TypeId, Option<Option<u64>>>,
    pub(super) constants: IdMap<ConstId, Option<SpirvValue>>,
    /// The constants that hold an address, and so are specialisation constants.
    pub(super) addresses: IdSet<ConstId>,
    pub(super) variables: IdMap<GlobalId, Option<SpirvValue>>,
    pub(super) variable_count: usize,
    /// The size of the initializers that have been written byte by byte.
    pub(super) spelled_bytes: usize,
}

/// What an IR type has become.
#[derive(Clone, Copy, Debug)]
pub(super) struct DeclaredType {
    pub(super) id: Word,
    /// How many structs and arrays lie inside one another in it.
    pub(super) depth: u32,
    /// Whether it has an `OpConstantNull`. Images and samplers have none.
    pub(super) has_null: bool,
}

impl<'m> ModuleEmitter<'m> {
    pub(crate) fn new(module: &'m Module, layouts: TypeLayouts) -> Self {
        Self {
            module,
            out: Assembler::new(layouts.data_layout().pointer_bits(0)),
            layouts,
            types: IdMap::default(),
            alignments: IdMap::default(),
            constants: IdMap::default(),
            addresses: IdSet::default(),
            variables: IdMap::default(),
            variable_count: 0,
            spelled_bytes: 0,
        }
    }
}
