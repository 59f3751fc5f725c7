//! The macro that declares a typed view of debug-info nodes.

/// Declares a view of the nodes of some kinds, with the conversions to and from [`Metadata`].
macro_rules! view {
    ($(#[$doc:meta])* $name:ident = $($kind:ident)|+) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub struct $name<'m>($crate::debug_info::Metadata<'m>);

        impl<'m> $name<'m> {
            /// The view of `metadata`, if it is of this kind.
            pub fn new(metadata: $crate::debug_info::Metadata<'m>) -> Option<Self> {
                matches!(metadata.node()?.kind(), $($crate::NodeKind::$kind)|+).then_some(Self(metadata))
            }

            /// The node behind this, for the fields that the view does not offer.
            pub fn metadata(self) -> $crate::debug_info::Metadata<'m> {
                self.0
            }
        }
    };
}
pub(super) use view;
