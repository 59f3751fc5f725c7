//! Short ways to read and change one attribute of a function, of its result or of one of its parameters.

use crate::{Attr, AttrKind, GlobalId, Module, Slot};

/// The attributes of a global. For those of a call, use [`find_attr`](Self::find_attr),
/// [`with_attrs`](Self::with_attrs) and [`without_attr`](Self::without_attr) on [`Call::attrs`](crate::Call::attrs).
impl Module {
    /// Whether a global has an attribute of this kind in `slot`.
    pub fn has_attr(&self, global: GlobalId, slot: Slot, kind: AttrKind) -> bool {
        self.find_attr(self.global(global).attrs, slot, kind).is_some()
    }

    /// Gives a global an attribute in `slot`, in place of any with the same kind or key.
    pub fn add_attr(&mut self, global: GlobalId, slot: Slot, attr: Attr) {
        self.global_mut(global).attrs = self.with_attrs(self.global(global).attrs, slot, &[attr]);
    }

    /// Removes a global's attribute of this kind from `slot`, if it has one.
    pub fn remove_attr(&mut self, global: GlobalId, slot: Slot, kind: AttrKind) {
        self.global_mut(global).attrs = self.without_attr(self.global(global).attrs, slot, kind);
    }

    /// The value of a global's `"key"="value"` attribute in `slot`. It is empty for a bare `"key"`.
    pub fn string_attr(&self, global: GlobalId, slot: Slot, key: impl AsRef<[u8]>) -> Option<&[u8]> {
        self.find_string_attr(self.global(global).attrs, slot, key).map(|value| self.str(value))
    }

    /// Gives a global the attribute `"key"="value"` in `slot`, in place of any with that key.
    pub fn set_string_attr(&mut self, global: GlobalId, slot: Slot, key: impl AsRef<[u8]>, value: impl AsRef<[u8]>) {
        let attr = Attr::String(self.intern_str(key), self.intern_str(value));
        self.add_attr(global, slot, attr);
    }

    /// Removes a global's string attribute with this key from `slot`, if it has one.
    pub fn remove_string_attr(&mut self, global: GlobalId, slot: Slot, key: impl AsRef<[u8]>) {
        let Some(key) = self.find_str(key) else { return };
        let keep = |other, attr: &Attr| other != slot || !matches!(*attr, Attr::String(own, _) if own == key);
        self.global_mut(global).attrs = self.filter_attrs(self.global(global).attrs, keep);
    }
}
