//! The walk over all globals and instructions that weakens their flags, attributes, attachments and bundles.

use alloc::vec::Vec;

use bitlathe_ir::{
    Access, Align, AttachmentsId, AttrKind, AttrsId, Body, Bundle, BundlesId, Call, CallConv, Escaped, Flags, GlobalId,
    GlobalKind, IdSet, InstId, Intrinsic, Linkage, MetaId, Module, Op, Release, TypeId, Value,
};
use bitlathe_passes::Result;

use crate::attachments::OlderAttachments;
use crate::attributes::OlderAttrs;
use crate::constants::older_op;
use crate::refusal::require;
use crate::release::{Ability, first_with_bundle, first_with_convention};

/// The exponent of the greatest alignment that every release takes.
const OLD_ALIGNMENT_LIMIT: u32 = 29;

struct Weakening {
    release: Release,
    attrs: OlderAttrs,
    attachments: OlderAttachments,
    target_intrinsics: IdSet<GlobalId>,
}

/// `lost_variables` are the nodes that global variables must no longer have attached.
pub(crate) fn lower(module: &mut Module, lost_variables: IdSet<MetaId>) -> Result<()> {
    let (release, attachments) = (module.dialect().release(), OlderAttachments::new(module, lost_variables));
    let target_intrinsics =
        module.globals().filter(|&id| module.is_intrinsic(id) && module.intrinsic(id).is_none()).collect();
    let mut weakening = Weakening { release, attrs: OlderAttrs::default(), attachments, target_intrinsics };
    module.globals().collect::<Vec<_>>().into_iter().try_for_each(|id| weakening.global(module, id))?;
    module.change_all_insts(|module, function, body, inst| weakening.instruction(module, function, body, inst))
}

impl Weakening {
    fn global(&mut self, module: &mut Module, id: GlobalId) -> Result<()> {
        let mut global = *module.global(id);
        global.attrs = self.attrs.of(module, global.attrs, id)?;
        global.attachments = self.attachments.of(module, global.attachments, id)?;
        match &mut global.kind {
            GlobalKind::Function(function) => {
                require_convention(module, id, function.conv)?;
                // No release that can be lowered to has `prefalign`.
                global.align = global.align.max(function.preferred_align.take());
                if module.is_declaration(id) && !Ability::DescribedDeclarations.is_in(self.release) {
                    global.attachments = AttachmentsId::EMPTY;
                }
            }
            GlobalKind::Alias(_) if global.linkage == Linkage::AvailableExternally => {
                let first = Ability::AvailableExternallyAliases.since();
                require(module, Some(id), first, "an `available_externally` alias")?;
            }
            _ => {}
        }
        require_alignment(module, id, global.align)?;
        *module.global_mut(id) = global;
        Ok(())
    }

    fn instruction(&mut self, module: &mut Module, function: GlobalId, body: &mut Body, id: InstId) -> Result<()> {
        let mut inst = *body.inst(id);
        inst.op = older_op(inst.op, self.release);
        if inst.attachments != AttachmentsId::EMPTY {
            let list = self.attachments.of(module, inst.attachments, function)?;
            inst.attachments = self.attachments.suited_to(module, list, inst.ty);
        }
        match &mut inst.op {
            Op::Load(access) | Op::Store(access) if !Ability::HugeAlignments.is_in(self.release) => {
                access.align = access.align.min(Align::from_log2(OLD_ALIGNMENT_LIMIT));
            }
            Op::Alloca(alloca) => require_alignment(module, function, alloca.align)?,
            Op::AtomicRmw(_, access) => self.imply_alignment(module, function, access, inst.ty)?,
            Op::CmpXchg(exchange) if !Ability::FreeAtomics.is_in(self.release) => {
                let ty = module.member_type(inst.ty, &[0]).unwrap_or(inst.ty);
                self.imply_alignment(module, function, &mut exchange.access, ty)?;
                let merged = exchange.merged_ordering();
                exchange.access.atomic.iter_mut().for_each(|success| success.ordering = merged);
            }
            Op::Call(call) => self.call(module, function, body, id, call)?,
            _ => {}
        }
        if matches!(inst.op, Op::Call(_) | Op::Phi(_) | Op::Select(_))
            && !inst.op.flags().is_empty()
            && !Ability::FloatAggregates.is_in(self.release)
            && module.float_kind(module.scalar_type(inst.ty)).is_none()
        {
            inst.op = inst.op.with_flags(Flags::empty());
        }
        *body.inst_mut(id) = inst;
        Ok(())
    }

    /// Before they could state one, `atomicrmw` and `cmpxchg` had the alignment of their size.
    fn imply_alignment(&self, module: &Module, function: GlobalId, access: &mut Access, ty: TypeId) -> Result<()> {
        let Some(align) = access.align.take_if(|_| !Ability::FreeAtomics.is_in(self.release)) else { return Ok(()) };
        let of_pointer = || Some(module.data_layout().ok()?.pointer_bits(module.address_space(ty)?));
        let bits = module.number_bits(ty).or_else(of_pointer);
        if bits.is_some_and(|bits| u64::from(bits) <= align.bytes() * 8) {
            return Ok(());
        }
        let construct = "an atomic operation that is aligned to less than its size";
        require(module, Some(function), Ability::FreeAtomics.since(), construct)
    }

    fn call(
        &mut self,
        module: &mut Module,
        function: GlobalId,
        body: &mut Body,
        id: InstId,
        call: &mut Call,
    ) -> Result<()> {
        require_convention(module, function, call.conv)?;
        let callee = body.direct_callee(module, id);
        if call.attrs != AttrsId::EMPTY {
            call.attrs = self.attrs.of(module, call.attrs, function)?;
            if !self.takes_element_types(callee, body.operands(id)) {
                call.attrs = module.filter_attrs(call.attrs, |_, attr| attr.kind() != Some(AttrKind::ELEMENTTYPE));
            }
        }
        if call.bundles != BundlesId::EMPTY {
            if callee.and_then(|callee| module.intrinsic(callee)) == Some(Intrinsic::ASSUME) {
                self.weaken_assumption(module, body, id, call);
            }
            for tag in module.bundles(call.bundles).iter().map(|bundle| module.str(bundle.tag)) {
                let construct = format_args!("the operand bundle \"{}\"", Escaped(tag));
                require(module, Some(function), first_with_bundle(tag), construct)?;
            }
        }
        Ok(())
    }

    /// For two releases, `elementtype` was only for a few generic intrinsics. Older ones have lost it as a hint.
    fn takes_element_types(&self, callee: Option<GlobalId>, operands: &[Value]) -> bool {
        if Ability::TargetElementTypes.is_in(self.release) || !AttrKind::ELEMENTTYPE.releases().contains(self.release) {
            return true;
        }
        match callee {
            Some(callee) => !self.target_intrinsics.contains(callee),
            None => Ability::AssemblyElementTypes.is_in(self.release) || operands.first().is_some_and(|f| f.is_local()),
        }
    }

    /// Keeps only the bundles of `llvm.assume` that have meant the same ever since it has had bundles.
    fn weaken_assumption(&self, module: &mut Module, body: &mut Body, id: InstId, call: &mut Call) {
        let Some(all) = module.call_operands(call, body.operands(id)) else { return };
        let (mut operands, mut rest) = ([&[all.callee][..], all.args].concat(), all.bundled);
        let mut kept: Vec<Bundle> = Vec::new();
        for &bundle in module.bundles(call.bundles) {
            let own;
            (own, rest) = rest.split_at(bundle.len as usize);
            if Ability::AssumptionBundles.is_in(self.release) && matches!(module.str(bundle.tag), b"align" | b"nonnull")
            {
                kept.push(bundle);
                operands.extend(own);
            }
        }
        call.bundles = module.intern_bundles(&kept);
        body.set_operands(id, &operands);
    }
}

fn require_convention(module: &Module, user: GlobalId, conv: CallConv) -> Result<()> {
    require(module, Some(user), first_with_convention(conv), format_args!("the calling convention `cc {}`", conv.0))
}

fn require_alignment(module: &Module, user: GlobalId, align: Option<Align>) -> Result<()> {
    match align.filter(|align| align.log2() > OLD_ALIGNMENT_LIMIT) {
        Some(align) => {
            require(module, Some(user), Ability::HugeAlignments.since(), format_args!("`align {}`", align.bytes()))
        }
        None => Ok(()),
    }
}
