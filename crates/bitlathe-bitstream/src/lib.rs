//! The LLVM bitstream container: nested blocks of records, packed by abbreviations.
//!
//! ```
//! use bitlathe_bitstream::{BlockInfo, Cursor, Entry, Writer};
//!
//! let mut writer = Writer::new(*b"DEMO");
//! writer.block(8, 3, |writer| writer.record(1, &[20, 300]));
//! let bytes = writer.finish();
//!
//! let mut operands = Vec::new();
//! let Entry::Block(header) = Cursor::top_level(&bytes).next(&mut operands)? else { unreachable!() };
//! let info = BlockInfo::default();
//! let mut block = Cursor::enter(&bytes, header, &info);
//! assert_eq!(block.next(&mut operands)?, Entry::Record(1));
//! assert_eq!(operands, [20, 300]);
//! # Ok::<(), bitlathe_bitstream::Error>(())
//! ```
//!
//! This crate knows nothing of what the records mean. To read or write a module, use `bitlathe`.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod abbrev;
mod bits;
mod block_info;
mod cursor;
mod encoding;
mod error;
mod layout;
mod operands;
mod packing;
mod revisit;
mod sink;
mod skim;
mod vbr6;
mod writer;

pub use abbrev::Abbrev;
pub use bits::Bits;
pub use block_info::BlockInfo;
pub use cursor::{BlockHeader, Cursor, Entry};
pub use encoding::Encoding;
pub use error::{Error, ErrorKind};
pub use layout::RecordLayout;
pub use revisit::Revisit;
pub use skim::Unread;
pub use writer::{BlockInfoWriter, Defined, Writer};

/// The abbreviation ids that have a fixed meaning in every block. Defined abbreviations are numbered after them.
mod entry_id {
    pub(crate) const END_BLOCK: u64 = 0;
    pub(crate) const ENTER_BLOCK: u64 = 1;
    pub(crate) const DEFINE_ABBREV: u64 = 2;
    pub(crate) const UNABBREVIATED: u64 = 3;
    pub(crate) const FIRST_ABBREV: u64 = 4;
    /// The width of an abbreviation id outside any block.
    pub(crate) const TOP_LEVEL_WIDTH: u32 = 2;
}
