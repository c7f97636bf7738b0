//! The binding. It converts arguments and errors; the Python layer has validated them already.

#![allow(clippy::needless_pass_by_value, reason = "PyO3 extracts arguments by value")]

mod column;
mod digest;
mod outline;
mod words;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use pyo3::exceptions::{PyMemoryError, PyOSError, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBytes, PyList, PyString, PyType};

use crate::measure::{Meter, Unit, Vocabulary};
use crate::{Error, Intent, Kind, Layout, Listing, Mode, Options, Outcome, Step, Wording};
use column::Column;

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
    cleans_logs: bool,
}

#[derive(FromPyObject)]
struct Query {
    question: String,
    arguments: String,
    applied: String,
    intent: Intent,
}

impl Query {
    fn wording(&self) -> Wording<'_> {
        let Self { question, arguments, applied, intent } = self;
        Wording { question, arguments, applied, intent: Some(intent) }
    }
}

#[derive(FromPyObject)]
struct Request {
    offset: usize,
    query: String,
    limit: Option<usize>,
    total: usize,
    positions: Vec<u32>,
    fields: Vec<Vec<Step>>,
    shows_more: bool,
    note: String,
}

/// A step of `snugjson._records.Steps`.
impl FromPyObject<'_, '_> for Step {
    type Error = PyErr;

    fn extract(step: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        if step.is_instance_of::<PyString>() {
            return step.extract().map(Self::Key);
        }
        Ok(step.extract::<Option<usize>>()?.map_or(Self::Each, Self::Position))
    }
}

pyo3::import_exception!(snugjson._records, NoPageError);

/// A `snugjson._records.Answer`.
type Answer<'py> = Bound<'py, PyAny>;

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        match &error {
            Error::TooLarge => PyValueError::new_err(error.to_string()),
            Error::Spool(cause) => {
                PyOSError::new_err((cause.raw_os_error().unwrap_or(0), error.to_string()))
            }
            Error::OutOfMemory => PyMemoryError::new_err(error.to_string()),
            Error::NoPage(_) => NoPageError::new_err(error.to_string()),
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

/// A `bytes`. `PyBytes::new` would panic where this raises `MemoryError`.
fn bytes<'py>(py: Python<'py>, contents: &[u8]) -> PyResult<Bound<'py, PyBytes>> {
    PyBytes::new_with(py, contents.len(), |room| {
        room.copy_from_slice(contents);
        Ok(())
    })
}

/// `output` in the type of `input`.
fn like<'py>(input: &Bound<'py, PyAny>, output: &[u8]) -> PyResult<Bound<'py, PyAny>> {
    if input.is_instance_of::<PyBytes>() {
        return Ok(bytes(input.py(), output)?.into_any());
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

/// What a path leads to in a text. All but `is_text`, `is_collection` and `text` are only for JSON.
#[pyclass(frozen)]
struct Target(crate::Target);

#[pymethods]
impl Target {
    #[new]
    fn new(text: &Bound<'_, PyAny>, path: Option<&str>, wants_items: bool) -> PyResult<Self> {
        let input = borrow(text)?;
        guarded(text.py(), input.len(), || crate::Target::open(input, path, wants_items)).map(Self)
    }

    #[getter]
    fn is_text(&self) -> bool {
        matches!(self.0, crate::Target::Text(_))
    }

    #[getter]
    fn is_collection(&self) -> bool {
        matches!(&self.0, crate::Target::Json(listing) if listing.is_collection())
    }

    #[getter]
    fn is_keyed(&self) -> PyResult<bool> {
        Ok(self.listing()?.is_keyed())
    }

    #[getter]
    fn count(&self) -> PyResult<usize> {
        Ok(self.listing()?.count())
    }

    #[getter]
    fn pointer(&self) -> PyResult<&str> {
        Ok(&self.listing()?.pointer)
    }

    fn fields<'py>(&self, py: Python<'py>, of_items: bool) -> PyResult<Bound<'py, PyList>> {
        let (listing, nodes) = (self.listing()?, PyList::empty(py));
        for node in guarded(py, self.0.text().len(), || Ok(listing.fields(of_items)))? {
            let key = PyString::from_bytes(py, node.key)?;
            nodes.append((node.parent, key, node.longest_list, node.is_paired))?;
        }
        Ok(nodes)
    }

    fn text<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyString>> {
        PyString::from_bytes(py, self.0.text())
    }

    fn headings(&self, py: Python<'_>) -> PyResult<(Vec<String>, bool)> {
        let listing = self.listing()?;
        guarded(py, self.0.text().len(), || Ok(listing.headings()))
    }

    fn beside_main<'py>(&self, py: Python<'py>) -> PyResult<(String, Bound<'py, PyList>)> {
        let (listing, values) = (self.listing()?, PyList::empty(py));
        let (main, found) = guarded(py, self.0.text().len(), || listing.beside_main())?;
        for (pointer, text) in found {
            values.append((pointer, PyString::from_bytes(py, text)?))?;
        }
        Ok((main, values))
    }

    fn total_rows(&self, py: Python<'_>) -> PyResult<Vec<u32>> {
        let listing = self.listing()?;
        guarded(py, self.0.text().len(), || Ok(listing.total_rows()))
    }

    fn column(
        this: Bound<'_, Self>,
        key: &str,
        within: Vec<Step>,
        paths: Option<Vec<Vec<Step>>>,
        skipped: Vec<u32>,
    ) -> PyResult<Column> {
        let (listing, length) = (this.get().listing()?, this.get().0.text().len());
        let read = || listing.column(key, &within, paths.as_deref(), &skipped);
        Ok(Column { values: guarded(this.py(), length, read)?, target: this.unbind() })
    }

    fn find(
        &self,
        py: Python<'_>,
        ids: Vec<String>,
        query: &str,
    ) -> PyResult<(Vec<u32>, usize, String)> {
        let listing = self.listing()?;
        let found = guarded(py, self.0.text().len(), || listing.find(&ids, query))?;
        Ok((found.positions, found.best, found.note))
    }

    fn limited_to(&self, py: Python<'_>, paths: Vec<Vec<Step>>) -> PyResult<Self> {
        let listing = self.listing()?;
        let limited = guarded(py, self.0.text().len(), || listing.limited_to(&paths))?;
        Ok(Self(crate::Target::Json(Box::new(limited))))
    }
}

impl Target {
    fn listing(&self) -> PyResult<&Listing> {
        match &self.0 {
            crate::Target::Json(listing) => Ok(listing),
            crate::Target::Text(_) => Err(PyValueError::new_err("a text has no items")),
        }
    }
}

/// One set of options.
#[pyclass(frozen)]
struct Engine(Options);

#[pymethods]
impl Engine {
    #[new]
    fn new(settings: Settings) -> PyResult<Self> {
        let Settings { budget, unit, layout, keep, drop, hint, cleans_logs, .. } = settings;
        let unit = match settings.vocabulary_path {
            Some(path) => Unit::Tokens(vocabulary(path)?),
            None if unit == "chars" => Unit::Chars,
            None => Unit::Bytes,
        };
        let layout = if layout == "objects" { Layout::Objects } else { Layout::Auto };
        let related_share = settings.related_thousandths;
        Ok(Self(Options { budget, unit, layout, related_share, keep, drop, hint, cleans_logs }))
    }

    fn size(&self, text: &Bound<'_, PyAny>) -> PyResult<usize> {
        let input = borrow(text)?;
        // Counting is several times slower a byte than compacting.
        guarded(text.py(), input.len() * 4, || {
            let repaired = crate::scan::repair(input, None)?;
            Ok(Meter::new(self.0.unit).size(repaired.as_deref().unwrap_or(input)))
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

    fn page<'py>(
        &self,
        py: Python<'py>,
        target: &Target,
        request: Request,
    ) -> PyResult<Bound<'py, PyString>> {
        let Request { offset, limit, total, shows_more, .. } = request;
        let Request { query, positions, fields, note, .. } = &request;
        let request =
            crate::Request { offset, query, limit, total, positions, fields, shows_more, note };
        PyString::from_bytes(
            py,
            &guarded(py, target.0.text().len(), || target.0.page(request, &self.0))?,
        )
    }
}

#[pyfunction]
fn skip_widths(count: usize) -> usize {
    crate::skip_widths(count)
}

#[pymodule(name = "_native")]
mod native {
    #[pymodule_export]
    use super::{
        Column, Engine, Spool, Target, digest::Prefixes, digest::digest, outline::Outline,
        skip_widths, words::WordCounts,
    };
}
