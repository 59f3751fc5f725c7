//! Builds a module from nothing: Euclid's algorithm, and a `main` that exits with the greatest divisor of 126 and 84.
//!
//! `cargo run --example build-function -- OUT.bc`

use bitlathe::ir::{BinOp, Dialect, GlobalId, IntPredicate, TypeId, Value};
use bitlathe::{Module, Release};

const I32: TypeId = TypeId::I32;

fn add_gcd(module: &mut Module) -> GlobalId {
    let gcd = module.declare_function("gcd", I32, &[I32, I32]);
    module.edit(gcd, |editor| {
        let [entry, test, step, done] = ["entry", "test", "step", "done"].map(|name| {
            let block = editor.append_block();
            editor.set_name(block, name);
            block
        });
        editor.at_end(entry).br(test);

        let mut build = editor.at_end(test);
        let a = build.phi(I32, &[(Value::arg(0), entry)]);
        let b = build.phi(I32, &[(Value::arg(1), entry)]);
        let zero = build.int(I32, 0);
        let is_done = build.icmp(IntPredicate::Eq, b, zero);
        build.cond_br(is_done, done, step);

        let mut build = editor.at_end(step);
        let remainder = build.binary(BinOp::URem, a, b);
        build.br(test);
        editor.add_incoming(a, b, step);
        editor.add_incoming(b, remainder, step);

        editor.at_end(done).ret(Some(a));
    });
    gcd
}

fn add_main(module: &mut Module, gcd: GlobalId) {
    let main = module.declare_function("main", I32, &[]);
    module.edit(main, |editor| {
        let entry = editor.append_block();
        let mut build = editor.at_end(entry);
        let args = [126, 84].map(|number| build.int(I32, number));
        let divisor = build.call(gcd, &args);
        build.ret(Some(divisor));
    });
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let output = std::env::args().nth(1).ok_or("usage: build-function OUT.bc")?;
    let mut module = Module::new(Dialect::new(Release::major(19)));
    let gcd = add_gcd(&mut module);
    add_main(&mut module, gcd);
    module.verify()?;
    Ok(std::fs::write(output, bitlathe::write(&module)?)?)
}
