//! The intrinsics that LLVM has lost: a release removed them or changed their signature, and its reader does not
//! convert the old calls. Such a call would become the call of an external function, or make the module invalid.

use core::fmt;

use bitlathe_ir::{Intrinsic, Release, ReleaseRange};

use super::lost_tables::{self, Row};

/// The releases that the generated tables do not cover. What ended in them is known only from the table of releases.
const BEFORE_THE_TABLES: ReleaseRange = ReleaseRange::new(Release::OLDEST, Release::new(3, 7));

/// The first release after `from`, and up to `to`, that has lost the intrinsic which `from` knows by this name.
pub(super) fn first_release_without(name: &[u8], from: Release, to: Release) -> Option<Release> {
    // Only the overloads of `llvm.nvvm.reflect` were lost, and NVIDIA's own compiler writes the name without a suffix.
    if from >= to || name == b"llvm.nvvm.reflect" {
        return None;
    }
    if BEFORE_THE_TABLES.contains(from)
        && let Some((3, minor @ ..8)) =
            Intrinsic::from_name(name).and_then(|known| known.releases().last()).map(Release::version)
    {
        return Some(Release::new(3, minor + 1)).filter(|&first| from < first && first <= to);
    }
    let name = str::from_utf8(name.strip_prefix(b"llvm.")?).ok()?;
    let (from, to) = (in_tenths(from), in_tenths(to));
    let is_crossed = |first: u8| from < u32::from(first) && u32::from(first) <= to;
    let in_table = |table| rows_for(table, name).filter(|row| from <= row.1.into()).map(|row| row.2);

    #[cfg(feature = "target-intrinsics")]
    let of_targets = in_table(lost_tables::OF_TARGETS);
    #[cfg(not(feature = "target-intrinsics"))]
    let of_targets = losses_of_target(name).iter().copied();

    let first = in_table(lost_tables::GENERIC).chain(of_targets).filter(|&first| is_crossed(first)).min()?;
    Some(Release::new(first / 10, first % 10))
}

/// The end of a sentence that begins "@f calls @name, ".
#[cfg_attr(feature = "target-intrinsics", expect(unused_variables))]
pub(super) fn reason(name: &[u8], release: Release) -> impl fmt::Display {
    #[cfg(not(feature = "target-intrinsics"))]
    if name
        .strip_prefix(b"llvm.")
        .and_then(|name| str::from_utf8(name).ok())
        .is_some_and(|name| !losses_of_target(name).is_empty())
    {
        return alloc::format!(
            "which LLVM {release} may have removed: this build lacks the feature 'target-intrinsics'"
        );
    }
    alloc::format!("which LLVM {release} removed or changed, and does not convert")
}

/// Without the table of single intrinsics, any intrinsic of a target may be one that the target has lost.
#[cfg(not(feature = "target-intrinsics"))]
fn losses_of_target(name: &str) -> &'static [u8] {
    let target = name.split('.').next();
    lost_tables::TARGET_LOSSES.iter().find(|row| Some(row.0) == target).map_or(&[], |row| row.1)
}

fn in_tenths(release: Release) -> u32 {
    let (major, minor) = release.version();
    10 * u32::from(major) + u32::from(minor)
}

/// The rows for the longest prefix of `name` that the table lists. Only prefixes that end before a dot count.
fn rows_for(table: &'static [Row], name: &str) -> impl Iterator<Item = &'static Row> {
    let rows_listing = move |end: usize| {
        let (shared, last_part) = name[..end].rsplit_once('.').unwrap_or(("", &name[..end]));
        let is_overload = end == name.len() || starts_with_type(&name[end + 1..]);
        let covers = move |listed: &str| {
            listed.strip_suffix('*').map_or(is_overload && listed == last_part, |stem| stem == last_part)
        };
        let candidates = table[table.partition_point(|row| row.0 < shared)..].iter();
        candidates.take_while(move |row| row.0 == shared).filter(move |row| row.3.split(' ').any(covers))
    };
    let ends = [name.len()].into_iter().chain(name.rmatch_indices('.').map(|(dot, _)| dot));
    ends.map(rows_listing).find(|rows| rows.clone().next().is_some()).into_iter().flatten()
}

/// Whether the rest of a name starts by spelling a type. `TYPE` in `tools/generate-intrinsics` must agree.
fn starts_with_type(rest: &str) -> bool {
    let is_sized = |kind| rest.strip_prefix(kind).is_some_and(|size| size.starts_with(|c: char| c.is_ascii_digit()));
    ["i", "f", "bf", "p", "v", "nxv", "a"].into_iter().any(is_sized)
        || ["s_", "sl_", "f_", "triscv", "ppcf128", "x86mmx"].iter().any(|start| rest.starts_with(start))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lost(name: &str, from: u8, to: u8) -> Option<u8> {
        first_release_without(name.as_bytes(), Release::major(from), Release::major(to)).map(|first| first.version().0)
    }

    #[test]
    fn a_changed_signature_is_lost_only_across_the_change() {
        assert_eq!(lost("llvm.xray.customevent", 16, 22), Some(17));
        assert_eq!(lost("llvm.xray.customevent", 14, 16), None);
        assert_eq!(lost("llvm.xray.customevent", 17, 22), None);
        assert_eq!(lost("llvm.vp.abs.v4i32", 16, 17), Some(17));
        assert!(lost_tables::GENERIC.is_sorted_by_key(|row| row.0));
    }

    #[test]
    #[cfg(feature = "target-intrinsics")]
    fn a_name_covers_its_overloads_but_not_other_intrinsics() {
        assert_eq!(lost("llvm.amdgcn.image.sample.v4f32.f32.v8i32", 6, 22), Some(7));
        assert_eq!(lost("llvm.amdgcn.image.sample.2d.v4f32.f32", 6, 22), None);
        assert_eq!(lost("llvm.amdgcn.buffer.load.format.f32", 14, 22), Some(19));
        assert_eq!(lost("llvm.amdgcn.buffer.wbinvl1.vol", 14, 22), None);
        assert_eq!(lost("llvm.nvvm.some.vendor.extension", 7, 22), None);
        assert!(lost_tables::OF_TARGETS.is_sorted_by_key(|row| row.0));
    }

    #[test]
    #[cfg(not(feature = "target-intrinsics"))]
    fn without_the_table_every_intrinsic_of_the_target_is_suspect() {
        assert_eq!(lost("llvm.amdgcn.workitem.id.x", 14, 22), Some(19));
        assert_eq!(lost("llvm.amdgcn.workitem.id.x", 14, 18), None);
    }
}
