//! The WebAssembly inside the bitlathe npm package.
//!
//! Only `js/index.js` calls this, so it is shaped for the boundary: flat values and opaque handles. The package's
//! interface is `js/index.d.ts`.

use std::rc::Rc;

use bitlathe::ir::GlobalKind;
use bitlathe::{ErrorKind, Input, KernelChoice, Outcome, WarningKind, json, passes, printable};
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
}

impl<E: Into<bitlathe::Error>> From<E> for Refusal {
    fn from(error: E) -> Self {
        let error = error.into();
        let kind = match error.kind() {
            ErrorKind::InvalidArgument => "invalid-argument",
            ErrorKind::Unrecognized => "unrecognized",
            ErrorKind::Malformed => "malformed",
            ErrorKind::Syntax => "syntax",
            ErrorKind::Unsupported => "unsupported",
            ErrorKind::Limit(_) => "limit",
            ErrorKind::Invalid => "invalid",
            ErrorKind::Duplicate => "duplicate",
            ErrorKind::Conflict => "conflict",
            ErrorKind::Undefined => "undefined",
            ErrorKind::NotFound => "not-found",
            ErrorKind::Release => "release",
            _ => "other",
        };
        let (file, symbols) = (error.file().map(String::from), error.symbols().map(shown).collect());
        Self { kind: kind.into(), message: error.to_string(), file, symbols }
    }
}

fn shown(name: &[u8]) -> String {
    printable(name).into_owned()
}

/// One link, rewrite or opening of a library, put together call by call.
#[wasm_bindgen]
#[derive(Default)]
pub struct Job {
    job: bitlathe::Job,
    inputs: Vec<Input<'static>>,
    libraries: Vec<Rc<bitlathe::Library<'static>>>,
}

#[wasm_bindgen]
impl Job {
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
    pub fn library(&mut self, library: &Library) {
        self.libraries.push(library.0.clone());
    }

    /// Opens a library.
    pub fn open(&self, name: String, bytes: Vec<u8>) -> Result<Library> {
        Ok(Library(self.job.open_library(Input::new(name, bytes))?.into()))
    }

    /// Links what was added.
    pub fn link(&mut self) -> Result<Module> {
        Ok(Module(self.job.link(self.inputs.drain(..), self.libraries.iter().map(Rc::as_ref))?))
    }

    /// Reads one input and applies the options.
    pub fn rewrite(&self, name: String, bytes: Vec<u8>) -> Result<Module> {
        Ok(Module(self.job.rewrite(Input::new(name, bytes))?))
    }
}

/// An opened library.
#[wasm_bindgen]
pub struct Library(Rc<bitlathe::Library<'static>>);

/// What a job made.
#[wasm_bindgen]
pub struct Module(Outcome);

#[wasm_bindgen]
impl Module {
    /// The module as bitcode.
    pub fn bitcode(&self) -> Result<Vec<u8>> {
        Ok(self.0.to_bitcode()?)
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
        let kind = |kind| match kind {
            WarningKind::Architecture => "architecture",
            WarningKind::Target => "target",
            WarningKind::Call => "call",
            WarningKind::ModuleFlag => "module-flag",
            WarningKind::DebugInfo => "debug-info",
            WarningKind::UnusedName => "unused-name",
            WarningKind::Summary => "summary",
            WarningKind::Release => "release",
            _ => "other",
        };
        self.0.warnings.iter().map(|warning| format!("{} {warning}", kind(warning.kind()))).collect()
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
        // A name with control characters is known to JavaScript only as it is shown.
        let spelled = module.globals().map(|id| module.global_name(id)).find(|&it| printable(it) == name);
        let chain = passes::why(module, spelled.unwrap_or(name.as_bytes()))?;
        Ok(chain.into_iter().map(|id| shown(module.global_name(id))).collect())
    }

    /// The kernel of this name, standing alone.
    pub fn extract_named(&self, name: &str) -> Result<Module> {
        Ok(Module(self.0.extract_kernel(KernelChoice::Name(name.as_bytes()))?))
    }

    /// The kernel at this index, standing alone.
    pub fn extract_at(&self, index: usize) -> Result<Module> {
        Ok(Module(self.0.extract_kernel(KernelChoice::Index(index))?))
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
