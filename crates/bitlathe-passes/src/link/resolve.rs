//! Which of two globals of one name the output keeps, and what the two agree on.

use alloc::format;

use bitlathe_ir::datalayout::TypeLayouts;
use bitlathe_ir::{Escaped, Global, GlobalId, GlobalKind, Linkage, Module, Visibility};

use super::bind::Moving;
use super::output::lacks_definition;
use crate::{Error, ErrorKind, Result};

/// How hard a definition holds on to its name. Of two equals the first stays.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Strength {
    Declared,
    ForInlining,
    LinkOnce,
    Weak,
    Common,
    Strong,
}

fn strength(module: &Module, id: GlobalId) -> Strength {
    match module.global(id).linkage {
        _ if module.is_declaration(id) => Strength::Declared,
        _ if lacks_definition(module, id) => Strength::ForInlining,
        Linkage::LinkOnce | Linkage::LinkOnceOdr => Strength::LinkOnce,
        Linkage::Weak | Linkage::WeakOdr => Strength::Weak,
        Linkage::Common => Strength::Common,
        _ => Strength::Strong,
    }
}

/// Whether the input's definition replaces `existing`.
pub(super) fn prevails(mover: &Moving, source: GlobalId, existing: GlobalId) -> Result<bool> {
    match (strength(mover.from, source), strength(mover.to, existing)) {
        _ if mover.policy.input.overriding => Ok(true),
        (Strength::Strong, Strength::Strong) => Err(duplicate(mover, existing)),
        (Strength::Common, Strength::Common) => Ok(size_of(mover.from, source)? > size_of(mover.to, existing)?),
        (new, old) => Ok(new > old),
    }
}

fn duplicate(mover: &Moving, existing: GlobalId) -> Error {
    let (tables, name) = (&mover.policy.tables, mover.to.global_name(existing));
    let (first, second) = (&tables.origin(existing).name, tables.file_name(mover.policy.input.file));
    let message = format!(
        "@{} is defined in both {first} and {second}; remove one, or link the one that should win with --override",
        Escaped(name),
    );
    Error::new(ErrorKind::Duplicate, message).about(name)
}

/// The bytes that a variable takes, by its module's data layout.
pub(super) fn size_of(module: &Module, id: GlobalId) -> Result<u64> {
    let layout = module.data_layout().map_err(|fault| Error::new(ErrorKind::Malformed, fault))?;
    let size = TypeLayouts::new(layout).of(module, module.global(id).value_type()).map(|layout| layout.size);
    let name = module.global_name(id);
    size.ok_or_else(|| Error::new(ErrorKind::Malformed, format_args!("@{} has no size", Escaped(name))).about(name))
}

/// Gives `existing` the promises that both globals make, and returns the input's global with the same.
pub(super) fn merge_properties(from: &Module, source: GlobalId, to: &mut Module, existing: GlobalId) -> Global {
    let both_declared = from.is_declaration(source) && to.is_declaration(existing);
    let (mut new, old) = (*from.global(source), to.global_mut(existing));
    if let (GlobalKind::Variable(new), GlobalKind::Variable(old), true) = (&new.kind, &mut old.kind, both_declared) {
        old.constant &= new.constant;
    }
    if new.linkage == Linkage::Common && old.linkage == Linkage::Common {
        old.align = old.align.max(new.align);
        new.align = old.align;
    }
    let visibility = match (new.visibility, old.visibility) {
        (Visibility::Hidden, _) | (_, Visibility::Default) => new.visibility,
        _ => old.visibility,
    };
    let unnamed_addr = new.unnamed_addr.min(old.unnamed_addr);
    for global in [&mut new, old] {
        global.visibility = visibility;
        global.unnamed_addr = unnamed_addr;
        global.dso_local |= global.is_implicitly_dso_local();
    }
    new
}
