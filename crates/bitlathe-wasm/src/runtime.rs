//! What `std` would supply: an allocator, and what a panic does.

#[global_allocator]
static ALLOCATOR: dlmalloc::GlobalDlmalloc = dlmalloc::GlobalDlmalloc;

/// A panic traps, as it does with `std`, which has nowhere to print here either. Since this reads neither the message nor
/// the place, those are left out of the build.
#[panic_handler]
fn trap(_: &core::panic::PanicInfo<'_>) -> ! {
    core::arch::wasm32::unreachable()
}
