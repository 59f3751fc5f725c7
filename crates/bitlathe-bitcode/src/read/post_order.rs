//! Decoding what a record mentions before the record itself, without recursion.

use alloc::vec::Vec;

use hashbrown::HashSet;

use crate::error::Result;

/// Decodes `root` and whatever it needs.
///
/// `decode` does nothing for an id that is decoded. For any other, it either decodes it or adds the ids that it still
/// needs to the list, and is then called again after those. `on_cycle` gets an id that needs itself, and must fail or
/// make it count as decoded.
#[inline]
pub(super) fn post_order<C>(
    context: &mut C,
    root: usize,
    mut decode: impl FnMut(&mut C, usize, &mut Vec<usize>) -> Result<()>,
    mut on_cycle: impl FnMut(&mut C, usize) -> Result<()>,
) -> Result<()> {
    let mut missing = Vec::new();
    // Writers mostly put things in order, so the first try usually succeeds, and allocates nothing.
    decode(context, root, &mut missing)?;
    if missing.is_empty() {
        return Ok(());
    }
    let (mut stack, mut waiting) = (alloc::vec![root], HashSet::<usize>::from([root]));
    stack.append(&mut missing);
    while let Some(&id) = stack.last() {
        decode(context, id, &mut missing)?;
        if missing.is_empty() {
            stack.pop();
        } else if waiting.insert(id) {
            stack.append(&mut missing);
        } else {
            missing.clear();
            on_cycle(context, id)?;
        }
    }
    Ok(())
}
