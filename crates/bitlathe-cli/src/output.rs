//! Writes an output whole or not at all.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bitlathe::printable;
use tempfile::TempPath;

/// As many symbolic links in a row as Linux follows.
const MAX_LINKS: usize = 40;

/// An output being written. A regular file is built beside its place, and only [`Output::commit`] moves it there.
pub(crate) struct Output {
    name: String,
    stream: BufWriter<Box<dyn Write>>,
    is_terminal: bool,
    /// The file being built and the one it will replace; absent for a device or a pipe.
    staged: Option<(TempPath, PathBuf)>,
}

impl Output {
    /// Starts the file at `path`, or standard output for `-`.
    pub(crate) fn create(path: &Path) -> Result<Self> {
        if path == Path::new("-") {
            return Ok(Self::stdout());
        }
        let name = printable(path.as_os_str().as_encoded_bytes()).into_owned();
        let (file, staged) = open(path).with_context(|| format!("cannot write {name}"))?;
        Ok(Self::new(name, file, staged))
    }

    pub(crate) fn stdout() -> Self {
        Self::new("<stdout>".into(), io::stdout().lock(), None)
    }

    fn new(name: String, stream: impl Write + IsTerminal + 'static, staged: Option<(TempPath, PathBuf)>) -> Self {
        let is_terminal = staged.is_none() && stream.is_terminal();
        Self { name, is_terminal, stream: BufWriter::with_capacity(64 << 10, Box::new(stream)), staged }
    }

    pub(crate) fn is_terminal(&self) -> bool {
        self.is_terminal
    }

    pub(crate) fn put(&mut self, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.stream.write_all(bytes.as_ref()).with_context(|| format!("cannot write {}", self.name))
    }

    /// Hands over all that was put, so that a full disk shows before anything is replaced.
    pub(crate) fn flush(&mut self) -> Result<()> {
        self.stream.flush().with_context(|| format!("cannot write {}", self.name))
    }

    pub(crate) fn commit(mut self) -> Result<()> {
        self.flush()?;
        drop(self.stream);
        let Some((built, place)) = self.staged else { return Ok(()) };
        built.persist(place).map_err(io::Error::from).with_context(|| format!("cannot write {}", self.name))
    }
}

/// Prints `text` on standard output.
pub(crate) fn print(text: impl AsRef<[u8]>) -> Result<()> {
    let mut output = Output::stdout();
    output.put(text)?;
    output.commit()
}

/// Where output to `path` ends up, spelled the same for every way of naming it.
pub(crate) fn destination(path: &Path) -> PathBuf {
    let place = Path::new(".").join(follow_links(path));
    let folder = place.parent().and_then(|folder| folder.canonicalize().ok());
    folder.zip(place.file_name()).map_or(path.into(), |(folder, name)| folder.join(name))
}

fn open(path: &Path) -> io::Result<(File, Option<(TempPath, PathBuf)>)> {
    // Opening what is there shows that it may be written, which a rename does not ask.
    let existing = match OpenOptions::new().append(true).open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        opened => Some(opened?),
    };
    let facts = existing.as_ref().map(File::metadata).transpose()?;
    let place = follow_links(path);
    if let Some(file) = existing
        && (names_a_descriptor(&place) || facts.as_ref().is_some_and(|facts| !facts.is_file()))
    {
        return Ok((file, None));
    }

    let folder = place.parent().unwrap_or(Path::new(""));
    let create = |path: &Path| File::create_new(path);
    let (file, built) = tempfile::Builder::new().prefix(".bitlathe-").make_in(folder, create)?.into_parts();
    if let Some(facts) = facts {
        file.set_permissions(facts.permissions())?;
    }
    Ok((file, Some((built, place))))
}

/// Where a chain of symbolic links ends, whether or not a file is there yet.
fn follow_links(path: &Path) -> PathBuf {
    let mut place = path.to_owned();
    for _ in 0..MAX_LINKS {
        match fs::read_link(&place) {
            Ok(target) if !names_a_descriptor(&place) => place.set_file_name(target),
            _ => break,
        }
    }
    place
}

/// `/dev/stdout` and its kin lead to a stream that the caller holds open, so a new file would never be seen.
fn names_a_descriptor(path: &Path) -> bool {
    let Some(folder) = path.parent() else { return false };
    folder == Path::new("/dev/fd") || (folder.starts_with("/proc") && folder.ends_with("fd"))
}
