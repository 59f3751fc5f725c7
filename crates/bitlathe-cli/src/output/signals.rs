//! Deletes unfinished files when the process is interrupted or told to terminate.

use std::ffi::{CString, c_char, c_int};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::ptr;
use std::sync::Once;
use std::sync::atomic::{AtomicPtr, Ordering::SeqCst};

/// The paths of the unfinished files. A command builds at most two at a time: a module and a report.
static UNFINISHED: [AtomicPtr<c_char>; 2] = [const { AtomicPtr::new(ptr::null_mut()) }; 2];

/// While this value lives, SIGINT, SIGTERM, SIGHUP and SIGQUIT delete one file before they end the process.
pub(super) struct DeleteOnSignal(Option<&'static AtomicPtr<c_char>>);

impl DeleteOnSignal {
    pub(super) fn new(path: &Path) -> Self {
        static INSTALLED: Once = Once::new();
        INSTALLED.call_once(install_handlers);
        // The string is never freed, because a handler on another thread may be reading it.
        let path = CString::new(path.as_os_str().as_bytes()).unwrap_or_default().into_raw();
        Self(UNFINISHED.iter().find(|slot| slot.compare_exchange(ptr::null_mut(), path, SeqCst, SeqCst).is_ok()))
    }
}

impl Drop for DeleteOnSignal {
    fn drop(&mut self) {
        self.0.inspect(|slot| slot.store(ptr::null_mut(), SeqCst));
    }
}

#[allow(unsafe_code)]
fn install_handlers() {
    for signal in [libc::SIGINT, libc::SIGTERM, libc::SIGHUP, libc::SIGQUIT] {
        // SAFETY: the handler calls only functions that POSIX allows in one.
        unsafe {
            // A signal that the parent ignores, as `nohup` does with SIGHUP, stays ignored.
            if libc::signal(signal, delete_and_die as *const () as libc::sighandler_t) == libc::SIG_IGN {
                libc::signal(signal, libc::SIG_IGN);
            }
        }
    }
}

/// Raises the signal again with its default action, so that the parent sees what ended the process.
#[allow(unsafe_code)]
extern "C" fn delete_and_die(signal: c_int) {
    for path in UNFINISHED.iter().map(|slot| slot.load(SeqCst)).filter(|path| !path.is_null()) {
        // SAFETY: a slot that is not null holds a C string that is never freed.
        unsafe { libc::unlink(path) };
    }
    // SAFETY: neither call touches this program's memory.
    unsafe {
        libc::signal(signal, libc::SIG_DFL);
        libc::raise(signal);
    }
}
