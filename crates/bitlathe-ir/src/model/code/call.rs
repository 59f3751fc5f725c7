//! Calls in all their forms, and their operand bundles.

use crate::model::release::range::releases;
use crate::model::storage::entity::id;
use crate::{AttrsId, Flags, Module, ReleaseRange, StrId, TypeId, Value};

/// The immediate parts of `call`, `invoke` and `callbr`.
///
/// The operands are `[callee, argument..., bundle operand..., successor...]`; [`Module::call_operands`] splits them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Call {
    /// The function type that the call is made with.
    pub signature: TypeId,
    /// The attributes at the call site.
    pub attrs: AttrsId,
    /// The tags and sizes of the operand bundles.
    pub bundles: BundlesId,
    /// The calling convention.
    pub conv: CallConv,
    /// Fast-math flags.
    pub flags: Flags,
    /// Which instruction this is.
    pub form: CallForm,
}

impl Call {
    /// A plain C call without attributes.
    #[inline]
    pub fn new(signature: TypeId) -> Self {
        Self {
            signature,
            attrs: AttrsId::EMPTY,
            bundles: BundlesId::EMPTY,
            conv: CallConv::C,
            flags: Flags::empty(),
            form: CallForm::Plain,
        }
    }
}

/// How control returns from a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum CallForm {
    /// `call`
    Plain,
    /// `tail call`
    Tail,
    /// `musttail call`
    MustTail,
    /// `notail call`
    NoTail,
    /// `invoke`, whose successors are the normal and the unwind target.
    Invoke,
    /// `callbr`, whose successors are the default target and this many indirect ones.
    CallBr(u16),
}

impl CallForm {
    /// How many of the call's last operands are successors.
    #[inline]
    pub fn successor_count(self) -> usize {
        match self {
            Self::Invoke => 2,
            Self::CallBr(indirect) => 1 + usize::from(indirect),
            _ => 0,
        }
    }
}

/// A calling convention, by LLVM's number for it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct CallConv(pub u16);

impl CallConv {
    /// `ccc`
    pub const C: Self = Self(0);
    /// `fastcc`
    pub const FAST: Self = Self(8);
    /// `coldcc`
    pub const COLD: Self = Self(9);
    /// `ptx_kernel`
    pub const PTX_KERNEL: Self = Self(71);
    /// `spir_func`
    pub const SPIR_FUNC: Self = Self(75);
    /// `spir_kernel`
    pub const SPIR_KERNEL: Self = Self(76);
    /// `x86_intrcc`
    pub const X86_INTERRUPT: Self = Self(83);
    /// `amdgpu_kernel`
    pub const AMDGPU_KERNEL: Self = Self(91);
    /// The highest number that bitcode can hold.
    pub const MAX: Self = Self(1023);

    /// The releases that give the number a meaning. Any release can store any number.
    ///
    /// Only what has changed since LLVM 7 is dated, so an older convention or an unknown number has every release.
    pub fn releases(self) -> ReleaseRange {
        match self.0 {
            12 => releases!(..=17),
            97 => releases!(8..),
            99 => releases!(9..),
            18 | 19 | 98 => releases!(10..),
            100 | 101 => releases!(12..),
            20 => releases!(13..),
            102 | 103 => releases!(16..),
            104 | 105 => releases!(17..),
            106..=109 => releases!(18..),
            21 | 110 | 111 => releases!(19..),
            112..=123 => releases!(21..),
            124..=127 => releases!(22..),
            _ => ReleaseRange::ALL,
        }
    }
}

id! {
    /// An interned list of [`Bundle`]s.
    BundlesId
}

impl BundlesId {
    /// No bundles.
    pub const EMPTY: Self = Self::at(0);
}

/// One operand bundle of a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bundle {
    /// Its name, such as `deopt`.
    pub tag: StrId,
    /// How many of the call's bundle operands it takes.
    pub len: u32,
}

/// A call's operands by role.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct CallOperands<'a> {
    /// What is called.
    pub callee: Value,
    /// The arguments.
    pub args: &'a [Value],
    /// The operands of all bundles, in order.
    pub bundled: &'a [Value],
    /// The blocks that follow an `invoke` or a `callbr`.
    pub successors: &'a [Value],
}

impl Module {
    /// The bundles in a list.
    #[inline]
    pub fn bundles(&self, id: BundlesId) -> &[Bundle] {
        self.bundles.items(id)
    }

    /// Interns a list of bundles.
    pub fn intern_bundles(&mut self, bundles: &[Bundle]) -> BundlesId {
        if bundles.is_empty() { BundlesId::EMPTY } else { self.bundles.intern((), bundles) }
    }

    /// Splits a call's operands by role, unless there are too few.
    #[inline]
    pub fn call_operands<'a>(&self, call: &Call, operands: &'a [Value]) -> Option<CallOperands<'a>> {
        let (&callee, rest) = operands.split_first()?;
        let (rest, successors) = rest.split_at(rest.len().checked_sub(call.form.successor_count())?);
        let bundled: usize = self.bundles(call.bundles).iter().map(|bundle| bundle.len as usize).sum();
        let (args, bundled) = rest.split_at(rest.len().checked_sub(bundled)?);
        Some(CallOperands { callee, args, bundled, successors })
    }
}
