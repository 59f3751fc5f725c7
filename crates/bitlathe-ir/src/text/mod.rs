//! IR as text, in the syntax of LLVM 14 to 22.
//!
//! ```
//! let module = bitlathe_ir::text::parse(b"define i32 @answer() { ret i32 42 }")?;
//! assert!(module.find_global("answer").is_some());
//! # Ok::<(), bitlathe_ir::text::ParseError>(())
//! ```

mod parse;
mod syntax;

pub use parse::{ParseError, ParseOptions, parse, parse_with};
