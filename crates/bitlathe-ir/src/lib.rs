//! LLVM IR in memory, for every release from 3.2 on.
//!
//! A [`Module`] owns flat pools. Types, constants, attributes and strings are interned, so equal ones have equal ids;
//! globals, named structs and distinct metadata have identity. A [`Body`] holds one function's instructions.
//!
//! ```
//! use bitlathe_ir::{Body, Dialect, Global, Inst, Module, Op, TypeId};
//!
//! let mut module = Module::new(Dialect::default());
//! let (name, signature) = (module.intern_str("answer"), module.function_type(TypeId::I32, &[]));
//! let function = module.add_global(Global::function(name, signature));
//!
//! let mut body = Body::new(signature);
//! let entry = body.append_block();
//! body.append(entry, Inst::new(Op::Ret, TypeId::VOID), &[module.int(TypeId::I32, 42)]);
//! module.set_body(function, body);
//!
//! assert_eq!(module.find_global("answer"), Some(function));
//! ```
//!
//! This crate neither reads nor writes bitcode, and does not optimise. Old forms are kept as they are, never upgraded.
//!
//! Items that this reference hides serve bitlathe's other crates, and may change in any version.
//!
//! # Panics
//! An id belongs to the module or body that gave it out. Passing it to another may panic.

#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod attrs;
mod body;
mod call;
mod constant;
mod dialect;
mod entity;
mod flags;
mod global;
mod hashing;
mod keyword;
mod layout;
mod limits;
mod metadata;
mod module;
mod op;
mod pool;
mod reach;
mod refs;
mod source;
mod strings;
mod sweep;
mod types;
mod typing;
mod value;

pub mod datalayout;
pub mod debug_info;
pub mod edit;
#[cfg(feature = "arbitrary")]
pub mod generate;
#[doc(hidden)]
pub mod parallel;
#[doc(hidden)]
pub mod remap;
#[cfg(feature = "text")]
pub mod text;
pub mod verify;

pub use attrs::{Attr, AttrKind, AttrPayload, AttrSetId, AttrsId, Slot};
pub use body::{BlockId, Body, Inst, InstId};
pub use call::{Bundle, BundlesId, Call, CallConv, CallForm, CallOperands};
pub use constant::{Const, ConstId, InlineAsm};
pub use dialect::{DebugForm, Dialect, Feature, ParseReleaseError, Pointers, Release};
pub use entity::{Id, IdMap, IdSet};
pub use flags::Flags;
pub use global::{
    CodeModel, Comdat, ComdatId, ComdatSelection, DllStorage, Function, Global, GlobalId, GlobalKind, Linkage,
    Sanitizer, TlsModel, UnnamedAddr, Variable, Visibility,
};
#[doc(hidden)]
pub use hashing::Keyed;
pub use hashing::set_hash_secret;
pub use limits::{Limit, LimitExceeded, Limits};
pub use metadata::{Attachment, AttachmentsId, Field, Meta, MetaId, Node, NodeBuf, NodeKind, Shape};
pub use module::{Header, Module};
pub use op::{
    Access, Align, Alloca, Atomic, BinOp, CastOp, CmpXchg, DebugRecord, FloatPredicate, Gep, IntPredicate, Op,
    Ordering, RmwOp,
};
pub use reach::Reach;
pub use refs::Mapper;
pub use source::{Select, Source, SourceError};
pub use strings::{Escaped, Ranges, StrId, WordsId};
pub use types::{FloatKind, NamedStruct, Signature, Type, TypeId};
pub use value::{Value, ValueKind, ValueTables};
