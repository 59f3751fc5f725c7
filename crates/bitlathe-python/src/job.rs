//! Jobs, their inputs and libraries, and running them.

use std::path::PathBuf;
use std::{fs, io};

use bitlathe::inspect::Detail;
use bitlathe::{Input, Job, Library, json};
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use crate::error::{detached, to_exception};
use crate::module::PyOutcome;

/// An input as the Python code passes it: a name, the bytes, and the folder of the file if it is one.
#[derive(FromPyObject)]
struct PyInput(String, PyBackedBytes, Option<PathBuf>);

/// Why the members of a thin archive could not be loaded.
enum MemberError {
    Refused(bitlathe::Error),
    Unreadable(io::Error),
}

impl From<bitlathe::Error> for MemberError {
    fn from(error: bitlathe::Error) -> Self {
        Self::Refused(error)
    }
}

impl PyInput {
    /// Only an input that came from a file may be a thin archive, whose members are other files.
    fn load(self, py: Python<'_>) -> PyResult<Input<'static>> {
        let Self(name, bytes, folder) = self;
        let input = Input::new(name, bytes);
        let Some(folder) = folder else { return Ok(input) };
        let read = |member: &str| {
            let path = folder.join(member);
            let named = |error: io::Error| io::Error::new(error.kind(), format!("{}: {error}", path.display()));
            Ok(Input::new(member, fs::read(&path).map_err(named).map_err(MemberError::Unreadable)?))
        };
        py.detach(|| input.load_members(read)).map_err(|error| match error {
            MemberError::Refused(error) => to_exception(py, &error),
            MemberError::Unreadable(error) => error.into(),
        })
    }
}

#[pyclass(frozen, name = "Library")]
pub(crate) struct PyLibrary(Library<'static>);

#[pyclass(frozen, name = "Job")]
pub(crate) struct PyJob(Job);

#[pymethods]
impl PyJob {
    #[new]
    fn new(py: Python<'_>, options: Vec<(String, String)>) -> PyResult<Self> {
        let job = options.iter().try_fold(Job::new(), |job, (name, value)| job.option(name, value));
        job.map(Self).map_err(|error| to_exception(py, &error))
    }

    fn open(&self, py: Python<'_>, input: PyInput, as_archive: bool) -> PyResult<PyLibrary> {
        let input = input.load(py)?;
        detached(py, || if as_archive { self.0.open_archive(input) } else { self.0.open_library(input) }).map(PyLibrary)
    }

    fn link(
        &self,
        py: Python<'_>,
        inputs: Vec<PyInput>,
        overrides: Vec<PyInput>,
        libraries: Vec<Py<PyLibrary>>,
    ) -> PyResult<PyOutcome> {
        let overrides = overrides.into_iter().map(|input| input.load(py).map(Input::overriding));
        let inputs: Vec<_> =
            inputs.into_iter().map(|input| input.load(py)).chain(overrides).collect::<PyResult<_>>()?;
        detached(py, || self.0.link(inputs, libraries.iter().map(|library| &library.get().0))).map(PyOutcome::new)
    }

    fn rewrite(&self, py: Python<'_>, input: PyInput) -> PyResult<PyOutcome> {
        let input = input.load(py)?;
        detached(py, || self.0.rewrite(input)).map(PyOutcome::new)
    }

    fn verify(&self, py: Python<'_>, input: PyInput) -> PyResult<()> {
        let input = input.load(py)?;
        detached(py, || self.0.check(input))
    }

    fn symbols(&self, py: Python<'_>, input: PyInput) -> PyResult<String> {
        let input = input.load(py)?;
        detached(py, || Ok(json::symbols(&self.0.symbols(input)?)))
    }

    fn dump(&self, py: Python<'_>, input: PyInput, records: bool) -> PyResult<String> {
        let input = input.load(py)?;
        detached(py, || self.0.dump_text(input, if records { Detail::Records } else { Detail::Summary }))
    }
}
