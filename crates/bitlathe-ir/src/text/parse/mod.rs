//! The parser. It builds what `llvm-as` builds, and leaves to the verifier what it need not know to do that.
//!
//! It first outlines the file, then reads the items by kind: types, attribute groups, the heads of globals, and the rest.
//! A metadata node is read when first mentioned. So only a body's own values are ever used before they are known.
//! Nothing recurses: types, constants and metadata each keep a stack of what is open.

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
mod memory;
mod metadata;
mod module;
mod names;
mod outline;
mod spellings;
mod types;

use alloc::vec::Vec;

use hashbrown::HashMap;

pub use self::error::ParseError;
use self::error::{Fault, Result};
use self::lexer::{Lexer, Token};
use self::names::{NumberMap, Table};
use self::spellings::Spellings;
use super::syntax::release::{Change, OLDEST_TEXT, has_text};
use crate::datalayout::{DataLayout, TypeLayouts};
use crate::{
    AttachmentsId, Attr, Body, Dialect, GlobalId, Limit, Limits, Module, Pointers, Release, StrId, TypeId, Value,
};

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

    /// Reads the text of this release, from 14 on. Otherwise it is 14 if the text has typed pointers, else the newest.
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
    Parser::new(text, options).and_then(Parser::module).map_err(|fault| fault.locate(text))
}

struct Parser<'t> {
    text: &'t [u8],
    lexer: Lexer<'t>,
    /// The next token to be read. The lexer stands after it.
    token: Token<'t>,
    limits: Limits,
    /// The bytes left for what short text can blow up: splats, wide integers and merged attribute groups.
    budget: u64,
    module: Module,
    release: Release,
    release_is_named: bool,
    layouts: TypeLayouts,
    type_spellings: Spellings<TypeId>,
    literal_spellings: Spellings<Value>,
    attachment_spellings: Spellings<AttachmentsId>,
    types: Table<TypeId>,
    globals: Table<GlobalId>,
    /// The intrinsics that are called without a declaration, by name and type.
    intrinsics: HashMap<(StrId, TypeId), GlobalId>,
    groups: NumberMap<attrs::Group>,
    nodes: NumberMap<metadata::Definition>,
    labels: body::Labels,
    locals: body::Locals,
    /// The body being read. It is cloned when done, so that the copy is no larger than it needs to be.
    body: Body,
    // Reused buffers.
    operands: Vec<Value>,
    attrs: Vec<Attr>,
    words: Vec<u64>,
}

impl<'t> Parser<'t> {
    fn new(text: &'t [u8], options: &ParseOptions) -> Result<Self> {
        options.limits.check(Limit::InputSize, text.len() as u64).map_err(|exceeded| Fault::over_limit(0, exceeded))?;
        if text.starts_with(b"\xFF\xFE") || text.starts_with(b"\xFE\xFF") {
            return Err(Fault::new(0, "the text is UTF-16; save it as UTF-8"));
        }
        let dialect = dialect_of(text, options.release)?;
        let mut lexer = Lexer::at(text, 0);
        Ok(Self {
            text,
            token: lexer.next(),
            lexer,
            limits: options.limits,
            budget: options.limits.memory_budget(text.len()),
            module: Module::new(dialect),
            release: dialect.release(),
            release_is_named: options.release.is_some(),
            layouts: TypeLayouts::new(DataLayout::default()),
            type_spellings: Spellings::default(),
            literal_spellings: Spellings::default(),
            attachment_spellings: Spellings::default(),
            types: Table::default(),
            globals: Table::default(),
            intrinsics: HashMap::new(),
            groups: NumberMap::default(),
            nodes: NumberMap::default(),
            labels: body::Labels::default(),
            locals: body::Locals::default(),
            body: Body::new(TypeId::VOID),
            operands: Vec::new(),
            attrs: Vec::new(),
            words: Vec::new(),
        })
    }

    #[inline]
    fn has(&self, change: Change) -> bool {
        change.is_in(self.release)
    }

    #[inline]
    fn check(&self, limit: Limit, amount: usize) -> Result<()> {
        self.limits.check(limit, amount as u64).map_err(|exceeded| Fault::over_limit(self.token.offset, exceeded))
    }

    fn spend(&mut self, bytes: u64) -> Result<()> {
        let exceeded = || Fault::over_limit(self.token.offset, self.limits.exceeded(Limit::MemoryFactor));
        self.budget = self.budget.checked_sub(bytes).ok_or_else(exceeded)?;
        Ok(())
    }
}

fn dialect_of(text: &[u8], release: Option<Release>) -> Result<Dialect> {
    let typed = || outline::first_pointer_is_typed(text);
    let release = release.unwrap_or_else(|| if typed() { OLDEST_TEXT } else { Release::NEWEST });
    if !has_text(release) {
        let newest = Release::NEWEST;
        return Err(Fault::new(0, format_args!("text is read as LLVM {OLDEST_TEXT} to {newest}, not as {release}")));
    }
    let dialect = Dialect::new(release);
    let has_choice = dialect.pointers() == Pointers::Opaque && !release.has(crate::Feature::OnlyOpaquePointers);
    Ok(if has_choice && typed() { dialect.with_pointers(Pointers::Typed) } else { dialect })
}
