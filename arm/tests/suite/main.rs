//! Runs risc under qemu-arm.

mod harness;
mod messages;
