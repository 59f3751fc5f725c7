//! Metadata and debug info through typed views, the same for every release from 3.7 on.
//!
//! A view borrows its module and is `Copy`. Whatever is absent or malformed reads as `None`, as empty or as 0, so views
//! are safe on a module that was never verified. Names are bytes, as everywhere in the IR.
//!
//! LLVM 3.7 and 3.8 can refer to a type by its identifier. Following such a reference searches all the module's
//! metadata, so a walk over all types of a large module from those releases takes quadratic time.
//!
//! ```
//! # #[cfg(feature = "text")] {
//! let module = bitlathe_ir::text::parse(br#"
//!     define void @scale(float %by) !dbg !2 {
//!       ret void, !dbg !DILocation(line: 4, column: 1, scope: !2)
//!     }
//!     !0 = !DIFile(filename: "scale.c", directory: "/src")
//!     !1 = distinct !DICompileUnit(language: DW_LANG_C99, file: !0)
//!     !2 = distinct !DISubprogram(name: "scale", file: !0, line: 3, unit: !1, retainedNodes: !{!3},
//!                                 spFlags: DISPFlagDefinition)
//!     !3 = !DILocalVariable(name: "by", arg: 1, scope: !2, type: !DIBasicType(name: "float", size: 32))
//! "#).unwrap();
//! let function = module.find_global("scale").unwrap();
//! let body = module.body(function).unwrap();
//!
//! let location = module.location_of(body.inst(body.insts().next().unwrap())).unwrap();
//! assert_eq!((location.file().unwrap().name(), location.line()), (&b"scale.c"[..], 4));
//!
//! let by = module.parameters_of(function)[0];
//! assert_eq!((by.name(), by.ty().unwrap().name()), (&b"by"[..], &b"float"[..]));
//! # }
//! ```

pub mod dwarf;
mod expression;
mod metadata;
mod places;
mod types;
mod variables;
mod view;

pub use expression::expression_elements;
pub use metadata::Metadata;
pub use places::{File, Location, Scope, Subprogram, Unit};
pub use types::{Enumerator, Type, TypeKind};
pub use variables::Variable;

impl crate::Module {
    /// Whether the flag `Debug Info Version` is 3. LLVM 3.7 and later drop the debug info of any other module.
    pub fn has_current_debug_version(&self) -> bool {
        self.module_flag_int("Debug Info Version") == Some(3)
    }
}

/// Gives views the place of their declaration.
macro_rules! declared {
    ($($name:ident),*) => {$(
        impl<'m> $name<'m> {
            /// The file that declares it.
            pub fn file(self) -> Option<File<'m>> {
                File::of(self.metadata())
            }

            /// The line that declares it.
            pub fn line(self) -> u32 {
                self.metadata().small(crate::Field::Line)
            }

            /// The function, block, type, namespace or file around it.
            pub fn scope(self) -> Option<Scope<'m>> {
                Scope::new(self.metadata().type_field(crate::Field::Scope)?)
            }
        }
    )*};
}

declared!(Subprogram, Type, Variable);
