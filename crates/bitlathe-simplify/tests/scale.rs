//! Huge functions, on which a quadratic pass would take many minutes or pass a small limit on growth.

use bitlathe_ir::{Limit, Limits, Module, text};
use bitlathe_passes::EntryPoints;
use bitlathe_simplify::{ErrorKind, promote_allocas, simplify, simplify_cfg, simplify_instructions};

const N: usize = 20_000;

fn repeat(count: usize, line: impl Fn(usize, usize) -> String) -> String {
    (0..count).map(|index| line(index, index + 1) + "\n").collect()
}

fn function(code: &str) -> Module {
    let text = format!("declare void @use(i32)\ndefine void @f(i1 %c, i32 %x) {{\nentry:\n{code}}}");
    let module = text::parse(text.as_bytes()).unwrap();
    module.verify().unwrap();
    module
}

fn linear_growth() -> Limits {
    Limits::default().with(Limit::Expansion, 8 * N as u64)
}

fn count(module: &Module, mnemonic: &str) -> usize {
    module.verify().unwrap();
    let (_, body) = module.bodies().next().unwrap();
    body.insts().filter(|&inst| body.inst(inst).op.mnemonic() == mnemonic).count()
}

#[test]
fn many_allocas_that_are_live_across_many_blocks() {
    let mut module = function(
        &[
            repeat(N, |i, _| format!("%a{i} = alloca i32\nstore i32 %x, ptr %a{i}")),
            "br label %b0\n".into(),
            repeat(N, |i, next| {
                format!("b{i}: br i1 %c, label %s{i}, label %b{next}\ns{i}: store i32 1, ptr %a{i}\nbr label %b{next}")
            }),
            format!("b{N}:\n"),
            repeat(N, |i, _| format!("%l{i} = load i32, ptr %a{i}\ncall void @use(i32 %l{i})")),
            "ret void".into(),
        ]
        .concat(),
    );
    simplify(&mut module, &EntryPoints::new(), &linear_growth()).unwrap();
    assert_eq!([count(&module, "alloca"), count(&module, "phi")], [0, N]);
}

#[test]
fn nested_scopes_get_no_phis_outside_their_own() {
    let mut module = function(&[
        repeat(N, |i, _| format!("%a{i} = alloca i32")),
        "br label %in0\n".into(),
        repeat(N, |i, next| format!("in{i}: store i32 %x, ptr %a{i}\nbr i1 %c, label %set{i}, label %out{i}\nset{i}: store i32 1, ptr %a{i}\nbr label %in{next}")),
        format!("in{N}: br label %end{N}\n"),
        repeat(N, |i, next| format!("end{next}: br label %out{i}\nout{i}: %l{i} = load i32, ptr %a{i}\ncall void @use(i32 %l{i})\nbr label %end{i}")),
        "end0: ret void".into(),
    ].concat());
    promote_allocas(&mut module, &linear_growth()).unwrap();
    assert_eq!(count(&module, "phi"), N);
}

#[test]
fn phis_that_must_grow_quadratically_are_refused_by_name() {
    let mut module = function(
        &[
            repeat(1000, |i, _| format!("%a{i} = alloca i32")),
            "br label %b0\n".into(),
            repeat(1000, |i, next| format!("b{i}: store i32 %x, ptr %a{i}\nbr i1 %c, label %b{next}, label %b1000")),
            "b1000:\n".into(),
            repeat(1000, |i, _| format!("%l{i} = load i32, ptr %a{i}")),
            "ret void".into(),
        ]
        .concat(),
    );
    let error = promote_allocas(&mut module, &linear_growth()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit(Limit::Expansion));
    assert!(error.symbols().eq([b"f"]) && count(&module, "alloca") == 1000);
}

#[test]
fn a_chain_of_equal_values_whose_blocks_stand_last_to_first() {
    let mut module = function(
        &[
            "%v0 = add i32 %x, 0\nbr label %b0\n".into(),
            format!("b{N}:\n"),
            repeat(N, |_, _| format!("call void @use(i32 %v{N})")),
            "ret void\n".into(),
            repeat(N, |i, _| format!("b{0}: %v{1} = or i32 %v{0}, 0\nbr label %b{1}", N - 1 - i, N - i)),
        ]
        .concat(),
    );
    simplify_instructions(&mut module);
    simplify_cfg(&mut module);
    assert_eq!([count(&module, "or"), count(&module, "br"), count(&module, "call")], [0, 0, N]);
}

#[test]
fn a_switch_whose_empty_arms_meet_in_one_phi() {
    let mut module = function(
        &[
            format!("switch i32 %x, label %join [{}]\n", repeat(N, |i, _| format!("i32 {i}, label %b{i}"))),
            repeat(N, |i, _| format!("b{i}: br label %join")),
            format!("join: %p = phi i32 [0, %entry]{}", repeat(N, |i, _| format!(", [{}, %b{i}]", i % 2))),
            "call void @use(i32 %p)\nret void".into(),
        ]
        .concat(),
    );
    simplify(&mut module, &EntryPoints::new(), &linear_growth()).unwrap();
    assert_eq!(count(&module, "br"), N / 2);
}

#[test]
fn a_chain_of_branches_that_each_decide_the_next() {
    let mut module = function(
        &[
            "br label %b0\nb0: %p0 = add i32 0, 0\n".into(),
            repeat(N, |i, next| {
                format!(
                    "%c{i} = icmp eq i32 %p{i}, {i}\nbr i1 %c{i}, label %t{i}, label %b{next}\nt{i}: br label %b{next}
            b{next}: %p{next} = phi i32 [{next}, %t{i}], [%x, %b{i}]"
                )
            }),
            format!("call void @use(i32 %p{N})\nret void"),
        ]
        .concat(),
    );
    simplify(&mut module, &EntryPoints::new(), &linear_growth()).unwrap();
    assert!(module.to_string().contains(&format!("entry:\n  call void @use(i32 {N})\n  ret void")));
}
