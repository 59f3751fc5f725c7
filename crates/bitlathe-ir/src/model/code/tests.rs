//! A body answers alike whether it is packed or not, and whenever it stops being packed.

use alloc::vec::Vec;

use proptest::collection::vec;
use proptest::prelude::*;

use crate::{BlockId, Body, Inst, InstId, Op, TypeId, Value};

/// A body as plain lists.
type Listing = Vec<(BlockId, Vec<(InstId, Vec<Value>)>)>;

fn assert_same(body: &Body, listing: &Listing) {
    let all = || listing.iter().flat_map(|(_, insts)| insts);
    assert!(body.blocks().eq(listing.iter().map(|&(block, _)| block)));
    assert!(body.insts().eq(all().map(|&(id, _)| id)));
    if let Some(operands) = body.operands_in_order() {
        assert!(operands.iter().eq(all().flat_map(|(_, operands)| operands)));
    }
    for (block, insts) in listing {
        let at = |position: usize| insts.get(position).map(|&(id, _)| id);
        assert!(body.block_insts(*block).eq(insts.iter().map(|&(id, _)| id)));
        for (position, (id, operands)) in insts.iter().enumerate() {
            assert_eq!((body.block_of(*id), body.operands(*id)), (Some(*block), &operands[..]));
            assert_eq!((body.prev_inst(*id), body.next_inst(*id)), (at(position.wrapping_sub(1)), at(position + 1)));
        }
    }
}

/// Makes one change to both. Most changes append at the end, so that bodies stay packed for a while.
fn change(body: &mut Body, listing: &mut Listing, (choice, place, len): (u8, usize, u32)) {
    let (inst, operands) =
        (Inst::new(Op::Freeze, TypeId::I32), (0..len).map(|offset| Value::arg(place as u32 + offset)));
    let (operands, position): (Vec<_>, _) = (operands.collect(), place % listing.len());
    let (block, insts) = &mut listing[position];
    match choice {
        0 => insts.push((body.append(*block, inst, &operands), operands)),
        1 if !insts.is_empty() => body.erase(insts.remove(place % insts.len()).0),
        2 if !insts.is_empty() => {
            body.set_operands(insts[0].0, &operands);
            insts[0].1 = operands;
        }
        3 if !insts.is_empty() => {
            let id = body.create(inst, &operands);
            body.place_before(id, insts[0].0);
            insts.insert(0, (id, operands));
        }
        4 => {
            body.place_block(*block, None);
            listing[position..].rotate_left(1);
        }
        5 => {
            let new = body.create_block();
            body.place_block(new, Some(*block));
            listing.insert(position, (new, Vec::new()));
        }
        6..12 => listing.push((body.append_block(), Vec::new())),
        _ => {
            let (block, insts) = listing.last_mut().unwrap();
            insts.push((body.append(*block, inst, &operands), operands));
        }
    }
}

proptest! {
    #[test]
    fn any_changes_give_what_plain_lists_give(changes in vec((0..40u8, 0..100usize, 0..5u32), 0..40)) {
        let mut body = Body::new(TypeId::VOID);
        let mut listing = Listing::from([(body.append_block(), Vec::new())]);
        for step in changes {
            change(&mut body, &mut listing, step);
            assert_same(&body, &listing);
        }
    }
}

#[test]
fn a_body_that_is_built_from_first_to_last_stays_packed() {
    let (mut body, inst) = (Body::new(TypeId::VOID), Inst::new(Op::Freeze, TypeId::I32));
    // The second block is made first, as it is when text mentions a block before its label.
    let (second, first) = (body.create_block(), body.append_block());
    let id = body.append(first, inst, &[Value::arg(0)]);
    body.place_block(second, None);
    body.append(second, inst, &[Value::arg(1)]);
    body.set_operands(id, &[Value::arg(2)]);
    assert_eq!(body.operands_in_order(), Some(&[Value::arg(2), Value::arg(1)][..]));
    body.append(first, inst, &[]);
    assert_eq!(body.operands_in_order(), None);
}
