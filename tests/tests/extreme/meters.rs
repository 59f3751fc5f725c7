//! What a piece of work costs the whole process.

use std::alloc::{GlobalAlloc, Layout, System};
use std::ffi::c_long;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

pub(crate) type Meter = fn(&mut dyn FnMut()) -> u64;

/// The most memory that `work` holds at once.
pub(crate) fn peak_bytes(work: &mut dyn FnMut()) -> u64 {
    let before = HELD.load(Relaxed);
    PEAK.store(before, Relaxed);
    work();
    (PEAK.load(Relaxed) - before) as u64
}

/// Processor time, which a busy machine changes little. POSIX fixes the unit.
pub(crate) fn microseconds(work: &mut dyn FnMut()) -> u64 {
    unsafe extern "C" {
        safe fn clock() -> c_long;
    }
    let before = clock();
    work();
    (clock() - before) as u64
}

/// A runaway step aborts the test, and not the machine.
const MOST_HELD: usize = 2 << 30;

static HELD: AtomicUsize = AtomicUsize::new(0);
static PEAK: AtomicUsize = AtomicUsize::new(0);

#[global_allocator]
static ALLOCATOR: Counting = Counting;

struct Counting;

// SAFETY: every block comes from `System`, and goes back to it with the same layout.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if layout.size() > MOST_HELD.saturating_sub(HELD.load(Relaxed)) {
            return std::ptr::null_mut();
        }
        PEAK.fetch_max(HELD.fetch_add(layout.size(), Relaxed) + layout.size(), Relaxed);
        // SAFETY: the caller's promises are those that `System` asks for.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        HELD.fetch_sub(layout.size(), Relaxed);
        // SAFETY: as above.
        unsafe { System.dealloc(block, layout) }
    }
}
