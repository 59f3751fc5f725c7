//! The rules that LLVM added over time. A module is held to those of its own release.
//!
//! Rules that a later release dropped are not enforced for any. A date of 5 means "5 or a little earlier".

use crate::Release;

macro_rules! rules {
    ($($major:literal: $($name:ident),+;)*) => {
        #[derive(Clone, Copy)]
        pub(super) enum Rule {
            $($($name,)+)*
        }

        impl Rule {
            #[inline]
            pub(super) fn since(self) -> Release {
                Release::major(match self {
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
    6: ScopesAreDefinitions, GlobalVariablesHaveTypes;
    7: AliasesAreNotImported, ChecksumsAreHex, VectorsHaveOneSubrange;
    8: VaStartNeedsVarargs;
    9: ImmediateArguments;
    10: StringAttributesAreChecked, BranchWeightsAreChecked, NoBlockByRef;
    11: BswapTakesBytePairs, AssumptionsAreAttributes, LocationsAreConfined;
    12: KernelsTakeNoByval, AnnotationsAreStrings;
    13: BooleanAttributesAreChecked, AmxIsForIntrinsics, SetsHoldOrdinals;
    14: AliasScopesAreChecked, ResolversAreFunctions, VscaleStartsAtOne;
    15: AsmLabelsAreCounted, AccessGroupsAreChecked, ResolversAreDefined, CallStacksAreChecked;
    16: DllStorageLimitsVisibility, NonnullIsEmpty, ResolversReturnPointers, PrefetchIsChecked;
    17: ListsHaveNoUsers, AssociatedIsChecked, NoGepIntoScalableStruct, VscaleIsPowerOfTwo, NoEntryValues,
        DeclarationsHaveNoDeclaration;
    18: ArraysHaveBaseTypes, PtrmaskHasIndexWidth, ReturnSigningIsChecked;
    19: MemoryModelTagsAreChecked, ByvalIsBelow4GiB, ThreadLocalAddressIsChecked;
    20: NoRecursiveStructs, NakedArgumentsAreUnused, DenormalModesAreChecked,
        AddressSpaceRangesAreChecked;
    21: KernelsAreNotCalled, AmdgpuStackIsPrivate, InitializersAreSized, ProfileNamesAreChecked, DeclaresTakeAddresses;
    22: LifetimesAreOfAllocas, RetainedNodesAreOwn, FeaturesAreNotEmpty, ExtraDataIsChecked, ErrnoTypesAreChecked;
}
