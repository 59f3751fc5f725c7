//! Symbols as their source language spells them.

mod well_formed;

use alloc::string::String;
use core::fmt::{self, Write};

/// Substitutions let a short symbol stand for a name of exponential length, so the result needs a bound.
const LONGEST_NAME: usize = 16 << 10;

/// The source spelling of a symbol mangled for C++ (Itanium), OpenCL or Rust.
///
/// It is `None` for any other symbol, for a name of more than 16 KiB, and for the few C++ forms that cannot be
/// demangled in linear time.
///
/// ```
/// assert_eq!(bitlathe::demangle(b"_Z5scalefi").as_deref(), Some("scale(float, int)"));
/// assert_eq!(bitlathe::demangle(b"_Z6lengthDv4_f").as_deref(), Some("length(float vector[4])"));
/// assert_eq!(bitlathe::demangle(b"main"), None);
/// ```
pub fn demangle(symbol: &[u8]) -> Option<String> {
    let mangled = str::from_utf8(symbol).ok().filter(|text| text.len() <= LONGEST_NAME && text.starts_with('_'))?;
    let mut name = BoundedName(String::new());
    if let Ok(rust) = rustc_demangle::try_demangle(mangled) {
        write!(name, "{rust:#}").ok()?;
    } else {
        let encoding = mangled.strip_prefix("_Z").or(mangled.strip_prefix("__Z"))?;
        well_formed::is_well_formed(encoding.as_bytes()).then_some(())?;
        let parsed = cpp_demangle::Symbol::new(mangled).ok()?;
        parsed.structured_demangle(&mut name, &cpp_demangle::DemangleOptions::new()).ok()?;
    }
    Some(with_llvm_vectors(&name.0))
}

/// Respells GNU's `float __vector(4)` as `float vector[4]`, which is what llvm-nm prints.
fn with_llvm_vectors(name: &str) -> String {
    let mut parts = name.split(" __vector(");
    let start = String::from(parts.next().unwrap_or_default());
    parts.fold(start, |name, part| name + " vector[" + &part.replacen(')', "]", 1))
}

/// A name being written, which fails once it is longer than [`LONGEST_NAME`].
struct BoundedName(String);

impl Write for BoundedName {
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
    fn the_usual_forms_of_cpp_are_demangled() {
        for (symbol, name) in [
            ("_ZNSt6vectorIiSaIiEE9push_backERKi", "std::vector<int, std::allocator<int> >::push_back(int const&)"),
            ("_ZZ4mainENKUliE_clEi", "main::{lambda(int)#1}::operator()(int) const"),
            ("_ZN1acvT_IiEEv", "a::operator int<int>()"),
            ("_Z1fIiEDTplfp_Li1EET_", "decltype ({parm#1}+(1)) f<int>(int)"),
            ("_ZThn8_N1a1fEv", "non-virtual thunk to a::f()"),
            ("__Z1fPU3AS1f", "f(float AS1*)"),
        ] {
            assert_eq!(demangle(symbol.as_bytes()).as_deref(), Some(name));
        }
    }

    /// `cpp_demangle` reads the innermost part of each of these once for every path through the levels around it.
    #[test]
    fn symbols_that_would_backtrack_are_not_parsed() {
        let nest = |open: &str, core: &str, close: &str| format!("{}{core}{}", open.repeat(15), close.repeat(15));
        assert!(well_formed::is_well_formed(format!("1f1aIiE{}", nest("S_I", "S0_", "E")).as_bytes()));
        for encoding in [
            format!("1fIX{}", "nw".repeat(60)),
            format!("N1acv{}Ev", nest("T_I", "i", "E")),
            format!("1f1aIiE{}", nest("S_I", "i", "")),
            format!("1f1aIiE{}", nest("S_I", "S1_", "E")),
            format!("1f{}", nest("St1aI", "2a-", "E")),
        ] {
            assert!(!well_formed::is_well_formed(encoding.as_bytes()), "{encoding}");
        }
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
