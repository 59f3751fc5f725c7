//! Links a kernel with what it needs from a library: `link-kernel KERNEL LIBRARY OUT`.

use std::error::Error;
use std::{env, fs};

use bitlathe::{Input, Job, Library};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [kernel, library, out] = &arguments[..] else { return Err("usage: link-kernel KERNEL LIBRARY OUT".into()) };

    let library = Library::open(Input::new(library, fs::read(library)?))?;
    let kernel = Input::new(kernel, fs::read(kernel)?);
    let linked = Job::new().keep_kernels(true).no_undefined(true).link([kernel], [&library])?;
    fs::write(out, linked.to_bitcode()?)?;

    for warning in &linked.warnings {
        eprintln!("warning: {warning}");
    }
    Ok(())
}
