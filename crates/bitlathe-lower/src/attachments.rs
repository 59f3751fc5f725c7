//! The metadata that is attached to instructions and globals. What the release does not define is dropped.

use alloc::vec::Vec;

use bitlathe_ir::{Attachment, AttachmentsId, Escaped, GlobalId, IdMap, IdSet, MetaId, Module, Release, StrId, TypeId};
use bitlathe_passes::Result;
use smallvec::SmallVec;

use crate::refusal::require;
use crate::release::{Ability, TARGETS};

/// The kinds that ask for code or sections, and so are refused where a hint would be dropped.
const REQUESTS: [&[u8]; 6] =
    [b"elf_section_properties", b"exclude", b"func_sanitize", b"implicit.ref", b"kcfi_type", b"pcsections"];

/// Lowers lists of attachments, and remembers the results.
pub(crate) struct OlderAttachments {
    release: Release,
    newer_kinds: IdSet<StrId>,
    /// The descriptions of global variables that the release cannot hold.
    lost_variables: IdSet<MetaId>,
    lists: IdMap<AttachmentsId, Option<AttachmentsId>>,
}

impl OlderAttachments {
    pub(crate) fn new(module: &Module, lost_variables: IdSet<MetaId>) -> Self {
        let release = module.dialect().release();
        // A release only ever appends to the kinds.
        let newer = Release::NEWEST.attachment_kinds().skip(release.attachment_kinds().count());
        let unused = (!Ability::AssignmentTracking.is_in(release)).then_some("DIAssignID");
        let newer_kinds = newer.chain(unused).filter_map(|kind| module.find_str(kind)).collect();
        Self { release, newer_kinds, lost_variables, lists: IdMap::default() }
    }

    /// The list as the module's release has it. `user` is named if the list is refused.
    pub(crate) fn of(&mut self, module: &mut Module, list: AttachmentsId, user: GlobalId) -> Result<AttachmentsId> {
        if let Some(known) = self.lists[list] {
            return Ok(known);
        }
        let mut kept = SmallVec::<[Attachment; 8]>::new();
        for Attachment { kind, node } in SmallVec::<[Attachment; 8]>::from(module.attachments(list)) {
            if self.newer_kinds.contains(kind) {
                refuse_request(module, module.str(kind), user)?;
            } else if !self.lost_variables.contains(node) {
                kept.extend(self.older_node(module, kind, node).map(|node| Attachment { kind, node }));
            }
        }
        let older = if kept[..] == *module.attachments(list) { list } else { module.intern_attachments(&kept) };
        Ok(*self.lists[list].insert(older))
    }

    /// The list without the kinds that the release does not allow on an instruction of this type.
    pub(crate) fn suited_to(&self, module: &mut Module, list: AttachmentsId, ty: TypeId) -> AttachmentsId {
        let (kind, ability) = match module.vector_len(ty) {
            Some(_) => ("range", Ability::VectorRanges),
            None if module.float_kind(ty).is_none() => ("fpmath", Ability::AggregateAccuracy),
            None => return list,
        };
        if ability.is_in(self.release) { list } else { module.filter_attachments(list, |own| own != kind.as_bytes()) }
    }

    fn older_node(&self, module: &mut Module, kind: StrId, id: MetaId) -> Option<MetaId> {
        let node = module.node(id)?;
        let text = |position| module.meta_str(node.operand(position)?);
        match module.str(kind) {
            b"prof" if text(0) == Some(b"unknown") => Ability::UnknownProfiles.is_in(self.release).then_some(id),
            b"prof" if text(0) == Some(b"branch_weights") && text(1).is_some() => {
                let without_origin: Vec<_> = node.operands().take(1).chain(node.operands().skip(2)).collect();
                Some(if Ability::BranchWeightOrigins.is_in(self.release) {
                    id
                } else {
                    module.add_tuple(without_origin)
                })
            }
            b"annotation" if !Ability::AnnotationLists.is_in(self.release) => {
                (0..node.operands().len()).all(|position| text(position).is_some()).then_some(id)
            }
            _ => Some(id),
        }
    }
}

fn refuse_request(module: &Module, kind: &[u8], user: GlobalId) -> Result<()> {
    if !REQUESTS.contains(&kind) {
        return Ok(());
    }
    let mut releases = (TARGETS.first().version().0..=Release::NEWEST.version().0).map(Release::major);
    let first = releases.find(|release| release.attachment_kinds().any(|known| known.as_bytes() == kind));
    require(module, Some(user), first.unwrap_or(Release::NEWEST), format_args!("`!{}`", Escaped(kind)))
}
