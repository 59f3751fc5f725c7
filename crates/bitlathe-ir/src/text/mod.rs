//! IR as text, in the syntax of LLVM 14 to 23.
//!
//! [`parse`] builds what `llvm-as` builds, and [`print`] prints what the `llvm-dis` of the module's release prints.
//!
//! ```
//! use bitlathe_ir::text;
//!
//! let module = text::parse(b"define i32 @answer() { ret i32 42 }")?;
//! assert_eq!(text::print(&module)?, "\ndefine i32 @answer() {\n  ret i32 42\n}\n");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod parse;
mod print;
mod syntax;

pub use parse::{ParseError, ParseOptions, parse, parse_with};
pub use print::{Excerpts, PrintError, PrintOptions, print, print_with};
