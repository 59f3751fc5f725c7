//! Giving each debug-info node the shape and the length that the older release writes.

use bitlathe_ir::debug_info::dwarf::{TAG_TYPEDEF, TAG_UNSPECIFIED_TYPE};
use bitlathe_ir::{Field, Meta, MetaId, Module, Node, NodeKind, Release, Shape, TypeId};
use smallvec::smallvec;

use super::losses::{Loss, Losses};
use super::values::{self, NodeInConversion, constant_behind};

/// Each shape that not every release has, and the shape that stands for it in the release before its first. Then come
/// the layout flags of the older shape: those that are carried over, and those that are set.
const OLDER_SHAPES: [(Shape, Shape, u64, u64); 14] = [
    (Shape::SUBPROGRAM, Shape::SUBPROGRAM_3_9, 0, 2),
    (Shape::GLOBAL_VARIABLE, Shape::GLOBAL_VARIABLE_3_7, 0, 2),
    (Shape::COMMON_BLOCK, Shape::NAMESPACE, 0, 0),
    (Shape::SUBRANGE, Shape::SUBRANGE_7, 0, 2),
    (Shape::ENUMERATOR, Shape::ENUMERATOR_3_7, IS_UNSIGNED, 0),
    (Shape::TEMPLATE_VALUE, Shape::TEMPLATE_VALUE_3_7, 0, 0),
    (Shape::MODULE, Shape::MODULE_3_7, 0, 0),
    (Shape::GENERIC_SUBRANGE, Shape::SUBRANGE, 0, 4),
    (Shape::STRING_TYPE_12, Shape::BASIC_TYPE, 0, 0),
    (Shape::STRING_TYPE, Shape::STRING_TYPE_12, 0, 0),
    (Shape::ASSIGN_ID, Shape::TUPLE, 0, 0),
    (Shape::SUBRANGE_TYPE, Shape::DERIVED_TYPE, 0, 0),
    (Shape::FIXED_POINT_TYPE, Shape::BASIC_TYPE, 0, 0),
    (Shape::FIXED_POINT_TYPE_23, Shape::FIXED_POINT_TYPE, 2, 0),
];

/// The layout flag of an enumerator.
const IS_UNSIGNED: u64 = 2;

pub(super) struct Reshaping {
    release: Release,
    /// For each kind, the shape last met and how many of its fields the release has.
    field_counts: [Option<(Shape, usize)>; NodeKind::ALL.len()],
}

impl Reshaping {
    pub(super) fn new(release: Release) -> Self {
        Self { release, field_counts: [None; NodeKind::ALL.len()] }
    }

    pub(super) fn lower_node(&mut self, module: &mut Module, id: MetaId, losses: &mut Losses) {
        let Some(node) = module.node(id) else { return };
        if node.releases().first() <= self.release && !values::may_be_too_new(node.kind()) {
            return;
        }
        let (mut draft, distinct) = (NodeInConversion::of(node), node.is_distinct());
        values::lower(module, &mut draft, self.release, losses);
        while let Some(&row) =
            OLDER_SHAPES.iter().find(|row| row.0 == draft.shape && row.0.releases().first() > self.release)
        {
            draft = reshape(module, draft, row, losses);
        }
        self.cut_newer_fields(&mut draft, losses);
        let lowered = Node::new(draft.shape, distinct, &draft.words);
        if module.node(id) != Some(lowered) {
            module.set_meta(id, Meta::Node(lowered));
        }
    }

    fn cut_newer_fields(&mut self, node: &mut NodeInConversion, losses: &mut Losses) {
        let (shape, known) = (node.shape, &mut self.field_counts[node.shape.kind() as usize]);
        let count = match *known {
            Some((same, count)) if same == shape => count,
            _ => {
                let old_enough =
                    shape.fields().take_while(|&field| shape.field_releases(field).first() <= self.release);
                known.insert((shape, old_enough.count())).1
            }
        };
        if count < shape.fields().len() {
            shape.fields().skip(count).for_each(|field| note_if_set(field, node.get(field), losses));
            node.words.truncate(1 + count);
        }
    }
}

fn note_if_set(field: Field, word: u64, losses: &mut Losses) {
    // Two fields have all bits set when they are absent.
    if ![0, u32::MAX.into(), u64::MAX].contains(&word) {
        losses.note(Loss::Field(field));
    }
}

fn reshape(
    module: &mut Module,
    mut newer: NodeInConversion,
    row: (Shape, Shape, u64, u64),
    losses: &mut Losses,
) -> NodeInConversion {
    let (_, shape, carried, set) = row;
    if shape == Shape::TUPLE {
        return NodeInConversion { shape, words: smallvec![] };
    }
    let mut older = NodeInConversion { shape, words: smallvec![0; 1 + shape.fields().len()] };
    older.words[0] = newer.words[0] & carried | set;
    let tail = newer.words.get(1 + newer.shape.fields().len()..).unwrap_or_default().to_vec();
    shape.fields().for_each(|field| older.set(field, newer.take(field)));
    match newer.shape {
        Shape::SUBPROGRAM => {
            const MAIN_SUBPROGRAM: (u32, u32) = (8, 21);
            let flags = newer.take(Field::SpFlags);
            older.set(Field::Virtuality, flags & 3);
            for (field, bit) in [(Field::IsLocal, 2), (Field::IsDefinition, 3), (Field::IsOptimized, 4)] {
                older.set(field, flags >> bit & 1);
            }
            older.set(Field::Flags, older.get(Field::Flags) | (flags >> MAIN_SUBPROGRAM.0 & 1) << MAIN_SUBPROGRAM.1);
        }
        Shape::SUBRANGE => lower_subrange(module, &mut newer, &mut older, losses),
        Shape::ENUMERATOR => {
            let (bits, is_unsigned) = (newer.take(Field::BitWidth), older.words[0] & IS_UNSIGNED != 0);
            // A word of a wide integer is its magnitude, shifted left, with the sign in bit 0.
            let low = match tail.first().copied().unwrap_or(0) {
                1 => i64::MIN,
                word if word & 1 == 1 => -((word >> 1) as i64),
                word => (word >> 1) as i64,
            };
            let unused = if is_unsigned { 0 } else { 64 - bits.clamp(1, 64) };
            older.set(Field::Value, rotate_sign(low << unused >> unused));
            if bits > 64 {
                losses.note(Loss::Described("the high bits of enumerators"));
            }
        }
        Shape::FIXED_POINT_TYPE_23 => older.words.extend(tail),
        Shape::SUBRANGE_TYPE => older.set(Field::Tag, TAG_TYPEDEF),
        Shape::STRING_TYPE_12 => older.set(Field::Tag, TAG_UNSPECIFIED_TYPE),
        _ => {}
    }
    if shape.kind() != newer.shape.kind() {
        losses.note(Loss::Kind(newer.shape.kind()));
    } else {
        newer.shape.fields().for_each(|field| note_if_set(field, newer.get(field), losses));
    }
    older
}

/// Before LLVM 11, a subrange has a constant lower bound, and a count that is a constant or a variable.
fn lower_subrange(
    module: &mut Module,
    newer: &mut NodeInConversion,
    older: &mut NodeInConversion,
    losses: &mut Losses,
) {
    let (lower, count) = (older.get(Field::LowerBound), older.get(Field::Count));
    let first = constant_behind(module, lower);
    note_if_set(Field::LowerBound, if first.is_none() { lower } else { 0 }, losses);
    older.set(Field::LowerBound, rotate_sign(first.unwrap_or(0)));
    let kind = MetaId::from_word(count).and_then(|count| module.node(count)).map(|count| count.kind());
    if constant_behind(module, count).is_none()
        && !matches!(kind, Some(NodeKind::LocalVariable | NodeKind::GlobalVariable))
    {
        note_if_set(Field::Count, count, losses);
        let bounds = first.zip(constant_behind(module, newer.get(Field::UpperBound)));
        let len = bounds.and_then(|(first, last)| last.checked_sub(first)?.checked_add(1)).filter(|&len| len >= 0);
        if len.is_some() {
            newer.take(Field::UpperBound);
        }
        // A count of -1 means that it is not known.
        let len = module.int(TypeId::I64, len.unwrap_or(-1) as u64);
        older.set(Field::Count, MetaId::to_word(Some(module.add_meta(Meta::Value(len)))));
    }
}

/// A signed number as the older records hold it: shifted left, and inverted if it is negative.
fn rotate_sign(number: i64) -> u64 {
    ((number << 1) ^ (number >> 63)) as u64
}
