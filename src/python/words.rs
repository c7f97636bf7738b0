//! The binding of the counts of words. `snugjson._pure.scan.words` documents each function.

use pyo3::prelude::*;

use crate::scan::words;

#[pyclass]
pub struct WordCounts(words::WordCounts);

#[pymethods]
impl WordCounts {
    #[new]
    fn new() -> Self {
        Self(words::WordCounts::default())
    }

    fn add(&mut self, text: &[u8], is_json: bool) {
        self.0.add(text, is_json);
    }

    fn take(&mut self, text: &[u8]) -> bool {
        self.0.take(text)
    }
}
