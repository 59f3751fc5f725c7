//! Paths as messages show them, and the default names of outputs.

use std::path::{Path, PathBuf};

/// `path` for a message. A line break or another control character in it is escaped.
pub(crate) fn shown(path: impl AsRef<Path>) -> String {
    bitlathe::printable(path.as_ref().as_os_str().as_encoded_bytes()).into_owned()
}

/// The output that llvm-as and llvm-dis choose: the extension `from` becomes `to`, and any other has `to` added.
pub(crate) fn beside(input: &Path, from: &str, to: &str) -> PathBuf {
    match input.extension() {
        _ if input == Path::new("-") => input.into(),
        Some(extension) if extension == from => input.with_extension(to),
        _ => input.with_added_extension(to),
    }
}
