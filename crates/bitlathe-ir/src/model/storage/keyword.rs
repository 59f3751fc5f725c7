//! Macros that declare enums whose variants are keywords of IR text.

/// Declares an enum with `ALL`, `keyword`, `from_keyword` and `Display`. Each row is `Variant = "keyword"`.
macro_rules! keywords {
    (
        $(#[$meta:meta])* $name:ident {
            $($(#[$variant_meta:meta])* $variant:ident = $word:literal),* $(,)?
        }
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        $(#[$meta])*
        #[non_exhaustive]
        pub enum $name {
            $(#[doc = concat!("`", $word, "`")] $(#[$variant_meta])* $variant),*
        }

        impl $name {
            /// Every variant.
            pub const ALL: &'static [Self] = &[$(Self::$variant),*];

            /// The spelling in IR text.
            pub const fn keyword(self) -> &'static str {
                match self {
                    $(Self::$variant => $word),*
                }
            }

            /// The variant that IR text spells `word`.
            pub fn from_keyword(word: &str) -> Option<Self> {
                match word {
                    $($word => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }

        impl core::fmt::Display for $name {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.write_str(self.keyword())
            }
        }
    };
}
pub(crate) use keywords;

/// Declares an enum as [`keywords!`] does, and gives it `releases` too.
///
/// If only some releases have a variant, they follow its keyword in brackets: `FMax = "fmax" (15..)`.
macro_rules! dated_keywords {
    (
        $(#[$meta:meta])* $name:ident {
            $($(#[$variant_meta:meta])* $variant:ident = $word:literal $(($($releases:tt)*))?),* $(,)?
        }
    ) => {
        $crate::model::storage::keyword::keywords! {
            $(#[$meta])* $name { $($(#[$variant_meta])* $variant = $word),* }
        }

        impl $name {
            /// The releases that have it.
            #[inline]
            pub const fn releases(self) -> $crate::ReleaseRange {
                match self {
                    $(Self::$variant => $crate::model::release::range::releases!($($($releases)*)?)),*
                }
            }
        }
    };
}
pub(crate) use dated_keywords;
