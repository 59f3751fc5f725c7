//! Mutating IR text by lines and words. A word is replaced by another of the same kind, so that most edits still parse.

use bitlathe::Module;
use fastrand::Rng;

use super::{Structure, other_number};

/// Unusual types and values, which few of the first inputs contain.
const RARE_TYPES: &[&str] = &[
    "void",
    "label",
    "metadata",
    "token",
    "x86_amx",
    "ppc_fp128",
    "i1",
    "i129",
    "i8388608",
    "{}",
    "[0 x i8]",
    "<3 x i1>",
    "<2 x ptr>",
    "<vscale x 2 x i32>",
    "ptr addrspace(1)",
    "[18446744073709551615 x i64]",
    "<4294967295 x i32>",
    "target(\"a\")",
];
const RARE_VALUES: &[&str] = &["undef", "poison", "null", "zeroinitializer", "none", "splat (i32 1)", "!{}"];

/// The lines of a text that are not comments, each cut into words and what lies between them.
pub struct Lines(Vec<Vec<String>>);

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    /// A name, by its sigil.
    Name(char),
    Number,
    Type,
    Keyword,
    Other,
}

impl Structure for Lines {
    fn decode(bytes: &[u8]) -> Option<Self> {
        let is_code = |line: &&str| line.starts_with(";--- ") || !(line.trim().is_empty() || line.starts_with(';'));
        let lines: Vec<_> = str::from_utf8(bytes).ok()?.lines().filter(is_code).map(words).collect();
        (!lines.is_empty()).then_some(Self(lines))
    }

    fn encode(&self) -> Vec<u8> {
        self.0.iter().flat_map(|line| (line.concat() + "\n").into_bytes()).collect()
    }

    fn bytes_of(module: &Module) -> Option<Vec<u8>> {
        Some(module.to_string().into())
    }

    fn edit(&mut self, rng: &mut Rng) {
        let (line, other) = (rng.usize(..self.0.len()), rng.usize(..self.0.len()));
        let word = rng.usize(..self.0[line].len());
        match rng.u8(..12) {
            0 => drop(self.0.remove(line)),
            1 => self.0.insert(other, self.0[line].clone()),
            2 => self.0.swap(line, other),
            3 => self.0[line][word].clear(),
            4 => {
                // Appending a copy of the module gives the linker two inputs in which every name clashes.
                self.0.push(vec![";--- copy".into()]);
                self.0.extend_from_within(..self.0.len() - 1);
            }
            _ => {
                if let Some((line, word)) = self.pick(rng, |kind| kind != Kind::Other) {
                    self.0[line][word] = self.replacement(&self.0[line][word], rng);
                }
            }
        }
    }

    fn borrow_from(&mut self, other: &Self, rng: &mut Rng) {
        let Some((line, word)) = self.pick(rng, |kind| matches!(kind, Kind::Keyword | Kind::Type)) else { return };
        let old = &self.0[line][word];
        match rng.u8(..4) {
            0 => self.0.insert(line, other.0[rng.usize(..other.0.len())].clone()),
            1 => self.0[line][word] = format!("{} {old}", other.replacement(old, rng)),
            _ => self.0[line][word] = other.replacement(old, rng),
        }
    }
}

impl Lines {
    /// A random word of a wanted kind, as the index of its line and its index within that line.
    fn pick(&self, rng: &mut Rng, wanted: impl Fn(Kind) -> bool) -> Option<(usize, usize)> {
        let places = self.0.iter().enumerate().flat_map(|(line, words)| (0..words.len()).map(move |word| (line, word)));
        rng.choice(places.filter(|&(line, word)| wanted(kind(&self.0[line][word]))).collect::<Vec<_>>())
    }

    fn replacement(&self, old: &str, rng: &mut Rng) -> String {
        match (kind(old), rng.u8(..4)) {
            (Kind::Type, 0 | 1) => RARE_TYPES[rng.usize(..RARE_TYPES.len())].into(),
            (Kind::Number | Kind::Name(_), 0) => RARE_VALUES[rng.usize(..RARE_VALUES.len())].into(),
            (Kind::Number, _) => other_number(old.parse().unwrap_or(0), rng).to_string(),
            (wanted, _) => match self.pick(rng, |kind| kind == wanted) {
                Some((line, word)) => self.0[line][word].clone(),
                None => old.into(),
            },
        }
    }
}

fn words(line: &str) -> Vec<String> {
    let is_in_word = |letter: char| letter.is_alphanumeric() || "%@!#$._-\"".contains(letter);
    let letters: Vec<char> = line.chars().collect();
    letters.chunk_by(|&one, &next| is_in_word(one) && is_in_word(next)).map(String::from_iter).collect()
}

fn kind(word: &str) -> Kind {
    match word.as_bytes() {
        [sigil @ (b'%' | b'@' | b'!' | b'#' | b'$' | b'"'), _, ..] => Kind::Name(char::from(*sigil)),
        [b'0'..=b'9' | b'-', ..] => Kind::Number,
        [b'i', b'0'..=b'9', ..] | b"ptr" | b"void" | b"half" | b"float" | b"double" => Kind::Type,
        [first, ..] if first.is_ascii_alphabetic() => Kind::Keyword,
        _ => Kind::Other,
    }
}
