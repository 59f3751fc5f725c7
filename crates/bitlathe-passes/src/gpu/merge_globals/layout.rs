//! Where each merged variable lies in the buffer.

use alloc::vec::Vec;

use bitlathe_ir::datalayout::{DataLayout, TypeLayout, TypeLayouts};
use bitlathe_ir::{Global, GlobalId, IdMap, Module, Release, Type, TypeId};

use crate::raise::upgraded_data_layout;
use crate::{Error, Result};

pub(super) const PASS: &str = "merge-globals";

/// LLVM holds a size in bits in a 64-bit number, so larger types are of no use. This bound also keeps the sums here from
/// overflowing.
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
    /// The allocation size of its type. Where that grows in a later release of LLVM, this is the larger size.
    pub size: u64,
}

/// One field of the struct.
#[derive(Clone, Copy)]
pub(super) enum BufferMember {
    Variable {
        id: GlobalId,
        align: u64,
        /// The size of the array of bytes that holds the variable, if the size of its own type depends on the release.
        untyped_size: Option<u64>,
    },
    Padding(u64),
}

#[derive(Default)]
pub(super) struct BufferPlan {
    pub(super) report: BufferLayout,
    pub(super) members: Vec<BufferMember>,
    /// Each variable's position among the members.
    pub(super) indices: IdMap<GlobalId, u32>,
}

impl BufferPlan {
    /// Places the variables in order.
    ///
    /// A later LLVM changes the data layout of some modules as it reads them: from release 18, x86 aligns `i128` to 16 bytes
    /// and not to 8. The host is told the offsets only once, so they are chosen to hold under both layouts.
    pub(super) fn lay_out(module: &Module, data_layout: &DataLayout, variables: &[GlobalId]) -> Result<Self> {
        let upgraded = upgraded_data_layout(&module.header().data_layout, &module.header().triple, Release::NEWEST);
        let upgraded = DataLayout::parse(&upgraded).unwrap_or_else(|_| data_layout.clone());
        let [mut own_layouts, mut later_layouts] = [data_layout.clone(), upgraded].map(TypeLayouts::new);
        let (mut buffer, mut struct_align) = (Self::default(), 1);
        for &id in variables {
            let (global, name) = (module.global(id), module.global_name(id));
            let layouts =
                own_layouts.of(module, global.value_type()).zip(later_layouts.of(module, global.value_type()));
            let fits = |(own, later): &(TypeLayout, TypeLayout)| {
                buffer.report.size.saturating_add(own.size.max(later.size)) < MAX_SIZE
            };
            let Some((own, later)) = layouts.filter(fits) else {
                return Err(Error::refused(PASS, name, "its type has no fixed size, or the buffer gets too large"));
            };
            let (size, align) = (own.size.max(later.size), alignment(global, own).max(alignment(global, later)));
            let untyped_size = (own.size != later.size).then_some(size);
            let field_align = if untyped_size.is_some() { 1 } else { own.align.min(later.align) };
            buffer.align_end(field_align, align);
            let (index, offset) = (buffer.members.len() as u32, buffer.report.size);
            buffer.members.push(BufferMember::Variable { id, align, untyped_size });
            buffer.indices[id] = index;
            buffer.report.fields.push(BufferField { name: name.to_vec(), index, offset, size });
            buffer.report.size += size;
            buffer.report.align = buffer.report.align.max(align);
            struct_align = field_align.max(struct_align);
        }
        buffer.align_end(struct_align, buffer.report.align);
        Ok(buffer)
    }

    /// Moves the end up to a multiple of `align`. LLVM itself pads only to a multiple of `implied`, so if that is not enough,
    /// the padding becomes a field.
    fn align_end(&mut self, implied: u64, align: u64) {
        let end = self.report.size;
        self.report.size = end.next_multiple_of(align);
        if end.next_multiple_of(implied) < self.report.size {
            self.members.push(BufferMember::Padding(self.report.size - end));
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

impl BufferMember {
    pub(super) fn ty(self, module: &mut Module) -> TypeId {
        match self {
            Self::Variable { id, untyped_size: None, .. } => module.global(id).value_type(),
            Self::Variable { untyped_size: Some(len), .. } | Self::Padding(len) => {
                module.intern_type(Type::Array { len, element: TypeId::I8 })
            }
        }
    }
}

/// The alignment that code may rely on. Where none is stated, LLVM's optimizer assumes 16 for anything large.
fn alignment(variable: &Global, layout: TypeLayout) -> u64 {
    let assumed = if layout.bits > 128 { layout.preferred_align.max(16) } else { layout.preferred_align };
    variable.align.map_or(assumed, |align| align.bytes()).max(layout.align)
}
