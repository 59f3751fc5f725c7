//! Puts the heap on huge pages.
//!
//! Without this, page faults take a fifth of a small link (`tools/speed command`) and a tenth of a large one
//! (`tools/speed whole`). Every step is a hint to glibc or the kernel, and a system that declines one only runs slower.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use rustix::process::{Resource, getrlimit};

const HUGE_PAGE: usize = 2 << 20;
/// How much of the heap is prepared at the start. Pages that are never touched cost nothing.
const AT_FIRST: usize = 28 << 20;
const AT_MOST: usize = 512 << 20;
/// About how many bytes of memory one byte of input takes once it is decoded.
const GROWTH: usize = 12;
/// glibc's default for how many large blocks it maps apart from the heap.
const MOST_MAPPED_BLOCKS: i32 = 65536;

/// Prepares enough of the heap for a small job.
pub(crate) fn prefer_huge_pages() {
    tune(libc::M_MMAP_THRESHOLD, (AT_FIRST + HUGE_PAGE) as i32);
    tune(libc::M_TRIM_THRESHOLD, i32::MAX);
    if let Some(mut room) = advised_block(AT_FIRST) {
        // The part below the first huge page stays allocated, so that the next allocation starts on that page.
        room.shrink_to(room.as_ptr().align_offset(HUGE_PAGE));
        room.leak();
    }
}

/// Prepares more of the heap, if the inputs so far and one of this `size` may need it.
pub(crate) fn expect_input(size: usize) {
    static INPUTS: AtomicUsize = AtomicUsize::new(0);
    static PREPARED: AtomicUsize = AtomicUsize::new(AT_FIRST);
    let inputs = INPUTS.load(Relaxed).saturating_add(size);
    INPUTS.store(inputs, Relaxed);
    let wanted = inputs.saturating_mul(GROWTH).min(AT_MOST).next_power_of_two();
    // Where address space is limited, the inputs that are still to be mapped may need it.
    if PREPARED.fetch_max(wanted, Relaxed) < wanted && getrlimit(Resource::As).current.is_none() {
        tune(libc::M_MMAP_MAX, 0);
        // Once it is freed, the block is the top of the heap, from which later blocks are cut.
        drop(advised_block(wanted));
        tune(libc::M_MMAP_MAX, MOST_MAPPED_BLOCKS);
    }
}

#[allow(unsafe_code)]
fn tune(parameter: i32, value: i32) {
    // SAFETY: this changes where later blocks go, and no block's contents.
    unsafe { libc::mallopt(parameter, value) };
}

/// An empty block of several huge pages, which the kernel has been asked to back with such pages.
#[allow(unsafe_code)]
fn advised_block(size: usize) -> Option<Vec<u8>> {
    let mut room = Vec::<u8>::new();
    room.try_reserve_exact(size).ok()?;
    let lead = room.as_ptr().align_offset(HUGE_PAGE);
    // SAFETY: the range lies inside `room`, and this advice never changes what memory holds.
    unsafe { libc::madvise(room.as_mut_ptr().add(lead).cast(), size - HUGE_PAGE, libc::MADV_HUGEPAGE) };
    Some(room)
}
