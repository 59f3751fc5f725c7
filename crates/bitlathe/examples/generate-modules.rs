//! Writes generated modules, to test another tool with. `tools/check-generated` gives them to LLVM.
//!
//! `cargo run --features arbitrary --example generate-modules -- FOLDER FIRST_SEED COUNT` writes `SEED-RELEASE.bc`.

use std::path::Path;

use bitlathe::ir::generate::{GenerateOptions, from_seed};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [folder, first, count] = &std::env::args().skip(1).collect::<Vec<_>>()[..] else {
        return Err("usage: generate-modules FOLDER FIRST_SEED COUNT".into());
    };
    std::fs::create_dir_all(folder)?;
    for seed in (first.parse()?..=u64::MAX).take(count.parse()?) {
        let module = from_seed(seed, &GenerateOptions::default());
        let name = format!("{seed}-{}.bc", module.dialect().release());
        std::fs::write(Path::new(folder).join(name), bitlathe::write(&module)?)?;
    }
    Ok(())
}
