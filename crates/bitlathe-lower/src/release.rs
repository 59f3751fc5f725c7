//! The dates that lowering needs and that the IR's own tables lack.
//!
//! Those tables say what a release can hold. The rows here say what its verifier and its back ends accept.

use bitlathe_ir::{CallConv, Release, ReleaseRange};

/// The releases that a module can be lowered to.
pub const TARGETS: ReleaseRange = ReleaseRange::since(Release::major(7));

/// Whether `release` is older than the release numbered `major`. The tables in other files date their rows with this.
pub(crate) fn is_before(release: Release, major: u8) -> bool {
    release < Release::major(major)
}

macro_rules! abilities {
    ($($(#[$doc:meta])* $name:ident = $major:literal,)*) => {
        /// Something that LLVM accepts or understands from one release on.
        #[derive(Clone, Copy)]
        pub(crate) enum Ability {
            $($(#[$doc])* $name,)*
        }

        impl Ability {
            pub(crate) fn since(self) -> Release {
                Release::major(match self { $(Self::$name => $major,)* })
            }
        }
    };
}

impl Ability {
    pub(crate) fn is_in(self, release: Release) -> bool {
        release >= self.since()
    }

    /// Whether the release `from` has it, and the older release `to` does not.
    pub(crate) fn is_lost(self, from: Release, to: Release) -> bool {
        self.is_in(from) && !self.is_in(to)
    }
}

abilities! {
    /// A compile unit names a kind of name table, where it only had a switch for GNU's.
    NameTableKinds = 8,
    DirectivesOnlyUnits = 8,
    /// The reader keeps the discriminator of a variant part. Without it, the back end crashes on a variant's value.
    Discriminators = 8,
    /// The back ends write the location lists of DWARF 5.
    Dwarf5 = 9,
    /// `!dbg` on the declaration of a function.
    DescribedDeclarations = 9,
    /// `DIFlagNonTrivial`, whose bit meant the opposite, and `DISPFlagMainSubprogram`, which was an ordinary flag.
    RearrangedDebugFlags = 9,
    /// AMDGPU's sync scopes that order only one address space.
    OneSpaceScopes = 9,
    /// AMDGPU's back end compiles `cmpxchg` on 8 and 16 bits.
    NarrowAmdgpuAtomics = 9,
    /// The flag `Dwarf Version` has the behavior `max`.
    MaximalDwarfVersion = 10,
    Sha256Checksums = 11,
    /// `"probe-stack"="inline-asm"`
    InlineStackProbes = 11,
    /// A denormal mode for inputs beside that for outputs.
    DenormalInputModes = 11,
    /// Operand bundles on `llvm.assume`.
    AssumptionBundles = 12,
    /// A broken `nonnull` makes poison, where it was undefined behavior.
    PoisonFromNonnull = 12,
    /// `atomicrmw` and `cmpxchg` state an alignment, and a failure may be ordered more strongly than a success.
    FreeAtomics = 13,
    /// An alignment above 2^29.
    HugeAlignments = 14,
    /// A checked product that is wider than a register does without `__muloti4` and its kin, which libgcc lacks.
    WideCheckedProducts = 14,
    /// `elementtype` on the operands of inline assembly.
    AssemblyElementTypes = 14,
    /// `callbr` has a `!` constraint for each label, where it passed the label's address.
    LabelConstraints = 15,
    /// `elementtype` on the arguments of a target's intrinsics.
    TargetElementTypes = 15,
    /// A `DIGlobalVariable` without a name, as for a string literal.
    NamelessGlobalVariables = 15,
    /// Every back end compiles `atomicrmw` on every type of float.
    AllFloatAtomics = 15,
    /// NVPTX's back end compiles `cmpxchg` on 8 and 16 bits.
    NarrowPtxAtomics = 15,
    /// AMDGPU's code objects of version 5, whose implicit kernel arguments lie elsewhere.
    CodeObject5 = 15,
    /// x86 passes a `half` to the runtime library in a vector register, and no longer as an integer.
    HalvesInVectorRegisters = 15,
    AvailableExternallyAliases = 16,
    /// Dividing an integer of more than 128 bits, and converting one to or from a float.
    HugeIntegerArithmetic = 16,
    /// The outputs of a `callbr` have values at its labels too.
    OutputsAtLabels = 16,
    /// The back end takes the version of AMDGPU's code objects from the module, and not from an option.
    CodeObjectFlag = 17,
    /// The back ends use `llvm.dbg.assign` without being asked to.
    AssignmentTracking = 17,
    /// The back ends for GPUs compile every `atomicrmw`, also on narrow types.
    AllGpuAtomics = 17,
    /// AMDGPU's back end refines `llvm.sqrt.f64`, `llvm.exp` and `llvm.log`, which were bare hardware instructions.
    AccurateAmdgpuMath = 17,
    AppleNameTables = 17,
    AnnotationLists = 17,
    DynamicDenormals = 17,
    /// A subprogram lists its imports, which its unit did.
    RetainedImports = 17,
    /// `!range` on a vector.
    VectorRanges = 17,
    /// x86-64 passes an `i128` as its ABI says: never half in a register, and aligned to 16 bytes on the stack.
    WholeI128Arguments = 18,
    /// AMDGPU's back end refines `llvm.sqrt.f32` too.
    AccurateAmdgpuFloatRoots = 18,
    /// `branch_weights` can say that they come from `llvm.expect`.
    BranchWeightOrigins = 19,
    CodeObject6 = 19,
    /// NVPTX's annotation `grid_constant`.
    GridConstants = 19,
    /// The languages that DWARF has numbered since its version 5.
    LateLanguages = 19,
    /// A length of `llvm.memcpy.inline` or `llvm.memset.inline` that is not a constant.
    VariableInlineLengths = 19,
    /// `atomicrmw` on a vector of floats.
    FloatVectorAtomics = 19,
    /// NVPTX's annotations `cluster_dim_x` and so on.
    ClusterDimensions = 20,
    /// NVPTX's back end compiles fences, and the orderings of loads and stores.
    PtxFences = 20,
    /// Fast-math flags and `nofpclass` on arrays and structs.
    FloatAggregates = 20,
    /// NVPTX's launch bounds are attributes, and no longer in `!nvvm.annotations`.
    LaunchBoundAttributes = 21,
    /// NVPTX's back end gives `cmpxchg` a fence for `seq_cst`.
    PtxFencedCmpXchg = 21,
    /// `range` beside `immarg`.
    ImmediateRanges = 21,
    /// The flag `afn` is enough for NVPTX's back end to approximate `llvm.sin`, `llvm.cos` and `llvm.log2`.
    PtxApproximations = 22,
    /// NVPTX's back end keeps the ordering and the scope of `cmpxchg`.
    PtxScopedCmpXchg = 22,
    CallBrOfIntrinsics = 22,
    /// AMDGPU's sync scope `cluster`.
    ClusterScope = 22,
    /// NVPTX's attribute `"nvvm.grid_constant"`.
    GridConstantAttributes = 22,
    /// A compile unit can name its language apart from the language's version.
    LanguageNames = 22,
    /// `!prof !{!"unknown", ..}`
    UnknownProfiles = 22,
    /// `!fpmath` on an array or a struct.
    AggregateAccuracy = 23,
    /// NVPTX's back end keeps the ordering and the scope of `atomicrmw`.
    PtxOrderedRmw = 23,
    /// The architecture `amdgpu`, which was `amdgcn`.
    AmdgpuTriples = 23,
    /// The back ends compile the newer intrinsics for `x86_fp80` and `fp128` too.
    IntrinsicsOfWideFloats = 23,
    /// `atomicrmw` on a vector of integers.
    IntegerVectorAtomics = 23,
    /// A subprogram lists its types and static variables, which its unit did.
    RetainedTypesAndGlobals = 23,
}

/// The first release that has a calling convention. An older back end takes an unknown one for C's, and says nothing.
pub(crate) fn first_with_convention(conv: CallConv) -> Release {
    // LLVM 17 names AMDGPU's two chain conventions, but lowering relies on them only from LLVM 18.
    if matches!(conv.0, 104 | 105) { Release::major(18) } else { conv.releases().first() }
}

/// The first release that gives an operand bundle its meaning. An older one takes it for an unknown side effect.
pub(crate) fn first_with_bundle(tag: &[u8]) -> Release {
    Release::major(match tag {
        b"cfguardtarget" => 10,
        b"gc-live" | b"preallocated" => 11,
        b"clang.arc.attachedcall" => 13,
        b"ptrauth" => 14,
        b"kcfi" => 16,
        b"convergencectrl" => 17,
        b"deactivation-symbol" => 22,
        _ => return TARGETS.first(),
    })
}
