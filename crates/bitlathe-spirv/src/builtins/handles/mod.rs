//! Images, samplers and events. These are called handles here, as they are passed around but never looked into.
//!
//! The IR spells their types in several ways:
//!
//! | Spelling | Written by | What is missing |
//! | --- | --- | --- |
//! | `target("spirv.Image", ...)` | Clang 17 and later | |
//! | `%opencl.image2d_ro_t addrspace(1)*` | Clang with typed pointers | |
//! | `%opencl.image2d_t addrspace(1)*` | SPIR 1.2, and Clang up to 3.8 | Whether the image is read or written |
//! | `i32` for a sampler | SPIR 1.2, and Clang up to 3.9 | That it is a sampler |
//! | `ptr` | Clang 15 and 16 with opaque pointers | Everything |
//!
//! Where something is missing, `evidence` finds it in mangled names and kernel metadata, `inference` carries it to
//! every value that may hold the same handle, and `retyping` gives those values the first spelling.

mod evidence;
mod inference;
mod retyping;
mod spelling;

pub(super) use evidence::are_untyped;
pub(super) use retyping::retype;
pub(crate) use spelling::handle_type;
pub(super) use spelling::is_sampled_image;
