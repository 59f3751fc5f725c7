//! Writes `NAME.js` and `NAME_bg.wasm` for a compiled module: `bitlathe-wasm-bindgen IN.wasm FOLDER NAME`.
//!
//! The wasm-bindgen command must be of exactly the version that the module was built with. Here, the lock file sees to it.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [module, folder, name] = &arguments[..] else { bail!("usage: bitlathe-wasm-bindgen IN.wasm FOLDER NAME") };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name(&name.to_string_lossy()).web(true)?.omit_default_module_path(true);
    bindgen.typescript(false).remove_name_section(true).remove_producers_section(true).generate(folder)
}
