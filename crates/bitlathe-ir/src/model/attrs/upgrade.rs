//! Older spellings of attributes, and the spellings that replaced them.

use alloc::vec::Vec;

use crate::{Attr, AttrKind, MemoryEffects, Release, Slot};

impl Attr {
    /// Converts the attributes of one slot as LLVM's `release` does when it reads them, from text or from bitcode.
    ///
    /// `readnone` and its like on a function become one `memory(..)`, `nocapture` becomes `captures(none)`, and a bare
    /// `uwtable` or `dead_on_return` gets the number that means the same. String attributes stay as they are, and so
    /// does a flag whose new form needs a type, such as `byval`.
    pub fn upgrade_all(attrs: &mut Vec<Attr>, slot: Slot, release: Release) {
        /// The kind of unwind table that a bare `uwtable` asks for.
        const ASYNCHRONOUS: u64 = 2;
        /// The size of a `dead_on_return` that states none.
        const NO_SIZE: u64 = u64::MAX;

        let has_memory = slot == Slot::Function && AttrKind::MEMORY.releases().contains(release);
        let mut effects = MemoryEffects::ANY;
        attrs.retain_mut(|attr| {
            let Attr::Flag(kind) = *attr else { return true };
            if let Some(allowed) = MemoryEffects::from_attr(*attr).filter(|_| has_memory) {
                effects = effects & allowed;
                return false;
            }
            match kind {
                _ if attr.releases().last().is_none_or(|last| release <= last) => {}
                AttrKind::NOCAPTURE => *attr = Attr::Int(AttrKind::CAPTURES, 0),
                AttrKind::UWTABLE => *attr = Attr::Int(kind, ASYNCHRONOUS),
                AttrKind::DEAD_ON_RETURN => *attr = Attr::Int(kind, NO_SIZE),
                _ => {}
            }
            true
        });
        if effects != MemoryEffects::ANY {
            attrs.retain(|attr| attr.kind() != Some(AttrKind::MEMORY));
            attrs.push(Attr::Int(AttrKind::MEMORY, effects.to_word(release)));
        }
    }
}
