//! Works out where a path given as an output really leads.

use std::fs;
use std::path::{Path, PathBuf};

/// As many symbolic links in a row as Linux follows.
const MAX_LINKS: usize = 40;

/// Whether `path` is standard output: `-`, or a name such as `/dev/stdout` that leads to descriptor 1.
pub(crate) fn is_stdout(path: &Path) -> bool {
    let spellings = ["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"].map(Path::new);
    path == Path::new("-") || spellings.contains(&follow_links(path).as_path())
}

/// Whether two outputs would end up in one file or stream, however each is spelled.
pub(crate) fn is_same_place(one: &Path, other: &Path) -> bool {
    match (is_stdout(one), is_stdout(other)) {
        (false, false) => canonical(one) == canonical(other),
        (one, other) => one && other,
    }
}

/// Unlike `Path::canonicalize`, this works for a file that does not exist yet.
fn canonical(path: &Path) -> PathBuf {
    let place = Path::new(".").join(follow_links(path));
    let folder = place.parent().and_then(|folder| folder.canonicalize().ok());
    folder.zip(place.file_name()).map_or(path.into(), |(folder, name)| folder.join(name))
}

/// Where a chain of symbolic links ends, whether or not a file is there yet.
pub(super) fn follow_links(path: &Path) -> PathBuf {
    let mut place = path.to_owned();
    for _ in 0..MAX_LINKS {
        match fs::read_link(&place) {
            Ok(target) if !names_a_descriptor(&place) => place.set_file_name(target),
            _ => break,
        }
    }
    place
}

/// Whether `path` names a file descriptor, as `/dev/fd/3` does.
///
/// The caller holds such a stream open, so it would never see a new file that was renamed over the old one.
pub(super) fn names_a_descriptor(path: &Path) -> bool {
    let Some(folder) = path.parent() else { return false };
    folder == Path::new("/dev/fd") || (folder.starts_with("/proc") && folder.ends_with("fd"))
}
