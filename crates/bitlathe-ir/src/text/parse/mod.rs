//! The parser. It builds the module that `llvm-as` builds, and leaves most rules to the verifier.
//!
//! Text may refer to things before it defines them. To avoid placeholders, the parser first finds where each top-level
//! item starts, and then reads the items by kind: types, attribute groups, the head of each global (up to the type of
//! its address), and then the rest of each global. A numbered metadata node is read when it is first mentioned. Only
//! the values of a body can still be used before they are known.
//!
//! Nothing recurses. Nested types, constants and metadata are each read with an explicit stack.

mod attrs;
mod body;
mod call;
mod constant;
mod cursor;
mod debug;
mod error;
mod expression;
mod global;
mod inst;
mod lexer;
mod line;
mod memory;
mod metadata;
mod module;
mod names;
mod open_node;
mod outline;
mod parser;
mod repeat;
mod scan;
mod spellings;
mod state;
mod tables;
mod templates;
mod types;

pub use self::error::ParseError;
use self::error::{Result, TextFault};
use self::parser::Parser;
use super::syntax::release::{DEFAULT_TEXT, OLDEST_TEXT, has_text};
use crate::{Dialect, Limit, Limits, Module, Pointers, Release};

/// How to parse.
#[derive(Clone, Debug, Default)]
pub struct ParseOptions {
    release: Option<Release>,
    limits: Limits,
}

impl ParseOptions {
    /// The default limits, and a release chosen by the text.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads the text as that of this release, which must be 14 or later.
    ///
    /// Without this option, text whose first pointer type is typed, such as `i8*`, is read as 14. Other text is read as
    /// 22 if LLVM 22 could parse it, and as the newest release if not.
    #[must_use]
    pub fn release(self, release: Release) -> Self {
        Self { release: Some(release), ..self }
    }

    /// Sets the bounds on what the text may cost.
    #[must_use]
    pub fn limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }
}

/// Parses IR text with the default options. The module is not verified.
///
/// # Errors
/// The first fault found, with its line and column.
pub fn parse(text: &[u8]) -> core::result::Result<Module, ParseError> {
    parse_with(text, &ParseOptions::default())
}

/// Parses IR text. Summary entries and use-list orders are skipped, and the module is not verified.
///
/// # Errors
/// The first fault found, with its line and column.
pub fn parse_with(text: &[u8], options: &ParseOptions) -> core::result::Result<Module, ParseError> {
    let text = text.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(text);
    read(text, options).map_err(|fault| fault.locate(text))
}

fn read(text: &[u8], options: &ParseOptions) -> Result<Module> {
    options.limits.check(Limit::InputSize, text.len() as u64).map_err(|exceeded| TextFault::over_limit(0, exceeded))?;
    if text.starts_with(b"\xFF\xFE") || text.starts_with(b"\xFE\xFF") {
        return Err(TextFault::new(0, "the text is UTF-16; save it as UTF-8"));
    }
    let read_as =
        |release| Parser::new(text, dialect_of(text, release)?, options.release.is_some(), options.limits).module();
    match options.release {
        Some(release) => read_as(release),
        None if outline::first_pointer_is_typed(text) => read_as(OLDEST_TEXT),
        None => match read_as(DEFAULT_TEXT) {
            // If both attempts fail at different places, the second got past a construct that only the newest release
            // has. The text is then written for that release, so the second fault is the one to report.
            Err(first) if !first.is_over_limit() => read_as(Release::NEWEST)
                .map_err(|second| if second.offset() == first.offset() { first } else { second }),
            result => result,
        },
    }
}

fn dialect_of(text: &[u8], release: Release) -> Result<Dialect> {
    if !has_text(release) {
        let newest = Release::NEWEST;
        return Err(TextFault::new(
            0,
            format_args!("text is read as LLVM {OLDEST_TEXT} to {newest}, not as {release}"),
        ));
    }
    let dialect = Dialect::new(release);
    let has_choice = dialect.pointers() == Pointers::Opaque && !release.has(crate::Feature::OnlyOpaquePointers);
    Ok(if has_choice && outline::first_pointer_is_typed(text) {
        dialect.with_pointers(Pointers::Typed)
    } else {
        dialect
    })
}
