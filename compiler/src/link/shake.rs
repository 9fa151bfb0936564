//! Finds the objects of the image that are needed, and moves them together.

use rustc_hash::{FxHashMap, FxHashSet};
use solder_parfait::image::CodeReference;
use solder_parfait::layout::{IMAGE_BASE, NIL, TRUE};
use solder_parfait::{Address, Image};
use solder_risc::FunctionId;
use solder_risc::rename::Renaming;

use super::objects::Objects;

/// Stands for every object that was left out. It equals no value, and using it stops the program.
const LEFT_OUT: Address = Address(16);

/// Which of its MethodEntries and ConstantEntries a module keeps.
pub enum Entries<'a> {
    Listed(&'a FxHashSet<Address>),
    /// Those whose name is held by code or by another object that is kept.
    Named,
    All,
}

pub struct Trace<'a> {
    objects: &'a Objects<'a>,
    entries: Entries<'a>,
    /// For each cell-aligned address of the image, whether an object that is needed starts there.
    marks: Vec<bool>,
    named: FxHashSet<Address>,
    /// The entries that wait for each Symbol to be named.
    unnamed: FxHashMap<Address, Vec<Address>>,
    /// The functions whose addresses the marked objects hold, since this was last emptied.
    pub functions: Vec<FunctionId>,
}

/// Where each object has gone.
pub struct Moves {
    alignment: u64,
    addresses: Vec<Address>,
}

impl<'a> Trace<'a> {
    pub fn new(objects: &'a Objects<'a>, entries: Entries<'a>) -> Trace<'a> {
        let marks = vec![false; objects.image.bytes.len() / objects.image.layout.cell_alignment() as usize];
        Trace {
            objects,
            entries,
            marks,
            named: FxHashSet::default(),
            unnamed: FxHashMap::default(),
            functions: Vec::new(),
        }
    }

    fn index(&self, object: Address) -> usize {
        ((object.0 - IMAGE_BASE.0) / u64::from(self.objects.image.layout.cell_alignment())) as usize
    }

    /// Marks objects and all that they lead to.
    pub fn mark(&mut self, roots: impl IntoIterator<Item = Address>) {
        let (objects, slots) = (self.objects, &self.objects.slots);
        let mut pending: Vec<(Address, bool)> = roots.into_iter().map(|root| (root, true)).collect();
        while let Some((object, is_value)) = pending.pop() {
            let (index, base) = (self.index(object), objects.base(object));
            if is_value && base == objects.bases.symbol && self.named.insert(object) {
                pending.extend(self.unnamed.remove(&object).into_iter().flatten().map(|entry| (entry, true)));
            }
            if std::mem::replace(&mut self.marks[index], true) {
                continue;
            }
            let weak_words = objects.weak_words(object);
            for word in (0..objects.value_words(object)).filter(|&word| weak_words.iter().all(|weak| weak.0 != word)) {
                match objects.code(object, word) {
                    Some(function) => self.functions.push(function),
                    None => pending
                        .extend(objects.object(object, word).map(|held| (held, self.holds_value(object, base, word)))),
                }
            }
            if !objects.is_module(base) {
                continue;
            }
            let methods = objects.methods(object).map(|entry| (entry, slots.entry_name));
            for (entry, name) in methods.chain(objects.constants(object).map(|entry| (entry, slots.constant_name))) {
                match (&self.entries, objects.object(entry, name)) {
                    (Entries::Listed(kept), _) if !kept.contains(&entry) => {}
                    (Entries::Named, Some(name)) if !self.named.contains(&name) => {
                        self.unnamed.entry(name).or_default().push(entry)
                    }
                    _ => pending.push((entry, true)),
                }
            }
        }
    }

    /// Whether a Symbol in this word may be used as a name. The runtime's own descriptions are not.
    fn holds_value(&self, holder: Address, base: Address, word: u32) -> bool {
        let (bases, slots) = (&self.objects.bases, &self.objects.slots);
        match base {
            _ if base == bases.definition => {
                word == slots.body_name && self.objects.image.word(holder, slots.in_library) != TRUE
            }
            _ if base == bases.method_entry => word == slots.original_name,
            _ if base == bases.selector => word == slots.selector_name,
            _ => true,
        }
    }

    pub fn marked(&self) -> impl Iterator<Item = Address> + '_ {
        let alignment = u64::from(self.objects.image.layout.cell_alignment());
        (0..)
            .zip(&self.marks)
            .filter(|&(_, &mark)| mark)
            .map(move |(index, _)| Address(IMAGE_BASE.0 + index * alignment))
    }

    /// The image of the marked objects alone.
    pub fn compact(&self) -> (Image, Moves) {
        let (objects, mut image) = (self.objects, Image::new(self.objects.image.layout));
        let mut moves =
            Moves { alignment: image.layout.cell_alignment().into(), addresses: vec![LEFT_OUT; self.marks.len()] };
        for object in self.marked() {
            moves.addresses[self.index(object)] = image.end();
            image.bytes.extend(objects.image.slice(object, objects.bytes(object) as usize));
        }
        for object in self.marked() {
            let (moved, weak_words) = (moves.address(object), objects.weak_words(object));
            for word in 0..objects.value_words(object) {
                if let Some(&(_, (_, next))) = weak_words.iter().find(|weak| weak.0 == word) {
                    let first = objects.list(object, word, next).find(|&member| self.marks[self.index(member)]);
                    image.set_word(moved, word, first.map_or(NIL, |member| moves.address(member).bits()));
                } else if let Some(function) = objects.code(object, word) {
                    image
                        .code_references
                        .push(CodeReference { at: moved.plus(image.layout.offset(word)), function: function.0 });
                } else if let Some(target) = objects.object(object, word) {
                    image.set_word(moved, word, moves.address(target).bits());
                }
            }
        }
        (image, moves)
    }
}

impl Renaming for Moves {
    fn address(&mut self, address: Address) -> Address {
        self.addresses[((address.0 - IMAGE_BASE.0) / self.alignment) as usize]
    }

    fn function(&mut self, function: FunctionId) -> FunctionId {
        function
    }

    fn body(&mut self, body: u32) -> u32 {
        body
    }

    fn line(&mut self, line: (u32, u32)) -> (u32, u32) {
        line
    }
}
