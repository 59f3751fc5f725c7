//! Opening a module: indexing it, and then settling its dialect.

use bitlathe_ir::{DebugForm, Dialect, Release};

use crate::budget::Budget;
use crate::container::ModuleLocation;
use crate::error::Result;
use crate::index::scan::scan;
use crate::index::tables::ModuleIndex;
use crate::infer::{release_of_intrinsics, release_of_records};
use crate::producer::release_named_by;

/// Indexes the module at `location` in `file`, and gives the index its dialect and the rest of its header.
pub(crate) fn open_module(file: &[u8], location: &ModuleLocation, budget: Budget) -> Result<ModuleIndex> {
    let stream = &file[location.stream.clone()];
    let opened = scan(stream, location, budget).and_then(|index| settle_dialect(index, stream, location));
    opened.map_err(|error| error.written_by(location.producer.as_deref()))
}

fn settle_dialect(mut index: ModuleIndex, stream: &[u8], location: &ModuleLocation) -> Result<ModuleIndex> {
    // Tools that write an older format, such as those for Metal and DXIL, still give their own LLVM as the producer.
    // So a release is not believed if it could not have written this file's pointers.
    let named = location.producer.as_deref().and_then(release_named_by).filter(|&named| index.pointers_suit(named));
    let release = match named {
        Some(release) => release,
        None => {
            index.prototype.set_dialect(dialect(&index, stream, release_of_records(stream, location, &index)?));
            release_of_intrinsics(stream, &index)
        }
    };
    index.prototype.set_dialect(dialect(&index, stream, release));
    let header = index.prototype.header_mut();
    header.producer.clone_from(&location.producer);
    header.release_is_inferred = named.is_none();
    header.wrapper_cpu = location.wrapper_cpu;
    Ok(index)
}

/// The dialect of `release`, with the forms of pointers and debug info that the file has.
fn dialect(index: &ModuleIndex, stream: &[u8], release: Release) -> Dialect {
    let usual = Dialect::new(release);
    let dialect = usual.with_pointers(index.pointers.unwrap_or(usual.pointers()));
    match usual.debug_form() == DebugForm::Records && declares_debug_intrinsics(index, stream) {
        true => dialect.with_debug_form(DebugForm::Intrinsics),
        false => dialect,
    }
}

fn declares_debug_intrinsics(index: &ModuleIndex, stream: &[u8]) -> bool {
    let names = index.names(stream);
    // Most names in a library are longer than that of any debug intrinsic, and their bytes need not be loaded.
    let mut short = index.globals.iter().filter(|global| global.name.len <= 24);
    short.any(|global| names.get(global.name).starts_with(b"llvm.dbg."))
}
