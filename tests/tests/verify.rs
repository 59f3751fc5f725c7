//! The verifier, on the modules in `tests/faults/` and on modules that only edits can break.
//!
//! `;--- NAME [RELEASE]` starts a module. `; error: TEXT` marks a line that must have a fatal fault with that text, and
//! `; debug: TEXT` one with a fault in debug info. A module must have no other faults.

use std::fs;

use bitlathe::ir::text::{ParseOptions, parse, parse_with};
use bitlathe::ir::verify::Fault;
use bitlathe::ir::{
    Attr, AttrKind, AttrsId, BinOp, Body, CastOp, Dialect, Flags, GlobalId, InstId, Meta, Module, Node, Op, Release,
    Shape, Slot, TypeId, Value,
};

/// The line of `text` that holds the fault's instruction or global. It takes one instruction a line, indented.
fn line_of(fault: &Fault, module: &Module, text: &str) -> Option<usize> {
    let global = fault.global()?;
    let name = format!("@{}", str::from_utf8(module.global_name(global)).ok()?);
    let defines = |line: &str| {
        line.starts_with(&format!("{name} =")) || (line.starts_with('d') && line.contains(&format!("{name}(")))
    };
    let mut lines = text.lines().enumerate().skip_while(|(_, line)| !defines(line));
    let found = match fault.inst() {
        Some(inst) => lines
            .filter(|(_, line)| line.starts_with(' '))
            .nth(module.body(global)?.insts().position(|other| other == inst)?),
        None => lines.next(),
    };
    found.map(|(number, _)| number)
}

fn mismatches(header: &str, text: &str) -> Vec<String> {
    let release = header.split_once(' ').map_or(Release::NEWEST, |(_, release)| release.parse().unwrap());
    let module = match parse_with(text.as_bytes(), &ParseOptions::new().release(release)) {
        Ok(module) => module,
        Err(error) => return vec![error.to_string()],
    };
    let faults = module.verify().err();
    let mut unexpected: Vec<&Fault> = faults.iter().flat_map(|faults| faults.iter()).collect();
    let mut problems = Vec::new();
    for (number, line) in text.lines().enumerate() {
        let markers = [("; error: ", false), ("; debug: ", true)];
        let Some((wanted, is_debug_info)) =
            markers.iter().find_map(|&(marker, debug)| Some((line.split_once(marker)?.1, debug)))
        else {
            continue;
        };
        // Nodes are renumbered, so a fault in one is matched by its text alone.
        let is_here =
            |fault: &Fault| line.starts_with('!') || line_of(fault, &module, text).is_none_or(|at| at == number);
        let matches = |fault: &&Fault| {
            fault.is_debug_info() == is_debug_info && fault.to_string().contains(wanted) && is_here(fault)
        };
        match unexpected.iter().position(matches) {
            Some(index) => _ = unexpected.remove(index),
            None => problems.push(format!("missing: {line}")),
        }
    }
    problems.extend(unexpected.iter().map(|fault| format!("unexpected: {fault}")));
    problems
}

#[test]
fn faults_are_on_the_marked_lines() {
    let (mut modules, mut problems) = (0, Vec::new());
    for entry in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/faults")).unwrap() {
        for part in fs::read_to_string(entry.unwrap().path()).unwrap().split(";--- ").skip(1) {
            let (header, text) = part.split_once('\n').unwrap();
            problems.extend(mismatches(header.trim_end(), text).iter().map(|problem| format!("{header}: {problem}")));
            modules += 1;
        }
    }
    assert!(modules > 0 && problems.is_empty(), "{}", problems.join("\n"));
}

const VALID: &str = "
    @g = global i32 0
    declare i32 @callee(i32)
    define i32 @f(i32 %n, float %x, ptr %p) {
      %sum = add i32 %n, 1
      %wide = zext i32 %sum to i64
      %field = getelementptr { i32, i32 }, ptr %p, i64 %wide, i32 1
      %loaded = load i32, ptr @g
      %result = call i32 @callee(i32 %loaded)
      switch i32 %result, label %done [ i32 1, label %done
                                        i32 2, label %done ]
    done:
      ret i32 %result
    }";

/// The first message after an edit of `VALID`, whose instructions the edit gets in order.
fn message_after(edit: impl FnOnce(&mut Body, &[InstId])) -> String {
    let mut module = parse(VALID.as_bytes()).unwrap();
    module.verify().unwrap();
    let function: GlobalId = module.find_global("f").unwrap();
    let body = module.body_mut(function).unwrap();
    let insts: Vec<InstId> = body.insts().collect();
    edit(body, &insts);
    module.verify().unwrap_err().iter().next().unwrap().message().into()
}

#[test]
fn operands_of_the_wrong_type_are_found() {
    let (n, x) = (Value::arg(0), Value::arg(1));
    for (inst, position, operand, wanted) in [
        (0, 1, x, "the second operand has type float, not i32"),
        (1, 0, x, "`zext` cannot turn float into i64"),
        (2, 0, n, "the base has type i32, not a pointer type"),
        (2, 2, n, "the indices name no member of { i32, i32 }"),
        (3, 0, n, "the address has type i32, not a pointer type"),
        (4, 1, x, "an argument has type float, not i32"),
        (5, 0, x, "`switch` does not work on float"),
        (5, 1, n, "a target is not a block"),
        (5, 2, n, "a case is not a plain integer"),
        (6, 0, x, "the returned value has type float, not i32"),
        (6, 0, Value::arg(7), "there is no argument 7"),
    ] {
        assert_eq!(message_after(|body, insts| body.operands_mut(insts[inst])[position] = operand), wanted);
    }
}

#[test]
fn careless_edits_are_found() {
    type Edit = fn(&mut Body, &[InstId]);
    let edits: [(Edit, &str); 9] = [
        (|body, insts| body.erase(insts[0]), "it uses an instruction that is in no block"),
        (|body, insts| body.erase(insts[5]), "the block does not end in a terminator"),
        (|body, insts| body.erase(insts[6]), "a block is empty"),
        (|body, insts| body.place_before(insts[6], insts[5]), "a terminator stands in the middle of a block"),
        (
            |body, insts| body.erase_block(body.block_of(insts[6]).unwrap()),
            "a block that it names is not in the function",
        ),
        (|body, insts| body.set_operands(insts[0], &[]), "`add` has the wrong number or kind of operands"),
        (
            |body, insts| body.inst_mut(insts[0]).op = Op::Binary(BinOp::FAdd, Flags::empty()),
            "`fadd` does not work on i32",
        ),
        (
            |body, insts| body.inst_mut(insts[1]).op = Op::Cast(CastOp::BitCast, Flags::empty()),
            "`bitcast` cannot turn i32 into i64",
        ),
        (|body, insts| body.operands_mut(insts[5]).copy_within(2..3, 4), "the case `i32 1` is repeated"),
    ];
    for (edit, wanted) in edits {
        assert_eq!(message_after(edit), wanted);
    }
}

#[test]
fn a_typed_pointer_must_point_to_what_is_loaded() {
    let mut module = parse(b"define void @f(i32* %p) {\n %v = load i32, i32* %p\n ret void\n }").unwrap();
    let body = module.body_mut(module.find_global("f").unwrap()).unwrap();
    let load = body.insts().next().unwrap();
    body.inst_mut(load).ty = TypeId::I64;
    assert_eq!(module.verify().unwrap_err().iter().next().unwrap().message(), "i32* does not point to i64");
}

#[test]
fn the_list_is_bounded_and_keeps_fatal_faults_apart() {
    let text: String = (0..1500).map(|index| format!("@g{index} = common global i32 1\n")).collect();
    let faults = parse(text.as_bytes()).unwrap().verify().unwrap_err();
    assert_eq!((faults.len(), faults.iter().len(), faults.only_debug_info()), (1500, 1000, false));
    assert!(faults.to_string().ends_with("in @g999: a `common` variable must start as zero\nand 500 more"));
}

#[test]
fn scopes_in_a_cycle_are_a_fault_of_debug_info() {
    let text = br#"
        define void @f() {
          ret void, !dbg !DILocation(line: 1, scope: !1)
        }
        !llvm.module.flags = !{!0}
        !0 = !{i32 2, !"Debug Info Version", i32 3}
        !1 = distinct !DILexicalBlock(scope: !2)
        !2 = distinct !DILexicalBlock(scope: !1)"#;
    let faults = parse(text).unwrap().verify().unwrap_err();
    assert!(faults.only_debug_info());
    assert_eq!(faults.iter().map(Fault::message).collect::<Vec<_>>(), ["scopes or inlined calls form a cycle"]);
}

#[test]
fn a_layout_that_llvms_reader_refuses_is_a_fault() {
    for (shape, words) in [(Shape::FILE, &[0, 0, 0, 0][..]), (Shape::SUBRANGE, &[12, 0, 0, 0, 0])] {
        let mut module = Module::new(Dialect::default());
        let (name, node) = (module.intern_str("kept"), module.add_meta(Meta::Node(Node::new(shape, false, words))));
        module.named_metadata_mut(name).push(node);
        assert!(module.verify().unwrap_err().to_string().contains("no release has this layout"));
    }
}

#[test]
fn an_intrinsic_cannot_make_llvm_allocate_billions_of_slots() {
    let mut module = parse(b"declare void @llvm.trap()").unwrap();
    let attrs = module.with_attrs(AttrsId::EMPTY, Slot::Param(1 << 31), &[Attr::Flag(AttrKind::NOUNWIND)]);
    module.global_mut(module.find_global("llvm.trap").unwrap()).attrs = attrs;
    assert!(module.verify().unwrap_err().to_string().contains("attributes follow the last parameter"));
}
