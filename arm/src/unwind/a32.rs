//! The A32 instructions that move the stack pointer, save the link register, or branch.

use super::{Effect, Registers, signed};

pub const REGISTERS: Registers = Registers { stack: 13, link: 14 };

const LINK: u32 = 1 << REGISTERS.link;

pub fn effect(word: u32) -> Effect {
    let is = |mask: u32, pattern: u32| word & mask == pattern;
    let always = word >> 28 == 0xe;
    let immediate = (word & 0xff).rotate_right((word >> 8 & 15) * 2) as i32;
    let (list_bytes, offset) = ((word & 0xffff).count_ones() as i32 * 4, (word & 0xfff) as i32);
    let link_in_list = (word & LINK != 0).then(|| (word & (LINK - 1)).count_ones() as i32 * 4);
    let stack = |grows, saves_link| Effect { grows, saves_link, ..Effect::default() };
    let stores_link = word >> 12 & 15 == u32::from(REGISTERS.link);
    match () {
        () if is(0x0fff_f000, 0x024d_d000) => stack(immediate, None), // sub sp, sp, #n
        () if is(0x0fff_f000, 0x028d_d000) => stack(-immediate, None), // add sp, sp, #n
        () if is(0x0fff_0000, 0x092d_0000) => stack(list_bytes, link_in_list), // push
        () if is(0x0fff_0000, 0x088d_0000) => stack(0, link_in_list), // stm sp
        () if is(0x0fff_0000, 0x08bd_0000) => {
            Effect { never_falls_through: word & 1 << 15 != 0, ..stack(-list_bytes, None) }
        } // pop
        () if is(0x0fbf_0f00, 0x0d2d_0b00) => stack((word & 0xff) as i32 * 4, None), // vpush
        () if is(0x0fbf_0f00, 0x0cbd_0b00) => stack((word & 0xff) as i32 * -4, None), // vpop
        () if is(0x0fff_0000, 0x052d_0000) => stack(offset, stores_link.then_some(0)), // str [sp, #-n]!
        () if is(0x0fff_0000, 0x058d_0000) => stack(0, stores_link.then_some(offset)), // str [sp, #n]
        () if is(0x0f00_0000, 0x0a00_0000) => {
            Effect { branch: Some(signed(word, 0, 24) * 4 + 8), never_falls_through: always, ..Effect::default() }
        }
        // bx, udf
        () => Effect {
            never_falls_through: always && (is(0x0fff_fff0, 0x012f_ff10) || is(0x0ff0_00f0, 0x07f0_00f0)),
            ..Effect::default()
        },
    }
}
