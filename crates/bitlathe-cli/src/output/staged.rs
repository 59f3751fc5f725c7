//! A file that is built under a temporary name, and then renamed over the output.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use tempfile::TempPath;

/// An unfinished file. It is deleted unless [`StagedFile::rename_into_place`] is called.
pub(super) struct StagedFile {
    temporary: TempPath,
    place: PathBuf,
    #[cfg(unix)]
    _on_signal: super::signals::DeleteOnSignal,
}

impl StagedFile {
    /// Creates the file in the folder of `place`, since a rename cannot cross file systems.
    pub(super) fn create(place: PathBuf) -> io::Result<(File, Self)> {
        let create = |path: &Path| {
            // The name is registered first, so that there is no moment when a signal would leave the file behind.
            #[cfg(unix)]
            let on_signal = super::signals::DeleteOnSignal::new(path);
            #[cfg(not(unix))]
            let on_signal = ();
            Ok((File::create_new(path)?, on_signal))
        };
        let folder = place.parent().unwrap_or(Path::new(""));
        let ((file, _on_signal), temporary) =
            tempfile::Builder::new().prefix(".bitlathe-").make_in(folder, create)?.into_parts();
        let staged = Self {
            temporary,
            place,
            #[cfg(unix)]
            _on_signal,
        };
        Ok((file, staged))
    }

    pub(super) fn rename_into_place(self) -> io::Result<()> {
        // When a rename replaces a file, ext4 first starts to write the new one to disk. That takes from a sixth of a
        // small link to several times the link on a busy disk (`tools/speed command`). Exchanging the two names is as
        // atomic and does not wait. The old file then has the temporary name, and is deleted with it.
        #[cfg(target_os = "linux")]
        {
            use rustix::fs::{CWD, RenameFlags, renameat_with};
            if self.place.is_file()
                && renameat_with(CWD, &*self.temporary, CWD, &self.place, RenameFlags::EXCHANGE).is_ok()
            {
                return Ok(());
            }
        }
        Ok(self.temporary.persist(self.place)?)
    }
}
