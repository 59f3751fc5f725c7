//! The WebAssembly inside the bitlathe npm package.
//!
//! Only `js/index.js` calls this, so it is shaped for the boundary: flat values and opaque handles. The package's
//! interface is `js/index.d.ts`.

use std::error::Error as _;
use std::iter::successors;
use std::rc::Rc;

use bitlathe::ir::GlobalKind;
use bitlathe::{Input, KernelChoice, Outcome, json, passes, printable};
use wasm_bindgen::prelude::*;

type Result<T> = std::result::Result<T, Refusal>;

/// An error on its way to JavaScript, which throws it as a `BitlatheError`.
#[wasm_bindgen(getter_with_clone)]
pub struct Refusal {
    /// A member of `ErrorKind` in `index.d.ts`.
    pub kind: String,
    /// The file, the place and the cause.
    pub message: String,
    /// The input at fault.
    pub file: Option<String>,
    /// The symbols at fault.
    pub symbols: Vec<String>,
    /// The place in bitcode. It is a float, because a 64-bit integer would reach JavaScript as a `BigInt`.
    pub bit_offset: Option<f64>,
    /// The line in IR text.
    pub line: Option<usize>,
    /// The column in that line.
    pub column: Option<usize>,
    /// The messages of the error's chain of sources, outermost first.
    pub sources: Vec<String>,
}

impl<E: Into<bitlathe::Error>> From<E> for Refusal {
    fn from(error: E) -> Self {
        let error = error.into();
        Self {
            kind: error.kind().name().into(),
            message: error.to_string(),
            file: error.file().map(String::from),
            symbols: error.symbols().map(shown).collect(),
            bit_offset: error.bit_offset().map(|offset| offset as f64),
            line: error.line(),
            column: error.column(),
            sources: successors(error.source(), |&cause| cause.source()).map(ToString::to_string).collect(),
        }
    }
}

fn shown(name: &[u8]) -> String {
    printable(name).into_owned()
}

/// One link, rewrite or opening of a library, put together call by call.
#[wasm_bindgen]
#[derive(Default)]
pub struct JobHandle {
    job: bitlathe::Job,
    inputs: Vec<Input<'static>>,
    libraries: Vec<Rc<bitlathe::Library<'static>>>,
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
        self.job = std::mem::take(&mut self.job).option(name, value)?;
        Ok(())
    }

    /// Adds an input for [`Self::link`].
    pub fn input(&mut self, name: String, bytes: Vec<u8>) {
        self.inputs.push(Input::new(name, bytes));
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
        Ok(ModuleHandle(self.job.link(self.inputs.drain(..), self.libraries.iter().map(Rc::as_ref))?))
    }

    /// Reads one input and applies the options.
    pub fn rewrite(&self, name: String, bytes: Vec<u8>) -> Result<ModuleHandle> {
        Ok(ModuleHandle(self.job.rewrite(Input::new(name, bytes))?))
    }
}

/// An opened library.
#[wasm_bindgen]
pub struct LibraryHandle(Rc<bitlathe::Library<'static>>);

/// What a job made.
#[wasm_bindgen]
pub struct ModuleHandle(Outcome);

#[wasm_bindgen]
impl ModuleHandle {
    /// The module as bitcode.
    pub fn bitcode(&self) -> Result<Vec<u8>> {
        Ok(self.0.to_bitcode()?)
    }

    /// The module as SPIR-V.
    pub fn spirv(&self) -> Result<Vec<u8>> {
        Ok(self.0.to_spirv()?)
    }

    /// The module as IR text.
    pub fn text(&self) -> Result<String> {
        Ok(self.0.to_text()?)
    }

    /// The kernels, as JSON.
    pub fn kernels(&self) -> Result<String> {
        Ok(json::kernels(&self.0.module, self.0.limits())?)
    }

    /// The report, as JSON.
    pub fn report(&self) -> String {
        json::report(&self.0.report)
    }

    /// For each warning: a member of `WarningKind` in `index.d.ts`, a space, and the message.
    pub fn warnings(&self) -> Vec<String> {
        self.0.warnings.iter().map(|warning| format!("{} {warning}", warning.kind().name())).collect()
    }

    /// A line for each global: its kind, `defined` or `declared`, and its name, with a space after the first two.
    pub fn globals(&self) -> Vec<String> {
        let module = &self.0.module;
        let line = |id| {
            let kind = match module.global(id).kind {
                GlobalKind::Function(_) => "function",
                GlobalKind::Variable(_) => "variable",
                GlobalKind::Alias(_) => "alias",
                _ => "ifunc",
            };
            let state = if module.is_declaration(id) { "declared" } else { "defined" };
            format!("{kind} {state} {}", printable(module.global_name(id)))
        };
        module.globals().map(line).collect()
    }

    /// The chain of references that keeps a global.
    pub fn why(&self, name: &str) -> Result<Vec<String>> {
        let module = &self.0.module;
        let chain = passes::why(module, bitlathe::name_shown_as(module, name))?;
        Ok(chain.into_iter().map(|id| shown(module.global_name(id))).collect())
    }

    /// The kernel of this name, standing alone.
    pub fn extract_named(&self, name: &str) -> Result<ModuleHandle> {
        Ok(ModuleHandle(self.0.extract_kernel(KernelChoice::Name(name.as_bytes()))?))
    }

    /// The kernel at this index, standing alone.
    pub fn extract_at(&self, index: usize) -> Result<ModuleHandle> {
        Ok(ModuleHandle(self.0.extract_kernel(KernelChoice::Index(index))?))
    }
}

/// Keys the hash tables. Only the first call counts.
#[wasm_bindgen]
pub fn set_hash_secret(secret: u64) {
    bitlathe::ir::set_hash_secret(secret);
}

/// The source spelling of a mangled name.
#[wasm_bindgen]
pub fn demangle(symbol: &str) -> Option<String> {
    bitlathe::demangle(symbol.as_bytes())
}
