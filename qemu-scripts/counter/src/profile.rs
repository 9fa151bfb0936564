//! Counts, for each of QEMU's blocks of code, the three things that emulation spends its time on.

use std::collections::BTreeMap;
use std::ffi::{CStr, c_uint};
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU64};

use crate::qemu::*;

const PAGE_SHIFT: u32 = 12;
const ROWS: usize = 40;

struct Block {
    symbol: String,
    address: u64,
    instructions: u64,
    float_operations: u64,
    ends_indirectly: bool,
    runs: AtomicU64,
    /// How often it was left through a register or for another page, where QEMU cannot chain blocks.
    far_jumps: AtomicU64,
}

pub static IS_A64: AtomicBool = AtomicBool::new(false);
static BLOCKS: Mutex<Vec<&Block>> = Mutex::new(Vec::new());
static PREVIOUS: AtomicPtr<Block> = AtomicPtr::new(std::ptr::null_mut());

pub unsafe extern "C" fn translated(_: Id, block: Opaque) {
    unsafe {
        let instructions = (0..qemu_plugin_tb_n_insns(block)).map(|index| qemu_plugin_tb_get_insn(block, index));
        let word = |it| {
            if qemu_plugin_insn_size(it) == 4 { qemu_plugin_insn_data(it).cast::<u32>().read_unaligned() } else { 0 }
        };
        let words: Vec<u32> = instructions.map(word).collect();
        let symbol = qemu_plugin_insn_symbol(qemu_plugin_tb_get_insn(block, 0));
        let record: &Block = Box::leak(Box::new(Block {
            symbol: if symbol.is_null() { "?".into() } else { CStr::from_ptr(symbol).to_string_lossy().into() },
            address: qemu_plugin_tb_vaddr(block),
            instructions: words.len() as u64,
            float_operations: words.iter().filter(|&&word| is_float_operation(word)).count() as u64,
            ends_indirectly: words.last().is_some_and(|&word| is_indirect_jump(word)),
            runs: AtomicU64::new(0),
            far_jumps: AtomicU64::new(0),
        }));
        BLOCKS.lock().unwrap().push(record);
        let data = std::ptr::from_ref(record).cast_mut().cast();
        qemu_plugin_register_vcpu_tb_exec_cb(block, entered, READS_NO_REGISTERS, data);
    }
}

fn is_indirect_jump(word: u32) -> bool {
    if IS_A64.load(Relaxed) { word & 0xff9f_fc1f == 0xd61f_0000 } else { word & 0x0fff_ffd0 == 0x012f_ff10 }
}

/// Floating-point arithmetic, comparisons and conversions, but not moves.
fn is_float_operation(word: u32) -> bool {
    if IS_A64.load(Relaxed) {
        let (is_arithmetic, is_comparison) = (word & 0xff20_0c00 == 0x1e20_0800, word & 0xff20_fc00 == 0x1e20_2000);
        return is_arithmetic || is_comparison || matches!(word & !0x3ff, 0x1e61_c000 | 0x9e62_0000 | 0x9e78_0000);
    }
    word & 0x0f00_0e10 == 0x0e00_0a00 && word & 0x00bf_0000 != 0x00b0_0000
}

unsafe extern "C" fn entered(_: c_uint, data: Opaque) {
    let bump = |counter: &AtomicU64| counter.store(counter.load(Relaxed) + 1, Relaxed);
    let (block, previous) = unsafe { (&*data.cast::<Block>(), PREVIOUS.load(Relaxed).as_ref()) };
    PREVIOUS.store(data.cast(), Relaxed);
    bump(&block.runs);
    if let Some(previous) = previous
        && (previous.ends_indirectly || previous.address >> PAGE_SHIFT != block.address >> PAGE_SHIFT)
    {
        bump(&previous.far_jumps);
    }
}

#[derive(Clone, Copy, Default)]
struct Counts {
    instructions: u64,
    far_jumps: u64,
    float_operations: u64,
}

impl Counts {
    fn add(&mut self, block: &Block) {
        self.instructions += block.runs.load(Relaxed) * block.instructions;
        self.far_jumps += block.far_jumps.load(Relaxed);
        self.float_operations += block.runs.load(Relaxed) * block.float_operations;
    }

    /// Roughly the time that they take under QEMU, in instructions.
    fn cost(&self) -> u64 {
        self.instructions + 25 * self.far_jumps + 15 * self.float_operations
    }
}

pub extern "C" fn report(_: Id, _: Opaque) {
    let mut blocks = BLOCKS.lock().unwrap();
    blocks.sort_by_key(|block| block.address);
    let (mut total, mut by_symbol, mut by_block) = (Counts::default(), BTreeMap::new(), BTreeMap::new());
    for function in blocks.chunk_by(|a, b| a.symbol == b.symbol) {
        for block in function {
            let place = format!("{} + {:#x}", block.symbol, block.address - function[0].address);
            total.add(block);
            Counts::add(by_symbol.entry(block.symbol.clone()).or_default(), block);
            Counts::add(by_block.entry(place).or_default(), block);
        }
    }
    by_symbol.insert("(all)".into(), total);
    print_table("function", by_symbol, total);
    print_table("block", by_block, total);
    eprintln!("instructions: {}", total.instructions);
}

fn print_table(title: &str, rows: BTreeMap<String, Counts>, total: Counts) {
    let mut rows: Vec<_> = rows.into_iter().collect();
    rows.sort_by_key(|(_, counts)| std::cmp::Reverse(counts.cost()));
    eprintln!("{:>6} {:>13} {:>11} {:>11}  {title}", "cost", "instructions", "far jumps", "float ops");
    for (name, counts) in rows.iter().take(ROWS) {
        let share = 100.0 * counts.cost() as f64 / total.cost() as f64;
        eprintln!(
            "{share:5.1}% {:13} {:11} {:11}  {name}",
            counts.instructions, counts.far_jumps, counts.float_operations
        );
    }
    eprintln!();
}
