//! Fixed-width and variable-width numbers, lowest bit first.

/// Reads numbers from bytes.
///
/// Reading never fails: bits past the end are zeros, and a number that overflows moves the position out of range.
/// A caller checks [`position`](Self::position) once, after a whole record.
#[derive(Clone, Copy, Debug)]
pub struct Bits<'a> {
    bytes: &'a [u8],
    position: u64,
}

/// How many bits of [`Bits::peek`] are sure to come from the stream.
pub(crate) const WINDOW: u32 = 57;

impl<'a> Bits<'a> {
    /// The position after a number that overflows. It is beyond any real one, and reading on from it cannot wrap.
    pub(crate) const OVERFLOWED: u64 = 1 << 62;
    /// The position after a record whose abbreviation cannot be used.
    pub(crate) const UNUSABLE_ABBREV: u64 = 3 << 62;

    /// Starts at bit `position` of `bytes`.
    #[inline]
    pub fn new(bytes: &'a [u8], position: u64) -> Self {
        Self { bytes, position: position.min(Self::OVERFLOWED) }
    }

    /// The next bit to be read.
    #[inline]
    pub fn position(&self) -> u64 {
        self.position
    }

    #[inline]
    pub(crate) fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    #[inline]
    pub(crate) fn skip(&mut self, bits: u64) {
        self.position += bits;
    }

    #[inline]
    pub(crate) fn fail_on_unusable_abbrev(&mut self) {
        self.position = Self::UNUSABLE_ABBREV;
    }

    #[inline]
    pub(crate) fn align_to_word(&mut self) {
        self.position = self.position.next_multiple_of(32);
    }

    /// The next [`WINDOW`] bits or more, without moving on.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(crate) fn peek(&self) -> u64 {
        let start = usize::try_from(self.position / 8).unwrap_or(usize::MAX - 8);
        match self.bytes.get(start..start + 8).and_then(<[u8]>::first_chunk) {
            Some(&word) => u64::from_le_bytes(word) >> (self.position % 8),
            None => last_bytes(self.bytes, start) >> (self.position % 8),
        }
    }

    /// A number of `width` bits, up to 32.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn fixed(&mut self, width: u32) -> u64 {
        let value = self.peek() & !(u64::MAX << width);
        self.position += u64::from(width);
        value
    }

    /// A number in chunks of `width` bits, from 2 to 32, the top bit of each saying that another follows.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn vbr(&mut self, width: u32) -> u64 {
        let window = self.peek();
        let more = 1 << (width - 1);
        let low = window & (more - 1);
        if window & more == 0 {
            self.position += u64::from(width);
            return low;
        }
        let second = window >> width;
        if 2 * width <= WINDOW && second & more == 0 {
            self.position += u64::from(2 * width);
            return low | (second & (more - 1)) << (width - 1);
        }
        self.apart(move |bits| bits.long_vbr(width))
    }

    /// Runs `read` in a function that is not inlined, for rare cases that would otherwise bloat a hot loop. That
    /// function gets a copy of `self`: passing a reference would force the caller to keep its position in memory, not
    /// in a register.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub(crate) fn apart<R>(&mut self, read: impl FnOnce(&mut Self) -> R) -> R {
        #[inline(never)]
        fn call<'a, R>(bytes: &'a [u8], position: u64, read: impl FnOnce(&mut Bits<'a>) -> R) -> (R, u64) {
            let mut bits = Bits { bytes, position };
            (read(&mut bits), bits.position)
        }
        let value;
        (value, self.position) = call(self.bytes, self.position, read);
        value
    }

    /// The general case of [`vbr`](Self::vbr).
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn long_vbr(&mut self, width: u32) -> u64 {
        let more = 1 << (width - 1);
        let (mut value, mut shift) = (0, 0);
        while shift < 64 {
            let chunk = self.peek();
            self.position += u64::from(width);
            value |= (chunk & (more - 1)) << shift;
            if chunk & more == 0 {
                return value;
            }
            shift += width - 1;
        }
        self.overflow()
    }

    /// Marks the stream as holding a number of more than 64 bits, and gives a value in its place.
    #[inline]
    pub(crate) fn overflow(&mut self) -> u64 {
        self.position = Self::OVERFLOWED;
        0
    }
}

#[cold]
#[inline(never)]
fn last_bytes(bytes: &[u8], start: usize) -> u64 {
    bytes.get(start..).unwrap_or_default().iter().rfold(0, |word, &byte| word << 8 | u64::from(byte))
}
