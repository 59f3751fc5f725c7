//! Decoding what a record mentions before the record itself, without recursion.

use alloc::vec::Vec;

use hashbrown::HashSet;

use crate::error::Result;

/// Decodes `root` and whatever it needs.
///
/// `decode` is given an id and an empty list. If the id is already decoded, it must do nothing. Otherwise it either
/// decodes the id, or fills the list with the ids that must be decoded first, and is called again once they are.
///
/// `on_cycle` is given an id that directly or indirectly needs itself. It must fail, or make the id count as decoded.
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
