//! An append-only buffer that can overflow into an unnamed temporary file.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::ops::Deref;
use std::path::{Path, PathBuf};

use super::mapped::Mapped;
use crate::error::{Error, MAX_INPUT_BYTES};

/// What a spool with a folder holds in memory.
const IN_MEMORY: usize = 4 << 20;
/// A run of at most this many bytes is copied at a fixed width.
const SHORT_RUN: usize = 64;

/// Collects a stream, or a rewritten copy of one.
pub struct Spool {
    buffer: Vec<u8>,
    /// The buffer's length past which it grows or, with a folder, is written out. The buffer has
    /// room for that much, so that appending never allocates and so never aborts.
    limit: usize,
    folder: Option<PathBuf>,
    file: Option<File>,
    written: usize,
    /// The first failed write or allocation. Appending stays infallible, which keeps the scanner's
    /// loop small: after a failure the bytes are only counted.
    failure: Option<Error>,
}

/// The contents of a finished [`Spool`].
pub enum Stored {
    Memory(Vec<u8>),
    File(Mapped),
}

impl Stored {
    pub fn into_vec(self) -> Result<Vec<u8>, Error> {
        match self {
            Self::Memory(bytes) => Ok(bytes),
            Self::File(mapped) => {
                let mut bytes = Vec::new();
                bytes.try_reserve_exact(mapped.bytes().len())?;
                bytes.extend_from_slice(mapped.bytes());
                Ok(bytes)
            }
        }
    }
}

impl Deref for Stored {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        match self {
            Self::Memory(bytes) => bytes,
            Self::File(mapped) => mapped.bytes(),
        }
    }
}

impl Spool {
    /// A spool for about `expected` bytes. With no `folder` it stays in memory.
    #[must_use]
    pub fn new(folder: Option<&Path>, expected: usize) -> Self {
        let mut spool = Self {
            buffer: Vec::new(),
            limit: 0,
            folder: folder.map(Path::to_owned),
            file: None,
            written: 0,
            failure: None,
        };
        spool.failure = spool.reserve(spool.most_in_memory().min(expected + SHORT_RUN)).err();
        spool
    }

    /// Appends one chunk of a stream.
    ///
    /// # Errors
    /// When the stream passes the size limit, or the disk is full.
    pub fn write(&mut self, chunk: &[u8]) -> Result<(), Error> {
        if self.len() + chunk.len() > MAX_INPUT_BYTES {
            return Err(Error::TooLarge);
        }
        self.push(chunk);
        self.failure.take().map_or(Ok(()), Err)
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.written + self.buffer.len()
    }

    #[inline]
    pub(crate) fn push(&mut self, bytes: &[u8]) {
        if self.buffer.len() + bytes.len() <= self.limit {
            self.buffer.extend_from_slice(bytes);
        } else {
            self.overflow(bytes);
        }
    }

    /// Appends `source[start..end]`. Short runs are copied at a fixed width, with no call.
    #[inline(always)]
    #[allow(clippy::inline_always, reason = "the scanner calls it at every run of white space")]
    pub(crate) fn push_run(&mut self, source: &[u8], start: usize, end: usize) {
        let length = self.buffer.len();
        match source[start..].first_chunk::<SHORT_RUN>() {
            Some(chunk) if end - start <= SHORT_RUN && length + SHORT_RUN <= self.limit => {
                self.buffer.extend_from_slice(chunk);
                self.buffer.truncate(length + end - start);
            }
            _ => self.push(&source[start..end]),
        }
    }

    pub(crate) fn truncate(&mut self, length: usize) {
        self.buffer.truncate(length.saturating_sub(self.written));
        self.written = self.written.min(length);
    }

    pub(crate) fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    pub(crate) fn finish(mut self) -> Result<Stored, Error> {
        if let Some(failure) = self.failure.take() {
            return Err(failure);
        }
        if self.written > 0 {
            self.write_out(&[]).map_err(Error::Spool)?;
            self.written += self.buffer.len();
        }
        match self.file {
            Some(file) if self.written > 0 => file
                .set_len(self.written as u64)
                .and_then(|()| Mapped::new(file))
                .map(Stored::File)
                .map_err(Error::Spool),
            _ => Ok(Stored::Memory(self.buffer)),
        }
    }

    fn most_in_memory(&self) -> usize {
        if self.folder.is_some() { IN_MEMORY } else { usize::MAX }
    }

    fn reserve(&mut self, more: usize) -> Result<(), Error> {
        self.buffer.try_reserve(more)?;
        self.limit = self.buffer.capacity().min(self.most_in_memory());
        Ok(())
    }

    /// Appends what the buffer has no room for.
    #[cold]
    fn overflow(&mut self, more: &[u8]) {
        if self.failure.is_none() {
            let stays_in_memory = self.buffer.len() + more.len() <= self.most_in_memory();
            self.failure = if stays_in_memory {
                self.reserve(more.len()).err()
            } else {
                self.write_out(more).err().map(Error::Spool)
            };
            if stays_in_memory && self.failure.is_none() {
                return self.buffer.extend_from_slice(more);
            }
        }
        self.written += self.buffer.len() + more.len();
        self.buffer.clear();
    }

    fn write_out(&mut self, more: &[u8]) -> io::Result<()> {
        let file = match (&mut self.file, &self.folder) {
            (Some(file), _) => file,
            (absent, Some(folder)) => absent.insert(tempfile::tempfile_in(folder)?),
            (None, None) => unreachable!("a spool with no folder has no limit"),
        };
        file.seek(SeekFrom::Start(self.written as u64))?;
        file.write_all(&self.buffer)?;
        // Small writes keep the kernel's folios small, and so what one page fault maps.
        more.chunks(IN_MEMORY).try_for_each(|chunk| file.write_all(chunk))
    }
}
