//! Builds a program as a library for C: finds its `export_function` calls, and writes the header.

use solder_arm::{Executable, Export, Library};
use solder_parfait::layout::{FALSE, NIL, TRUE};
use solder_sol::{Arguments, BUILT_IN_ROOT, BodyId, CType, Diagnostic, Expr, Kind, Sol};

use crate::world::{FunctionKey, Implementation, World};
use crate::{Failure, Program};

/// How every header starts, which tells it from one that someone wrote.
pub const HEADER_START: &str = "/* Written by solder";

/// The built-in exports are declared under these names, which get the library's in front.
const BUILT_IN_MARK: char = '_';

#[rustfmt::skip]
const C_KEYWORDS: &[&str] = &[
    "auto", "bool", "break", "case", "char", "const", "continue", "default", "do", "double", "else", "enum", "extern",
    "false", "float", "for", "goto", "if", "inline", "int", "long", "register", "restrict", "return", "short", "signed",
    "sizeof", "static", "struct", "switch", "true", "typedef", "union", "unsigned", "void", "volatile", "while",
];

#[derive(Clone, Copy)]
pub enum Packaging {
    Object,
    Shared,
}

pub struct ForC {
    pub bytes: Vec<u8>,
    pub header: String,
}

struct Declaration<'a> {
    key: &'a str,
    symbol: String,
    parameters: Vec<CType>,
    result: CType,
}

/// Lets `Parfait::Guest` run the main file, and go back to C when that ends.
pub(crate) fn start_as_guest(sol: &Sol, world: &mut World) {
    let cell = world.space.find_variable("Parfait::Start", "@program").expect("the start-up reads it");
    world.space.set_variable("Parfait::Guest", "@program", world.space.image.word(cell, 1));
    let guest = world.native(sol, "Guest", "main", 0).expect("the library has it");
    world.space.set_variable("Parfait::Start", "@program", guest.bits());
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_')
        && !C_KEYWORDS.contains(&name)
}

/// `export_function :name, [:int], :int`, with perhaps the method's name second. `prefix` is for a built-in export.
fn read<'a>(sol: &'a Sol, arguments: &'a Arguments, prefix: Option<&str>) -> Result<Declaration<'a>, String> {
    let malformed = || "`export_function` needs literals: a Symbol, an Array of types and the result's type".to_owned();
    let text = |literal: &Expr| match literal.kind {
        Kind::Symbol(name) => Ok(sol.names.text(name)),
        _ => Err(malformed()),
    };
    let c_type = |literal: &Expr| {
        let name = text(literal)?;
        CType::named(name).ok_or_else(|| format!("`:{name}` is not a type that can be exported"))
    };
    let Arguments::Listed { positional, .. } = arguments else { return Err(malformed()) };
    let ([name, list, result] | [name, _, list, result]) = &positional[..] else { return Err(malformed()) };
    let Kind::Array(types) = &list.kind else { return Err(malformed()) };
    let (key, parameters) = (text(name)?, types.iter().map(c_type).collect::<Result<Vec<_>, _>>()?);
    let symbol = [prefix.unwrap_or_default(), key].concat();
    if !is_identifier(&symbol) {
        return Err(format!("`{symbol}` cannot be the name of a C function; give one first, and the method's second"));
    }
    if parameters.iter().any(|parameter| parameter.spelling == "void") {
        return Err("a parameter cannot be `:void`".into());
    }
    Ok(Declaration { key, symbol, parameters, result: c_type(result)? })
}

impl Declaration<'_> {
    fn prototype(&self) -> String {
        let result = self.result.spelling;
        let place =
            (result != "void").then(|| format!("{result}{}*result", if result.ends_with('*') { "" } else { " " }));
        let list: Vec<String> = self.parameters.iter().map(|it| it.spelling.to_owned()).chain(place).collect();
        format!(
            "const solder_error *{}({});\n",
            self.symbol,
            if list.is_empty() { "void".into() } else { list.join(", ") }
        )
    }
}

impl Program {
    /// The program must have been compiled with `Options::guest`. `name` starts the names of the built-in exports.
    pub fn library_for_c(&self, name: &str, packaging: Packaging) -> Result<ForC, Failure> {
        if !is_identifier(name) {
            return Err(Failure::plain(format!(
                "`{name}` cannot start the name of a C function; rename the source file"
            )));
        }
        let declarations = self.declarations(name)?;
        let own = || declarations.iter().filter(|declaration| !declaration.key.starts_with(BUILT_IN_MARK));
        if own().count() == 0 || own().count() == declarations.len() {
            return Err(Failure::plain(
                "this program exports nothing: it needs `require \"ffi/export\"`, and `export_function` in a module",
            ));
        }
        let mut header = format!("{HEADER_START}{}", include_str!("template.h"));
        for (word, bits) in [("@NIL@", NIL), ("@TRUE@", TRUE), ("@FALSE@", FALSE)] {
            header = header.replace(word, &bits.to_string());
        }
        let header =
            header.replace("@NAME@", name).replace("@OWN@\n", &own().map(Declaration::prototype).collect::<String>());

        let exports = declarations.iter().map(|it| Export { symbol: it.symbol.clone(), key: it.key.into() }).collect();
        let library = Library { name: name.into(), exports, loader: self.loader() };
        let write = |executable: &Executable| match packaging {
            Packaging::Object => solder_arm::object_file(executable, &library),
            Packaging::Shared => solder_arm::shared_library(executable, &library),
        };
        let (bytes, _) = self.link(|_, function| self.target.compile(function, &self.runtime), || None, write)?;
        Ok(ForC { bytes, header })
    }

    fn declarations(&self, name: &str) -> Result<Vec<Declaration<'_>>, Failure> {
        let (sol, mut declarations, mut errors) = (&self.sol, Vec::<Declaration>::new(), Vec::new());
        let mut calls = Vec::new();
        for body in (self.first_body..sol.bodies.len()).map(|index| sol.body(BodyId(index as u32))) {
            let is_own = !sol.file(body.file).path.starts_with(BUILT_IN_ROOT);
            body.code.walk(&mut |code| {
                if let Kind::Send(send) = &code.kind
                    && sol.names.text(send.name) == "export_function"
                {
                    calls.push((is_own, body.file, code.line, &send.arguments));
                }
            });
        }
        calls.sort_by_key(|&(is_own, file, line, _)| (is_own, file.0, line));
        for (is_own, file, line, arguments) in calls {
            let declaration = read(sol, arguments, (!is_own).then_some(name)).and_then(|new| {
                match declarations.iter().any(|earlier| earlier.symbol == new.symbol) {
                    true => Err(format!("the library already has a function `{}`", new.symbol)),
                    false => Ok(new),
                }
            });
            match declaration {
                Ok(declaration) => declarations.push(declaration),
                Err(message) => {
                    let error = Diagnostic::error(file, line, message);
                    let source = self.sources.iter().find(|(id, _)| *id == file).map(|(_, source)| source);
                    errors.push(source.into_iter().fold(error, Diagnostic::quoting).render(sol));
                }
            }
        }
        if errors.is_empty() { Ok(declarations) } else { Err(Failure::of_all(errors)) }
    }

    fn loader(&self) -> solder_arm::Code {
        let Some(Implementation::Body(body)) =
            self.world.helper(&self.sol, "Loader", "enter").map(|it| it.implementation)
        else {
            unreachable!("the library has a loader")
        };
        let index = self.world.functions.iter().position(|&key| key == FunctionKey::Direct(body, None));
        let function = self.lowered(solder_risc::FunctionId(index.expect("all the library is lowered") as u32));
        self.target.compile(&function.optimised(&self.runtime), &self.runtime)
    }
}
