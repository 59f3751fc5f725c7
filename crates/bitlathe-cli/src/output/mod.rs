//! Writes an output whole or not at all.

mod place;
#[cfg(unix)]
mod signals;
mod staged;

use std::fs::{File, OpenOptions};
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};
use std::path::Path;

use anyhow::{Context, Result};

use crate::paths::shown;
pub(crate) use place::{is_same_place, is_stdout};
use staged::StagedFile;

const BUFFER_SIZE: usize = 64 << 10;

/// An output being written. An existing regular file does not change until [`Output::commit`].
pub(crate) struct Output {
    name: String,
    destination: Destination,
}

enum Destination {
    /// Standard output, a device or a pipe, which gets the bytes as they come.
    Stream { stream: BufWriter<Box<dyn Write>>, is_terminal: bool },
    /// A new file, which is renamed over the output at the end.
    Staged(BufWriter<File>, StagedFile),
    /// A writable file in a folder that allows no new file. The bytes wait in memory, and overwrite it at the end.
    InPlace(Vec<u8>, File),
}

impl Output {
    /// Starts the file at `path`, or standard output for `-`.
    pub(crate) fn create(path: &Path) -> Result<Self> {
        if is_stdout(path) {
            return Ok(Self::stdout());
        }
        let name = shown(path);
        let destination = Destination::open(path).with_context(|| format!("cannot write {name}"))?;
        Ok(Self { name, destination })
    }

    pub(crate) fn stdout() -> Self {
        Self { name: "<stdout>".into(), destination: Destination::stream(io::stdout().lock()) }
    }

    pub(crate) fn is_terminal(&self) -> bool {
        matches!(self.destination, Destination::Stream { is_terminal: true, .. })
    }

    pub(crate) fn put(&mut self, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.destination.writer().write_all(bytes.as_ref()).with_context(|| format!("cannot write {}", self.name))
    }

    /// Writes out what is buffered, so that a full disk shows before any file is replaced.
    pub(crate) fn flush(&mut self) -> Result<()> {
        self.destination.writer().flush().with_context(|| format!("cannot write {}", self.name))
    }

    pub(crate) fn commit(mut self) -> Result<()> {
        self.flush()?;
        self.destination.finish().with_context(|| format!("cannot write {}", self.name))
    }
}

impl Destination {
    fn stream(stream: impl Write + IsTerminal + 'static) -> Self {
        Self::Stream {
            is_terminal: stream.is_terminal(),
            stream: BufWriter::with_capacity(BUFFER_SIZE, Box::new(stream)),
        }
    }

    fn open(path: &Path) -> io::Result<Self> {
        // A rename would replace even a read-only file, so an existing file is opened to see that it may be written.
        let existing = match OpenOptions::new().append(true).open(path) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            opened => Some(opened?),
        };
        let place = place::follow_links(path);
        let Some(existing) = existing else {
            return StagedFile::create(place).map(Self::staged);
        };

        let metadata = existing.metadata()?;
        if !metadata.is_file() || place::names_a_descriptor(&place) {
            return Ok(Self::stream(existing));
        }
        match StagedFile::create(place) {
            Ok((file, staged)) => file.set_permissions(metadata.permissions()).map(|()| Self::staged((file, staged))),
            Err(error) if matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem) => {
                Ok(Self::InPlace(Vec::new(), OpenOptions::new().write(true).open(path)?))
            }
            Err(error) => Err(error),
        }
    }

    fn staged((file, staged): (File, StagedFile)) -> Self {
        Self::Staged(BufWriter::with_capacity(BUFFER_SIZE, file), staged)
    }

    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Stream { stream, .. } => stream,
            Self::Staged(file, _) => file,
            Self::InPlace(bytes, _) => bytes,
        }
    }

    fn finish(self) -> io::Result<()> {
        match self {
            Self::Stream { .. } => Ok(()),
            Self::Staged(file, staged) => {
                // Windows does not rename a file that is open.
                drop(file);
                staged.rename_into_place()
            }
            Self::InPlace(bytes, mut file) => {
                file.write_all(&bytes)?;
                file.set_len(bytes.len() as u64)
            }
        }
    }
}

/// Prints `text` on standard output.
pub(crate) fn print(text: impl AsRef<[u8]>) -> Result<()> {
    let mut output = Output::stdout();
    output.put(text)?;
    output.commit()
}
