//! A pass of your own: counts the calls of a builtin, and sends them to another function.
//!
//! `cargo run --example redirect-calls -- IN.bc OLD NEW OUT.bc`

use bitlathe::Module;
use bitlathe::ir::GlobalId;
use bitlathe::ir::edit::GlobalUses;

/// Makes every call of `old` a call of `new`, and says how many there were.
fn redirect_calls(module: &mut Module, old: GlobalId, new: GlobalId) -> usize {
    let calls = GlobalUses::of(module).calls(module, old);
    for &(caller, call) in &calls {
        module.edit(caller, |editor| {
            // The callee is operand 0. With typed pointers, it has to keep its type.
            let ty = editor.type_of(editor.body().operands(call)[0]);
            let callee = editor.module_mut().const_pointer_cast(new.into(), ty);
            editor.set_operand(call, 0, callee);
        });
    }
    calls.len()
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [input, old_name, new_name, output] = &std::env::args().skip(1).collect::<Vec<_>>()[..] else {
        return Err("usage: redirect-calls IN.bc OLD NEW OUT.bc".into());
    };
    let mut module = bitlathe::read(&std::fs::read(input)?)?;
    let old = module.find_global(old_name).filter(|&old| module.is_declaration(old));
    let old = old.ok_or_else(|| format!("{input} does not declare {old_name}"))?;
    let new = module.find_global(new_name).unwrap_or_else(|| {
        let name = module.intern_str(new_name);
        module.add_global(module.global(old).with_name(name))
    });

    let count = redirect_calls(&mut module, old, new);
    println!("calls of {old_name} that now go to {new_name}: {count}");
    module.verify()?;
    Ok(std::fs::write(output, bitlathe::write(&module)?)?)
}
