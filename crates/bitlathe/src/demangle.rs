//! Symbols as their source language spells them.

use alloc::string::String;
use core::fmt::{self, Write};

/// Back-references let a short symbol stand for a name of exponential length.
const LONGEST_NAME: usize = 16 << 10;

/// The source spelling of a symbol mangled for C++ (Itanium), OpenCL or Rust; `None` for any other.
///
/// ```
/// assert_eq!(bitlathe::demangle(b"_Z5scalefi").as_deref(), Some("scale(float, int)"));
/// assert_eq!(bitlathe::demangle(b"_Z6lengthDv4_f").as_deref(), Some("length(float vector[4])"));
/// assert_eq!(bitlathe::demangle(b"main"), None);
/// ```
pub fn demangle(symbol: &[u8]) -> Option<String> {
    let mangled = str::from_utf8(symbol).ok().filter(|text| text.len() <= LONGEST_NAME && text.starts_with('_'))?;
    let mut name = Bounded(String::new());
    if let Ok(rust) = rustc_demangle::try_demangle(mangled) {
        write!(name, "{rust:#}").ok()?;
    } else if mangled.starts_with("_Z") || mangled.starts_with("__Z") {
        let parsed = cpp_demangle::Symbol::new(mangled).ok()?;
        parsed.structured_demangle(&mut name, &cpp_demangle::DemangleOptions::new()).ok()?;
    } else {
        return None;
    }
    Some(with_llvm_vectors(&name.0))
}

/// Respells GNU's `float __vector(4)` as `float vector[4]`, which is what llvm-nm prints.
fn with_llvm_vectors(name: &str) -> String {
    let mut parts = name.split(" __vector(");
    let start = String::from(parts.next().unwrap_or_default());
    parts.fold(start, |name, part| name + " vector[" + &part.replacen(')', "]", 1))
}

struct Bounded(String);

impl Write for Bounded {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.push_str(text);
        if self.0.len() <= LONGEST_NAME { Ok(()) } else { Err(fmt::Error) }
    }
}

#[cfg(test)]
mod tests {
    use alloc::format;

    use super::*;

    #[test]
    fn rust_names_lose_their_hash() {
        assert_eq!(demangle(b"_ZN4core3fmt5write17h0123456789abcdefE").as_deref(), Some("core::fmt::write"));
    }

    #[test]
    fn a_name_that_doubles_with_each_parameter_stays_mangled() {
        let doubled = |levels: u32| {
            let digits = (0..levels).map(|level| char::from_digit(level, 36).unwrap().to_ascii_uppercase());
            format!("_Z1f1aIiE{}", digits.map(|n| format!("S_IS{n}_S{n}_E")).collect::<String>())
        };
        assert!(demangle(doubled(2).as_bytes()).is_some());
        assert_eq!(demangle(doubled(35).as_bytes()), None);
    }
}
