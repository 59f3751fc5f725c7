//! Jobs and libraries.

use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;

use bitlathe::{Input, Job, Library};
use wasm_bindgen::prelude::*;

use crate::module::ModuleHandle;
use crate::refusal::Result;

/// One link, rewrite or opening of a library, put together call by call.
#[wasm_bindgen]
#[derive(Default)]
pub struct JobHandle {
    pub(crate) job: Job,
    inputs: Vec<Input<'static>>,
    libraries: Vec<Rc<Library<'static>>>,
}

#[wasm_bindgen]
impl JobHandle {
    /// A job without options or inputs.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets an option by the name of its flag.
    pub fn option(&mut self, name: &str, value: &str) -> Result<()> {
        self.job = core::mem::take(&mut self.job).option(name, value)?;
        Ok(())
    }

    /// Adds an input for [`Self::link`].
    pub fn input(&mut self, name: String, bytes: Vec<u8>) {
        self.inputs.push(Input::new(name, bytes));
    }

    /// Adds an input whose definitions replace earlier ones.
    pub fn overriding_input(&mut self, name: String, bytes: Vec<u8>) {
        self.inputs.push(Input::new(name, bytes).overriding());
    }

    /// Adds a library for [`Self::link`].
    pub fn library(&mut self, library: &LibraryHandle) {
        self.libraries.push(library.0.clone());
    }

    /// Opens a library.
    pub fn open(&self, name: String, bytes: Vec<u8>) -> Result<LibraryHandle> {
        Ok(LibraryHandle(self.job.open_library(Input::new(name, bytes))?.into()))
    }

    /// Opens an archive, whose members are taken whole.
    pub fn open_archive(&self, name: String, bytes: Vec<u8>) -> Result<LibraryHandle> {
        Ok(LibraryHandle(self.job.open_archive(Input::new(name, bytes))?.into()))
    }

    /// Links what was added.
    pub fn link(&mut self) -> Result<ModuleHandle> {
        let link = if cfg!(feature = "full") { Job::link } else { Job::link_only };
        Ok(ModuleHandle(link(&self.job, self.inputs.drain(..), self.libraries.iter().map(Rc::as_ref))?))
    }
}

#[cfg(feature = "full")]
#[wasm_bindgen]
impl JobHandle {
    /// Reads one input, and neither rewrites nor verifies it.
    pub fn read(&self, name: String, bytes: Vec<u8>) -> Result<ModuleHandle> {
        Ok(ModuleHandle(self.job.read(Input::new(name, bytes))?))
    }

    /// Reads one input and applies the options.
    pub fn rewrite(&self, name: String, bytes: Vec<u8>) -> Result<ModuleHandle> {
        Ok(ModuleHandle(self.job.rewrite(Input::new(name, bytes))?))
    }
}

/// An opened library.
#[wasm_bindgen]
pub struct LibraryHandle(Rc<Library<'static>>);
