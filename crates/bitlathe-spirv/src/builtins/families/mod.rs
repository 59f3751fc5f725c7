//! The instructions that each group of builtins becomes.

pub(super) mod atomics;
pub(super) mod barriers;
pub(super) mod conversions;
pub(super) mod copies;
pub(super) mod groups;
pub(super) mod images;
pub(super) mod math;
mod ordering;
pub(super) mod pointers;
mod printf;
pub(super) mod relational;
pub(super) mod vectors;
pub(super) mod work_items;

use super::call::{BuiltinCall, Convention};
use crate::assembler::SpirvValue;
use crate::refusal::Written;

/// A builtin, with all that its name says about it.
#[derive(Clone, Copy, Debug)]
pub(super) enum Family {
    Math(math::NumberFunction),
    Relational(relational::Relation),
    Conversion(conversions::NumberConversion),
    Vector(vectors::VectorFunction),
    WorkItem(work_items::WorkItemQuery),
    Barrier(barriers::BarrierFunction),
    Atomic(atomics::AtomicFunction, atomics::AtomicForm),
    Group(groups::GroupFunction, Convention),
    Copy(copies::CopyFunction, Convention),
    Pointer(pointers::PointerFunction),
    Image(images::ImageFunction),
    Printf,
}

impl Family {
    pub(super) fn emit(self, call: &mut BuiltinCall<'_, '_, '_>) -> Written<SpirvValue> {
        match self {
            Self::Math(function) => function.emit(call),
            Self::Relational(relation) => relation.emit(call),
            Self::Conversion(conversion) => conversion.emit(call),
            Self::Vector(function) => function.emit(call),
            Self::WorkItem(query) => query.emit(call),
            Self::Barrier(function) => function.emit(call),
            Self::Atomic(function, form) => function.emit(call, form),
            Self::Group(function, convention) => function.emit(call, convention),
            Self::Copy(function, convention) => function.emit(call, convention),
            Self::Pointer(function) => function.emit(call),
            Self::Image(function) => function.emit(call),
            Self::Printf => printf::emit(call),
        }
    }
}
