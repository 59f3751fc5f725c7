//! Copying globals from one module to another.

use bitlathe::ir::generate::{GenerateOptions, from_seed};
use bitlathe::ir::remap::copy_globals;
use bitlathe::ir::{Module, text};

#[test]
fn a_copy_of_any_function_verifies_in_an_empty_module() {
    for seed in 0..200 {
        let from = from_seed(seed, &GenerateOptions::default());
        let (mut to, (root, body)) = (Module::new(from.dialect()), from.bodies().last().unwrap());
        to.header_mut().data_layout = from.header().data_layout.clone();
        let copies = copy_globals(&from, &mut to, [root]);
        assert_eq!(to.body(copies[0]).unwrap().insts().count(), body.insts().count());
        to.verify().unwrap_or_else(|faults| panic!("seed {seed}: {faults}"));
    }
}

#[test]
fn external_names_are_shared_and_internal_ones_are_not() {
    let from = text::parse(
        b"@shared = global i8 1
          @own = internal global i8 2
          @unknown = global i8 3
          @root = global [3 x ptr] [ptr @shared, ptr @own, ptr @unknown]",
    )
    .unwrap();
    let mut to = text::parse(b"@shared = global i8 7\n@own = internal global i8 8").unwrap();
    copy_globals(&from, &mut to, from.find_global("root"));

    let initial = |name| to.global(to.find_global(name).unwrap()).initializer().and_then(|value| to.as_int(value));
    assert_eq!(["shared", "own", "own.1", "unknown"].map(initial), [Some(7), Some(8), Some(2), None]);
    assert_eq!(to.globals().len(), 5);
}
