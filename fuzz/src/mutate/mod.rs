//! Edits that keep an input well-formed enough to reach the code behind the reader and the parser.

mod lines;
mod records;

use bitlathe::Module;
use bitlathe::ir::generate::{GenerateOptions, from_seed};
use fastrand::Rng;
pub use lines::Lines;
pub use records::Records;

/// An input split into parts that can be edited one at a time.
pub trait Structure: Sized {
    /// Splits bytes into parts, unless they are too damaged for that.
    fn decode(bytes: &[u8]) -> Option<Self>;
    /// Joins the parts into bytes again.
    fn encode(&self) -> Vec<u8>;
    /// The bytes of `module` in the format that [`decode`](Self::decode) takes.
    fn bytes_of(module: &Module) -> Option<Vec<u8>>;
    /// Makes one small change.
    fn edit(&mut self, rng: &mut Rng);
    /// Puts in a part of `other`.
    fn borrow_from(&mut self, other: &Self, rng: &mut Rng);
}

/// Makes libFuzzer mutate and cross this target's inputs as a [`Structure`].
#[macro_export]
macro_rules! mutate_as {
    ($structure:ty) => {
        libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
            $crate::mutate::mutate::<$structure>(data, size, max_size, seed)
        });
        libfuzzer_sys::fuzz_crossover!(|one: &[u8], other: &[u8], out: &mut [u8], seed: u32| {
            $crate::mutate::cross::<$structure>(one, other, out, seed).unwrap_or(0)
        });
    };
}

/// Mutates the input in `data`, and returns its new size.
///
/// Nine times in ten this edits the structure. Otherwise libFuzzer edits the bytes, or a generated module replaces them.
pub fn mutate<S: Structure>(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut rng = Rng::with_seed(seed.into());
    let new = match rng.u8(..100) {
        0 => S::bytes_of(&small_module(&mut rng)),
        1..10 => None,
        _ => S::decode(&data[..size]).map(|mut structure| {
            structure.edit(&mut rng);
            structure.encode()
        }),
    };
    new.and_then(|new| copy(&new, &mut data[..max_size]))
        .unwrap_or_else(|| libfuzzer_sys::fuzzer_mutate(data, size, max_size))
}

/// Writes `one` with a part of `other` to `out`, and returns its size.
pub fn cross<S: Structure>(one: &[u8], other: &[u8], out: &mut [u8], seed: u32) -> Option<usize> {
    let mut structure = S::decode(one)?;
    structure.borrow_from(&S::decode(other)?, &mut Rng::with_seed(seed.into()));
    copy(&structure.encode(), out)
}

fn small_module(rng: &mut Rng) -> Module {
    let mut options = GenerateOptions::default();
    options.max_definitions = 2;
    from_seed(rng.u64(..), &options)
}

fn copy(bytes: &[u8], out: &mut [u8]) -> Option<usize> {
    out.get_mut(..bytes.len())?.copy_from_slice(bytes);
    Some(bytes.len())
}

/// A small number, a neighbour of `old`, or a number at the edge of some width.
fn other_number(old: u64, rng: &mut Rng) -> u64 {
    match rng.u8(..8) {
        0 | 1 => rng.u64(..8),
        2 => rng.u64(..64),
        3 => old.wrapping_add(rng.u64(1..4)),
        4 => old.wrapping_sub(rng.u64(1..4)),
        5 => old ^ 1 << rng.u32(..24),
        6 => rng.u64(..=old),
        _ => (u64::MAX >> [0, 1, 3, 32, 33, 35, 40, 41, 48, 56][rng.usize(..10)]).wrapping_add_signed(rng.i64(-2..=1)),
    }
}
