//! Names for the instructions that raising adds, chosen as LLVM chooses them.

use alloc::format;
use alloc::string::String;

use bitlathe_ir::edit::Editor;
use bitlathe_ir::{StrId, Value};
use hashbrown::HashSet;

/// The local names of one body. A name that is taken gets a number, and one counter serves all names.
#[derive(Default)]
pub(super) struct FreshNames {
    /// Collected when the first name is given.
    taken: Option<HashSet<StrId>>,
    last_number: u64,
}

impl FreshNames {
    /// Names an instruction or a block `stem`, with a number if that is taken. A constant is left without a name.
    pub(super) fn give(&mut self, editor: &mut Editor<'_>, value: Value, stem: &str) {
        if !value.is_local() {
            return;
        }
        let taken = self.taken.get_or_insert_with(|| {
            let body = editor.body();
            let params = editor.module().signature(body.signature()).map_or(0, |signature| signature.params.len());
            let args = (0..params as u32).map(Value::arg);
            let locals = args.chain(body.blocks().map(Value::from)).chain(body.insts().map(Value::from));
            locals.map(|local| body.name(local)).collect()
        });
        let mut name = String::from(stem);
        while !taken.insert(editor.module_mut().intern_str(&name)) {
            self.last_number += 1;
            name = format!("{stem}{}", self.last_number);
        }
        editor.set_name(value, name);
    }
}
