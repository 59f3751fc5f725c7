//! The size, alignment and offset of each argument in a kernel's buffer of arguments.

use alloc::vec::Vec;

use bitlathe_ir::datalayout::TypeLayouts;
use bitlathe_ir::edit::GlobalUses;
use bitlathe_ir::{AttrKind, FloatKind, GlobalId, Module, Slot, Type, TypeId};
use hashbrown::HashMap;

use super::back_end::{BackEnd, append};

/// NVPTX never takes more alignment than this from a parameter's type.
const LARGEST_PTX_TYPE_ALIGN: u64 = 128;

/// NVPTX raises the array parameters of a local function to this alignment, so that it can load them as vectors.
const LOCAL_PTX_ARRAY_ALIGN: u64 = 16;

/// What is known of one argument's place. An argument of unknown size leaves all later offsets unknown.
pub(in crate::gpu) struct ArgumentPlace {
    pub(in crate::gpu) size: Option<u64>,
    pub(in crate::gpu) align: Option<u64>,
    pub(in crate::gpu) offset: Option<u64>,
}

pub(super) struct ArgumentLayouts<'m> {
    module: &'m Module,
    back_end: BackEnd,
    types: TypeLayouts,
    /// NVPTX's older spelling of `alignstack`, by function and position of the parameter.
    annotated_aligns: HashMap<(GlobalId, u32), u64>,
    /// Only the rare kernel with local linkage needs this, so it is made on demand.
    uses: Option<GlobalUses>,
}

impl<'m> ArgumentLayouts<'m> {
    pub(super) fn new(
        module: &'m Module,
        back_end: BackEnd,
        types: TypeLayouts,
        annotations: impl Iterator<Item = (GlobalId, &'m [u8], u64)>,
    ) -> Self {
        // The low 16 bits are the alignment. The bits above count the parameters from 1, as 0 is the result.
        let aligns = annotations.filter(|&(_, key, _)| key == b"align").filter_map(|(function, _, value)| {
            Some(((function, u32::try_from(value >> 16).ok()?.checked_sub(1)?), value & 0xFFFF))
        });
        Self { module, back_end, types, annotated_aligns: aligns.collect(), uses: None }
    }

    pub(super) fn of(&mut self, kernel: GlobalId) -> Vec<ArgumentPlace> {
        let least_array_align = self.least_ptx_array_align(kernel);
        let mut end = Some(0);
        let mut places = Vec::new();
        for (position, &ty) in (0..).zip(self.module.params_of(kernel)) {
            let layout = match self.back_end {
                BackEnd::Nvptx => self.nvptx(kernel, position, ty, least_array_align),
                BackEnd::Amdgpu => self.amdgpu(kernel, position, ty),
            };
            let (size, align) = layout.unzip();
            let offset = end.zip(align).and_then(|(end, align)| append(end, 0, align));
            end = offset.zip(size).and_then(|(offset, size)| offset.checked_add(size));
            places.push(ArgumentPlace { size, align, offset });
        }
        places
    }

    /// The size and the alignment on AMDGPU, where a `byref` pointer stands for the value that it points to.
    fn amdgpu(&mut self, kernel: GlobalId, position: u32, ty: TypeId) -> Option<(u64, u64)> {
        let pointee = self.module.param_pointee(kernel, position, AttrKind::BYREF);
        let layout = self.types.of(self.module, pointee.unwrap_or(ty))?;
        let stated_align = pointee.and_then(|_| self.number(kernel, position, AttrKind::ALIGN));
        Some((layout.size, stated_align.unwrap_or(layout.align)))
    }

    /// The size and the alignment on NVPTX, where a `byval` pointer stands for the value that it points to.
    ///
    /// PTX has scalar parameters of up to 64 bits. Everything else becomes an array of bytes.
    fn nvptx(
        &mut self,
        kernel: GlobalId,
        position: u32,
        ty: TypeId,
        least_array_align: Option<u64>,
    ) -> Option<(u64, u64)> {
        let pointee = self.module.param_pointee(kernel, position, AttrKind::BYVAL);
        let layout = self.types.of(self.module, pointee.unwrap_or(ty))?;
        if pointee.is_none() {
            match self.module.ty(ty) {
                Type::Int(1 | 8 | 16 | 32 | 64) | Type::Pointer { .. } => return Some((layout.size, layout.size)),
                Type::Float(FloatKind::Float | FloatKind::Double) => return Some((layout.size, layout.size)),
                // The back end has no valid PTX for these: it writes a type such as `.u24`, or fails.
                Type::Int(..128) | Type::Byte(..128) => return None,
                _ => {}
            }
        }
        if layout.size == 0 {
            // The back end leaves an empty parameter out, so its alignment moves nothing.
            return Some((0, 1));
        }
        let forced_align = self.number(kernel, position, AttrKind::ALIGNSTACK);
        let align = match forced_align.or(self.annotated_aligns.get(&(kernel, position)).copied()) {
            Some(align) => align,
            None => {
                let stated_align = self.number(kernel, position, AttrKind::ALIGN).unwrap_or(1);
                layout.align.min(LARGEST_PTX_TYPE_ALIGN).max(stated_align).max(least_array_align?)
            }
        };
        Some((layout.size, align))
    }

    /// The back end raises the alignment for a local function unless its address is taken. It overlooks some uses of
    /// the address, such as `llvm.used`, so the answer is unknown if there is any such use.
    fn least_ptx_array_align(&mut self, kernel: GlobalId) -> Option<u64> {
        if self.back_end != BackEnd::Nvptx || !self.module.global(kernel).linkage.is_local() {
            return Some(1);
        }
        let uses = self.uses.get_or_insert_with(|| GlobalUses::of(self.module));
        (!uses.has_address_taken(self.module, kernel)).then_some(LOCAL_PTX_ARRAY_ALIGN)
    }

    fn number(&self, kernel: GlobalId, position: u32, kind: AttrKind) -> Option<u64> {
        self.module.find_int_attr(self.module.global(kernel).attrs, Slot::Param(position), kind)
    }
}
