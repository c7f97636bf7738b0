//! The ways in which a call can fail. Compacting never fails for its input's content.

use std::collections::TryReserveError;
use std::{fmt, io};

/// The largest input, in UTF-8 bytes. It lets every offset be a `u32`.
pub const MAX_INPUT_BYTES: usize = 1 << 31;

/// Why a call gave no answer.
#[derive(Debug)]
pub enum Error {
    /// The input is larger than [`MAX_INPUT_BYTES`].
    TooLarge,
    /// A stream's temporary file could not be written or mapped.
    Spool(io::Error),
    /// There was no memory for something about as large as the input.
    OutOfMemory,
    /// What was asked of a [`Target`](crate::Target) is not there. The message tells a model what
    /// to ask for instead.
    NoPage(String),
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TooLarge => out.write_str("the input is larger than the limit of 2 GiB"),
            Self::Spool(cause) => {
                write!(out, "cannot spool the input to a temporary file: {cause}")
            }
            Self::OutOfMemory => out.write_str("there is not enough memory for the input"),
            Self::NoPage(message) => out.write_str(message),
        }
    }
}

impl std::error::Error for Error {}

impl From<TryReserveError> for Error {
    fn from(_: TryReserveError) -> Self {
        Self::OutOfMemory
    }
}
