//! Runs risc on every target, under QEMU.

mod executables;
mod files;
mod harness;
mod messages;
mod random;
