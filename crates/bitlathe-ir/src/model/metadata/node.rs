//! One metadata node: a shape and a list of words, read by position or by field.

use core::num::NonZeroU64;

use smallvec::SmallVec;

use crate::{Field, Meta, MetaId, NodeKind, ReleaseRange, Shape};

/// A tuple or a debug-info node.
///
/// Read a tuple with [`operands`](Self::operands), and a debug-info node with [`reference`](Self::reference) and
/// [`number`](Self::number). Those work for every release.
///
/// Underneath, a node is a list of 64-bit [words](Self::words) that mirrors its bitcode record, so it keeps the layout
/// and the length that its release gave it. Code that reads, writes or builds nodes works with the words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Node<'m> {
    shape: Shape,
    distinct: bool,
    words: &'m [u64],
}

impl<'m> Node<'m> {
    /// A node of these [words](Self::words). Each reference among them must be an id of the module that gets the node.
    ///
    /// A `DILocation` loses any zeros at its end after the fifth word, so that a location has the same words whichever
    /// release wrote it.
    ///
    /// ```
    /// use bitlathe_ir::{Dialect, Meta, MetaId, Module, Node, Shape};
    ///
    /// // `!0 = distinct !{!0}`, as the metadata of a loop starts.
    /// let mut module = Module::new(Dialect::default());
    /// let id = module.reserve_node();
    /// module.set_meta(id, Meta::Node(Node::new(Shape::TUPLE, true, &[MetaId::to_word(Some(id))])));
    /// assert_eq!(module.node(id).unwrap().operand(0), Some(id));
    /// ```
    #[inline]
    pub fn new(shape: Shape, distinct: bool, mut words: &'m [u64]) -> Self {
        if shape == Shape::LOCATION {
            while let [rest @ .., 0] = words
                && rest.len() >= shape.min_len()
            {
                words = rest;
            }
        }
        Self { shape, distinct, words }
    }

    /// The layout of its words.
    #[inline]
    pub fn shape(self) -> Shape {
        self.shape
    }

    /// What it describes.
    #[inline]
    pub fn kind(self) -> NodeKind {
        self.shape.kind()
    }

    /// The releases that write a node of this layout and length. An older release refuses such a node, or drops the
    /// fields that it does not know.
    #[inline]
    pub fn releases(self) -> ReleaseRange {
        self.shape.releases_of_words(self.words)
    }

    /// Whether it has an identity of its own, rather than being the same as any equal node.
    #[inline]
    pub fn is_distinct(self) -> bool {
        self.distinct
    }

    /// All its words. A number is stored as bitcode stores it, and a reference as [`MetaId::to_word`] gives it.
    ///
    /// The words of a tuple are its operands. In a debug-info node, word 0 holds the record's layout flags, without the
    /// bit that says `distinct`. The [fields](Shape::fields) come next, and then the [tail](Self::tail).
    #[inline]
    pub fn words(self) -> &'m [u64] {
        self.words
    }

    /// Each word, with whether it is a reference.
    #[inline]
    pub fn tagged_words(self) -> impl DoubleEndedIterator<Item = (u64, bool)> + use<'m> {
        let mask = self.shape.reference_mask(self.words);
        self.words.iter().enumerate().map(move |(position, &word)| (word, mask >> position.min(63) & 1 != 0))
    }

    /// The metadata that it refers to, in word order.
    #[inline]
    pub fn references(self) -> impl DoubleEndedIterator<Item = MetaId> + use<'m> {
        self.shape.reference_positions(self.words).filter_map(move |position| MetaId::from_word(self.words[position]))
    }

    /// The operands of a tuple. Other nodes have none.
    pub fn operands(self) -> impl DoubleEndedIterator<Item = Option<MetaId>> + ExactSizeIterator + Clone + use<'m> {
        let words = if self.shape == Shape::TUPLE { self.words } else { &[] };
        words.iter().map(|&word| MetaId::from_word(word))
    }

    /// One operand of a tuple, unless it is null or absent.
    pub fn operand(self, position: usize) -> Option<MetaId> {
        MetaId::from_word(*self.words.get(position).filter(|_| self.shape == Shape::TUPLE)?)
    }

    /// The words after the named fields: the elements of a `DIExpression`, or a wide integer.
    pub fn tail(self) -> &'m [u64] {
        self.words.get(self.shape.fixed_len()..).unwrap_or_default()
    }

    #[inline]
    fn word(self, field: Field) -> Option<(u64, bool)> {
        let position = self.shape.position(field)?;
        Some((*self.words.get(position)?, self.shape.reference_mask(self.words) >> position & 1 != 0))
    }

    /// What a field refers to, unless it is null, absent, or a number in this layout.
    #[inline]
    pub fn reference(self, field: Field) -> Option<MetaId> {
        self.word(field).and_then(|(word, is_reference)| MetaId::from_word(word).filter(|_| is_reference))
    }

    /// The number in a field as bitcode holds it, unless it is absent or a reference in this layout.
    #[inline]
    pub fn number(self, field: Field) -> Option<u64> {
        self.word(field).and_then(|(word, is_reference)| (!is_reference).then_some(word))
    }

    /// A copy to change.
    pub fn to_buf(self) -> NodeBuf {
        NodeBuf { shape: self.shape, distinct: self.distinct, words: self.words.into() }
    }
}

/// A node that owns its words, so that it can be changed and given back to the module it came from.
#[derive(Clone, Debug)]
pub struct NodeBuf {
    shape: Shape,
    distinct: bool,
    words: SmallVec<[u64; 26]>,
}

impl NodeBuf {
    /// The node as it is now.
    #[inline]
    pub fn as_node(&self) -> Node<'_> {
        Node::new(self.shape, self.distinct, &self.words)
    }

    /// The node, as [`Module::add_meta`](crate::Module::add_meta) and [`Module::set_meta`](crate::Module::set_meta)
    /// take it.
    #[inline]
    pub fn as_meta(&self) -> Meta<'_> {
        Meta::Node(self.as_node())
    }

    /// Makes it distinct or uniqued.
    pub fn set_distinct(&mut self, distinct: bool) {
        self.distinct = distinct;
    }

    /// Points a field at `target`. Returns false, and changes nothing, if the node has no such reference.
    pub fn set_reference(&mut self, field: Field, target: Option<MetaId>) -> bool {
        self.set(field, MetaId::to_word(target), true)
    }

    /// Sets the number in a field. Returns false, and changes nothing, if the node has no such number.
    pub fn set_number(&mut self, field: Field, number: u64) -> bool {
        self.set(field, number, false)
    }

    fn set(&mut self, field: Field, word: u64, as_reference: bool) -> bool {
        let fits = self.as_node().word(field).is_some_and(|(_, is_reference)| is_reference == as_reference);
        if let Some(position) = self.shape.position(field).filter(|_| fits) {
            self.words[position] = word;
        }
        fits
    }

    /// Replaces each reference that is not null, in word order.
    #[inline]
    pub fn map_references(&mut self, mut map: impl FnMut(MetaId) -> Option<MetaId>) {
        let words = self.words.as_mut_slice();
        for position in self.shape.reference_positions(words) {
            words[position] = MetaId::to_word(MetaId::from_word(words[position]).and_then(&mut map));
        }
    }
}

/// The positions of the bits that are set in a word.
pub(super) struct SetBits(pub(super) u64);

impl Iterator for SetBits {
    type Item = usize;

    #[inline]
    fn next(&mut self) -> Option<usize> {
        let lowest = NonZeroU64::new(self.0)?.trailing_zeros();
        self.0 &= self.0 - 1;
        Some(lowest as usize)
    }
}

impl DoubleEndedIterator for SetBits {
    #[inline]
    fn next_back(&mut self) -> Option<usize> {
        let highest = self.0.checked_ilog2()?;
        self.0 ^= 1 << highest;
        Some(highest as usize)
    }
}
