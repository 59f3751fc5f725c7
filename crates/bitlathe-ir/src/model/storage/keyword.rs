//! A macro that declares enums whose variants are keywords of IR text.

/// Declares an enum with `ALL`, `keyword`, `from_keyword`, `releases` and `Display`.
///
/// Each row is `Variant = "keyword"`. If only some releases have the variant, they follow in brackets: `(15..)`.
macro_rules! keywords {
    (
        $(#[$meta:meta])* $name:ident {
            $($(#[$variant_meta:meta])* $variant:ident = $word:literal $(($($releases:tt)*))?),* $(,)?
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

            /// The releases that have it.
            #[inline]
            pub const fn releases(self) -> $crate::ReleaseRange {
                match self {
                    $(Self::$variant => $crate::model::release::range::releases!($($($releases)*)?)),*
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
