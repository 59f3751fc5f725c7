//! What the node of an attachment must hold, such as the ranges of a `!range` or the weights of a `!prof`.

use hashbrown::HashMap;

use super::cause::{Check, cause, ensure};
use super::context::VerifyContext;
use super::release::{Allowance, Rule};
use crate::{Attachment, Const, MetaId, Node, NodeKind, TypeId, Value};

/// What a node must hold.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum NodeContents {
    AccessGroups,
    AccessTag,
    Accuracy,
    Alignment,
    AliasScopes,
    Annotations,
    ByteCount,
    CallStack,
    Empty,
    EntryCount,
    FloatClasses,
    Functions,
    MemoryModelTags,
    Pointer,
    Profile,
    /// Pairs of bounds of this integer type. The flag says whether a range may cover every value.
    Ranges(TypeId, bool),
    SectionProperties,
    TypeHash,
    WorkGroupSize,
}

/// Checks the nodes of attachments, and remembers each verdict, since many instructions share one node.
#[derive(Default)]
pub(super) struct ContentsChecker(HashMap<(NodeContents, MetaId), bool>);

impl ContentsChecker {
    /// Requires the attachment to be a node, and to hold `contents` if its kind prescribes any.
    pub(super) fn check(
        &mut self,
        cx: &VerifyContext<'_>,
        Attachment { kind, node: id }: Attachment,
        contents: Option<NodeContents>,
    ) -> Check {
        let node = cx.module.node(id).ok_or_else(|| cause!("!{} must be a node", kind))?;
        let Some(contents) = contents else { return Ok(()) };
        let holds = *self
            .0
            .entry((contents, id))
            .or_insert_with(|| node.kind() == NodeKind::Tuple && contents.are_in(cx, node));
        ensure!(holds, "!{} must hold {}", kind, contents.description());
        Ok(())
    }
}

impl NodeContents {
    fn description(self) -> &'static str {
        match self {
            Self::AccessGroups => "nothing and be distinct, or list such nodes",
            Self::AccessTag => "a type, or the name of one",
            Self::Accuracy => "one positive float",
            Self::Alignment => "one i64 that is a power of two, up to 2^32",
            Self::AliasScopes => "scopes, each with an identity and a domain",
            Self::Annotations => "strings, or from LLVM 17 lists of strings",
            Self::ByteCount => "one i64",
            Self::CallStack => "one or more integers",
            Self::Empty => "nothing",
            Self::EntryCount => "the name of an entry count, and a number",
            Self::MemoryModelTags => "two strings, or a list of such pairs",
            Self::Pointer => "one pointer",
            Self::Profile => "the name of a profile, and its numbers",
            Self::Ranges(..) => "ascending, separate ranges of the value's type",
            Self::FloatClasses => "one i32 that names some classes of numbers",
            Self::Functions => "functions or nulls",
            Self::SectionProperties => "a section's type and entry size, as two integers",
            Self::TypeHash => "one i32",
            Self::WorkGroupSize => "three integers whose product fits in 64 bits",
        }
    }

    fn are_in(self, cx: &VerifyContext<'_>, node: Node<'_>) -> bool {
        let (module, mut operands) = (cx.module, node.operands());
        let count = operands.len();
        let only = node
            .operand(0)
            .filter(|_| count == 1)
            .and_then(|id| module.meta_value(id))
            .filter(|value| value.is_constant());
        let only_of = |ty| only.filter(|&value| module.type_of(value) == ty);
        let child = |id: Option<MetaId>| module.node(id?);
        let (is_int, is_str) = (|id| cx.meta_int(id).is_some(), |id| cx.meta_str(id).is_some());
        let is_group = |node: Node<'_>| node.is_distinct() && node.words().is_empty();
        match self {
            Self::AccessGroups => operands.all(|group| child(group).is_some_and(is_group)),
            Self::AccessTag => count == 0 || node.operand(0).is_some(),
            Self::Accuracy => matches!(
                only_of(TypeId::FLOAT).and_then(|value| module.as_constant(value)),
                Some(Const::Float([1..0x7f80_0000, _]))
            ),
            Self::Alignment => {
                only_of(TypeId::I64).and_then(|value| crate::Align::from_bytes(module.as_int(value)?)).is_some()
            }
            Self::AliasScopes => operands.all(|scope| is_alias_scope(cx, scope)),
            Self::Annotations => {
                count > 0
                    && operands.all(|entry| {
                        is_str(entry)
                            || child(entry)
                                .filter(|_| cx.allows(Allowance::AnnotationLists))
                                .is_some_and(|list| is_str(list.operand(0)) || list.words().is_empty())
                    })
            }
            Self::ByteCount => only_of(TypeId::I64).is_some_and(|value| module.as_int(value).is_some()),
            Self::CallStack => count > 0 && operands.all(is_int),
            Self::Empty => count == 0,
            Self::EntryCount => match cx.meta_str(node.operand(0)) {
                Some(b"function_entry_count" | b"synthetic_function_entry_count") => is_int(node.operand(1)),
                name => name == Some(b"unknown") && cx.allows(Allowance::UnknownEntryCounts),
            },
            Self::MemoryModelTags => {
                let is_tag = |node: Node<'_>| node.operands().len() == 2 && node.operands().all(is_str);
                is_tag(node) || operands.all(|tag| child(tag).is_some_and(is_tag))
            }
            Self::Pointer => only.is_some_and(|value| module.address_space(module.type_of(value)).is_some()),
            Self::Profile => match cx.meta_str(node.operand(0)) {
                // The weights may follow a string that says where they came from, such as "expected".
                Some(b"branch_weights") => operands.skip(if is_str(node.operand(1)) { 2 } else { 1 }).all(is_int),
                Some(b"VP" | b"unknown") => true,
                name => name.is_some() && !cx.enforces(Rule::ProfileNamesAreChecked),
            },
            Self::Ranges(ty, may_be_full) => are_ranges(cx, node, ty, may_be_full),
            Self::FloatClasses => {
                only_of(TypeId::I32).is_some_and(|value| matches!(module.as_int(value), Some(1..0x400)))
            }
            Self::Functions => operands.flatten().all(|entry| {
                module.meta_value(entry).is_some_and(|value| {
                    let value = module.strip_pointer_casts(value);
                    value.as_global().is_some() || module.is_zero(value)
                })
            }),
            Self::SectionProperties => count == 2 && operands.all(is_int),
            Self::WorkGroupSize => {
                count == 3 && operands.try_fold(1u64, |product, size| product.checked_mul(cx.meta_int(size)?)).is_some()
            }
            Self::TypeHash => only_of(TypeId::I32).is_some_and(|value| module.as_int(value).is_some()),
        }
    }
}

/// Whether this is an alias scope: `!{identity, domain}`, where the domain is `!{identity}`.
///
/// An identity is a string or the node itself. Both nodes may have a name as one more operand.
fn is_alias_scope(cx: &VerifyContext<'_>, scope: Option<MetaId>) -> bool {
    let named = |id: Option<MetaId>, name_at: usize| {
        let node = cx.module.node(id?)?;
        let is_str = |position| cx.meta_str(node.operand(position)).is_some();
        let len_fits = node.operands().len() == name_at + usize::from(is_str(name_at));
        (len_fits && (node.operand(0) == id || is_str(0))).then_some(node)
    };
    named(scope, 2).and_then(|scope| named(scope.operand(1), 1)).is_some()
}

fn are_ranges(cx: &VerifyContext<'_>, node: Node<'_>, ty: TypeId, may_be_full: bool) -> bool {
    let module = cx.module;
    let bound = |id: Option<MetaId>| -> Option<Value> {
        let value = module.meta_value(id?)?;
        (matches!(module.as_constant(value)?, Const::Int(_) | Const::WideInt(_)) && module.type_of(value) == ty)
            .then_some(value)
    };
    let Some(bounds) = node.operands().map(bound).collect::<Option<alloc::vec::Vec<Value>>>() else { return false };
    let (ranges @ [_, ..], []) = bounds.as_chunks::<2>() else { return false };
    if let [[lower, upper]] = ranges {
        return lower != upper || (may_be_full && module.as_signed_int(*lower) == Some(-1));
    }
    let Some(bits @ ..=64) = module.int_bits(ty).filter(|_| cx.enforces(Rule::RangesAreOrdered)) else { return true };
    // A range may wrap around. So each bound is measured from the first lower bound, modulo the width of the type: the
    // ranges are separate and in order if those distances rise strictly.
    let number = |value: Value| module.as_int(value).unwrap_or(0);
    let offsets = bounds.iter().map(|&value| number(value).wrapping_sub(number(bounds[0])) << (64 - bits.max(1)));
    offsets.is_sorted_by(|a, b| a < b) && ranges.iter().map(|&[lower, _]| module.as_signed_int(lower)).is_sorted()
}
