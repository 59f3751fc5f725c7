//! The extension module inside the bitlathe package for Python.
//!
//! Only the Python code in `python/bitlathe/` calls this, so it deals in flat values and opaque handles, which
//! `_native.pyi` describes. Every call that does real work releases the GIL.

mod error;
mod job;
mod module;

use pyo3::pymodule;

#[pymodule]
mod _native {
    use std::ffi::OsString;

    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::job::{PyJob, PyLibrary};
    #[pymodule_export]
    use crate::module::PyOutcome;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pyfunction]
    fn demangle(symbol: &str) -> Option<String> {
        bitlathe::demangle(symbol.as_bytes())
    }

    #[pyfunction]
    fn run_command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
        py.detach(|| bitlathe_cli::run(&arguments))
    }
}
