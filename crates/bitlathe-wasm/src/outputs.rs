//! What only the full build can make of a module: text, SPIR-V, launch data and single kernels.

use alloc::string::String;
use alloc::vec::Vec;

use bitlathe::{KernelChoice, json, name_shown_as};
use wasm_bindgen::prelude::*;

use crate::module::ModuleHandle;
use crate::refusal::Result;

#[wasm_bindgen]
impl ModuleHandle {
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

    /// The kernel of this name, standing alone.
    pub fn extract_named(&self, name: &str) -> Result<ModuleHandle> {
        Ok(Self(self.0.extract_kernel(KernelChoice::Name(name_shown_as(&self.0.module, name)))?))
    }

    /// The kernel at this index, standing alone.
    pub fn extract_at(&self, index: usize) -> Result<ModuleHandle> {
        Ok(Self(self.0.extract_kernel(KernelChoice::Index(index))?))
    }
}
