//! The A64 instructions that move the stack pointer, save the link register, or branch.

use super::{Effect, Registers, signed};

pub const REGISTERS: Registers = Registers { stack: 31, link: 30 };

pub fn effect(word: u32) -> Effect {
    let is = |mask: u32, pattern: u32| word & mask == pattern;
    let is_link = |lowest: u32| word >> lowest & 31 == u32::from(REGISTERS.link) && word & 1 << 26 == 0;
    let stack = |grows, saves_link| Effect { grows, saves_link, ..Effect::default() };
    let branch = |lowest, width| Effect { branch: Some(signed(word, lowest, width) * 4), ..Effect::default() };
    let immediate = ((word >> 10 & 0xfff) << ((word >> 22 & 1) * 12)) as i32;
    let (is_store, pair_offset) = (word & 1 << 22 == 0, signed(word, 15, 7) * 8);
    let link_in_pair = [0, 10].into_iter().position(is_link).filter(|_| is_store).map(|index| index as i32 * 8);
    match () {
        () if is(0xff80_03ff, 0xd100_03ff) => stack(immediate, None), // sub sp, sp, #n
        () if is(0xff80_03ff, 0x9100_03ff) => stack(-immediate, None), // add sp, sp, #n
        () if is(0x3a80_03e0, 0x2880_03e0) => stack(-pair_offset, link_in_pair), // stp and ldp that move sp
        () if is(0x3b80_03e0, 0x2900_03e0) => stack(0, link_in_pair.map(|above| pair_offset + above)), // stp [sp, #n]
        () if is(0xfba0_07e0, 0xf800_07e0) => stack(-signed(word, 12, 9), (is_store && is_link(0)).then_some(0)), // str and ldr that move sp
        () if is(0xffc0_03e0, 0xf900_03e0) => stack(0, is_link(0).then_some(immediate * 8)), // str [sp, #n]
        () if is(0xfc00_0000, 0x1400_0000) => Effect { never_falls_through: true, ..branch(0, 26) },
        () if is(0xff00_0010, 0x5400_0000) || is(0x7e00_0000, 0x3400_0000) => branch(5, 19), // b.cond, cbz, cbnz
        () if is(0x7e00_0000, 0x3600_0000) => branch(5, 14),                                 // tbz, tbnz
        // br, ret, brk, udf
        () => Effect {
            never_falls_through: is(0xffbf_fc1f, 0xd61f_0000) || is(0xffe0_001f, 0xd420_0000) || word >> 16 == 0,
            ..Effect::default()
        },
    }
}
