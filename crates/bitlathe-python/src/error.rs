//! Refusals as Python exceptions.

use std::error::Error as _;
use std::iter::successors;

use bitlathe::{Error, printable};
use pyo3::prelude::*;
use pyo3::types::PyDict;

/// Runs `work` without the GIL, and raises its refusal as a `bitlathe.Error`.
pub(crate) fn detached<T: Send>(py: Python<'_>, work: impl FnOnce() -> Result<T, Error> + Send) -> PyResult<T> {
    py.detach(work).map_err(|error| to_exception(py, &error))
}

pub(crate) fn to_exception(py: Python<'_>, error: &Error) -> PyErr {
    let build = || {
        let fields = PyDict::new(py);
        fields.set_item("kind", error.kind().name())?;
        fields.set_item("file", error.file())?;
        fields.set_item("bit_offset", error.bit_offset())?;
        fields.set_item("line", error.line())?;
        fields.set_item("column", error.column())?;
        fields.set_item("symbols", error.symbols().map(printable).collect::<Vec<_>>())?;
        let sources = successors(error.source(), |&cause| cause.source());
        fields.set_item("sources", sources.map(ToString::to_string).collect::<Vec<_>>())?;
        py.import("bitlathe._errors")?.getattr("Error")?.call((error.to_string(),), Some(&fields))
    };
    build().map_or_else(|failure| failure, PyErr::from_value)
}
