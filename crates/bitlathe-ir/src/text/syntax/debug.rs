//! The debug-info fields that the table of shapes does not describe, because each is only some bits of a word.

use super::release::TextChange;
use crate::{Field, Form, NodeKind, Release, Vocabulary};

/// A field that is stored in some of the bits of a word.
pub(crate) struct PackedField {
    pub kind: NodeKind,
    pub label: &'static str,
    /// The field whose word holds these bits. `None` means the first word of the node, which holds its flags.
    pub within: Option<Field>,
    pub shift: u32,
    pub form: Form,
    /// The field prints after all columns whose `place` is at most this. `None` marks an old spelling, which is parsed
    /// but never printed.
    pub place: Option<u8>,
}

impl PackedField {
    pub(crate) fn mask(&self) -> u64 {
        match self.form {
            Form::Unsigned(bits) => (1 << bits) - 1,
            Form::Named(_) => 3,
            _ => 1,
        }
    }
}

const fn flag(kind: NodeKind, label: &'static str, place: u8) -> PackedField {
    PackedField { kind, label, within: None, shift: 1, form: Form::Boolean, place: Some(place) }
}

const fn ptr_auth(label: &'static str, shift: u32, form: Form) -> PackedField {
    PackedField { kind: NodeKind::DerivedType, label, within: Some(Field::PtrAuth), shift, form, place: Some(u8::MAX) }
}

const fn subprogram(field: Field, shift: u32, form: Form) -> PackedField {
    PackedField {
        kind: NodeKind::Subprogram,
        label: field.keyword(),
        within: Some(Field::SpFlags),
        shift,
        form,
        place: None,
    }
}

pub(crate) const PACKED: &[PackedField] = &[
    flag(NodeKind::Enumerator, "isUnsigned", u8::MAX),
    flag(NodeKind::Namespace, "exportSymbols", u8::MAX),
    flag(NodeKind::Label, "isArtificial", 6),
    ptr_auth("ptrAuthKey", 0, Form::Unsigned(4)),
    ptr_auth("ptrAuthIsAddressDiscriminated", 4, Form::Boolean),
    ptr_auth("ptrAuthExtraDiscriminator", 5, Form::Unsigned(16)),
    ptr_auth("ptrAuthIsaPointer", 21, Form::Boolean),
    ptr_auth("ptrAuthAuthenticatesNullValues", 22, Form::Boolean),
    subprogram(Field::Virtuality, 0, Form::Named(Vocabulary::Virtualities)),
    subprogram(Field::IsLocal, 2, Form::Boolean),
    subprogram(Field::IsDefinition, 3, Form::Boolean),
    subprogram(Field::IsOptimized, 4, Form::Boolean),
];

/// The bit of an enumerator's first word that holds `isUnsigned`.
pub(crate) const IS_UNSIGNED: u64 = 2;
/// The bits of `spFlags` that hold the virtuality.
pub(crate) const VIRTUALITY: u64 = 3;
/// The bit of a unit's language that marks it as a `sourceLanguageName`.
pub(crate) const LANGUAGE_IS_NAME: u64 = 1 << 63;
/// The `kind` of a fixed-point type that has a numerator and a denominator, not a factor.
pub(crate) const RATIONAL: u64 = 2;
/// `DW_ATE_signed_fixed`
pub(crate) const SIGNED_FIXED: u64 = 0x0D;

/// The column that stores the field which text calls `field`. The two differ only in a `DIObjCProperty`.
pub(crate) fn stored_as(field: Field, release: Release) -> Field {
    match field {
        Field::Getter if TextChange::SetterFirst.is_in(release) => Field::Setter,
        Field::Setter if TextChange::SetterFirst.is_in(release) => Field::Getter,
        _ => field,
    }
}

/// Encodes a word of a wide integer as bitcode does: the magnitude, shifted left, with the sign in bit 0.
pub(crate) fn rotate(word: u64) -> u64 {
    (word as i64).unsigned_abs() << 1 | word >> 63
}

pub(crate) fn unrotate(word: u64) -> u64 {
    match word {
        1 => 1 << 63,
        _ if word & 1 == 1 => (word >> 1).wrapping_neg(),
        _ => word >> 1,
    }
}
