//! Device images, the targets that they are built for, and which of those an `--arch` asks for.
//!
//! A compiler that offloads builds one image of a source file for each target, and packs them all in one container.

use alloc::string::String;
use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;

use super::fields::damaged;
use crate::{Result, printable};

/// Any number of images can share one name, so its length needs a bound. Real names have about 50 bytes.
pub(super) const LONGEST_TARGET_NAME: usize = 256;

/// The start of a processor's name, and the starts of the triples that have such processors.
const PROCESSOR_FAMILIES: [(&str, &[&str]); 2] = [("gfx", &["amdgcn", "amdgpu"]), ("sm_", &["nvptx"])];

/// The code for one target, which may be bitcode or anything else.
pub(crate) struct DeviceImage {
    pub(crate) target: OffloadTarget,
    /// Where it lies in its container.
    pub(crate) place: Range<usize>,
}

/// What an image is built for. It prints as the `--arch` that chooses it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct OffloadTarget {
    /// LLVM's target ID: a processor and any features, such as `gfx90a:xnack+`. It is empty in a generic image,
    /// which suits every processor of its triple.
    id: String,
    triple: String,
    is_host: bool,
}

impl OffloadTarget {
    pub(super) fn new(triple: &[u8], id: &[u8]) -> Result<Self> {
        if triple.len().max(id.len()) > LONGEST_TARGET_NAME {
            return Err(damaged("offload container", "the name of a target is too long"));
        }
        let id = if id == b"generic" { b"" } else { id };
        Ok(Self { id: printable(id).into(), triple: printable(triple).into(), is_host: false })
    }

    /// Reads the ID of a bundle's entry: `KIND-ARCH-VENDOR-OS-ENVIRONMENT-TARGET_ID`, such as
    /// `hip-amdgcn-amd-amdhsa--gfx90a`. Older bundlers leave an empty environment out, with its dash.
    pub(super) fn of_bundle_entry(entry_id: &[u8]) -> Result<Self> {
        let (kind, rest) = split_at_dash(entry_id, 1);
        let (triple, id) = match split_at_dash(rest, 3) {
            (triple, id) if triples_of(id).is_some() => (triple, id),
            _ => split_at_dash(rest, 4),
        };
        let triple = triple.strip_suffix(b"-").or(triple.strip_suffix(b"-unknown")).unwrap_or(triple);
        Ok(Self { is_host: kind == b"host", ..Self::new(triple, id)? })
    }

    pub(crate) fn is_host(&self) -> bool {
        self.is_host
    }

    pub(crate) fn is_generic(&self) -> bool {
        self.id.is_empty()
    }

    pub(crate) fn triple(&self) -> &str {
        &self.triple
    }

    /// Whether one program can hold code of both targets.
    pub(crate) fn can_link_with(&self, other: &Self) -> bool {
        self.is_compatible_with(&other.id)
    }

    /// Whether `arch` is exactly this target's ID or triple.
    fn is_named(&self, arch: &str) -> bool {
        arch == self.triple || if self.is_host { arch == "host" } else { arch == self.id }
    }

    /// Whether `arch` names the same processor, and none of its features contradicts one of this target's, as `xnack-`
    /// does `xnack+`.
    fn is_compatible_with(&self, arch: &str) -> bool {
        let (mut own, mut wanted) = (self.id.split(':'), arch.split(':'));
        let contradicts = |one: &str, other: &str| {
            one != other && one.trim_end_matches(['+', '-']) == other.trim_end_matches(['+', '-'])
        };
        own.next() == wanted.next() && !own.any(|feature| wanted.clone().any(|other| contradicts(feature, other)))
    }

    fn is_generic_for(&self, arch: &str) -> bool {
        let triples = triples_of(arch.as_bytes()).unwrap_or_default();
        self.is_generic() && triples.iter().any(|start| self.triple.starts_with(start))
    }
}

impl fmt::Display for OffloadTarget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.is_generic() { &self.triple } else { &self.id })
    }
}

/// Keeps the images of one container that `arch` asks for.
///
/// An exact name is preferred to a compatible one. Generic images of the processor's triple are kept as well, as in
/// clang's linker wrapper. Without `arch`, every device image is kept, and the host's image only when it is alone.
pub(crate) fn retain_wanted<T>(images: &mut Vec<(OffloadTarget, T)>, arch: Option<&str>) {
    let Some(arch) = arch else {
        let has_devices = images.iter().any(|(target, _)| !target.is_host);
        return images.retain(|(target, _)| !(has_devices && target.is_host));
    };
    let has_exact = images.iter().any(|(target, _)| target.is_named(arch));
    images.retain(|(target, _)| {
        target.is_generic_for(arch) || if has_exact { target.is_named(arch) } else { target.is_compatible_with(arch) }
    });
}

fn triples_of(processor: &[u8]) -> Option<&'static [&'static str]> {
    PROCESSOR_FAMILIES.iter().find(|(start, _)| processor.starts_with(start.as_bytes())).map(|&(_, triples)| triples)
}

/// What comes before and after the dash with this number, counted from 1.
fn split_at_dash(text: &[u8], number: usize) -> (&[u8], &[u8]) {
    memchr::memchr_iter(b'-', text).nth(number - 1).map_or((text, b""), |at| (&text[..at], &text[at + 1..]))
}

#[cfg(test)]
mod tests {
    use alloc::format;
    use alloc::string::ToString;

    use super::*;

    fn wanted(entry_ids: &[&str], arch: Option<&str>) -> Vec<String> {
        let target = |id: &&str| (OffloadTarget::of_bundle_entry(id.as_bytes()).unwrap(), ());
        let mut images = entry_ids.iter().map(target).collect();
        retain_wanted(&mut images, arch);
        images.iter().map(|(target, ())| target.to_string()).collect()
    }

    #[test]
    fn entry_ids_are_read_with_and_without_an_environment() {
        for id in ["gfx90a", "gfx10-3-generic", "gfx90a:sramecc-:xnack+"] {
            for environment in ["", "-", "unknown-"] {
                let entry_id = format!("hip-amdgcn-amd-amdhsa-{environment}{id}");
                let target = OffloadTarget::of_bundle_entry(entry_id.as_bytes()).unwrap();
                assert_eq!((target.triple(), target.id.as_str()), ("amdgcn-amd-amdhsa", id));
            }
        }
    }

    #[test]
    fn features_must_not_contradict_the_request() {
        let both = ["hip-amdgcn-amd-amdhsa--gfx90a:xnack+", "hip-amdgcn-amd-amdhsa--gfx90a:xnack-"];
        assert_eq!(wanted(&both, Some("gfx90a:sramecc+:xnack-")), ["gfx90a:xnack-"]);
        assert_eq!(wanted(&both, Some("gfx90a")).len(), 2);
        assert_eq!(wanted(&["hip-amdgcn-amd-amdhsa--gfx90a"], Some("gfx90a:xnack+")), ["gfx90a"]);
        assert!(wanted(&both, Some("gfx90")).is_empty());
    }

    #[test]
    fn a_generic_image_suits_the_processors_of_its_triple() {
        let generic = ["openmp-amdgcn-amd-amdhsa", "openmp-nvptx64-nvidia-cuda--generic"];
        assert_eq!(wanted(&generic, Some("gfx1100")), ["amdgcn-amd-amdhsa"]);
        assert_eq!(wanted(&generic, Some("sm_80")), ["nvptx64-nvidia-cuda"]);
    }

    #[test]
    fn the_host_is_taken_when_named_or_alone() {
        let entries = ["host-x86_64-pc-linux-gnu-", "hip-amdgcn-amd-amdhsa--gfx90a"];
        assert_eq!(wanted(&entries, None), ["gfx90a"]);
        assert_eq!(wanted(&entries, Some("host")), ["x86_64-pc-linux-gnu"]);
        assert_eq!(wanted(&entries[..1], None), ["x86_64-pc-linux-gnu"]);
    }
}
