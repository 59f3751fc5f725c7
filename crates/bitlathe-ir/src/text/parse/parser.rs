//! The parser's state. The other files of this folder each add the methods for one construct.

use alloc::vec::Vec;

use hashbrown::HashMap;

use super::error::{Result, TextFault};
use super::lexer::{Lexer, Token};
use super::line::InstLine;
use super::spellings::Spellings;
use super::state::{AttrGroup, BlockLabels, LocalSymbols, NodeDefinition};
use super::tables::{NameTable, NumberMap};
use super::templates::InstTemplates;
use crate::datalayout::{DataLayout, TypeLayouts};
use crate::text::syntax::release::TextChange;
use crate::{AttachmentsId, Attr, Body, Dialect, GlobalId, Limit, Limits, Module, Release, StrId, TypeId, Value};

pub(super) struct Parser<'t> {
    pub text: &'t [u8],
    pub lexer: Lexer<'t>,
    /// The next token to be read. The lexer stands after it.
    pub token: Token<'t>,
    pub limits: Limits,
    /// How many more bytes may be spent on constructs whose size in memory is not bounded by their text: splats, wide
    /// integers and merged attribute groups.
    pub budget: u64,
    pub module: Module,
    pub release: Release,
    pub release_is_named: bool,
    pub layouts: TypeLayouts,
    /// The address spaces that the data layout gives a name.
    pub named_spaces: HashMap<Vec<u8>, u32, crate::Keyed>,
    pub type_spellings: Spellings<TypeId>,
    pub attachment_spellings: Spellings<AttachmentsId>,
    pub templates: InstTemplates,
    pub types: NameTable<TypeId>,
    pub globals: NameTable<GlobalId>,
    /// The intrinsics that are called without a declaration, by name and type.
    pub intrinsics: HashMap<(StrId, TypeId), GlobalId>,
    pub groups: NumberMap<AttrGroup>,
    pub nodes: NumberMap<NodeDefinition>,
    pub labels: BlockLabels,
    pub locals: LocalSymbols,
    /// The body being read. The module gets a clone of it, which has no spare capacity, and the buffers are reused.
    pub body: Body,
    // Reused buffers.
    pub line: InstLine,
    pub operands: Vec<Value>,
    pub attrs: Vec<Attr>,
    pub words: Vec<u64>,
}

impl<'t> Parser<'t> {
    pub(super) fn new(text: &'t [u8], dialect: Dialect, release_is_named: bool, limits: Limits) -> Self {
        let mut lexer = Lexer::at(text, 0);
        Self {
            text,
            token: lexer.next(),
            lexer,
            limits,
            budget: limits.memory_budget(text.len()),
            module: Module::new(dialect),
            release: dialect.release(),
            release_is_named,
            layouts: TypeLayouts::new(DataLayout::default()),
            named_spaces: HashMap::default(),
            type_spellings: Spellings::default(),
            attachment_spellings: Spellings::default(),
            templates: InstTemplates::for_text_of(text.len()),
            types: NameTable::default(),
            globals: NameTable::default(),
            intrinsics: HashMap::new(),
            groups: NumberMap::default(),
            nodes: NumberMap::default(),
            labels: BlockLabels::default(),
            locals: LocalSymbols::default(),
            body: Body::new(TypeId::VOID),
            line: InstLine::new(),
            operands: Vec::new(),
            attrs: Vec::new(),
            words: Vec::new(),
        }
    }

    #[inline]
    pub(super) fn has(&self, change: TextChange) -> bool {
        change.is_in(self.release)
    }

    /// Refuses an `amount` that is over its limit.
    #[inline]
    pub(super) fn check(&self, limit: Limit, amount: usize) -> Result<()> {
        self.limits.check(limit, amount as u64).map_err(|exceeded| TextFault::over_limit(self.token.offset, exceeded))
    }

    /// Takes `bytes` from the budget.
    pub(super) fn spend(&mut self, bytes: u64) -> Result<()> {
        let exceeded = || TextFault::over_limit(self.token.offset, self.limits.exceeded(Limit::MemoryFactor));
        self.budget = self.budget.checked_sub(bytes).ok_or_else(exceeded)?;
        Ok(())
    }
}
