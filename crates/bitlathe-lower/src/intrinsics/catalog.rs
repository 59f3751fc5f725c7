//! The intrinsics of single targets that each release has. `tools/generate-target-intrinsics` writes the list.
//!
//! The lines of the list are sorted. Each holds these fields, with spaces between them:
//!
//! 1. Names, without `llvm.`. A part between dots lists its choices with commas, and a last part `*` stands for the
//!    names of overloaded types. The first two parts have one choice each, so that bisection finds a name's few lines.
//! 2. The first and the last release that have those names with one signature.
//! 3. That signature, if a later release has another or if it has typed pointers other than `i8*`. It lists the result
//!    and the parameters, each as an intrinsic's name would spell it, or as `*` if it is overloaded. A pointer may be
//!    followed by `:` and its pointee, which is `?` if it has no fixed spelling.

use alloc::vec::Vec;

use bitlathe_ir::{Module, Release, ReleaseRange, TypeId};
use smallvec::SmallVec;

const CATALOG: &str = include_str!("catalog.txt");

/// What one line says about a name.
#[derive(Clone, Copy)]
pub(crate) struct CatalogEntry {
    /// How many bytes of the name are the intrinsic's own, `llvm.` included. The rest names types.
    pub(crate) stem_len: usize,
    pub(crate) is_overloaded: bool,
    pub(crate) releases: ReleaseRange,
    signature: Option<&'static str>,
}

impl CatalogEntry {
    /// The type and the pointee of the result and then of each parameter, if the list has them.
    pub(crate) fn types(self) -> impl Iterator<Item = (&'static str, Option<&'static str>)> {
        let types = self.signature.into_iter().flat_map(|signature| signature.split(','));
        types.map(|ty| ty.split_once(':').map_or((ty, None), |(ty, pointee)| (ty, Some(pointee))))
    }

    pub(crate) fn fits(self, module: &Module, signature: TypeId) -> bool {
        let Some(own) = module.signature(signature).filter(|_| self.signature.is_some()) else { return true };
        let agrees = |(&ty, (listed, _)): (&TypeId, (&str, _))| {
            let mut name = Vec::new();
            match module.address_space(ty) {
                Some(space) => name.extend(alloc::format!("p{space}").bytes()),
                None => _ = module.mangle_type(ty, &mut name),
            }
            listed == "*" || listed.as_bytes() == name
        };
        self.types().count() == 1 + own.params.len()
            && [&own.result].into_iter().chain(own.params).zip(self.types()).all(agrees)
    }
}

/// The entries of the intrinsic that `name` stands for in one of the `releases`, in any release.
///
/// As in LLVM, the longest stem wins, and a stem may be followed by more only if it is overloaded.
pub(crate) fn entries(name: &[u8], releases: &[Release]) -> SmallVec<[CatalogEntry; 4]> {
    let Some(rest) = name.strip_prefix(b"llvm.").and_then(|rest| str::from_utf8(rest).ok()) else {
        return SmallVec::new();
    };
    let family = rest.match_indices('.').nth(1).map_or(rest, |(end, _)| &rest[..end]);
    let lines = lines_from(family).lines().take_while(|line| line.starts_with(family));
    let mut found: SmallVec<[CatalogEntry; 4]> = lines.filter_map(|line| entry(line, rest)).collect();
    let claims = |entry: &&CatalogEntry| entry.is_overloaded || entry.stem_len == name.len();
    let is_current = |entry: &CatalogEntry| releases.iter().any(|&release| entry.releases.contains(release));
    let best = found.iter().filter(claims).map(|entry| (is_current(entry), entry.stem_len)).max();
    found.retain(|entry| best.is_some_and(|(_, stem_len)| entry.stem_len == stem_len));
    found
}

/// The entry under which the module's release has a declaration that was written for the release `from`.
pub(crate) fn find(module: &Module, name: &[u8], signature: TypeId, from: Release) -> Option<CatalogEntry> {
    let release = module.dialect().release();
    entries(name, &[from, release]).into_iter().find(|it| it.releases.contains(release) && it.fits(module, signature))
}

/// The list from the first line that is not less than `start`, found by bisection.
fn lines_from(start: &str) -> &'static str {
    let (mut low, mut high) = (0, CATALOG.len());
    while low < high {
        let line = CATALOG[..low.midpoint(high)].rfind('\n').map_or(0, |end| end + 1);
        if &CATALOG[line..] < start {
            low = CATALOG[line..].find('\n').map_or(high, |len| line + len + 1);
        } else {
            high = line;
        }
    }
    &CATALOG[low..]
}

/// What a line says, if one of its stems starts `name`, which is without `llvm.`.
fn entry(line: &'static str, name: &str) -> Option<CatalogEntry> {
    let (pattern, fields) = line.split_once(' ')?;
    let (stems, is_overloaded) = pattern.strip_suffix(".*").map_or((pattern, false), |stems| (stems, true));
    let (mut parts, mut stem_len) = (name.split('.'), "llvm".len());
    for choices in stems.split('.') {
        stem_len += 1 + parts.next().filter(|&part| choices.split(',').any(|choice| choice == part))?.len();
    }
    let mut fields = fields.split(' ');
    let releases = ReleaseRange::new(fields.next()?.parse().ok()?, fields.next()?.parse().ok()?);
    Some(CatalogEntry { stem_len, is_overloaded, releases, signature: fields.next() })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn eras(name: &str) -> Vec<(&str, u8)> {
        let found = entries(name.as_bytes(), &[Release::NEWEST]);
        let mut eras: Vec<_> = found.iter().map(|it| (&name[..it.stem_len], it.releases.first().version().0)).collect();
        eras.sort_unstable();
        eras
    }

    #[test]
    fn a_name_finds_each_signature_of_its_intrinsic() {
        let stem = "llvm.amdgcn.readfirstlane";
        assert_eq!(eras("llvm.amdgcn.readfirstlane.i32"), [(stem, 7), (stem, 19)]);
        assert_eq!(eras("llvm.nvvm.fabs.ftz.f32"), [("llvm.nvvm.fabs.ftz", 21)]);
        assert_eq!(eras("llvm.x86.sse2.pause"), [("llvm.x86.sse2.pause", 7)]);
        assert_eq!(eras("llvm.aarch64.crc32b"), [("llvm.aarch64.crc32b", 7)]);
    }

    #[test]
    fn only_an_overloaded_name_may_go_on() {
        for name in ["llvm.x86.sse2.pause.i32", "llvm.nvvm.no.such", "llvm.zzz.a", "llvm.", "llvm.x86"] {
            assert_eq!(eras(name), [], "{name}");
        }
    }
}
