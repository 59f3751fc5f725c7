//! The data layout. An older back end refuses or replaces a newer layout string, so the module gets the older one.
//!
//! That can move the fields of a struct: before LLVM 18, x86 aligns `i128` to 8 bytes and not to 16. So each type whose
//! layout would change gets a `padded` twin, and `memory` uses the twin wherever the type describes memory. Values keep
//! their types, so that calls pass them as before.

mod memory;
mod padded;
mod strings;

use bitlathe_ir::datalayout::DataLayout;
use bitlathe_ir::{Limits, Module, Release};
use bitlathe_passes::{Result, Triple, older};

use crate::refusal::refusal;

/// `from` is the release that the module was written for.
pub(crate) fn lower(module: &mut Module, from: Release, limits: &Limits) -> Result<()> {
    let header = module.header();
    // A module that states no layout gets its target's from the back end.
    let is_implied = header.data_layout.is_empty() && Triple::of(module).is_any(&["x86_64"]);
    let stated = if is_implied { strings::X86_64 } else { &header.data_layout };
    let newer = older::data_layout_in(stated, &header.triple, from);
    // An item that the module states holds for it, even if the item was not yet usual in its release.
    let newer = if newer.len() < stated.len() { stated.to_vec() } else { newer };
    let older = strings::older_layout(module, &newer)?;
    if !is_implied {
        module.header_mut().data_layout.clone_from(&older);
    }
    if older == newer {
        return Ok(());
    }
    let parse = |text: &[u8]| DataLayout::parse(text).map_err(|fault| refusal(module, None, fault));
    let (newer, older) = (parse(&newer)?, parse(&older)?);
    match padded::PaddedTypes::of(module, newer, older) {
        Some(types) => memory::use_padded_types(module, types, limits),
        None => Ok(()),
    }
}
