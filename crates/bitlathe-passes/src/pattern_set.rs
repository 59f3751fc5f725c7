//! Matching a name against many patterns without trying each one.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

use crate::Pattern;

/// Any number of [`Pattern`]s. A name is compared only with the patterns that start or end as it does, so a long list of
/// plain names costs one lookup.
///
/// ```
/// use bitlathe_passes::{Pattern, PatternSet};
///
/// let exported = ["main", "api_*"].into_iter().map(Pattern::new).collect::<Result<PatternSet, _>>()?;
/// assert!(exported.matches(b"api_open"));
/// assert!(!exported.matches(b"main2"));
/// # Ok::<(), bitlathe_passes::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PatternSet {
    patterns: Vec<Pattern>,
    plain_names: PositionsByText,
    /// Each pattern with a wildcard is filed under its fixed start or its fixed end, whichever is longer.
    prefixes: Affixes,
    suffixes: Affixes,
}

/// Positions in [`PatternSet::patterns`].
type PositionsByText = BTreeMap<Vec<u8>, Vec<usize>>;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
struct Affixes {
    positions: PositionsByText,
    lengths: BTreeSet<usize>,
}

impl Affixes {
    fn insert(&mut self, affix: Vec<u8>, position: usize) {
        self.lengths.insert(affix.len());
        self.positions.entry(affix).or_default().push(position);
    }

    /// The patterns filed under any affix of `name`. `cut` gives the affix of a given length.
    fn candidates<'a>(&'a self, name: &'a [u8], cut: fn(&[u8], usize) -> &[u8]) -> impl Iterator<Item = &'a usize> {
        self.lengths.range(..=name.len()).filter_map(move |&length| self.positions.get(cut(name, length))).flatten()
    }
}

impl PatternSet {
    /// A set that matches nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a pattern.
    pub fn insert(&mut self, pattern: Pattern) {
        let position = self.patterns.len();
        match pattern.plain_name() {
            Some(name) => self.plain_names.entry(name).or_default().push(position),
            None => match (pattern.prefix(), pattern.suffix()) {
                (prefix, suffix) if prefix.len() >= suffix.len() => self.prefixes.insert(prefix, position),
                (_, suffix) => self.suffixes.insert(suffix, position),
            },
        }
        self.patterns.push(pattern);
    }

    /// Whether the set holds no pattern.
    pub fn is_empty(&self) -> bool {
        self.patterns.is_empty()
    }

    /// Whether any pattern matches the whole of `name`.
    pub fn matches(&self, name: &[u8]) -> bool {
        !self.is_empty() && self.positions_matching(name).next().is_some()
    }

    /// The patterns in the order they were added.
    pub(crate) fn patterns(&self) -> &[Pattern] {
        &self.patterns
    }

    /// The names of the patterns that have no wildcard.
    pub(crate) fn plain_names(&self) -> impl Iterator<Item = &[u8]> {
        self.plain_names.keys().map(Vec::as_slice)
    }

    /// The positions in [`patterns`](Self::patterns) of those that match `name`.
    pub(crate) fn positions_matching<'a>(&'a self, name: &'a [u8]) -> impl Iterator<Item = usize> {
        let by_prefix = self.prefixes.candidates(name, |name, length| &name[..length]);
        let by_suffix = self.suffixes.candidates(name, |name, length| &name[name.len() - length..]);
        let globs = by_prefix.chain(by_suffix).filter(move |&&position| self.patterns[position].matches(name));
        self.plain_names.get(name).into_iter().flatten().chain(globs).copied()
    }
}

impl Extend<Pattern> for PatternSet {
    fn extend<I: IntoIterator<Item = Pattern>>(&mut self, patterns: I) {
        patterns.into_iter().for_each(|pattern| self.insert(pattern));
    }
}

impl FromIterator<Pattern> for PatternSet {
    fn from_iter<I: IntoIterator<Item = Pattern>>(patterns: I) -> Self {
        let mut set = Self::new();
        set.extend(patterns);
        set
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #[test]
        fn a_set_finds_what_trying_each_pattern_finds(
            texts in vec(r"(a|b|\*|\?|\\\*|\[ab\]){0,4}", 0..8),
            name in "[ab*]{0,4}",
        ) {
            let set: PatternSet = texts.iter().map(|text| Pattern::new(text).unwrap()).collect();
            let mut found: Vec<usize> = set.positions_matching(name.as_bytes()).collect();
            found.sort_unstable();
            let expected: Vec<usize> = (0..texts.len()).filter(|&at| set.patterns()[at].matches(name.as_bytes())).collect();
            prop_assert_eq!(found, expected);
        }
    }
}
