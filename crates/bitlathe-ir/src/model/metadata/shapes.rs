//! The layouts of debug-info nodes, shared by the reader, the writer, the printer, the parser and every walk.
//!
//! A release that appends fields shares the shape, since nodes keep their length. One that reorders or retypes them
//! adds a shape, told by the record's flags and length. The first shape of each kind is the newest: the parser builds
//! it, and it says how the fields of all that kind's shapes are spelled.

use core::fmt;

use super::column::{
    Column, Form, Storage, Vocabulary, boolean, extent, flags, link, named, node, num, spelled, string, tag, uint,
};
use super::node::SetBits;
use crate::Release;
use crate::model::storage::keyword::keywords;

keywords! {
    /// What a node describes.
    NodeKind {
        Tuple = "{}",
        Location = "DILocation", Generic = "GenericDINode", Subrange = "DISubrange", Enumerator = "DIEnumerator",
        BasicType = "DIBasicType", File = "DIFile", DerivedType = "DIDerivedType", CompositeType = "DICompositeType",
        SubroutineType = "DISubroutineType", CompileUnit = "DICompileUnit", Subprogram = "DISubprogram",
        LexicalBlock = "DILexicalBlock", LexicalBlockFile = "DILexicalBlockFile", Namespace = "DINamespace",
        TemplateTypeParameter = "DITemplateTypeParameter", TemplateValueParameter = "DITemplateValueParameter",
        GlobalVariable = "DIGlobalVariable", LocalVariable = "DILocalVariable", Expression = "DIExpression",
        ObjCProperty = "DIObjCProperty", ImportedEntity = "DIImportedEntity", Module = "DIModule", Macro = "DIMacro",
        MacroFile = "DIMacroFile", GlobalVariableExpression = "DIGlobalVariableExpression", Label = "DILabel",
        StringType = "DIStringType", CommonBlock = "DICommonBlock", GenericSubrange = "DIGenericSubrange",
        AssignId = "DIAssignID", SubrangeType = "DISubrangeType", FixedPointType = "DIFixedPointType",
    }
}

keywords! {
    /// A named field of a debug-info node.
    Field {
        Align = "align", Allocated = "allocated", Annotations = "annotations", ApiNotes = "apinotes", Arg = "arg",
        Associated = "associated", AtomGroup = "atomGroup", AtomRank = "atomRank", Attributes = "attributes",
        BaseType = "baseType", Bias = "bias", BitStride = "bitStride", BitWidth = "bitWidth", Cc = "cc",
        Checksum = "checksum", ChecksumKind = "checksumkind", Column = "column", ConfigMacros = "configMacros",
        ContainingType = "containingType", CoroSuspendIdx = "coroSuspendIdx", Count = "count",
        DataLocation = "dataLocation", DataSize = "dataSize", DebugInfoForProfiling = "debugInfoForProfiling",
        Declaration = "declaration", Defaulted = "defaulted", Directory = "directory",
        Discriminator = "discriminator", DwarfAddressSpace = "dwarfAddressSpace", DwoId = "dwoId",
        Elements = "elements", EmissionKind = "emissionKind", Encoding = "encoding", Entity = "entity",
        EnumKind = "enumKind", Enums = "enums", Expr = "expr", ExtraData = "extraData", Factor = "factor",
        File = "file", Filename = "filename", Flags = "flags", Function = "function", Getter = "getter",
        Globals = "globals", Header = "header", Identifier = "identifier", Imports = "imports",
        IncludePath = "includePath", InlinedAt = "inlinedAt", IsDecl = "isDecl", IsDefinition = "isDefinition",
        IsImplicitCode = "isImplicitCode", IsLocal = "isLocal", IsOptimized = "isOptimized",
        KeyInstructions = "keyInstructions", Kind = "kind", Language = "language", Line = "line",
        LinkageName = "linkageName", LowerBound = "lowerBound", Macros = "macros", Name = "name",
        NameTableKind = "nameTableKind", Nodes = "nodes", NumExtraInhabitants = "num_extra_inhabitants",
        Offset = "offset", Producer = "producer", PtrAuth = "ptrAuth", RangesBaseAddress = "rangesBaseAddress",
        Rank = "rank", RetainedNodes = "retainedNodes", RetainedTypes = "retainedTypes", RuntimeLang = "runtimeLang",
        RuntimeVersion = "runtimeVersion", Scope = "scope", ScopeLine = "scopeLine", Sdk = "sdk", Setter = "setter",
        Size = "size", Source = "source", SourceLanguageVersion = "sourceLanguageVersion",
        Specification = "specification", SpFlags = "spFlags", SplitDebugFilename = "splitDebugFilename",
        SplitDebugInlining = "splitDebugInlining", Stride = "stride", StringLength = "stringLength",
        StringLengthExpression = "stringLengthExpression", StringLocationExpression = "stringLocationExpression",
        Subprograms = "subprograms", Sysroot = "sysroot", Tag = "tag", TargetFuncName = "targetFuncName",
        TemplateParams = "templateParams", ThisAdjustment = "thisAdjustment", ThrownTypes = "thrownTypes",
        Type = "type", Types = "types", Unit = "unit", UpperBound = "upperBound", Value = "value", Var = "var",
        Variable = "variable", Version = "version", VirtualIndex = "virtualIndex", Virtuality = "virtuality",
        VtableHolder = "vtableHolder", Dialect = "dialect",
    }
}

/// What may follow the named fields.
#[derive(Clone, Copy, PartialEq)]
enum Tail {
    None,
    Numbers,
    References,
}

struct Row {
    kind: NodeKind,
    code: u8,
    min_len: u8,
    columns: &'static [Column],
    tail: Tail,
    /// The bits of word 0 that pick this shape, and their value.
    flags: (u8, u8),
    size_flag: u8,
    /// The further bits of word 0 that releases from 14 on always set.
    set_flags: u8,
    /// The first release that has it, if that is after 14.
    since: Release,
    /// Bit `n` is set if word `n` is a reference; bit 63 stands for all later words.
    references: u64,
    sizes: u64,
    /// How many of the last fields the record holds after the tail. A node holds them before it, like all others.
    fields_after_tail: u8,
    /// The word that holds each field, or 0.
    positions: [u8; Field::ALL.len()],
}

/// A row for records numbered `code` with at least `min_len` operands.
const fn row(kind: NodeKind, code: u8, min_len: u8, columns: &'static [Column]) -> Row {
    let (mut references, mut sizes, mut positions) = (0, 0, [0; Field::ALL.len()]);
    let mut word = 1;
    while word <= columns.len() {
        match columns[word - 1].storage {
            Storage::Reference => references |= 1 << word,
            Storage::Extent => sizes |= 1 << word,
            Storage::Number => {}
        }
        positions[columns[word - 1].field as usize] = word as u8;
        word += 1;
    }
    let (tail, flags, since) = (Tail::None, (0, 0), Release::OLDEST);
    Row {
        kind,
        code,
        min_len,
        columns,
        tail,
        flags,
        size_flag: 0,
        set_flags: 0,
        fields_after_tail: 0,
        since,
        references,
        sizes,
        positions,
    }
}

impl Row {
    const fn when_flags(self, mask: u8, value: u8) -> Self {
        Self { flags: (mask, value), ..self }
    }

    const fn sizes_refer_when(self, size_flag: u8) -> Self {
        Self { size_flag, ..self }
    }

    const fn setting(self, set_flags: u8) -> Self {
        Self { set_flags, ..self }
    }

    const fn with_fields_after_tail(self, fields_after_tail: u8) -> Self {
        Self { fields_after_tail, ..self }
    }

    const fn since(self, major: u8) -> Self {
        Self { since: Release::major(major), ..self }
    }

    const fn then(mut self, tail: Tail) -> Self {
        if matches!(tail, Tail::References) {
            self.references |= u64::MAX << self.fixed_len();
        }
        Self { tail, ..self }
    }

    /// A tuple alone has no word of flags.
    const fn fixed_len(&self) -> usize {
        if matches!(self.kind, NodeKind::Tuple) { 0 } else { 1 + self.columns.len() }
    }

    fn fits(&self, words: &[u64]) -> bool {
        let flags = words.first().map_or(0, |&word| word as u8);
        flags & self.flags.0 == self.flags.1
            && words.len() >= usize::from(self.min_len)
            && (self.tail != Tail::None || words.len() <= self.fixed_len())
            && (self.fields_after_tail == 0 || self.has_fields_after_wide_integers(words))
    }

    /// Whether a record has two wide integers and then exactly the fields that follow them.
    #[cold]
    fn has_fields_after_wide_integers(&self, words: &[u64]) -> bool {
        // The high half of a wide integer's first word counts the words that follow.
        let skip = |start: usize| start.checked_add(1)?.checked_add((words.get(start)? >> 32) as usize);
        let after_tail = usize::from(self.fields_after_tail);
        skip(self.fixed_len() - after_tail).and_then(skip) == Some(words.len() - after_tail)
    }
}

/// The layout of a node's words.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Shape(u8);

impl Shape {
    #[inline]
    fn row(self) -> &'static Row {
        &ROWS[usize::from(self.0)]
    }

    /// The layout of a bitcode record with this code and these operands.
    ///
    /// There is none for a record that is longer than any known: its extra fields may be references.
    #[doc(hidden)]
    pub fn of_record(code: u32, words: &[u64]) -> Option<Self> {
        let first = usize::from(*FIRST_ROWS.get(code as usize)?);
        let mut candidates = ROWS[first..].iter().take_while(|row| u32::from(row.code) == code);
        candidates.position(|row| row.fits(words)).map(|offset| Self((first + offset) as u8))
    }

    /// Puts the operands of a bitcode record in the order of a node's words. For all shapes but
    /// [`FIXED_POINT_TYPE_23`](Self::FIXED_POINT_TYPE_23), the two orders are the same.
    #[inline]
    pub fn order_as_node(self, words: &mut [u64]) {
        if let Some((count, moved)) = self.reordered_part(words) {
            moved.rotate_right(count);
        }
    }

    /// Puts a node's words in the order of its bitcode record: the reverse of [`order_as_node`](Self::order_as_node).
    #[inline]
    pub fn order_as_record(self, words: &mut [u64]) {
        if let Some((count, moved)) = self.reordered_part(words) {
            moved.rotate_left(count);
        }
    }

    #[inline]
    fn reordered_part(self, words: &mut [u64]) -> Option<(usize, &mut [u64])> {
        let count = usize::from(self.row().fields_after_tail);
        (count != 0 && words.len() >= self.fixed_len()).then(|| (count, &mut words[self.fixed_len() - count..]))
    }

    /// What records with this code describe.
    #[doc(hidden)]
    pub fn kind_of_record(code: u32) -> Option<NodeKind> {
        let row = &ROWS[usize::from(*FIRST_ROWS.get(code as usize)?)];
        (u32::from(row.code) == code).then_some(row.kind)
    }

    /// The code of its bitcode record.
    #[inline]
    #[doc(hidden)]
    pub fn code(self) -> u32 {
        self.row().code.into()
    }

    /// What it describes.
    #[inline]
    pub fn kind(self) -> NodeKind {
        self.row().kind
    }

    /// Its fields, which are the words from 1 on.
    pub fn fields(self) -> impl ExactSizeIterator<Item = Field> {
        self.row().columns.iter().map(|column| column.field)
    }

    /// The word that holds `field`.
    #[inline]
    pub fn position(self, field: Field) -> Option<usize> {
        Some(usize::from(self.row().positions[field as usize])).filter(|&position| position != 0)
    }

    /// Which of a node's `words` are references: bit `n` for word `n`, and bit 63 for all later ones.
    #[inline]
    #[doc(hidden)]
    pub fn reference_mask(self, words: &[u64]) -> u64 {
        let row = self.row();
        let sizes_refer = words.first().is_some_and(|flags| flags & u64::from(row.size_flag) != 0);
        if sizes_refer { row.references | row.sizes } else { row.references }
    }

    /// The positions of the references among a node's `words`, null ones included.
    #[inline]
    #[doc(hidden)]
    pub fn reference_positions(self, words: &[u64]) -> impl DoubleEndedIterator<Item = usize> + use<> {
        let (mask, len) = (self.reference_mask(words), words.len());
        SetBits(mask & !(u64::MAX << len.min(63))).chain(63..if mask >> 63 == 0 { 0 } else { len })
    }

    #[inline]
    pub(crate) fn min_len(self) -> usize {
        self.row().min_len.into()
    }

    pub(crate) fn fixed_len(self) -> usize {
        self.row().fixed_len()
    }
}

/// What the printer and the parser ask.
#[cfg_attr(not(feature = "text"), allow(dead_code))]
impl Shape {
    /// The newest layout of a kind.
    pub(crate) fn newest(kind: NodeKind) -> Self {
        Self(ROWS.iter().position(|row| row.kind == kind).unwrap_or(0) as u8)
    }

    /// The layout in which `release`, from 14 on, writes a kind. For a kind that it lacks, this is the newest layout.
    #[allow(dead_code)]
    pub(crate) fn written_by(kind: NodeKind, release: Release) -> Self {
        let position = ROWS.iter().position(|row| row.kind == kind && row.since <= release);
        position.map_or_else(|| Self::newest(kind), |position| Self(position as u8))
    }

    pub(crate) fn index(self) -> usize {
        self.0.into()
    }

    pub(crate) fn columns(self) -> &'static [Column] {
        self.row().columns
    }

    pub(crate) fn since(self) -> Release {
        self.row().since
    }

    /// Word 0 of a new node.
    pub(crate) fn first_word(self, sizes_refer: bool) -> u64 {
        let row = self.row();
        (row.flags.1 | row.set_flags | if sizes_refer { row.size_flag } else { 0 }).into()
    }
}

impl fmt::Debug for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.kind().fmt(f)
    }
}

/// For each record code, the first row that could have it.
static FIRST_ROWS: [u8; 64] = {
    let mut first = [0; 64];
    let mut index = ROWS.len();
    while index > 0 {
        index -= 1;
        first[ROWS[index].code as usize] = index as u8;
    }
    first
};

macro_rules! shapes {
    ($($(#[$doc:meta])* $name:ident = $row:expr;)*) => {
        #[expect(non_camel_case_types, clippy::upper_case_acronyms, reason = "the variants only number the constants")]
        enum Position { $($name),* }

        impl Shape {
            $(
                #[doc = concat!("The layout `", stringify!($name), "`.")]
                $(#[$doc])*
                pub const $name: Self = Self(Position::$name as u8);
            )*
        }

        static ROWS: [Row; [$(Position::$name),*].len()] = {
            use {Field::*, NodeKind as K, Vocabulary::*};
            [$($row),*]
        };
    };
}

// Rows of one code stand together. Each gives the kind, the record code, the least length and the fields.
// The number after a field is its place in text; `column.rs` explains the rest.
shapes! {
    TUPLE = row(K::Tuple, 3, 0, &[]).then(Tail::References);
    LOCATION = row(K::Location, 7, 5, &[
        uint(Line, 1).always(),
        spelled(Field::Column, 2, Form::Unsigned(16)),
        node(Scope, 3).required(),
        node(InlinedAt, 4),
        boolean(IsImplicitCode, 5),
        spelled(AtomGroup, 6, Form::Unsigned(64)).since(21),
        uint(AtomRank, 7).since(21),
    ]);
    GENERIC = row(K::Generic, 12, 4, &[
        tag().required(),
        num(Version),
        string(Header, 1),
    ]).then(Tail::References);
    SUBRANGE = row(K::Subrange, 13, 5, &[
        spelled(Count, 1, Form::Bound),
        spelled(LowerBound, 2, Form::Bound),
        spelled(UpperBound, 3, Form::Bound),
        spelled(Stride, 4, Form::Bound),
    ]).when_flags(6, 4);
    /// Releases 7 to 10.
    SUBRANGE_7 = row(K::Subrange, 13, 3, &[link(Count), num(LowerBound)]).when_flags(6, 2);
    /// Up to release 6.
    SUBRANGE_3_7 = row(K::Subrange, 13, 3, &[num(Count), num(LowerBound)]).when_flags(6, 0);
    /// The value follows as a wide integer. Flag 2 is `isUnsigned`.
    ENUMERATOR = row(K::Enumerator, 14, 3, &[
        num(BitWidth),
        string(Name, 1).required(),
    ]).when_flags(4, 4).then(Tail::Numbers);
    /// Up to release 10.
    ENUMERATOR_3_7 = row(K::Enumerator, 14, 3, &[num(Value), link(Name)]).when_flags(4, 0);
    BASIC_TYPE = row(K::BasicType, 15, 6, &[
        tag().or(0x24),
        string(Name, 1),
        extent(Size, 5),
        uint(Align, 6),
        named(Encoding, 8, Encodings),
        flags(10),
        uint(NumExtraInhabitants, 9).since(20),
        uint(DataSize, 7).since(22),
        node(File, 3).visited(0).since(23),
        uint(Line, 4).since(23),
        node(Scope, 2).visited(1).since(23),
    ]).sizes_refer_when(2);
    FILE = row(K::File, 16, 3, &[
        string(Filename, 1).required(),
        string(Directory, 2).required(),
        named(ChecksumKind, 3, ChecksumKinds),
        string(Checksum, 4),
        string(Source, 5),
    ]);
    DERIVED_TYPE = row(K::DerivedType, 17, 12, &[
        tag().required(),
        string(Name, 1),
        node(File, 3),
        uint(Line, 4),
        node(Scope, 2),
        node(BaseType, 5).required().visited(10),
        extent(Size, 6),
        uint(Align, 7),
        extent(Offset, 8),
        flags(9),
        node(ExtraData, 10),
        spelled(DwarfAddressSpace, 11, Form::Biased),
        node(Annotations, 12),
        num(PtrAuth).since(19),
    ]).sizes_refer_when(2);
    COMPOSITE_TYPE = row(K::CompositeType, 18, 16, &[
        tag().required(),
        string(Name, 1),
        node(File, 3),
        uint(Line, 4),
        node(Scope, 2),
        node(BaseType, 5).visited(10),
        extent(Size, 6),
        uint(Align, 7),
        extent(Offset, 8),
        flags(10),
        node(Elements, 11),
        named(RuntimeLang, 12, Languages),
        node(VtableHolder, 13),
        node(TemplateParams, 14),
        string(Identifier, 15),
        node(Discriminator, 16),
        node(DataLocation, 17),
        node(Associated, 18),
        node(Allocated, 19),
        spelled(Rank, 20, Form::Bound),
        node(Annotations, 21),
        uint(NumExtraInhabitants, 9).since(20),
        node(Specification, 22).since(20),
        named(EnumKind, 23, EnumKinds).or(0xFFFF_FFFF).since(21),
        spelled(BitStride, 24, Form::Bound).since(21),
    ]).sizes_refer_when(4).setting(2);
    SUBROUTINE_TYPE = row(K::SubroutineType, 19, 3, &[
        flags(1),
        node(Types, 3).required(),
        named(Cc, 2, Conventions),
    ]).setting(2);
    COMPILE_UNIT = row(K::CompileUnit, 20, 14, &[
        named(Language, 1, Languages).required(),
        node(File, 3).required(),
        string(Producer, 4),
        boolean(IsOptimized, 5).always(),
        string(Flags, 6),
        uint(RuntimeVersion, 7).always(),
        string(SplitDebugFilename, 8),
        named(EmissionKind, 9, EmissionKinds).always(),
        node(Enums, 10),
        node(RetainedTypes, 11),
        node(Subprograms, 12),
        node(Globals, 13),
        node(Imports, 14),
        spelled(DwoId, 16, Form::Unsigned(64)),
        node(Macros, 15),
        boolean(SplitDebugInlining, 17).or(1),
        boolean(DebugInfoForProfiling, 18),
        named(NameTableKind, 19, NameTableKinds),
        boolean(RangesBaseAddress, 20),
        string(Sysroot, 21),
        string(Sdk, 22),
        uint(SourceLanguageVersion, 2).since(22),
        uint(Dialect, 23).since(23),
    ]);
    SUBPROGRAM = row(K::Subprogram, 21, 18, &[
        node(Scope, 3).always(),
        string(Name, 1),
        string(LinkageName, 2),
        node(File, 4).visited(0),
        uint(Line, 5),
        node(Type, 6),
        uint(ScopeLine, 7),
        node(ContainingType, 8).visited(16),
        spelled(SpFlags, 12, Form::Flags(SubprogramFlags)).or(8).always(),
        uint(VirtualIndex, 9),
        flags(11),
        node(Unit, 13),
        node(TemplateParams, 14).visited(16),
        node(Declaration, 15),
        node(RetainedNodes, 16),
        spelled(ThisAdjustment, 10, Form::Signed),
        node(ThrownTypes, 17),
        node(Annotations, 18),
        string(TargetFuncName, 19).since(15),
        boolean(KeyInstructions, 20).since(21),
    ]).when_flags(4, 4).setting(2);
    /// Releases 3.9 to 7.
    SUBPROGRAM_3_9 = row(K::Subprogram, 21, 19, &[
        link(Scope), link(Name), link(LinkageName), link(File), num(Line), link(Type), num(IsLocal), num(IsDefinition),
        num(ScopeLine), link(ContainingType), num(Virtuality), num(VirtualIndex), num(Flags), num(IsOptimized),
        link(Unit), link(TemplateParams), link(Declaration), link(RetainedNodes), num(ThisAdjustment),
        link(ThrownTypes),
    ]).when_flags(6, 2);
    /// Release 3.8, whose units list their subprograms.
    SUBPROGRAM_3_8 = row(K::Subprogram, 21, 18, &[
        link(Scope), link(Name), link(LinkageName), link(File), num(Line), link(Type), num(IsLocal), num(IsDefinition),
        num(ScopeLine), link(ContainingType), num(Virtuality), num(VirtualIndex), num(Flags), num(IsOptimized),
        link(TemplateParams), link(Declaration), link(RetainedNodes),
    ]).when_flags(6, 0);
    /// Release 3.7, whose subprograms point to their function.
    SUBPROGRAM_3_7 = row(K::Subprogram, 21, 19, &[
        link(Scope), link(Name), link(LinkageName), link(File), num(Line), link(Type), num(IsLocal), num(IsDefinition),
        num(ScopeLine), link(ContainingType), num(Virtuality), num(VirtualIndex), num(Flags), num(IsOptimized),
        node(Function, 30), link(TemplateParams), link(Declaration), link(RetainedNodes),
    ]).when_flags(6, 0);
    LEXICAL_BLOCK = row(K::LexicalBlock, 22, 5, &[
        node(Scope, 1).required(),
        node(File, 2).visited(0),
        uint(Line, 3),
        spelled(Field::Column, 4, Form::Unsigned(16)),
    ]);
    LEXICAL_BLOCK_FILE = row(K::LexicalBlockFile, 23, 4, &[
        node(Scope, 1).required(),
        node(File, 2).visited(0),
        uint(Discriminator, 3).required(),
    ]);
    /// Flag 2 is `exportSymbols`.
    NAMESPACE = row(K::Namespace, 24, 3, &[
        node(Scope, 2).required(),
        string(Name, 1),
    ]);
    /// Up to release 4.
    NAMESPACE_3_7 = row(K::Namespace, 24, 5, &[link(Scope), link(File), link(Name), num(Line)]);
    TEMPLATE_TYPE = row(K::TemplateTypeParameter, 25, 3, &[
        string(Name, 1),
        node(Type, 2).required(),
        boolean(Defaulted, 3),
    ]);
    TEMPLATE_VALUE = row(K::TemplateValueParameter, 26, 6, &[
        tag().or(0x30),
        string(Name, 1),
        node(Type, 2),
        boolean(Defaulted, 3),
        node(Value, 4).required(),
    ]);
    /// Up to release 10.
    TEMPLATE_VALUE_3_7 = row(K::TemplateValueParameter, 26, 5, &[num(Tag), link(Name), link(Type), link(Value)]);
    GLOBAL_VARIABLE = row(K::GlobalVariable, 27, 12, &[
        node(Scope, 3).always(),
        string(Name, 1),
        string(LinkageName, 2),
        node(File, 4),
        uint(Line, 5),
        node(Type, 6),
        boolean(IsLocal, 7).always(),
        boolean(IsDefinition, 8).or(1).always(),
        node(Declaration, 9),
        node(TemplateParams, 10),
        uint(Align, 11),
        node(Annotations, 12),
    ]).when_flags(6, 4);
    /// Up to release 7. Before 4, `variable` wraps the global.
    GLOBAL_VARIABLE_3_7 = row(K::GlobalVariable, 27, 11, &[
        link(Scope), link(Name), link(LinkageName), link(File), num(Line), link(Type), num(IsLocal), num(IsDefinition),
        node(Variable, 30), link(Declaration), num(Align),
    ]).when_flags(4, 0);
    LOCAL_VARIABLE = row(K::LocalVariable, 28, 9, &[
        node(Scope, 3).required(),
        string(Name, 1),
        node(File, 4),
        uint(Line, 5),
        node(Type, 6),
        spelled(Arg, 2, Form::Unsigned(16)),
        flags(7),
        uint(Align, 8),
        node(Annotations, 9),
    ]).when_flags(2, 2);
    /// Releases 3.8 and 3.9.
    LOCAL_VARIABLE_3_8 = row(K::LocalVariable, 28, 8, &[
        link(Scope), link(Name), link(File), num(Line), link(Type), num(Arg), num(Flags),
    ]).when_flags(2, 0);
    /// Release 3.7.
    LOCAL_VARIABLE_3_7 = row(K::LocalVariable, 28, 9, &[
        num(Tag), link(Scope), link(Name), link(File), num(Line), link(Type), num(Arg), num(Flags), link(InlinedAt),
    ]).when_flags(2, 0);
    /// The flags hold the version, from bit 1.
    EXPRESSION = row(K::Expression, 29, 1, &[]).then(Tail::Numbers).setting(6);
    OBJC_PROPERTY = row(K::ObjCProperty, 30, 8, &[
        string(Name, 1),
        node(File, 2),
        uint(Line, 3),
        string(Getter, 5),
        string(Setter, 4),
        uint(Attributes, 6),
        node(Type, 7),
    ]);
    IMPORTED_ENTITY = row(K::ImportedEntity, 31, 6, &[
        tag().required(),
        node(Scope, 2).required(),
        node(Entity, 3),
        uint(Line, 5),
        string(Name, 1),
        node(File, 4),
        node(Elements, 6),
    ]);
    MODULE = row(K::Module, 32, 8, &[
        node(File, 6),
        node(Scope, 1).required(),
        string(Name, 2),
        string(ConfigMacros, 3),
        string(IncludePath, 4),
        string(ApiNotes, 5),
        uint(Line, 7),
        boolean(IsDecl, 8),
    ]);
    /// Up to release 10.
    MODULE_3_7 = row(K::Module, 32, 5, &[
        link(Scope), link(Name), link(ConfigMacros), link(IncludePath), link(ApiNotes),
    ]);
    MACRO = row(K::Macro, 33, 5, &[
        named(Type, 1, MacroKinds).required(),
        uint(Line, 2),
        string(Name, 3),
        string(Value, 4),
    ]);
    MACRO_FILE = row(K::MacroFile, 34, 5, &[
        named(Type, 1, MacroKinds).or(3),
        uint(Line, 2),
        node(File, 3).required(),
        node(Nodes, 4),
    ]);
    GLOBAL_VARIABLE_EXPRESSION = row(K::GlobalVariableExpression, 37, 3, &[
        node(Var, 1),
        node(Expr, 2),
    ]);
    /// Flag 2 is `isArtificial`.
    LABEL = row(K::Label, 40, 5, &[
        node(Scope, 1).required(),
        string(Name, 2),
        node(File, 3),
        uint(Line, 4),
        uint(Field::Column, 5).since(21),
        uint(CoroSuspendIdx, 7).or(u64::MAX).since(21),
    ]);
    STRING_TYPE = row(K::StringType, 41, 9, &[
        tag().or(0x12),
        string(Name, 1),
        node(StringLength, 2),
        node(StringLengthExpression, 3),
        node(StringLocationExpression, 4),
        extent(Size, 5).visited(0),
        uint(Align, 6),
        named(Encoding, 7, Encodings),
    ]).sizes_refer_when(2);
    /// Releases 12 and 13.
    STRING_TYPE_12 = row(K::StringType, 41, 8, &[
        num(Tag), link(Name), link(StringLength), link(StringLengthExpression), num(Size), num(Align), num(Encoding),
    ]);
    COMMON_BLOCK = row(K::CommonBlock, 44, 6, &[
        node(Scope, 1).required(),
        node(Declaration, 2).always(),
        string(Name, 3),
        node(File, 4),
        uint(Line, 5),
    ]);
    GENERIC_SUBRANGE = row(K::GenericSubrange, 45, 5, &[
        spelled(Count, 1, Form::ExpressionBound),
        spelled(LowerBound, 2, Form::ExpressionBound),
        spelled(UpperBound, 3, Form::ExpressionBound),
        spelled(Stride, 4, Form::ExpressionBound),
    ]);
    ASSIGN_ID = row(K::AssignId, 47, 1, &[]).since(16);
    SUBRANGE_TYPE = row(K::SubrangeType, 48, 13, &[
        string(Name, 1),
        node(File, 3),
        uint(Line, 4),
        node(Scope, 2),
        extent(Size, 5),
        uint(Align, 6),
        flags(7),
        node(BaseType, 8).always(),
        spelled(LowerBound, 9, Form::TypedBound),
        spelled(UpperBound, 10, Form::TypedBound),
        spelled(Stride, 11, Form::TypedBound),
        spelled(Bias, 12, Form::TypedBound),
    ]).sizes_refer_when(2).since(21);
    /// The numerator and the denominator follow as wide integers. The record has the last three fields after those.
    FIXED_POINT_TYPE_23 = row(K::FixedPointType, 49, 14, &[
        tag().or(0x24),
        string(Name, 1),
        extent(Size, 5),
        uint(Align, 6),
        named(Encoding, 7, Encodings),
        flags(8),
        named(Kind, 9, FixedPointKinds).always(),
        spelled(Factor, 10, Form::Signed),
        node(File, 3).visited(0),
        uint(Line, 4),
        node(Scope, 2).visited(1),
    ]).sizes_refer_when(2).then(Tail::Numbers).with_fields_after_tail(3).since(23);
    /// Releases 21 and 22. The numerator and the denominator follow as wide integers.
    FIXED_POINT_TYPE = row(K::FixedPointType, 49, 11, &[
        tag().or(0x24),
        string(Name, 1),
        extent(Size, 2),
        uint(Align, 3),
        named(Encoding, 4, Encodings),
        flags(5),
        named(Kind, 6, FixedPointKinds).always(),
        spelled(Factor, 7, Form::Signed),
    ]).sizes_refer_when(2).then(Tail::Numbers).since(21);
}
