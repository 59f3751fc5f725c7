//! Upgrading a module within its own release, for printing.
//!
//! LLVM's reader converts old forms as it reads, so bitcode may keep them. Text may not: the parser of the same release
//! refuses most. They occur in a link of an older library, and in files from a snapshot between two releases.
//!
//! | File | Converts |
//! |---|---|
//! | `calls` | The labels of `callbr`, and the pointees that became `elementtype` |
//! | `expressions` | Constant expressions that the release has removed, to instructions |
//! | `imports` | Local imports, from their unit's list to their subprogram's |
//! | `intrinsics` | Names that spell out a typed pointer |
//! | `layout` | Data layouts that lack an item which their target has gained |

mod calls;
mod expressions;
mod imports;
mod intrinsics;
pub(super) mod layout;
mod release;

use alloc::borrow::Cow;

use bitlathe_ir::{Dialect, Feature, Limits, Module, Pointers, Release};

use crate::Result;
use crate::raise::opaque;

/// The module as the LLVM of its own release holds it once it has read it. It is copied only if that differs.
///
/// Modules older than release 14 are left alone, and so are the calls of intrinsics that LLVM has replaced.
///
/// # Errors
/// If it would add more instructions than [`Limit::Expansion`](bitlathe_ir::Limit::Expansion) allows.
pub fn upgraded<'m>(module: &'m Module, limits: &Limits) -> Result<Cow<'m, Module>> {
    let mut module = Cow::Borrowed(module);
    if let Some(signed) = signed_dialect(&module) {
        module.to_mut().set_dialect(signed);
    }
    let dialect = module.dialect();
    if !release::Change::Upgrades.is_in(dialect.release()) {
        return Ok(module);
    }
    calls::name_element_types(&mut module);
    calls::use_label_constraints(&mut module);
    if dialect.pointers() == Pointers::Typed && dialect.has(Feature::OnlyOpaquePointers) {
        module = Cow::Owned(opaque::copy(module.to_mut()));
    }
    intrinsics::rename(&mut module);
    expressions::expand_retired(&mut module, limits)?;
    imports::move_to_subprograms(&mut module);
    layout::complete(&mut module);
    Ok(module)
}

/// A file with typed pointers is read as an older release than it is signed with, if that one has none. Its own llvm-dis
/// is still the one that signed it.
fn signed_dialect(module: &Module) -> Option<Dialect> {
    let (own, header) = (module.dialect(), module.header());
    let version = header.producer.as_deref().filter(|_| header.release_is_inferred)?.strip_prefix(b"LLVM")?;
    let major = str::from_utf8(version.split(|&byte| byte == b'.').next()?).ok()?.parse().ok()?;
    let signed = Dialect::new(Release::major(major).min(Release::NEWEST));
    signed
        .has(Feature::OnlyOpaquePointers)
        .then(|| signed.with_pointers(own.pointers()).with_debug_form(own.debug_form()))
}
