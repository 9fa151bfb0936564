//! What a program's functions, objects and parameters are called.

use rustc_hash::FxHashMap;
use solder_parfait::layout::{IMAGE_BASE, object};
use solder_parfait::{Address, TypeId};
use solder_risc::text::Names;
use solder_risc::{Function, FunctionId};
use solder_sol::{BodyId, BodyKind, Sol};

use crate::Program;
use crate::binder::formals;
use crate::world::FunctionKey;
use crate::world::binding::home_body;

const GENERIC_PARAMETERS: [&str; 8] =
    ["receiver", "callable", "shape", "block", "argument1", "argument2", "argument3", "argument4"];
/// How much of a String's text goes into its name.
const LONGEST_TEXT: usize = 40;

pub struct ProgramNames<'a> {
    pub program: &'a Program,
    /// By `FunctionId`. They all differ.
    pub functions: Vec<String>,
    ids: FxHashMap<String, FunctionId>,
    pub types: FxHashMap<Address, TypeId>,
}

/// As a backtrace has it.
pub fn label(program: &Program, body: BodyId) -> String {
    match (program.sol.body(body).kind, home_body(&program.sol, body)) {
        (BodyKind::Block, home) => format!("block in {}", label(program, home)),
        _ if body.0 as usize == program.first_body => "<main>".to_owned(),
        _ => program.world.body_name(&program.sol, body),
    }
}

pub fn variable_name(sol: &Sol, body: BodyId, index: u32) -> Option<&str> {
    sol.body(body).variables[index as usize].map(|name| sol.names.text(name))
}

impl<'a> ProgramNames<'a> {
    pub fn of(program: &'a Program) -> ProgramNames<'a> {
        let (world, first_own) = (&program.world, program.library_function_count());
        let mut names = ProgramNames {
            program,
            functions: vec![String::new(); world.functions.len()],
            ids: FxHashMap::default(),
            types: world.space.type_ids().map(|id| (world.space.type_of(id).object, id)).collect(),
        };
        let mut namesakes: FxHashMap<String, u32> = FxHashMap::default();
        for index in 0..world.functions.len() {
            let name = match (index.checked_sub(first_own), world.functions[index]) {
                (Some(own), _) => program.functions[own].function.name.clone(),
                (None, FunctionKey::Entry(body, _)) if program.sol.body(body).kind == BodyKind::Method => {
                    world.body_name(&program.sol, body) + " (entry)"
                }
                (None, key) => world.body_name(&program.sol, key.body()),
            };
            let count = namesakes.entry(name.clone()).or_default();
            *count += 1;
            names.functions[index] = if *count == 1 { name } else { format!("{name}~{count}") };
            names.ids.insert(names.functions[index].clone(), FunctionId(index as u32));
        }
        names
    }

    /// A function as it is before the optimiser, under its name here.
    pub fn lowered(&self, id: FunctionId) -> crate::lower::Lowered {
        let mut lowered = self.program.lowered(id);
        lowered.function.name.clone_from(&self.functions[id.index()]);
        lowered
    }

    /// The Type of an object, if that is in the image.
    pub fn type_at(&self, address: Address) -> Option<TypeId> {
        let image = &self.program.world.space.image;
        let inside = IMAGE_BASE <= address && address.plus(image.layout.offset(2)) <= image.end();
        inside.then(|| self.types.get(&Address(image.word(address, object::TYPE) as u64)).copied())?
    }

    /// Says what an object of the runtime's is for.
    fn describe(&self, object: Address) -> Option<String> {
        let (world, sol) = (&self.program.world, &self.program.sol);
        let space = &world.space;
        let at = |class: &str, object: Address, slot: &str| Address(space.get(class, object, slot) as u64);
        let text = |symbol: Address| space.text_of(at("Symbol", symbol, "string"));
        let class = space.class(world.class_of(self.type_at(object)?)).name.as_str();
        Some(match class {
            "Symbol" => format!(":{}", text(object)),
            "String" => format!(
                "'{}'",
                space.text_of(object).chars().take(LONGEST_TEXT).flat_map(printable).collect::<String>()
            ),
            "Float" => {
                let bytes = space.image.slice(object.plus(space.layout().float_offset()), 8);
                format!("{:?}", f64::from_le_bytes(bytes.try_into().ok()?))
            }
            "Parfait::Selector" => format!("send {}", text(at(class, object, "selector_name"))),
            "Parfait::VariableSite" => text(at(class, object, "variable_name")),
            "Parfait::ConstantSite" => format!("constant {}", text(at(class, object, "site_name"))),
            "Parfait::Global" => text(at(class, object, "global_name")),
            "Parfait::Assumption" => format!("assume {}", self.describe(at(class, object, "assumed_selector"))?),
            "Parfait::Definition" => format!("definition of {}", world.body_name(sol, world.body_of(object)?)),
            _ => class.trim_start_matches("Parfait::").to_lowercase(),
        })
    }
}

fn printable(character: char) -> Vec<char> {
    if character.is_control() && character != '\n' { character.escape_default().collect() } else { vec![character] }
}

impl Names for ProgramNames<'_> {
    fn function(&self, function: FunctionId) -> Option<String> {
        self.functions.get(function.index()).cloned()
    }

    fn address(&self, address: Address) -> Option<String> {
        let space = &self.program.world.space;
        if let Some(&id) = self.types.get(&address) {
            let set = space.type_of(id).set.iter().map(|name| format!(" {name}"));
            return Some(format!("type {}{}", space.type_name(id), set.collect::<String>()));
        }
        space.class_at(address).map(|class| space.class(class).name.clone()).or_else(|| self.describe(address))
    }

    fn parameters(&self, function: &Function) -> Vec<String> {
        let Some(id) = self.ids.get(&function.name) else { return Vec::new() };
        let (world, sol) = (&self.program.world, &self.program.sol);
        let count = function.parameters().len();
        let names: Vec<&str> = match world.functions[id.index()] {
            FunctionKey::Direct(body, _) => {
                let has_receiver = !world.signatures.contains_key(&body) && world.fixed_receiver(sol, body).is_none();
                let formals = formals(&sol.body(body).parameters);
                let formals = formals.into_iter().map(|index| variable_name(sol, body, index).unwrap_or_default());
                has_receiver.then_some("receiver").into_iter().chain(formals).chain(["block"]).collect()
            }
            FunctionKey::Entry(..) if count == GENERIC_PARAMETERS.len() => GENERIC_PARAMETERS.to_vec(),
            FunctionKey::Entry(..) => vec!["receiver", "scope"],
            _ => Vec::new(),
        };
        let name = |index: usize| {
            let name = names.get(index).filter(|name| !name.is_empty() && !names[..index].contains(name));
            let plain = name.filter(|name| name.chars().all(|it| it.is_ascii_alphanumeric() || it == '_'));
            plain.map(|name| format!("message.{name}")).unwrap_or_default()
        };
        (0..count).map(name).collect()
    }
}
