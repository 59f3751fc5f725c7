//! How many threads a kernel allows or requires in one work-group, in each target's spelling.

use bitlathe_ir::{GlobalId, IdMap, MetaId, Module, Slot};

use super::dxil;
use super::metadata::{entries, number, nvvm_annotations, operands, text};

/// NVPTX's bound and its exact size. Each is an attribute from LLVM 21 on. Before that it is an annotation for each
/// dimension, whose key is this name followed by `x`, `y` or `z`.
const NVVM_BOUNDS: [(&str, &[u8]); 2] = [("nvvm.maxntid", b"maxntid"), ("nvvm.reqntid", b"reqntid")];

/// The AMDGPU back end ignores a range of sizes that goes past this.
const LARGEST_AMDGPU_WORK_GROUP: u64 = 1024;

/// Many kernels can share one attribute, so only this many of its bytes are ever read.
const LONGEST_READ: usize = 64;

/// Sizes in x, y and z. One that is not given is 1.
type GivenSizes = [Option<u64>; 3];

/// What a module's named metadata says about the threads of its kernels.
pub(super) struct ThreadCounts<'m> {
    module: &'m Module,
    /// The annotations for each of [`NVVM_BOUNDS`].
    annotated: IdMap<GlobalId, [GivenSizes; 2]>,
    metal_bounds: IdMap<GlobalId, Option<u64>>,
    dxil_sizes: IdMap<GlobalId, Option<[u64; 3]>>,
}

impl<'m> ThreadCounts<'m> {
    pub(super) fn of(module: &'m Module) -> Self {
        let (annotated, metal_bounds, dxil_sizes) = Default::default();
        let mut counts = Self { module, annotated, metal_bounds, dxil_sizes };
        for (function, key, value) in nvvm_annotations(module) {
            if let [name @ .., axis @ b'x'..=b'z'] = key
                && let Some(bound) = NVVM_BOUNDS.iter().position(|&(_, known)| known == name)
            {
                counts.annotated[function][bound][usize::from(axis - b'x')] = Some(value);
            }
        }
        for (entry, function) in ["air.kernel", "air.object", "air.mesh"].iter().flat_map(|list| entries(module, list))
        {
            counts.metal_bounds[function] = metal_bound(module, entry);
        }
        dxil::thread_counts(module).for_each(|(shader, sizes)| counts.dxil_sizes[shader] = Some(sizes));
        counts
    }

    /// The `numthreads` of a DXIL shader.
    pub(super) fn dxil_size(&self, kernel: GlobalId) -> Option<[u64; 3]> {
        self.dxil_sizes[kernel]
    }

    /// The lowest of the bounds that the kernel states.
    pub(super) fn max_threads(&self, kernel: GlobalId) -> Option<u64> {
        let nvvm = NVVM_BOUNDS.iter().zip(self.annotated[kernel]).filter_map(|(&(attribute, _), annotated)| {
            let stated = self.numbers(kernel, attribute).unwrap_or_default();
            // As in LLVM's upgrade, an annotation replaces one dimension of the attribute.
            let sizes = annotated.into_iter().zip(stated).filter_map(|(annotated, stated)| annotated.or(stated));
            sizes.reduce(u64::saturating_mul)
        });
        let amdgpu = match self.numbers(kernel, "amdgpu-flat-work-group-size") {
            Some([Some(least), Some(most), None]) if (1..=most).contains(&least) => Some(most),
            _ => None,
        };
        nvvm.chain(amdgpu.filter(|&most| most <= LARGEST_AMDGPU_WORK_GROUP)).chain(self.metal_bounds[kernel]).min()
    }

    /// The value of a function attribute that is up to three numbers with commas between them.
    fn numbers(&self, kernel: GlobalId, key: &str) -> Option<GivenSizes> {
        let value = self.module.string_attr(kernel, Slot::Function, key)?;
        let value = str::from_utf8((value.len() <= LONGEST_READ).then_some(value)?).ok()?;
        let mut numbers = [None; 3];
        for (position, digits) in value.split(',').enumerate() {
            *numbers.get_mut(position)? = Some(digits.trim().parse().ok()?);
        }
        Some(numbers)
    }
}

/// An AIR entry may end with the node `!{!"air.max_work_group_size", i32 N}`.
fn metal_bound(module: &Module, entry: MetaId) -> Option<u64> {
    operands(module, entry).flatten().find_map(|property| {
        let mut fields = operands(module, property);
        (text(module, fields.next()?)? == b"air.max_work_group_size").then(|| number(module, fields.next()?))?
    })
}
