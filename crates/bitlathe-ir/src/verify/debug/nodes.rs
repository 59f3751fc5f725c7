//! The rules on one debug-info node.

use hashbrown::HashMap;

use super::chains::ChainEnds;
use super::expression::{self, ExpressionSummary};
use super::sorts::{self, NULL, STRING, Sorts, TYPE, WantedSorts, is_definition, sort, tag};
use crate::debug_info::dwarf::{
    FLAG_ALL_CALLS_DESCRIBED, FLAG_BLOCK_BY_REF, FLAG_STATIC_MEMBER, FLAG_VECTOR, FLAGS_BY_VALUE_AND_REFERENCE,
    FLAGS_LVALUE_AND_RVALUE, TAG_ARRAY_TYPE, TAG_BASE_TYPE, TAG_ENUMERATION_TYPE, TAG_POINTER_TYPE,
    TAG_PTR_TO_MEMBER_TYPE, TAG_PTRAUTH_TYPE, TAG_REFERENCE_TYPE, TAG_RVALUE_REFERENCE_TYPE, TAG_SET_TYPE,
    TAG_TEMPLATE_ALIAS, TAG_UNSPECIFIED_TYPE, TAG_VARIABLE, TAG_VARIANT, TAG_VARIANT_PART,
};
use crate::verify::cause::{Check, cause, ensure};
use crate::verify::context::VerifyContext;
use crate::verify::release::{Allowance, Rule};
use crate::{Field, IdSet, MetaId, Node, NodeKind as K, Shape};

/// For a list with more entries than this, the [sorts](super::sorts) of its entries are cached, since many nodes may
/// share one list.
const SHORT_LIST: usize = 8;

/// The DWARF tags that a kind of node may have, where it has a choice.
fn allows_tag(kind: K, tag: u64) -> bool {
    match kind {
        K::Generic => tag != 0,
        // 0x12 is the string type.
        K::BasicType => matches!(tag, TAG_BASE_TYPE | TAG_UNSPECIFIED_TYPE | 0x12),
        K::FixedPointType => tag == TAG_BASE_TYPE,
        K::StringType => tag == 0x12,
        // member, typedef, inheritance, set, const, friend, volatile, restrict, template alias, atomic, immutable,
        // ptrauth
        K::DerivedType => {
            matches!(tag, 0x0d | 0x16 | 0x1c | 0x20 | 0x26 | 0x2a | 0x35 | 0x37 | 0x43 | 0x47 | 0x4b | 0x4300)
                || matches!(tag, TAG_PTR_TO_MEMBER_TYPE | TAG_VARIABLE)
                || is_pointer_tag(tag)
        }
        // class, structure, union, variant, namelist
        K::CompositeType => {
            matches!(tag, 0x02 | 0x13 | 0x17 | 0x19 | 0x2b | TAG_ARRAY_TYPE | TAG_ENUMERATION_TYPE | TAG_VARIANT_PART)
        }
        // value, template template and pack
        K::TemplateValueParameter => matches!(tag, 0x30 | 0x4106 | 0x4107),
        // declaration and module
        K::ImportedEntity => matches!(tag, 0x08 | 0x3a),
        _ => true,
    }
}

/// Whether LLVM's reader accepts the record of this node.
///
/// Files and locations gained two fields at once, so a record with only one of them is refused. Subranges and global
/// variables keep a version number above the lowest bit of their first word.
#[inline]
fn has_a_known_layout(node: Node<'_>) -> bool {
    match (node.kind(), node.words()) {
        (K::File, words) => words.len() != 4,
        (K::Location, words) => words.len() != 7,
        (K::Subrange | K::GlobalVariable, &[flags, ..]) => flags >> 1 <= 2,
        _ => true,
    }
}

fn is_pointer_tag(tag: u64) -> bool {
    matches!(tag, TAG_POINTER_TYPE | TAG_REFERENCE_TYPE | TAG_RVALUE_REFERENCE_TYPE)
}

fn is_ordinal(ty: Node<'_>) -> bool {
    match ty.kind() {
        // boolean, and the signed and unsigned integers and characters
        K::BasicType => matches!(ty.number(Field::Encoding), Some(2 | 5..=8)),
        K::CompositeType => tag(ty) == TAG_ENUMERATION_TYPE,
        kind => kind == K::SubrangeType,
    }
}

pub(super) struct NodeChecker<'a> {
    cx: &'a VerifyContext<'a>,
    listed_units: IdSet<MetaId>,
    retained_lists: IdSet<MetaId>,
    long_lists: HashMap<MetaId, Sorts>,
    /// The `identifier` strings of composite types. Before LLVM 3.9, such a string could stand in for its type.
    type_names: Option<IdSet<MetaId>>,
    expressions: HashMap<MetaId, ExpressionSummary>,
    chains: ChainEnds,
}

impl<'a> NodeChecker<'a> {
    pub(super) fn new(cx: &'a VerifyContext<'a>, units: &[MetaId]) -> Self {
        let listed_units = units.iter().copied().collect();
        Self {
            cx,
            listed_units,
            retained_lists: IdSet::default(),
            long_lists: HashMap::new(),
            type_names: None,
            expressions: HashMap::new(),
            chains: ChainEnds::default(),
        }
    }

    #[inline]
    pub(super) fn check(&mut self, id: MetaId, node: Node<'_>) -> Check {
        let kind = node.kind();
        if kind == K::Tuple {
            return Ok(());
        }
        ensure!(has_a_known_layout(node), "no release has this layout of {}", kind.keyword());
        for (field, (word, is_reference)) in node.shape().fields().zip(node.tagged_words().skip(1)) {
            if is_reference {
                self.check_reference(kind, field, MetaId::from_word(word))?;
            }
        }
        let own_tag = tag(node);
        ensure!(allows_tag(kind, own_tag), "{} cannot have the tag {}", kind.keyword(), own_tag as u32);
        match (kind, own_tag) {
            (K::DerivedType, TAG_VARIABLE) => {
                self.cx.require(Allowance::StaticMemberVariables, "a member with DW_TAG_variable")?
            }
            (K::DerivedType, TAG_TEMPLATE_ALIAS | TAG_PTRAUTH_TYPE) => {
                self.cx.require(Allowance::AliasAndPtrAuthTypes, "the tag of this type")?
            }
            (K::CompositeType, TAG_VARIANT) => self.cx.require(Allowance::VariantTypes, "DW_TAG_variant")?,
            _ => {}
        }
        match kind {
            K::Location | K::LexicalBlock | K::LexicalBlockFile => self.check_place(node),
            K::Subrange | K::GenericSubrange => self.check_subrange(node),
            K::DerivedType => self.check_derived_type(node),
            K::CompositeType => self.check_composite_type(node),
            K::SubroutineType => check_flags(node),
            K::File => self.check_file(node),
            K::CompileUnit => self.check_unit(id, node),
            K::Subprogram => self.check_subprogram(id, node),
            K::Expression => self.check_expression(node),
            K::GlobalVariableExpression => self.check_global_fragment(node),
            K::Label => check_suspension(node).and_then(|()| self.check_other(node)),
            _ => self.check_other(node),
        }
    }

    #[inline]
    fn check_reference(&mut self, kind: K, field: Field, target: Option<MetaId>) -> Check {
        match sorts::wanted(kind, field) {
            WantedSorts::One(allowed, what) => ensure!(self.is_among(target, allowed), "`{}` must be {}", field, what),
            WantedSorts::List(allowed, what) => ensure!(
                target.is_none_or(|list| self.is_list_of(list, allowed)),
                "`{}` must be a list of {}",
                field,
                what
            ),
            WantedSorts::Anything => {}
        }
        Ok(())
    }

    #[inline]
    fn is_among(&mut self, id: Option<MetaId>, allowed: Sorts) -> bool {
        let found = sort(self.cx.module, id);
        found & allowed != 0 || (found == STRING && self.sort_of_element(id) & allowed != 0)
    }

    fn sort_of_element(&mut self, id: Option<MetaId>) -> Sorts {
        const NOT_REFERRED_TO_BY_NAME: u64 = 2;
        let (module, found) = (self.cx.module, sort(self.cx.module, id));
        let Some(name) = id.filter(|_| found == STRING) else { return found };
        let names = self.type_names.get_or_insert_with(|| {
            let nodes = module.metas().filter_map(|id| module.node(id));
            let old =
                nodes.filter(|node| node.words().first().is_some_and(|flags| flags & NOT_REFERRED_TO_BY_NAME == 0));
            old.filter_map(|node| node.reference(Field::Identifier)).collect()
        });
        if names.contains(name) { 1 << K::CompositeType as u32 } else { STRING }
    }

    fn is_list_of(&mut self, id: MetaId, allowed: Sorts) -> bool {
        let Some(list) = self.cx.module.node(id).filter(|node| node.kind() == K::Tuple) else { return false };
        let is_long = list.words().len() > SHORT_LIST;
        let known = is_long.then(|| self.long_lists.get(&id).copied()).flatten();
        let found =
            known.unwrap_or_else(|| list.operands().fold(0, |found, element| found | self.sort_of_element(element)));
        if is_long {
            self.long_lists.insert(id, found);
        }
        found & !allowed == 0
    }

    fn child(&self, node: Node<'_>, field: Field) -> Option<Node<'a>> {
        self.cx.module.node(node.reference(field)?)
    }

    fn text(&self, node: Node<'_>, field: Field) -> &'a [u8] {
        self.cx.meta_str(node.reference(field)).unwrap_or_default()
    }

    #[inline]
    fn check_place(&self, node: Node<'_>) -> Check {
        let in_declaration =
            self.child(node, Field::Scope).is_some_and(|scope| scope.kind() == K::Subprogram && !is_definition(scope));
        ensure!(
            !(in_declaration && self.cx.enforces(Rule::ScopesAreDefinitions)),
            "`scope` is only the declaration of a subprogram"
        );
        let lacks_line = node.kind() == K::LexicalBlock
            && node.number(Field::Line) == Some(0)
            && node.number(Field::Column) != Some(0);
        ensure!(!lacks_line, "a block has a column but no line");
        Ok(())
    }

    fn check_expression(&self, node: Node<'_>) -> Check {
        let newest = expression::summarise(node)?.newest_operation;
        newest.map_or(Ok(()), |allowance| self.cx.require(allowance, "an operation in this expression"))
    }

    fn check_subrange(&self, node: Node<'_>) -> Check {
        let (module, count) = (self.cx.module, node.reference(Field::Count));
        ensure!(count.and(node.reference(Field::UpperBound)).is_none(), "`count` and `upperBound` exclude each other");
        let number = count
            .and_then(|count| module.as_signed_int(module.meta_value(count)?))
            .or(node.number(Field::Count).map(u64::cast_signed));
        ensure!(number.is_none_or(|count| count >= -1), "`count` cannot be below -1");
        Ok(())
    }

    fn check_derived_type(&mut self, node: Node<'_>) -> Check {
        let (tag, flags) = (tag(node), node.number(Field::Flags).unwrap_or(0));
        ensure!(tag != TAG_VARIABLE || flags & FLAG_STATIC_MEMBER != 0, "a variable in a type must be a static member");
        if tag == TAG_SET_TYPE && self.cx.enforces(Rule::SetsHoldOrdinals) {
            ensure!(self.child(node, Field::BaseType).is_none_or(is_ordinal), "a set's `baseType` must be ordinal");
        }
        let has_space = node.number(Field::DwarfAddressSpace).is_some_and(|space| space != 0);
        ensure!(!has_space || is_pointer_tag(tag), "only a pointer or a reference has an address space");
        if tag == TAG_PTR_TO_MEMBER_TYPE {
            ensure!(self.is_among(node.reference(Field::ExtraData), NULL | TYPE), "`extraData` must be a type");
        } else if self.cx.enforces(Rule::ExtraDataIsChecked) && matches!(tag, 0x0d | 0x1c | TAG_VARIABLE) {
            let fits =
                self.child(node, Field::ExtraData).is_none_or(|data| matches!(data.kind(), K::Tuple | K::ObjCProperty));
            ensure!(fits, "`extraData` must be a constant, a string or a property");
        }
        Ok(())
    }

    fn check_composite_type(&self, node: Node<'_>) -> Check {
        let (cx, tag, flags) = (self.cx, tag(node), node.number(Field::Flags).unwrap_or(0));
        check_flags(node)?;
        ensure!(
            flags & FLAG_BLOCK_BY_REF == 0 || !cx.enforces(Rule::NoBlockByRef),
            "the flag for Blocks' byref structs is gone"
        );
        if flags & FLAG_VECTOR != 0 && cx.enforces(Rule::VectorsHaveOneSubrange) {
            let only = self
                .child(node, Field::Elements)
                .filter(|list| list.words().len() == 1)
                .and_then(|list| cx.module.node(list.operand(0)?));
            ensure!(
                only.is_some_and(|only| matches!(only.kind(), K::Subrange | K::SubrangeType)),
                "a vector needs exactly one subrange"
            );
        }
        ensure!(
            tag == TAG_VARIANT_PART || node.reference(Field::Discriminator).is_none(),
            "only a variant part has a discriminator"
        );
        if tag == TAG_ARRAY_TYPE {
            ensure!(
                node.reference(Field::BaseType).is_some() || !cx.enforces(Rule::ArraysHaveBaseTypes),
                "an array needs a `baseType`"
            );
        } else {
            for field in [Field::DataLocation, Field::Associated, Field::Allocated, Field::Rank] {
                ensure!(node.reference(field).is_none(), "only an array has `{}`", field);
            }
        }
        Ok(())
    }

    fn check_file(&self, node: Node<'_>) -> Check {
        let (digits, kind) = (self.text(node, Field::Checksum), node.number(Field::ChecksumKind).unwrap_or(0));
        if kind != 0 && node.reference(Field::Checksum).is_some() && self.cx.enforces(Rule::ChecksumsAreHex) {
            // MD5, SHA-1 and SHA-256.
            let fits =
                matches!((kind, digits.len()), (1, 32) | (2, 40) | (3, 64)) && digits.iter().all(u8::is_ascii_hexdigit);
            ensure!(fits, "the checksum is not of its stated kind");
        }
        Ok(())
    }

    fn check_unit(&self, id: MetaId, node: Node<'_>) -> Check {
        const DIRECTIVES_ONLY: u64 = 3;
        const LAST_DIALECT: u64 = 2;
        ensure!(
            self.child(node, Field::File).is_some_and(|file| !self.text(file, Field::Filename).is_empty()),
            "a compile unit's file needs a name"
        );
        ensure!(node.number(Field::EmissionKind) <= Some(DIRECTIVES_ONLY), "`emissionKind` is unknown");
        ensure!(node.number(Field::Dialect) <= Some(LAST_DIALECT), "`dialect` is unknown");
        ensure!(
            self.listed_units.contains(id) || !self.cx.checks_debug_info || !self.cx.enforces(Rule::UnitsAreListed),
            "the compile unit is missing from !llvm.dbg.cu"
        );
        Ok(())
    }

    fn check_subprogram(&mut self, id: MetaId, node: Node<'_>) -> Check {
        let (cx, has_unit) = (self.cx, node.reference(Field::Unit).is_some());
        check_flags(node)?;
        ensure!(
            node.reference(Field::File).is_some() || node.number(Field::Line) == Some(0),
            "a subprogram has a line but no file"
        );
        if is_definition(node) {
            // In LLVM 3.7 and 3.8 the unit lists its subprograms, and a subprogram has no `unit`.
            ensure!(
                has_unit || matches!(node.shape(), Shape::SUBPROGRAM_3_7 | Shape::SUBPROGRAM_3_8),
                "a definition needs a `unit`"
            );
        } else {
            ensure!(!has_unit, "a declaration cannot have a `unit`");
            ensure!(
                node.number(Field::Flags).unwrap_or(0) & FLAG_ALL_CALLS_DESCRIBED == 0,
                "a declaration has no calls to describe"
            );
            ensure!(
                node.reference(Field::Declaration).is_none() || !cx.enforces(Rule::DeclarationsHaveNoDeclaration),
                "a declaration cannot have a `declaration`"
            );
        }
        ensure!(
            node.reference(Field::Type).is_some() || !cx.enforces(Rule::SubprogramsHaveTypes),
            "a subprogram needs a `type`"
        );
        let Some(list) = node.reference(Field::RetainedNodes) else { return Ok(()) };
        // Older releases let subprograms share a list, and checking it again for each could take quadratic time.
        let is_new = self.retained_lists.insert(list) || cx.enforces(Rule::RetainedNodesAreOwn);
        cx.module.node(list).filter(|_| is_new).map_or(Ok(()), |list| self.check_retained_nodes(id, list))
    }

    fn check_retained_nodes(&mut self, subprogram: MetaId, list: Node<'_>) -> Check {
        let cx = self.cx;
        let mut arguments = alloc::vec::Vec::new();
        for (id, entity) in list.references().filter_map(|id| Some((id, cx.module.node(id)?))) {
            match entity.kind() {
                K::LocalVariable | K::Label => {}
                K::ImportedEntity => cx.require(Allowance::RetainedImports, "an import in `retainedNodes`")?,
                _ => {
                    cx.require(Allowance::RetainedTypesAndGlobals, "a type or a global variable in `retainedNodes`")?
                }
            }
            if cx.enforces(Rule::RetainedNodesAreOwn) {
                let scope = self.child(entity, Field::Var).unwrap_or(entity).reference(Field::Scope);
                let owner = self.chains.subprogram(cx.module, scope)?;
                ensure!(
                    owner == Some(subprogram),
                    "`retainedNodes` holds something that is not local to the subprogram"
                );
            }
            if cx.enforces(Rule::RetainedArgumentsAreUnique) {
                arguments.extend(entity.number(Field::Arg).filter(|&number| number != 0).map(|number| (number, id)));
            }
        }
        arguments.sort_unstable();
        let repeated = arguments.windows(2).find(|pair| pair[0].0 == pair[1].0 && pair[0].1 != pair[1].1);
        repeated.map_or(Ok(()), |pair| Err(cause!("`retainedNodes` has two variables for argument {}", pair[0].0)))
    }

    fn check_global_fragment(&mut self, node: Node<'_>) -> Check {
        let (Some(variable), Some(id), Some(expr)) =
            (self.child(node, Field::Var), node.reference(Field::Expr), self.child(node, Field::Expr))
        else {
            return Ok(());
        };
        let summary = self.expressions.entry(id).or_insert_with(|| expression::summarise(expr).unwrap_or_default());
        summary
            .fragment
            .filter(|_| self.cx.enforces(Rule::GlobalFragmentsFit))
            .map_or(Ok(()), |fragment| expression::check_fragment(fragment, self.chains.size(self.cx.module, variable)))
    }

    fn check_other(&self, node: Node<'_>) -> Check {
        let is_named = || !self.text(node, Field::Name).is_empty();
        match node.kind() {
            K::GlobalVariable if self.cx.enforces(Rule::GlobalVariablesHaveTypes) => {
                ensure!(
                    node.reference(Field::Type).is_some() || node.number(Field::IsDefinition) == Some(0),
                    "a global variable needs a `type`"
                );
            }
            K::Module => ensure!(is_named(), "a module needs a name"),
            // The type is DW_MACINFO_define or DW_MACINFO_undef.
            K::Macro => ensure!(
                is_named() && matches!(node.number(Field::Type), Some(1 | 2)),
                "a macro needs a name to define or undefine"
            ),
            K::MacroFile => {
                ensure!(node.number(Field::Type) == Some(3), "a macro file must have the type DW_MACINFO_start_file")
            }
            K::AssignId => ensure!(node.is_distinct(), "a DIAssignID must be distinct"),
            _ => {}
        }
        Ok(())
    }
}

/// Checks the `coroSuspendIdx` of a label. All ones means that the label has none.
fn check_suspension(label: Node<'_>) -> Check {
    let index = label.number(Field::CoroSuspendIdx).filter(|&index| index != u64::MAX);
    ensure!(index <= Some(u32::MAX.into()), "`coroSuspendIdx` is too large");
    Ok(())
}

fn check_flags(node: Node<'_>) -> Check {
    let flags = node.number(Field::Flags).unwrap_or(0);
    ensure!(
        [FLAGS_LVALUE_AND_RVALUE, FLAGS_BY_VALUE_AND_REFERENCE].iter().all(|&both| flags & both != both),
        "`flags` contradict each other"
    );
    Ok(())
}
