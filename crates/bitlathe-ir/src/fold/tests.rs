//! The folder against Rust's own arithmetic on random numbers, and against a table of cases that it must get right or decline.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Folder, parse_number};
use crate::text::parse;
use crate::{Const, Dialect, Inst, Module, Type, TypeId};

/// Folds the first instruction of `@f`, and returns the constant as its `ret` would print it.
fn fold_in(module_text: &str) -> Option<String> {
    let mut module = parse(module_text.as_bytes()).unwrap_or_else(|error| panic!("{module_text}: {error}"));
    let (function, mut folder) = (module.find_global("f").unwrap(), Folder::new(&module));
    folder.enter_function(&module, function);
    module.edit(function, |editor| {
        let inst = editor.body().insts().next().unwrap();
        let (Inst { op, ty, .. }, operands) = (*editor.body().inst(inst), editor.body().operands(inst).to_vec());
        let constant = folder.fold(editor.module_mut(), op, ty, &operands)?;
        editor.replace(inst, constant);
        Some(())
    })?;
    module.verify().unwrap();
    returned(&module)
}

fn fold(ty: &str, instruction: &str) -> Option<String> {
    fold_in(&format!("define {ty} @f() {{ %r = {instruction}  ret {ty} %r }}"))
}

/// A constant in the spelling that the printer gives it.
fn printed(globals: &str, ty: &str, constant: &str) -> Option<String> {
    returned(&parse(format!("{globals}  define {ty} @f() {{ ret {ty} {constant} }}").as_bytes()).unwrap())
}

fn returned(module: &Module) -> Option<String> {
    module.to_string().lines().find_map(|line| line.strip_prefix("  ret ")).map(String::from)
}

fn double(number: f64) -> String {
    format!("0x{:016X}", number.to_bits())
}

/// What folding must give for a result that the host computed.
fn unless_nan(ty: &str, number: f64) -> Option<String> {
    if number.is_nan() { None } else { printed("", ty, &double(number)) }
}

/// Any bits, or bits near the edges of the range.
fn word() -> impl Strategy<Value = u64> {
    prop_oneof![
        any::<u64>(),
        0..70u64,
        (0..64u32, -1..=1i64).prop_map(|(bit, near)| (1u64 << bit).wrapping_add_signed(near)),
        Just(u64::MAX)
    ]
}

fn any_double() -> impl Strategy<Value = f64> {
    prop_oneof![word().prop_map(f64::from_bits), -1e3..1e3, (-64..64i32).prop_map(|halves| f64::from(halves) / 2.0)]
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 128, ..ProptestConfig::default() })]

    #[test]
    fn integers_of_any_width_agree_with_i128(bits in 2..=64u32, a in word(), b in word()) {
        let (ty, unused) = (format!("i{bits}"), 64 - bits);
        let [ua, ub] = [a, b].map(|word| i128::from(word << unused >> unused));
        let [sa, sb] = [a, b].map(|word| i128::from((word << unused) as i64 >> unused));
        let shift = Some(ub as u32).filter(|_| ub < bits.into());
        let divisor = Some(sb).filter(|&sb| sb != 0 && sa / sb != 1 << (bits - 1));
        let results = [
            ("add", Some(ua + ub)), ("sub", Some(ua - ub)), ("mul", Some(sa * sb)),
            ("udiv", ua.checked_div(ub)), ("urem", ua.checked_rem(ub)),
            ("sdiv", divisor.map(|sb| sa / sb)), ("srem", divisor.map(|sb| sa % sb)),
            ("shl", shift.map(|by| ua << by)), ("lshr", shift.map(|by| ua >> by)), ("ashr", shift.map(|by| sa >> by)),
            ("and", Some(ua & ub)), ("or", Some(ua | ub)), ("xor", Some(ua ^ ub)),
        ];
        for (op, want) in results {
            let want = want.map(|want| format!("{ty} {}", (want as i64) << unused >> unused));
            prop_assert_eq!(fold(&ty, &format!("{op} {ty} {sa}, {sb}")), want, "{}", op);
        }
        for (test, want) in [("eq", ua == ub), ("ult", ua < ub), ("uge", ua >= ub), ("sle", sa <= sb), ("sgt", sa > sb)] {
            prop_assert_eq!(fold("i1", &format!("icmp {test} {ty} {sa}, {sb}")), Some(format!("i1 {want}")));
        }
        prop_assert_eq!(fold("i100", &format!("sext {ty} {sa} to i100")), Some(format!("i100 {sa}")));
        prop_assert_eq!(fold("i100", &format!("zext {ty} {sa} to i100")), Some(format!("i100 {ua}")));
    }

    #[test]
    fn wide_integers_agree_with_i128(a: i128, b: i128, shift in 0..128u32) {
        let b = b >> shift | 2;
        let results = [("mul", a.wrapping_mul(b)), ("sub", a.wrapping_sub(b)), ("sdiv", a / b), ("srem", a % b), ("udiv", (a as u128 / b as u128) as i128)];
        for (op, want) in results {
            prop_assert_eq!(fold("i128", &format!("{op} i128 {a}, {b}")), Some(format!("i128 {want}")));
        }
        let rotated = fold("i128", &format!("call i128 @llvm.fshl.i128(i128 {a}, i128 {a}, i128 {shift})"));
        prop_assert_eq!(rotated, Some(format!("i128 {}", a.rotate_left(shift))));
        prop_assert_eq!(fold("double", &format!("sitofp i128 {b} to double")), unless_nan("double", b as f64));
        prop_assert_eq!(fold("float", &format!("uitofp i128 {b} to float")), unless_nan("float", (b as u128 as f32).into()));
    }

    #[test]
    fn floats_agree_with_the_host(a in any_double(), b in any_double(), c in any_double()) {
        let [x, y, z] = [a, b, c].map(double);
        for (op, want) in [("fadd", a + b), ("fsub", a - b), ("fmul", a * b), ("fdiv", a / b), ("frem", a % b)] {
            prop_assert_eq!(fold("double", &format!("{op} double {x}, {y}")), unless_nan("double", want), "{}", op);
        }
        for (name, want) in [("sqrt", a.sqrt()), ("floor", a.floor()), ("round", a.round()), ("rint", a.round_ties_even())] {
            prop_assert_eq!(fold("double", &format!("call double @llvm.{name}.f64(double {x})")), unless_nan("double", want));
        }
        let fused = fold("double", &format!("call double @llvm.fma.f64(double {x}, double {y}, double {z})"));
        prop_assert_eq!(fused, unless_nan("double", a.mul_add(b, c)));
        prop_assert_eq!(fold("float", &format!("fptrunc double {x} to float")), unless_nan("float", (a as f32).into()));
        prop_assert_eq!(fold("i1", &format!("fcmp ule double {x}, {y}")), Some(format!("i1 {}", a <= b || a.is_nan() || b.is_nan())));
        let fits = a > -2_147_483_649.0 && a < 2_147_483_648.0;
        prop_assert_eq!(fold("i32", &format!("fptosi double {x} to i32")), fits.then(|| format!("i32 {}", a as i32)));
    }

    #[test]
    fn loads_read_the_bytes_in_the_order_of_the_target(words: [u16; 4], offset in 0..8usize, big_endian: bool) {
        let to_bytes = if big_endian { u16::to_be_bytes } else { u16::to_le_bytes };
        let bytes: Vec<u8> = words.into_iter().flat_map(to_bytes).collect();
        let from_bytes = if big_endian { i32::from_be_bytes } else { i32::from_le_bytes };
        let want = bytes[offset..].first_chunk().map(|&four| format!("i32 {}", from_bytes(four)));
        let ([a, b, c, d], order) = (words.map(u16::cast_signed), if big_endian { "E" } else { "e" });
        let got = fold_in(&format!(
            "target datalayout = \"{order}\"
            @table = constant {{ i16, [3 x i16] }} {{ i16 {a}, [3 x i16] [i16 {b}, i16 {c}, i16 {d}] }}
            define i32 @f() {{ %r = load i32, ptr getelementptr (i8, ptr @table, i64 {offset})  ret i32 %r }}"
        ));
        prop_assert_eq!(got, want);
    }
}

#[test]
fn folds_what_is_certain_and_declines_the_rest() {
    let globals = "@a = global i32 0  @b = global i32 0  @weak = extern_weak global i32  @shared = addrspace(3) global i32 0
        @merged = unnamed_addr constant i32 0  @padded = constant { i8, i32 } { i8 1, i32 2 }  @pointer = constant ptr @a
        @replaceable = linkonce constant i32 1  @from_host = externally_initialized constant i32 1";
    let cases = [
        ("i32", "add i32 undef, 1", None),
        ("i32", "and i32 %x, 0", Some("0")),
        ("i32", "and i32 %x, 1", None),
        ("<2 x i8>", "udiv <2 x i8> <i8 1, i8 1>, <i8 1, i8 0>", None),
        ("<2 x i8>", "insertelement <2 x i8> poison, i8 1, i32 0", Some("<i8 1, i8 poison>")),
        ("i8", "extractelement <2 x i8> <i8 1, i8 2>, i32 2", None),
        ("i32", "freeze i32 undef", None),
        ("i8388608", "sext i1 true to i8388608", None),
        ("<vscale x 2 x i8>", "add <vscale x 2 x i8> zeroinitializer, zeroinitializer", None),
        ("float", "fdiv float 0.0, 0.0", None),
        ("half", "fneg half 0xH7C01", Some("0xHFC01")),
        ("half", "fadd half 0xH6800, 0xH3C00", Some("0xH6800")),
        ("x86_fp80", "fdiv x86_fp80 0xK3FFF8000000000000000, 0xK4000C000000000000000", Some("0xK3FFDAAAAAAAAAAAAAAAB")),
        ("x86_fp80", "fadd x86_fp80 0xK3FFF0000000000000001, 0xK3FFF8000000000000000", None),
        ("ppc_fp128", "sitofp i64 9007199254740993 to ppc_fp128", None),
        ("float", "call float @llvm.minnum.f32(float 0.0, float -0.0)", None),
        ("float", "call float @llvm.fmuladd.f32(float 2.0, float 3.0, float 1.0)", Some("7.000000e+00")),
        ("float", "call float @llvm.fmuladd.f32(float 4097.0, float 4097.0, float 1.0)", None),
        ("float", "call float @llvm.sin.f32(float 1.0)", None),
        ("{ i8, i1 }", "call { i8, i1 } @llvm.sadd.with.overflow.i8(i8 127, i8 1)", Some("{ i8 -128, i1 true }")),
        ("i1", "icmp eq ptr @a, @b", Some("false")),
        ("i1", "icmp eq ptr getelementptr (i32, ptr @a, i64 1), @b", None),
        ("i1", "icmp eq ptr @merged, @padded", None),
        ("i1", "icmp ne ptr @a, null", Some("true")),
        ("i1", "icmp ne ptr @weak, null", None),
        ("i1", "icmp ne ptr addrspace(3) @shared, null", None),
        ("ptr", "addrspacecast ptr addrspace(3) null to ptr", Some("addrspacecast (ptr addrspace(3) null to ptr)")),
        ("i64", "zext i32 ptrtoint (ptr @a to i32) to i64", None),
        ("ptr", "load ptr, ptr @pointer", Some("@a")),
        ("i64", "load i64, ptr @pointer", None),
        ("i16", "load i16, ptr @padded", None),
        ("i8", "load i8, ptr @padded", Some("1")),
        ("i8", "load volatile i8, ptr @padded", None),
        ("i32", "load i32, ptr @a", None),
        ("i32", "load i32, ptr @replaceable", None),
        ("i32", "load i32, ptr @from_host", None),
    ];
    for (ty, instruction, want) in cases {
        let got = fold_in(&format!("{globals}  define {ty} @f(i32 %x) {{ %r = {instruction}  ret {ty} %r }}"));
        assert_eq!(got, want.and_then(|want| printed(globals, ty, want)), "{instruction}");
    }
}

#[test]
fn the_attributes_of_a_function_restrict_floating_point() {
    let folds = |attributes: &str, operand: &str| {
        fold_in(&format!("define float @f() {attributes} {{ %r = fmul float {operand}, 0.5  ret float %r }}")).is_some()
    };
    let smallest_normal = "0x3810000000000000";
    assert!(folds("", smallest_normal) && folds(r#""denormal-fp-math"="ieee,ieee""#, smallest_normal));
    for flushing in [r#""denormal-fp-math-f32"="preserve-sign,preserve-sign""#, "denormal_fpenv(dynamic)"] {
        assert!(folds(flushing, "1.0") && !folds(flushing, smallest_normal), "{flushing}");
    }
    assert!(!folds("strictfp", "1.0"));
}

#[test]
fn a_number_is_parsed_only_if_it_fits() {
    let mut module = Module::new(Dialect::default());
    let wide = module.intern_type(Type::Int(65));
    let cases = [
        (TypeId::I8, "-128", Some(Const::Int(0x80))),
        (TypeId::I8, "0xff", Some(Const::Int(0xff))),
        (TypeId::I1, "true", Some(Const::Int(1))),
        (TypeId::FLOAT, "0.1", Some(Const::Float([0.1f32.to_bits().into(), 0]))),
        (TypeId::FLOAT, "-0", Some(Const::Float([1 << 31, 0]))),
        (TypeId::HALF, "-inf", Some(Const::Float([0xfc00, 0]))),
        (TypeId::DOUBLE, "0x1.8p1", Some(Const::Float([3f64.to_bits(), 0]))),
        (wide, "0x20000000000000000", None),
    ];
    for (ty, text, want) in cases {
        let got = parse_number(&mut module, ty, text);
        assert_eq!(got.and_then(|got| module.as_constant(got)), want, "{text}");
    }
    for text in ["", "-", "-129", "256", "1.0", "--1", "1_0", "0x", "é"] {
        assert_eq!(parse_number(&mut module, TypeId::I8, text), None, "{text}");
    }
    for text in ["", "-", ".", "1e39", "1e-50", "1e99999999999", "nan", "1.0f", "0x", "0x1p", "é"] {
        assert_eq!(parse_number(&mut module, TypeId::FLOAT, text), None, "{text}");
    }
}
