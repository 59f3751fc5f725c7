//! Interned byte strings and word lists, and the tables that keep names unique.

use alloc::format;
use core::fmt::{self, Write};

use hashbrown::HashMap;

use crate::Module;
use crate::model::storage::entity::{IdMap, id};
use crate::model::storage::pool::Pool;

id! {
    /// An interned byte string. Names in LLVM IR are bytes, not text.
    StrId
}

id! {
    /// An interned list of 64-bit words: a wide integer, a path into an aggregate, or [`Ranges`].
    WordsId
}

impl StrId {
    /// The empty string, which as a name means that there is none.
    pub const EMPTY: Self = Self::at(0);

    /// Whether this is the empty string.
    pub fn is_empty(self) -> bool {
        self == Self::EMPTY
    }
}

impl Default for StrId {
    fn default() -> Self {
        Self::EMPTY
    }
}

pub(crate) type Strings = Pool<StrId, (), u8>;

impl Module {
    /// The bytes of an interned string.
    #[inline]
    pub fn str(&self, id: StrId) -> &[u8] {
        self.strings.items(id)
    }

    /// Interns a string.
    pub fn intern_str(&mut self, bytes: impl AsRef<[u8]>) -> StrId {
        match bytes.as_ref() {
            [] => StrId::EMPTY,
            bytes => self.strings.intern((), bytes),
        }
    }

    /// The id of a string, if the module has interned it.
    pub fn find_str(&self, bytes: impl AsRef<[u8]>) -> Option<StrId> {
        self.strings.find((), bytes.as_ref())
    }

    /// The words of an interned list.
    pub fn words(&self, id: WordsId) -> &[u64] {
        self.words.items(id)
    }

    /// Interns a list of words.
    pub fn intern_words(&mut self, words: &[u64]) -> WordsId {
        self.words.intern((), words)
    }

    /// Reads a word list as integer ranges.
    pub fn ranges(&self, id: WordsId) -> Ranges<'_> {
        let (bits, bounds) = self.words(id).split_first().unwrap_or((&0, &[]));
        Ranges { bits: *bits as u32, bounds }
    }
}

/// Half-open integer ranges, as in `range(..)`, `initializes(..)` and `inrange(..)`.
///
/// As a word list: the width in bits, then each range's lower and upper bound. A bound is `bits.div_ceil(64)` words,
/// lowest first, with the bits above the width clear.
#[derive(Clone, Copy, Debug)]
pub struct Ranges<'m> {
    bits: u32,
    bounds: &'m [u64],
}

impl<'m> Ranges<'m> {
    /// The width of the bounds.
    pub fn bits(self) -> u32 {
        self.bits
    }

    /// The lower and upper bound of each range.
    pub fn iter(self) -> impl ExactSizeIterator<Item = (&'m [u64], &'m [u64])> {
        let words = self.bits.div_ceil(64).max(1) as usize;
        self.bounds.chunks_exact(2 * words).map(move |pair| pair.split_at(words))
    }
}

/// Who holds each name in one namespace.
#[derive(Clone)]
pub(crate) struct Namespace<K> {
    holders: IdMap<StrId, Option<K>>,
    /// For each name that was wanted more than once, the last suffix that was tried. With it, many requests for one
    /// name take linear time.
    suffixes: HashMap<StrId, u64>,
}

impl<K: Copy> Default for Namespace<K> {
    fn default() -> Self {
        Self { holders: IdMap::default(), suffixes: HashMap::new() }
    }
}

impl<K: Copy> Namespace<K> {
    #[inline]
    pub(crate) fn holder(&self, name: StrId) -> Option<K> {
        self.holders[name]
    }

    /// Gives `holder` the name, or the first free `name.N`. The empty name is never held.
    pub(crate) fn claim(&mut self, strings: &mut Strings, name: StrId, holder: K) -> StrId {
        if name.is_empty() {
            return name;
        }
        let mut free = name;
        while self.holders[free].is_some() {
            let suffix = self.suffixes.entry(name).or_default();
            *suffix += 1;
            free = strings.intern((), &[strings.items(name), format!(".{suffix}").as_bytes()].concat());
        }
        self.holders[free] = Some(holder);
        free
    }

    pub(crate) fn release(&mut self, name: StrId) {
        self.holders[name] = None;
    }
}

/// Shows bytes from a module to a person: as text, with control characters and invalid UTF-8 as `\XX`.
///
/// What follows the first 1,024 bytes becomes `...`, since any number of messages may mention one long name.
#[derive(Clone, Copy, Debug)]
pub struct Escaped<'a>(pub &'a [u8]);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let escape =
            |f: &mut fmt::Formatter<'_>, bytes: &[u8]| bytes.iter().try_for_each(|byte| write!(f, "\\{byte:02X}"));
        let (shown, rest) = self.0.split_at(self.0.len().min(1024));
        for chunk in shown.utf8_chunks() {
            for c in chunk.valid().chars() {
                // The ranges cover Unicode's line separators, and the characters that change the direction of text.
                if c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
                    escape(f, c.encode_utf8(&mut [0; 4]).as_bytes())?;
                } else {
                    f.write_char(c)?;
                }
            }
            escape(f, chunk.invalid())?;
        }
        f.write_str(if rest.is_empty() { "" } else { "..." })
    }
}
