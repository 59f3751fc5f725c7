//! Seeded properties of the pass toolkit: a generated module of any dialect still verifies after any edit or copy.

use bitlathe::Module;
use bitlathe::ir::analysis::{Branch, ControlFlowGraph, DominatorTree};
use bitlathe::ir::edit::{AddressedBlocks, Editor};
use bitlathe::ir::generate::{GenerateOptions, from_seed};
use bitlathe::ir::{BlockId, Const, Feature, GlobalId, InstId, Op, TypeId, Value, text};
use bitlathe::passes::EntryPoints;

/// `SEEDS=100000 cargo test` tries more.
fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("SEEDS").map_or(100, |count| count.parse().expect("SEEDS is a number"))
}

fn generated(seed: u64) -> (Module, Vec<GlobalId>) {
    let module = from_seed(seed, &GenerateOptions::default());
    let definitions = module.bodies().map(|(function, _)| function).collect();
    (module, definitions)
}

fn assert_valid(module: &Module, case: &str) {
    module.verify().unwrap_or_else(|faults| panic!("{case}: {faults}"));
    let written = bitlathe::write(module).unwrap_or_else(|error| panic!("{case}: {error}"));
    let read = bitlathe::read(&written).unwrap_or_else(|error| panic!("{case}: {error}"));
    read.verify().unwrap_or_else(|faults| panic!("{case}, read back: {faults}"));
}

/// The instructions before which a block may be split.
fn split_points(editor: &Editor<'_>) -> Vec<InstId> {
    let body = editor.body();
    let from = |first| std::iter::successors(first, |&inst| body.next_inst(inst));
    body.blocks().flat_map(|block| from(body.first_insertion_point(block))).collect()
}

/// An edit at `inst`, which says whether it changed anything.
type Edit = fn(&mut Editor<'_>, InstId, BlockId) -> bool;

const EDITS: &[(&str, Edit)] = &[
    ("split", |editor, inst, _| {
        let tail = editor.split_block(inst);
        assert_eq!(editor.body().first_inst(tail), Some(inst));
        true
    }),
    ("merge", |editor, _, block| editor.merge_into_predecessor(block, &AddressedBlocks::of(editor.module())).is_some()),
    ("if-then", |editor, inst, _| {
        let condition = editor.module_mut().int(TypeId::I1, 1);
        editor.insert_if_then(condition, inst);
        true
    }),
    ("if-then-else", |editor, inst, _| {
        let condition = editor.module_mut().int(TypeId::I1, 0);
        editor.insert_if_then_else(condition, inst);
        true
    }),
    ("remove edges", |editor, _, block| {
        let Some(target) = editor.body().successors(block).next_back() else { return false };
        let removed = editor.remove_edges(block, target);
        assert_eq!(editor.predecessors(target).any(|source| source == block), !removed);
        removed
    }),
    ("replace with a branch", |editor, _, block| {
        let is_branch = |last| matches!(editor.body().inst(last).op, Op::Br | Op::Switch);
        let target =
            editor.body().successors(block).next().filter(|_| editor.body().terminator(block).is_some_and(is_branch));
        target.map(|target| editor.replace_with_branch(block, target)).is_some()
    }),
    ("bypass an empty block", |editor, _, block| {
        let body = editor.body();
        let Some(Branch::Always(target)) = body.first_inst(block).and_then(|first| body.as_branch(first)) else {
            return false;
        };
        let is_plain = |source| {
            body.terminator(source).is_some_and(|last| !matches!(body.inst(last).op, Op::Call(_) | Op::IndirectBr))
        };
        let source = editor
            .predecessors(block)
            .find(|&source| is_plain(source) && body.successors(source).all(|other| other != target));
        source
            .map(|source| {
                editor.redirect_edges(source, block, target, |editor, phi| editor.incoming_value(phi, block).unwrap())
            })
            .is_some()
    }),
    ("end a block early", |editor, inst, _| {
        editor.replace_with_unreachable(inst);
        true
    }),
];

#[test]
fn a_module_verifies_after_any_edits_of_control_flow() {
    let mut changes = [0; EDITS.len()];
    for seed in seeds() {
        let (mut module, definitions) = generated(seed);
        let mut state = seed;
        let mut choose = |count: usize| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (state >> 33) as usize % count
        };
        for step in 0..30 {
            let (function, kind) = (definitions[choose(definitions.len())], choose(EDITS.len()));
            changes[kind] += u64::from(module.edit(function, |editor| {
                let points = split_points(editor);
                let inst = points[choose(points.len())];
                EDITS[kind].1(editor, inst, editor.body().block_of(inst).unwrap())
            }));
            let case = format!("seed {seed}, step {step}, {}", EDITS[kind].0);
            module.verify_function(function).unwrap_or_else(|faults| panic!("{case}: {faults}"));
        }
        assert_valid(&module, &format!("seed {seed}"));
    }
    for ((name, _), changes) in EDITS.iter().zip(changes) {
        assert!(changes * 20 > seeds().end, "the generator rarely allows \"{name}\": {changes} times");
    }
}

#[test]
fn merging_undoes_splitting() {
    for seed in seeds() {
        let (mut module, definitions) = generated(seed);
        let before = bitlathe::write(&module).unwrap();
        for function in definitions {
            module.edit(function, |editor| {
                let tails: Vec<_> =
                    split_points(editor).into_iter().rev().map(|inst| editor.split_block(inst)).collect();
                for tail in tails.into_iter().rev() {
                    editor.merge_into_predecessor(tail, &AddressedBlocks::default()).unwrap();
                }
            });
        }
        assert!(bitlathe::write(&module).unwrap() == before, "seed {seed}");
    }
}

#[test]
fn a_module_verifies_after_cloning_with_any_signature() {
    for seed in seeds() {
        let (mut module, definitions) = generated(seed);
        for function in definitions {
            let signature = module.global(function).value_type();
            let same = module.clone_function(function, "same", signature, |_, position| Value::arg(position));
            let size = |function| module.body(function).unwrap().insts().count();
            assert_eq!(size(same), size(function), "seed {seed}");

            // The parameters are reversed, the first becomes a constant, and the result is dropped.
            let params = module.signature(signature).unwrap().params.to_vec();
            let reversed: Vec<TypeId> = params.iter().skip(1).rev().copied().collect();
            let signature = module.function_type(TypeId::VOID, &reversed);
            module.clone_function(function, "other", signature, |build, position| match position {
                0 => build.module_mut().intern_const(params[0], Const::Undef),
                _ => Value::arg(reversed.len() as u32 - position),
            });
            if module.dialect().has(Feature::DebugNodes) {
                let subprogram = |function| module.subprogram_of(function).map(|found| found.metadata().id());
                assert_eq!(subprogram(same).is_some(), subprogram(function).is_some(), "seed {seed}");
                assert!(subprogram(same).is_none() || subprogram(same) != subprogram(function), "seed {seed}");
            }
        }
        assert_valid(&module, &format!("seed {seed}"));
    }
}

#[test]
fn a_module_verifies_after_inlining() {
    use bitlathe::simplify::{InlineMode, inline};

    let mut changes = 0;
    for (seed, mode) in seeds().flat_map(|seed| [(seed, InlineMode::Small), (seed, InlineMode::All)]) {
        let (mut module, _) = generated(seed);
        let before = bitlathe::write(&module).unwrap();
        let outcome = inline(&mut module, mode, &EntryPoints::new(), &bitlathe::Limits::default());
        assert!(outcome.err().is_none_or(|error| error.message().contains("recursion")), "seed {seed}");
        assert_valid(&module, &format!("seed {seed}, {mode:?}"));
        changes += u64::from(bitlathe::write(&module).unwrap() != before);
    }
    assert!(changes * 5 > seeds().end, "the generator rarely gives the inliner anything to do: {changes} times");
}

#[test]
fn every_definition_dominates_its_uses() {
    for seed in seeds() {
        let (module, _) = generated(seed);
        for (_, body) in module.bodies() {
            let tree = DominatorTree::of(&ControlFlowGraph::of(body));
            let users = body.insts().filter(|&user| body.as_phi(user).is_none() && !body.is_debug_inst(&module, user));
            for user in users.filter(|&user| tree.is_reachable(body.block_of(user).unwrap())) {
                for definition in body.operands(user).iter().filter_map(|operand| operand.as_inst()) {
                    assert!(tree.inst_dominates(body, definition, user), "seed {seed}");
                    assert!(!tree.inst_dominates(body, user, definition), "seed {seed}");
                }
            }
        }
    }
}

#[test]
fn a_clone_jumps_to_its_own_blocks() {
    let mut module = text::parse(
        b"define void @f(i32 %n) {
          entry:
            %target = extractvalue [1 x ptr] [ptr blockaddress(@f, %next)], 0
            indirectbr ptr %target, [label %next]
          next:
            ret void
          }",
    )
    .unwrap();
    let function = module.find_global("f").unwrap();
    module.clone_function(function, "g", module.global(function).value_type(), |_, position| Value::arg(position));
    assert_valid(&module, "the clone");
    let printed = text::print(&module).unwrap();
    assert!(printed.contains("blockaddress(@f, %next)") && printed.contains("blockaddress(@g, %next)"), "{printed}");
}

#[test]
fn only_instructions_without_effects_are_removable() {
    let module = text::parse(
        b"declare i32 @pure() nounwind willreturn memory(none)
          declare i32 @reads() nounwind willreturn memory(read)
          declare i32 @may_spin() nounwind memory(none)
          declare i32 @may_throw() willreturn memory(none)
          declare i32 @writes() nounwind willreturn memory(argmem: write)
          define void @f(ptr %p, i32 %n) {
            %yes.1 = call i32 @pure()
            %yes.2 = call i32 @reads()
            %yes.3 = load i32, ptr %p
            %yes.4 = sdiv i32 1, %n
            %yes.5 = alloca i32
            %no.1 = call i32 @may_spin()
            %no.2 = call i32 @may_throw()
            %no.3 = call i32 @writes()
            %no.4 = call i32 @pure() [ \"deopt\"() ]
            %no.5 = load volatile i32, ptr %p
            %no.6 = load atomic i32, ptr %p unordered, align 4
            %no.7 = call i32 asm sideeffect \"\", \"=r\"() nounwind willreturn memory(none)
            ret void
          }",
    )
    .unwrap();
    let (_, body) = module.bodies().next().unwrap();
    for inst in body.insts() {
        let name = module.str(body.name(inst.into()));
        assert_eq!(body.is_removable_when_unused(&module, inst), name.starts_with(b"yes"), "{}", name.escape_ascii());
    }
}
