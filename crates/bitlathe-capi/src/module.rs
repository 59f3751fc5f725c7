//! The result of a job, and getting it out as bytes.

use std::ffi::{c_char, c_void};
use std::ptr;

use bitlathe::passes::gpu;
use bitlathe::{KernelChoice, Outcome, json};

use crate::bitlathe_error;
use crate::boundary::{Strings, borrow, free, produce};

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

/// Bytes that bitlathe wrote.
pub struct bitlathe_buffer {
    /// With a zero after them.
    terminated: Vec<u8>,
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

fn write(outcome: &Outcome, format: u32) -> Result<bitlathe_buffer, bitlathe_error> {
    let mut bytes = match format {
        BITLATHE_FORMAT_BITCODE => outcome.to_bitcode()?,
        BITLATHE_FORMAT_SPIRV => outcome.to_spirv()?,
        BITLATHE_FORMAT_TEXT => outcome.to_text()?.into(),
        BITLATHE_FORMAT_KERNELS_JSON => json::kernels(&outcome.module, outcome.limits())?.into(),
        BITLATHE_FORMAT_REPORT_JSON => json::report(&outcome.report).into(),
        _ => return Err(bitlathe_error::invalid_argument(format!("there is no format {format}"))),
    };
    bytes.reserve_exact(1);
    bytes.push(0);
    Ok(bitlathe_buffer { terminated: bytes })
}

/// Frees a module.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bitlathe_module_free(module: *mut bitlathe_module) {
    // SAFETY: the header's contract.
    unsafe { free(module) }
}

/// The bytes. A zero follows them, so text and JSON are also C strings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bitlathe_buffer_data(buffer: *const bitlathe_buffer) -> *const c_void {
    // SAFETY: the header's contract.
    unsafe { buffer.as_ref() }.map_or(ptr::null(), |buffer| buffer.terminated.as_ptr().cast())
}

/// How many bytes there are, without the zero.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bitlathe_buffer_size(buffer: *const bitlathe_buffer) -> usize {
    // SAFETY: the header's contract.
    unsafe { buffer.as_ref() }.map_or(0, |buffer| buffer.terminated.len() - 1)
}

/// Frees a buffer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bitlathe_buffer_free(buffer: *mut bitlathe_buffer) {
    // SAFETY: the header's contract.
    unsafe { free(buffer) }
}
