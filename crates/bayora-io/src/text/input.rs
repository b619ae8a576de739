//! A named source of bytes.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use bayora_core::CancelToken;

use crate::{Error, Result, limits};

/// A file, a buffer or a stream, gzipped or not.
pub struct Input<'a> {
    pub(crate) name: String,
    pub(super) reader: Box<dyn Read + Send + 'a>,
    pub(super) byte_limit: u64,
    pub(super) sheet: Option<String>,
    pub(super) cancel: CancelToken,
}

impl<'a> Input<'a> {
    /// Opens a file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Ok(Self::new(&path.display().to_string(), File::open(path).map_err(Error::at(path))?))
    }

    /// Any reader, such as a slice of bytes. The name appears in messages, and an ending of `.gmt` marks that format.
    pub fn new(name: &str, reader: impl Read + Send + 'a) -> Self {
        Self {
            name: name.to_owned(),
            reader: Box::new(reader),
            byte_limit: limits::FILE_BYTES,
            sheet: None,
            cancel: CancelToken::default(),
        }
    }

    /// Lowers the limit on unpacked bytes.
    #[must_use]
    pub fn limited_to(self, bytes: u64) -> Self {
        Self { byte_limit: self.byte_limit.min(bytes), ..self }
    }

    /// Lets a token stop the reading.
    #[must_use]
    pub fn cancelled_by(self, cancel: &CancelToken) -> Self {
        Self { cancel: cancel.clone(), ..self }
    }

    /// Names the sheet to read, if this is a workbook with several.
    #[must_use]
    pub fn with_sheet(self, sheet: Option<&str>) -> Self {
        Self { sheet: sheet.map(str::to_owned), ..self }
    }

    /// The name without its folder and its `.gz`.
    pub(crate) fn file_name(&self) -> &str {
        let name = self.name.rsplit(std::path::is_separator).next().unwrap_or_default();
        name.strip_suffix(".gz").unwrap_or(name)
    }

    pub(crate) fn is_named_gmt(&self) -> bool {
        self.file_name().to_ascii_lowercase().ends_with(".gmt")
    }
}
