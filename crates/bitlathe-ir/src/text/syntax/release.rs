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

/// The number of each calling convention, its keyword, and the first release that prints the keyword. Bitcode stores
/// only the number, and any convention can be written as `cc` and its number.
#[rustfmt::skip]
const CONVENTIONS: &[(u16, &str, u8)] = &[
    (0, "ccc", 14), (8, "fastcc", 14), (9, "coldcc", 14), (10, "ghccc", 14), (12, "webkit_jscc", 14),
    (13, "anyregcc", 14), (14, "preserve_mostcc", 14), (15, "preserve_allcc", 14), (16, "swiftcc", 14),
    (17, "cxx_fast_tlscc", 14), (18, "tailcc", 14), (19, "cfguard_checkcc", 14), (20, "swifttailcc", 14),
    (21, "preserve_nonecc", 19), (64, "x86_stdcallcc", 14), (65, "x86_fastcallcc", 14), (66, "arm_apcscc", 14),
    (67, "arm_aapcscc", 14), (68, "arm_aapcs_vfpcc", 14), (69, "msp430_intrcc", 14), (70, "x86_thiscallcc", 14),
    (71, "ptx_kernel", 14), (72, "ptx_device", 14), (75, "spir_func", 14), (76, "spir_kernel", 14),
    (77, "intel_ocl_bicc", 14), (78, "x86_64_sysvcc", 14), (79, "win64cc", 14), (80, "x86_vectorcallcc", 14),
    (81, "hhvmcc", 14), (82, "hhvm_ccc", 14), (83, "x86_intrcc", 14),
    // LLVM prints an extra space after these two.
    (84, "avr_intrcc ", 14), (85, "avr_signalcc ", 14),
    (87, "amdgpu_vs", 14), (88, "amdgpu_gs", 14), (89, "amdgpu_ps", 14), (90, "amdgpu_cs", 14),
    (91, "amdgpu_kernel", 14), (92, "x86_regcallcc", 14), (93, "amdgpu_hs", 14), (95, "amdgpu_ls", 14),
    (96, "amdgpu_es", 14), (97, "aarch64_vector_pcs", 14), (98, "aarch64_sve_vector_pcs", 14), (100, "amdgpu_gfx", 14),
    (102, "aarch64_sme_preservemost_from_x0", 16), (103, "aarch64_sme_preservemost_from_x2", 16),
    (104, "amdgpu_cs_chain", 17), (105, "amdgpu_cs_chain_preserve", 17), (106, "m68k_rtdcc", 18), (107, "graalcc", 18),
    (110, "riscv_vector_cc", 19), (111, "aarch64_sme_preservemost_from_x1", 19),
    (112, "riscv_vls_cc(32)", 21), (113, "riscv_vls_cc(64)", 21), (114, "riscv_vls_cc(128)", 21),
    (115, "riscv_vls_cc(256)", 21), (116, "riscv_vls_cc(512)", 21), (117, "riscv_vls_cc(1024)", 21),
    (118, "riscv_vls_cc(2048)", 21), (119, "riscv_vls_cc(4096)", 21), (120, "riscv_vls_cc(8192)", 21),
    (121, "riscv_vls_cc(16384)", 21), (122, "riscv_vls_cc(32768)", 21), (123, "riscv_vls_cc(65536)", 21),
    (124, "amdgpu_gfx_whole_wave", 22), (125, "cheriot_compartmentcallcc", 22),
    (126, "cheriot_compartmentcalleecc", 22), (127, "cheriot_librarycallcc", 22),
];

pub(crate) fn convention_word(convention: CallConv, release: Release) -> Option<&'static str> {
    let (number, word, since) = CONVENTIONS[CONVENTIONS.binary_search_by_key(&convention.0, |row| row.0).ok()?];
    let retired = number == 12 && release >= Release::major(18);
    (release.max(OLDEST_TEXT) >= Release::major(since) && !retired).then_some(word)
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
