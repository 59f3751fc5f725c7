//! The table of what each field of a debug-info node may refer to.
//!
//! A *sort* is a kind of metadata as that table sees it: null, a string, a value, or a kind of node. Three kinds of
//! node are split in two, because some fields allow only one half: subprograms, composite types and global variables.

use crate::debug_info::dwarf::{SP_FLAG_DEFINITION, TAG_ENUMERATION_TYPE};
use crate::{Field, Meta, MetaId, Module, Node, NodeKind as K, Shape};

/// A set of sorts. It has a bit for each [`NodeKind`](K), and the highest bits are defined below.
pub(super) type Sorts = u64;

const fn of(kinds: &[K]) -> Sorts {
    match kinds {
        [] => 0,
        [first, rest @ ..] => 1 << *first as u32 | of(rest),
    }
}

pub(super) const NULL: Sorts = 1 << 63;
pub(super) const STRING: Sorts = 1 << 62;
pub(super) const VALUE: Sorts = 1 << 61;
// A node of one of the next three sorts has that bit, and not the bit of its kind.
const DECLARED_SUBPROGRAM: Sorts = 1 << 60;
const ENUMERATION: Sorts = 1 << 59;
/// Before LLVM 4, a unit listed its variables directly, without a `DIGlobalVariableExpression`.
const OLD_GLOBAL_VARIABLE: Sorts = 1 << 58;

const TUPLE: Sorts = of(&[K::Tuple]);
const FILE: Sorts = of(&[K::File]);
const EXPRESSION: Sorts = of(&[K::Expression]);
const GLOBAL_VARIABLE: Sorts = of(&[K::GlobalVariable]) | OLD_GLOBAL_VARIABLE;
const COMPUTED: Sorts = GLOBAL_VARIABLE | of(&[K::LocalVariable, K::Expression]);
pub(super) const TYPE: Sorts = ENUMERATION
    | of(&[
        K::BasicType,
        K::DerivedType,
        K::CompositeType,
        K::SubroutineType,
        K::StringType,
        K::SubrangeType,
        K::FixedPointType,
    ]);
const BODY_SCOPE: Sorts = of(&[K::Subprogram, K::LexicalBlock, K::LexicalBlockFile]);
const LOCAL_SCOPE: Sorts = BODY_SCOPE | DECLARED_SUBPROGRAM;
const SCOPE: Sorts = TYPE | LOCAL_SCOPE | of(&[K::File, K::CompileUnit, K::Namespace, K::Module, K::CommonBlock]);
const ANY_NODE: Sorts = !(NULL | STRING | VALUE);
const ENTITY: Sorts = ANY_NODE
    & !of(&[K::Tuple, K::Location, K::Expression, K::GlobalVariableExpression, K::Macro, K::MacroFile, K::AssignId]);

/// LLVM keeps 16 bits of a tag.
pub(super) fn tag(node: Node<'_>) -> u64 {
    node.number(Field::Tag).unwrap_or(0) & 0xffff
}

pub(super) fn is_definition(subprogram: Node<'_>) -> bool {
    let flag = subprogram.number(Field::SpFlags).map(|flags| flags & SP_FLAG_DEFINITION);
    flag.or(subprogram.number(Field::IsDefinition)).is_some_and(|flag| flag != 0)
}

#[inline]
pub(super) fn sort(module: &Module, id: Option<MetaId>) -> Sorts {
    match id.map(|id| module.meta(id)) {
        None => NULL,
        Some(Meta::String(_)) => STRING,
        Some(Meta::Value(_)) => VALUE,
        Some(Meta::Node(node)) => match node.kind() {
            K::Subprogram if !is_definition(node) => DECLARED_SUBPROGRAM,
            K::CompositeType if tag(node) == TAG_ENUMERATION_TYPE => ENUMERATION,
            K::GlobalVariable if node.shape() == Shape::GLOBAL_VARIABLE_3_7 => OLD_GLOBAL_VARIABLE,
            kind => 1 << kind as u32,
        },
    }
}

pub(super) enum WantedSorts {
    /// Metadata of one of these sorts. The text describes them for a message.
    One(Sorts, &'static str),
    /// Null, or a tuple of these sorts.
    List(Sorts, &'static str),
    Anything,
}

#[inline]
pub(super) fn wanted(kind: K, field: Field) -> WantedSorts {
    use Field as F;
    use WantedSorts::{Anything, List, One};
    match (kind, field) {
        (K::Location | K::LexicalBlock | K::LexicalBlockFile | K::LocalVariable | K::Label, F::Scope) => {
            One(LOCAL_SCOPE, "a subprogram or a block")
        }
        (K::Module | K::MacroFile, F::Scope) | (K::Module | K::CommonBlock | K::ImportedEntity, F::File) => Anything,
        (_, F::Scope) => One(NULL | SCOPE, "a scope"),
        (K::Location, F::InlinedAt) => One(NULL | of(&[K::Location]), "a location"),
        (K::CompileUnit, F::File) => One(FILE, "a file"),
        (K::Namespace, F::File) => Anything,
        (_, F::File) => One(NULL | FILE, "a file"),

        (K::Subprogram, F::Type) => One(NULL | of(&[K::SubroutineType]), "a subroutine type"),
        (K::LocalVariable, F::Type) => One(NULL | TYPE & !of(&[K::SubroutineType]), "the type of a value"),
        (_, F::Type | F::BaseType | F::VtableHolder | F::ContainingType) => One(NULL | TYPE, "a type"),
        (K::GenericSubrange, F::LowerBound | F::Stride) => One(COMPUTED, "a variable or an expression"),
        (K::GenericSubrange, _) => One(NULL | COMPUTED, "a variable or an expression"),
        (K::SubrangeType, F::LowerBound | F::UpperBound | F::Stride | F::Bias) => {
            One(NULL | VALUE | COMPUTED | of(&[K::DerivedType]), "a bound")
        }
        (K::Subrange, _) | (_, F::Size) => One(NULL | VALUE | COMPUTED, "a constant, a variable or an expression"),
        (K::CompositeType, F::Discriminator) => One(NULL | of(&[K::DerivedType]), "a member"),

        (K::Subprogram, F::Declaration) => One(NULL | DECLARED_SUBPROGRAM, "the declaration of a subprogram"),
        (K::GlobalVariable, F::Declaration) => One(NULL | of(&[K::DerivedType]), "a member"),
        (K::CommonBlock, F::Declaration) => One(NULL | GLOBAL_VARIABLE, "a global variable"),
        (_, F::Unit) => One(NULL | of(&[K::CompileUnit]), "a compile unit"),
        (_, F::Entity) => One(NULL | ENTITY, "a declaration"),
        (_, F::Var) => One(GLOBAL_VARIABLE, "a global variable"),
        (_, F::Expr) => One(NULL | EXPRESSION, "an expression"),

        (K::CompositeType, F::Elements) => One(NULL | TUPLE, "a list"),
        (_, F::Types) => List(NULL | TYPE, "types"),
        (_, F::ThrownTypes) => List(TYPE, "types"),
        (K::CompositeType | K::Subprogram, F::TemplateParams) => {
            List(of(&[K::TemplateTypeParameter, K::TemplateValueParameter]), "template parameters")
        }
        (_, F::RetainedNodes) => List(
            of(&[K::LocalVariable, K::Label, K::ImportedEntity, K::GlobalVariableExpression]) | TYPE,
            "variables, labels, imports and types",
        ),
        (_, F::Enums) => List(ENUMERATION, "enumerations"),
        (_, F::RetainedTypes) => List(TYPE | DECLARED_SUBPROGRAM, "types and declarations"),
        (_, F::Globals) => {
            List(of(&[K::GlobalVariableExpression]) | OLD_GLOBAL_VARIABLE, "global variable expressions")
        }
        (_, F::Imports) => List(of(&[K::ImportedEntity]), "imports"),
        (_, F::Macros | F::Nodes) => List(of(&[K::Macro, K::MacroFile]), "macros"),

        (K::Macro, F::Value) | (K::CompileUnit, F::Flags) => One(NULL | STRING, "a string"),
        (
            _,
            F::Name
            | F::LinkageName
            | F::Identifier
            | F::Filename
            | F::Directory
            | F::Checksum
            | F::Source
            | F::Producer,
        )
        | (_, F::SplitDebugFilename | F::Sysroot | F::Sdk | F::TargetFuncName | F::Getter | F::Setter | F::Header) => {
            One(NULL | STRING, "a string")
        }
        _ => Anything,
    }
}
