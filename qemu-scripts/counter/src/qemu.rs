//! The part of QEMU's plugin interface, version 1, that the counter uses.

use std::ffi::{c_char, c_int, c_uint, c_void};

pub type Id = u64;
pub type Opaque = *mut c_void;

/// The start of what QEMU says of itself.
#[repr(C)]
pub struct Info {
    pub target_name: *const c_char,
}

pub const INLINE_ADD: c_int = 0;
pub const READS_NO_REGISTERS: c_int = 0;

unsafe extern "C" {
    pub fn qemu_plugin_register_vcpu_tb_trans_cb(id: Id, callback: unsafe extern "C" fn(Id, Opaque));
    pub fn qemu_plugin_register_atexit_cb(id: Id, callback: extern "C" fn(Id, Opaque), data: Opaque);
    pub fn qemu_plugin_register_vcpu_tb_exec_inline(block: Opaque, operation: c_int, counter: *mut u64, amount: u64);
    pub fn qemu_plugin_register_vcpu_tb_exec_cb(
        block: Opaque,
        callback: unsafe extern "C" fn(c_uint, Opaque),
        flags: c_int,
        data: Opaque,
    );
    pub fn qemu_plugin_tb_n_insns(block: Opaque) -> usize;
    pub fn qemu_plugin_tb_vaddr(block: Opaque) -> u64;
    pub fn qemu_plugin_tb_get_insn(block: Opaque, index: usize) -> Opaque;
    pub fn qemu_plugin_insn_size(instruction: Opaque) -> usize;
    pub fn qemu_plugin_insn_data(instruction: Opaque) -> *const c_void;
    pub fn qemu_plugin_insn_symbol(instruction: Opaque) -> *const c_char;
}
