//! The core IR: what a module is made of. The toolkit, text, the verifier and the generator build on it.

pub(crate) mod attrs;
pub(crate) mod code;
pub(crate) mod constants;
pub mod datalayout;
pub mod debug_info;
pub(crate) mod globals;
pub(crate) mod header;
pub(crate) mod intrinsics;
pub(crate) mod limits;
pub(crate) mod metadata;
pub(crate) mod module;
pub(crate) mod release;
pub(crate) mod skipped;
pub(crate) mod storage;
pub(crate) mod types;
pub(crate) mod walk;
