//! The WebAssembly inside the bitlathe npm package.
//!
//! Only the files in `js/` call this, so it is shaped for the boundary: flat values, JSON and opaque handles. The
//! package's interface is `js/index.d.ts`. The crate is built twice, with and without the feature `full`.

#![no_std]

extern crate alloc;
// The workspace's checks also compile this crate for their own machine.
#[cfg(not(target_arch = "wasm32"))]
extern crate std;

#[cfg(feature = "full")]
pub mod graph;
#[cfg(feature = "full")]
pub mod inspect;
pub mod job;
pub mod module;
#[cfg(feature = "full")]
pub mod outputs;
pub mod refusal;
#[cfg(target_arch = "wasm32")]
mod runtime;

use alloc::string::String;

use wasm_bindgen::prelude::*;

/// Keys the hash tables. Only the first call counts.
#[wasm_bindgen]
pub fn set_hash_secret(secret: u64) {
    bitlathe::ir::set_hash_secret(secret);
}

fn shown(name: &[u8]) -> String {
    bitlathe::printable(name).into_owned()
}

fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("numbers, strings and lists always serialize")
}
