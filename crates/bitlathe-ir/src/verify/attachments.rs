//! Metadata attachments: which instructions and globals each kind may be attached to.
//!
//! LLVM silently drops a faulty `!tbaa`, and branch weights of the wrong length. Those are therefore not faults here,
//! except for the forms that crash LLVM.

use super::cause::{Check, FaultSeverity, FaultSite, ensure};
use super::checker::GlobalChecker;
use super::context::VerifyContext;
use super::node_contents::NodeContents;
use super::position::At;
use super::release::{Allowance, Rule};
use super::type_facts::TypeClass;
use crate::{Attachment, AttachmentsId, CastOp, GlobalId, Op, TypeId};

/// A fault in an attachment of these kinds is not fatal, because stripping the debug info removes or cleans them.
fn severity(kind: &[u8]) -> FaultSeverity {
    if matches!(kind, b"dbg" | b"llvm.loop" | b"heapallocsite" | b"DIAssignID") {
        FaultSeverity::DebugInfo
    } else {
        FaultSeverity::Fatal
    }
}

impl GlobalChecker<'_> {
    #[inline]
    pub(super) fn check_inst_metadata(&mut self, at: &At<'_>) {
        self.check_inst_debug_info(at);
        if at.inst.attachments == AttachmentsId::EMPTY {
            return;
        }
        for &attachment in self.cx.module.attachments(at.inst.attachments) {
            let kind = self.cx.module.str(attachment.kind);
            let check = on_instruction(self.cx, at, attachment, kind)
                .and_then(|contents| self.contents.check(self.cx, attachment, contents));
            self.findings.fatal(FaultSite { node: Some(attachment.node), ..at.site() }, check);
            self.debug.roots.add(attachment.node, at.site(), severity(kind));
            if severity(kind) == FaultSeverity::DebugInfo {
                self.check_debug_attachment(at, kind, attachment.node);
            }
        }
    }

    pub(super) fn check_global_attachments(&mut self, id: GlobalId) {
        let (cx, site) = (self.cx, FaultSite::global(id));
        for &attachment in cx.module.attachments(cx.module.global(id).attachments) {
            let kind = cx.module.str(attachment.kind);
            let check = on_global(cx, id, attachment, kind)
                .and_then(|contents| self.contents.check(self.cx, attachment, contents));
            self.findings.fatal(FaultSite { node: Some(attachment.node), ..site }, check);
            self.debug.roots.add(attachment.node, site, severity(kind));
        }
    }
}

/// Checks that an instruction may have this attachment, and says what the node must hold, if there is a rule on that.
fn on_instruction(
    cx: &VerifyContext<'_>,
    at: &At<'_>,
    attachment: Attachment,
    kind: &[u8],
) -> Check<Option<NodeContents>> {
    let (op, ty) = (&at.inst.op, at.inst.ty);
    let (is_load, is_call) = (matches!(op, Op::Load(_)), matches!(op, Op::Call(_)));
    let is_pointer = cx.types[ty].is_scalar(TypeClass::Pointer);
    let (rule, belongs, contents) = match kind {
        b"fpmath" if cx.types[ty].class != TypeClass::Float && cx.is_float_result(ty) => {
            cx.require(Allowance::AccuracyOfAggregates, "!fpmath on an array or a struct")?;
            (None, true, Some(NodeContents::Accuracy))
        }
        b"fpmath" => (None, cx.types[ty].class == TypeClass::Float, Some(NodeContents::Accuracy)),
        b"range" => {
            if cx.types[ty].lanes.is_some() {
                cx.require(Allowance::VectorRanges, "!range on a vector")?;
            }
            (None, is_load || is_call, Some(NodeContents::Ranges(cx.module.scalar_type(ty), false)))
        }
        b"noundef" => (Some(Rule::LoadHintsAreChecked), is_load, Some(NodeContents::Empty)),
        b"nofpclass" => {
            (Some(Rule::LoadHintsAreChecked), is_load && cx.is_float_result(ty), Some(NodeContents::FloatClasses))
        }
        b"invariant.load" => {
            let calls_intrinsic = is_call && at.operands.first().is_some_and(|&callee| cx.is_intrinsic(callee));
            (Some(Rule::LoadHintsAreChecked), is_load || calls_intrinsic, None)
        }
        b"inline_history" => (Some(Rule::InlineHistoryIsChecked), is_call, Some(NodeContents::Functions)),
        b"nofree" => (
            Some(Rule::PointerHintsAreChecked),
            is_pointer && matches!(op, Op::Cast(CastOp::IntToPtr, _)),
            Some(NodeContents::Empty),
        ),
        b"captures" => (Some(Rule::PointerHintsAreChecked), matches!(op, Op::Store(_)), None),
        b"nonnull" => (
            Some(Rule::AttachmentsAreChecked),
            is_load && is_pointer,
            cx.enforces(Rule::NonnullIsEmpty).then_some(NodeContents::Empty),
        ),
        b"align" => (Some(Rule::AttachmentsAreChecked), is_load && is_pointer, Some(NodeContents::Alignment)),
        b"dereferenceable" | b"dereferenceable_or_null" => {
            let makes_pointer = is_load || matches!(op, Op::Cast(CastOp::IntToPtr, _));
            (Some(Rule::AttachmentsAreChecked), makes_pointer && is_pointer, Some(NodeContents::ByteCount))
        }
        b"prof" => {
            let branches = is_call || matches!(op, Op::Br | Op::Switch | Op::IndirectBr | Op::Select(_));
            let name = cx.module.node(attachment.node).and_then(|node| cx.meta_str(node.operand(0)));
            (
                Some(Rule::BranchWeightsAreChecked),
                branches || name != Some(b"branch_weights"),
                Some(NodeContents::Profile),
            )
        }
        b"alias.scope" | b"noalias" => (Some(Rule::AliasScopesAreChecked), true, Some(NodeContents::AliasScopes)),
        b"invariant.group" => (Some(Rule::AliasScopesAreChecked), is_load || matches!(op, Op::Store(_)), None),
        b"llvm.access.group" => (Some(Rule::AccessGroupsAreChecked), true, Some(NodeContents::AccessGroups)),
        b"tbaa" => (None, true, Some(NodeContents::AccessTag)),
        b"annotation" => (Some(Rule::AnnotationsAreStrings), true, Some(NodeContents::Annotations)),
        b"callsite" => (Some(Rule::CallStacksAreChecked), is_call, Some(NodeContents::CallStack)),
        b"memprof" => {
            let has_site = cx.module.find_attachment(at.inst.attachments, "callsite").is_some();
            ensure!(has_site || !cx.enforces(Rule::MemprofNeedsCallsite), "!memprof needs !callsite");
            (Some(Rule::CallStacksAreChecked), is_call, None)
        }
        b"noalias.addrspace" => {
            let touches_memory = is_load || is_call || matches!(op, Op::Store(_) | Op::AtomicRmw(..) | Op::CmpXchg(_));
            (Some(Rule::AddressSpaceRangesAreChecked), touches_memory, Some(NodeContents::Ranges(TypeId::I32, false)))
        }
        b"mmra" => {
            let is_ordered = matches!(op, Op::Store(_) | Op::AtomicRmw(..) | Op::CmpXchg(_) | Op::Fence(_));
            (
                Some(Rule::MemoryModelTagsAreChecked),
                is_load || is_call || is_ordered,
                Some(NodeContents::MemoryModelTags),
            )
        }
        _ => return Ok(None),
    };
    if rule.is_some_and(|rule| !cx.enforces(rule)) {
        return Ok(None);
    }
    ensure!(belongs, "!{} does not apply to this instruction", attachment.kind);
    Ok(contents)
}

/// Checks that a global may have this attachment, and says what the node must hold, if there is a rule on that.
fn on_global(cx: &VerifyContext<'_>, id: GlobalId, attachment: Attachment, kind: &[u8]) -> Check<Option<NodeContents>> {
    let (module, is_function) = (cx.module, cx.module.global(id).is_function());
    Ok(match kind {
        b"prof" if is_function && cx.enforces(Rule::AttachmentsAreChecked) => {
            ensure!(!module.is_declaration(id), "a declaration cannot have !prof");
            Some(NodeContents::EntryCount)
        }
        b"reqd_work_group_size" if is_function && cx.enforces(Rule::WorkGroupSizesAreChecked) => {
            Some(NodeContents::WorkGroupSize)
        }
        b"elf_section_properties" if cx.enforces(Rule::SectionPropertiesAreChecked) => {
            Some(NodeContents::SectionProperties)
        }
        b"kcfi_type" if is_function && cx.enforces(Rule::Kcfi) => Some(NodeContents::TypeHash),
        b"associated" if cx.enforces(Rule::AssociatedIsChecked) => {
            let other = module.node(attachment.node).and_then(|node| module.meta_value(node.operand(0)?));
            ensure!(
                other.map(|other| module.strip_pointer_casts(other)) != Some(id.into()),
                "a global cannot be associated with itself"
            );
            Some(NodeContents::Pointer)
        }
        b"absolute_symbol" if cx.enforces(Rule::AssociatedIsChecked) => {
            let bits = cx.layout.pointer_bits(module.global(id).address_space());
            Some(NodeContents::Ranges(module.find_type(crate::Type::Int(bits)).unwrap_or(TypeId::VOID), true))
        }
        _ => None,
    })
}
