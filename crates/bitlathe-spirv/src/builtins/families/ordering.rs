//! Scopes, memory orders and fence flags, which OpenCL C and SPIR-V number differently.

use bitlathe_ir::Value;
use spirv::{MemorySemantics, Op, Scope, StorageClass, Word};

use crate::assembler::SpirvValue;
use crate::builtins::call::{BuiltinCall, Convention};
use crate::refusal::Written;

pub(super) const RELAXED: u32 = 0;
pub(super) const ACQUIRE: u32 = MemorySemantics::ACQUIRE.bits();
pub(super) const RELEASE: u32 = MemorySemantics::RELEASE.bits();
pub(super) const ACQUIRE_RELEASE: u32 = MemorySemantics::ACQUIRE_RELEASE.bits();
pub(super) const SEQUENTIAL: u32 = MemorySemantics::SEQUENTIALLY_CONSISTENT.bits();
const ANY_ORDER: u32 = ACQUIRE | RELEASE | ACQUIRE_RELEASE | SEQUENTIAL;

const LOCAL: u32 = MemorySemantics::WORKGROUP_MEMORY.bits();
const GLOBAL: u32 = MemorySemantics::CROSS_WORKGROUP_MEMORY.bits();
const IMAGE: u32 = MemorySemantics::IMAGE_MEMORY.bits();
const ANY_MEMORY: u32 = MemorySemantics::SUBGROUP_MEMORY.bits() | LOCAL | GLOBAL | IMAGE;

/// SPIR-V's order for each value of OpenCL's `memory_order`. The value 1 is C's `consume`, which acquiring covers.
const ORDERS: [u32; 6] = [RELAXED, ACQUIRE, ACQUIRE, RELEASE, ACQUIRE_RELEASE, SEQUENTIAL];

/// SPIR-V's scope for each value of OpenCL's `memory_scope`.
const SCOPES: [u32; 5] = [
    Scope::Invocation as u32,
    Scope::Workgroup as u32,
    Scope::Device as u32,
    Scope::CrossDevice as u32,
    Scope::Subgroup as u32,
];

/// A 32-bit operand. Drivers prefer constants, so those are folded.
#[derive(Clone, Copy, Debug)]
pub(super) enum Setting {
    Known(u32),
    Computed(SpirvValue),
}

impl Setting {
    fn of(call: &mut BuiltinCall<'_, '_, '_>, arg: Value) -> Written<Self> {
        let value = call.int32(arg)?;
        Ok(call.known(arg).map_or(Self::Computed(value), |number| Self::Known(number as u32)))
    }

    pub(super) fn id(self, call: &mut BuiltinCall<'_, '_, '_>) -> Word {
        match self {
            Self::Known(number) => call.uint(number),
            Self::Computed(value) => value.id,
        }
    }

    /// The bits of both.
    pub(super) fn union(self, call: &mut BuiltinCall<'_, '_, '_>, other: Self) -> Self {
        match (self, other) {
            (Self::Known(left), Self::Known(right)) => Self::Known(left | right),
            (Self::Computed(left), right) | (right, Self::Computed(left)) => {
                let right = right.id(call);
                Self::Computed(call.code.emit(Op::BitwiseOr, left.ty, &[left.id, right]))
            }
        }
    }

    /// The order in these memory semantics, if they are constant.
    pub(super) fn order(self) -> Option<u32> {
        if let Self::Known(bits) = self { Some(bits & ANY_ORDER) } else { None }
    }

    /// The same memory semantics, with another order if they are constant.
    pub(super) fn map_order(self, change: impl FnOnce(u32) -> u32) -> Self {
        if let Self::Known(bits) = self { Self::Known(bits & !ANY_ORDER | change(bits & ANY_ORDER)) } else { self }
    }

    /// The entry of `table` at this position.
    fn look_up(self, call: &mut BuiltinCall<'_, '_, '_>, table: &[u32], what: &str) -> Written<Self> {
        match self {
            Self::Known(position) => match table.get(position as usize) {
                Some(&entry) => Ok(Self::Known(entry)),
                None => Err(call.refusal(format_args!("with {position}, which is no {what}"))),
            },
            Self::Computed(position) => {
                let mut found = call.code.out().uint(table[0]);
                for (candidate, &entry) in (0..).zip(table).skip(1) {
                    let (matches, entry) = (call.compare(Op::IEqual, position, candidate), call.uint(entry));
                    found = call.code.emit(Op::Select, found.ty, &[matches.id, entry, found.id]);
                }
                Ok(Self::Computed(found))
            }
        }
    }
}

/// The id of a scope that is given as an argument.
pub(super) fn scope(call: &mut BuiltinCall<'_, '_, '_>, arg: Value, convention: Convention) -> Written<Word> {
    let scope = match (Setting::of(call, arg)?, convention) {
        (scope, Convention::OpenCl) => scope.look_up(call, &SCOPES, "memory scope")?,
        (Setting::Known(scope), Convention::Spirv) if !SCOPES.contains(&scope) => {
            return Err(call.refusal(format_args!("with {scope}, which is no scope in OpenCL")));
        }
        (scope, Convention::Spirv) => scope,
    };
    Ok(scope.id(call))
}

/// The memory semantics for a `memory_order`, without any kind of memory.
pub(super) fn order(call: &mut BuiltinCall<'_, '_, '_>, arg: Value) -> Written<Setting> {
    Setting::of(call, arg)?.look_up(call, &ORDERS, "memory order")
}

/// Memory semantics that are given in SPIR-V's own numbers.
pub(super) fn semantics(call: &mut BuiltinCall<'_, '_, '_>, arg: Value) -> Written<Setting> {
    match Setting::of(call, arg)? {
        Setting::Known(bits) if bits & !(ANY_ORDER | ANY_MEMORY) != 0 || (bits & ANY_ORDER).count_ones() > 1 => {
            Err(call.refusal(format_args!("with {bits:#x}, which are not memory semantics of OpenCL")))
        }
        semantics => Ok(semantics),
    }
}

/// The kinds of memory in `cl_mem_fence_flags`, where 1 is local memory, 2 is global memory and 4 is images.
pub(super) fn fenced_memory(call: &mut BuiltinCall<'_, '_, '_>, flags: Value) -> Written<Setting> {
    let flags = Setting::of(call, flags)?;
    let [buffers, images] = [(3, LOCAL.ilog2()), (4, IMAGE.ilog2() - 2)].map(|(mask, shift)| match flags {
        Setting::Known(flags) => Setting::Known((flags & mask) << shift),
        Setting::Computed(flags) => {
            let masked = call.with_constant(Op::BitwiseAnd, flags, mask.into());
            Setting::Computed(call.with_constant(Op::ShiftLeftLogical, masked, shift.into()))
        }
    });
    Ok(buffers.union(call, images))
}

/// `cl_mem_fence_flags` for the local and global memory in some memory semantics.
pub(super) fn fence_flags(call: &mut BuiltinCall<'_, '_, '_>, semantics: SpirvValue) -> SpirvValue {
    call.with_constant(Op::ShiftRightLogical, semantics, LOCAL.ilog2().into())
}

/// The kinds of memory that an atomic object in this storage class may be in.
pub(super) fn memory_of(class: StorageClass) -> Setting {
    Setting::Known(match class {
        StorageClass::Workgroup => LOCAL,
        StorageClass::CrossWorkgroup => GLOBAL,
        _ => LOCAL | GLOBAL,
    })
}
