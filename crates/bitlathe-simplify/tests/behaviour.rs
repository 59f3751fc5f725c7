//! Random functions with tangled control flow must report the same values after any list of passes.
//!
//! Compilers seldom produce such graphs: `switch`es with repeated targets, loops with several entries, chains of empty
//! blocks and unreachable code. A small interpreter runs each function before and after.

use std::collections::HashMap;

use bitlathe_ir::analysis::Branch;
use bitlathe_ir::fold::Folder;
use bitlathe_ir::{Inst, Limits, Module, Op, Value, text};
use bitlathe_passes::EntryPoints;
use bitlathe_simplify as passes;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

const BLOCKS: usize = 9;
const VARIABLES: usize = 3;

/// The interpreter stops a function that loops after this many blocks.
const MAX_BLOCKS_RUN: usize = 60;

/// A variable's contents, the argument, or one of the numbers that identities are about. `#` stands for a fresh name.
fn operand(name: &'static str) -> impl Strategy<Value = String> {
    prop_oneof![
        3 => (0..VARIABLES).prop_map(move |variable| format!("%{name}# = load i8, ptr %v{variable}\n")),
        2 => select(&["%x", "0", "1", "-1", "2", "15"][..]).prop_map(move |value| format!("%{name}# = bitcast i8 {value} to i8\n")),
    ]
}

/// Code that leaves a truth value in `%c#`.
fn condition() -> impl Strategy<Value = String> {
    let test = select(&["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"][..]);
    let cast = || select(&["zext", "sext"][..]);
    (operand("l"), operand("r"), test, proptest::option::of((cast(), cast()))).prop_map(|(left, right, test, casts)| {
        match casts {
            None => format!("{left}{right}%c# = icmp {test} i8 %l#, %r#\n"),
            Some((first, second)) => format!(
                "{left}{right}%n# = trunc i8 %l# to i2\n%wl# = {first} i2 %n# to i16\n%wr# = {second} i8 %r# to i16\n\
             %c# = icmp {test} i16 %wl#, %wr#\n"
            ),
        }
    })
}

fn statement() -> impl Strategy<Value = String> {
    let op = select(&["add", "sub", "mul", "and", "or", "xor"][..]);
    let value = prop_oneof![
        operand("s"),
        (operand("a"), op, operand("b")).prop_map(|(a, op, b)| format!("{a}{b}%s# = {op} i8 %a#, %b#\n")),
        (condition(), operand("a"), operand("b"))
            .prop_map(|(c, a, b)| format!("{c}{a}{b}%s# = select i1 %c#, i8 %a#, i8 %b#\n")),
        (condition(), select(&["zext", "sext"][..])).prop_map(|(c, cast)| format!("{c}%s# = {cast} i1 %c# to i8\n")),
    ];
    (value, 0..=VARIABLES).prop_map(|(value, target)| match target {
        VARIABLES => format!("{value}call void @report(i8 %s#)\n"),
        _ => format!("{value}store i8 %s#, ptr %v{target}\n"),
    })
}

fn terminator() -> impl Strategy<Value = String> {
    let target = || (0..=BLOCKS).prop_map(|block| format!("label %b{block}"));
    prop_oneof![
        target().prop_map(|target| format!("br {target}\n")),
        (condition(), target(), target())
            .prop_map(|(c, then, otherwise)| format!("{c}br i1 %c#, {then}, {otherwise}\n")),
        (operand("s"), [target(), target(), target()])
            .prop_map(|(s, [default, zero, one])| format!("{s}switch i8 %s#, {default} [i8 0, {zero}  i8 1, {one}]\n")),
    ]
}

fn module_text() -> impl Strategy<Value = String> {
    vec((vec(statement(), 0..3), terminator()), BLOCKS).prop_map(|blocks| {
        let mut text = String::from("declare void @report(i8)\ndefine void @f(i8 %x) {\n");
        (0..VARIABLES).for_each(|index| text += &format!("%v{index} = alloca i8\nstore i8 {index}, ptr %v{index}\n"));
        text += "br label %b0\n";
        for (block, (statements, terminator)) in blocks.into_iter().enumerate() {
            text += &format!("b{block}:\n");
            for (index, code) in statements.into_iter().chain([terminator]).enumerate() {
                text += &code.replace('#', &format!(".{block}.{index}"));
            }
        }
        text += &format!("b{BLOCKS}:\n");
        (0..VARIABLES).for_each(|index| {
            text += &format!("%e{index} = load i8, ptr %v{index}\ncall void @report(i8 %e{index})\n")
        });
        text + "ret void\n}\n"
    })
}

/// The values that `@f` reports for an argument, and then `None` if it returns.
fn interpret(module: &Module, argument: u64) -> Vec<Option<u64>> {
    let (mut module, mut folder) = (module.clone(), Folder::new(module));
    let body = module.take_body(module.find_global("f").unwrap()).unwrap();
    let mut values = HashMap::from([(Value::arg(0), module.int(bitlathe_ir::TypeId::I8, argument))]);
    let (mut memory, mut reported) = (HashMap::new(), Vec::new());
    let (mut previous, mut block) = (None, body.entry().unwrap());
    let read = |values: &HashMap<Value, Value>, value: Value| values.get(&value).copied().unwrap_or(value);
    for _ in 0..MAX_BLOCKS_RUN {
        let incoming = |phi| read(&values, body.as_phi(phi).unwrap().value_from(previous.unwrap()).unwrap());
        let entered: Vec<_> = body.phis(block).map(|phi| (Value::from(phi), incoming(phi))).collect();
        values.extend(entered);
        previous = Some(block);
        for inst in body.block_insts(block) {
            let Inst { op, ty, .. } = *body.inst(inst);
            let operands: Vec<Value> = body.operands(inst).iter().map(|&operand| read(&values, operand)).collect();
            match (op, body.as_branch(inst)) {
                (Op::Phi(_) | Op::Alloca(_), _) => {}
                (Op::Store(_), _) => _ = memory.insert(operands[1], operands[0]),
                (Op::Load(_), _) => _ = values.insert(inst.into(), memory[&operands[0]]),
                (Op::Call(_), _) => reported.push(Some(module.as_int(operands[1]).unwrap())),
                (Op::Ret, _) => return [reported, vec![None]].concat(),
                (Op::Switch, _) => block = body.as_switch(inst).unwrap().target_for(operands[0]),
                (_, Some(Branch::Always(target))) => block = target,
                (_, Some(Branch::Conditional { then, otherwise, .. })) => {
                    block = if module.as_int(operands[0]).unwrap() == 1 { then } else { otherwise }
                }
                _ => _ = values.insert(inst.into(), folder.fold(&mut module, op, ty, &operands).unwrap()),
            }
        }
    }
    reported
}

const PASSES: [fn(&mut Module); 6] = [
    |module| passes::promote_allocas(module, &Limits::default()).unwrap(),
    passes::propagate_constants,
    passes::simplify_instructions,
    passes::simplify_cfg,
    passes::eliminate_dead_code,
    |module| passes::simplify(module, &EntryPoints::new(), &Limits::default()).unwrap(),
];

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn any_list_of_passes_keeps_what_a_function_reports(text in module_text(), list in vec(0..PASSES.len(), 1..8)) {
        let mut module = text::parse(text.as_bytes()).unwrap();
        let want = [0, 1, 200].map(|argument| (argument, interpret(&module, argument)));
        for pass in list {
            PASSES[pass](&mut module);
            prop_assert!(module.verify().is_ok(), "{}", module);
        }
        for (argument, want) in want {
            // No pass adds a block to a path, so the simplified function gets at least as far.
            prop_assert!(interpret(&module, argument).starts_with(&want), "{}", module);
        }
    }

    #[test]
    fn simplifying_leaves_nothing_for_any_pass_to_do(text in module_text()) {
        let mut module = text::parse(text.as_bytes()).unwrap();
        passes::simplify(&mut module, &EntryPoints::new(), &Limits::default()).unwrap();
        let simplified = module.to_string();
        prop_assert!(!simplified.contains("alloca"));
        PASSES.iter().for_each(|pass| pass(&mut module));
        prop_assert_eq!(module.to_string(), simplified);
    }
}
