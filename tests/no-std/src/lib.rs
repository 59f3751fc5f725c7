//! The main job as a static library without `std`, on memory that the host hands over. `host.c` is such a host.

#![no_std]

extern crate alloc;

use alloc::string::ToString;
use alloc::vec::Vec;
use core::panic::PanicInfo;
use core::slice;

use bitlathe::{Input, Job, Library};
use linked_list_allocator::LockedHeap;

#[global_allocator]
static HEAP: LockedHeap = LockedHeap::empty();

unsafe extern "C" {
    /// Takes the linked bitcode.
    fn host_result(bytes: *const u8, size: usize);
    /// Takes a message, and does not return.
    fn host_fail(message: *const u8, size: usize) -> !;
}

/// Gives the allocator its memory.
///
/// # Safety
/// Call it once, first, with memory that nothing else will use.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn linker_init(memory: *mut u8, size: usize) {
    // SAFETY: as the caller promises.
    unsafe { HEAP.lock().init(memory, size) }
}

/// Links a kernel with what it needs from a library.
///
/// # Safety
/// Each pointer must start as many bytes as its size says.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn linker_run(kernel: *const u8, kernel_size: usize, library: *const u8, library_size: usize) {
    // SAFETY: as the caller promises. The host only reads what it is given.
    unsafe {
        match link(slice::from_raw_parts(kernel, kernel_size), slice::from_raw_parts(library, library_size)) {
            Ok(bitcode) => host_result(bitcode.as_ptr(), bitcode.len()),
            Err(error) => fail(&error.to_string()),
        }
    }
}

fn link(kernel: &[u8], library: &[u8]) -> bitlathe::Result<Vec<u8>> {
    let library = Library::open(Input::new("library", library))?;
    Job::new().keep_kernels(true).link([Input::new("kernel", kernel)], [&library])?.to_bitcode()
}

fn fail(message: &str) -> ! {
    // SAFETY: the host only reads what it is given.
    unsafe { host_fail(message.as_ptr(), message.len()) }
}

#[panic_handler]
fn panic(info: &PanicInfo) -> ! {
    fail(info.message().as_str().unwrap_or("out of memory, or a bug"))
}

// On a hosted target, the prebuilt `core` and `alloc` name these two, though nothing here unwinds. A bare-metal target
// needs neither.
#[unsafe(no_mangle)]
extern "C" fn rust_eh_personality() {}

#[unsafe(no_mangle)]
extern "C" fn _Unwind_Resume() -> ! {
    fail("nothing unwinds")
}
