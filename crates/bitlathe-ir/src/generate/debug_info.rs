//! Debug info: a unit, its variables and subprograms, locations, and the values of source variables.

use alloc::vec::Vec;

use super::Generator;
use super::globals::Definitions;
use super::metadata::attach;
use crate::debug_info::dwarf::{SP_FLAG_DEFINITION, TAG_BASE_TYPE};
use crate::edit::Editor;
use crate::{
    DebugForm, DebugRecord, Field, FlagBehavior, GlobalId, InstId, Intrinsic, Meta, MetaId, Module, Node, Op, Shape,
    TypeId, Value,
};

const LANGUAGE_C99: u64 = 0x0c;
const FULL_DEBUG: u64 = 1;
const ENCODING_SIGNED: u64 = 5;

/// The nodes that the others share.
struct Unit {
    unit: MetaId,
    file: MetaId,
    int: MetaId,
    expression: MetaId,
}

/// A node with these fields, and zeros in all others. It is no longer than it needs to be, so that old releases read
/// it.
fn node(module: &mut Module, shape: Shape, references: &[(Field, MetaId)], numbers: &[(Field, u64)]) -> MetaId {
    let fields = references.iter().map(|given| given.0).chain(numbers.iter().map(|given| given.0));
    let len = fields.filter_map(|field| shape.position(field)).map(|position| position + 1).max().unwrap_or(0);
    let mut words = alloc::vec![0; len.max(shape.min_len())];
    words[0] = shape.first_word(false);
    let is_distinct = [Shape::COMPILE_UNIT, Shape::SUBPROGRAM, Shape::GLOBAL_VARIABLE].contains(&shape);
    let mut node = Node::new(shape, is_distinct, &words).to_buf();
    references.iter().for_each(|&(field, target)| _ = node.set_reference(field, Some(target)));
    numbers.iter().for_each(|&(field, number)| _ = node.set_number(field, number));
    module.add_meta(node.as_meta())
}

fn name_of(module: &mut Module, global: GlobalId) -> (Field, MetaId) {
    (Field::Name, module.add_meta(Meta::String(module.global(global).name())))
}

impl Unit {
    fn add(module: &mut Module) -> Self {
        let [path, folder, int] = ["generated.cl", "/src", "int"].map(|text| module.add_meta_str(text));
        let file = node(module, Shape::FILE, &[(Field::Filename, path), (Field::Directory, folder)], &[]);
        let kind = [(Field::Language, LANGUAGE_C99), (Field::EmissionKind, FULL_DEBUG)];
        let unit = node(module, Shape::COMPILE_UNIT, &[(Field::File, file)], &kind);
        let signed = [(Field::Tag, TAG_BASE_TYPE), (Field::Size, 32), (Field::Encoding, ENCODING_SIGNED)];
        let mut fields = alloc::vec![(Field::Name, int), (Field::File, file), (Field::Scope, file)];
        fields.retain(|&(field, _)| Shape::BASIC_TYPE.field_releases(field).contains(module.dialect().release()));
        let int = node(module, Shape::BASIC_TYPE, &fields, &signed);

        let units = module.intern_str("llvm.dbg.cu");
        module.named_metadata_mut(units).push(unit);
        module.set_module_flag_int(FlagBehavior::Warning, "Debug Info Version", 3);
        Self { unit, file, int, expression: node(module, Shape::EXPRESSION, &[], &[]) }
    }

    fn describe_variables(&self, module: &mut Module, variables: &[GlobalId]) {
        let mut entries = Vec::new();
        for &global in variables {
            let fields = [name_of(module, global), (Field::Scope, self.unit), (Field::Type, self.int)];
            let variable = node(module, Shape::GLOBAL_VARIABLE, &fields, &[(Field::IsDefinition, 1)]);
            let located = [(Field::Var, variable), (Field::Expr, self.expression)];
            let entry = node(module, Shape::GLOBAL_VARIABLE_EXPRESSION, &located, &[]);
            attach(module, global, "dbg", entry);
            entries.push(Some(entry));
        }
        let entries = module.add_tuple(entries);
        if let Some(mut unit) = module.node(self.unit).map(Node::to_buf) {
            unit.set_reference(Field::Globals, Some(entries));
            module.set_meta(self.unit, unit.as_meta());
        }
    }

    /// Returns the subprogram, and a source variable in it.
    fn describe_function(&self, module: &mut Module, function: GlobalId) -> (MetaId, MetaId) {
        let types = module.add_tuple([None]);
        let ty = node(module, Shape::SUBROUTINE_TYPE, &[(Field::Types, types)], &[]);
        let fields = [name_of(module, function), (Field::File, self.file), (Field::Type, ty), (Field::Unit, self.unit)];
        let subprogram = node(module, Shape::SUBPROGRAM, &fields, &[(Field::SpFlags, SP_FLAG_DEFINITION)]);
        attach(module, function, "dbg", subprogram);
        let fields = [(Field::Name, module.add_meta_str("x")), (Field::Scope, subprogram), (Field::Type, self.int)];
        (subprogram, node(module, Shape::LOCAL_VARIABLE, &fields, &[]))
    }
}

impl Generator<'_> {
    pub(super) fn add_debug_info(&mut self, module: &mut Module, definitions: &Definitions) {
        if !self.has(Shape::SUBPROGRAM.releases()) || !self.choices.one_in(2) {
            return;
        }
        let unit = Unit::add(module);
        unit.describe_variables(module, &definitions.variables);
        for &function in &definitions.functions {
            let (subprogram, variable) = unit.describe_function(module, function);
            module.edit(function, |editor| {
                for inst in editor.body().insts().collect::<Vec<_>>() {
                    let line = [(Field::Line, self.choices.below(4) as u64)];
                    let location = node(editor.module_mut(), Shape::LOCATION, &[(Field::Scope, subprogram)], &line);
                    editor.inst_mut(inst).location = Some(location);
                    if self.choices.one_in(4) {
                        self.observe_operand(editor, inst, [variable, unit.expression]);
                    }
                }
            });
        }
    }

    /// Says, ahead of `inst`, that a source variable has the value of one of its operands.
    fn observe_operand(&mut self, editor: &mut Editor<'_>, inst: InstId, [variable, expression]: [MetaId; 2]) {
        let op = editor.body().inst(inst).op;
        let operand = self.choices.try_pick(editor.body().operands(inst)).filter(|value| value.as_block().is_none());
        let Some(value) = operand.filter(|_| !matches!(op, Op::Phi(_)) && !op.is_exception_pad()) else { return };
        let module = editor.module_mut();
        let value: Value = if value.is_constant() { module.add_meta(Meta::Value(value)).into() } else { value };
        let operands = [value, variable.into(), expression.into()];
        if self.dialect.debug_form() == DebugForm::Records {
            editor.before(inst).insert(Op::DebugRecord(DebugRecord::Value), TypeId::VOID, &operands);
        } else {
            let Ok(intrinsic) = module.declare_intrinsic(Intrinsic::DBG_VALUE, &[]) else { return };
            editor.before(inst).call(intrinsic, &operands);
        }
    }
}
