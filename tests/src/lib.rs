//! What the workspace tests share.

use std::fs;
use std::path::{Path, PathBuf};

/// The project's root folder.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the tests are inside the workspace")
}

/// The path of a file in `corpus/`.
pub fn corpus(name: &str) -> PathBuf {
    root().join("corpus").join(name)
}

/// Every file under `folder` that has the given extension, sorted.
pub fn files_under(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let (mut pending, mut files) = (vec![folder.to_owned()], Vec::new());
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending
                .extend(fs::read_dir(&path).expect("a readable folder").map(|entry| entry.expect("an entry").path()));
        } else if path.extension().is_some_and(|found| found == extension) {
            files.push(path);
        }
    }
    files.sort();
    files
}

/// Makes `folder` of the project appear under the same name in `scratch`.
pub fn link_into(scratch: &Path, folder: &str) -> std::io::Result<()> {
    #[cfg(unix)]
    use std::os::unix::fs::symlink;
    #[cfg(windows)]
    use std::os::windows::fs::symlink_dir as symlink;

    symlink(root().join(folder), scratch.join(folder))
}

/// Every source file of the crates, as its path from `crates/` and its text.
pub fn sources() -> Vec<(String, String)> {
    let crates = root().join("crates");
    let read = |path: &Path| {
        let name = path.strip_prefix(&crates).unwrap().display().to_string().replace('\\', "/");
        (name, fs::read_to_string(path).unwrap())
    };
    files_under(&crates, "rs").iter().map(|path| read(path)).collect()
}

/// The same without integration tests, examples and benchmarks.
pub fn library_sources() -> Vec<(String, String)> {
    sources().into_iter().filter(|(file, _)| file.split('/').nth(1) == Some("src")).collect()
}

/// Fails with `rule` and the list of offenders, if there are any.
#[track_caller]
pub fn assert_none(rule: &str, offenders: impl IntoIterator<Item = String>) {
    let offenders: Vec<String> = offenders.into_iter().collect();
    assert!(offenders.is_empty(), "{rule}:\n{}", offenders.join("\n"));
}
