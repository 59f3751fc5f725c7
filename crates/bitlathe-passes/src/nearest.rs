//! The name that a person most likely meant, for a message about one that does not exist.

use alloc::string::String;
use core::mem;

use bitlathe_ir::Escaped;

/// The end of a message, which suggests the name that differs least from `wanted`. It is empty if there are no `names`.
pub(crate) fn hint<'n>(wanted: &[u8], names: impl Iterator<Item = &'n [u8]>) -> String {
    let nearest = names.filter(|name| !name.is_empty()).min_by_key(|name| edit_distance(wanted, name));
    nearest.map(|name| alloc::format!("; the nearest name is '{}'", Escaped(name))).unwrap_or_default()
}

/// The Levenshtein distance between the starts of two names. Mangled names can be kilobytes long, and the cost of
/// comparing them whole grows with the square of that.
fn edit_distance(a: &[u8], b: &[u8]) -> usize {
    const COMPARED: usize = 128;
    let (a, b) = (&a[..a.len().min(COMPARED)], &b[..b.len().min(COMPARED)]);
    let mut row: [usize; COMPARED + 1] = core::array::from_fn(|column| column);
    for (line, x) in a.iter().enumerate() {
        let mut diagonal = mem::replace(&mut row[0], line + 1);
        for (column, y) in b.iter().enumerate() {
            let best = (diagonal + usize::from(x != y)).min(row[column] + 1).min(row[column + 1] + 1);
            diagonal = mem::replace(&mut row[column + 1], best);
        }
    }
    row[b.len()]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_finds_its_name() {
        let names = [&b"dead"[..], b"entry", b"leaf", b""];
        assert_eq!(hint(b"entyr", names.into_iter()), "; the nearest name is 'entry'");
    }
}
