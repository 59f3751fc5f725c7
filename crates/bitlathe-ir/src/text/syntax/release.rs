//! Changes of syntax between releases. The table of releases, and not this file, says which constructs each has.

use crate::{CallConv, Release};

/// The oldest text that is read, and the syntax that older modules print in.
pub(crate) const OLDEST_TEXT: Release = Release::OLDEST_TEXT;

/// The release of text that names none, unless the text has typed pointers or needs a newer release.
///
/// This does not follow the newest release, so that a script which feeds LLVM 22 gets the same bitcode from every
/// version of bitlathe.
pub(crate) const DEFAULT_TEXT: Release = Release::major(22);

macro_rules! changes {
    ($($(#[$doc:meta])* $name:ident = $major:literal,)*) => {
        /// A change to the syntax, or to what the same text means.
        #[derive(Clone, Copy)]
        pub(crate) enum TextChange {
            $($(#[$doc])* $name,)*
        }

        impl TextChange {
            /// Whether `release` has the change.
            #[inline]
            pub(crate) fn is_in(self, release: Release) -> bool {
                release >= Release::major(match self { $(Self::$name => $major,)* })
            }
        }
    };
}

changes! {
    /// An `alloca` that names no address space is in 0, not in the data layout's.
    AllocaSpaceIsZero = 15,
    /// The default attributes of an intrinsic include `nocallback`.
    IntrinsicsHaveNoCallback = 15,
    /// The unused elements of a shuffle mask are `poison`, not `undef`.
    PoisonMasks = 17,
    /// An intrinsic can be called without a declaration.
    ImplicitIntrinsics = 19,
    /// `inrange(lower, upper)` replaces `inrange` on an index.
    InRangeBounds = 19,
    /// A vector that repeats one number prints as `splat (..)`.
    Splats = 20,
    /// `[]` is `poison`, not `undef`.
    PoisonEmptyArrays = 20,
    /// Sizes and offsets in debug info are references to metadata, not numbers.
    SizeReferences = 21,
    /// `source: ""` differs from no source.
    EmptySource = 22,
    /// The record of a `DIObjCProperty` has the setter where the getter was.
    SetterFirst = 22,
    /// A compile unit may have a `sourceLanguageName` in place of its `language`.
    LanguageNames = 22,
    /// `addrspace("name")` refers to a space that the data layout names.
    NamedAddressSpaces = 22,
    /// Floating-point constants have the forms `+inf` and `f0x..`, and a decimal is rounded to its type.
    FloatLiterals = 23,
    /// A vector of null pointers prints as `splat (ptr null)`.
    NullSplats = 23,
    /// One `module asm` is followed by any number of lines.
    AsmBlocks = 23,
    /// `target_mem` stands for both of the target's memory locations.
    JointTargetMemory = 23,
    /// A `DISubprogram` must have a `type`.
    SubprogramsNeedTypes = 23,
    /// A comment before the mask of `llvm.is.fpclass` names its classes.
    FloatClassComments = 23,
}

pub(crate) fn has_text(release: Release) -> bool {
    (OLDEST_TEXT..=Release::NEWEST).contains(&release)
}

/// The number of each calling convention, and its keyword. Bitcode stores only the number, and any convention can be
/// written as `cc` and its number.
#[rustfmt::skip]
const CONVENTIONS: &[(u16, &str)] = &[
    (0, "ccc"), (8, "fastcc"), (9, "coldcc"), (10, "ghccc"), (12, "webkit_jscc"), (13, "anyregcc"),
    (14, "preserve_mostcc"), (15, "preserve_allcc"), (16, "swiftcc"), (17, "cxx_fast_tlscc"), (18, "tailcc"),
    (19, "cfguard_checkcc"), (20, "swifttailcc"), (21, "preserve_nonecc"), (64, "x86_stdcallcc"),
    (65, "x86_fastcallcc"), (66, "arm_apcscc"), (67, "arm_aapcscc"), (68, "arm_aapcs_vfpcc"), (69, "msp430_intrcc"),
    (70, "x86_thiscallcc"), (71, "ptx_kernel"), (72, "ptx_device"), (75, "spir_func"), (76, "spir_kernel"),
    (77, "intel_ocl_bicc"), (78, "x86_64_sysvcc"), (79, "win64cc"), (80, "x86_vectorcallcc"), (81, "hhvmcc"),
    (82, "hhvm_ccc"), (83, "x86_intrcc"),
    // LLVM prints an extra space after the next two.
    (84, "avr_intrcc "), (85, "avr_signalcc "), (87, "amdgpu_vs"), (88, "amdgpu_gs"), (89, "amdgpu_ps"),
    (90, "amdgpu_cs"), (91, "amdgpu_kernel"), (92, "x86_regcallcc"), (93, "amdgpu_hs"), (95, "amdgpu_ls"),
    (96, "amdgpu_es"), (97, "aarch64_vector_pcs"), (98, "aarch64_sve_vector_pcs"), (100, "amdgpu_gfx"),
    (102, "aarch64_sme_preservemost_from_x0"), (103, "aarch64_sme_preservemost_from_x2"), (104, "amdgpu_cs_chain"),
    (105, "amdgpu_cs_chain_preserve"), (106, "m68k_rtdcc"), (107, "graalcc"), (110, "riscv_vector_cc"),
    (111, "aarch64_sme_preservemost_from_x1"), (112, "riscv_vls_cc(32)"), (113, "riscv_vls_cc(64)"),
    (114, "riscv_vls_cc(128)"), (115, "riscv_vls_cc(256)"), (116, "riscv_vls_cc(512)"), (117, "riscv_vls_cc(1024)"),
    (118, "riscv_vls_cc(2048)"), (119, "riscv_vls_cc(4096)"), (120, "riscv_vls_cc(8192)"), (121, "riscv_vls_cc(16384)"),
    (122, "riscv_vls_cc(32768)"), (123, "riscv_vls_cc(65536)"), (124, "amdgpu_gfx_whole_wave"),
    (125, "cheriot_compartmentcallcc"), (126, "cheriot_compartmentcalleecc"), (127, "cheriot_librarycallcc"),
];

pub(crate) fn convention_word(convention: CallConv, release: Release) -> Option<&'static str> {
    let (_, word) = CONVENTIONS[CONVENTIONS.binary_search_by_key(&convention.0, |row| row.0).ok()?];
    convention.releases().contains(release.max(OLDEST_TEXT)).then_some(word)
}

/// The convention with this keyword, in any release.
pub(crate) fn convention_of(word: &[u8]) -> Option<CallConv> {
    // Most calls have no convention, and the word is a type or an attribute. This quick test avoids searching the table
    // for those words.
    if !word.ends_with(b"cc") && !word.contains(&b'_') {
        return None;
    }
    CONVENTIONS.iter().find(|row| row.1.as_bytes().trim_ascii_end() == word).map(|row| CallConv(row.0))
}
