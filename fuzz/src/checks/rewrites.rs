//! Every pass, with arguments that suit any module.

use bitlathe::ir::edit::expand_constant_expressions;
use bitlathe::passes::extract::{ExtractOptions, KernelChoice, extract, extract_kernel};
use bitlathe::passes::gpu::{self, MergeMode};
use bitlathe::passes::{self, Linker, Pattern};
use bitlathe::{Module, Release, Result};

use super::limits;

type Rewrite = fn(&mut Module) -> Result<()>;

/// Those whose names start with `delete` leave little for a later pass to do.
pub(super) const REWRITES: &[(&str, Rewrite)] = &[
    ("lower samplers", |module| Ok(gpu::lower_samplers(module)?)),
    ("ocl to spirv", |module| Ok(gpu::ocl_to_spirv(module)?)),
    ("nvvm reflect", |module| Ok(gpu::nvvm_reflect(module, &[(b"__CUDA_ARCH", 700)])?)),
    ("merge globals, cpu", |module| Ok(gpu::merge_globals(module, MergeMode::Cpu, &limits()).map(drop)?)),
    ("merge globals, gpu", |module| Ok(gpu::merge_globals(module, MergeMode::Gpu, &limits()).map(drop)?)),
    ("raise to 14", |module| Ok(passes::raise(module, Release::major(14)).map(drop)?)),
    ("expand", |module| Ok(expand_constant_expressions(module, &limits())?)),
    ("raise to the newest", |module| Ok(passes::raise(module, Release::NEWEST).map(drop)?)),
    ("set the triple", set_triple),
    ("delete debug info", strip_debug),
    ("delete dead globals", delete_dead_globals),
    ("delete all but kernels", |module| {
        Ok(passes::keep(module, &passes::EntryPoints::new().kernels(true).matching(Pattern::new("*[aeiou1]")?))?)
    }),
    ("delete all but a kernel", |module| Ok(extract_kernel(module, KernelChoice::Index(0))?)),
    ("delete one half", |module| extract_half(module, true)),
    ("delete the other half", |module| extract_half(module, false)),
    ("rename and define", rename_and_define),
];

fn set_triple(module: &mut Module) -> Result<()> {
    passes::set_triple(module, "spirv64-unknown-unknown");
    Ok(())
}

fn strip_debug(module: &mut Module) -> Result<()> {
    passes::strip_debug(module);
    Ok(())
}

fn delete_dead_globals(module: &mut Module) -> Result<()> {
    passes::strip_dead_prototypes(module);
    passes::internalize(module, |name| name.len() % 2 == 0);
    passes::eliminate_dead_globals(module);
    Ok(())
}

fn extract_half(module: &mut Module, delete: bool) -> Result<()> {
    let mut options = ExtractOptions::default();
    (options.delete, options.recursive) = (delete, !delete);
    let chosen: Vec<_> = module.globals().step_by(2).collect();
    Ok(extract(module, &chosen, &options)?)
}

fn rename_and_define(module: &mut Module) -> Result<()> {
    let mut linker = Linker::from_module("module", module.clone());
    let undefined = |&id: &_| module.is_declaration(id) && !module.is_intrinsic(id);
    if let (Some(old), Some(new)) =
        (module.functions().find(undefined), module.functions().rfind(|&id| !module.is_intrinsic(id)))
    {
        linker = linker.rename(&[(module.global_name(old), module.global_name(new))])?;
    }
    if let Some(variable) = module.variables().find(undefined) {
        linker = linker.define(module.global_name(variable), 1)?;
    }
    *module = linker.finish()?.module;
    Ok(())
}
