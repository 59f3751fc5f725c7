//! Use-lists against a plain scan after any edits, and the bounds on expansion.

use alloc::vec::Vec;

use proptest::prelude::*;

use super::*;
use crate::{
    BinOp, BlockId, Body, CastOp, Const, Dialect, Flags, Global, GlobalId, Id, InstId, Limit, Limits, Meta, Module, Op,
    TypeId, Value,
};

fn module_with_function() -> (Module, GlobalId) {
    let mut module = Module::new(Dialect::default());
    let function = module.declare_function("f", TypeId::I64, &[TypeId::I64; 2]);
    (module, function)
}

fn scan_for_uses(body: &Body, value: Value) -> Vec<Use> {
    let users = (0..body.inst_count()).map(InstId::from_index);
    let operands = users.flat_map(|user| (0..body.operands(user).len()).map(move |position| Use { user, position }));
    operands.filter(|operand| body.operands(operand.user)[operand.position] == value).collect()
}

fn all_values(editor: &Editor<'_>) -> Vec<Value> {
    let body = editor.body();
    let locals = body.insts().map(Value::from).chain([Value::arg(0), Value::arg(1)]);
    locals.chain(editor.module().constants().map(Value::from)).chain([editor.function().into()]).collect()
}

/// Makes one edit, which need not leave valid IR.
fn apply(editor: &mut Editor<'_>, [action, first, second, third]: [usize; 4]) {
    let (values, blocks): (_, Vec<BlockId>) = (all_values(editor), editor.body().blocks().collect());
    let (value, block) = (|n: usize| values[n % values.len()], |n: usize| blocks[n % blocks.len()]);
    let inst = editor.body().insts().nth(first % editor.body().insts().count().max(1));
    match (action % 22, inst) {
        (0, _) => _ = editor.append_block(),
        (1, _) => _ = editor.at_end(block(first)).cond_br(value(first), block(second), block(third)),
        (2, _) => _ = editor.at_end(block(first)).phi(TypeId::I64, &[(value(second), block(third))]),
        (3, _) => editor.replace_all_uses(value(first), value(second)),
        (4, _) => _ = editor.split_edges(&[(block(first), block(second))]),
        (5, _) if third % 4 == 0 => editor.erase_unreachable_blocks(|block| block.index() % 2 == 0),
        (6, Some(inst)) => _ = editor.before(inst).select(value(first), value(second), value(third)),
        (7, Some(inst)) => editor.erase(inst),
        (8, Some(inst)) => editor.replace(inst, value(second)),
        (9, Some(inst)) => editor.set_operands(inst, &[value(second), value(third)].repeat(second % 4)),
        (10, Some(inst)) if !editor.body().operands(inst).is_empty() => {
            editor.set_operand(inst, second % editor.body().operands(inst).len(), value(third));
        }
        (11, Some(inst)) => {
            let next = editor.body().insts().filter(|&next| next != inst).nth(second % 4);
            next.into_iter().for_each(|next| editor.move_before(inst, next));
            assert!(next.is_none() || editor.body().next_inst(inst) == next);
        }
        (12 | 13, Some(inst)) => editor.add_incoming(inst.into(), value(second), block(third)),
        (14, _) => editor.remove_incoming(block(first), block(second)),
        (15, Some(inst)) => _ = editor.insert_if_then(value(second), inst),
        (16, _) => _ = editor.merge_into_predecessor(block(first), &AddressedBlocks::default()),
        (17, _) => editor.redirect_edges(block(first), block(second), block(third), |_, _| value(first)),
        (18, _) => _ = editor.remove_edges(block(first), block(second)),
        (19, Some(inst)) => editor
            .replace_all([(inst, value(second))].into_iter().chain(value(second).as_inst().zip(Some(value(third))))),
        _ => _ = editor.at_end(block(first)).binary(BinOp::Add, value(second), value(third)),
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(2),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn use_lists_equal_a_rebuild_after_any_edits(
        edits in prop::collection::vec(prop::array::uniform4(0..1000_usize), 1..60),
        first_query in 0..10_usize,
    ) {
        let (mut module, function) = module_with_function();
        module.int(TypeId::I64, 7);
        module.edit(function, |editor| {
            editor.append_block();
            for (step, &edit) in edits.iter().enumerate() {
                apply(editor, edit);
                let blocks = (0..editor.body().block_count()).map(|index| BlockId::from_index(index).into());
                let erased_too = (0..editor.body().inst_count()).map(|index| InstId::from_index(index).into());
                // The lists are built on the first query, which may come at any point.
                for value in all_values(editor).into_iter().chain(blocks).chain(erased_too).filter(|_| step >= first_query) {
                    let mut listed: Vec<Use> = editor.uses(value).collect();
                    listed.sort();
                    prop_assert_eq!(listed, scan_for_uses(editor.body(), value), "{:?} after step {}", value, step);
                }
            }
            Ok(())
        })?;
    }
}

#[test]
fn debug_info_gets_a_constant_as_metadata() {
    let (mut module, function) = module_with_function();
    module.edit(function, |editor| {
        let entry = editor.append_block();
        let mut build = editor.at_end(entry);
        let (sum, seven) = (build.binary(BinOp::Add, Value::arg(0), Value::arg(1)), build.int(TypeId::I64, 7));
        let record = build.insert(Op::DebugRecord(crate::DebugRecord::Value), TypeId::VOID, &[sum]);
        let ret = build.ret(Some(sum));
        editor.replace(sum.as_inst().unwrap(), seven);
        assert_eq!(editor.body().operands(ret), [seven]);
        assert_eq!(editor.module().meta(editor.body().operands(record)[0].as_meta().unwrap()), Meta::Value(seven));
    });
}

#[test]
fn a_chain_of_replacements_moves_each_use_once() {
    let (mut module, function) = module_with_function();
    module.edit(function, |editor| {
        let (entry, count) = (editor.append_block(), 50_000);
        let mut build = editor.at_end(entry);
        let chain: Vec<Value> =
            core::iter::successors(Some(Value::arg(0)), |&last| Some(build.freeze(last))).take(count).collect();
        let user = build.phi(TypeId::I64, &[]);
        (0..count).for_each(|_| editor.add_incoming(user, chain[count - 1], entry));
        assert!(editor.body().operands.len() < 10 * count, "a growing phi is not copied for each entry");
        editor.replace_all(chain.windows(2).rev().map(|pair| (pair[1].as_inst().unwrap(), pair[0])));
        assert_eq!(editor.uses(Value::arg(0)).filter(|used| user == used.user.into()).count(), count);
    });
}

#[test]
fn an_intrinsic_is_declared_once_and_a_conflict_is_named() {
    let (mut module, function) = module_with_function();
    let trap = module.declare_function("llvm.trap", TypeId::VOID, &[]);
    assert_eq!(module.declare_function("llvm.trap", TypeId::VOID, &[]), trap);
    assert_eq!(module.get_or_declare_function("f", TypeId::I64, &[TypeId::I64; 2]), Ok(function));
    let conflict = module.get_or_declare_function("f", TypeId::VOID, &[]).unwrap_err();
    assert!(alloc::format!("{conflict}").starts_with("cannot declare @f:"));
    assert_eq!(module.globals().len(), 2);
}

/// A function that returns an expression of `depth` levels, each using the one below twice.
fn doubling_expression(depth: usize) -> (Module, GlobalId) {
    let (mut module, function) = module_with_function();
    let name = module.intern_str("g");
    let global = module.add_global(Global::variable(name, TypeId::I8)).into();
    let leaf = module.intern_const(TypeId::I64, Const::Expr(Op::Cast(CastOp::PtrToInt, Flags::empty()), &[global]));
    let double =
        |below, _| module.intern_const(TypeId::I64, Const::Expr(Op::Binary(BinOp::Add, Flags::NSW), &[below; 2]));
    let root = (0..depth).fold(leaf, double);
    module.edit(function, |editor| {
        let entry = editor.append_block();
        editor.at_end(entry).ret(Some(root));
    });
    (module, function)
}

#[test]
fn a_shared_expression_is_expanded_once() {
    let (mut module, function) = doubling_expression(100_000);
    expand_constant_expressions(&mut module, &Limits::default()).unwrap();
    assert_eq!(module.body(function).unwrap().insts().count(), 100_002);
}

#[test]
fn expansion_past_its_limit_changes_nothing() {
    let (mut module, function) = doubling_expression(9);
    let limits = |highest| Limits::default().with(Limit::Expansion, highest);
    assert_eq!(expand_constant_expressions(&mut module, &limits(9)).unwrap_err().limit, Limit::Expansion);
    assert_eq!(module.body(function).unwrap().inst_count(), 1);
    assert_eq!(expand_constant_expressions(&mut module, &limits(10)), Ok(()));
}

#[test]
fn a_constant_that_nothing_uses_is_no_user() {
    let (mut module, function) = doubling_expression(2);
    let global = module.find_global("g").unwrap();
    assert!(GlobalUses::of(&module).has_address_taken(&module, global));
    module.take_body(function);
    assert!(!GlobalUses::of(&module).is_used(global));
}
