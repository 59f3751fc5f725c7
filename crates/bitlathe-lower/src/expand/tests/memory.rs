//! The expansions that touch memory.

use alloc::format;
use alloc::vec::Vec;

use super::machine::Machine;

fn numbered_bytes() -> Vec<u8> {
    (100..164).collect()
}

#[test]
fn a_move_is_right_for_every_overlap() {
    for (align, length) in [(1, "%n"), (4, "%n"), (4, "12"), (8, "24"), (8, "8"), (8, "6"), (8, "0")] {
        let mut machine = Machine::new(&format!(
            "define void @f(ptr %to, ptr %from, i8 %n) {{
               call void @llvm.memmove(ptr align {align} %to, ptr align {align} %from, i8 {length}, i1 false)  ret void }}"
        ));
        for (to, from, n) in [(0, 8, 0), (0, 8, 13), (8, 0, 13), (16, 16, 5), (32, 0, 1)] {
            let mut want = numbered_bytes();
            machine.memory = want.clone();
            want.copy_within(from..from + length.parse().unwrap_or(n), to);
            machine.run_on_bits(&[to as u128, from as u128, n as u128]);
            assert_eq!(machine.memory, want, "{length} bytes from {from} to {to}");
        }
    }
}

#[test]
fn a_fill_writes_only_its_own_bytes_and_takes_its_length_as_unsigned() {
    for (byte, length, count) in [("%byte", "%n", 200), ("%byte", "16", 16), ("-85", "12", 12)] {
        let mut machine = Machine::new(&format!(
            "define void @f(ptr %to, i8 %byte, i8 %n) {{
               call void @llvm.memset.inline(ptr align 8 %to, i8 {byte}, i8 {length}, i1 false)  ret void }}"
        ));
        let mut want = [0; 256];
        machine.memory = want.into();
        want[8..8 + count].fill(0xab);
        machine.run_on_bits(&[8, 0xab, 200]);
        assert_eq!(machine.memory, want);
    }
}

#[test]
fn a_masked_access_touches_only_the_active_lanes() {
    for (load, store, want) in [
        ("load", "store", [104, 105, 9, 9, 108, 109, 106, 107, 108, 109]),
        ("expandload", "store", [104, 105, 9, 9, 106, 107, 106, 107, 108, 109]),
        ("load", "compressstore", [104, 105, 9, 9, 108, 109, 106, 107, 108, 109]),
    ] {
        let mut machine = Machine::new(&format!(
            "define void @f(ptr %to, ptr %from, i4 %bits) {{
               %mask = bitcast i4 %bits to <4 x i1>
               %v = call <4 x i16> @llvm.masked.{load}(ptr align 4 %from, <4 x i1> %mask, <4 x i16> splat (i16 2313))
               call void @llvm.masked.{store}(<4 x i16> %v, ptr align 8 %to, <4 x i1> <i1 1, i1 1, i1 1, i1 0>)
               ret void }}"
        ));
        // The last lane would be loaded from beyond the end.
        machine.memory = numbered_bytes()[..10].into();
        machine.run_on_bits(&[0, 4, 0b0101]);
        assert_eq!(machine.memory, want, "{load}, {store}");
    }
}

#[test]
fn a_pointer_is_masked_by_an_offset() {
    let mut machine =
        Machine::new("define ptr @f(ptr %p) { %r = call ptr @llvm.ptrmask(ptr %p, i64 -16)  ret ptr %r }");
    let masked = machine.run_on_bits(&[0x1_0000_002f]).unwrap();
    assert_eq!(machine.bits(masked), 0x1_0000_0020);
}

#[test]
fn an_atomic_loop_starts_again_from_what_another_thread_wrote() {
    type Update = fn(u8, u8) -> u8;
    let rows: [(&str, Update); 8] = [
        ("nand", |old, value| !(old & value)),
        ("min", |old, value| (old as i8).min(value as i8) as u8),
        ("umax", u8::max),
        ("xchg", |_, value| value),
        ("uinc_wrap", |old, value| if old >= value { 0 } else { old + 1 }),
        ("udec_wrap", |old, value| if old == 0 || old > value { value } else { old - 1 }),
        ("usub_cond", |old, value| old.checked_sub(value).unwrap_or(old)),
        ("usub_sat", u8::saturating_sub),
    ];
    for (name, update) in rows {
        let mut machine = Machine::new(&format!(
            "define i8 @f(ptr %p, i8 %v) {{ %r = atomicrmw {name} ptr %p, i8 %v acq_rel, align 1  ret i8 %r }}"
        ));
        for (old, value) in [0, 1, 7, 128, 255].into_iter().flat_map(|old| [0, 7, 255].map(|value| (old, value))) {
            (machine.memory, machine.interference) = ([42].into(), Some((0, old)));
            let returned = machine.run_on_bits(&[0, value.into()]).unwrap();
            assert_eq!((machine.bits(returned), machine.memory[0]), (old.into(), update(old, value)), "{name}");
        }
    }
}

#[test]
fn an_atomic_sum_of_floats_ends_on_a_nan() {
    let mut machine = Machine::new(
        "define float @f(ptr %p) { %r = atomicrmw fadd ptr %p, float 1.5 release, align 4  ret float %r }",
    );
    for old in [2.0, f32::NAN] {
        machine.memory = old.to_le_bytes().into();
        let returned = machine.run_on_bits(&[0]).unwrap();
        let new = f32::from_le_bytes(machine.memory[..].try_into().unwrap());
        assert_eq!(machine.bits(returned), old.to_bits().into());
        assert!(if old.is_nan() { new.is_nan() } else { new == 3.5 });
    }
}
