//! Files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use crate::{Error, Result};

/// A file that takes the place of any old one only at [`Self::commit`]. A device or a pipe is written directly.
#[derive(Debug)]
pub struct OutputFile {
    path: PathBuf,
    file: File,
    temporary: Option<TempPath>,
}

impl OutputFile {
    /// Fails at once if the file cannot be written, before any work is spent on its content.
    pub fn create(path: &Path) -> Result<Self> {
        let create = || {
            let old = fs::metadata(path).ok();
            if old.as_ref().is_some_and(|old| !old.is_file()) || path.starts_with("/dev") {
                return Ok(Self {
                    path: path.to_owned(),
                    file: File::options().append(true).open(path)?,
                    temporary: None,
                });
            }
            // A link is written through, not replaced.
            let path = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
            let folder = path.parent().unwrap_or(Path::new("."));
            fs::metadata(folder)?;
            let (file, temporary) =
                tempfile::Builder::new().prefix(".bayora").make_in(folder, |path| File::create_new(path))?.into_parts();
            old.map(|old| file.set_permissions(old.permissions())).transpose()?;
            Ok(Self { path, file, temporary: Some(temporary) })
        };
        create().map_err(Error::at(path))
    }

    /// Puts the file in its place.
    pub fn commit(self) -> Result<()> {
        self.temporary.map_or(Ok(()), |temporary| {
            temporary.persist(&self.path).map_err(|error| Error::at(&self.path)(error.error))
        })
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes).map_err(|cause| io::Error::new(cause.kind(), Error::at(&self.path)(cause)))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}
