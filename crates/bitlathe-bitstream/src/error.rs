//! What can be wrong with a stream.

/// A fault in a stream, and where it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("bit {bit}: {kind}")]
pub struct Error {
    bit: u64,
    kind: ErrorKind,
}

impl Error {
    #[cold]
    pub(crate) fn new(bit: u64, kind: ErrorKind) -> Self {
        Self { bit, kind }
    }

    /// The position of the faulty entry, in bits from the start of the stream.
    pub fn bit(&self) -> u64 {
        self.bit
    }

    /// What is wrong.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

/// What is wrong with a stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The bytes stop inside an entry or a block.
    #[error("the file is truncated")]
    Truncated,
    /// The contents of a block do not end where its header says.
    #[error("a block does not end where its header says")]
    BlockLength,
    /// A block's header gives its abbreviation ids a width of 0, or of more than 32 bits.
    #[error("a block has an impossible id width")]
    IdWidth,
    /// A number does not fit its 32 or 64 bits.
    #[error("a number is too large")]
    Overflow,
    /// A record uses an abbreviation that was never defined.
    #[error("a record uses an abbreviation that is not defined")]
    UndefinedAbbrev,
    /// The definition of an abbreviation cannot be read, or a record uses one that makes no sense.
    #[error("an abbreviation is malformed")]
    MalformedAbbrev,
    /// The BLOCKINFO block defines an abbreviation without saying which block it is for.
    #[error("the BLOCKINFO block is malformed")]
    MalformedBlockInfo,
}
