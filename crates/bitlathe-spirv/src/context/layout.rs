//! Types in memory.
//!
//! OpenCL's SPIR-V states no offsets: a driver lays out each type as OpenCL C does. Where that would differ from the
//! module's data layout, or where SPIR-V lacks the type, the memory is an array of bytes and addresses are byte offsets.

use bitlathe_ir::datalayout::GepOffset;
use bitlathe_ir::{NamedStruct, Type, TypeId, Value};
use spirv::Word;

use super::module::ModuleEmitter;
use crate::assembler::{SpirvType, universal_limits};
use crate::carrier::Carrier;
use crate::refusal::{Unwritable, Written, refuse};

fn no_fixed_size() -> Unwritable {
    Unwritable::new("a type in memory has no fixed size")
}

impl ModuleEmitter<'_> {
    /// Whether a driver lays out the SPIR-V type of `ty` as the module lays out `ty`.
    #[inline]
    pub(crate) fn has_same_layout(&mut self, ty: TypeId) -> bool {
        self.alignment(ty, 0).is_some()
    }

    /// The type of a variable that holds `count` of `ty`.
    pub(crate) fn variable_type(&mut self, ty: TypeId, count: u64) -> Written<Word> {
        if self.has_same_layout(ty) && count > 0 {
            let one = self.ty(ty)?;
            return Ok(if count == 1 { one } else { self.array_type(one, count) });
        }
        let size = self.layouts.of(self.module, ty).map_or(0, |layout| layout.size);
        let Some(bytes) = size.checked_mul(count) else { refuse!("a variable is larger than the address space") };
        let byte = self.out.ty(SpirvType::Int(8));
        Ok(self.array_type(byte, bytes.max(1)))
    }

    /// The alignment that the module's data layout gives `ty`.
    pub(crate) fn default_alignment(&mut self, ty: TypeId) -> u64 {
        self.layouts.of(self.module, ty).map_or(1, |layout| layout.align)
    }

    pub(crate) fn size_of(&mut self, ty: TypeId) -> Written<u64> {
        self.layouts.of(self.module, ty).map(|layout| layout.size).ok_or_else(no_fixed_size)
    }

    /// The offset that `indices` select from a pointer to `source`.
    pub(crate) fn byte_offset(&mut self, source: TypeId, indices: &[Value]) -> Written<GepOffset> {
        self.layouts.gep_offset(self.module, source, indices).ok_or_else(no_fixed_size)
    }

    #[inline]
    fn alignment(&mut self, ty: TypeId, level: usize) -> Option<u64> {
        if let Some(known) = self.alignments[ty] {
            return known;
        }
        let layout = if level < universal_limits::TYPE_NESTING.most { self.opencl_layout(ty, level) } else { None };
        let agrees = |&(size, _): &(u64, u64)| self.layouts.of(self.module, ty).is_some_and(|ours| ours.size == size);
        let alignment = layout.filter(agrees).map(|(_, alignment)| alignment);
        *self.alignments[ty].insert(alignment)
    }

    /// The size and the alignment that OpenCL C gives a type, provided that its members lie where the module has them.
    fn opencl_layout(&mut self, ty: TypeId, level: usize) -> Option<(u64, u64)> {
        let module = self.module;
        if Carrier::of(module, ty) != Carrier::Itself {
            return None;
        }
        let size = match module.ty(ty) {
            Type::Int(bits) | Type::Byte(bits) => u64::from(bits / 8),
            Type::Float(kind) => u64::from(kind.bits() / 8),
            Type::Pointer { .. } | Type::Target { .. } => u64::from(self.out.pointer_bits() / 8),
            Type::Vector { element, len, .. } => {
                self.alignment(element, level + 1)?.checked_mul(u64::from(len).next_power_of_two())?
            }
            Type::Array { element, len: len @ 1.. } => {
                let alignment = self.alignment(element, level + 1)?;
                return Some((self.size_of(element).ok()?.checked_mul(len)?, alignment));
            }
            Type::Struct { fields, packed } | Type::Named(NamedStruct { fields: Some(fields), packed, .. }) => {
                let (mut end, mut widest) = (0_u64, 1);
                for (position, &field) in fields.iter().enumerate() {
                    let alignment = self.alignment(field, level + 1).map(|own| if packed { 1 } else { own })?;
                    let start = end.checked_next_multiple_of(alignment)?;
                    if self.layouts.offsets(module, ty)?.get(position) != Some(&start) {
                        return None;
                    }
                    (end, widest) = (start.checked_add(self.size_of(field).ok()?)?, widest.max(alignment));
                }
                return Some((end.checked_next_multiple_of(widest)?, widest));
            }
            _ => return None,
        };
        Some((size, size.max(1)))
    }
}
