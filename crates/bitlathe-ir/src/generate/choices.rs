//! Where the generator's decisions come from.

pub(super) enum Choices<'a> {
    /// A fuzzer's input, a byte for each small choice. Once the bytes have run out, every choice takes its first
    /// option.
    Bytes(core::slice::Iter<'a, u8>),
    /// The state of a SplitMix64 sequence.
    Seeded(u64),
}

impl Choices<'_> {
    fn byte(&mut self) -> u8 {
        match self {
            Self::Bytes(bytes) => bytes.next().copied().unwrap_or(0),
            Self::Seeded(state) => {
                *state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
                let mixed = (*state ^ (*state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
                ((mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb) >> 56) as u8
            }
        }
    }

    /// Any 64 bits, often near zero.
    pub(super) fn word(&mut self) -> u64 {
        match self.one_in(4) {
            true => u64::from_le_bytes(core::array::from_fn(|_| self.byte())),
            false => self.byte() as i8 as u64,
        }
    }

    /// A number below `bound`, or 0 if that is 0.
    pub(super) fn below(&mut self, bound: usize) -> usize {
        let drawn =
            if bound <= 256 { self.byte().into() } else { usize::from_le_bytes(core::array::from_fn(|_| self.byte())) };
        drawn.checked_rem(bound).unwrap_or(0)
    }

    /// True once in `times`, and never after the input has ended.
    pub(super) fn one_in(&mut self, times: usize) -> bool {
        self.below(times) == times - 1
    }

    /// One of `items`, which must not be empty.
    pub(super) fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    pub(super) fn try_pick<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.below(items.len())).copied()
    }
}
