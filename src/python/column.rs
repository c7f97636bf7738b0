//! The binding of a column. `snugjson._pure.expand.column` documents each method.

use std::cmp::Ordering;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};

use super::{Target, guarded};
use crate::{Check, Error};

/// A value takes about as long as compacting this many bytes does.
const BYTES_PER_VALUE: usize = 32;

#[pyclass(frozen)]
pub struct Column {
    pub(super) target: Py<Target>,
    pub(super) values: crate::Column,
}

#[pymethods]
impl Column {
    #[getter]
    fn count(&self) -> usize {
        self.values.count()
    }

    #[getter]
    fn kind(&self) -> &str {
        self.values.kind()
    }

    #[getter]
    fn cause(&self) -> &str {
        self.values.cause()
    }

    fn texts<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        strings(py, self.values.values(self.text()))
    }

    fn sample<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        strings(py, self.values.sample(self.text()))
    }

    fn owners<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyList>> {
        let list = PyList::empty(py);
        self.values.owners().try_for_each(|owner| list.append(owner))?;
        Ok(list)
    }

    fn past_words(&self, py: Python<'_>) -> PyResult<Self> {
        Ok(self.with(py, self.run(py, || self.values.past_words(self.text()))?))
    }

    fn only(&self, py: Python<'_>, places: Vec<u32>) -> PyResult<Self> {
        Ok(self.with(py, guarded(py, 0, || self.values.only(&places))?))
    }

    fn of_items(&self, py: Python<'_>, positions: Vec<u32>) -> PyResult<Self> {
        Ok(self.with(py, self.run(py, || self.values.of_items(&positions))?))
    }

    fn near(&self, py: Python<'_>, other: &Self) -> PyResult<Self> {
        Ok(self.with(py, other.run(py, || self.values.near(&other.values))?))
    }

    fn passing(
        &self,
        py: Python<'_>,
        op: &str,
        operands: Vec<String>,
        takes_absent: bool,
        is_negated: bool,
    ) -> PyResult<Option<(Self, usize)>> {
        let check = match (op, &operands[..]) {
            ("known", _) => Check::IsKnown,
            ("=", _) => Check::OneOf(&operands, takes_absent),
            ("has", [part]) => Check::Contains(part),
            ("<" | "<=", [limit]) => Check::Beyond(limit, Ordering::Less, op == "<="),
            (">" | ">=", [limit]) => Check::Beyond(limit, Ordering::Greater, op == ">="),
            _ => return Err(PyValueError::new_err("there is no such op")),
        };
        let passed = self.run(py, || self.values.passing(self.text(), &check, is_negated))?;
        Ok(passed.map(|(values, unread)| (self.with(py, values), unread)))
    }

    fn ordered(
        &self,
        py: Python<'_>,
        most: usize,
        is_descending: bool,
    ) -> PyResult<(Vec<u32>, usize)> {
        self.run(py, || self.values.ordered(self.text(), most, is_descending))
    }

    fn summary(&self, py: Python<'_>) -> PyResult<(usize, usize, [Option<String>; 3])> {
        self.run(py, || Ok(self.values.summary(self.text())))
    }
}

impl Column {
    fn text(&self) -> &[u8] {
        self.target.get().0.text()
    }

    fn with(&self, py: Python<'_>, values: crate::Column) -> Self {
        Self { target: self.target.clone_ref(py), values }
    }

    fn run<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce() -> Result<T, Error> + Send,
    ) -> PyResult<T> {
        guarded(py, self.values.count() * BYTES_PER_VALUE, work)
    }
}

fn strings<'py, 'a>(
    py: Python<'py>,
    mut texts: impl Iterator<Item = &'a [u8]>,
) -> PyResult<Bound<'py, PyList>> {
    let list = PyList::empty(py);
    texts.try_for_each(|text| list.append(PyString::from_bytes(py, text)?))?;
    Ok(list)
}
