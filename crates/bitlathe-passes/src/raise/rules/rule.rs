//! What a rule for an old intrinsic can say, and how one is applied to a call.
//!
//! Most rules are plain data: a new name, and edits to the arguments. Each edit can be undone, so the same rows say how
//! to write the call for an older release.

use alloc::vec::Vec;

use bitlathe_ir::{Align, Attr, AttrKind, CastOp, Module, Release, Signature, Slot, Type, TypeId};

use super::rewriter::{Carried, Rewriter};

/// What happens to the calls of an old declaration.
#[derive(Clone, Copy)]
pub(in crate::raise) enum Verdict {
    Convert(&'static Rule),
    /// They are refused, because this release lost the intrinsic.
    Lost(Release),
}

/// How the calls of some old intrinsics are converted.
pub(in crate::raise) struct Rule {
    /// The first release whose reader converts the calls in this way. Where an earlier release did it otherwise, the
    /// calls are left to the reader of that release.
    pub(in crate::raise) since: Release,
    /// The names, less `llvm.` and the name of the target. A final `*` stands for any ending.
    pub(in crate::raise) names: &'static [&'static str],
    pub(in crate::raise) old_signature: OldSignature,
    pub(in crate::raise) replacement: Replacement,
}

/// What tells an old declaration from a current one of the same name.
#[derive(Clone, Copy)]
pub(in crate::raise) enum OldSignature {
    /// The name itself is old.
    Any,
    ParamCount(usize),
    /// An integer of at least this many bits, or a vector of those.
    Integer(Position, u32),
    /// A pointer to this address space.
    Pointer(Position, u32),
}

/// A type in a signature.
#[derive(Clone, Copy)]
pub(in crate::raise) enum Position {
    Result,
    Param(usize),
}

pub(in crate::raise) enum Replacement {
    /// Another call takes the place of the old one.
    Call(NewName, &'static [CallEdit], Carried),
    /// The function writes the replacement. It returns `None` if the call was never valid.
    Code(fn(&mut Rewriter<'_, '_>) -> Option<()>),
}

#[derive(Clone, Copy)]
pub(in crate::raise) enum NewName {
    Same,
    /// The name without `llvm.`, and the types in the new signature that it is overloaded on.
    Other(&'static str, &'static [Position]),
}

/// A change to the arguments or the result of a call.
#[derive(Clone, Copy)]
pub(in crate::raise) enum CallEdit {
    /// Inserts a zero, `false` or `none` of this type as the first argument.
    PrependZero(TypeId),
    AppendZero(TypeId),
    /// Appends a zero of the same type as this argument.
    AppendZeroLike(usize),
    /// Removes the argument at the first position, and gives its value as `align` to the arguments at the others.
    AlignmentToAttribute(usize, &'static [u32]),
    /// Takes the same bits as one element of this type, or as a vector of them.
    Reinterpret(Position, Type<'static>),
    /// Casts a pointer to this address space.
    MoveTo(Position, u32),
}

pub(in crate::raise) const fn rule(since: u8, names: &'static [&'static str], replacement: Replacement) -> Rule {
    Rule { since: Release::major(since), names, old_signature: OldSignature::Any, replacement }
}

/// The call stays as it is, and only its callee has another name.
pub(in crate::raise) const fn renamed(stem: &'static str, overloads: &'static [Position]) -> Replacement {
    Replacement::Call(NewName::Other(stem, overloads), &[], Carried::EVERYTHING)
}

/// A plain call of an intrinsic that is overloaded on its result takes the place of the old call.
pub(in crate::raise) const fn replaced_by(stem: &'static str, edits: &'static [CallEdit]) -> Replacement {
    Replacement::Call(NewName::Other(stem, &[Position::Result]), edits, Carried::NOTHING)
}

/// A plain call of the same intrinsic takes the place of the old call.
pub(in crate::raise) const fn edited(edits: &'static [CallEdit]) -> Replacement {
    Replacement::Call(NewName::Same, edits, Carried::NAME)
}

impl Position {
    fn of(self, result: TypeId, params: &[TypeId]) -> Option<TypeId> {
        match self {
            Self::Result => Some(result),
            Self::Param(position) => params.get(position).copied(),
        }
    }
}

impl Rule {
    pub(in crate::raise) const fn when(self, old_signature: OldSignature) -> Self {
        Self { old_signature, ..self }
    }

    #[inline]
    pub(in crate::raise) fn matches(&self, module: &Module, name: &[u8], signature: Signature<'_>) -> bool {
        let is_named = self.names.iter().any(|pattern| match pattern.as_bytes() {
            // Every link asks each rule about each intrinsic, and the first letter settles most (`tools/speed warm`).
            [first, _, ..] if name.first() != Some(first) => false,
            [start @ .., b'*'] => name.starts_with(start),
            whole => name == whole,
        });
        let at = |position: Position| position.of(signature.result, signature.params);
        is_named
            && match self.old_signature {
                OldSignature::Any => true,
                OldSignature::ParamCount(count) => signature.params.len() == count,
                OldSignature::Integer(position, least) => at(position)
                    .and_then(|ty| module.int_bits(module.scalar_type(ty)))
                    .is_some_and(|bits| bits >= least),
                OldSignature::Pointer(position, space) => {
                    at(position).and_then(|ty| module.address_space(ty)) == Some(space)
                }
            }
    }

    /// Converts one call. Returns `None` if the call was never valid.
    pub(in crate::raise) fn apply(&self, call: &mut Rewriter<'_, '_>) -> Option<()> {
        let (name, edits, carried) = match self.replacement {
            Replacement::Call(name, edits, carried) => (name, edits, carried),
            Replacement::Code(code) => return code(call),
        };
        let mut alignments = Vec::new();
        edits.iter().try_for_each(|&edit| apply_edit(call, edit, &mut alignments))?;
        let name = match name {
            NewName::Same => call.old_name().to_vec(),
            NewName::Other(stem, overloads) => {
                let types: Option<Vec<_>> = overloads.iter().map(|at| at.of(call.result, &call.params)).collect();
                call.mangle(stem, &types?)
            }
        };
        call.finish_as_call(&name, carried, &alignments)
    }
}

/// Adds the attributes that the new call needs to `attrs`.
fn apply_edit(call: &mut Rewriter<'_, '_>, edit: CallEdit, attrs: &mut Vec<(Slot, Attr)>) -> Option<()> {
    match edit {
        CallEdit::PrependZero(ty) => call.insert_zero(0, ty),
        CallEdit::AppendZero(ty) => call.insert_zero(call.params.len(), ty),
        CallEdit::AppendZeroLike(position) => call.insert_zero(call.params.len(), *call.params.get(position)?),
        CallEdit::AlignmentToAttribute(position, pointers) => {
            let bytes = call.literal(position)?;
            call.remove_argument(position)?;
            // Zero meant that the alignment was not known.
            if bytes != 0 {
                let attr = Attr::Int(AttrKind::ALIGN, Align::from_bytes(bytes)?.bytes());
                attrs.extend(pointers.iter().map(|&pointer| (Slot::Param(pointer), attr)));
            }
        }
        CallEdit::Reinterpret(position, element) => {
            let old = position.of(call.result, &call.params)?;
            let ty = call.module().same_bits_as(old, element)?;
            retype(call, position, CastOp::BitCast, ty)?;
        }
        CallEdit::MoveTo(position, space) => {
            let ty = call.module().pointer_type(TypeId::I8, space);
            retype(call, position, CastOp::AddrSpaceCast, ty)?;
        }
    }
    Some(())
}

fn retype(call: &mut Rewriter<'_, '_>, position: Position, op: CastOp, ty: TypeId) -> Option<()> {
    match position {
        Position::Result => call.result = ty,
        Position::Param(position) => {
            *call.params.get_mut(position)? = ty;
            call.args[position] = call.cast(op, call.arg(position)?, ty);
        }
    }
    Some(())
}
