//! Where the NVPTX and AMDGPU back ends put a kernel's arguments and its shared memory.

mod amdgpu_shared;
mod arguments;
mod back_end;
mod nvptx_shared;
mod shared_uses;

use alloc::vec::Vec;

use bitlathe_ir::{GlobalId, IdMap, Module};

use arguments::{ArgumentLayouts, ArgumentPlace};
use back_end::{BackEnd, SHARED_SPACE};
use shared_uses::SharedUses;

/// The shared memory of one kernel.
#[derive(Clone, Copy)]
pub(super) struct SharedMemory {
    /// It is `None` if the kernel uses a variable whose size this module does not fix.
    pub(super) static_size: Option<u64>,
    pub(super) is_dynamic: bool,
}

/// The layouts for the kernels of one module.
pub(super) struct LaunchLayouts<'m> {
    module: &'m Module,
    arguments: ArgumentLayouts<'m>,
    shared: IdMap<GlobalId, Option<SharedMemory>>,
}

impl<'m> LaunchLayouts<'m> {
    /// Gives `None` if the module is for another target. `annotations` are the pairs of `!nvvm.annotations`.
    pub(super) fn of(
        module: &'m Module,
        kernels: &[GlobalId],
        annotations: impl Iterator<Item = (GlobalId, &'m [u8], u64)>,
    ) -> Option<Self> {
        let (back_end, mut types) = BackEnd::of(module)?;
        let mut shared = IdMap::default();
        if let Some(uses) = SharedUses::of(module, kernels, &mut types) {
            let sizes = match back_end {
                BackEnd::Nvptx => nvptx_shared::static_sizes(module, &uses),
                BackEnd::Amdgpu => amdgpu_shared::static_sizes(module, &uses),
            };
            for (kernel, static_size) in uses.kernels.iter().zip(sizes) {
                let is_dynamic = kernel.all().any(|variable| uses.variables[variable].is_dynamic());
                shared[kernel.function] = Some(SharedMemory { static_size, is_dynamic });
            }
        }
        Some(Self { module, arguments: ArgumentLayouts::new(module, back_end, types, annotations), shared })
    }

    pub(super) fn arguments(&mut self, kernel: GlobalId) -> Vec<ArgumentPlace> {
        self.arguments.of(kernel)
    }

    pub(super) fn shared_memory(&self, kernel: GlobalId) -> Option<SharedMemory> {
        let shared = self.shared[kernel]?;
        let points_to_shared = |&ty| self.module.address_space(ty) == Some(SHARED_SPACE);
        let is_dynamic = shared.is_dynamic || self.module.params_of(kernel).iter().any(points_to_shared);
        Some(SharedMemory { is_dynamic, ..shared })
    }
}
