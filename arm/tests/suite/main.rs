//! Runs risc under qemu-arm.

mod executables;
mod files;
mod harness;
mod messages;
mod random;
