//! Changing code: an editor with use-lists, a typed builder, and the expansion of constant expressions.
//!
//! ```
//! use bitlathe_ir::{BinOp, Dialect, Module, TypeId, Value};
//!
//! let mut module = Module::new(Dialect::default());
//! let twice = module.declare_function("twice", TypeId::I32, &[TypeId::I32]);
//! module.edit(twice, |editor| {
//!     let entry = editor.append_block();
//!     let mut build = editor.at_end(entry);
//!     let sum = build.binary(BinOp::Add, Value::arg(0), Value::arg(0));
//!     build.ret(Some(sum));
//!     assert_eq!(editor.uses(Value::arg(0)).count(), 2);
//! });
//! ```
//!
//! Use-lists exist only while one body is edited, so reading, linking and writing never pay for them. Across bodies,
//! [`GlobalUses`] is a snapshot.

mod blocks;
mod builder;
mod calls;
mod editor;
mod expand;
mod global_uses;
mod sites;
#[cfg(test)]
mod tests;
mod uses;

pub use builder::Builder;
pub use editor::Editor;
pub use expand::{Expansion, expand_constant_expressions};
pub use global_uses::{GlobalUses, User};
pub use sites::fixed_constants;
pub use uses::Use;
