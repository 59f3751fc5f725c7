//! The rules that LLVM added over time. A module is held to those of its own release.
//!
//! Rules that a later release dropped are not enforced for any. A date of 5 means "5 or a little earlier".

use crate::{Module, Release};

macro_rules! rules {
    ($($major:literal: $($name:ident),+;)*) => {
        #[derive(Clone, Copy)]
        pub(super) enum Rule {
            $($($name,)+)*
        }

        impl Rule {
            #[inline]
            pub(super) fn holds_in(self, module: &Module) -> bool {
                module.dialect().release() >= Release::major(match self {
                    $($(Self::$name)|+ => $major,)*
                })
            }
        }
    };
}

rules! {
    5: AliasesNeedDefinitions, DeclarationsHaveNoComdat, UsedListsHoldGlobals, ConventionsLimitSignatures,
        OptnoneNeedsNoinline, RangesAreOrdered, AttachmentsAreChecked, InlinableCallsHaveLocations,
        SubprogramsHaveOneFunction, ArgumentsHaveOneVariable, LandingPadTypesAgree;
    6: ScopesAreDefinitions, GlobalVariablesHaveTypes, GlobalFragmentsFit;
    7: AliasesAreNotImported, ChecksumsAreHex, VectorsHaveOneSubrange;
    8: CommandLinesAreText, SaturatingIntrinsics;
    9: ImmediateArguments;
    10: StringAttributesAreChecked, BranchWeightsAreChecked, NoBlockByRef;
    11: BswapTakesBytePairs, AssumptionsAreAttributes, LocationsAreConfined, LocationsAreOwn, UnitsAreListed,
        InterpositionIsNumber;
    12: KernelsTakeNoByval, AnnotationsAreStrings, ReductionIntrinsics, DefinitionsAreDistinct;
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
    21: KernelsAreNotCalled, AmdgpuStackIsPrivate, InitializersAreSized, ProfileNamesAreChecked, DeclaresTakeAddresses;
    22: LifetimesAreOfAllocas, RetainedNodesAreOwn, FeaturesAreNotEmpty, ExtraDataIsChecked, ErrnoTypesAreChecked;
}
