//! What the table of shapes says about one field: how bitcode stores it, and how text spells it.

#![cfg_attr(not(feature = "text"), allow(dead_code))]

use crate::{Field, ReleaseRange};

/// What is stored in the word that holds a field.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Storage {
    Number,
    Reference,
    /// A number, or from release 21 a reference, as the node's flags say.
    Extent,
}

/// How text spells a field.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Form {
    /// Text does not show it, or spells it as the newest shape of the same kind says.
    Hidden,
    /// Any metadata, or `null`.
    Metadata,
    /// `"text"`. The empty string is stored as null.
    String,
    /// A number of at most this many bits.
    Unsigned(u8),
    /// A signed number of 32 bits, stored sign-extended.
    Signed,
    /// A number that is stored plus one, so that zero means that there is none.
    Biased,
    Boolean,
    /// A number, by its name if it has one.
    Named(Vocabulary),
    /// Names joined by `|`.
    Flags(Vocabulary),
    /// An unsigned number, or metadata where the release allows it.
    Extent,
    /// Metadata, or a signed number that stands for an `i64` constant.
    Bound,
    /// Read as a `Bound`, but a constant prints with its type.
    TypedBound,
    /// Metadata, or a signed number that stands for `!DIExpression(DW_OP_consts, N)`.
    ExpressionBound,
}

/// A set of names for numbers.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Vocabulary {
    Tags,
    Encodings,
    Languages,
    LanguageDialects,
    Conventions,
    Virtualities,
    EnumKinds,
    MacroKinds,
    ChecksumKinds,
    EmissionKinds,
    NameTableKinds,
    FixedPointKinds,
    NodeFlags,
    SubprogramFlags,
}

/// One word of a node, after the flags.
#[derive(Clone, Copy)]
pub(crate) struct Column {
    pub field: Field,
    pub storage: Storage,
    pub form: Form,
    /// Fields print in order of this number.
    pub place: u8,
    /// The printer numbers nodes as it meets them, and follows one node's references in order of this number. If it is
    /// `None`, the position of the word is used instead.
    pub visit: Option<u8>,
    /// The word when text leaves the field out.
    pub default: u64,
    /// Whether it prints even when it has its default.
    pub always: bool,
    /// Whether text must give it.
    pub required: bool,
    /// The releases that use the field. Only those among them that also write the field's shape count.
    pub releases: ReleaseRange,
}

const fn column(field: Field, storage: Storage, form: Form, place: u8) -> Column {
    Column {
        field,
        storage,
        form,
        place,
        visit: None,
        default: 0,
        always: false,
        required: false,
        releases: ReleaseRange::ALL,
    }
}

/// A number. Text spells it as the newest shape of the node's kind says, or leaves it out if that shape lacks the
/// field.
pub(super) const fn num(field: Field) -> Column {
    column(field, Storage::Number, Form::Hidden, 0)
}

/// A reference, which text spells by the same rule as a [`num`].
pub(super) const fn link(field: Field) -> Column {
    column(field, Storage::Reference, Form::Hidden, 0)
}

/// A field that text spells in this form, at this place among the fields. The functions below name the usual forms.
pub(super) const fn spelled(field: Field, place: u8, form: Form) -> Column {
    let storage = match form {
        Form::Metadata | Form::String | Form::Bound | Form::TypedBound | Form::ExpressionBound => Storage::Reference,
        Form::Extent => Storage::Extent,
        _ => Storage::Number,
    };
    column(field, storage, form, place)
}

pub(super) const fn node(field: Field, place: u8) -> Column {
    spelled(field, place, Form::Metadata)
}

pub(super) const fn string(field: Field, place: u8) -> Column {
    spelled(field, place, Form::String)
}

pub(super) const fn uint(field: Field, place: u8) -> Column {
    spelled(field, place, Form::Unsigned(32))
}

pub(super) const fn boolean(field: Field, place: u8) -> Column {
    spelled(field, place, Form::Boolean)
}

pub(super) const fn extent(field: Field, place: u8) -> Column {
    spelled(field, place, Form::Extent)
}

pub(super) const fn named(field: Field, place: u8, vocabulary: Vocabulary) -> Column {
    spelled(field, place, Form::Named(vocabulary))
}

pub(super) const fn flags(place: u8) -> Column {
    spelled(Field::Flags, place, Form::Flags(Vocabulary::NodeFlags))
}

pub(super) const fn tag() -> Column {
    named(Field::Tag, 0, Vocabulary::Tags)
}

impl Column {
    /// Sets [`Column::visit`].
    pub(super) const fn visited(self, visit: u8) -> Self {
        Self { visit: Some(visit), ..self }
    }

    /// The field has this value when text leaves it out.
    pub(super) const fn or(self, default: u64) -> Self {
        Self { default, ..self }
    }

    /// The field prints even when it has its default.
    pub(super) const fn always(self) -> Self {
        Self { always: true, ..self }
    }

    /// Text must give the field.
    pub(super) const fn required(self) -> Self {
        Self { required: true, ..self.always() }
    }

    /// Only these releases use the field.
    pub(super) const fn during(self, releases: ReleaseRange) -> Self {
        Self { releases, ..self }
    }
}
