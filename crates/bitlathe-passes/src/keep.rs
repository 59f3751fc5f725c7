//! Cutting a linked module down to its entry points.

use alloc::vec;
use alloc::vec::Vec;

use bitlathe_ir::{GlobalId, IdSet, Module, Visibility};

use crate::assembly::globals_used_by_assembly;
use crate::dead_globals::{definitions, eliminate_dead_globals_except};
use crate::gpu::kernels::patch_functions;
use crate::internalize::internalize_except;
use crate::module_flags::integer;
use crate::{EntryPoints, Error, ErrorKind, PatternSet, Result, gpu, nearest};

/// OpenMP's runtime finds the settings of a kernel in variables that have the kernel's name and one of these endings.
const OPENMP_KERNEL_SUFFIXES: [&str; 3] = ["_kernel_environment", "_dynamic_environment", "_exec_mode"];

/// The host writes the device library's own settings into variables whose names start with this.
const OPENMP_RUNTIME_PREFIX: &[u8] = b"__omp_rtl_";

/// Makes everything internal but the entry points, then deletes what those do not reach.
///
/// The entry points stay whatever their linkage. So do the symbols that are reached by name rather than through the IR:
/// those that module assembly uses, the variables that OpenMP's runtime looks up, and the patch functions of DXIL's hull
/// shaders.
///
/// # Errors
/// [`ErrorKind::NotFound`] if there is no kernel to keep, or a pattern matches no definition. The module is then unchanged.
pub fn keep(module: &mut Module, entry_points: &EntryPoints) -> Result<()> {
    let kernels = if entry_points.kernels { gpu::kernels(module) } else { Vec::new() };
    if entry_points.kernels && kernels.is_empty() {
        return Err(Error::new(ErrorKind::NotFound, "there is no kernel to keep; name the entry points with --keep"));
    }
    let mut kept: IdSet<GlobalId> = matching(module, &entry_points.patterns)?.into_iter().chain(kernels).collect();
    for id in reached_by_name(module, &kept, entry_points.kernels) {
        kept.insert(id);
    }

    internalize_except(module, |_, id| kept.contains(id));
    eliminate_dead_globals_except(module, &kept);
    Ok(())
}

impl EntryPoints {
    /// The definitions that [`keep`] keeps in `module`, for a later pass that deletes what is unused.
    ///
    /// [`keep`] leaves an `internal` or `linkonce` entry point its linkage, so that alone would not spare it. What module
    /// assembly uses is among them even if there are no entry points.
    pub fn kept_in(&self, module: &Module) -> IdSet<GlobalId> {
        let named = self.in_module(module);
        let definitions = named.iter().filter(|&id| !module.is_declaration(id));
        definitions.chain(reached_by_name(module, &named, self.kernels)).collect()
    }
}

/// The definitions that module assembly uses, and those that a runtime needs beside the `kept` functions.
pub(crate) fn reached_by_name(module: &Module, kept: &IdSet<GlobalId>, keeps_all_kernels: bool) -> Vec<GlobalId> {
    let reached = globals_used_by_assembly(module).into_iter().chain(openmp_variables(module, kept, keeps_all_kernels));
    reached.chain(patch_functions(module, kept)).filter(|&id| !module.is_declaration(id)).collect()
}

/// The definitions that any pattern matches. A pattern that matches none is probably a typing error, and is refused.
fn matching(module: &Module, patterns: &PatternSet) -> Result<Vec<GlobalId>> {
    let (mut found, mut has_matched) = (Vec::new(), vec![false; patterns.patterns().len()]);
    for id in definitions(module).take_while(|_| !patterns.is_empty()) {
        let positions = patterns.positions_matching(module.global_name(id));
        if positions.map(|position| has_matched[position] = true).count() > 0 {
            found.push(id);
        }
    }
    let Some(position) = has_matched.iter().position(|&matched| !matched) else { return Ok(found) };
    let pattern = &patterns.patterns()[position];
    let names = definitions(module).map(|id| module.global_name(id));
    let hint = nearest::hint(pattern.as_str().trim_matches('*').as_bytes(), names);
    Err(Error::new(ErrorKind::NotFound, format_args!("no definition matches '{pattern}'{hint}")))
}

/// The variables that OpenMP's runtime looks up in a device image when it launches the `kept` functions.
fn openmp_variables(module: &Module, kept: &IdSet<GlobalId>, keeps_all_kernels: bool) -> Vec<GlobalId> {
    let belongs_to_kept_kernel = |&id: &GlobalId| {
        let kernel = OPENMP_KERNEL_SUFFIXES.iter().find_map(|end| module.global_name(id).strip_suffix(end.as_bytes()));
        kernel.and_then(|name| module.find_global(name)).is_some_and(|kernel| kept.contains(kernel))
    };
    let mut variables: Vec<GlobalId> = module.variables().filter(belongs_to_kept_kernel).collect();
    if keeps_all_kernels || !variables.is_empty() {
        variables.extend(module.variables().filter(|&id| {
            module.global_name(id).starts_with(OPENMP_RUNTIME_PREFIX)
                && module.global(id).visibility != Visibility::Hidden
        }));
        variables.extend(declare_target_variables(module));
    }
    variables
}

/// The variables that the host maps by name. Clang lists each as `!{i32 1, !"name", ...}`; kind 0 is for kernels.
fn declare_target_variables(module: &Module) -> impl Iterator<Item = GlobalId> {
    module.find_named_metadata("omp_offload.info").unwrap_or_default().iter().filter_map(|&entry| {
        let entry = module.node(entry).filter(|entry| integer(module, entry.operand(0)) == Some(1))?;
        match module.meta(entry.operand(1)?) {
            bitlathe_ir::Meta::String(name) => module.global_named(name),
            _ => None,
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Pattern;
    use crate::testing::{module, symbols};

    #[test]
    fn what_assembly_uses_stays_but_not_a_part_of_its_name() {
        let mut module = module(
            r#"module asm "detour: jmp handler"
            define void @main() { ret void }
            define void @handler() { ret void }
            define void @hand() { ret void }"#,
        );
        keep(&mut module, &EntryPoints::new().matching(Pattern::new("main").unwrap())).unwrap();
        assert_eq!(symbols(&module), "external handler, external main");
    }

    #[test]
    fn the_variables_that_openmp_looks_up_stay_visible() {
        let mut module = module(
            r#"@k_kernel_environment = weak_odr protected constant i8 0
            @other_kernel_environment = weak_odr protected constant i8 0
            @__omp_rtl_device_environment = weak protected global i8 0
            @__omp_rtl_debug_kind = weak_odr hidden constant i8 0
            @mapped = protected global i8 0
            define amdgpu_kernel void @k() { ret void }
            !omp_offload.info = !{!0}
            !0 = !{i32 1, !"mapped", i32 0, i32 0}"#,
        );
        keep(&mut module, &EntryPoints::new().kernels(true)).unwrap();
        let expected = "weak __omp_rtl_device_environment, external k, weak_odr k_kernel_environment, external mapped";
        assert_eq!(symbols(&module), expected);
    }
}
