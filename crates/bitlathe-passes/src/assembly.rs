//! The symbols that module-level assembly defines and uses.
//!
//! LLVM finds them by running the target's assembler. This reads only the syntax that GNU-style assemblers share:
//! labels, a few directives, and names among the operands. It does not expand macros, so a label that a macro builds is
//! not seen. Any word among the operands counts as a use, so a register's name can count too; that keeps too much
//! rather than too little.

use alloc::collections::BTreeMap;
use alloc::vec::Vec;

use bitlathe_ir::{GlobalId, Module};

use crate::triple::Triple;

/// Directives whose operands name no symbol that the module needs.
const WITHOUT_USES: &[&str] = &[
    ".arch",
    ".arch_extension",
    ".ascii",
    ".asciz",
    ".attribute",
    ".cpu",
    ".error",
    ".file",
    ".fpu",
    ".ident",
    ".incbin",
    ".include",
    ".intel_syntax",
    ".loc",
    ".macro",
    ".option",
    ".pushsection",
    ".section",
    ".size",
    ".string",
    ".syntax",
    ".type",
    ".warning",
];

/// What one module's assembly says about a name.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct AssemblySymbol {
    /// A label or a directive gives it a value.
    pub(crate) is_defined: bool,
    /// `.globl`, `.weak` or `.comm` makes it visible to other modules.
    pub(crate) is_global: bool,
    /// `.weak` names it.
    pub(crate) is_weak: bool,
}

/// Every name in a module's assembly, spelled as the IR would spell it.
#[derive(Debug, Default)]
pub(crate) struct AssemblySymbols {
    by_name: BTreeMap<Vec<u8>, AssemblySymbol>,
}

impl AssemblySymbols {
    pub(crate) fn of(module: &Module) -> Self {
        let mut symbols = Self::default();
        symbols.add(module);
        symbols
    }

    /// Adds the assembly of a module, as if it were appended to what has been read so far.
    pub(crate) fn add(&mut self, module: &Module) {
        let header = module.header();
        if header.asm.is_empty() {
            return;
        }
        let triple = Triple(&header.triple);
        let underscored = triple.prefixes_symbols_with_underscore();
        for_each_statement(&header.asm, CommentStyle::of(triple), |statement| {
            read_statement(statement, |name, said| {
                let symbol = self.by_name.entry(ir_name(name, underscored)).or_default();
                symbol.is_defined |= said.is_defined;
                symbol.is_global |= said.is_global;
                symbol.is_weak |= said.is_weak;
            });
        });
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&[u8], AssemblySymbol)> {
        self.by_name.iter().map(|(name, &symbol)| (&name[..], symbol))
    }

    /// Whether the assembly gives `name` a value. Even a local label serves the IR of the same module.
    pub(crate) fn defines(&self, name: &[u8]) -> bool {
        self.by_name.get(name).is_some_and(|symbol| symbol.is_defined)
    }

    /// The names that the assembly uses and leaves for the IR, or for another module, to define.
    pub(crate) fn undefined(&self) -> impl Iterator<Item = &[u8]> {
        self.iter().filter(|(_, symbol)| !symbol.is_defined).map(|(name, _)| name)
    }
}

/// The globals of a module that its own assembly uses.
pub(crate) fn globals_used_by_assembly(module: &Module) -> Vec<GlobalId> {
    AssemblySymbols::of(module).undefined().filter_map(|name| module.find_global(name)).collect()
}

/// Undoes the prefix that code generation puts on names. In IR, a leading `\01` asks for no prefix.
fn ir_name(name: &[u8], underscored: bool) -> Vec<u8> {
    match name.strip_prefix(b"_") {
        _ if !underscored => name.into(),
        Some(bare) => bare.into(),
        None => [b"\x01", name].concat(),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum AssemblyToken<'a> {
    /// A name, a mnemonic, a directive, or the contents of a pair of quotes.
    Word(&'a [u8]),
    Sign(u8),
}

/// Which signs start a comment, besides `//`, `/*`, and `#` at the start of a statement.
#[derive(Clone, Copy)]
struct CommentStyle(&'static [u8]);

impl CommentStyle {
    fn of(triple: Triple<'_>) -> Self {
        Self(match triple.architecture() {
            b"arm" | b"armeb" => b"@",
            b"aarch64" | b"aarch64_32" if triple.is_apple() => b";",
            b"aarch64" | b"aarch64_be" | b"aarch64_32" | b"hexagon" | b"nvptx" | b"nvptx64" => b"",
            b"amdgcn" | b"avr" | b"msp430" => b";",
            _ => b"#",
        })
    }
}

/// Splits assembly at line ends and semicolons, and leaves out comments and numbers.
fn for_each_statement<'a>(mut text: &'a [u8], comments: CommentStyle, mut visit: impl FnMut(&[AssemblyToken<'a>])) {
    let is_in_word = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'$' | 0x80..);
    let mut statement = Vec::new();
    while let [first, rest @ ..] = text {
        let starts_comment =
            comments.0.contains(first) || text.starts_with(b"//") || (*first == b'#' && statement.is_empty());
        let length = match first {
            _ if starts_comment => text.iter().take_while(|&&byte| byte != b'\n').count(),
            b'/' if rest.starts_with(b"*") => {
                rest[1..].windows(2).position(|pair| pair == b"*/").map_or(text.len(), |end| end + 4)
            }
            b'\n' | b';' => {
                visit(&statement);
                statement.clear();
                1
            }
            b'"' => {
                let quoted = quoted_part(rest);
                statement.push(AssemblyToken::Word(quoted));
                1 + quoted.len() + usize::from(rest.get(quoted.len()) == Some(&b'"'))
            }
            // In AT&T syntax, `$name` is the address of `name`.
            _ if is_in_word(*first) && *first != b'$' => {
                let length = text.iter().take_while(|&&byte| is_in_word(byte)).count();
                let token = if first.is_ascii_digit() {
                    AssemblyToken::Sign(b'0')
                } else {
                    AssemblyToken::Word(&text[..length])
                };
                statement.push(token);
                length
            }
            _ => {
                statement.extend((!first.is_ascii_whitespace()).then_some(AssemblyToken::Sign(*first)));
                1
            }
        };
        text = &text[length..];
    }
    visit(&statement);
}

/// The text up to the closing quote, or up to the end of the line if there is none.
fn quoted_part(text: &[u8]) -> &[u8] {
    let mut end = 0;
    while text.get(end).is_some_and(|byte| !matches!(byte, b'"' | b'\n')) {
        end += if text[end] == b'\\' { 2 } else { 1 };
    }
    &text[..end.min(text.len())]
}

/// Reports each name in one statement, with what the statement says about it.
fn read_statement<'a>(mut tokens: &[AssemblyToken<'a>], mut report: impl FnMut(&'a [u8], AssemblySymbol)) {
    use AssemblyToken::{Sign, Word};
    let used = AssemblySymbol::default();
    let defined = AssemblySymbol { is_defined: true, ..used };
    while let [label, Sign(b':'), rest @ ..] = tokens {
        if let Word(name) = label {
            report(name, defined);
        }
        tokens = rest;
    }
    let (said, operands) = match tokens {
        [Word(name), Sign(b'='), value @ ..]
        | [Word(b".set" | b".equ" | b".equiv"), Word(name), Sign(b','), value @ ..] => {
            report(name, defined);
            (used, value)
        }
        [Word(directive @ (b".comm" | b".lcomm")), Word(name), ..] => {
            return report(name, AssemblySymbol { is_global: *directive == b".comm", ..defined });
        }
        [Word(b".symver"), Word(name), ..] => return report(name, used),
        [Word(b".globl" | b".global"), names @ ..] => (AssemblySymbol { is_global: true, ..used }, names),
        [Word(b".weak" | b".weak_definition" | b".weak_reference"), names @ ..] => {
            (AssemblySymbol { is_global: true, is_weak: true, ..used }, names)
        }
        [Word(directive), ..] if WITHOUT_USES.iter().any(|known| known.as_bytes() == *directive) => return,
        [_, operands @ ..] => (used, operands),
        [] => return,
    };
    // A word after `%` or `@` is a register or a modifier, as in `%rax` and `name@PLT`.
    let mut previous = Sign(b' ');
    for &token in operands {
        if let Word(name @ [_, ..]) = token
            && !matches!(previous, Sign(b'%' | b'@'))
        {
            report(name, said);
        }
        previous = token;
    }
}

#[cfg(test)]
mod tests {
    use alloc::format;
    use alloc::string::String;

    use bitlathe_ir::Dialect;

    use super::*;

    /// Each name after a letter as `nm` would give it: `T` or `t` if it is defined, else `U` or `w`.
    fn listing(triple: &str, assembly: &str) -> String {
        let mut module = Module::new(Dialect::default());
        (module.header_mut().triple, module.header_mut().asm) = (triple.into(), assembly.into());
        let line = |(name, symbol): (&[u8], AssemblySymbol)| {
            let letter = match symbol {
                AssemblySymbol { is_defined: true, is_global: true, .. } => 'T',
                AssemblySymbol { is_defined: true, .. } => 't',
                AssemblySymbol { is_weak: true, .. } => 'w',
                _ => 'U',
            };
            format!("{letter} {}", name.escape_ascii())
        };
        AssemblySymbols::of(&module).iter().map(line).collect::<Vec<_>>().join(", ")
    }

    #[test]
    fn labels_and_directives_define_and_operands_use() {
        let table = [
            (".globl a\na: 1: b: jmp c@PLT; movq $d+8, %rax", "T a, t b, U c, U d"),
            (".weak a, b\nb = c\n.set d, e\n.comm f,8,8\n.lcomm g,8", "w a, T b, U c, t d, U e, T f, t g"),
            (".symver old, api@V1\n.quad \"a b\", c", "U a b, U c, U old"),
            (".section a,\"ax\"\n.ascii \"b; c: \\\" d\"\n.type e,@function", ""),
            ("ret # a\n// b:\n/* c:\n d: */ call e /* f", "U e"),
        ];
        for (assembly, expected) in table {
            assert_eq!(listing("x86_64-pc-linux-gnu", assembly), expected, "{assembly}");
        }
    }

    #[test]
    fn comments_and_prefixes_follow_the_target() {
        assert_eq!(listing("armv7-linux-gnueabi", "movw r0, #:lower16:a @ b"), "U a, U lower16, U r0");
        assert_eq!(listing("arm64-apple-macosx", "_a: b _c ; d: b e\nf:"), r"t \x01f, t a, U c");
    }
}
