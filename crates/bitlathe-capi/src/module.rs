//! The result of a job, and getting it out as bytes.

use std::ffi::c_char;
use std::ptr;

use bitlathe::passes::extract::ExtractOptions;
use bitlathe::passes::{find_symbol, gpu};
use bitlathe::{Error, KernelChoice, Outcome, json};

use crate::boundary::{Result, Strings, array, borrow, free, produce, string};
use crate::{bitlathe_buffer, bitlathe_error};

/// Bitcode of the module's release.
pub const BITLATHE_FORMAT_BITCODE: u32 = 0;
/// IR text.
pub const BITLATHE_FORMAT_TEXT: u32 = 1;
/// The JSON of `bitlathe kernels --json`: each kernel's arguments, shared memory and launch bounds.
pub const BITLATHE_FORMAT_KERNELS_JSON: u32 = 2;
/// The JSON of `--report`: the layout from "merge-globals" and the chains from "why".
pub const BITLATHE_FORMAT_REPORT_JSON: u32 = 3;
/// OpenCL SPIR-V, for a module whose target is SPIR or SPIR-V.
pub const BITLATHE_FORMAT_SPIRV: u32 = 4;

/// Deletes the chosen definitions and keeps the rest, as `extract --delete` does.
pub const BITLATHE_EXTRACT_DELETE: u32 = 1;
/// Also chooses the functions that the chosen ones call, as `extract --recursive` does.
pub const BITLATHE_EXTRACT_RECURSIVE: u32 = 2;
/// Keeps the initializer of every constant, as `extract --keep-const-init` does.
pub const BITLATHE_EXTRACT_KEEP_CONST_INIT: u32 = 4;

/// What a job made. It does not need the job, the inputs or the libraries.
pub struct bitlathe_module {
    outcome: Outcome,
    kernels: Strings,
    warnings: Strings,
}

impl From<Outcome> for bitlathe_module {
    fn from(outcome: Outcome) -> Self {
        let module = &outcome.module;
        let kernels = Strings::new(gpu::kernels(module).into_iter().map(|kernel| module.global_name(kernel)));
        Self { kernels, warnings: Strings::new(outcome.warnings.iter().map(ToString::to_string)), outcome }
    }
}

/// The name of a kernel; NULL past the last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bitlathe_module_kernel(module: *const bitlathe_module, index: usize) -> *const c_char {
    // SAFETY: the header's contract.
    unsafe { module.as_ref() }.map_or(ptr::null(), |module| module.kernels.get(index))
}

/// A warning of the job that made the module; NULL past the last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bitlathe_module_warning(module: *const bitlathe_module, index: usize) -> *const c_char {
    // SAFETY: the header's contract.
    unsafe { module.as_ref() }.map_or(ptr::null(), |module| module.warnings.get(index))
}

/// Makes a module of the kernel at `index` and all that it needs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bitlathe_module_extract_kernel(
    module: *const bitlathe_module,
    index: usize,
    out: *mut *mut bitlathe_module,
) -> *mut bitlathe_error {
    // SAFETY: the header's contract.
    unsafe { produce(out, || Ok(borrow(module, "module")?.outcome.extract_kernel(KernelChoice::Index(index))?.into())) }
}

/// Makes a module that defines the named globals and declares what they use, as `bitlathe extract` does.
///
/// `flags` is 0, or BITLATHE_EXTRACT_ constants joined with `|`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bitlathe_module_extract_symbols(
    module: *const bitlathe_module,
    names: *const *const c_char,
    name_count: usize,
    flags: u32,
    out: *mut *mut bitlathe_module,
) -> *mut bitlathe_error {
    // SAFETY: the header's contract.
    unsafe {
        produce(out, || {
            let outcome = &borrow(module, "module")?.outcome;
            let find =
                |&name| Ok(find_symbol(&outcome.module, string(name, "names[i]")?.to_bytes()).map_err(Error::from)?);
            let chosen = array(names, name_count, "names")?.iter().map(find).collect::<Result<Vec<_>>>()?;
            Ok(outcome.extract_symbols(&chosen, &extract_options(flags)?)?.into())
        })
    }
}

fn extract_options(flags: u32) -> Result<ExtractOptions> {
    if flags & !(BITLATHE_EXTRACT_DELETE | BITLATHE_EXTRACT_RECURSIVE | BITLATHE_EXTRACT_KEEP_CONST_INIT) != 0 {
        return Err(bitlathe_error::invalid_argument(format!("{flags:#x} is not a set of BITLATHE_EXTRACT_ flags")));
    }
    let mut options = ExtractOptions::default();
    options.delete = flags & BITLATHE_EXTRACT_DELETE != 0;
    options.recursive = flags & BITLATHE_EXTRACT_RECURSIVE != 0;
    options.keep_constant_initializers = flags & BITLATHE_EXTRACT_KEEP_CONST_INIT != 0;
    Ok(options)
}

/// Writes a module in one of the BITLATHE_FORMAT_ forms.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bitlathe_module_write(
    module: *const bitlathe_module,
    format: u32,
    out: *mut *mut bitlathe_buffer,
) -> *mut bitlathe_error {
    // SAFETY: the header's contract.
    unsafe { produce(out, || write(&borrow(module, "module")?.outcome, format)) }
}

fn write(outcome: &Outcome, format: u32) -> Result<bitlathe_buffer> {
    let bytes = match format {
        BITLATHE_FORMAT_BITCODE => outcome.to_bitcode()?,
        BITLATHE_FORMAT_SPIRV => outcome.to_spirv()?,
        BITLATHE_FORMAT_TEXT => outcome.to_text()?.into(),
        BITLATHE_FORMAT_KERNELS_JSON => json::kernels(&outcome.module, outcome.limits())?.into(),
        BITLATHE_FORMAT_REPORT_JSON => json::report(&outcome.report).into(),
        _ => return Err(bitlathe_error::invalid_argument(format!("there is no format {format}"))),
    };
    Ok(bitlathe_buffer::new(bytes))
}

/// Frees a module.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bitlathe_module_free(module: *mut bitlathe_module) {
    // SAFETY: the header's contract.
    unsafe { free(module) }
}
