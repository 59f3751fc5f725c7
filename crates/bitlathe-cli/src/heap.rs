//! Starts the heap on huge pages.
//!
//! Linking a small kernel takes a few milliseconds, and without this a fifth of that time goes to page faults. The
//! benchmark that shows it is `tools/speed command`.

/// How much of the heap the kernel is asked to back with huge pages. Pages that are never touched cost nothing.
const ADVISED: usize = 28 << 20;
const HUGE_PAGE: usize = 2 << 20;

/// Tunes glibc's allocator. Every step is a hint, and a system that declines one only runs slower.
#[allow(unsafe_code)]
pub(crate) fn prefer_huge_pages() {
    // SAFETY: these change where later blocks go, and no block's contents.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, (ADVISED + HUGE_PAGE) as i32);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 2 * ADVISED as i32);
    }
    let mut room = Vec::<u8>::new();
    if room.try_reserve_exact(ADVISED).is_err() {
        return;
    }
    let lead = room.as_ptr().align_offset(HUGE_PAGE);
    // SAFETY: the range lies inside `room`, and this advice never changes what memory holds.
    unsafe { libc::madvise(room.as_mut_ptr().add(lead).cast(), ADVISED - HUGE_PAGE, libc::MADV_HUGEPAGE) };
    // The part below the first huge page stays allocated, so that the next allocation starts on that page.
    room.shrink_to(lead);
    room.leak();
}
