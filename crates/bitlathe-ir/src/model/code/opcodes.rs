//! The table of operations: for each, its mnemonic, its flags and options, and the releases that have them.

use crate::model::release::range::releases;
use crate::{BinOp, BundlesId, CallForm, CastOp, Flags, Op, Release, ReleaseRange};

/// The flags that one operation can take, in groups that came in the same release.
type DatedFlags = &'static [(Flags, ReleaseRange)];

const NO_WRAP: Flags = Flags::NUW.union(Flags::NSW);

impl Op {
    /// The mnemonic, and the releases that have the operation as an instruction.
    #[inline(always)]
    fn opcode(&self) -> (&'static str, ReleaseRange) {
        match self {
            Op::Ret => ("ret", releases!()),
            Op::Br => ("br", releases!()),
            Op::Switch => ("switch", releases!()),
            Op::IndirectBr => ("indirectbr", releases!()),
            Op::Resume => ("resume", releases!()),
            Op::Unreachable => ("unreachable", releases!()),
            Op::CleanupRet => ("cleanupret", releases!(3.8..)),
            Op::CatchRet => ("catchret", releases!(3.8..)),
            Op::CatchSwitch { .. } => ("catchswitch", releases!(3.8..)),
            Op::FNeg(_) => ("fneg", releases!(8..)),
            Op::Binary(op, _) => (op.keyword(), op.releases()),
            Op::Cast(op, _) => (op.keyword(), op.releases()),
            Op::ICmp(..) => ("icmp", releases!()),
            Op::FCmp(..) => ("fcmp", releases!()),
            Op::Select(_) => ("select", releases!()),
            Op::Freeze => ("freeze", releases!(10..)),
            Op::Phi(_) => ("phi", releases!()),
            Op::ExtractElement => ("extractelement", releases!()),
            Op::InsertElement => ("insertelement", releases!()),
            Op::ShuffleVector => ("shufflevector", releases!()),
            Op::ExtractValue(_) => ("extractvalue", releases!()),
            Op::InsertValue(_) => ("insertvalue", releases!()),
            Op::Alloca(_) => ("alloca", releases!()),
            Op::Load(_) => ("load", releases!()),
            Op::Store(_) => ("store", releases!()),
            Op::Fence(_) => ("fence", releases!()),
            Op::CmpXchg(_) => ("cmpxchg", releases!()),
            Op::AtomicRmw(..) => ("atomicrmw", releases!()),
            Op::Gep(_) => ("getelementptr", releases!()),
            Op::Call(call) if call.form == CallForm::Invoke => ("invoke", releases!()),
            Op::Call(call) if matches!(call.form, CallForm::CallBr(_)) => ("callbr", releases!(9..)),
            Op::Call(_) => ("call", releases!()),
            Op::VaArg => ("va_arg", releases!()),
            Op::LandingPad { .. } => ("landingpad", releases!()),
            Op::CatchPad => ("catchpad", releases!(3.8..)),
            Op::CleanupPad => ("cleanuppad", releases!(3.8..)),
            Op::DebugRecord(record) => (record.keyword(), record.releases()),
            Op::ArgList => ("!DIArgList", releases!(13..)),
        }
    }

    #[inline(always)]
    fn dated_flags(&self) -> DatedFlags {
        match self {
            Op::Binary(BinOp::Add | BinOp::Sub | BinOp::Mul | BinOp::Shl, _) => const { &[(NO_WRAP, releases!())] },
            Op::Binary(BinOp::UDiv | BinOp::SDiv | BinOp::LShr | BinOp::AShr, _) => {
                const { &[(Flags::EXACT, releases!())] }
            }
            Op::Binary(BinOp::Or, _) => const { &[(Flags::DISJOINT, releases!(18..))] },
            Op::Binary(op, _) if op.is_float() => const { &[(Flags::FAST, releases!(3.3..))] },
            Op::FNeg(_) => const { &[(Flags::FAST, releases!(8..))] },
            Op::Cast(CastOp::Trunc, _) => const { &[(NO_WRAP, releases!(19..))] },
            Op::Cast(CastOp::ZExt, _) => const { &[(Flags::NNEG, releases!(18..))] },
            Op::Cast(CastOp::UiToFp, _) => const { &[(Flags::NNEG, releases!(19..)), (Flags::FAST, releases!(23..))] },
            Op::Cast(CastOp::SiToFp, _) => const { &[(Flags::FAST, releases!(23..))] },
            Op::Cast(CastOp::FpTrunc | CastOp::FpExt, _) => const { &[(Flags::FAST, releases!(20..))] },
            Op::ICmp(..) => const { &[(Flags::SAMESIGN, releases!(20..))] },
            Op::FCmp(..) => const { &[(Flags::FAST, releases!(3.7..))] },
            Op::Call(_) => const { &[(Flags::FAST, releases!(3.8..))] },
            Op::Select(_) => const { &[(Flags::FAST, releases!(9..))] },
            Op::Phi(_) => const { &[(Flags::FAST, releases!(10..))] },
            Op::Gep(_) => const { &[(Flags::INBOUNDS, releases!()), (Flags::NUSW.union(Flags::NUW), releases!(19..))] },
            _ => &[],
        }
    }

    /// The options that this operation uses and that only some releases have, each with its word in IR text.
    #[inline(always)]
    pub(crate) fn dated_options(&self) -> [Option<(&'static str, ReleaseRange)>; 2] {
        let when = |is_used: bool, word, releases| is_used.then_some((word, releases));
        match *self {
            Op::AtomicRmw(op, access) => {
                [Some((op.keyword(), op.releases())), when(access.elementwise, "elementwise", releases!(23..))]
            }
            Op::CmpXchg(exchange) => [when(exchange.weak, "weak", releases!(3.5..)), None],
            Op::Alloca(alloca) => [
                when(alloca.inalloca, "inalloca", releases!(3.5..)),
                when(alloca.swifterror, "swifterror", releases!(3.9..)),
            ],
            Op::Gep(gep) => [
                when(gep.in_range_index.is_some(), "inrange", releases!(4..=18)),
                when(gep.in_range.is_some(), "inrange(..)", releases!(19..)),
            ],
            Op::Call(call) => [
                when(call.form == CallForm::MustTail, "musttail", releases!(3.5..)).or(when(
                    call.form == CallForm::NoTail,
                    "notail",
                    releases!(3.8..),
                )),
                when(call.bundles != BundlesId::EMPTY, "[ operand bundles ]", releases!(3.8..)),
            ],
            _ => [None, None],
        }
    }

    /// The releases that have this operation as a constant expression, with its flags and options.
    pub fn releases_as_constant(&self) -> ReleaseRange {
        self.releases().intersection(self.constant_opcode_releases())
    }

    pub(crate) fn constant_opcode_releases(&self) -> ReleaseRange {
        match self {
            Op::Gep(_) | Op::ExtractElement | Op::InsertElement | Op::ShuffleVector => releases!(),
            Op::Binary(BinOp::Add | BinOp::Sub | BinOp::Xor, _) => releases!(),
            Op::Cast(CastOp::Trunc | CastOp::PtrToInt | CastOp::PtrToAddr | CastOp::IntToPtr, _) => releases!(),
            Op::Cast(CastOp::BitCast | CastOp::AddrSpaceCast, _) => releases!(),
            Op::Binary(BinOp::Mul, _) => releases!(..=20),
            Op::Binary(BinOp::Shl, _) | Op::ICmp(..) | Op::FCmp(..) => releases!(..=18),
            Op::Binary(BinOp::And | BinOp::Or | BinOp::LShr | BinOp::AShr, _) | Op::Cast(..) => releases!(..=17),
            Op::Select(_) => releases!(..=16),
            Op::FNeg(_) => releases!(..=15),
            Op::Binary(..) => releases!(..=14),
            _ => ReleaseRange::NONE,
        }
    }

    /// The word that names this operation in IR text.
    pub fn mnemonic(&self) -> &'static str {
        self.opcode().0
    }

    /// The releases that have this operation as an instruction, whatever its flags and options.
    #[inline(always)]
    pub fn opcode_releases(&self) -> ReleaseRange {
        self.opcode().1
    }

    /// The releases that have this operation as an instruction, with all the flags and options that it uses.
    ///
    /// A flag that no release allows on the operation is left to the verifier, and does not count here.
    #[inline(always)]
    pub fn releases(&self) -> ReleaseRange {
        // The verifier and the writer ask this of every instruction (`tools/speed warm`). Naming the common operations
        // lets the compiler reduce the tables to the rows of each, instead of matching once for each table.
        match *self {
            Op::Binary(op, flags) => Op::Binary(op, flags).releases_from_tables(),
            Op::Cast(op, flags) => Op::Cast(op, flags).releases_from_tables(),
            Op::ICmp(predicate, flags) => Op::ICmp(predicate, flags).releases_from_tables(),
            Op::FCmp(predicate, flags) => Op::FCmp(predicate, flags).releases_from_tables(),
            Op::Select(flags) => Op::Select(flags).releases_from_tables(),
            Op::Load(access) => Op::Load(access).releases_from_tables(),
            Op::Store(access) => Op::Store(access).releases_from_tables(),
            Op::Gep(gep) => Op::Gep(gep).releases_from_tables(),
            Op::Call(call) => Op::Call(call).releases_from_tables(),
            Op::Br => Op::Br.releases_from_tables(),
            _ => self.releases_of_rare_op(),
        }
    }

    #[inline(never)]
    fn releases_of_rare_op(&self) -> ReleaseRange {
        self.releases_from_tables()
    }

    // WebAssembly is built for size, so it keeps one copy of this.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn releases_from_tables(&self) -> ReleaseRange {
        let [first, second] = self.dated_options();
        let of_option = |option: Option<(_, ReleaseRange)>| option.map_or(releases!(), |(_, releases)| releases);
        let releases = self.opcode_releases().intersection(of_option(first)).intersection(of_option(second));
        match self.flags() {
            flags if flags.is_empty() => releases,
            flags => releases.intersection(self.releases_of_known_flags(flags)),
        }
    }

    /// The releases that allow all of `flags` on this operation.
    ///
    /// ```
    /// use bitlathe_ir::{CastOp, Flags, Op, Release};
    ///
    /// let convert = Op::Cast(CastOp::UiToFp, Flags::empty());
    /// assert_eq!(convert.flag_releases(Flags::NNEG).first(), Release::major(19));
    /// assert!(convert.flag_releases(Flags::EXACT).is_empty());
    /// assert_eq!(convert.allowed_flags(Release::major(23)), Flags::NNEG | Flags::FAST);
    /// ```
    pub fn flag_releases(&self, flags: Flags) -> ReleaseRange {
        let is_known = self.allowed_flags(Release::NEWEST).contains(flags);
        if is_known { self.releases_of_known_flags(flags) } else { ReleaseRange::NONE }
    }

    #[inline(always)]
    fn releases_of_known_flags(&self, flags: Flags) -> ReleaseRange {
        let used = self.dated_flags().iter().filter(|(group, _)| group.intersects(flags));
        used.fold(flags.releases(), |all, &(_, releases)| all.intersection(releases))
    }

    /// The flags that `release` allows on this operation.
    ///
    /// Before LLVM 6, `fast` was one flag of its own, so some of its parts are allowed only together with all the
    /// others. [`Flags::releases`] tells which.
    #[inline]
    pub fn allowed_flags(&self, release: Release) -> Flags {
        let allowed = self.dated_flags().iter().filter(|(_, releases)| releases.contains(release));
        allowed.fold(Flags::empty(), |all, &(flags, _)| all | flags)
    }
}
