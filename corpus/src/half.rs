#![no_std]

#[unsafe(no_mangle)]
pub extern "C" fn half(x: u32) -> u32 {
    x / 2
}
