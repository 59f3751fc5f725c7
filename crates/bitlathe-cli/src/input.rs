//! Brings input files into memory.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use bitlathe::{Input, Limit, Limits};
use memmap2::Mmap;

use crate::paths::shown;

/// Smaller files are cheaper to copy than to map.
const SMALLEST_MAPPED: u64 = 64 << 10;

/// The file at `path`, or standard input for `-`, with the members of a thin archive.
pub(crate) fn open(path: &Path, limits: &Limits) -> Result<Input<'static>> {
    if path == Path::new("-") {
        return copy("<stdin>".into(), io::stdin().lock(), limits).context("<stdin>");
    }
    let mut total = 0;
    let mut beside = |member: &str| open_member(&path.with_file_name(member), &mut total, limits);
    open_file(path, limits)?.load_members(|member| beside(member).with_context(|| shown(path)))
}

/// Reads a small text file that a person may have saved, without its byte-order mark.
pub(crate) fn read_text(path: &Path) -> Result<String> {
    let text = fs::read_to_string(path)?;
    Ok(text.strip_prefix('\u{feff}').map(String::from).unwrap_or(text))
}

/// Opens one member of a thin archive, and adds its size to `total`.
///
/// The paths come from the archive, so they may name a device, a pipe, or one file any number of times.
fn open_member(path: &Path, total: &mut u64, limits: &Limits) -> Result<Input<'static>> {
    let metadata = fs::metadata(path).with_context(|| shown(path))?;
    // The endless files under /proc have a length of zero.
    ensure!(metadata.is_file() && metadata.len() > 0, "{}: this member is empty, or not a regular file", shown(path));
    *total = total.saturating_add(metadata.len());
    limits.check(Limit::InputSize, *total)?;
    open_file(path, limits)
}

fn open_file(path: &Path, limits: &Limits) -> Result<Input<'static>> {
    let name = || path.display().to_string();
    let load = || {
        let file = File::open(path)?;
        let metadata = file.metadata()?;
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        crate::heap::expect_input(metadata.len().try_into().unwrap_or(usize::MAX));
        // Windows cannot replace a file while it is mapped, and the output may be one of the inputs.
        if cfg!(not(windows)) && metadata.is_file() && metadata.len() >= SMALLEST_MAPPED {
            Ok(Input::new(name(), map(&file)?))
        } else {
            copy(name(), file, limits)
        }
    };
    load().with_context(|| shown(path))
}

/// Reads a stream into memory. It stops one byte past the size limit, so that an endless stream is refused as too large.
fn copy(name: String, stream: impl Read, limits: &Limits) -> io::Result<Input<'static>> {
    let mut bytes = Vec::with_capacity(8 << 10);
    stream.take(limits.get(Limit::InputSize).saturating_add(1)).read_to_end(&mut bytes)?;
    Ok(Input::new(name, bytes))
}

/// Maps a file. A link reads only a few percent of a library, and copying the rest would take longer than the link.
#[allow(unsafe_code)]
fn map(file: &File) -> io::Result<Mmap> {
    // SAFETY: the mapping is only read, and no input is read again once an output has been committed. Like every
    // linker, the command relies on no other process changing an input while it runs.
    unsafe { Mmap::map(file) }
}
