//! Seeded properties of the rewrites, on generated modules of every dialect.

use bitlathe::ir::edit::{GlobalUses, expand_constant_expressions, fixed_constants};
use bitlathe::ir::generate::{GenerateOptions, from_bytes, from_seed};
use bitlathe::ir::{Const, Feature, Limit, Value};
use bitlathe::passes::extract::{self, ExtractOptions, KernelChoice};
use bitlathe::passes::gpu::{self, MergeMode};
use bitlathe::passes::{self, Result};
use bitlathe::{Limits, Module};

type Pass = fn(&mut Module) -> Result<()>;

const PASSES: &[(&str, Pass)] = &[
    ("expand-constexprs", |module| Ok(expand_constant_expressions(module, &Limits::default())?)),
    ("merge-globals", |module| gpu::merge_globals(module, MergeMode::Gpu, &Limits::default()).map(drop)),
    ("merge-globals<cpu>", |module| gpu::merge_globals(module, MergeMode::Cpu, &Limits::default()).map(drop)),
    ("merge-globals over its limit", |module| {
        gpu::merge_globals(module, MergeMode::Cpu, &Limits::default().with(Limit::Expansion, 8)).map(drop)
    }),
    ("lower-samplers", gpu::lower_samplers),
    ("ocl-to-spirv", gpu::ocl_to_spirv),
    ("nvvm-reflect", |module| gpu::nvvm_reflect(module, &[(b"__CUDA_ARCH", 7)])),
    ("extract a kernel", |module| extract::extract_kernel(module, KernelChoice::Index(0))),
    ("extract a function", |module| extract_first_function(module, false)),
    ("delete a function", |module| extract_first_function(module, true)),
    ("internalize and globaldce", |module| {
        passes::internalize(module, |name| name == b"function0");
        passes::eliminate_dead_globals(module);
        Ok(())
    }),
    ("strip-debug", |module| {
        passes::strip_debug(module);
        Ok(())
    }),
];

fn extract_first_function(module: &mut Module, delete: bool) -> Result<()> {
    let mut options = ExtractOptions::default();
    options.delete = delete;
    extract::extract(module, &module.functions().take(1).collect::<Vec<_>>(), &options)
}

/// `SEEDS=100000 cargo test` tries more.
fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("SEEDS").map_or(150, |count| count.parse().expect("SEEDS is a number"))
}

fn generated(seed: u64) -> Module {
    from_seed(seed, &GenerateOptions::default())
}

/// The module's bitcode, once it has verified, and read back to the same.
fn checked_bitcode(module: &Module, case: &str) -> Vec<u8> {
    module.verify().unwrap_or_else(|faults| panic!("{case}: {faults}"));
    let written = bitlathe::write(module).unwrap_or_else(|error| panic!("{case}: {error}"));
    let read = bitlathe::read(&written).unwrap_or_else(|error| panic!("{case}: {error}"));
    read.verify().unwrap_or_else(|faults| panic!("{case}, read back: {faults}"));
    // The oldest releases cannot say that a node is distinct, as one that lost a symbol is, and that changes the order.
    if module.dialect().has(Feature::DebugNodes) {
        assert!(bitlathe::write(&read).is_ok_and(|again| again == written), "{case}: it reads back differently");
    }
    written
}

/// Runs a pass, and says whether it changed the module.
fn run_checked(module: &mut Module, pass: Pass, case: &str) -> bool {
    let before = bitlathe::write(module).expect("it was written before");
    let outcome = pass(module);
    let changed = checked_bitcode(module, case) != before;
    assert!(outcome.is_ok() || !changed, "{case}: a refusal changed the module");
    changed
}

#[test]
fn each_pass_leaves_a_valid_module_or_refuses_and_leaves_it_alone() {
    let mut changes = [0; PASSES.len()];
    for seed in seeds() {
        let module = generated(seed);
        checked_bitcode(&module, &format!("seed {seed}"));
        for (&(name, pass), changes) in PASSES.iter().zip(&mut changes) {
            *changes += u64::from(run_checked(&mut module.clone(), pass, &format!("seed {seed}, {name}")));
        }
    }
    for ((name, _), changes) in PASSES.iter().zip(changes) {
        assert!(changes * 20 > seeds().end, "the generator rarely gives {name} anything to do: {changes} times");
    }
}

#[test]
fn passes_compose_in_any_order() {
    for seed in seeds() {
        let (mut module, mut order, mut digits) = (generated(seed), PASSES.to_vec(), seed.wrapping_mul(0x9e37_79b9));
        while let Some(position) = digits.checked_rem(order.len() as u64) {
            digits /= order.len() as u64;
            let (name, pass) = order.swap_remove(position as usize);
            run_checked(&mut module, pass, &format!("seed {seed}, up to {name}"));
        }
    }
}

#[test]
fn any_bytes_describe_a_valid_module() {
    for length in 0..200 {
        let bytes: Vec<u8> = (0..length * 3).map(|index| (index * index * 31 + length * 7) as u8).collect();
        checked_bitcode(&from_bytes(&bytes, &GenerateOptions::default()), &format!("{} bytes", bytes.len()));
    }
}

fn has_expression(module: &Module, value: Value) -> bool {
    module.as_constant(value).is_some_and(|constant| {
        matches!(constant, Const::Expr(..)) || constant.operands().iter().any(|&part| has_expression(module, part))
    })
}

#[test]
fn only_fixed_operands_keep_their_expressions() {
    for seed in seeds() {
        let mut module = generated(seed);
        expand_constant_expressions(&mut module, &Limits::default()).unwrap();
        let operands = module.bodies().flat_map(|(_, body)| body.insts().flat_map(|inst| body.operands(inst)));
        let left: Vec<Value> = operands.copied().filter(|&value| has_expression(&module, value)).collect();
        let mut fixed = fixed_constants(&module);
        fixed.retain(|&value| has_expression(&module, value));
        assert_eq!(left, fixed, "seed {seed}");
    }
}

#[test]
fn both_modes_merge_alike_and_as_the_data_layout_says() {
    use bitlathe::ir::datalayout::TypeLayouts;

    for seed in seeds() {
        let (mut gpu, mut cpu) = (generated(seed), generated(seed));
        let layout = gpu::merge_globals(&mut gpu, MergeMode::Gpu, &Limits::default()).unwrap();
        assert_eq!(layout, gpu::merge_globals(&mut cpu, MergeMode::Cpu, &Limits::default()).unwrap(), "seed {seed}");
        let Some(buffer) = gpu.find_struct("struct.__GPUBuffer") else { continue };
        let mut layouts = TypeLayouts::new(gpu.data_layout().unwrap());
        assert_eq!(layouts.of(&gpu, buffer).unwrap().size, layout.size, "seed {seed}");
        let offsets = layouts.field_offsets(&gpu, buffer).unwrap();
        for field in &layout.fields {
            assert_eq!(offsets[field.index as usize], field.offset, "seed {seed}");
            assert_eq!(gpu.find_global(&field.name), None, "seed {seed}");
        }
    }
}

#[test]
fn an_extracted_kernel_stands_alone() {
    for seed in seeds() {
        let module = generated(seed);
        for (index, chosen) in gpu::kernels(&module).into_iter().enumerate() {
            let mut module = module.clone();
            extract::extract_kernel(&mut module, KernelChoice::Index(index)).unwrap();
            let (uses, kernels) = (GlobalUses::of(&module), gpu::kernels(&module));
            assert!(kernels.contains(&chosen), "seed {seed}");
            assert!(kernels.iter().all(|&kernel| kernel == chosen || uses.has_address_taken(&module, kernel)));
            let is_needed = |id| id == chosen || uses.is_used(id) || module.global_name(id).starts_with(b"llvm.");
            assert!(module.globals().all(is_needed), "seed {seed}");
        }
    }
}
