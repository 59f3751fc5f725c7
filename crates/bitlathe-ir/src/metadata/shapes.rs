//! The layouts of debug-info nodes, shared by the reader, the writer, the printer, the parser and every walk.
//!
//! A release that appends fields shares the shape, since nodes keep their length. One that reorders or retypes them
//! adds a shape, told by the record's flags and length.

use core::fmt;

use crate::keyword::keywords;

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
        VtableHolder = "vtableHolder",
    }
}

/// One word of a node, after the flags.
#[derive(Clone, Copy)]
pub(crate) enum Column {
    Num(Field),
    Ref(Field),
    /// A number, or from release 21 a reference, as the node's flags say.
    Extent(Field),
}

impl Column {
    pub(crate) const fn field(self) -> Field {
        let (Column::Num(field) | Column::Ref(field) | Column::Extent(field)) = self;
        field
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
    /// Bit `n` is set if word `n` is a reference; bit 63 stands for all later words.
    references: u64,
    sizes: u64,
    /// The word that holds each field, or 0.
    positions: [u8; Field::ALL.len()],
}

/// A row for records numbered `code` with at least `min_len` operands.
const fn row(kind: NodeKind, code: u8, min_len: u8, columns: &'static [Column]) -> Row {
    let (mut references, mut sizes, mut positions) = (0, 0, [0; Field::ALL.len()]);
    let mut word = 1;
    while word <= columns.len() {
        match columns[word - 1] {
            Column::Ref(_) => references |= 1 << word,
            Column::Extent(_) => sizes |= 1 << word,
            Column::Num(_) => {}
        }
        positions[columns[word - 1].field() as usize] = word as u8;
        word += 1;
    }
    Row { kind, code, min_len, columns, tail: Tail::None, flags: (0, 0), size_flag: 0, references, sizes, positions }
}

impl Row {
    const fn when_flags(self, mask: u8, value: u8) -> Self {
        Self { flags: (mask, value), ..self }
    }

    const fn sizes_refer_when(self, size_flag: u8) -> Self {
        Self { size_flag, ..self }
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
    pub fn of_record(code: u32, words: &[u64]) -> Option<Self> {
        let first = usize::from(*FIRST_ROWS.get(code as usize)?);
        let mut candidates = ROWS[first..].iter().take_while(|row| u32::from(row.code) == code);
        candidates.position(|row| row.fits(words)).map(|offset| Self((first + offset) as u8))
    }

    /// What records with this code describe.
    pub fn kind_of_record(code: u32) -> Option<NodeKind> {
        ROWS.iter().find(|row| u32::from(row.code) == code).map(|row| row.kind)
    }

    /// The code of its bitcode record.
    #[inline]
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
        self.row().columns.iter().map(|column| column.field())
    }

    /// The word that holds `field`.
    #[inline]
    pub fn position(self, field: Field) -> Option<usize> {
        Some(usize::from(self.row().positions[field as usize])).filter(|&position| position != 0)
    }

    /// Which of a node's `words` are references: bit `n` for word `n`, and bit 63 for all later ones.
    #[inline]
    pub fn reference_mask(self, words: &[u64]) -> u64 {
        let row = self.row();
        let sizes_refer = words.first().is_some_and(|flags| flags & u64::from(row.size_flag) != 0);
        if sizes_refer { row.references | row.sizes } else { row.references }
    }

    #[inline]
    pub(crate) fn min_len(self) -> usize {
        self.row().min_len.into()
    }

    pub(crate) fn fixed_len(self) -> usize {
        self.row().fixed_len()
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
            use {self::Column::*, Field::*, NodeKind as K};
            [$($row),*]
        };
    };
}

// Rows of one code stand together. Each gives the kind, the record code, the least length and the fields.
shapes! {
    TUPLE = row(K::Tuple, 3, 0, &[]).then(Tail::References);
    LOCATION = row(K::Location, 7, 5, &[
        Num(Line), Num(Column), Ref(Scope), Ref(InlinedAt), Num(IsImplicitCode), Num(AtomGroup), Num(AtomRank),
    ]);
    GENERIC = row(K::Generic, 12, 4, &[Num(Tag), Num(Version), Ref(Header)]).then(Tail::References);
    SUBRANGE = row(K::Subrange, 13, 5, &[Ref(Count), Ref(LowerBound), Ref(UpperBound), Ref(Stride)]).when_flags(6, 4);
    /// Releases 7 to 10.
    SUBRANGE_7 = row(K::Subrange, 13, 3, &[Ref(Count), Num(LowerBound)]).when_flags(6, 2);
    /// Up to release 6.
    SUBRANGE_3_7 = row(K::Subrange, 13, 3, &[Num(Count), Num(LowerBound)]).when_flags(6, 0);
    /// The value follows as a wide integer. Flag 2 is `isUnsigned`.
    ENUMERATOR = row(K::Enumerator, 14, 3, &[Num(BitWidth), Ref(Name)]).when_flags(4, 4).then(Tail::Numbers);
    /// Up to release 10.
    ENUMERATOR_3_7 = row(K::Enumerator, 14, 3, &[Num(Value), Ref(Name)]).when_flags(4, 0);
    BASIC_TYPE = row(K::BasicType, 15, 6, &[
        Num(Tag), Ref(Name), Extent(Size), Num(Align), Num(Encoding), Num(Flags), Num(NumExtraInhabitants),
        Num(DataSize),
    ]).sizes_refer_when(2);
    FILE = row(K::File, 16, 3, &[Ref(Filename), Ref(Directory), Num(ChecksumKind), Ref(Checksum), Ref(Source)]);
    DERIVED_TYPE = row(K::DerivedType, 17, 12, &[
        Num(Tag), Ref(Name), Ref(File), Num(Line), Ref(Scope), Ref(BaseType), Extent(Size), Num(Align), Extent(Offset),
        Num(Flags), Ref(ExtraData), Num(DwarfAddressSpace), Ref(Annotations), Num(PtrAuth),
    ]).sizes_refer_when(2);
    COMPOSITE_TYPE = row(K::CompositeType, 18, 16, &[
        Num(Tag), Ref(Name), Ref(File), Num(Line), Ref(Scope), Ref(BaseType), Extent(Size), Num(Align), Extent(Offset),
        Num(Flags), Ref(Elements), Num(RuntimeLang), Ref(VtableHolder), Ref(TemplateParams), Ref(Identifier),
        Ref(Discriminator), Ref(DataLocation), Ref(Associated), Ref(Allocated), Ref(Rank), Ref(Annotations),
        Num(NumExtraInhabitants), Ref(Specification), Num(EnumKind), Ref(BitStride),
    ]).sizes_refer_when(4);
    SUBROUTINE_TYPE = row(K::SubroutineType, 19, 3, &[Num(Flags), Ref(Types), Num(Cc)]);
    COMPILE_UNIT = row(K::CompileUnit, 20, 14, &[
        Num(Language), Ref(File), Ref(Producer), Num(IsOptimized), Ref(Flags), Num(RuntimeVersion),
        Ref(SplitDebugFilename), Num(EmissionKind), Ref(Enums), Ref(RetainedTypes), Ref(Subprograms), Ref(Globals),
        Ref(Imports), Num(DwoId), Ref(Macros), Num(SplitDebugInlining), Num(DebugInfoForProfiling),
        Num(NameTableKind), Num(RangesBaseAddress), Ref(Sysroot), Ref(Sdk), Num(SourceLanguageVersion),
    ]);
    SUBPROGRAM = row(K::Subprogram, 21, 18, &[
        Ref(Scope), Ref(Name), Ref(LinkageName), Ref(File), Num(Line), Ref(Type), Num(ScopeLine),
        Ref(ContainingType), Num(SpFlags), Num(VirtualIndex), Num(Flags), Ref(Unit), Ref(TemplateParams),
        Ref(Declaration), Ref(RetainedNodes), Num(ThisAdjustment), Ref(ThrownTypes), Ref(Annotations),
        Ref(TargetFuncName), Num(KeyInstructions),
    ]).when_flags(4, 4);
    /// Releases 3.9 to 7.
    SUBPROGRAM_3_9 = row(K::Subprogram, 21, 19, &[
        Ref(Scope), Ref(Name), Ref(LinkageName), Ref(File), Num(Line), Ref(Type), Num(IsLocal), Num(IsDefinition),
        Num(ScopeLine), Ref(ContainingType), Num(Virtuality), Num(VirtualIndex), Num(Flags), Num(IsOptimized),
        Ref(Unit), Ref(TemplateParams), Ref(Declaration), Ref(RetainedNodes), Num(ThisAdjustment), Ref(ThrownTypes),
    ]).when_flags(6, 2);
    /// Release 3.8, whose units list their subprograms.
    SUBPROGRAM_3_8 = row(K::Subprogram, 21, 18, &[
        Ref(Scope), Ref(Name), Ref(LinkageName), Ref(File), Num(Line), Ref(Type), Num(IsLocal), Num(IsDefinition),
        Num(ScopeLine), Ref(ContainingType), Num(Virtuality), Num(VirtualIndex), Num(Flags), Num(IsOptimized),
        Ref(TemplateParams), Ref(Declaration), Ref(RetainedNodes),
    ]).when_flags(6, 0);
    /// Release 3.7, whose subprograms point to their function.
    SUBPROGRAM_3_7 = row(K::Subprogram, 21, 19, &[
        Ref(Scope), Ref(Name), Ref(LinkageName), Ref(File), Num(Line), Ref(Type), Num(IsLocal), Num(IsDefinition),
        Num(ScopeLine), Ref(ContainingType), Num(Virtuality), Num(VirtualIndex), Num(Flags), Num(IsOptimized),
        Ref(Function), Ref(TemplateParams), Ref(Declaration), Ref(RetainedNodes),
    ]).when_flags(6, 0);
    LEXICAL_BLOCK = row(K::LexicalBlock, 22, 5, &[Ref(Scope), Ref(File), Num(Line), Num(Column)]);
    LEXICAL_BLOCK_FILE = row(K::LexicalBlockFile, 23, 4, &[Ref(Scope), Ref(File), Num(Discriminator)]);
    /// Flag 2 is `exportSymbols`.
    NAMESPACE = row(K::Namespace, 24, 3, &[Ref(Scope), Ref(Name)]);
    /// Up to release 4.
    NAMESPACE_3_7 = row(K::Namespace, 24, 5, &[Ref(Scope), Ref(File), Ref(Name), Num(Line)]);
    TEMPLATE_TYPE = row(K::TemplateTypeParameter, 25, 3, &[Ref(Name), Ref(Type), Num(Defaulted)]);
    TEMPLATE_VALUE = row(K::TemplateValueParameter, 26, 6, &[
        Num(Tag), Ref(Name), Ref(Type), Num(Defaulted), Ref(Value),
    ]);
    /// Up to release 10.
    TEMPLATE_VALUE_3_7 = row(K::TemplateValueParameter, 26, 5, &[Num(Tag), Ref(Name), Ref(Type), Ref(Value)]);
    GLOBAL_VARIABLE = row(K::GlobalVariable, 27, 12, &[
        Ref(Scope), Ref(Name), Ref(LinkageName), Ref(File), Num(Line), Ref(Type), Num(IsLocal), Num(IsDefinition),
        Ref(Declaration), Ref(TemplateParams), Num(Align), Ref(Annotations),
    ]).when_flags(6, 4);
    /// Up to release 7. Before 4, `variable` wraps the global.
    GLOBAL_VARIABLE_3_7 = row(K::GlobalVariable, 27, 11, &[
        Ref(Scope), Ref(Name), Ref(LinkageName), Ref(File), Num(Line), Ref(Type), Num(IsLocal), Num(IsDefinition),
        Ref(Variable), Ref(Declaration), Num(Align),
    ]).when_flags(4, 0);
    LOCAL_VARIABLE = row(K::LocalVariable, 28, 9, &[
        Ref(Scope), Ref(Name), Ref(File), Num(Line), Ref(Type), Num(Arg), Num(Flags), Num(Align), Ref(Annotations),
    ]).when_flags(2, 2);
    /// Releases 3.8 and 3.9.
    LOCAL_VARIABLE_3_8 = row(K::LocalVariable, 28, 8, &[
        Ref(Scope), Ref(Name), Ref(File), Num(Line), Ref(Type), Num(Arg), Num(Flags),
    ]).when_flags(2, 0);
    /// Release 3.7.
    LOCAL_VARIABLE_3_7 = row(K::LocalVariable, 28, 9, &[
        Num(Tag), Ref(Scope), Ref(Name), Ref(File), Num(Line), Ref(Type), Num(Arg), Num(Flags), Ref(InlinedAt),
    ]).when_flags(2, 0);
    /// The flags hold the version, from bit 1.
    EXPRESSION = row(K::Expression, 29, 1, &[]).then(Tail::Numbers);
    OBJC_PROPERTY = row(K::ObjCProperty, 30, 8, &[
        Ref(Name), Ref(File), Num(Line), Ref(Getter), Ref(Setter), Num(Attributes), Ref(Type),
    ]);
    IMPORTED_ENTITY = row(K::ImportedEntity, 31, 6, &[
        Num(Tag), Ref(Scope), Ref(Entity), Num(Line), Ref(Name), Ref(File), Ref(Elements),
    ]);
    MODULE = row(K::Module, 32, 8, &[
        Ref(File), Ref(Scope), Ref(Name), Ref(ConfigMacros), Ref(IncludePath), Ref(ApiNotes), Num(Line), Num(IsDecl),
    ]);
    /// Up to release 10.
    MODULE_3_7 = row(K::Module, 32, 5, &[Ref(Scope), Ref(Name), Ref(ConfigMacros), Ref(IncludePath), Ref(ApiNotes)]);
    MACRO = row(K::Macro, 33, 5, &[Num(Type), Num(Line), Ref(Name), Ref(Value)]);
    MACRO_FILE = row(K::MacroFile, 34, 5, &[Num(Type), Num(Line), Ref(File), Ref(Nodes)]);
    GLOBAL_VARIABLE_EXPRESSION = row(K::GlobalVariableExpression, 37, 3, &[Ref(Var), Ref(Expr)]);
    /// Flag 2 is `isArtificial`.
    LABEL = row(K::Label, 40, 5, &[Ref(Scope), Ref(Name), Ref(File), Num(Line), Num(Column), Num(CoroSuspendIdx)]);
    STRING_TYPE = row(K::StringType, 41, 9, &[
        Num(Tag), Ref(Name), Ref(StringLength), Ref(StringLengthExpression), Ref(StringLocationExpression),
        Extent(Size), Num(Align), Num(Encoding),
    ]).sizes_refer_when(2);
    /// Releases 12 and 13.
    STRING_TYPE_12 = row(K::StringType, 41, 8, &[
        Num(Tag), Ref(Name), Ref(StringLength), Ref(StringLengthExpression), Num(Size), Num(Align), Num(Encoding),
    ]);
    COMMON_BLOCK = row(K::CommonBlock, 44, 6, &[Ref(Scope), Ref(Declaration), Ref(Name), Ref(File), Num(Line)]);
    GENERIC_SUBRANGE = row(K::GenericSubrange, 45, 5, &[Ref(Count), Ref(LowerBound), Ref(UpperBound), Ref(Stride)]);
    ASSIGN_ID = row(K::AssignId, 47, 1, &[]);
    SUBRANGE_TYPE = row(K::SubrangeType, 48, 13, &[
        Ref(Name), Ref(File), Num(Line), Ref(Scope), Extent(Size), Num(Align), Num(Flags), Ref(BaseType),
        Ref(LowerBound), Ref(UpperBound), Ref(Stride), Ref(Bias),
    ]).sizes_refer_when(2);
    /// The numerator and the denominator follow as wide integers.
    FIXED_POINT_TYPE = row(K::FixedPointType, 49, 11, &[
        Num(Tag), Ref(Name), Extent(Size), Num(Align), Num(Encoding), Num(Flags), Num(Kind), Num(Factor),
    ]).sizes_refer_when(2).then(Tail::Numbers);
}
