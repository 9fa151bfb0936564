//! A QEMU plugin that counts the instructions that a program runs, and says so on standard error.
//! With the argument `profile=on` it also says where they ran.
//!
//! Counts are not synchronised, so those of a program with several threads may be low.

mod profile;
mod qemu;

use std::ffi::{CStr, c_char, c_int};
use std::ptr::null_mut;
use std::sync::atomic::{AtomicU64, Ordering};

use qemu::*;

static INSTRUCTIONS: AtomicU64 = AtomicU64::new(0);

#[unsafe(export_name = "qemu_plugin_version")]
pub static VERSION: c_int = 1;

/// # Safety
/// `arguments` points at `count` C strings, and `info` is QEMU's, as when QEMU calls.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn qemu_plugin_install(
    id: Id,
    info: &Info,
    count: c_int,
    arguments: *const *const c_char,
) -> c_int {
    unsafe {
        let arguments: Vec<&CStr> = (0..count as usize).map(|index| CStr::from_ptr(*arguments.add(index))).collect();
        if arguments.is_empty() {
            qemu_plugin_register_vcpu_tb_trans_cb(id, translated);
            qemu_plugin_register_atexit_cb(id, report, null_mut());
        } else if arguments == [c"profile=on"] {
            profile::IS_A64.store(CStr::from_ptr(info.target_name) == c"aarch64", Ordering::Relaxed);
            qemu_plugin_register_vcpu_tb_trans_cb(id, profile::translated);
            qemu_plugin_register_atexit_cb(id, profile::report, null_mut());
        } else {
            eprintln!("the counter's only argument is profile=on");
            return 1;
        }
    }
    0
}

unsafe extern "C" fn translated(_: Id, block: Opaque) {
    unsafe {
        let length = qemu_plugin_tb_n_insns(block) as u64;
        qemu_plugin_register_vcpu_tb_exec_inline(block, INLINE_ADD, INSTRUCTIONS.as_ptr(), length);
    }
}

extern "C" fn report(_: Id, _: Opaque) {
    eprintln!("instructions: {}", INSTRUCTIONS.load(Ordering::Relaxed));
}
