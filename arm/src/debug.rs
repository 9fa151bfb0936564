//! What `-g` tells a debugger beyond lines: functions, inlined calls, variables and call frames.

use std::ops::Range;

use gimli::write::{
    Address, AttributeValue as Value, CallFrameInstruction, CommonInformationEntry, Expression, FileId,
    FrameDescriptionEntry, FrameTable, RangeList, Unit, UnitEntryId,
};
use gimli::{DwAt, DwTag, Encoding, Register};
use rustc_hash::FxHashMap;
use solder_parfait::Layout;
use solder_risc::FunctionId;

use crate::link::Placed;
use crate::unwind::{self, Unwinding};

#[derive(Default)]
pub struct Debug {
    pub main_file: u32,
    pub functions: FxHashMap<FunctionId, Described>,
    /// Python that gdb runs when it loads the executable.
    pub script: String,
}

pub struct Described {
    pub scope: Scope,
    pub is_main: bool,
    /// The offset from which its variables can be read. A function without one gets no lines, so that
    /// a debugger steps over it.
    pub prologue_end: Option<u32>,
}

/// A function, or a call that was inlined.
#[derive(Default)]
pub struct Scope {
    pub name: String,
    /// A file and a line.
    pub declared: (u32, u32),
    pub called: (u32, u32),
    /// The offsets of an inlined call's code.
    pub ranges: Vec<Range<u32>>,
    pub variables: Vec<Variable>,
    pub inlined: Vec<Scope>,
}

/// Every variable holds a Ruby value.
pub struct Variable {
    pub name: String,
    pub is_argument: bool,
    /// In bytes from the end of the Message.
    pub offset: i32,
    /// For each of these, the word found so far is an object, and the next one is at this offset in it.
    pub path: Vec<i32>,
}

impl Debug {
    pub(crate) fn of(&self, placed: &Placed) -> Option<&Described> {
        self.functions.get(&placed.id?)
    }
}

/// Writes the entries of `.debug_info`.
pub(crate) struct Entries<'a> {
    pub unit: &'a mut Unit,
    pub file_id: &'a dyn Fn(u32) -> Option<FileId>,
    text_address: u64,
    value_type: UnitEntryId,
    /// The abstract entry that the inlined calls of each method share.
    origins: FxHashMap<(String, (u32, u32)), UnitEntryId>,
}

fn add(unit: &mut Unit, parent: UnitEntryId, tag: DwTag, name: &str, more: Vec<(DwAt, Value)>) -> UnitEntryId {
    let id = unit.add(parent, tag);
    let name = (!name.is_empty()).then(|| (gimli::DW_AT_name, Value::String(name.replace('\0', "").into())));
    name.into_iter().chain(more).for_each(|(attribute, value)| unit.get_mut(id).set(attribute, value));
    id
}

impl<'a> Entries<'a> {
    /// A value is a structure, so that gdb refuses arithmetic on its tagged bits.
    pub fn new(unit: &'a mut Unit, file_id: &'a dyn Fn(u32) -> Option<FileId>, text_address: u64) -> Entries<'a> {
        let (root, size) = (unit.root(), (gimli::DW_AT_byte_size, Value::Udata(unit.address_size().into())));
        let unsigned = (gimli::DW_AT_encoding, Value::Encoding(gimli::DW_ATE_unsigned));
        let word = add(unit, root, gimli::DW_TAG_base_type, "word", vec![size.clone(), unsigned]);
        let value_type = add(unit, root, gimli::DW_TAG_structure_type, "RubyValue", vec![size]);
        let member =
            vec![(gimli::DW_AT_type, Value::UnitRef(word)), (gimli::DW_AT_data_member_location, Value::Udata(0))];
        add(unit, value_type, gimli::DW_TAG_member, "bits", member);
        Entries { unit, file_id, text_address, value_type, origins: FxHashMap::default() }
    }

    pub fn function(&mut self, placed: &Placed, described: &Described) {
        let mut frame_base = Expression::new();
        frame_base.op(gimli::DW_OP_call_frame_cfa);
        let mut attributes = self.declaration(&described.scope);
        attributes.extend([
            (gimli::DW_AT_low_pc, Value::Address(Address::Constant(placed.address))),
            (gimli::DW_AT_high_pc, Value::Udata(placed.code.bytes.len() as u64)),
            (gimli::DW_AT_frame_base, Value::Exprloc(frame_base)),
        ]);
        attributes.extend(described.is_main.then_some((gimli::DW_AT_main_subprogram, Value::FlagPresent)));
        let root = self.unit.root();
        let entry = add(self.unit, root, gimli::DW_TAG_subprogram, &described.scope.name, attributes);
        self.contents(entry, &described.scope, placed.address);
    }

    fn place(&self, attributes: [DwAt; 2], (file, line): (u32, u32)) -> Vec<(DwAt, Value)> {
        let values = (self.file_id)(file).map(|file| [Value::FileIndex(Some(file)), Value::Udata(line.into())]);
        attributes.into_iter().zip(values.into_iter().flatten()).collect()
    }

    fn declaration(&self, scope: &Scope) -> Vec<(DwAt, Value)> {
        let mut attributes = self.place([gimli::DW_AT_decl_file, gimli::DW_AT_decl_line], scope.declared);
        attributes.push((gimli::DW_AT_external, Value::FlagPresent));
        attributes
    }

    fn contents(&mut self, entry: UnitEntryId, scope: &Scope, address: u64) {
        for variable in &scope.variables {
            let mut location = Expression::new();
            location.op_fbreg(variable.offset.into());
            for &offset in &variable.path {
                location.op_deref();
                location.op_plus_uconst(offset as u64);
            }
            let tag = if variable.is_argument { gimli::DW_TAG_formal_parameter } else { gimli::DW_TAG_variable };
            let attributes = vec![
                (gimli::DW_AT_type, Value::UnitRef(self.value_type)),
                (gimli::DW_AT_location, Value::Exprloc(location)),
            ];
            add(self.unit, entry, tag, &variable.name, attributes);
        }
        for inlined in &scope.inlined {
            let mut declaration = self.declaration(inlined);
            declaration.push((gimli::DW_AT_inline, Value::Inline(gimli::DW_INL_inlined)));
            let root = self.unit.root();
            let origin = *(self.origins.entry((inlined.name.clone(), inlined.declared)))
                .or_insert_with(|| add(self.unit, root, gimli::DW_TAG_subprogram, &inlined.name, declaration));
            let ranges = inlined.ranges.iter().map(|range| gimli::write::Range::OffsetPair {
                begin: address + u64::from(range.start) - self.text_address,
                end: address + u64::from(range.end) - self.text_address,
            });
            let ranges = self.unit.ranges.add(RangeList(ranges.collect()));
            let mut attributes = self.place([gimli::DW_AT_call_file, gimli::DW_AT_call_line], inlined.called);
            attributes.push((gimli::DW_AT_abstract_origin, Value::UnitRef(origin)));
            attributes.push((gimli::DW_AT_ranges, Value::RangeListRef(ranges)));
            let call = add(self.unit, entry, gimli::DW_TAG_inlined_subroutine, "", attributes);
            self.contents(call, inlined, address);
        }
    }
}

pub(crate) fn call_frames(functions: &[Placed], layout: Layout, encoding: Encoding) -> FrameTable {
    let registers = unwind::registers(layout);
    let (stack, link) = (Register(registers.stack), Register(registers.link));
    let mut common = CommonInformationEntry::new(Encoding { version: 1, ..encoding }, 4, -4, link);
    common.add_instruction(CallFrameInstruction::Cfa(stack, 0));
    common.add_instruction(CallFrameInstruction::SameValue(link));
    let mut table = FrameTable::default();
    let common = table.add_cie(common);
    for placed in functions {
        let mut entry = FrameDescriptionEntry::new(Address::Constant(placed.address), placed.code.bytes.len() as u32);
        let mut last = Unwinding::default();
        for (offset, now) in (0..).step_by(4).zip(unwind::unwindings(placed.code, layout)) {
            if now.depth != last.depth {
                entry.add_instruction(offset, CallFrameInstruction::CfaOffset(now.depth));
            }
            if now.return_depth != last.return_depth {
                let saved = now.return_depth.map(|depth| CallFrameInstruction::Offset(link, -depth));
                entry.add_instruction(offset, saved.unwrap_or(CallFrameInstruction::SameValue(link)));
            }
            last = now;
        }
        table.add_fde(common, entry);
    }
    table
}
