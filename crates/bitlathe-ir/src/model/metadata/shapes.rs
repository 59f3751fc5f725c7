//! The table of shapes: the layout of each kind of debug-info node, in every release.
//!
//! The reader, the writer, the printer, the parser and every walk work from this one table.
//!
//! A node keeps the length that its release gave it, so a release that only appends fields needs no new shape. A
//! release that reorders fields, or turns a number into a reference, adds a shape. The reader tells the shapes of one
//! record code apart by the record's length, and by the layout flags in its first word.
//!
//! The first shape of each kind is the newest. It says how text spells each field, and the older shapes of that kind
//! borrow those spellings.

use super::column::{Form, Vocabulary, boolean, extent, flags, link, named, node, num, spelled, string, tag, uint};
use super::shape::Shape;
use super::shape_row::{ShapeRow, Tail, row};
use crate::model::release::range::releases;
use crate::{Field, NodeKind};

/// For each record code, the first row that could have it.
pub(super) static FIRST_ROWS: [u8; 64] = {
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
        enum ShapeNumber { $($name),* }

        impl Shape {
            $(
                #[doc = concat!("The layout `", stringify!($name), "`.")]
                $(#[$doc])*
                pub const $name: Self = Self(ShapeNumber::$name as u8);
            )*
        }

        pub(super) static ROWS: [ShapeRow; [$(ShapeNumber::$name),*].len()] = {
            use {Field::*, NodeKind as K, Vocabulary::*};
            [$($row),*]
        };
    };
}

// A row gives the kind, the record code, the shortest record that is accepted, the releases that write the layout, and
// the fields in the order of the record. The number after a field is its position in IR text. `column.rs` explains the
// functions that make fields, and `shape_row.rs` the methods at the end of a row. Rows with one code stand together.
shapes! {
    TUPLE = row(K::Tuple, 3, 0, releases!(), &[]).then(Tail::References);
    LOCATION = row(K::Location, 7, 5, releases!(3.6..), &[
        uint(Line, 1).always(),
        spelled(Field::Column, 2, Form::Unsigned(16)),
        node(Scope, 3).required(),
        node(InlinedAt, 4),
        boolean(IsImplicitCode, 5).during(releases!(8..)),
        spelled(AtomGroup, 6, Form::Unsigned(64)).during(releases!(21..)),
        uint(AtomRank, 7).during(releases!(21..)),
    ]);
    GENERIC = row(K::Generic, 12, 4, releases!(3.7..), &[
        tag().required(),
        num(Version),
        string(Header, 1),
    ]).then(Tail::References);
    SUBRANGE = row(K::Subrange, 13, 5, releases!(11..), &[
        spelled(Count, 1, Form::Bound),
        spelled(LowerBound, 2, Form::Bound),
        spelled(UpperBound, 3, Form::Bound),
        spelled(Stride, 4, Form::Bound),
    ]).when_flags(6, 4);
    SUBRANGE_7 = row(K::Subrange, 13, 3, releases!(7..=10), &[link(Count), num(LowerBound)]).when_flags(6, 2);
    SUBRANGE_3_7 = row(K::Subrange, 13, 3, releases!(3.7..=6), &[num(Count), num(LowerBound)]).when_flags(6, 0);
    /// The value follows the fields as a wide integer. Bit 1 of the first word is `isUnsigned`.
    ENUMERATOR = row(K::Enumerator, 14, 3, releases!(11..), &[
        num(BitWidth),
        string(Name, 1).required(),
    ]).when_flags(4, 4).then(Tail::Numbers);
    ENUMERATOR_3_7 = row(K::Enumerator, 14, 3, releases!(3.7..=10), &[num(Value), link(Name)]).when_flags(4, 0);
    BASIC_TYPE = row(K::BasicType, 15, 6, releases!(3.7..), &[
        tag().or(0x24),
        string(Name, 1),
        extent(Size, 5),
        uint(Align, 6),
        named(Encoding, 8, Encodings),
        flags(10).during(releases!(8..)),
        uint(NumExtraInhabitants, 9).during(releases!(20..)),
        uint(DataSize, 7).during(releases!(22..)),
        node(File, 3).visited(0).during(releases!(23..)),
        uint(Line, 4).during(releases!(23..)),
        node(Scope, 2).visited(1).during(releases!(23..)),
    ]).sizes_refer_when(2);
    FILE = row(K::File, 16, 3, releases!(3.7..), &[
        string(Filename, 1).required(),
        string(Directory, 2).required(),
        named(ChecksumKind, 3, ChecksumKinds).during(releases!(4..)),
        string(Checksum, 4).during(releases!(4..)),
        string(Source, 5).during(releases!(7..)),
    ]);
    DERIVED_TYPE = row(K::DerivedType, 17, 12, releases!(3.7..), &[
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
        spelled(DwarfAddressSpace, 11, Form::Biased).during(releases!(5..)),
        node(Annotations, 12).during(releases!(14..)),
        num(PtrAuth).during(releases!(19..)),
    ]).sizes_refer_when(2);
    COMPOSITE_TYPE = row(K::CompositeType, 18, 16, releases!(3.7..), &[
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
        node(Discriminator, 16).during(releases!(7..)),
        node(DataLocation, 17).during(releases!(11..)),
        node(Associated, 18).during(releases!(12..)),
        node(Allocated, 19).during(releases!(12..)),
        spelled(Rank, 20, Form::Bound).during(releases!(12..)),
        node(Annotations, 21).during(releases!(14..)),
        uint(NumExtraInhabitants, 9).during(releases!(20..)),
        node(Specification, 22).during(releases!(20..)),
        named(EnumKind, 23, EnumKinds).or(0xFFFF_FFFF).during(releases!(21..)),
        spelled(BitStride, 24, Form::TypedBound).during(releases!(21..)),
    ]).sizes_refer_when(4).setting(2);
    SUBROUTINE_TYPE = row(K::SubroutineType, 19, 3, releases!(3.7..), &[
        flags(1),
        node(Types, 3).required(),
        named(Cc, 2, Conventions).during(releases!(3.9..)),
    ]).setting(2);
    COMPILE_UNIT = row(K::CompileUnit, 20, 14, releases!(3.7..), &[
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
        node(Subprograms, 12).during(releases!(..=3.8)),
        node(Globals, 13),
        node(Imports, 14),
        spelled(DwoId, 16, Form::Unsigned(64)),
        node(Macros, 15).during(releases!(3.8..)),
        boolean(SplitDebugInlining, 17).or(1).during(releases!(4..)),
        boolean(DebugInfoForProfiling, 18).during(releases!(5..)),
        named(NameTableKind, 19, NameTableKinds).during(releases!(6..)),
        boolean(RangesBaseAddress, 20).during(releases!(11..)),
        string(Sysroot, 21).during(releases!(11..)),
        string(Sdk, 22).during(releases!(11..)),
        uint(SourceLanguageVersion, 2).during(releases!(22..)),
        named(Dialect, 23, LanguageDialects).during(releases!(23..)),
    ]);
    SUBPROGRAM = row(K::Subprogram, 21, 18, releases!(8..), &[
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
        node(Annotations, 18).during(releases!(14..)),
        string(TargetFuncName, 19).during(releases!(15..)),
        boolean(KeyInstructions, 20).during(releases!(21..)),
    ]).when_flags(4, 4).setting(2);
    SUBPROGRAM_3_9 = row(K::Subprogram, 21, 19, releases!(3.9..=7), &[
        link(Scope), link(Name), link(LinkageName), link(File), num(Line), link(Type), num(IsLocal), num(IsDefinition),
        num(ScopeLine), link(ContainingType), num(Virtuality), num(VirtualIndex), num(Flags), num(IsOptimized),
        link(Unit), link(TemplateParams), link(Declaration), link(RetainedNodes), num(ThisAdjustment),
        link(ThrownTypes).during(releases!(5..)),
    ]).when_flags(6, 2);
    /// In this release, units list their subprograms.
    SUBPROGRAM_3_8 = row(K::Subprogram, 21, 18, releases!(3.8..=3.8), &[
        link(Scope), link(Name), link(LinkageName), link(File), num(Line), link(Type), num(IsLocal), num(IsDefinition),
        num(ScopeLine), link(ContainingType), num(Virtuality), num(VirtualIndex), num(Flags), num(IsOptimized),
        link(TemplateParams), link(Declaration), link(RetainedNodes),
    ]).when_flags(6, 0);
    /// In this release, a subprogram points to its function.
    SUBPROGRAM_3_7 = row(K::Subprogram, 21, 19, releases!(3.7..=3.7), &[
        link(Scope), link(Name), link(LinkageName), link(File), num(Line), link(Type), num(IsLocal), num(IsDefinition),
        num(ScopeLine), link(ContainingType), num(Virtuality), num(VirtualIndex), num(Flags), num(IsOptimized),
        node(Function, 30), link(TemplateParams), link(Declaration), link(RetainedNodes),
    ]).when_flags(6, 0);
    LEXICAL_BLOCK = row(K::LexicalBlock, 22, 5, releases!(3.7..), &[
        node(Scope, 1).required(),
        node(File, 2).visited(0),
        uint(Line, 3),
        spelled(Field::Column, 4, Form::Unsigned(16)),
    ]);
    LEXICAL_BLOCK_FILE = row(K::LexicalBlockFile, 23, 4, releases!(3.7..), &[
        node(Scope, 1).required(),
        node(File, 2).visited(0),
        uint(Discriminator, 3).required(),
    ]);
    /// Bit 1 of the first word is `exportSymbols`.
    NAMESPACE = row(K::Namespace, 24, 3, releases!(5..), &[
        node(Scope, 2).required(),
        string(Name, 1),
    ]);
    NAMESPACE_3_7 = row(K::Namespace, 24, 5, releases!(3.7..=4), &[link(Scope), link(File), link(Name), num(Line)]);
    TEMPLATE_TYPE = row(K::TemplateTypeParameter, 25, 3, releases!(3.7..), &[
        string(Name, 1),
        node(Type, 2).required(),
        boolean(Defaulted, 3).during(releases!(11..)),
    ]);
    TEMPLATE_VALUE = row(K::TemplateValueParameter, 26, 6, releases!(11..), &[
        tag().or(0x30),
        string(Name, 1),
        node(Type, 2),
        boolean(Defaulted, 3),
        node(Value, 4).required(),
    ]);
    TEMPLATE_VALUE_3_7 = row(K::TemplateValueParameter, 26, 5, releases!(3.7..=10), &[num(Tag), link(Name), link(Type), link(Value)]);
    GLOBAL_VARIABLE = row(K::GlobalVariable, 27, 12, releases!(8..), &[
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
        node(Annotations, 12).during(releases!(14..)),
    ]).when_flags(6, 4);
    /// Before LLVM 4, `variable` refers to the global.
    GLOBAL_VARIABLE_3_7 = row(K::GlobalVariable, 27, 11, releases!(3.7..=7), &[
        link(Scope), link(Name), link(LinkageName), link(File), num(Line), link(Type), num(IsLocal), num(IsDefinition),
        node(Variable, 30).during(releases!(..=3.9)), link(Declaration), num(Align).during(releases!(4..)),
    ]).when_flags(4, 0);
    LOCAL_VARIABLE = row(K::LocalVariable, 28, 9, releases!(4..), &[
        node(Scope, 3).required(),
        string(Name, 1),
        node(File, 4),
        uint(Line, 5),
        node(Type, 6),
        spelled(Arg, 2, Form::Unsigned(16)),
        flags(7),
        uint(Align, 8),
        node(Annotations, 9).during(releases!(14..)),
    ]).when_flags(2, 2);
    LOCAL_VARIABLE_3_8 = row(K::LocalVariable, 28, 8, releases!(3.8..=3.9), &[
        link(Scope), link(Name), link(File), num(Line), link(Type), num(Arg), num(Flags),
    ]).when_flags(2, 0);
    LOCAL_VARIABLE_3_7 = row(K::LocalVariable, 28, 9, releases!(3.7..=3.7), &[
        num(Tag), link(Scope), link(Name), link(File), num(Line), link(Type), num(Arg), num(Flags), link(InlinedAt),
    ]).when_flags(2, 0);
    /// The first word holds the version, from bit 1 up.
    EXPRESSION = row(K::Expression, 29, 1, releases!(3.7..), &[]).then(Tail::Numbers).setting(6);
    OBJC_PROPERTY = row(K::ObjCProperty, 30, 8, releases!(3.7..), &[
        string(Name, 1),
        node(File, 2),
        uint(Line, 3),
        string(Getter, 5),
        string(Setter, 4),
        uint(Attributes, 6),
        node(Type, 7),
    ]);
    IMPORTED_ENTITY = row(K::ImportedEntity, 31, 6, releases!(3.7..), &[
        tag().required(),
        node(Scope, 2).required(),
        node(Entity, 3),
        uint(Line, 5),
        string(Name, 1),
        node(File, 4).during(releases!(5..)),
        node(Elements, 6).during(releases!(14..)),
    ]);
    MODULE = row(K::Module, 32, 8, releases!(11..), &[
        node(File, 6),
        node(Scope, 1).required(),
        string(Name, 2),
        string(ConfigMacros, 3),
        string(IncludePath, 4),
        string(ApiNotes, 5),
        uint(Line, 7),
        boolean(IsDecl, 8).during(releases!(12..)),
    ]);
    MODULE_3_7 = row(K::Module, 32, 5, releases!(3.7..=10), &[
        link(Scope), link(Name), link(ConfigMacros), link(IncludePath), link(ApiNotes),
    ]);
    MACRO = row(K::Macro, 33, 5, releases!(3.8..), &[
        named(Type, 1, MacroKinds).required(),
        uint(Line, 2),
        string(Name, 3),
        string(Value, 4),
    ]);
    MACRO_FILE = row(K::MacroFile, 34, 5, releases!(3.8..), &[
        named(Type, 1, MacroKinds).or(3),
        uint(Line, 2),
        node(File, 3).required(),
        node(Nodes, 4),
    ]);
    GLOBAL_VARIABLE_EXPRESSION = row(K::GlobalVariableExpression, 37, 3, releases!(4..), &[
        node(Var, 1),
        node(Expr, 2),
    ]);
    /// Bit 1 of the first word is `isArtificial`.
    LABEL = row(K::Label, 40, 5, releases!(7..), &[
        node(Scope, 1).required(),
        string(Name, 2),
        node(File, 3),
        uint(Line, 4),
        uint(Field::Column, 5).during(releases!(21..)),
        uint(CoroSuspendIdx, 7).or(u64::MAX).during(releases!(21..)),
    ]);
    STRING_TYPE = row(K::StringType, 41, 9, releases!(14..), &[
        tag().or(0x12),
        string(Name, 1),
        node(StringLength, 2),
        node(StringLengthExpression, 3),
        node(StringLocationExpression, 4),
        extent(Size, 5).visited(0),
        uint(Align, 6),
        named(Encoding, 7, Encodings),
    ]).sizes_refer_when(2);
    STRING_TYPE_12 = row(K::StringType, 41, 8, releases!(12..=13), &[
        num(Tag), link(Name), link(StringLength), link(StringLengthExpression), num(Size), num(Align), num(Encoding),
    ]);
    COMMON_BLOCK = row(K::CommonBlock, 44, 6, releases!(9..), &[
        node(Scope, 1).required(),
        node(Declaration, 2).always(),
        string(Name, 3),
        node(File, 4),
        uint(Line, 5),
    ]);
    GENERIC_SUBRANGE = row(K::GenericSubrange, 45, 5, releases!(12..), &[
        spelled(Count, 1, Form::ExpressionBound),
        spelled(LowerBound, 2, Form::ExpressionBound),
        spelled(UpperBound, 3, Form::ExpressionBound),
        spelled(Stride, 4, Form::ExpressionBound),
    ]);
    ASSIGN_ID = row(K::AssignId, 47, 1, releases!(16..), &[]);
    SUBRANGE_TYPE = row(K::SubrangeType, 48, 13, releases!(21..), &[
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
    ]).sizes_refer_when(2);
    /// The numerator and the denominator follow as wide integers. The record has the last three fields after those.
    FIXED_POINT_TYPE_23 = row(K::FixedPointType, 49, 14, releases!(23..), &[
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
    ]).sizes_refer_when(2).then(Tail::Numbers).with_fields_after_tail(3);
    /// The numerator and the denominator follow as wide integers.
    FIXED_POINT_TYPE = row(K::FixedPointType, 49, 11, releases!(21..=22), &[
        tag().or(0x24),
        string(Name, 1),
        extent(Size, 2),
        uint(Align, 3),
        named(Encoding, 4, Encodings),
        flags(5),
        named(Kind, 6, FixedPointKinds).always(),
        spelled(Factor, 7, Form::Signed),
    ]).sizes_refer_when(2).then(Tail::Numbers);
}
