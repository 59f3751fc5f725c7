//! The target triple: setting it, and the questions that passes ask about it.

use bitlathe_ir::Module;

/// Sets the target triple, as `opt --mtriple` does. The data layout and the code stay as they are.
pub fn set_triple(module: &mut Module, triple: &str) {
    module.header_mut().triple = triple.into();
}

/// A target triple: `architecture-vendor-system-environment`, any part of which may be missing.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Triple<'a>(pub(crate) &'a [u8]);

impl<'a> Triple<'a> {
    /// The triple of a module.
    pub fn of(module: &'a Module) -> Self {
        Self(&module.header().triple)
    }

    /// Whether the [architecture](Self::architecture) starts with any of these.
    pub fn is_any(self, starts: &[&str]) -> bool {
        starts.iter().any(|start| self.architecture().starts_with(start.as_bytes()))
    }

    /// Whether it is for NVIDIA's GPUs.
    pub fn is_nvptx(self) -> bool {
        self.is_any(&["nvptx"])
    }

    /// Whether it is for AMD's GPUs from GCN on.
    pub fn is_amdgpu(self) -> bool {
        self.architecture() == b"amdgcn"
    }

    /// Whether it is for x86, with 32 or 64 bits.
    pub fn is_x86(self) -> bool {
        self.is_any(&["x86_64", "i386"])
    }
    fn part(self, index: usize) -> &'a [u8] {
        // No real triple is near this long. The bound keeps a huge one from being read again for each input of a link.
        const LONGEST: usize = 256;
        match self.0[..self.0.len().min(LONGEST)].splitn(4, |&byte| byte == b'-').nth(index) {
            None | Some(b"unknown") => b"",
            Some(part) => part,
        }
    }

    fn system_is(self, names: &[&str]) -> bool {
        names.iter().any(|name| self.part(2).starts_with(name.as_bytes()))
    }

    /// One fixed name for each instruction set, such as `x86_64` for `amd64` too. ARM and Thumb count as one, since their
    /// code can be mixed.
    pub fn architecture(self) -> &'a [u8] {
        match self.part(0) {
            b"amd64" | b"x86_64h" => b"x86_64",
            [b'i', b'3'..=b'9', b'8', b'6'] => b"i386",
            b"arm64" | b"arm64e" | b"arm64ec" => b"aarch64",
            b"arm64_32" => b"aarch64_32",
            // LLVM 23 renamed this architecture, and lets the new name carry a version, as in `amdgpu9.00`.
            name if name.starts_with(b"amdgpu") => b"amdgcn",
            b"ppc" | b"ppc32" => b"powerpc",
            b"ppc64" => b"powerpc64",
            b"ppc64le" => b"powerpc64le",
            name if name.starts_with(b"arm") || name.starts_with(b"thumb") => {
                if name.windows(2).any(|pair| pair == b"eb") { b"armeb" } else { b"arm" }
            }
            name => name,
        }
    }

    /// Whether code for the two can be joined without a warning. The versions of an operating system may differ.
    pub(crate) fn agrees_with(self, other: Self) -> bool {
        let system = |triple: Self| match split_version(triple.part(2)).0 {
            b"macosx" => b"macos",
            name => name,
        };
        self.architecture() == other.architecture()
            && (self.runs_on(other) || other.runs_on(self))
            && self.part(1) == other.part(1)
            && system(self) == system(other)
            && (self.is_apple() || split_version(self.part(3)).0 == split_version(other.part(3)).0)
    }

    /// Whether a link's output takes this triple in place of `earlier`. On Apple's systems the later version wins, and
    /// on AMD's GPUs the more exact processor.
    pub(crate) fn supersedes(self, earlier: Self) -> bool {
        let is_more_exact = self.agrees_with(earlier) && !self.runs_on(earlier);
        is_more_exact || (self.is_apple() && earlier.system_version() < self.system_version())
    }

    /// Whether code for this AMD GPU runs on `other`: it names no processor, the same one, or that one's family.
    /// For other architectures this is always true.
    fn runs_on(self, other: Self) -> bool {
        let processor = |triple: Self| triple.part(0).strip_prefix(b"amdgpu").unwrap_or_default();
        let (own, other) = (processor(self), processor(other));
        own.is_empty() || own == other || own == amdgpu_family(other)
    }

    fn system_version(self) -> [u32; 3] {
        let mut numbers = split_version(self.part(2)).1.split(|&byte| byte == b'.');
        [(); 3].map(|()| numbers.next().and_then(|digits| str::from_utf8(digits).ok()?.parse().ok()).unwrap_or(0))
    }

    pub(crate) fn is_apple(self) -> bool {
        self.part(1) == b"apple"
    }

    pub(crate) fn is_aix(self) -> bool {
        self.system_is(&["aix"])
    }

    pub(crate) fn is_wasm(self) -> bool {
        self.part(0).starts_with(b"wasm")
    }

    /// Whether address space 3 is the memory that the threads of a GPU's work-group share.
    pub(crate) fn has_shared_memory(self) -> bool {
        self.is_any(&["amdgcn", "nvptx", "r600", "spir"])
    }

    /// Whether the symbol of a C function or variable is its name after an underscore.
    pub(crate) fn prefixes_symbols_with_underscore(self) -> bool {
        let is_mach_o = self.is_apple() || self.system_is(&["darwin", "macos"]) || self.0.ends_with(b"-macho");
        is_mach_o || (self.is_coff() && self.architecture() == b"i386")
    }

    /// NVIDIA's device library names no real system, and goes with any NVPTX target.
    pub(crate) fn is_generic_nvptx(self) -> bool {
        self.is_nvptx() && matches!(self.part(2), b"gpulibs" | b"")
    }

    /// Whether the object format is COFF, where a comdat must bear the name of one of its members.
    pub(crate) fn is_coff(self) -> bool {
        self.0.ends_with(b"-coff")
            || (self.system_is(&["windows", "win32", "mingw32", "cygwin", "uefi"]) && !self.0.ends_with(b"-elf"))
    }

    /// The directives that select ARM or Thumb mode. A link puts them before each input's assembly, as modes may differ.
    pub(crate) fn assembly_preamble(self) -> &'static [u8] {
        match self.architecture() {
            b"arm" | b"armeb" if self.0.starts_with(b"thumb") => b".text\n.balign 2\n.thumb\n",
            b"arm" | b"armeb" => b".text\n.balign 4\n.arm\n",
            _ => b"",
        }
    }
}

/// The generic target that covers a processor, both as versions in a triple: `10.3` for `10.30`, and `11` for `11.01`.
fn amdgpu_family(processor: &[u8]) -> &[u8] {
    const SUBFAMILIES: [&[u8]; 5] = [b"9.4", b"10.1", b"10.3", b"11.7", b"12.5"];
    match processor {
        b"9.08" | b"9.0a" => processor,
        b"9.50" => b"9.4",
        _ => {
            let subfamily = SUBFAMILIES.into_iter().find(|family| processor.starts_with(family));
            subfamily.or(processor.split(|&byte| byte == b'.').next()).unwrap_or_default()
        }
    }
}

/// `macosx13.0` is `macosx` and `13.0`.
fn split_version(part: &[u8]) -> (&[u8], &[u8]) {
    part.split_at(part.iter().rposition(|byte| !matches!(byte, b'0'..=b'9' | b'.')).map_or(0, |last| last + 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_target_agree() {
        let agree = |a: &str, b: &str| Triple(a.as_bytes()).agrees_with(Triple(b.as_bytes()));
        assert!(agree("amdgcn--amdhsa", "amdgcn-unknown-amdhsa"));
        assert!(agree("arm64-apple-macosx13.0.0", "aarch64-apple-macos14"));
        assert!(agree("thumbv7-linux-gnueabihf", "armv7-linux-gnueabihf"));
        assert!(!agree("nvptx-nvidia-cuda", "nvptx64-nvidia-cuda"));
        assert!(!agree("x86_64-pc-linux-gnu", "x86_64-pc-linux-musl"));
    }

    #[test]
    fn the_more_exact_amd_processor_wins() {
        let table = [
            ("amdgcn", "amdgpu", true, false),
            ("amdgcn", "amdgpu9.00", true, true),
            ("amdgpu9.00", "amdgcn", true, false),
            ("amdgpu10.3", "amdgpu10.30", true, true),
            ("amdgpu9", "amdgpu9.0a", false, false),
            ("amdgpu9.00", "amdgpu9.06", false, false),
        ];
        for (old, new, agrees, supersedes) in table {
            let (old, new) = (Triple(old.as_bytes()), Triple(new.as_bytes()));
            assert_eq!((new.agrees_with(old), new.supersedes(old)), (agrees, supersedes), "{old:?}, {new:?}");
        }
    }

    #[test]
    fn the_later_apple_version_wins() {
        let (old, new) = (Triple(b"x86_64-apple-macosx10.9.0"), Triple(b"x86_64-apple-macosx10.10.0"));
        assert!(new.supersedes(old) && !old.supersedes(new));
    }
}
