//! The names of the kinds of metadata node, and of the fields of debug-info nodes.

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
