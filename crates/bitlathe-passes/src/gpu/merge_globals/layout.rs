//! Where each merged variable lies in the buffer.

use alloc::vec::Vec;

use bitlathe_ir::datalayout::{DataLayout, TypeLayout, TypeLayouts};
use bitlathe_ir::{Global, GlobalId, IdMap, Module, Type, TypeId};

use super::PASS;
use crate::{Error, Result};

/// LLVM counts sizes in bits, in 64 of them. Staying below this also keeps the sums here from overflowing.
const MAX_SIZE: u64 = 1 << 60;

/// What a host needs to know about the buffer that [`merge_globals`](super::merge_globals) made. Sizes are in bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BufferLayout {
    /// The size of the buffer, a multiple of its alignment.
    pub size: u64,
    /// The alignment that the buffer needs.
    pub align: u64,
    /// The merged variables, in order.
    pub fields: Vec<BufferField>,
}

impl Default for BufferLayout {
    /// The layout when there is nothing to merge.
    fn default() -> Self {
        Self { size: 0, align: 1, fields: Vec::new() }
    }
}

/// Where one variable lies in a [`BufferLayout`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BufferField {
    /// The variable's name, empty if it had none.
    pub name: Vec<u8>,
    /// Its field in `%struct.__GPUBuffer`, where padding has fields too.
    pub index: u32,
    /// Its offset in the buffer.
    pub offset: u64,
    /// The allocation size of its type.
    pub size: u64,
}

/// One field of the struct.
#[derive(Clone, Copy)]
pub(super) enum Member {
    Variable { id: GlobalId, align: u64 },
    Padding(u64),
}

#[derive(Default)]
pub(super) struct Buffer {
    pub(super) report: BufferLayout,
    pub(super) members: Vec<Member>,
    /// Each variable's position among the members.
    pub(super) indices: IdMap<GlobalId, u32>,
}

impl Buffer {
    pub(super) fn lay_out(module: &Module, data_layout: DataLayout, variables: &[GlobalId]) -> Result<Self> {
        let (mut buffer, mut layouts, mut plain_align) = (Self::default(), TypeLayouts::new(data_layout), 1);
        for &id in variables {
            let (global, name) = (module.global(id), module.global_name(id));
            let layout = layouts
                .of(module, global.value_type())
                .filter(|layout| buffer.report.size.saturating_add(layout.size) < MAX_SIZE)
                .ok_or_else(|| {
                    Error::refused(PASS, name, "its type has no fixed size, or the buffer gets too large")
                })?;
            let align = alignment(global, layout);
            buffer.align_end(layout.align, align);
            let (index, offset) = (buffer.members.len() as u32, buffer.report.size);
            buffer.members.push(Member::Variable { id, align });
            buffer.indices[id] = index;
            buffer.report.fields.push(BufferField { name: name.to_vec(), index, offset, size: layout.size });
            buffer.report.size += layout.size;
            buffer.report.align = buffer.report.align.max(align);
            plain_align = layout.align.max(plain_align);
        }
        buffer.align_end(plain_align, buffer.report.align);
        Ok(buffer)
    }

    /// Moves the end up to `align`, with a field of padding if plain struct layout, which goes by `plain`, stops short.
    fn align_end(&mut self, plain: u64, align: u64) {
        let end = self.report.size;
        self.report.size = end.next_multiple_of(align);
        if end.next_multiple_of(plain) < self.report.size {
            self.members.push(Member::Padding(self.report.size - end));
        }
    }

    /// Adds `%struct.__GPUBuffer`.
    pub(super) fn add_type(&self, module: &mut Module) -> TypeId {
        let fields: Vec<TypeId> = self.members.iter().map(|member| member.ty(module)).collect();
        let name = module.intern_str("struct.__GPUBuffer");
        let ty = module.add_struct(name);
        module.set_struct_fields(ty, &fields, false);
        ty
    }
}

impl Member {
    pub(super) fn ty(self, module: &mut Module) -> TypeId {
        match self {
            Self::Variable { id, .. } => module.global(id).value_type(),
            Self::Padding(len) => module.intern_type(Type::Array { len, element: TypeId::I8 }),
        }
    }
}

/// The alignment that code may rely on. Where none is stated, LLVM's optimizer assumes 16 for anything large.
fn alignment(variable: &Global, layout: TypeLayout) -> u64 {
    let assumed = if layout.bits > 128 { layout.preferred_align.max(16) } else { layout.preferred_align };
    variable.align.map_or(assumed, |align| align.bytes()).max(layout.align)
}
