//! Abbreviations that a writer knows when it is compiled.

use crate::abbrev::AbbrevTail;
use crate::encoding::Encoding;
use crate::sink::Sink;

/// An abbreviation with `N` single operands, at most eight, and the id that it has in its block.
///
/// It does the job of a [`Defined`](crate::Defined), but is a plain value. Where the compiler can see the encodings,
/// [`Writer::try_record`](crate::Writer::try_record) becomes a few shifts for each operand (`tools/speed warm`).
///
/// ```
/// use bitlathe_bitstream::{Encoding, RecordLayout, Writer};
///
/// const POINT: RecordLayout<2> = RecordLayout::new(4, 3, Encoding::Literal(1), [Encoding::Fixed(8); 2]);
///
/// let mut writer = Writer::new(*b"DEMO");
/// writer.block(8, 3, |writer| {
///     writer.define_layout(POINT);
///     assert!(writer.try_record(POINT, 1, [20, 30]));
///     assert!(!writer.try_record(POINT, 1, [20, 300]));
/// });
/// ```
#[derive(Clone, Copy, Debug)]
pub struct RecordLayout<const N: usize> {
    pub(crate) id: u64,
    pub(crate) id_width: u32,
    pub(crate) code: Encoding,
    pub(crate) singles: [Encoding; N],
    pub(crate) tail: AbbrevTail,
}

impl<const N: usize> RecordLayout<N> {
    /// The abbreviation with this id in a block whose ids are `id_width` bits wide, for records whose code and operands
    /// fit these encodings. The first abbreviation of a block has the id 4.
    #[inline(always)]
    pub const fn new(id: u64, id_width: u32, code: Encoding, singles: [Encoding; N]) -> Self {
        const { assert!(N <= 8, "a layout has at most eight single operands") };
        Self { id, id_width, code, singles, tail: AbbrevTail::None }
    }

    /// Lets any number of operands follow the single ones.
    #[inline(always)]
    #[must_use]
    pub const fn with_array(self, element: Encoding) -> Self {
        Self { tail: AbbrevTail::Array(element), ..self }
    }

    /// Writes the code and the single operands.
    #[inline(always)]
    pub(crate) fn try_singles(&self, sink: &mut Sink<'_>, code: u32, singles: [u64; N]) -> Option<()> {
        sink.try_encoded(self.code, code.into())?;
        // In a loop, the compiler would choose among the encodings at run time.
        macro_rules! unrolled {
            ($($position:literal)*) => {
                $(if const { $position < N } {
                    sink.try_encoded(*self.singles.get($position)?, *singles.get($position)?)?;
                })*
            };
        }
        unrolled!(0 1 2 3 4 5 6 7);
        Some(())
    }
}
