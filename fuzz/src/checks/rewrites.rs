//! Every pass, with arguments that suit any module.

use bitlathe::ir::edit::expand_constant_expressions;
use bitlathe::passes::extract::{ExtractOptions, KernelChoice, extract, extract_kernel};
use bitlathe::passes::gpu::{self, MergeMode};
use bitlathe::passes::{self, EntryPoints, Linker, Pattern};
use bitlathe::simplify::{self, InlineMode};
use bitlathe::{Module, Release, Result};

use super::limits;

type Rewrite = fn(&mut Module) -> Result<()>;

/// Each pass with a name for messages. A name that starts with `delete` marks a pass that removes most of a module.
pub(super) fn all() -> impl Iterator<Item = &'static (&'static str, Rewrite)> {
    SIMPLIFYING.iter().chain(OTHERS)
}

/// The single passes of `bitlathe::simplify`.
pub(super) const SIMPLIFYING: &[(&str, Rewrite)] = &[
    ("mem2reg", |module| Ok(simplify::promote_allocas(module, &limits())?)),
    ("sccp", |module| infallible(module, simplify::propagate_constants)),
    ("instsimplify", |module| infallible(module, simplify::simplify_instructions)),
    ("simplifycfg", |module| infallible(module, simplify::simplify_cfg)),
    ("dce", |module| infallible(module, simplify::eliminate_dead_code)),
    ("always-inline", |module| Ok(simplify::inline(module, InlineMode::Always, &EntryPoints::new(), &limits())?)),
    ("inline", |module| Ok(simplify::inline(module, InlineMode::Small, &EntryPoints::new(), &limits())?)),
    ("inline<all>", |module| Ok(simplify::inline(module, InlineMode::All, &EntryPoints::new(), &limits())?)),
];

pub(super) const OTHERS: &[(&str, Rewrite)] = &[
    ("bind", bind_first_argument),
    ("delete what simplifying can", |module| Ok(simplify::simplify(module, &EntryPoints::new(), &limits())?)),
    ("lower samplers", |module| Ok(gpu::lower_samplers(module)?)),
    ("ocl to spirv", |module| Ok(gpu::ocl_to_spirv(module)?)),
    ("nvvm reflect", |module| Ok(gpu::nvvm_reflect(module, &[(b"__CUDA_ARCH", 700)])?)),
    ("merge globals, cpu", |module| Ok(gpu::merge_globals(module, MergeMode::Cpu, &limits()).map(drop)?)),
    ("merge globals, gpu", |module| Ok(gpu::merge_globals(module, MergeMode::Gpu, &limits()).map(drop)?)),
    ("raise to 14", |module| Ok(passes::raise(module, Release::major(14)).map(drop)?)),
    ("expand", |module| Ok(expand_constant_expressions(module, &limits())?)),
    ("raise to the newest", |module| Ok(passes::raise(module, Release::NEWEST).map(drop)?)),
    ("set the triple", |module| infallible(module, |module| passes::set_triple(module, "spirv64-unknown-unknown"))),
    ("delete debug info", |module| infallible(module, passes::strip_debug)),
    ("delete dead globals", delete_dead_globals),
    ("delete all but kernels", |module| {
        Ok(passes::keep(module, &EntryPoints::new().kernels(true).matching(Pattern::new("*[aeiou1]")?))?)
    }),
    ("delete all but a kernel", |module| Ok(extract_kernel(module, KernelChoice::Index(0))?)),
    ("delete one half", |module| extract_half(module, true)),
    ("delete the other half", |module| extract_half(module, false)),
    ("rename and define", rename_and_define),
];

fn infallible<T>(module: &mut Module, pass: fn(&mut Module) -> T) -> Result<()> {
    pass(module);
    Ok(())
}

fn bind_first_argument(module: &mut Module) -> Result<()> {
    let is_number = |ty| module.int_bits(ty).is_some() || module.float_kind(ty).is_some();
    let binding = gpu::describe_kernels(module).iter().find_map(|kernel| {
        let position = kernel.arguments.iter().position(|argument| is_number(argument.ty))?;
        Some(simplify::Binding::new(str::from_utf8(kernel.name).ok()?, &position.to_string(), "1"))
    });
    Ok(simplify::bind(module, binding.as_slice())?)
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
