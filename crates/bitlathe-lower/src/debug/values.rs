//! A node that is being converted, and the values of its fields that an older release spells otherwise or lacks.

use bitlathe_ir::debug_info::dwarf::{FLAG_NON_TRIVIAL, TAG_STRUCTURE_TYPE, TAG_TYPEDEF, TAG_VARIANT_PART};
use bitlathe_ir::{Feature, Field, MetaId, Module, Node, NodeKind, Release, Shape};
use smallvec::SmallVec;

use super::losses::{Loss, Losses};
use crate::release::{Ability, is_before};

/// The tags that a kind of node gained: the kind, the tag, its first release, and the nearest older tag.
const NEWER_TAGS: &[(NodeKind, u64, u8, u64)] = &[
    // A set, an immutable type (which becomes `const`), a static member, a template alias and a signed pointer.
    (NodeKind::DerivedType, 0x20, 13, TAG_TYPEDEF),
    (NodeKind::DerivedType, 0x4b, 14, 0x26),
    (NodeKind::DerivedType, 0x34, 18, 0x0d),
    (NodeKind::DerivedType, 0x43, 19, TAG_TYPEDEF),
    (NodeKind::DerivedType, 0x4300, 19, TAG_TYPEDEF),
    // A Fortran namelist, and a variant.
    (NodeKind::CompositeType, 0x2b, 14, TAG_STRUCTURE_TYPE),
    (NodeKind::CompositeType, 0x19, 21, TAG_STRUCTURE_TYPE),
];

/// The words of a node, in a shape that may differ from the one that it had.
pub(super) struct NodeInConversion {
    pub(super) shape: Shape,
    pub(super) words: SmallVec<[u64; 28]>,
}

impl NodeInConversion {
    pub(super) fn of(node: Node<'_>) -> Self {
        Self { shape: node.shape(), words: node.words().into() }
    }

    /// The word of a field, or 0 if the node has no such field.
    pub(super) fn get(&self, field: Field) -> u64 {
        self.shape.position(field).and_then(|position| self.words.get(position)).copied().unwrap_or(0)
    }

    pub(super) fn set(&mut self, field: Field, word: u64) {
        if let Some(old) = self.shape.position(field).and_then(|position| self.words.get_mut(position)) {
            *old = word;
        }
    }

    pub(super) fn take(&mut self, field: Field) -> u64 {
        let word = self.get(field);
        self.set(field, 0);
        word
    }
}

/// The integer constant that a reference leads to.
pub(super) fn constant_behind(module: &Module, word: u64) -> Option<i64> {
    module.as_signed_int(module.meta_value(MetaId::from_word(word)?)?)
}

/// Whether a node of this kind may hold a value that [`lower`] changes, even if its layout suits the release.
pub(super) fn may_be_too_new(kind: NodeKind) -> bool {
    matches!(kind, NodeKind::DerivedType | NodeKind::CompositeType | NodeKind::CompileUnit | NodeKind::File)
}

pub(super) fn lower(module: &Module, node: &mut NodeInConversion, release: Release, losses: &mut Losses) {
    if !release.has(Feature::Captures) {
        state_sizes_as_numbers(module, node, losses);
    }
    let kind = node.shape.kind();
    match kind {
        NodeKind::DerivedType | NodeKind::CompositeType => {
            let (tag, is_newer) = (node.get(Field::Tag), |since| is_before(release, since));
            if let Some(&(.., older)) = NEWER_TAGS.iter().find(|row| (row.0, row.1) == (kind, tag) && is_newer(row.2)) {
                node.set(Field::Tag, older);
                if older == TAG_TYPEDEF {
                    node.set(Field::ExtraData, 0);
                }
            }
            if !Ability::Discriminators.is_in(release) && is_variant(module, node) && node.take(Field::ExtraData) != 0 {
                losses.note(Loss::Field(Field::Discriminator));
            }
            if !Ability::RearrangedDebugFlags.is_in(release) {
                node.set(Field::Flags, node.get(Field::Flags) & !FLAG_NON_TRIVIAL);
            }
        }
        NodeKind::File if node.get(Field::ChecksumKind) == 3 && !Ability::Sha256Checksums.is_in(release) => {
            node.set(Field::ChecksumKind, 0);
            node.set(Field::Checksum, 0);
            losses.note(Loss::Field(Field::Checksum));
        }
        NodeKind::CompileUnit => lower_unit(node, release),
        _ => {}
    }
}

/// Whether a node is one of the alternatives of a variant part, such as a variant of an enum in Rust.
fn is_variant(module: &Module, node: &NodeInConversion) -> bool {
    let scope = MetaId::from_word(node.get(Field::Scope)).and_then(|scope| module.node(scope));
    scope.is_some_and(|scope| scope.number(Field::Tag) == Some(TAG_VARIANT_PART))
}

/// From LLVM 21, sizes and offsets are references to constants, or to expressions if they are not constant.
fn state_sizes_as_numbers(module: &Module, node: &mut NodeInConversion, losses: &mut Losses) {
    if node.shape.position(Field::Size).is_none()
        || Node::new(node.shape, false, &node.words).number(Field::Size).is_some()
    {
        return;
    }
    for field in [Field::Size, Field::Offset] {
        let number = constant_behind(module, node.get(field));
        if number.is_none() && node.get(field) != 0 {
            losses.note(Loss::Described("sizes that are not constant"));
        }
        node.set(field, number.unwrap_or(0) as u64);
    }
    node.words[0] &= if node.shape == Shape::COMPOSITE_TYPE { !4 } else { !2 };
}

fn lower_unit(unit: &mut NodeInConversion, release: Release) {
    const GNU: u64 = 1;
    const APPLE: u64 = 3;
    const LINE_TABLES_ONLY: u64 = 2;
    unit.set(Field::Language, older_language(unit.get(Field::Language), release));
    match unit.get(Field::NameTableKind) {
        GNU => {}
        _ if !Ability::NameTableKinds.is_in(release) => unit.set(Field::NameTableKind, 0),
        APPLE if !Ability::AppleNameTables.is_in(release) => unit.set(Field::NameTableKind, 0),
        _ => {}
    }
    if !Ability::DirectivesOnlyUnits.is_in(release) {
        unit.set(Field::EmissionKind, unit.get(Field::EmissionKind).min(LINE_TABLES_ONLY));
    }
}

/// The `DW_LANG_` code that is nearest to a unit's language.
fn older_language(language: u64, release: Release) -> u64 {
    /// Marks a `DW_LNAME_` code.
    const IS_NAME: u64 = 1 << 63;
    const C11: u64 = 0x1d;
    const CPP14: u64 = 0x21;
    /// The code for each `DW_LNAME_` from 1 on, which is Ada, up to that for Swift.
    const BY_NAME: [u64; 26] = [
        0x0d, 0x25, C11, CPP14, 0x06, C11, 0x13, 0x20, 0x23, 0x16, 0x18, 0x0b, 0x1f, 0x0b, 0x0a, 0x17, 0x10, 0x11,
        0x1b, 0x15, 0x09, 0x0f, 0x14, 0x24, 0x1c, 0x1e,
    ];
    match language {
        _ if language & IS_NAME != 0 && Ability::LanguageNames.is_in(release) => language,
        _ if language & IS_NAME != 0 => *BY_NAME.get((language as u16 as usize).wrapping_sub(1)).unwrap_or(&CPP14),
        _ if Ability::LateLanguages.is_in(release) => language,
        // C17 and C23; Fortran 2018; Ada 2005 and 2012; C++17, C++20, HIP, OpenCL C++, C++ for OpenCL, SYCL and C++23.
        0x2c | 0x3e => C11,
        0x2d => 0x23,
        0x2e | 0x2f => 0x0d,
        0x2a | 0x2b | 0x30 | 0x37..=0x3a => CPP14,
        _ => language,
    }
}
