//! The binding. It converts arguments and errors; the Python layer has validated them already.

#![allow(clippy::needless_pass_by_value, reason = "PyO3 extracts arguments by value")]

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use pyo3::exceptions::{PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBytes, PyString, PyType};

use crate::measure::{Meter, Unit, Vocabulary};
use crate::{Error, Kind, Layout, Mode, Options, Outcome, Wording};

/// Inputs from this size on take about half a millisecond, which repays releasing the GIL.
/// Beside a busy thread, getting it back can take ten times as long.
const LONG_CALL: usize = 512 << 10;

/// The fields of `snugjson._records.Settings`. The next two records mirror theirs likewise.
#[derive(FromPyObject)]
struct Settings {
    budget: usize,
    unit: String,
    vocabulary_path: Option<PathBuf>,
    layout: String,
    related_thousandths: u16,
    keep: Vec<String>,
    drop: Vec<String>,
    hint: Option<String>,
}

#[derive(FromPyObject)]
struct Query {
    question: String,
    arguments: String,
    applied: String,
}

impl Query {
    fn wording(&self) -> Wording<'_> {
        Wording { question: &self.question, arguments: &self.arguments, applied: &self.applied }
    }
}

#[derive(FromPyObject)]
struct Request {
    path: Option<String>,
    ids: Vec<String>,
    fields: Vec<String>,
    query: Query,
    offset: usize,
}

/// A `snugjson._records.Answer`.
type Answer<'py> = Bound<'py, PyAny>;

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        match &error {
            Error::TooLarge => PyValueError::new_err(error.to_string()),
            Error::Spool(cause) => {
                PyOSError::new_err((cause.raw_os_error().unwrap_or(0), error.to_string()))
            }
        }
    }
}

/// Runs `work`, without the GIL if `length` makes it long. A panic becomes an ordinary exception,
/// since `except Exception` would miss the one that `PyO3` raises.
fn guarded<T: Send>(
    py: Python<'_>,
    length: usize,
    work: impl FnOnce() -> Result<T, Error> + Send,
) -> PyResult<T> {
    let work = || catch_unwind(AssertUnwindSafe(work));
    match if length >= LONG_CALL { py.detach(work) } else { work() } {
        Ok(result) => Ok(result?),
        Err(cause) => {
            let message = cause
                .downcast_ref::<String>()
                .map(String::as_str)
                .or(cause.downcast_ref::<&str>().copied());
            Err(PyRuntimeError::new_err(format!(
                "snugjson has a bug: {}",
                message.unwrap_or("a panic")
            )))
        }
    }
}

/// The bytes of a `bytes`, or the UTF-8 of a `str`. A lone surrogate raises `UnicodeEncodeError`.
fn borrow<'a>(text: &'a Bound<'_, PyAny>) -> PyResult<&'a [u8]> {
    match text.cast::<PyBytes>() {
        Ok(bytes) => Ok(bytes.as_bytes()),
        Err(_) => Ok(text.cast::<PyString>()?.to_str()?.as_bytes()),
    }
}

/// `output` in the type of `input`.
fn like<'py>(input: &Bound<'py, PyAny>, output: &[u8]) -> PyResult<Bound<'py, PyAny>> {
    if input.is_instance_of::<PyBytes>() {
        return Ok(PyBytes::new(input.py(), output).into_any());
    }
    Ok(PyString::from_bytes(input.py(), output)?.into_any())
}

fn answer<'py>(
    input: &Bound<'py, PyAny>,
    length: usize,
    outcome: Outcome,
) -> PyResult<Answer<'py>> {
    static ANSWER: PyOnceLock<Py<PyType>> = PyOnceLock::new();
    let kind = match outcome.kind {
        Kind::Unchanged => "unchanged",
        Kind::Json => "json",
        Kind::JsonLines => "json_lines",
        Kind::Text => "text",
    };
    let text = outcome.text.map(|text| like(input, &text)).transpose()?;
    let Outcome { size, items_total, items_shown, reason, .. } = outcome;
    let record = ANSWER.import(input.py(), "snugjson._records", "Answer")?;
    record.call1((text, size, length, items_total, items_shown, kind, reason))
}

/// Each vocabulary is loaded once and kept. The lock is held only with the GIL, so never at a fork.
fn vocabulary(path: PathBuf) -> PyResult<&'static Vocabulary> {
    static LOADED: Mutex<Vec<(PathBuf, &'static Vocabulary)>> = Mutex::new(Vec::new());
    let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(&(_, vocabulary)) = loaded.iter().find(|(known, _)| *known == path) {
        return Ok(vocabulary);
    }
    let vocabulary = Box::leak(Box::new(Vocabulary::load(&path)?));
    loaded.push((path, vocabulary));
    Ok(vocabulary)
}

/// A stream on its way in.
#[pyclass]
struct Spool(Option<crate::Spool>);

#[pymethods]
impl Spool {
    #[new]
    fn new(folder: PathBuf) -> Self {
        Self(Some(crate::Spool::new(Some(&folder), 0)))
    }

    fn write(&mut self, py: Python<'_>, chunk: &[u8]) -> PyResult<()> {
        let spool = self.0.as_mut().ok_or_else(used_up)?;
        guarded(py, chunk.len(), || spool.write(chunk))
    }
}

fn used_up() -> PyErr {
    PyValueError::new_err("the spool was used already")
}

/// One set of options.
#[pyclass(frozen)]
struct Engine(Options);

#[pymethods]
impl Engine {
    #[new]
    fn new(settings: Settings) -> PyResult<Self> {
        let Settings { budget, unit, layout, keep, drop, hint, .. } = settings;
        let unit = match settings.vocabulary_path {
            Some(path) => Unit::Tokens(vocabulary(path)?),
            None if unit == "chars" => Unit::Chars,
            None => Unit::Bytes,
        };
        let layout = if layout == "objects" { Layout::Objects } else { Layout::Auto };
        let related_share = settings.related_thousandths;
        Ok(Self(Options { budget, unit, layout, related_share, keep, drop, hint }))
    }

    fn size(&self, text: &Bound<'_, PyAny>) -> PyResult<usize> {
        let input = borrow(text)?;
        // Counting is several times slower a byte than compacting.
        guarded(text.py(), input.len() * 4, || {
            Ok(Meter::new(self.0.unit).size(String::from_utf8_lossy(input).as_bytes()))
        })
    }

    fn compact<'py>(
        &self,
        text: &Bound<'py, PyAny>,
        query: Query,
        as_text: bool,
    ) -> PyResult<Answer<'py>> {
        let (input, mode) = (borrow(text)?, if as_text { Mode::Text } else { Mode::Auto });
        let outcome = guarded(text.py(), input.len(), || {
            crate::compact(input, query.wording(), mode, &self.0)
        })?;
        answer(text, input.len(), outcome)
    }

    fn compact_many<'py>(
        &self,
        py: Python<'py>,
        texts: Vec<Bound<'py, PyAny>>,
        queries: Vec<Query>,
        threads: usize,
    ) -> PyResult<Vec<Answer<'py>>> {
        let pairs =
            texts.iter().zip(&queries).map(|(text, query)| Ok((borrow(text)?, query.wording())));
        let calls = pairs.collect::<PyResult<Vec<_>>>()?;
        let outcomes = guarded(py, LONG_CALL, || crate::compact_many(&calls, &self.0, threads))?;
        let answers = texts.iter().zip(&calls).zip(outcomes);
        answers.map(|((text, (input, _)), outcome)| answer(text, input.len(), outcome)).collect()
    }

    fn compact_spool<'py>(
        &self,
        py: Python<'py>,
        spool: &mut Spool,
        query: Query,
    ) -> PyResult<Answer<'py>> {
        let spool = spool.0.take().ok_or_else(used_up)?;
        let length = spool.len();
        let outcome =
            guarded(py, length, || crate::compact_spool(spool, query.wording(), &self.0))?;
        answer(PyBytes::new(py, b"").as_any(), length, outcome)
    }

    fn expand<'py>(
        &self,
        text: &Bound<'py, PyAny>,
        request: Request,
    ) -> PyResult<Bound<'py, PyAny>> {
        let Request { path, ids, fields, query, offset } = &request;
        let (input, path, offset) = (borrow(text)?, path.as_deref(), *offset);
        let request = crate::Request { path, ids, fields, query: &query.question, offset };
        like(text, &guarded(text.py(), input.len(), || crate::expand(input, request, &self.0))?)
    }
}

/// The offsets of a valid JSON document's marks, packed as native 64-bit integers.
#[pyfunction]
fn marks<'py>(py: Python<'py>, document: &[u8]) -> PyResult<Bound<'py, PyBytes>> {
    // This is several times quicker a byte than compacting.
    let offsets = guarded(py, document.len() / 8, || Ok(crate::scan::marks::marks(document)))?;
    let packed: Vec<[u8; 8]> = offsets.into_iter().map(|at| (at as u64).to_ne_bytes()).collect();
    Ok(PyBytes::new(py, packed.as_flattened()))
}

#[pymodule(name = "_native")]
mod native {
    #[pymodule_export]
    use super::{Engine, Spool, marks};
}
