//! The back ends whose layouts are known, and the sizes that they give to types.

use bitlathe_ir::Module;
use bitlathe_ir::datalayout::{DataLayout, TypeLayouts};

use crate::Triple;

/// The address space of shared memory, in both back ends.
pub(super) const SHARED_SPACE: u32 = 3;

/// The parts of each back end's own data layout that bear on sizes. They serve a module that states no layout.
const NVPTX64_LAYOUT: &str = "p6:32:32-i64:64-i128:128-i256:256-v16:16-v32:32";
const NVPTX32_LAYOUT: &str = "p:32:32-i64:64-i128:128-i256:256-v16:16-v32:32";
const AMDGPU_LAYOUT: &str = "p2:32:32-p3:32:32-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128-p9:192:256:256:32-i64:64";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BackEnd {
    Nvptx,
    Amdgpu,
}

impl BackEnd {
    /// The back end for the module's triple, and the layouts of types there.
    pub(super) fn of(module: &Module) -> Option<(Self, TypeLayouts)> {
        let header = module.header();
        let (back_end, own_layout) = match Triple::of(module).architecture() {
            b"nvptx64" => (Self::Nvptx, NVPTX64_LAYOUT),
            b"nvptx" => (Self::Nvptx, NVPTX32_LAYOUT),
            b"amdgcn" => (Self::Amdgpu, AMDGPU_LAYOUT),
            _ => return None,
        };
        let layout = if header.data_layout.is_empty() { own_layout.as_bytes() } else { &header.data_layout };
        Some((back_end, TypeLayouts::new(DataLayout::parse(layout).ok()?)))
    }
}

/// Where an object ends if it is put at the first offset from `end` on that has its alignment.
pub(super) fn append(end: u64, size: u64, align: u64) -> Option<u64> {
    end.checked_next_multiple_of(align)?.checked_add(size)
}
