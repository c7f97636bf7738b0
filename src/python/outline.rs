//! The binding of a request's outline. `snugjson._pure.scan.outline` documents each function.

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyList, PyString};

use super::{bytes, guarded};
use crate::scan::outline::{self, Fault, Node, Opaque};
use crate::scan::string::quote;

/// Outlining and decoding are about this many times quicker a byte than compacting.
const SPEEDUP: usize = 8;
/// A longer integer is read as a float, as its digits could take quadratic time.
const MAX_INTEGER_CHARS: usize = 20;

impl From<Fault> for PyErr {
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::NotJson => PyValueError::new_err("the body is not JSON"),
            Fault::OutOfMemory => PyMemoryError::new_err(()),
        }
    }
}

#[pyclass(frozen)]
pub struct Outline {
    body: Py<PyBytes>,
    nodes: outline::Outline,
}

#[pymethods]
impl Outline {
    #[new]
    fn new(body: Bound<'_, PyBytes>, opaque_keys: Vec<String>, depth: usize) -> PyResult<Self> {
        let (text, opaque) = (body.as_bytes(), Opaque { keys: &opaque_keys, depth });
        let work = || Ok(outline::Outline::new(text, opaque));
        let nodes = guarded(body.py(), text.len() / SPEEDUP, work)??;
        Ok(Self { body: body.unbind(), nodes })
    }

    fn value<'py>(
        &self,
        span: Bound<'py, PyAny>,
        longest_string: usize,
        start: Option<usize>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let index = start.map_or(Ok(0), |start| self.index_at(start))?;
        self.builder(span, longest_string, 0).value(index)
    }

    fn items<'py>(
        &self,
        span: Bound<'py, PyAny>,
        longest_string: usize,
        start: usize,
        indexes: (usize, usize),
        shortest_item: usize,
    ) -> PyResult<Bound<'py, PyList>> {
        let items = self.nodes.children(self.index_at(start)?).take(indexes.1).skip(indexes.0);
        self.builder(span, longest_string, shortest_item).list(items)
    }

    fn ends(&self, start: usize) -> PyResult<Vec<usize>> {
        let items = self.nodes.children(self.index_at(start)?);
        Ok(items.map(|index| self.nodes.node(index).end).collect())
    }

    fn count_to_last_longer(&self, start: usize, size: usize) -> PyResult<usize> {
        let items = self.nodes.children(self.index_at(start)?).map(|index| self.nodes.node(index));
        let longer = items.enumerate().filter(|(_, item)| item.end - item.start > size);
        Ok(longer.last().map_or(0, |(position, _)| position + 1))
    }

    fn has(&self, py: Python<'_>, text: &[u8], start: usize, end: usize) -> bool {
        memchr::memmem::find(&self.body.as_bytes(py)[start..end], text).is_some()
    }

    fn members<'py>(&self, py: Python<'py>, start: Option<usize>) -> PyResult<Bound<'py, PyDict>> {
        let text = self.body.as_bytes(py);
        let start = start.unwrap_or(self.nodes.node(0).start);
        let opened;
        let (nodes, parent) = match self.nodes.index_at(start) {
            Some(index) if !self.nodes.node(index).is_opaque => (&self.nodes, index),
            _ => {
                opened = outline::Outline::of_value(text, start, Opaque { keys: &[], depth: 1 })?;
                (&opened, 0)
            }
        };
        let members = PyDict::new(py);
        let mut children = nodes.children(parent).map(|index| nodes.node(index));
        while let Some(child) = children.next() {
            if text[start] == b'[' {
                members.set_item(members.len(), (child.start, child.end))?;
            } else if let Some(value) = children.next() {
                members.set_item(string(py, text, child)?, (value.start, value.end))?;
            }
        }
        Ok(members)
    }

    fn decode<'py>(
        &self,
        py: Python<'py>,
        start: usize,
        end: usize,
    ) -> PyResult<Bound<'py, PyBytes>> {
        let text = self.body.as_bytes(py);
        let decoded = guarded(py, end.saturating_sub(start) / SPEEDUP, || {
            let value = &text[start..end];
            Ok(if value[0] == b'"' { outline::unescape(value) } else { outline::minify(value) })
        })??;
        bytes(py, &decoded)
    }

    #[staticmethod]
    fn encode<'py>(py: Python<'py>, text: &[u8]) -> PyResult<Bound<'py, PyBytes>> {
        bytes(py, &quote(text))
    }
}

impl Outline {
    fn index_at(&self, start: usize) -> PyResult<usize> {
        self.nodes.index_at(start).ok_or_else(|| PyValueError::new_err("no value starts there"))
    }

    fn builder<'a, 'py: 'a>(
        &'a self,
        span: Bound<'py, PyAny>,
        longest_string: usize,
        shortest_item: usize,
    ) -> Builder<'a, 'py> {
        let text = self.body.as_bytes(span.py());
        Builder { text, nodes: &self.nodes, span, longest_string, shortest_item }
    }
}

/// Makes Python values of nodes.
struct Builder<'a, 'py> {
    text: &'a [u8],
    nodes: &'a outline::Outline,
    span: Bound<'py, PyAny>,
    longest_string: usize,
    shortest_item: usize,
}

impl<'py> Builder<'_, 'py> {
    fn value(&self, index: usize) -> PyResult<Bound<'py, PyAny>> {
        let (py, node) = (self.span.py(), self.nodes.node(index));
        let first = self.text[node.start];
        if node.is_opaque || (first == b'"' && node.end - node.start > self.longest_string) {
            return self.span.call1((node.start, node.end));
        }
        match first {
            b'{' => Ok(self.object(index)?.into_any()),
            b'[' => Ok(self.list(self.nodes.children(index))?.into_any()),
            b'"' => Ok(string(py, self.text, node)?.into_any()),
            b't' | b'f' => (first == b't').into_bound_py_any(py),
            b'n' => Ok(py.None().into_bound(py)),
            _ => number(py, &String::from_utf8_lossy(&self.text[node.start..node.end])),
        }
    }

    fn object(&self, index: usize) -> PyResult<Bound<'py, PyDict>> {
        let py = self.span.py();
        let (object, mut children) = (PyDict::new(py), self.nodes.children(index));
        while let (Some(key), Some(value)) = (children.next(), children.next()) {
            object.set_item(string(py, self.text, self.nodes.node(key))?, self.value(value)?)?;
        }
        Ok(object)
    }

    fn list(&self, items: impl Iterator<Item = usize>) -> PyResult<Bound<'py, PyList>> {
        let list = PyList::empty(self.span.py());
        for item in items {
            let Node { start, end, .. } = self.nodes.node(item);
            if end - start >= self.shortest_item || self.text[start] != b'{' {
                list.append(self.value(item)?)?;
            }
        }
        Ok(list)
    }
}

fn string<'py>(py: Python<'py>, text: &[u8], node: Node) -> PyResult<Bound<'py, PyString>> {
    let quoted = &text[node.start..node.end];
    let unescaped;
    let utf8 = if quoted.contains(&b'\\') {
        unescaped = outline::unescape(quoted)?;
        &unescaped
    } else {
        &quoted[1..quoted.len() - 1]
    };
    PyString::from_bytes(py, utf8).or_else(|_| {
        let encoded = bytes(py, utf8)?;
        PyString::from_encoded_object(&encoded, Some(c"utf-8"), Some(c"surrogatepass"))
    })
}

fn number<'py>(py: Python<'py>, text: &str) -> PyResult<Bound<'py, PyAny>> {
    match text.parse::<i128>() {
        Ok(integer) if text.len() <= MAX_INTEGER_CHARS => integer.into_bound_py_any(py),
        _ => text.parse::<f64>()?.into_bound_py_any(py),
    }
}
