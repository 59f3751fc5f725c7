//! Changing code: an editor with use-lists, a typed builder, edits of control flow, and copies of functions.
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
//! | To | Use |
//! | --- | --- |
//! | Find, replace or erase the uses of a value | [`Editor::uses`], [`Editor::replace`], [`Editor::replace_all`], [`Editor::erase`] |
//! | Add instructions | [`Editor::before`], [`Editor::at_end`], and the [`Builder`] that they return |
//! | Split, merge or guard blocks | [`Editor::split_block`], [`Editor::merge_into_predecessor`], [`Editor::insert_if_then`] |
//! | Change edges and keep the phis right | [`Editor::redirect_edges`], [`Editor::remove_edges`], [`Editor::replace_with_branch`] |
//! | Replace chosen instructions or constants throughout a module | [`Module::rewrite_insts`](crate::Module::rewrite_insts), [`Module::rewrite_constants`](crate::Module::rewrite_constants) |
//! | Change instructions where they stand, without use-lists | [`Module::change_all_insts`](crate::Module::change_all_insts) |
//! | Bound what a pass adds | [`GrowthBudget`] |
//! | Copy code | [`Editor::copy_body`], [`Module::clone_function`](crate::Module::clone_function), [`NodeMap`] |
//! | Turn constant expressions into instructions | [`expand_constant_expressions`], [`Expansion`] |
//! | Withdraw attributes that a change has made untrue | [`Module::weaken_attrs`](crate::Module::weaken_attrs) |
//! | Find the users of a global in the whole module | [`GlobalUses`] |
//!
//! Use-lists exist only while one body is edited, so reading, linking and writing never pay for them. An edit costs time
//! in proportion to what it changes, unless its documentation says that it visits the whole body.

mod addressed;
mod blocks;
mod budget;
mod builder;
mod calls;
mod clone;
mod constants;
mod copy;
mod edges;
mod editor;
mod expand;
mod global_uses;
mod in_place;
mod intrinsics;
mod lanes;
mod nodes;
mod phis;
mod promises;
mod rewrite;
mod sites;
#[cfg(test)]
mod tests;
mod uses;

pub use addressed::AddressedBlocks;
pub use budget::GrowthBudget;
pub use builder::Builder;
pub use calls::NameConflict;
pub use constants::ConstantMap;
pub use copy::ValueMap;
pub use editor::Editor;
pub use expand::{Expansion, expand_constant_expressions};
pub use global_uses::{GlobalUses, User};
pub use nodes::NodeMap;
pub use sites::fixed_constants;
pub use uses::Use;
