//! Brings input files into memory.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use bitlathe::{Input, Limit, Limits};
use memmap2::Mmap;

/// Smaller files are cheaper to copy than to map.
const SMALLEST_MAPPED: u64 = 64 << 10;

/// The file at `path`, or standard input for `-`, with the members of a thin archive.
pub(crate) fn open(path: &Path, limits: &Limits) -> Result<Input<'static>> {
    if path == Path::new("-") {
        return copy("<stdin>".into(), io::stdin().lock(), limits).context("<stdin>");
    }
    let mut total = 0;
    let mut beside = |member: &str| open_member(&path.with_file_name(member), &mut total, limits);
    open_file(path, limits)?.load_members(|member| beside(member).with_context(|| path.display().to_string()))
}

/// A thin archive chooses its paths, and may name a device, a pipe, or one file any number of times.
fn open_member(path: &Path, total: &mut u64, limits: &Limits) -> Result<Input<'static>> {
    let facts = fs::metadata(path).with_context(|| path.display().to_string())?;
    // The endless files under /proc have a length of zero.
    ensure!(facts.is_file() && facts.len() > 0, "{}: this member is empty, or not a regular file", path.display());
    *total = total.saturating_add(facts.len());
    limits.check(Limit::InputSize, *total)?;
    open_file(path, limits)
}

fn open_file(path: &Path, limits: &Limits) -> Result<Input<'static>> {
    let name = || path.display().to_string();
    let load = || {
        let file = File::open(path)?;
        let facts = file.metadata()?;
        if facts.is_file() && facts.len() >= SMALLEST_MAPPED {
            Ok(Input::new(name(), map(&file)?))
        } else {
            copy(name(), file, limits)
        }
    };
    load().with_context(name)
}

/// Stops one byte past the limit, which is enough for the library to refuse an endless stream.
fn copy(name: String, stream: impl Read, limits: &Limits) -> io::Result<Input<'static>> {
    let mut bytes = Vec::with_capacity(8 << 10);
    stream.take(limits.get(Limit::InputSize).saturating_add(1)).read_to_end(&mut bytes)?;
    Ok(Input::new(name, bytes))
}

/// A link touches a few percent of a library, and copying the rest would take longer than the link.
#[allow(unsafe_code)]
fn map(file: &File) -> io::Result<Mmap> {
    // SAFETY: the mapping is only read, and outputs replace a file by renaming, never in place. Like every linker, the
    // command relies on no other process changing an input while it runs.
    unsafe { Mmap::map(file) }
}
