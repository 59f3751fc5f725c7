//! Misfits, which are constructs that are too new for a release, and the checks that find one in a single entity.

use alloc::format;
use alloc::string::String;
use core::fmt;

use super::range::releases;
use crate::{
    Attr, Body, Const, FloatKind, Global, GlobalId, GlobalKind, InstId, Module, Node, Op, Release, ReleaseRange, RmwOp,
    Sanitizer, Slot, Type, TypeId, UnnamedAddr,
};

/// Something in a module that is too new for a release. [`Module::misfits`] lists them.
///
/// It displays as a clause such as "`samesign` on `icmp` needs LLVM 20 or later".
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Misfit {
    /// What sort of construct it is.
    pub kind: MisfitKind,
    /// The construct in words, with IR text between backquotes.
    pub construct: String,
    /// The releases that have the construct.
    pub releases: ReleaseRange,
    /// The global that uses the construct, unless only the module as a whole does.
    pub global: Option<GlobalId>,
    /// The instruction that uses the construct, if one does.
    pub inst: Option<InstId>,
}

/// The sort of construct that a [`Misfit`] is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum MisfitKind {
    /// An operation, one of its options, or its use on some type.
    Operation,
    /// A flag of an operation, such as `disjoint`.
    Flag,
    /// A type.
    Type,
    /// A kind of constant.
    Constant,
    /// An attribute, or its form, or its use in some slot.
    Attribute,
    /// A generic intrinsic. The older release reads the module, but takes the intrinsic for an external function.
    Intrinsic,
    /// A newer signature of an intrinsic that the release has.
    IntrinsicSignature,
    /// A debug-info node, or one of its fields.
    DebugInfo,
    /// A kind or a property of a global, such as `code_model`.
    Global,
    /// A module flag's behavior, or a property of module assembly.
    Module,
}

impl fmt::Display for Misfit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} needs LLVM {} or later", self.construct, self.releases.first())
    }
}

impl Misfit {
    /// A misfit with no global or instruction yet, if the first of `releases` is newer than `release`.
    #[inline]
    pub(super) fn if_newer(
        kind: MisfitKind,
        releases: ReleaseRange,
        release: Release,
        construct: impl FnOnce() -> String,
    ) -> Option<Self> {
        let is_newer = releases.first() > release && !releases.is_empty();
        is_newer.then(|| Self { kind, construct: construct(), releases, global: None, inst: None })
    }

    /// Why `release` is too old for this operation with its flags and options, if it is.
    #[inline(always)]
    pub fn of_op(op: &Op, release: Release) -> Option<Self> {
        if op.releases().first() > release { Self::name_op(op, release) } else { None }
    }

    #[cold]
    fn name_op(op: &Op, release: Release) -> Option<Self> {
        let mnemonic = op.mnemonic();
        let of_option = |(word, releases)| {
            Self::if_newer(MisfitKind::Operation, releases, release, || format!("`{word}` on `{mnemonic}`"))
        };
        let of_flag = |(flag, word)| {
            Self::if_newer(MisfitKind::Flag, op.flag_releases(flag), release, || format!("`{word}` on `{mnemonic}`"))
        };
        Self::if_newer(MisfitKind::Operation, op.opcode_releases(), release, || format!("`{mnemonic}`"))
            .or_else(|| op.dated_options().into_iter().flatten().find_map(of_option))
            .or_else(|| op.flags().keywords().find_map(of_flag))
    }

    /// Why `release` is too old for an instruction, if it is: for its operation, or for that operation on its types.
    #[inline(always)]
    pub fn of_inst(module: &Module, body: &Body, id: InstId, release: Release) -> Option<Self> {
        let op = &body.inst(id).op;
        let is_atomic = match op {
            Op::Load(access) | Op::Store(access) => access.atomic.is_some(),
            _ => matches!(op, Op::AtomicRmw(..)),
        };
        if is_atomic || op.releases().first() > release { Self::name_inst(module, body, id, release) } else { None }
    }

    #[cold]
    fn name_inst(module: &Module, body: &Body, id: InstId, release: Release) -> Option<Self> {
        let inst = body.inst(id);
        let accessed = match inst.op {
            Op::Store(_) => body.operands(id).first().map(|&stored| body.type_of(module, stored)),
            _ => Some(inst.ty),
        };
        let misfit =
            Self::of_op(&inst.op, release).or_else(|| Self::of_atomic(module, &inst.op, accessed?, release))?;
        Some(Self { inst: Some(id), ..misfit })
    }

    fn of_atomic(module: &Module, op: &Op, accessed: TypeId, release: Release) -> Option<Self> {
        let (construct, releases) = match (op, module.ty(accessed)) {
            (Op::Load(_), Type::Vector { .. }) => ("an atomic `load` of a vector", releases!(22..)),
            (Op::Store(_), Type::Vector { .. }) => ("an atomic `store` of a vector", releases!(22..)),
            (Op::AtomicRmw(..), Type::Vector { .. }) => ("`atomicrmw` on a vector", releases!(19..)),
            (Op::AtomicRmw(RmwOp::Xchg, _), Type::Pointer { .. }) => ("`atomicrmw xchg` of a pointer", releases!(15..)),
            (Op::AtomicRmw(RmwOp::Xchg, _), Type::Float(_)) => ("`atomicrmw xchg` of a float", releases!(9..)),
            _ => return None,
        };
        Self::if_newer(MisfitKind::Operation, releases, release, || construct.into())
    }

    /// Why `release` is too old for a type, if it is. The types inside it are not looked at.
    pub fn of_type(module: &Module, ty: Type<'_>, release: Release) -> Option<Self> {
        let releases = match ty {
            Type::Array { element, .. } if matches!(module.vector_len(element), Some((_, true))) => releases!(18..),
            _ => ty.releases(),
        };
        Self::if_newer(MisfitKind::Type, releases, release, || match ty {
            Type::Byte(bits) => format!("the type `b{bits}`"),
            Type::Float(FloatKind::BFloat) => "the type `bfloat`".into(),
            Type::Token => "the type `token`".into(),
            Type::X86Amx => "the type `x86_amx`".into(),
            Type::Pointer { .. } => "the type `ptr`".into(),
            Type::Target { .. } => "a `target(..)` type".into(),
            Type::Array { .. } => "an array of scalable vectors".into(),
            Type::Vector { .. } => "a scalable vector".into(),
            _ => "a type".into(),
        })
    }

    /// Why `release` is too old for a constant, if it is. Its type and its operands are not looked at.
    #[inline]
    pub fn of_const(constant: Const<'_>, release: Release) -> Option<Self> {
        let construct = match constant {
            Const::Expr(op, _) => return Self::of_op(&op, release),
            Const::Poison => "`poison`",
            Const::DsoLocalEquivalent(_) => "`dso_local_equivalent`",
            Const::NoCfi(_) => "`no_cfi`",
            Const::PtrAuth([_, _, _, _, _, ..]) => "`ptrauth` with a deactivation symbol",
            Const::PtrAuth(_) => "`ptrauth`",
            Const::InlineAsm(_) => "`unwind` on inline assembly",
            _ => "a constant",
        };
        Self::if_newer(MisfitKind::Constant, constant.releases(), release, || construct.into())
    }

    /// Why `release` is too old for an attribute in `slot`, if it is.
    pub fn of_attr(attr: Attr, slot: Slot, release: Release) -> Option<Self> {
        let misfit = |releases, detail: &str| {
            Self::if_newer(MisfitKind::Attribute, releases, release, || match attr.kind() {
                Some(kind) => format!("the attribute `{}`{detail}", kind.keyword()),
                None => "a string attribute".into(),
            })
        };
        let Some(kind) = attr.kind() else { return misfit(attr.releases(), "") };
        misfit(kind.releases(), "")
            .or_else(|| {
                misfit(kind.releases_in(slot), if slot == Slot::Return { " on a result" } else { " on a parameter" })
            })
            .or_else(|| misfit(attr.releases(), " with this argument"))
    }

    /// Why `release` is too old for a debug-info node, if it is. The nodes that it refers to are not looked at.
    #[inline]
    pub fn of_node(node: Node<'_>, release: Release) -> Option<Self> {
        let (shape, kind) = (node.shape(), node.kind());
        Self::if_newer(MisfitKind::DebugInfo, node.releases(), release, || {
            let mut stored = shape.fields().take(node.words().len().saturating_sub(1));
            match stored.find(|&field| shape.field_releases(field).first() > release.max(shape.releases().first())) {
                _ if kind.releases().first() > release => format!("`!{kind}`"),
                Some(field) => format!("the field `{field}` of `!{kind}`"),
                None => format!("this layout of `!{kind}`"),
            }
        })
    }

    /// Why `release` is too old for the kind or the properties of a global, if it is. Its type, its attributes, its
    /// initializer and its body are not looked at.
    pub fn of_global(global: &Global, release: Release) -> impl Iterator<Item = Self> + use<> {
        let (variable, function) = (global.as_variable().copied(), global.as_function().copied());
        let (has_attrs, has_attachments) =
            (global.attrs != crate::AttrsId::EMPTY, global.attachments != crate::AttachmentsId::EMPTY);
        let (is_variable, is_function) = (variable.is_some(), function.is_some());
        let (variable, function) = (variable.unwrap_or_default(), function.unwrap_or_default());
        let properties = [
            (variable.externally_initialized, "`externally_initialized`", releases!(3.3..)),
            (function.prefix.is_some(), "`prefix`", releases!(3.4..)),
            // Before comdats had a syntax, weak and linkonce linkage implied one.
            (
                global.comdat.is_some() && !global.linkage.is_weak() && !global.linkage.is_link_once(),
                "`comdat`",
                releases!(3.5..),
            ),
            (function.prologue.is_some(), "`prologue`", releases!(3.6..)),
            (is_function && has_attachments, "metadata on a function", releases!(3.7..)),
            (is_variable && has_attachments, "metadata on a variable", releases!(3.9..)),
            (matches!(global.kind, GlobalKind::IFunc(_)), "`ifunc`", releases!(3.9..)),
            (global.unnamed_addr == Some(UnnamedAddr::Local), "`local_unnamed_addr`", releases!(3.9..)),
            (is_variable && has_attrs, "an attribute on a variable", releases!(5..)),
            (global.dso_local && !global.is_implicitly_dso_local(), "`dso_local`", releases!(6..)),
            (is_function && global.address_space() != 0, "`addrspace` on a function", releases!(8..)),
            (!global.partition.is_empty(), "`partition`", releases!(9..)),
            (variable.sanitizer != Sanitizer::empty(), "a sanitizer option on a variable", releases!(15..)),
            (variable.code_model.is_some(), "`code_model`", releases!(18..)),
            (function.preferred_align.is_some(), "`prefalign`", releases!(23..)),
        ];
        properties.into_iter().filter(|&(is_used, ..)| is_used).filter_map(move |(_, construct, releases)| {
            Self::if_newer(MisfitKind::Global, releases, release, || construct.into())
        })
    }
}
