//! The expansions that only compute, on values at the edges and on seeded ones.

use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use bitlathe_ir::fold::Folder;
use bitlathe_ir::{Call, Const, Op, TypeId, Value};

use super::machine::Machine;

const ROUNDS: usize = 150;

struct SeededBits(u128);

impl SeededBits {
    fn any(&mut self) -> u128 {
        self.0 = self.0.wrapping_mul(0x2360_ed05_1fc6_5da4_4385_df64_9fcc_f645).wrapping_add(1);
        self.0 ^ self.0 >> 64
    }

    fn below(&mut self, end: u32) -> u32 {
        (self.any() % u128::from(end)) as u32
    }

    fn int(&mut self, bits: u32) -> u128 {
        let power = 1u128 << [0, bits / 2, bits - 1, self.below(bits)][self.below(4) as usize];
        let magnitude = [power - 1, power, power + 1, self.any() % power][self.below(4) as usize];
        (if self.below(3) == 0 { magnitude.wrapping_neg() } else { magnitude }) & u128::MAX >> (128 - bits)
    }

    /// Often a zero, a denormal, an infinity, a NaN, or a number with a short fraction.
    fn float(&mut self, bits: u32) -> u128 {
        let shift = [(16, 10), (32, 23), (64, 52), (80, 63), (128, 112)].iter().find(|row| row.0 == bits).unwrap().1;
        let bias = (1 << (bits - shift - 2 - u32::from(bits == 80))) - 1;
        let near_one = (bias - 2 + self.below(shift + 4)).min(2 * bias);
        let choices = [0, 1, 2 * bias + 1, 2 * bias, bias - 1, bias, near_one, near_one, self.below(2 * bias)];
        let exponent = u128::from(choices[self.below(9) as usize]);
        let exponent = if bits == 80 { exponent << 1 | u128::from(exponent != 0) } else { exponent };
        let fraction = if self.below(4) == 0 { 0 } else { self.int(shift) };
        (self.any() & 1) << (bits - 1) | exponent << shift | fraction
    }

    fn constant(&mut self, machine: &mut Machine, ty: TypeId) -> Value {
        if let Some((element, len)) = machine.module.sequence(ty) {
            let lanes: Vec<Value> = (0..len).map(|_| self.constant(machine, element)).collect();
            return machine.module.intern_const(ty, Const::Aggregate(&lanes));
        }
        let bits = match machine.module.float_kind(ty) {
            Some(kind) => self.float(kind.bits()),
            None => self.int(machine.module.int_bits(ty).unwrap()),
        };
        machine.number(ty, bits)
    }
}

/// A function that makes one call. An argument is a type, for a parameter, or ends in a number.
fn calling(result: &str, name: &str, args: &[&str]) -> String {
    let is_fixed = |arg: &str| arg.rsplit_once(' ').is_some_and(|(_, last)| last.parse::<i64>().is_ok());
    let named = |(number, &arg): (usize, &&str)| if is_fixed(arg) { arg.into() } else { format!("{arg} %a{number}") };
    let args: Vec<String> = args.iter().enumerate().map(named).collect();
    let params: Vec<&str> = args.iter().map(String::as_str).filter(|arg| arg.contains('%')).collect();
    let (params, args) = (params.join(", "), args.join(", "));
    format!("define {result} @f({params}) {{ %r = call {result} @llvm.{name}({args})  ret {result} %r }}")
}

/// Compares with the folder wherever that has an answer. `fixed` are the constant arguments after the others.
fn agrees_with_folder(result: &str, name: &str, args: &[&str], fixed: &[(TypeId, u64)]) {
    let spelled: Vec<String> =
        (fixed.iter()).map(|&(ty, value)| format!("{} {value}", if ty == TypeId::I1 { "i1" } else { "i32" })).collect();
    let all: Vec<&str> = args.iter().copied().chain(spelled.iter().map(String::as_str)).collect();
    let mut machine = Machine::new(&calling(result, name, &all));
    let (mut seeded, mut folder, mut compared) = (SeededBits(7), Folder::new(&machine.module), 0);
    let callee = machine.module.declare_function(format!("llvm.{name}"), TypeId::VOID, &[]);
    for _ in 0..ROUNDS {
        let values: Vec<Value> =
            machine.param_types().into_iter().map(|ty| seeded.constant(&mut machine, ty)).collect();
        let (got, module) = (machine.run(&values).unwrap(), &mut machine.module);
        let mut operands = [&[callee.into()], &values[..]].concat();
        operands.extend(fixed.iter().map(|&(ty, value)| module.int(ty, value)));
        let (call, ty) = (Op::Call(Call::new(TypeId::VOID)), module.type_of(got));
        if let Some(want) = folder.fold(module, call, ty, &operands) {
            let show = |value| module.as_constant(value);
            let shown: Vec<_> = values.iter().copied().map(show).collect();
            assert!(got == want, "{name} {args:?} of {shown:x?} gives {:x?}, not {:x?}", show(got), show(want));
            compared += 1;
        }
    }
    assert!(compared > ROUNDS / 3, "{name} {args:?} was compared only {compared} times");
}

#[test]
fn integer_intrinsics_agree_with_the_folder_in_every_width() {
    for (ty, flag) in ["i1", "i2", "i8", "i24", "i32", "i33", "i64", "i65", "i128"]
        .map(|ty| (ty, "i1"))
        .into_iter()
        .chain([("<3 x i16>", "<3 x i1>"), ("<2 x i33>", "<2 x i1>")])
    {
        for name in ["smax", "smin", "umax", "umin", "sadd.sat", "uadd.sat", "ssub.sat", "usub.sat"] {
            agrees_with_folder(ty, name, &[ty, ty], &[]);
        }
        for name in ["sadd", "uadd", "ssub", "usub", "smul", "umul"] {
            agrees_with_folder(&format!("{{ {ty}, {flag} }}"), &format!("{name}.with.overflow"), &[ty, ty], &[]);
        }
        for name in ["scmp", "ucmp"] {
            agrees_with_folder(&flag.replace("i1", "i2"), name, &[ty, ty], &[]);
        }
        for name in ["abs", "ctlz", "cttz"] {
            agrees_with_folder(ty, name, &[ty], &[(TypeId::I1, 0)]);
        }
        for name in ["ctpop", "bitreverse"] {
            agrees_with_folder(ty, name, &[ty], &[]);
        }
        for name in ["fshl", "fshr"] {
            agrees_with_folder(ty, name, &[ty; 3], &[]);
        }
    }
    for ty in ["i16", "i48", "i64", "i112", "<2 x i32>"] {
        agrees_with_folder(ty, "bswap", &[ty], &[]);
    }
    for count in [0, 1, 31, 32, 77] {
        for name in ["fshl", "fshr"] {
            agrees_with_folder("i32", name, &["i32"; 2], &[(TypeId::I32, count)]);
        }
    }
    for name in ["add", "mul", "and", "or", "xor", "smax", "smin", "umax", "umin"] {
        for ty in ["<1 x i9>", "<5 x i9>"] {
            agrees_with_folder("i9", &format!("vector.reduce.{name}"), &[ty], &[]);
        }
    }
}

#[test]
fn float_intrinsics_agree_with_the_folder_in_every_format() {
    for ty in ["half", "float", "double", "x86_fp80", "fp128"] {
        for name in ["floor", "ceil", "trunc", "round", "rint", "roundeven"].into_iter().filter(|_| ty != "x86_fp80") {
            agrees_with_folder(ty, name, &[ty], &[]);
        }
        agrees_with_folder(ty, "fabs", &[ty], &[]);
        for name in ["copysign", "minimum", "maximum", "minnum", "maxnum"] {
            agrees_with_folder(ty, name, &[ty; 2], &[]);
        }
        for exponent in ["i5", "i12"] {
            agrees_with_folder(ty, "ldexp", &[ty, exponent], &[]);
        }
        for result in ["i1", "i8", "i32", "i64", "i128"] {
            for name in ["fptosi.sat", "fptoui.sat"] {
                agrees_with_folder(result, name, &[ty], &[]);
            }
        }
        for classes in (2..10).map(|bit| 1 << bit).chain([0, 3, 0x204, 0x1f8, 0x2d7, 0x3ff]) {
            agrees_with_folder("i1", "is.fpclass", &[ty], &[(TypeId::I32, classes)]);
        }
    }
}

/// Compares a function of two floats with Rust's. All NaNs count as one.
fn agrees_on_floats(source: &str, want: impl Fn(f32, f32) -> f32) {
    let (mut machine, mut seeded) = (Machine::new(source), SeededBits(11));
    for _ in 0..4 * ROUNDS {
        let args = [seeded.float(32), seeded.float(32)];
        let [left, right] = args.map(|bits| f32::from_bits(bits as u32));
        let got = machine.run_on_bits(&args).unwrap();
        let (got, want) = (f32::from_bits(machine.bits(got) as u32), want(left, right));
        assert!(got.to_bits() == want.to_bits() || (got.is_nan() && want.is_nan()), "{source}: {left}, {right}: {got}");
    }
}

#[test]
fn extremes_treat_nans_and_zeros_as_specified() {
    for (name, pick) in [("min", core::cmp::min_by as fn(_, _, _) -> _), ("max", core::cmp::max_by)] {
        let ordered = |left: f32, right: f32| pick(left, right, f32::total_cmp);
        agrees_on_floats(&calling("float", &format!("{name}imum"), &["float"; 2]), |left, right| {
            if left.is_nan() || right.is_nan() { f32::NAN } else { ordered(left, right) }
        });
        agrees_on_floats(&calling("float", &format!("{name}imumnum"), &["float"; 2]), |left, right| {
            match (left.is_nan(), right.is_nan()) {
                (true, _) => right,
                (_, true) => left,
                _ => ordered(left, right),
            }
        });
    }
}

#[test]
fn floats_are_taken_apart_and_scaled_exactly() {
    let member = |ty, name, index| {
        let call = format!("%p = call {ty} @llvm.{name}(float %a)  %r = extractvalue {ty} %p, {index}");
        let result = if (name, index) == ("frexp", 1) { "%s = sitofp i32 %r to float" } else { "%s = freeze float %r" };
        format!("define float @f(float %a) {{ {call}  {result}  ret float %s }}")
    };
    let exponent = |number: f32| match number.is_finite() && number != 0.0 {
        true => (f64::from(number).to_bits() >> 52 & 0x7ff) as i32 - 1022,
        false => 0,
    };
    let scaled = |number: f32, by: i32| (f64::from(number) * 2f64.powi(by.clamp(-400, 400))) as f32;
    agrees_on_floats(&member("{ float, i32 }", "frexp", 0), |number, _| scaled(number, -exponent(number)));
    agrees_on_floats(&member("{ float, i32 }", "frexp", 1), |number, _| exponent(number) as f32);
    agrees_on_floats(&member("{ float, float }", "modf", 1), |number, _| number.trunc());
    agrees_on_floats(&member("{ float, float }", "modf", 0), |number, _| {
        (if number.is_infinite() { 0.0 } else { number.fract() }).copysign(number)
    });
    let ldexp = "define float @f(float %a, float %b) { %n = call i64 @llvm.fptosi.sat(float %b)
        %r = call float @llvm.ldexp(float %a, i64 %n)  ret float %r }";
    agrees_on_floats(ldexp, |number, by| scaled(number, by as i32));
    let lround = "define float @f(float %a) { %n = call i32 @llvm.lround(float %a)
        %r = sitofp i32 %n to float  ret float %r }";
    agrees_on_floats(lround, |number, _| number.round() as i32 as f32);
}

#[test]
fn a_negation_flips_the_sign_of_a_nan_and_a_class_tells_the_two_kinds_apart() {
    let mut negate = Machine::new("define float @f(float %a) { %r = fneg float %a  ret float %r }");
    let mut is_signalling = Machine::new(&calling("i1", "is.fpclass", &["float", "i32 1"]));
    for (bits, signals) in [(0, 0), (0x7f80_0000, 0), (0x7f80_0001, 1), (0xffbf_ffff, 1), (0x7fc0_0000, 0)] {
        let (negated, answer) = (negate.run_on_bits(&[bits]).unwrap(), is_signalling.run_on_bits(&[bits]).unwrap());
        assert_eq!((negate.bits(negated), is_signalling.bits(answer)), (bits ^ 1 << 31, signals));
    }
}

/// The operations that the folder does not know, each with constant arguments and its result.
#[test]
fn the_other_expansions_give_known_results() {
    const V: &str = "<4 x i8> <i8 1, i8 2, i8 3, i8 4>";
    const W: &str = "<4 x i8> <i8 5, i8 6, i8 7, i8 8>";
    const MASK: &str = "<4 x i1> <i1 0, i1 1, i1 1, i1 0>";
    #[rustfmt::skip]
    let rows = [
        ("i8", "sshl.sat(i8 -33, i8 2)", "-128"), ("i8", "sshl.sat(i8 32, i8 2)", "127"), ("i8", "sshl.sat(i8 -32, i8 1)", "-64"),
        ("i8", "ushl.sat(i8 64, i8 2)", "255"), ("i8", "ushl.sat(i8 63, i8 2)", "252"),
        ("i8", "smul.fix(i8 -3, i8 5, i32 1)", "-8"), ("i8", "smul.fix.sat(i8 -100, i8 100, i32 4)", "-128"),
        ("i8", "umul.fix.sat(i8 100, i8 100, i32 4)", "255"), ("i8", "umul.fix(i8 200, i8 128, i32 8)", "100"),
        ("i8", "clmul(i8 7, i8 3)", "9"), ("i8", "pdep(i8 5, i8 208)", "144"), ("i8", "pext(i8 144, i8 208)", "5"),
        ("i64", "objectsize(ptr null, i1 0, i1 1, i1 0)", "-1"), ("i64", "objectsize(ptr null, i1 1, i1 1, i1 0)", "0"),
        ("i1", "is.constant(i8 3)", "true"), ("i8", "expect(i8 3, i8 4)", "3"), ("i8", "umax(i8 undef, i8 4)", "4"),
        ("float", "vector.reduce.fadd(float 0x4170000000000000, <2 x float> <float 1.0, float 1.0>)", "0x4170000000000000"),
        ("float", "vector.reduce.fmax(<3 x float> <float 1.0, float 0x7FF8000000000000, float 2.0>)", "2.0"),
        ("<4 x i8>", "vector.reverse($V)", "<i8 4, i8 3, i8 2, i8 1>"),
        ("<4 x i8>", "vector.splice.left($V, $W, i32 1)", "<i8 2, i8 3, i8 4, i8 5>"),
        ("<4 x i8>", "vector.splice.right($V, $W, i32 1)", "<i8 4, i8 5, i8 6, i8 7>"),
        ("<2 x i8>", "vector.extract($V, i64 2)", "<i8 3, i8 4>"),
        ("<4 x i8>", "vector.insert($V, <2 x i8> <i8 9, i8 0>, i64 2)", "<i8 1, i8 2, i8 9, i8 0>"),
        ("<8 x i8>", "vector.interleave2($V, $W)", "<i8 1, i8 5, i8 2, i8 6, i8 3, i8 7, i8 4, i8 8>"),
        ("<3 x i8>", "vector.interleave3(<1 x i8> <i8 1>, <1 x i8> <i8 2>, <1 x i8> <i8 3>)", "<i8 1, i8 2, i8 3>"),
        ("{ <2 x i8>, <2 x i8> }", "vector.deinterleave2($V)", "{ <2 x i8> <i8 1, i8 3>, <2 x i8> <i8 2, i8 4> }"),
        ("<2 x i8>", "vector.partial.reduce.add(<2 x i8> <i8 10, i8 20>, $V)", "<i8 14, i8 26>"),
        ("<3 x i8>", "stepvector()", "<i8 0, i8 1, i8 2>"),
        ("<4 x i1>", "get.active.lane.mask(i8 253, i8 255)", "<i1 1, i1 1, i1 0, i1 0>"),
        ("i8", "experimental.cttz.elts($MASK, i1 0)", "1"),
        ("i8", "experimental.vector.extract.last.active($V, $MASK, i8 0)", "3"),
        ("<4 x i8>", "experimental.vector.compress($V, $MASK, $W)", "<i8 2, i8 3, i8 7, i8 8>"),
        ("<4 x i8>", "masked.udiv($W, <4 x i8> <i8 0, i8 2, i8 3, i8 0>, $MASK)", "<i8 5, i8 3, i8 2, i8 8>"),
    ];
    for (ty, call, want) in rows {
        let call = call.replace("$V", V).replace("$W", W).replace("$MASK", MASK);
        let mut machine = Machine::new(&format!(
            "@want = global {ty} {want}  define {ty} @f() {{ %r = call {ty} @llvm.{call}  ret {ty} %r }}"
        ));
        let want = machine.module.global(machine.module.find_global("want").unwrap()).initializer();
        assert_eq!(machine.run(&[]), want, "{call}");
    }
}
