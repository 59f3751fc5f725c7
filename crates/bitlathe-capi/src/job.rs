//! Jobs, their inputs and libraries, and running them.

use std::ffi::{c_char, c_void};
use std::ptr;

use bitlathe::{Input, Job, Library};

use crate::boundary::{Result, array, borrow, free, guard, null, produce, string, to_handle};
use crate::{bitlathe_error, bitlathe_module};

/// Bitcode, IR text, an archive, an object file, an offload bundle or a shader container. The content tells which.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct bitlathe_input {
    /// The name for messages. It is copied, and may be NULL.
    pub name: *const c_char,
    /// The bytes, at any alignment. They are not copied.
    pub data: *const c_void,
    /// How many there are.
    pub size: usize,
}

impl bitlathe_input {
    /// `name` must be valid now, and `data` for `'a`.
    pub(crate) unsafe fn borrow<'a>(self) -> Result<Input<'a>> {
        // SAFETY: as the caller promises.
        let (name, data) = unsafe { (string(self.name, "name"), array(self.data.cast::<u8>(), self.size, "data")?) };
        Ok(Input::new(name.unwrap_or_default().to_string_lossy(), data))
    }
}

/// The options of a link or a rewrite.
pub struct bitlathe_job(pub(crate) Job);

/// An input that is opened once, for any number of links.
pub struct bitlathe_library(Library<'static>);

// The header promises that threads may share every handle. Raw pointers hide that from the compiler, so it is checked here.
const _: () = {
    const fn is_shareable<T: Send + Sync>() {}
    is_shareable::<(bitlathe_job, bitlathe_library, bitlathe_module, bitlathe_error)>();
};

/// A job that links or reads, verifies, and does nothing else.
#[unsafe(no_mangle)]
pub extern "C" fn bitlathe_job_new() -> *mut bitlathe_job {
    to_handle(bitlathe_job(Job::new()))
}

/// Sets an option, such as ("keep-kernels", "true") or ("passes", "lower-samplers"). A refusal leaves the job as it was.
///
/// `name` is a flag of `bitlathe link` without its dashes, other than those that name files or shape the output.
/// A switch takes "true" or "false". A flag that repeats on the command line adds to its list here too.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bitlathe_job_set(
    job: *mut bitlathe_job,
    name: *const c_char,
    value: *const c_char,
) -> *mut bitlathe_error {
    guard(|| {
        // SAFETY: the header's contract.
        let (job, name, value) = unsafe { (job.as_mut(), string(name, "name")?, string(value, "value")?) };
        let (job, name) = (job.ok_or_else(|| null("job"))?, name.to_string_lossy());
        let value = value.to_str().map_err(|_| bitlathe_error::invalid_argument("`value` is not UTF-8".into()))?;
        job.0 = job.0.clone().option(&name, value)?;
        Ok(())
    })
}

/// Frees a job. What it opened or made does not need it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bitlathe_job_free(job: *mut bitlathe_job) {
    // SAFETY: the header's contract.
    unsafe { free(job) }
}

/// Opens a library within the job's limits. `input.data` must stay as it is until the library is freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bitlathe_library_open(
    job: *const bitlathe_job,
    input: bitlathe_input,
    out: *mut *mut bitlathe_library,
) -> *mut bitlathe_error {
    // SAFETY: the header's contract, by which the bytes outlive the library.
    unsafe { produce(out, || Ok(bitlathe_library(borrow(job, "job")?.0.open_library(input.borrow()?)?))) }
}

/// Opens an archive as a library that is searched as `--archive` is: a member is taken whole, and only when something
/// that was taken needs it. `input.data` must stay as it is until the library is freed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bitlathe_archive_open(
    job: *const bitlathe_job,
    input: bitlathe_input,
    out: *mut *mut bitlathe_library,
) -> *mut bitlathe_error {
    // SAFETY: the header's contract, by which the bytes outlive the library.
    unsafe { produce(out, || Ok(bitlathe_library(borrow(job, "job")?.0.open_archive(input.borrow()?)?))) }
}

/// Frees a library. The modules that were linked with it do not need it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bitlathe_library_free(library: *mut bitlathe_library) {
    // SAFETY: the header's contract.
    unsafe { free(library) }
}

/// Links the inputs, takes what they need from the libraries, and applies the job, as `bitlathe link` does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bitlathe_link(
    job: *const bitlathe_job,
    inputs: *const bitlathe_input,
    input_count: usize,
    libraries: *const *mut bitlathe_library,
    library_count: usize,
    out: *mut *mut bitlathe_module,
) -> *mut bitlathe_error {
    // SAFETY: the header's contract.
    unsafe { bitlathe_link_with_overrides(job, inputs, input_count, ptr::null(), 0, libraries, library_count, out) }
}

/// The same link, in which the definitions of `overrides` replace those of the inputs, as with `--override`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bitlathe_link_with_overrides(
    job: *const bitlathe_job,
    inputs: *const bitlathe_input,
    input_count: usize,
    overrides: *const bitlathe_input,
    override_count: usize,
    libraries: *const *mut bitlathe_library,
    library_count: usize,
    out: *mut *mut bitlathe_module,
) -> *mut bitlathe_error {
    // SAFETY: the header's contract.
    unsafe {
        produce(out, || {
            let overrides = array(overrides, override_count, "overrides")?.iter();
            let overrides = overrides.map(|input| input.borrow().map(Input::overriding));
            let inputs = array(inputs, input_count, "inputs")?.iter().map(|input| input.borrow()).chain(overrides);
            let libraries = array(libraries, library_count, "libraries")?.iter();
            let libraries = libraries.map(|&library| Ok(&borrow(library, "libraries[i]")?.0));
            let (inputs, libraries) = (inputs.collect::<Result<Vec<_>>>()?, libraries.collect::<Result<Vec<_>>>()?);
            Ok(borrow(job, "job")?.0.link(inputs, libraries)?.into())
        })
    }
}

/// Reads one input and applies the job, as `bitlathe opt` does. Unlike a link, it keeps what nothing uses.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bitlathe_rewrite(
    job: *const bitlathe_job,
    input: bitlathe_input,
    out: *mut *mut bitlathe_module,
) -> *mut bitlathe_error {
    // SAFETY: the header's contract.
    unsafe { produce(out, || Ok(borrow(job, "job")?.0.rewrite(input.borrow()?)?.into())) }
}
