//! The verifier, on the modules in `tests/faults/` and on modules that only edits can break.
//!
//! `;--- NAME [RELEASE]` starts a module, which is of LLVM 22 if it names no release. `; error: TEXT` marks a line that
//! must have a fatal fault with that text, and `; debug: TEXT` one with a fault in debug info. A module must have no
//! other faults.

use std::fs;

use bitlathe::ir::generate::{self, GenerateOptions};
use bitlathe::ir::text::{ParseOptions, parse, parse_with};
use bitlathe::ir::verify::Fault;
use bitlathe::ir::{
    Attr, AttrKind, AttrsId, BinOp, Body, CastOp, Dialect, Flags, GlobalId, InstId, Meta, Module, Node, Op, Pointers,
    Release, Shape, Slot, Type, TypeId, Value,
};
use bitlathe_tests::{corpus, files_under};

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
    let release = header.split_once(' ').map_or(Release::major(22), |(_, release)| release.parse().unwrap());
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
    // Each fault in an instruction must also be found by verifying its function alone.
    for fault in faults.iter().flat_map(|faults| faults.iter()).filter(|fault| fault.inst().is_some()) {
        let alone = module.verify_function(fault.global().unwrap()).err();
        if !alone.iter().flat_map(|faults| faults.iter()).any(|other| other.to_string() == fault.to_string()) {
            problems.push(format!("not found in the function alone: {fault}"));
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

#[test]
fn each_function_of_a_valid_module_is_valid_alone() {
    let read = files_under(&corpus("releases"), "bc")
        .into_iter()
        .map(|path| bitlathe::read(&fs::read(path).unwrap()).unwrap());
    let generated = (0..100).map(|seed| generate::from_seed(seed, &GenerateOptions::default()));
    let mut functions = 0;
    for module in read.chain(generated) {
        module.verify().unwrap();
        functions += module.functions().map(|function| module.verify_function(function).unwrap()).count();
    }
    assert!(functions > 100);
}

#[test]
fn a_function_is_verified_without_its_neighbours() {
    let module =
        parse(b"@g = common global i32 1\ndefine ptr @f() { ret ptr @g }\ndefine i32 @bad() { ret void }").unwrap();
    assert_eq!(module.verify().unwrap_err().len(), 2);
    module.verify_function(module.find_global("f").unwrap()).unwrap();
}

#[test]
fn a_function_that_uses_a_deleted_global_is_not_valid() {
    let mut module =
        parse(b"@g = global i32 1\ndefine ptr @f() { ret ptr getelementptr (i8, ptr @g, i64 1) }").unwrap();
    let (function, variable) = (module.find_global("f").unwrap(), module.find_global("g").unwrap());
    module.delete_globals([variable]);
    assert!(module.verify_function(function).unwrap_err().to_string().contains("@g was deleted"));
}

#[test]
fn faults_name_their_symbol_and_debug_as_one_line() {
    let faults =
        parse("@\"é\" = common global i32 1\n@0 = common global i32 1".as_bytes()).unwrap().verify().unwrap_err();
    assert_eq!(faults.iter().map(Fault::symbol).collect::<Vec<_>>(), [Some("é".as_bytes()), None]);
    assert_eq!(format!("{faults:?}"), "Faults(in @é: a `common` variable must start as zero; and 1 more)");
}

/// A construct's first release, a word of the message, and a module or else the instructions of `@f(ptr %p)`.
const FIRST_RELEASES: &[(u8, &str, &str)] = &[
    (22, "`ptrtoaddr`", "ptrtoaddr ptr %p to i64"),
    (20, "`samesign`", "icmp samesign ult i32 1, 2"),
    (23, "`nnan`", "sitofp nnan i32 1 to float"),
    (23, "`b8`", "load [2 x b8], ptr %p"),
    (23, "`elementwise`", "atomicrmw elementwise fadd ptr %p, <2 x float> undef monotonic"),
    (23, "vector of integers", "atomicrmw add ptr %p, <2 x i32> undef monotonic"),
    (22, "atomic `load`", "load atomic <2 x i32>, ptr %p acquire, align 8"),
    (18, "scalable", "alloca [2 x <vscale x 4 x i32>], align 16"),
    (17, "struct of scalable", "alloca { <vscale x 4 x i32>, <vscale x 4 x i32> }, align 16"),
    (19, "`nuw`", "load i8, ptr getelementptr nuw (i8, ptr @f, i64 1)"),
    (19, "`range`", "call range(i32 0, 4) i32 %p()"),
    (20, "fast-math", "call fast { float, float } %p()"),
    (17, "!range", "load <2 x i32>, ptr %p, !range !{i32 0, i32 4}"),
    (23, "!fpmath", "call [2 x float] %p(), !fpmath !{float 2.5}"),
    (22, "@llvm.lifetime.start", "%slot = alloca i8\n call void @llvm.lifetime.start.p0(ptr %slot)"),
    (23, "`noipa`", "declare void @f() noipa"),
    (19, "frame-pointer", "declare void @f() \"frame-pointer\"=\"reserved\""),
    (23, "`prefalign`", "declare void @f() prefalign(8)"),
    (18, "`code_model`", "@g = global i8 0, code_model \"large\""),
    (23, "`module asm`", "module asm(target_cpu: \"x\") \"nop\""),
    (15, "module flag", "!llvm.module.flags = !{!0}\n!0 = !{i32 8, !\"least\", i32 1}"),
    (23, "DIBasicType", "!kept = !{!0}\n!0 = !DIBasicType(name: \"int\", line: 3)"),
];

#[test]
fn a_module_holds_nothing_newer_than_its_release() {
    for &(first, word, text) in FIRST_RELEASES {
        let is_module = ["declare", "@", "!", "module"].iter().any(|start| text.starts_with(start));
        let text = if is_module { text.into() } else { format!("define void @f(ptr %p) {{\n {text}\n ret void\n }}") };
        let mut module = parse_with(text.as_bytes(), &ParseOptions::new().release(Release::major(first))).unwrap();
        module.verify().unwrap_or_else(|faults| panic!("{text}: {faults}"));

        module.set_dialect(Dialect::new(Release::major(first - 1)).with_pointers(Pointers::Opaque));
        let alone = module.find_global("f").map(|function| module.verify_function(function));
        for verdict in [module.verify()].into_iter().chain(alone) {
            let faults = verdict.expect_err(&text);
            let message = faults.iter().next().unwrap().message();
            let releases = format!("needs LLVM {first} or later, but the module is for LLVM {}", first - 1);
            assert!(message.contains(word) && message.ends_with(&releases) && !faults.only_debug_info(), "{message}");
        }

        // The input may have been of any release from the inferred one on.
        module.header_mut().release_is_inferred = true;
        module.verify().unwrap_or_else(|faults| panic!("{text}: {faults}"));
    }
}

#[test]
fn what_is_too_new_but_unused_is_no_fault() {
    let mut module = parse(VALID.as_bytes()).unwrap();
    let byte = module.intern_type(Type::Byte(8));
    module.zero(byte);
    module.verify().unwrap();
}

#[test]
fn an_intrinsic_that_was_declared_twice_is_a_fault() {
    let mut module = parse(b"declare void @llvm.trap()\ndeclare i32 @llvm.smax.i32.1(i32, i32)").unwrap();
    module.verify().unwrap();
    let second = module.add_global(*module.global(module.find_global("llvm.trap").unwrap()));
    assert_eq!(module.global_name(second), b"llvm.trap.1");
    assert!(module.verify().unwrap_err().to_string().contains("second declaration of llvm.trap"));
}
