//! Every step on every shape in `shapes.txt`, on a small stack: ten times the size may cost twenty times as much.
//!
//! `SHAPE=name` runs one shape.

#![allow(unsafe_code, reason = "the meters replace the allocator and read the processor's clock")]

mod meters;
#[path = "../../../fuzz/src/checks/rewrites.rs"]
mod rewrites;
mod shapes;

use bitlathe::ir::text::{PrintOptions, print_with};
use bitlathe::{ErrorKind, Input, Job, Limit, Limits, Module, Result};
use meters::Meter;
use shapes::Shape;

const STACK: usize = 256 << 10;

/// Low enough that the shapes whose text or expansion is quadratic are refused at both sizes.
fn limits() -> Limits {
    Limits::default().with(Limit::TextSize, 1 << 20).with(Limit::Expansion, 1 << 16)
}

#[test]
fn memory_grows_with_the_input() {
    assert_linear(meters::peak_bytes, 200, 256 << 10);
}

#[test]
#[ignore = "it reads a clock"]
fn time_grows_with_the_input() {
    assert_linear(meters::microseconds, 2000, 4000);
}

/// A cost below `floor` counts as that.
fn assert_linear(meter: Meter, size: usize, floor: u64) {
    let only = std::env::var("SHAPE").ok();
    let chosen: Vec<_> = shapes::all().filter(|shape| only.as_ref().is_none_or(|only| only == shape.name)).collect();
    assert!(!chosen.is_empty(), "there is no such shape");
    let mut offenders = Vec::new();
    for shape in chosen {
        let thread = std::thread::Builder::new().name(shape.name.into()).stack_size(STACK);
        let both_sizes = move || [size, 10 * size].map(|size| costs(shape, size, meter));
        let [small, large] = thread.spawn(both_sizes).unwrap().join().unwrap();
        assert_eq!(large.len() == 1, shape.passes_a_limit, "whether {} is refused as text", shape.name);
        for ((step, small), (_, large)) in small.into_iter().zip(large) {
            if large > 20 * small.max(floor) {
                println!("{}, {step}: from {small} to {large}", shape.name);
                offenders.push(shape.name);
            }
        }
    }
    assert!(offenders.is_empty(), "{} steps grow too fast", offenders.len());
}

fn costs(shape: Shape, size: usize, meter: Meter) -> Vec<(&'static str, u64)> {
    let mut costs = Vec::new();
    // A refusal is as good as a result, and its message is part of the cost. Only our own files must not be damaged.
    let message = |error: bitlathe::Error| {
        let is_our_fault = matches!(error.kind(), ErrorKind::Malformed | ErrorKind::Unrecognized);
        assert!(!is_our_fault, "{}: {error}", shape.name);
        error.to_string()
    };
    let mut step = |name, work: &mut dyn FnMut() -> Result<()>| {
        costs.push((name, meter(&mut || drop(work().map_err(message)))));
    };
    let (texts, mut modules, mut files) = (shape.texts(size), None, Vec::new());
    step("parse", &mut || {
        modules = texts.iter().map(|text| shape.parse(text)).collect::<Option<Vec<_>>>();
        Ok(())
    });
    let Some(modules) = modules else { return costs };
    step("write", &mut || {
        files = modules.iter().map(|module| bitlathe::write(module).expect("a shape can be written")).collect();
        Ok(())
    });
    let module = &modules[0];
    let job = || Job::new().limits(limits());
    // A shape of one module is linked with itself.
    let archive = archive(&files[usize::from(files.len() > 1)..]);
    let (first, rest) = (|| Input::new("first", &files[0]), || Input::new("rest", &archive));

    step("read", &mut || job().read(first()).map(drop));
    step("verify", &mut || Ok(module.verify()?));
    step("print", &mut || print(module));
    step("list symbols", &mut || job().symbols(first()).map(drop));
    step("list kernels", &mut || bitlathe::json::kernels(module, &limits()).map(drop));
    step("list undefined", &mut || job().verify(false).no_undefined(true).rewrite(first()).map(drop));
    for (name, rewrite) in rewrites::all() {
        step(name, &mut || rewrite(&mut module.clone()));
    }
    step("link", &mut || job().link([first(), rest()], []).map(drop));
    step("override", &mut || job().link([first(), rest().overriding()], []).map(drop));
    step("link a library", &mut || {
        job().inherit_attributes(true).link([first()], [&job().open_library(rest())?]).map(drop)
    });
    costs
}

fn archive(members: &[Vec<u8>]) -> Vec<u8> {
    let entry = |bytes: &Vec<u8>| [format!("{:48}{:<10}`\n", "member/", bytes.len()).as_bytes(), bytes].concat();
    b"!<arch>\n".iter().copied().chain(members.iter().flat_map(entry)).collect()
}

fn print(module: &Module) -> Result<()> {
    let _ = print_with(module, &PrintOptions::new().limits(limits()), |_| Ok::<_, std::convert::Infallible>(()));
    Ok(())
}
