//! Names the slots that loads and stores touch, such as `Vec3.@x`.
//!
//! A slot is named only where the object's Type is sure: by a test that it passed, by how it was
//! made, or because the function was compiled for it.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use solder_parfait::layout::object;
use solder_parfait::{ClassId, Space, TypeId};
use solder_risc::{Access, BlockId, Constant, End, Function, Op, Region, Test, Value};

use super::names::ProgramNames;

/// The name of each word of an instance.
pub fn slot_names(space: &Space, id: TypeId) -> impl Iterator<Item = &str> {
    let described = space.type_of(id);
    let lineage: Vec<ClassId> = space.lineage(described.class).collect();
    let hidden = lineage.into_iter().rev().flat_map(|class| &space.class(class).slots);
    let second = if described.words > 0 { "extension" } else { "capacity" };
    ["type", second].into_iter().chain(hidden.chain(&described.layout).map(String::as_str))
}

/// For each instruction that has one, by its block and its place there.
pub fn notes(
    names: &ProgramNames,
    function: &Function,
    receiver: Option<TypeId>,
) -> FxHashMap<(BlockId, usize), String> {
    let space = &names.program.world.space;
    let type_type = space.library_type("Parfait::Type");
    let mut notes = FxHashMap::default();
    // What holds of a value everywhere, and what tests have shown on every way into a block.
    let mut made: FxHashMap<Value, TypeId> = function.parameters().first().copied().zip(receiver).into_iter().collect();
    let mut tested: Vec<Option<Rc<FxHashMap<Value, TypeId>>>> = vec![None; function.blocks.len()];
    for id in function.reverse_postorder() {
        let (block, shown) = (function.block(id), tested[id.index()].clone().unwrap_or_default());
        let type_of = |made: &FxHashMap<Value, TypeId>, value: Value| match function.constant_of(value) {
            Some(Constant::Data(address)) => names.type_at(address),
            _ => made.get(&value).or(shown.get(&value)).copied(),
        };
        for (place, instruction) in block.instructions.iter().enumerate() {
            let result_type = match instruction.op {
                Op::New { base } => base.and_then(|base| names.types.get(&base).copied()),
                Op::Load(access) | Op::Store { access, .. } => word_of(space, access).and_then(|word| {
                    let slot = type_of(&made, instruction.operands[0]).and_then(|own| {
                        let (class, slot) = (space.type_name(own), slot_names(space, own).nth(word as usize)?);
                        Some(match class.trim_start_matches("Parfait::") {
                            "Cell" if word == 1 => "Cell.value".to_owned(),
                            class => format!("{class}.{slot}"),
                        })
                    });
                    notes
                        .extend(slot.or((word == object::TYPE).then(|| "type".into())).map(|slot| ((id, place), slot)));
                    (word == object::TYPE).then_some(type_type)
                }),
                _ => None,
            };
            made.extend(instruction.result.zip(result_type));
        }
        for (index, edge) in block.terminator.edges.iter().enumerate() {
            let mut passed = Rc::clone(&shown);
            if let (0, End::Branch(Test::Is(base))) = (index, block.terminator.end) {
                Rc::make_mut(&mut passed)
                    .extend(names.types.get(&base).map(|&own| (block.terminator.operands[0], own)));
            }
            match &mut tested[edge.target.index()] {
                Some(before) if Rc::ptr_eq(before, &passed) => {}
                Some(before) => Rc::make_mut(before).retain(|value, own| passed.get(value) == Some(own)),
                empty => *empty = Some(passed),
            }
        }
    }
    notes
}

fn word_of(space: &Space, access: Access) -> Option<u32> {
    let is_slot = matches!(access.region, Region::Slot | Region::Fixed) && access.shift.is_none();
    u32::try_from(access.offset).ok().filter(|_| is_slot).map(|offset| offset / space.layout().word_bytes)
}
