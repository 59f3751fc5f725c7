//! The bounds on what an input may cost.

use core::fmt;

/// One of the bounds in [`Limits`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// The bytes in one input.
    InputSize,
    /// The bytes of memory that reading may fill for each byte of input. A smaller input counts as 64 KiB.
    MemoryFactor,
    /// How deeply a type or a constant nests. Chains of calls, globals, named structs and metadata have no limit.
    Nesting,
    /// The bytes in one name.
    NameLength,
    /// The bytes of text printed for one module. Shared types and constants can make it exponentially long.
    TextSize,
    /// The instructions that one pass may add to a module, as by expanding constant expressions or by inlining.
    Expansion,
    /// The attributes of one function, result or parameter. Many calls can share one set of attributes, and a pass may
    /// have to copy that set for each call.
    Attributes,
}

struct LimitRow {
    name: &'static str,
    flag: &'static str,
    default: u64,
}

impl Limit {
    /// Every limit.
    pub const ALL: &'static [Self] = &[
        Self::InputSize,
        Self::MemoryFactor,
        Self::Nesting,
        Self::NameLength,
        Self::TextSize,
        Self::Expansion,
        Self::Attributes,
    ];

    const fn row(self) -> LimitRow {
        let (name, flag, default) = match self {
            Self::InputSize => ("input size", "max-input-size", 1 << 30),
            Self::MemoryFactor => ("memory per input byte", "max-memory-factor", 512),
            Self::Nesting => ("nesting", "max-nesting", 1024),
            Self::NameLength => ("name length", "max-name-length", 1 << 20),
            Self::TextSize => ("text size", "max-text-size", 1 << 30),
            Self::Expansion => ("expansion", "max-expansion", 1 << 23),
            Self::Attributes => ("attribute count", "max-attributes", 256),
        };
        LimitRow { name, flag, default }
    }

    /// The command's flag for this limit, without dashes.
    pub const fn flag(self) -> &'static str {
        self.row().flag
    }

    /// Reads the value of such a flag: a number, which may end in `K`, `M` or `G`.
    pub fn parse_value(text: &str) -> Option<u64> {
        let units = [('K', 10), ('M', 20), ('G', 30)];
        let scaled = units.iter().find_map(|&(unit, shift)| Some((text.strip_suffix(unit)?, shift)));
        let (digits, shift) = scaled.unwrap_or((text, 0));
        digits.parse::<u64>().ok()?.checked_mul(1 << shift)
    }
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.row().name)
    }
}

/// The bounds on what an input may cost. The defaults are far above real use.
///
/// ```
/// use bitlathe_ir::{Limit, Limits};
///
/// let limits = Limits::default().with(Limit::InputSize, 1 << 20);
/// assert!(limits.check(Limit::InputSize, 2 << 20).is_err());
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    highest: [u64; Limit::ALL.len()],
    /// The size that a smaller input counts as, for its memory budget.
    least_size: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { highest: core::array::from_fn(|index| Limit::ALL[index].row().default), least_size: 64 << 10 }
    }
}

impl Limits {
    /// The highest value allowed.
    #[inline]
    pub fn get(&self, limit: Limit) -> u64 {
        self.highest[limit as usize]
    }

    /// The same with one bound changed.
    #[must_use]
    pub fn with(mut self, limit: Limit, highest: u64) -> Self {
        self.highest[limit as usize] = highest;
        self
    }

    /// Refuses an `amount` above the bound.
    #[inline]
    pub fn check(&self, limit: Limit, amount: u64) -> Result<(), LimitExceeded> {
        if amount <= self.get(limit) { Ok(()) } else { Err(self.exceeded(limit)) }
    }

    /// The error that says `limit` was exceeded.
    pub fn exceeded(&self, limit: Limit) -> LimitExceeded {
        LimitExceeded { limit, highest: self.get(limit) }
    }

    /// The bytes of memory that reading an input of this size may fill.
    ///
    /// The budget never exceeds 8 GiB, which keeps every id and offset within its 32 bits.
    pub fn memory_budget(&self, input_size: usize) -> u64 {
        (input_size as u64).max(self.least_size).saturating_mul(self.get(Limit::MemoryFactor)).min((8 << 30) - 1)
    }

    /// The limits for each of `count` inputs that come from one file, such as the members of an archive.
    ///
    /// An input that is smaller than 64 KiB gets the memory budget of one of that size. The members share that
    /// allowance, so that an archive of many tiny members cannot claim it many times over. Use this when you unpack
    /// a container format of your own and read each piece separately. A job does so for the formats that it knows.
    #[must_use]
    pub fn for_one_of(self, count: usize) -> Self {
        Self { least_size: self.least_size / count.max(1) as u64, ..self }
    }
}

/// An input exceeded one of the [`Limits`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("over the {limit} limit of {highest}; raise it with --{} or Limit::{limit:?}", limit.flag())]
#[non_exhaustive]
pub struct LimitExceeded {
    /// Which one.
    pub limit: Limit,
    /// Its value.
    pub highest: u64,
}
