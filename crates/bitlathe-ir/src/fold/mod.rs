//! Constant folding: the result of one operation on constants, and the propagation of such results through a function.
//!
//! ```
//! use bitlathe_ir::fold::Folder;
//! use bitlathe_ir::{BinOp, Dialect, Flags, Module, Op, TypeId};
//!
//! let mut module = Module::new(Dialect::default());
//! let mut folder = Folder::new(&module);
//! let [seven, two, zero] = [7, 2, 0].map(|number| module.int(TypeId::I32, number));
//! let divide = Op::Binary(BinOp::UDiv, Flags::empty());
//!
//! let quotient = folder.fold(&mut module, divide, TypeId::I32, &[seven, two]);
//! assert_eq!(quotient.and_then(|quotient| module.as_int(quotient)), Some(3));
//! assert_eq!(folder.fold(&mut module, divide, TypeId::I32, &[seven, zero]), None);
//! ```
//!
//! A result never depends on the host, because floating point is computed in software. Where the result at run time
//! could differ from the one computed here, the folder declines; [`Folder`] lists those cases.

mod address;
mod aggregate;
mod float;
mod folder;
mod integer;
mod intrinsics;
mod load;
mod parse;
mod propagation;
mod scalar;
#[cfg(all(test, feature = "text"))]
mod tests;

pub use folder::Folder;
pub use parse::parse_number;
pub use propagation::Propagation;
