//! Finds the objects of the image that are needed, and moves them together.

use rustc_hash::{FxHashMap, FxHashSet};
use solder_parfait::image::CodeReference;
use solder_parfait::layout::{IMAGE_BASE, NIL, TRUE};
use solder_parfait::{Address, Image};
use solder_risc::FunctionId;
use solder_risc::rename::Renaming;

use super::objects::Objects;
use super::reflection::SENT_TO_ANY_CLASS;
use crate::world::binding::is_protocol;
use crate::world::is_hidden;

/// Stands for every object that was left out. It equals no value, and using it stops the program.
const LEFT_OUT: Address = Address(16);

/// Which of its MethodEntries and ConstantEntries a module keeps.
pub enum Entries<'a> {
    Listed(&'a FxHashSet<Address>),
    /// Those whose name is held by code or by another object that is kept.
    Named {
        /// The program cannot hand the library a class that no code or object holds as a value.
        hides_classes: bool,
        /// Those from this address on are the program's own, which the library may look up by any name.
        own: Option<Address>,
    },
    All,
}

pub struct Trace<'a> {
    objects: &'a Objects<'a>,
    entries: Entries<'a>,
    /// For each cell-aligned address of the image, whether an object that is needed starts there.
    marks: Vec<bool>,
    /// The Symbols and the singleton classes of the modules that are held as values.
    named: FxHashSet<Address>,
    /// The entries that wait for each to be so.
    unnamed: FxHashMap<Address, Vec<Address>>,
    /// The functions whose addresses the marked objects hold, since this was last emptied.
    pub functions: Vec<FunctionId>,
    /// The classes, modules and Types that were marked, likewise.
    pub kinds: Vec<Address>,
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
            kinds: Vec::new(),
        }
    }

    fn index(&self, object: Address) -> usize {
        ((object.0 - IMAGE_BASE.0) / u64::from(self.objects.image.layout.cell_alignment())) as usize
    }

    /// Marks objects and all that they lead to.
    pub fn mark(&mut self, roots: impl IntoIterator<Item = Address>) {
        self.spread(roots.into_iter().map(|root| (root, true)).collect());
    }

    /// As `mark`, but a Symbol is not taken to be used as a name.
    pub fn keep(&mut self, object: Address) {
        self.spread(vec![(object, false)]);
    }

    pub fn is_marked(&self, object: Address) -> bool {
        self.marks[self.index(object)]
    }

    fn spread(&mut self, mut pending: Vec<(Address, bool)>) {
        let (objects, slots) = (self.objects, &self.objects.slots);
        while let Some((object, is_value)) = pending.pop() {
            let (index, base) = (self.index(object), objects.base(object));
            if is_value && base == objects.bases.symbol {
                self.name(object, &mut pending);
            } else if is_value && objects.is_module(base) {
                let singletons = objects.lineage(objects.object(base, slots.lookup_class));
                singletons.for_each(|singleton| self.name(singleton, &mut pending));
            }
            if std::mem::replace(&mut self.marks[index], true) {
                continue;
            }
            let weak_words = objects.weak_words(object);
            for word in (0..objects.value_words(object)).filter(|&word| weak_words.iter().all(|weak| weak.0 != word)) {
                match objects.code(object, word) {
                    Some(function) => self.functions.push(function),
                    None => {
                        // What describes is only ever shared with other descriptions.
                        let describes = !is_value && base == objects.bases.storage;
                        let holds_value = !describes && self.holds_value(object, base, word);
                        pending.extend(objects.object(object, word).map(|held| (held, holds_value)));
                    }
                }
            }
            self.kinds.extend(objects.is_kind(object).then_some(object));
            if !objects.is_module(base) {
                continue;
            }
            objects.methods(object).chain(objects.constants(object)).for_each(|entry| self.offer(entry, &mut pending));
        }
    }

    fn name(&mut self, named: Address, pending: &mut Vec<(Address, bool)>) {
        if self.named.insert(named) {
            self.unnamed.remove(&named).into_iter().flatten().for_each(|entry| self.offer(entry, pending));
        }
    }

    /// Keeps an entry of a module that is kept, or has it wait.
    fn offer(&mut self, entry: Address, pending: &mut Vec<(Address, bool)>) {
        let (objects, slots) = (self.objects, &self.objects.slots);
        let is_method = objects.base(entry) == objects.bases.method_entry;
        let name = objects.object(entry, if is_method { slots.entry_name } else { slots.constant_name });
        let lacking = match (&self.entries, name) {
            (Entries::Listed(kept), _) if !kept.contains(&entry) => return,
            (Entries::Named { own: Some(own), .. }, _) if entry >= *own => None,
            (Entries::Named { .. }, Some(name)) if !self.named.contains(&name) => Some(name),
            (Entries::Named { hides_classes: true, .. }, Some(name)) if is_method => {
                let owner = objects.object(entry, slots.entry_owner).filter(|owner| !self.named.contains(owner));
                let is_of_module = |&owner: &Address| {
                    objects
                        .object(owner, slots.attached_object)
                        .is_some_and(|object| objects.is_module(objects.base(object)))
                };
                owner.filter(is_of_module).filter(|_| !self.suits_any_class(name))
            }
            _ => None,
        };
        match lacking {
            Some(lacking) => self.unnamed.entry(lacking).or_default().push(entry),
            None => pending.push((entry, true)),
        }
    }

    /// Whether a name may be sent to the class of any object.
    fn suits_any_class(&self, name: Address) -> bool {
        let text = self.objects.symbol_text(name);
        let is_for_instances = matches!(text.as_str(), "write" | "each" | "call");
        is_hidden(&text) || (is_protocol(&text) && !is_for_instances) || SENT_TO_ANY_CLASS.contains(&text.as_str())
    }

    /// Whether a Symbol in this word may be used as a name, or a module as a receiver. The runtime's own descriptions
    /// are not.
    fn holds_value(&self, holder: Address, base: Address, word: u32) -> bool {
        let (bases, slots) = (&self.objects.bases, &self.objects.slots);
        match base {
            _ if base == bases.own_type || base == bases.assumption || self.objects.is_module(base) => false,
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
        // Each module has a Type of its own, but they are all alike.
        let sort = |object| Some(objects.base(object)).filter(|&base| !objects.is_module(base));
        let mut order: Vec<_> = self.marked().map(|object| ((sort(object), objects.bytes(object)), object)).collect();
        order.sort_unstable();
        for run in order.chunk_by(|left, right| left.0 == right.0) {
            for &((_, bytes), object) in run {
                moves.addresses[self.index(object)] = image.end();
                image.bytes.extend(objects.image.slice(object, bytes as usize));
            }
            let words = run[0].0.1 / image.layout.word_bytes;
            image.runs.push((words * run.len() as u32, words));
        }
        for object in self.marked() {
            let (moved, weak_words) = (moves.address(object), objects.weak_words(object));
            for word in 0..objects.value_words(object) {
                if let Some(&(_, (_, next))) = weak_words.iter().find(|weak| weak.0 == word) {
                    let first = objects.list(object, word, next).find(|&member| self.marks[self.index(member)]);
                    match first {
                        Some(member) => image.set_reference(moved, word, moves.address(member)),
                        None => image.set_word(moved, word, NIL),
                    }
                } else if let Some(function) = objects.code(object, word) {
                    image
                        .code_references
                        .push(CodeReference { at: moved.plus(image.layout.offset(word)), function: function.0 });
                } else if let Some(target) = objects.object(object, word) {
                    image.set_reference(moved, word, moves.address(target));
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
