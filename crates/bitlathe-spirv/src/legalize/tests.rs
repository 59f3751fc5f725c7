//! Each rewritten operation gives the value that the constant folder computes for the original.

extern crate std;

use std::format;
use std::string::String;
use std::vec::Vec;

use bitlathe_ir::analysis::Branch;
use bitlathe_ir::fold::Folder;
use bitlathe_ir::{Const, GlobalId, Limits, Module, Op, Type, TypeId, Value, text};
use hashbrown::HashMap;

use super::operations::rewrite_operations;

const WIDTHS: [u32; 8] = [1, 3, 24, 33, 64, 65, 100, 128];

/// Runs a function by folding one instruction after another. It knows nothing of memory.
fn run(module: &mut Module, function: GlobalId, arguments: &[Value]) -> Value {
    let (body, mut folder) = (module.body(function).unwrap().clone(), Folder::new(module));
    let mut values: HashMap<Value, Value> = (0..).map(Value::arg).zip(arguments.iter().copied()).collect();
    let (mut previous, mut block) = (body.entry().unwrap(), body.entry().unwrap());
    loop {
        let known = |values: &HashMap<Value, Value>, value| values.get(&value).copied().unwrap_or(value);
        let incoming =
            |phi| (Value::from(phi), known(&values, body.as_phi(phi).unwrap().value_from(previous).unwrap()));
        let incoming: Vec<_> = body.phis(block).map(incoming).collect();
        let skipped = incoming.len();
        values.extend(incoming);
        for inst in body.block_insts(block).skip(skipped) {
            let operands: Vec<Value> = body.operands(inst).iter().map(|&operand| known(&values, operand)).collect();
            let (op, ty) = (body.inst(inst).op, body.inst(inst).ty);
            let defined = body.direct_callee(module, inst).filter(|&callee| !module.is_declaration(callee));
            previous = block;
            match (op, body.as_branch(inst), defined) {
                (Op::Ret, ..) => return operands[0],
                (_, Some(Branch::Always(target)), _) => block = target,
                (_, Some(Branch::Conditional { then, otherwise, .. }), _) => {
                    block = if module.is_zero(operands[0]) { otherwise } else { then };
                }
                (Op::Select(_), ..) if module.as_int(operands[0]).is_some() => {
                    values.insert(inst.into(), operands[if module.is_zero(operands[0]) { 2 } else { 1 }]);
                }
                (.., Some(callee)) => _ = values.insert(inst.into(), run(module, callee, &operands[1..])),
                _ => {
                    // The folder gives no answer where the result is poison.
                    let folded = folder.fold(module, op, ty, &operands);
                    values.insert(inst.into(), folded.unwrap_or_else(|| module.intern_const(ty, Const::Poison)));
                }
            }
        }
    }
}

fn samples(module: &mut Module, bits: u32) -> Vec<Value> {
    let (ty, sign) = (module.intern_type(Type::Int(bits)), 1_u128 << (bits - 1));
    let numbers = [0, 1, u128::from(bits) - 1, u128::MAX, sign, sign - 1, 0x9E37_79B9_7F4A_7C15_F39C_C060_5CED_C835];
    let intern = |number: u128| {
        let words = module.intern_words(&[number as u64, (number >> 64) as u64]);
        module.intern_const(ty, Const::WideInt(words))
    };
    numbers.map(intern).into()
}

/// Checks code that computes `%r` of type `result` from `%a` and `%b`, which are integers of `bits` bits.
fn check(bits: u32, result: &str, code: &str) {
    let function = |name| format!("define {result} @{name}(i{bits} %a, i{bits} %b) {{\n{code}\nret {result} %r\n}}\n");
    let mut module = text::parse((function("original") + &function("rewritten")).as_bytes()).unwrap();
    let [original, rewritten] = ["original", "rewritten"].map(|name| module.find_global(name).unwrap());
    let body = module.take_body(original).unwrap();
    rewrite_operations(&mut module, &Limits::default()).unwrap();
    module.set_body(original, body);
    module.verify().unwrap_or_else(|faults| panic!("{code}: {faults}"));

    let (samples, mut compared) = (samples(&mut module, bits), 0);
    let seconds = if code.contains("%b") { &samples[..] } else { &samples[..1] };
    // A wide division is a loop of 128 rounds, which is slow to fold.
    let step = if module.bodies().count() > 2 { 11 } else { 1 };
    for arguments in samples.iter().flat_map(|&a| seconds.iter().map(move |&b| [a, b])).rev().step_by(step) {
        let wanted = run(&mut module, original, &arguments);
        if module.as_constant(wanted) != Some(Const::Poison) {
            assert_eq!(run(&mut module, rewritten, &arguments), wanted, "{code} on {arguments:?}");
            compared += 1;
        }
    }
    assert!(compared > 0, "{code} is always poison");
}

#[test]
fn arithmetic_and_comparisons_keep_their_values() {
    for bits in WIDTHS {
        for op in ["add", "sub", "mul", "shl", "lshr", "ashr"] {
            check(bits, &format!("i{bits}"), &format!("%r = {op} i{bits} %a, %b"));
        }
        for predicate in ["eq", "ne", "ult", "uge", "slt", "sle", "sgt"] {
            check(bits, "i1", &format!("%r = icmp {predicate} i{bits} %a, %b"));
        }
    }
}

#[test]
fn divisions_keep_their_values() {
    for (bits, op) in
        [(3, "sdiv"), (33, "srem"), (33, "udiv"), (65, "srem"), (100, "sdiv"), (128, "udiv"), (128, "urem")]
    {
        // The divisor ends in the bits 01, so it is not 0 or -1.
        let code = format!("%c = and i{bits} %b, -4\n%d = or i{bits} %c, 1\n%r = {op} i{bits} %a, %d");
        check(bits, &format!("i{bits}"), &code);
    }
}

#[test]
fn conversions_keep_their_values() {
    for from in WIDTHS {
        for to in WIDTHS.into_iter().filter(|&to| to != from) {
            for cast in if to < from { &["trunc"][..] } else { &["zext", "sext"] } {
                check(from, &format!("i{to}"), &format!("%r = {cast} i{from} %a to i{to}"));
            }
        }
        for (sign, float) in [("u", "float"), ("s", "float"), ("u", "double"), ("s", "double"), ("s", "half")] {
            check(from, float, &format!("%r = {sign}itofp i{from} %a to {float}"));
        }
    }
    for (bits, sign, shift) in [(33, "s", "ashr"), (100, "s", "ashr"), (128, "u", "lshr")] {
        let code = format!(
            "%c = {shift} i{bits} %a, 2\n%f = {sign}itofp i{bits} %c to double\n%r = fpto{sign}i double %f to i{bits}"
        );
        check(bits, &format!("i{bits}"), &code);
    }
}

#[test]
fn bit_casts_and_lanes_keep_their_values() {
    let cases = [(4, "<4 x i1>"), (24, "<3 x i8>"), (32, "<1 x i32>"), (66, "<2 x i33>"), (96, "<12 x i8>")];
    for (bits, vector) in cases {
        let lane: String = vector.split(' ').next_back().unwrap().replace('>', "");
        let cast = format!("%v = bitcast i{bits} %a to {vector}\n%at = trunc i{bits} %b to i1\n");
        check(bits, &lane, &format!("{cast}%r = extractelement {vector} %v, i1 %at"));
        let changed = format!("%w = insertelement {vector} %v, {lane} 1, i1 %at\n");
        check(bits, &format!("i{bits}"), &format!("{cast}{changed}%r = bitcast {vector} %w to i{bits}"));
    }
    let wide_lanes = "%u = insertelement <2 x i65> zeroinitializer, i65 %a, i32 0
        %v = insertelement <2 x i65> %u, i65 %b, i32 1
        %w = shufflevector <2 x i65> %v, <2 x i65> %u, <2 x i32> <i32 1, i32 2>
        %p = mul <2 x i65> %v, %w
        %r = extractelement <2 x i65> %p, i32 1";
    check(65, "i65", wide_lanes);
    let many_lanes = "%u = bitcast i128 %a to <32 x i4>
        %v = bitcast i128 %b to <32 x i4>
        %less = icmp slt <32 x i4> %u, %v
        %sum = add <32 x i4> %u, %v
        %w = select <32 x i1> %less, <32 x i4> %sum, <32 x i4> splat (i4 5)
        %r = bitcast <32 x i4> %w to i128";
    check(128, "i128", many_lanes);
}

#[test]
fn an_odd_integer_is_stored_in_pieces_that_cover_only_its_bytes() {
    let source = "define void @f(ptr %p, i56 %a) {\nstore volatile i56 %a, ptr %p, align 8\nret void\n}";
    let mut module = text::parse(source.as_bytes()).unwrap();
    rewrite_operations(&mut module, &Limits::default()).unwrap();
    let (_, body) = module.bodies().next().unwrap();
    let stores = body.insts().filter_map(|inst| body.as_memory_access(inst)).map(|store| {
        let offset = store.pointer.as_inst().map_or(Some(0), |address| module.as_int(body.operands(address)[1]));
        (store.value_type(&module, body), offset.unwrap(), store.access.align.unwrap().bytes(), store.access.volatile)
    });
    assert!(stores.eq([(TypeId::I32, 0, 8, true), (TypeId::I16, 4, 4, true), (TypeId::I8, 6, 2, true)]));
}
