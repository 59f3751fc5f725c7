//! Metadata attachments: where each kind may stand, and what its node must hold.
//!
//! LLVM drops a faulty `!tbaa`, or branch weights of the wrong length, without a word. So those pass, unless they crash it.

use hashbrown::HashMap;

use super::body::At;
use super::cause::{Check, Severity, Site, cause, ensure};
use super::context::Context;
use super::release::Rule;
use super::types::Class;
use super::worker::Worker;
use crate::{Attachment, AttachmentsId, CastOp, Const, GlobalId, MetaId, Node, NodeKind, Op, TypeId, Value};

/// What a node must hold.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Contents {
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
    MemoryModelTags,
    Pointer,
    Profile,
    /// Of this type, and whether one may cover every value.
    Ranges(TypeId, bool),
    TypeHash,
}

#[derive(Default)]
pub(super) struct Memo(HashMap<(Contents, MetaId), bool>);

/// Stripping debug info removes or cleans these kinds.
fn severity(kind: &[u8]) -> Severity {
    if matches!(kind, b"dbg" | b"llvm.loop" | b"heapallocsite" | b"DIAssignID") {
        Severity::DebugInfo
    } else {
        Severity::Fatal
    }
}

impl Worker<'_> {
    #[inline]
    pub(super) fn check_inst_metadata(&mut self, at: &At<'_>) {
        self.check_inst_debug_info(at);
        if at.inst.attachments == AttachmentsId::EMPTY {
            return;
        }
        for &attachment in self.cx.module.attachments(at.inst.attachments) {
            let kind = self.cx.module.str(attachment.kind);
            let check = on_instruction(self.cx, at, attachment, kind)
                .and_then(|contents| self.check_contents(attachment, contents));
            self.findings.fatal(Site { node: Some(attachment.node), ..at.site() }, check);
            self.debug.roots.add(attachment.node, at.site(), severity(kind));
            if severity(kind) == Severity::DebugInfo {
                self.check_debug_attachment(at, kind, attachment.node);
            }
        }
    }

    pub(super) fn check_global_attachments(&mut self, id: GlobalId) {
        let (cx, site) = (self.cx, Site::global(id));
        for &attachment in cx.module.attachments(cx.module.global(id).attachments) {
            let kind = cx.module.str(attachment.kind);
            let check =
                on_global(cx, id, attachment, kind).and_then(|contents| self.check_contents(attachment, contents));
            self.findings.fatal(Site { node: Some(attachment.node), ..site }, check);
            self.debug.roots.add(attachment.node, site, severity(kind));
        }
    }

    fn check_contents(&mut self, Attachment { kind, node: id }: Attachment, contents: Option<Contents>) -> Check {
        let cx = self.cx;
        let node = cx.module.node(id).ok_or_else(|| cause!("!{} must be a node", kind))?;
        let Some(contents) = contents else { return Ok(()) };
        let holds = *self
            .attachments
            .0
            .entry((contents, id))
            .or_insert_with(|| node.kind() == NodeKind::Tuple && contents.are_in(cx, node));
        ensure!(holds, "!{} must hold {}", kind, contents.description());
        Ok(())
    }
}

fn on_instruction(cx: &Context<'_>, at: &At<'_>, attachment: Attachment, kind: &[u8]) -> Check<Option<Contents>> {
    let (op, ty) = (&at.inst.op, at.inst.ty);
    let (is_load, is_call) = (matches!(op, Op::Load(_)), matches!(op, Op::Call(_)));
    let is_pointer = cx.types[ty].is_scalar(Class::Pointer);
    let (rule, belongs, contents) = match kind {
        b"fpmath" => (None, matches!(cx.types[ty].class, Class::Float | Class::Aggregate), Some(Contents::Accuracy)),
        b"range" => (None, is_load || is_call, Some(Contents::Ranges(cx.module.scalar_type(ty), false))),
        b"nonnull" => (
            Some(Rule::AttachmentsAreChecked),
            is_load && is_pointer,
            cx.enforces(Rule::NonnullIsEmpty).then_some(Contents::Empty),
        ),
        b"align" => (Some(Rule::AttachmentsAreChecked), is_load && is_pointer, Some(Contents::Alignment)),
        b"dereferenceable" | b"dereferenceable_or_null" => {
            let makes_pointer = is_load || matches!(op, Op::Cast(CastOp::IntToPtr, _));
            (Some(Rule::AttachmentsAreChecked), makes_pointer && is_pointer, Some(Contents::ByteCount))
        }
        b"prof" => {
            let branches = is_call || matches!(op, Op::Br | Op::Switch | Op::IndirectBr | Op::Select(_));
            let name = cx.module.node(attachment.node).and_then(|node| cx.meta_str(node.operand(0)));
            (Some(Rule::BranchWeightsAreChecked), branches || name != Some(b"branch_weights"), Some(Contents::Profile))
        }
        b"alias.scope" | b"noalias" => (Some(Rule::AliasScopesAreChecked), true, Some(Contents::AliasScopes)),
        b"invariant.group" => (Some(Rule::AliasScopesAreChecked), is_load || matches!(op, Op::Store(_)), None),
        b"llvm.access.group" => (Some(Rule::AccessGroupsAreChecked), true, Some(Contents::AccessGroups)),
        b"tbaa" => (None, true, Some(Contents::AccessTag)),
        b"annotation" => (Some(Rule::AnnotationsAreStrings), true, Some(Contents::Annotations)),
        b"callsite" => (Some(Rule::CallStacksAreChecked), is_call, Some(Contents::CallStack)),
        b"memprof" => (Some(Rule::CallStacksAreChecked), is_call, None),
        b"noalias.addrspace" => {
            let touches_memory = is_load || is_call || matches!(op, Op::Store(_) | Op::AtomicRmw(..) | Op::CmpXchg(_));
            (Some(Rule::AddressSpaceRangesAreChecked), touches_memory, Some(Contents::Ranges(TypeId::I32, false)))
        }
        b"mmra" => {
            let is_ordered = matches!(op, Op::Store(_) | Op::AtomicRmw(..) | Op::CmpXchg(_) | Op::Fence(_));
            (Some(Rule::MemoryModelTagsAreChecked), is_load || is_call || is_ordered, Some(Contents::MemoryModelTags))
        }
        _ => return Ok(None),
    };
    if rule.is_some_and(|rule| !cx.enforces(rule)) {
        return Ok(None);
    }
    ensure!(belongs, "!{} does not apply to this instruction", attachment.kind);
    Ok(contents)
}

fn on_global(cx: &Context<'_>, id: GlobalId, attachment: Attachment, kind: &[u8]) -> Check<Option<Contents>> {
    let (module, is_function) = (cx.module, cx.module.global(id).is_function());
    Ok(match kind {
        b"prof" if is_function && cx.enforces(Rule::AttachmentsAreChecked) => {
            ensure!(!module.is_declaration(id), "a declaration cannot have !prof");
            Some(Contents::EntryCount)
        }
        b"kcfi_type" if is_function && cx.enforces(Rule::Kcfi) => Some(Contents::TypeHash),
        b"associated" if cx.enforces(Rule::AssociatedIsChecked) => {
            let other = module.node(attachment.node).and_then(|node| module.meta_value(node.operand(0)?));
            ensure!(
                other.map(|other| module.strip_pointer_casts(other)) != Some(id.into()),
                "a global cannot be associated with itself"
            );
            Some(Contents::Pointer)
        }
        b"absolute_symbol" if cx.enforces(Rule::AssociatedIsChecked) => {
            let bits = cx.layout.pointer_bits(module.global(id).address_space());
            Some(Contents::Ranges(module.find_type(crate::Type::Int(bits)).unwrap_or(TypeId::VOID), true))
        }
        _ => None,
    })
}

impl Contents {
    fn description(self) -> &'static str {
        match self {
            Self::AccessGroups => "nothing and be distinct, or list such nodes",
            Self::AccessTag => "a type, or the name of one",
            Self::Accuracy => "one positive float",
            Self::Alignment => "one i64 that is a power of two, up to 2^32",
            Self::AliasScopes => "scopes, each with an identity and a domain",
            Self::Annotations => "strings or lists of strings",
            Self::ByteCount => "one i64",
            Self::CallStack => "one or more integers",
            Self::Empty => "nothing",
            Self::EntryCount => "the name of an entry count, and a number",
            Self::MemoryModelTags => "two strings, or a list of such pairs",
            Self::Pointer => "one pointer",
            Self::Profile => "the name of a profile, and its numbers",
            Self::Ranges(..) => "ascending, separate ranges of the value's type",
            Self::TypeHash => "one i32",
        }
    }

    fn are_in(self, cx: &Context<'_>, node: Node<'_>) -> bool {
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
                            || child(entry).is_some_and(|list| is_str(list.operand(0)) || list.words().is_empty())
                    })
            }
            Self::ByteCount => only_of(TypeId::I64).is_some_and(|value| module.as_int(value).is_some()),
            Self::CallStack => count > 0 && operands.all(is_int),
            Self::Empty => count == 0,
            Self::EntryCount => match cx.meta_str(node.operand(0)) {
                Some(b"function_entry_count" | b"synthetic_function_entry_count") => is_int(node.operand(1)),
                name => name == Some(b"unknown"),
            },
            Self::MemoryModelTags => {
                let is_tag = |node: Node<'_>| node.operands().len() == 2 && node.operands().all(is_str);
                is_tag(node) || operands.all(|tag| child(tag).is_some_and(is_tag))
            }
            Self::Pointer => only.is_some_and(|value| module.address_space(module.type_of(value)).is_some()),
            Self::Profile => match cx.meta_str(node.operand(0)) {
                // A string may say where the weights came from.
                Some(b"branch_weights") => operands.skip(if is_str(node.operand(1)) { 2 } else { 1 }).all(is_int),
                Some(b"VP" | b"unknown") => true,
                name => name.is_some() && !cx.enforces(Rule::ProfileNamesAreChecked),
            },
            Self::Ranges(ty, may_be_full) => are_ranges(cx, node, ty, may_be_full),
            Self::TypeHash => only_of(TypeId::I32).is_some_and(|value| module.as_int(value).is_some()),
        }
    }
}

/// `!{identity, domain, name?}`, where the domain is `!{identity, name?}` and an identity is a string or the node itself.
fn is_alias_scope(cx: &Context<'_>, scope: Option<MetaId>) -> bool {
    let named = |id: Option<MetaId>, name_at: usize| {
        let node = cx.module.node(id?)?;
        let is_str = |position| cx.meta_str(node.operand(position)).is_some();
        let len_fits = node.operands().len() == name_at + usize::from(is_str(name_at));
        (len_fits && (node.operand(0) == id || is_str(0))).then_some(node)
    };
    named(scope, 2).and_then(|scope| named(scope.operand(1), 1)).is_some()
}

fn are_ranges(cx: &Context<'_>, node: Node<'_>, ty: TypeId, may_be_full: bool) -> bool {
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
    // Seen from the first lower bound, with wrapping, separate ranges in order have strictly rising bounds.
    let number = |value: Value| module.as_int(value).unwrap_or(0);
    let offsets = bounds.iter().map(|&value| number(value).wrapping_sub(number(bounds[0])) << (64 - bits.max(1)));
    offsets.is_sorted_by(|a, b| a < b) && ranges.iter().map(|&[lower, _]| module.as_signed_int(lower)).is_sorted()
}
