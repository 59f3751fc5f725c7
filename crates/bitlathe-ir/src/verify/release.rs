//! The dates of the verifier's rules. A module is held to the rules of its own release.
//!
//! Only rules are dated here. An opcode, a flag, a type, an attribute, an intrinsic or a field of debug info carries
//! its releases on the row that defines it, and `misfits.rs` enforces those.

use crate::{Module, Release};

macro_rules! dated {
    ($(#[$doc:meta])* $kind:ident { $($major:literal: $($name:ident),+;)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub(super) enum $kind {
            $($($name,)+)*
        }

        impl $kind {
            /// The release that brought this change.
            #[inline]
            pub(super) fn since(self) -> Release {
                Release::major(match self {
                    $($(Self::$name)|+ => $major,)*
                })
            }
        }
    };
}

dated! {
    /// A rule that LLVM added. Older modules are not held to it. Each row gives a release and the rules that it added.
    /// The row for 5 also has rules from a little earlier.
    Rule {
        5: AliasesNeedDefinitions, DeclarationsHaveNoComdat, UsedListsHoldGlobals, ConventionsLimitSignatures,
            OptnoneNeedsNoinline, RangesAreOrdered, AttachmentsAreChecked, InlinableCallsHaveLocations,
            SubprogramsHaveOneFunction, ArgumentsHaveOneVariable, LandingPadTypesAgree;
        6: ScopesAreDefinitions, GlobalVariablesHaveTypes, GlobalFragmentsFit;
        7: AliasesAreNotImported, ChecksumsAreHex, VectorsHaveOneSubrange;
        8: CommandLinesAreText;
        9: ImmediateArguments;
        10: StringAttributesAreChecked, BranchWeightsAreChecked, NoBlockByRef;
        11: BswapTakesBytePairs, AssumptionsAreAttributes, LocationsAreConfined, LocationsAreOwn, UnitsAreListed,
            InterpositionIsNumber;
        12: KernelsTakeNoByval, AnnotationsAreStrings, DefinitionsAreDistinct;
        13: BooleanAttributesAreChecked, AmxIsForIntrinsics, SetsHoldOrdinals, StackSizeIsNumber;
        14: AliasScopesAreChecked, ResolversAreFunctions, VscaleStartsAtOne, PtrauthBundles;
        15: AsmLabelsAreCounted, AccessGroupsAreChecked, ResolversAreDefined, CallStacksAreChecked,
            IntrinsicsNameElementTypes;
        16: DllStorageLimitsVisibility, NonnullIsEmpty, ResolversReturnPointers, PrefetchIsChecked, Kcfi,
            ResolversAreNoExpressions;
        17: ListsHaveNoUsers, AssociatedIsChecked, NoGepIntoScalableStruct, VscaleIsPowerOfTwo, NoEntryValues,
            DeclarationsHaveNoDeclaration;
        18: ArraysHaveBaseTypes, PtrmaskHasIndexWidth, ReturnSigningIsChecked;
        19: MemoryModelTagsAreChecked, ByvalIsBelow4GiB, ThreadLocalAddressIsChecked, VaStartNeedsVarargs;
        20: NoRecursiveStructs, NakedArgumentsAreUnused, DenormalModesAreChecked,
            AddressSpaceRangesAreChecked;
        21: KernelsAreNotCalled, AmdgpuStackIsPrivate, InitializersAreSized, ProfileNamesAreChecked,
            DeclaresTakeAddresses, NoLabelParameters;
        22: LifetimesAreOfAllocas, RetainedNodesAreOwn, FeaturesAreNotEmpty, ExtraDataIsChecked, ErrnoTypesAreChecked,
            PointerHintsAreChecked;
        23: GlobalsFitTheirSpace, NoGepIntoBitVectors, LoadHintsAreChecked, MemprofNeedsCallsite, InlineHistoryIsChecked,
            SectionPropertiesAreChecked, WorkGroupSizesAreChecked, SubprogramsHaveTypes, RetainedArgumentsAreUnique,
            UnusedIntrinsicsAreChecked;
    }
}

dated! {
    /// Something that LLVM began to allow, although it needs no new opcode, type or attribute. Older modules must not
    /// hold it.
    Allowance {
        16: AvailableExternallyAliases;
        17: ScalableStructs, VectorRanges, AnnotationLists, CallBrResultsOnIndirectEdges, RetainedImports,
            ExpressionComparisons;
        18: StaticMemberVariables;
        19: ReservedFramePointer, AliasAndPtrAuthTypes, ExpressionBitExtraction;
        20: FastMathOnStructs;
        21: TargetTypeVectors, ImmediateRanges, VariantTypes;
        22: UnreservedFramePointer, CallBrOfIntrinsics, UnknownEntryCounts, ExpressionSignOperations;
        23: IntegerVectorUpdates, AccuracyOfAggregates, RetainedTypesAndGlobals, UncheckedFloatStrings;
    }
}

impl Rule {
    #[inline]
    pub(super) fn holds_in(self, module: &Module) -> bool {
        module.dialect().release() >= self.since()
    }
}
