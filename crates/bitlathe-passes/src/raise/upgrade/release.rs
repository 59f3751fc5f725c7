//! The release from which LLVM's reader makes each conversion.

use bitlathe_ir::Release;

use super::layout::{Edit, Place};

#[derive(Clone, Copy)]
pub(super) enum Change {
    /// The oldest release whose text is printed.
    Upgrades,
    /// `callbr` has a `!` constraint for each label, in place of a `blockaddress` argument.
    LabelConstraints,
    /// A subprogram lists the imports that are local to it.
    LocalImports,
    /// A constant `getelementptr` cannot step over a scalable vector.
    NoScalableConstantGep,
}

impl Change {
    pub(super) fn is_in(self, release: Release) -> bool {
        release
            >= Release::major(match self {
                Self::Upgrades => 14,
                Self::LabelConstraints => 15,
                Self::LocalImports | Self::NoScalableConstantGep => 17,
            })
    }
}

/// The intrinsics that came to take a pointer to any address space: the release, the name, and how many parts its
/// suffix has had since.
const WIDENED_INTRINSICS: &[(u8, &str, usize)] = &[
    (16, "llvm.annotation", 2),
    (16, "llvm.ptr.annotation", 2),
    (16, "llvm.var.annotation", 2),
    (18, "llvm.stackrestore", 1),
    (18, "llvm.stacksave", 1),
    (19, "llvm.eh.typeid.for", 1),
    (19, "llvm.va_copy", 1),
    (19, "llvm.va_end", 1),
    (19, "llvm.va_start", 1),
    (21, "llvm.thread.pointer", 1),
];

pub(super) fn widened_intrinsics(release: Release) -> impl Iterator<Item = (&'static str, usize)> {
    WIDENED_INTRINSICS.iter().filter(move |row| release >= Release::major(row.0)).map(|row| (row.1, row.2))
}

const AMDGCN: &[&str] = &["amdgcn"];
const AMDGPU: &[&str] = &["amdgcn", "r600"];
const AARCH64: &[&str] = &["aarch64", "arm64"];
const X86: &[&str] = &["x86_64", "amd64", "i386", "i486", "i586", "i686"];
const MIXED_POINTERS: &str = "p270:32:32-p271:32:32-p272:64:64";

/// The release, how the triple starts, and the edit. They apply in order.
const LAYOUT_EDITS: &[(u8, &[&str], Edit)] = &[
    (14, AMDGPU, Edit::Add("G", "G1", Place::End)),
    (14, X86, Edit::Add("p270:", MIXED_POINTERS, Place::AfterMangling)),
    (14, &["i386-pc-windows-msvc", "i686-pc-windows-msvc"], Edit::Replace("f80:32", "f80:128")),
    (16, &["riscv64"], Edit::Replace("n64", "n32:64")),
    (17, AMDGCN, Edit::Add("ni", "ni:7:8", Place::End)),
    (17, AMDGCN, Edit::Replace("ni:7", "ni:7:8")),
    (17, AMDGCN, Edit::Add("p7", "p7:160:256:256:32", Place::End)),
    (17, AMDGCN, Edit::Add("p8", "p8:128:128", Place::End)),
    (18, AMDGCN, Edit::Replace("ni:7:8", "ni:7:8:9")),
    (18, AMDGCN, Edit::Add("p9", "p9:192:256:256:32", Place::End)),
    (18, X86, Edit::Add("i128:", "i128:128", Place::AfterIntegers)),
    (19, &["spir-", "spir64", "spirv32", "spirv64"], Edit::Add("G", "G1", Place::End)),
    (19, &["loongarch64"], Edit::Replace("n64", "n32:64")),
    (19, AARCH64, Edit::Add("Fn32", "Fn32", Place::End)),
    (20, AARCH64, Edit::Add("p270:", MIXED_POINTERS, Place::AfterMangling)),
    (20, &["sparc", "mips64", "powerpc64", "ppc64", "wasm"], Edit::Add("i128:", "i128:128", Place::After("i64:64"))),
    (21, AMDGCN, Edit::Replace("p8:128:128", "p8:128:128:128:48")),
    (22, AMDGPU, Edit::Add("m:", "m:e", Place::Start)),
];

pub(super) fn layout_edits(release: Release, triple: &[u8]) -> impl Iterator<Item = Edit> {
    let applies = move |(since, targets, _): &&(u8, &[&str], Edit)| {
        release >= Release::major(*since) && targets.iter().any(|target| triple.starts_with(target.as_bytes()))
    };
    LAYOUT_EDITS.iter().filter(applies).map(|row| row.2)
}
