//! Unpacked, decoded lines, within limits.

use std::io::{self, Cursor, Read};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use bayora_core::CancelToken;
use encoding_rs::{Decoder, UTF_8};
use flate2::read::MultiGzDecoder;

use super::{Input, workbook};
use crate::{Error, Result, limits};

/// Reads UTF-8, or whatever a byte-order mark announces, with any kind of line end.
pub(crate) struct Lines<'a> {
    pub(crate) name: String,
    reader: Box<dyn Read + Send + 'a>,
    /// None once the input has ended.
    decoder: Option<Decoder>,
    chunk: Vec<u8>,
    text: String,
    /// The latest line, and the start of the next.
    line: Range<usize>,
    next: usize,
    number: u64,
    packed_bytes: Arc<AtomicU64>,
    unpacked_bytes: u64,
    byte_limit: u64,
    cancel: CancelToken,
}

const CHUNK_BYTES: usize = 64 << 10;
const SAMPLE_BYTES: usize = 256 << 10;

struct Counted<R>(R, Arc<AtomicU64>);

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&bytes| _ = self.1.fetch_add(bytes as u64, Relaxed))
    }
}

impl<'a> Lines<'a> {
    /// A workbook reads as its sheet would if saved with tabs.
    pub(crate) fn open(input: Input<'a>) -> Result<Self> {
        let Input { name, reader, byte_limit, sheet, cancel } = input;
        let packed_bytes = Arc::new(AtomicU64::new(0));
        let (mut reader, mut magic) = (Counted(reader, packed_bytes.clone()), Vec::new());
        reader.by_ref().take(4).read_to_end(&mut magic).map_err(|cause| Error::Io { place: name.clone(), cause })?;
        let whole = Cursor::new(magic.clone()).chain(reader);
        let reader: Box<dyn Read + Send> = match magic.as_slice() {
            [0x1f, 0x8b, ..] => Box::new(MultiGzDecoder::new(whole)),
            b"PK\x03\x04" => Box::new(Cursor::new(workbook::as_text(&name, whole, sheet.as_deref(), byte_limit)?)),
            [0xd0, 0xcf, 0x11, 0xe0] => {
                return Err(Error::content(name, "this is an old .xls workbook: save it as .xlsx or CSV"));
            }
            _ => Box::new(whole),
        };
        let (decoder, chunk, text) = (Some(UTF_8.new_decoder()), Vec::with_capacity(CHUNK_BYTES), String::new());
        let mut lines = Self {
            name,
            reader,
            decoder,
            chunk,
            text,
            line: 0..0,
            next: 0,
            number: 0,
            packed_bytes,
            unpacked_bytes: 0,
            byte_limit,
            cancel,
        };
        while lines.text.len() < SAMPLE_BYTES && lines.fill()? {}
        let start = lines.text.trim_start();
        if lines.text.contains('\0') {
            Err(lines.error("this is not text, or it is UTF-16 without a byte-order mark"))
        } else if ["<?", "<!", "<html", "{"].iter().any(|mark| start.starts_with(mark)) {
            Err(lines.error("this looks like HTML, XML or JSON, none of which can be read here"))
        } else {
            Ok(lines)
        }
    }

    /// Before any line is read: the first few hundred kilobytes.
    pub(crate) fn sample(&self) -> impl Iterator<Item = &str> + Clone {
        self.text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty())
    }

    /// Decodes one more chunk, unless the input has ended.
    fn fill(&mut self) -> Result<bool> {
        let Some(decoder) = &mut self.decoder else { return Ok(false) };
        self.cancel.check()?;
        self.chunk.clear();
        self.reader.by_ref().take(CHUNK_BYTES as u64).read_to_end(&mut self.chunk).map_err(|cause| {
            let is_cut = cause.kind() == io::ErrorKind::UnexpectedEof;
            let cause = if is_cut { io::Error::new(cause.kind(), "the gzip file is cut short") } else { cause };
            Error::Io { place: self.name.clone(), cause }
        })?;
        let is_last = self.chunk.len() < CHUNK_BYTES;
        self.text.drain(..std::mem::take(&mut self.next));
        self.text.reserve(decoder.max_utf8_buffer_length(self.chunk.len()).unwrap_or(0));
        let start = self.text.len();
        let _ = decoder.decode_to_string(&self.chunk, &mut self.text, is_last);
        // Text that was pasted from the web has no-break spaces where people see spaces.
        if self.text[start..].contains('\u{a0}') {
            self.text.replace_range(start.., &self.text[start..].replace('\u{a0}', " "));
        }
        self.decoder.take_if(|_| is_last);
        self.unpacked_bytes += self.chunk.len() as u64;
        check_size(&self.name, self.packed_bytes.load(Relaxed), self.unpacked_bytes, self.byte_limit).map(|()| true)
    }

    /// Moves to the next line, if there is one.
    #[inline]
    pub(crate) fn advance(&mut self) -> Result<bool> {
        let mut searched = 0;
        loop {
            let rest = &self.text.as_bytes()[self.next..];
            let end = memchr::memchr2(b'\n', b'\r', &rest[searched..]).map(|offset| searched + offset);
            // A carriage return at the very end may yet be followed by a line feed.
            if end.is_some_and(|end| end + 1 < rest.len()) || self.decoder.is_none() {
                let end = end.unwrap_or(rest.len());
                let length = (end + 1 + usize::from(rest[end..].starts_with(b"\r\n"))).min(rest.len());
                (self.line, self.next) = (self.next..self.next + end, self.next + length);
                self.number += 1;
                return Ok(length > 0);
            }
            searched = rest.len().saturating_sub(1);
            if searched > limits::LINE_BYTES {
                let limit = format!("{} MiB in one line", limits::LINE_BYTES >> 20);
                return Err(Error::Limit { place: self.place(self.number + 1), limit });
            }
            self.fill()?;
        }
    }

    /// The current line, without its end.
    #[inline]
    pub(crate) fn line(&self) -> &str {
        &self.text[self.line.clone()]
    }

    /// The current line's number, from 1.
    pub(crate) fn number(&self) -> u64 {
        self.number
    }

    pub(crate) fn place(&self, line: u64) -> String {
        format!("{}, line {line}", self.name)
    }

    /// An error about the file as a whole.
    pub(crate) fn error(&self, reason: impl Into<String>) -> Error {
        Error::content(&self.name, reason)
    }
}

pub(super) fn check_size(name: &str, packed: u64, unpacked: u64, byte_limit: u64) -> Result<()> {
    let limit = if unpacked > byte_limit {
        format!("{} MiB unpacked", byte_limit >> 20)
    } else if unpacked > limits::EXPANSION_GRACE_BYTES.max(packed * limits::EXPANSION) {
        format!("{} times its packed size", limits::EXPANSION)
    } else {
        return Ok(());
    };
    Err(Error::Limit { place: name.to_owned(), limit })
}
