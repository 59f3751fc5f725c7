//! Each step of the main job, on a library of 10,000 functions and on one ten times that size.
//!
//! `tools/speed` compares with LLVM on real libraries. These need only Rust, and show how the cost grows.

use std::fmt::Write;

use bitlathe::ir::Release;
use bitlathe::{Input, Job, Library, Module};
use divan::Bencher;

const SIZES: [usize; 2] = [10_000, 100_000];

fn main() {
    divan::main();
}

/// Builtins in chains of ten, each a polynomial with constants of its own.
fn library_text(functions: usize) -> String {
    let mut text = String::new();
    for number in 0..functions {
        let mut body = String::from("%p0 = fmul float %x, %x\n");
        for term in 0..12 {
            let coefficient = (number + term) % 4096;
            writeln!(body, "%m{term} = fmul fast float %p{term}, %x").unwrap();
            writeln!(body, "%p{} = fadd fast float %m{term}, {coefficient}.5", term + 1).unwrap();
        }
        let tail = match number % 10 {
            0 => "fneg float %p12".into(),
            _ => format!("call float @builtin{}(float %p12)", number - 1),
        };
        writeln!(text, "define linkonce_odr float @builtin{number}(float %x) {{\n{body}%r = {tail}\nret float %r\n}}")
            .unwrap();
    }
    text
}

const KERNEL: &str = "
    declare float @builtin19(float)
    declare float @builtin5009(float)
    define ptx_kernel void @kernel(ptr %place) {
      %x = load float, ptr %place
      %y = call float @builtin19(float %x)
      %z = call float @builtin5009(float %y)
      store float %z, ptr %place
      ret void
    }";

fn parse(text: &str) -> Module {
    Job::new().read(Input::new("text", text)).unwrap().module
}

fn assemble(text: &str) -> Vec<u8> {
    bitlathe::write(&parse(text)).unwrap()
}

fn open(bytes: &[u8]) -> Library<'_> {
    Library::open(Input::new("library", bytes)).unwrap()
}

fn time_links(bencher: Bencher, kernel: &[u8], library: &[u8]) {
    let (job, library) = (Job::new().keep_kernels(true), open(library));
    bencher.bench_local(|| job.link([Input::new("kernel", kernel)], [&library]).unwrap().to_bitcode().unwrap());
}

#[divan::bench(args = SIZES)]
fn open_library(bencher: Bencher, functions: usize) {
    let bytes = assemble(&library_text(functions));
    bencher.bench_local(|| open(&bytes));
}

#[divan::bench(args = SIZES)]
fn link_kernel(bencher: Bencher, functions: usize) {
    time_links(bencher, &assemble(KERNEL), &assemble(&library_text(functions)));
}

/// A library of an older release than the kernel keeps nothing, so each link decodes and raises its functions anew.
#[divan::bench(args = SIZES)]
fn link_kernel_to_older_library(bencher: Bencher, functions: usize) {
    let older = Job::new().release(Release::major(15)).read(Input::new("text", library_text(functions))).unwrap();
    time_links(bencher, &assemble(KERNEL), &older.to_bitcode().unwrap());
}

#[divan::bench(args = SIZES, sample_count = 7)]
fn read_whole(bencher: Bencher, functions: usize) {
    let bytes = assemble(&library_text(functions));
    bencher.bench_local(|| bitlathe::read(&bytes).unwrap());
}

#[divan::bench(args = SIZES, sample_count = 7)]
fn verify(bencher: Bencher, functions: usize) {
    let module = parse(&library_text(functions));
    bencher.bench_local(|| module.verify().unwrap());
}

#[divan::bench(args = SIZES, sample_count = 7)]
fn write_whole(bencher: Bencher, functions: usize) {
    let module = parse(&library_text(functions));
    bencher.bench_local(|| bitlathe::write(&module).unwrap());
}

#[divan::bench(args = SIZES, sample_count = 7)]
fn print_text(bencher: Bencher, functions: usize) {
    let module = parse(&library_text(functions));
    bencher.bench_local(|| module.to_string());
}

#[divan::bench(args = SIZES, sample_count = 7)]
fn parse_text(bencher: Bencher, functions: usize) {
    let text = library_text(functions);
    bencher.bench_local(|| parse(&text));
}
