//! Assignment: plain, multiple and with an operator.

use solder_syntax::ast::{AssignOperator, Node, NodeKind, Target, TargetKind};

use super::Translator;
use super::build::{Held, listed};
use crate::{Arguments, Expr, Kind};

/// A target whose receiver and indices have been computed.
enum Place<'n> {
    Local(&'n str),
    Ivar(&'n str),
    ClassVariable(&'n str),
    Global(&'n str),
    Constant {
        scope: Option<Held>,
        name: &'n str,
    },
    Call(CallPlace<'n>),
    Multiple {
        before: Vec<Place<'n>>,
        rest: Option<Box<Place<'n>>>,
        after: Vec<Place<'n>>,
    },
    /// A bare `*`.
    Nowhere,
}

/// `receiver.name` or `receiver[indices]`
struct CallPlace<'n> {
    receiver: Held,
    name: &'n str,
    indices: Indices,
    safe_navigation: bool,
    offset: u32,
}

enum Indices {
    Listed(Vec<Held>),
    /// An Array of them.
    Spread(Held),
}

fn has_splat(nodes: &[Node]) -> bool {
    nodes.iter().any(|node| matches!(node.kind, NodeKind::Splat(_) | NodeKind::Keywords(_)))
}

impl Translator<'_, '_> {
    /// `target = value`
    pub(super) fn assign(&self, target: &Target, value: &Node, used: bool) -> Expr {
        let mut steps = Vec::new();
        self.note_assignment(target, value);
        match &target.kind {
            TargetKind::Constant(path) => {
                let scope = self.constant_scope(&path.base).map(Box::new);
                let value = Box::new(self.value(value));
                return self.make(Kind::SetConstant { scope, name: self.name(&path.name), value });
            }
            TargetKind::Attribute { receiver, name, safe_navigation: false, message_offset } if !used => {
                return self.plain_setter(receiver, name, &[], value, *message_offset);
            }
            TargetKind::Index { receiver, arguments, message_offset } if !used && !has_splat(arguments) => {
                return self.plain_setter(receiver, "[]", arguments, value, *message_offset);
            }
            _ => {}
        }
        let place = self.place(target, &mut steps);
        let assignment = match (&place, &value.kind) {
            (Place::Multiple { before, rest: None, .. }, NodeKind::Array(values)) if !used && !has_splat(values) => {
                self.assign_in_parallel(before, values)
            }
            _ => self.unless_absent(&place, self.store_keeping(&place, self.value(value), used)),
        };
        self.after(steps, assignment)
    }

    /// Assigns a value that is computed before the target's receiver, as in `rescue => target`.
    pub(super) fn assign_value(&self, target: &Target, value: Expr) -> Expr {
        let mut steps = Vec::new();
        let place = self.place(target, &mut steps);
        self.after(steps, self.store_if_present(&place, value))
    }

    /// `receiver[indices] = value` as a statement, which needs no temporary.
    fn plain_setter(&self, receiver: &Node, name: &str, indices: &[Node], value: &Node, offset: u32) -> Expr {
        let receiver = self.value(receiver);
        let arguments = listed(indices.iter().chain([value]).map(|node| self.value(node)).collect());
        self.at(offset, || self.accessor(receiver, &format!("{name}="), arguments))
    }

    fn accessor(&self, receiver: Expr, name: &str, arguments: Arguments) -> Expr {
        self.watched_send(name, self.plain_send(receiver, name, arguments))
    }

    /// `a, b = x, y` as a statement, which needs no Array.
    fn assign_in_parallel(&self, places: &[Place], values: &[Node]) -> Expr {
        let mut steps = Vec::new();
        let values: Vec<Held> = values.iter().map(|value| self.hold(self.value(value), &mut steps)).collect();
        for (index, place) in places.iter().enumerate() {
            let value = values.get(index).map_or_else(|| self.nil(), |value| self.read(value));
            steps.push(self.store_if_present(place, value));
        }
        self.sequence(steps)
    }

    /// `target += value`, `target ||= value` and `target &&= value`
    pub(super) fn operator_assign(&self, target: &Target, operator: &AssignOperator, value: &Node, used: bool) -> Expr {
        let mut steps = Vec::new();
        let place = self.place(target, &mut steps);
        let assignment = match operator {
            AssignOperator::Binary(name) => {
                self.store_keeping(&place, self.send(self.load(&place), name, [self.value(value)]), used)
            }
            AssignOperator::And => {
                self.short_circuit(self.load(&place), self.store_keeping(&place, self.value(value), used), true, used)
            }
            AssignOperator::Or => {
                let present = self.load_if_defined(&place);
                self.short_circuit(present, self.store_keeping(&place, self.value(value), used), false, used)
            }
        };
        self.after(steps, self.unless_absent(&place, assignment))
    }

    fn place<'n>(&self, target: &'n Target, steps: &mut Vec<Expr>) -> Place<'n> {
        match &target.kind {
            TargetKind::Local(name) => Place::Local(name),
            TargetKind::InstanceVariable(name) => Place::Ivar(name),
            TargetKind::ClassVariable(name) => Place::ClassVariable(name),
            TargetKind::Global(name) => Place::Global(name),
            TargetKind::Constant(path) => Place::Constant {
                scope: self.constant_scope(&path.base).map(|scope| self.hold(scope, steps)),
                name: &path.name,
            },
            TargetKind::Attribute { receiver, name, safe_navigation, message_offset } => Place::Call(CallPlace {
                receiver: self.hold(self.value(receiver), steps),
                name,
                indices: Indices::Listed(Vec::new()),
                safe_navigation: *safe_navigation,
                offset: *message_offset,
            }),
            TargetKind::Index { receiver, arguments, message_offset } => {
                let receiver = self.hold(self.value(receiver), steps);
                let indices = if has_splat(arguments) {
                    Indices::Spread(self.hold(self.array(arguments), steps))
                } else {
                    Indices::Listed(arguments.iter().map(|index| self.hold(self.value(index), steps)).collect())
                };
                Place::Call(CallPlace {
                    receiver,
                    name: "[]",
                    indices,
                    safe_navigation: false,
                    offset: *message_offset,
                })
            }
            TargetKind::Multiple(targets) => {
                let mut before: Vec<Place> = targets.iter().map(|target| self.place(target, steps)).collect();
                let splat = targets.iter().position(|target| matches!(target.kind, TargetKind::Splat(_)));
                let after = splat.map(|index| before.split_off(index + 1)).unwrap_or_default();
                let rest = splat.and_then(|_| before.pop()).map(Box::new);
                Place::Multiple { before, rest, after }
            }
            TargetKind::Splat(Some(target)) => self.place(target, steps),
            TargetKind::Splat(None) => Place::Nowhere,
        }
    }

    /// `&.` skips the whole assignment.
    fn unless_absent(&self, place: &Place, assignment: Expr) -> Expr {
        match place {
            Place::Call(CallPlace { receiver, safe_navigation: true, .. }) => {
                self.branch(self.same(self.read(receiver), self.nil()), self.nil(), assignment)
            }
            _ => assignment,
        }
    }

    fn store_if_present(&self, place: &Place, value: Expr) -> Expr {
        self.unless_absent(place, self.store(place, value))
    }

    /// Sends the reader of a place, or with a value its writer.
    fn access(&self, place: &CallPlace, value: Option<Expr>) -> Expr {
        self.at(place.offset, || {
            let name = if value.is_some() { format!("{}=", place.name) } else { place.name.to_owned() };
            let arguments = match &place.indices {
                Indices::Listed(indices) => listed(indices.iter().map(|index| self.read(index)).chain(value).collect()),
                Indices::Spread(indices) => {
                    let copy = self.runtime("splat", [self.read(indices)]);
                    let all = value.into_iter().fold(copy, |array, value| self.runtime("append", [array, value]));
                    Arguments::Spread { positional: Box::new(all), keywords: None }
                }
            };
            self.accessor(self.read(&place.receiver), &name, arguments)
        })
    }

    fn load(&self, place: &Place) -> Expr {
        match place {
            Place::Local(name) => self.read_local(name),
            Place::Ivar(name) => self.make(Kind::Ivar(self.name(name))),
            Place::ClassVariable(name) => self.class_variable(name),
            Place::Global(name) => self.global(name),
            Place::Constant { scope, name } => self.constant(scope.as_ref().map(|scope| self.read(scope)), name),
            Place::Call(call) => self.access(call, None),
            Place::Multiple { .. } | Place::Nowhere => unreachable!("an operator has one target"),
        }
    }

    /// For `||=`, what is not defined counts as `nil`.
    fn load_if_defined(&self, place: &Place) -> Expr {
        let defined = match place {
            Place::ClassVariable(name) => self.class_variable_defined(name),
            Place::Constant { scope, name } => self.constant_defined(scope.as_ref().map(|s| self.read(s)), name),
            _ => return self.load(place),
        };
        self.branch(defined, self.load(place), self.nil())
    }

    /// A store that, if it is `used`, has the value that was stored.
    fn store_keeping(&self, place: &Place, value: Expr, used: bool) -> Expr {
        if !used || !matches!(place, Place::Call(_) | Place::Multiple { .. }) {
            return self.store(place, value);
        }
        let mut steps = Vec::new();
        let value = self.hold(value, &mut steps);
        steps.push(self.store(place, self.read(&value)));
        self.after(steps, self.read(&value))
    }

    fn store(&self, place: &Place, value: Expr) -> Expr {
        match place {
            Place::Local(name) => self.write_local(name, value),
            Place::Ivar(name) => {
                self.make(Kind::SetIvar(self.name(name), Box::new(self.watched_for_code(name, value))))
            }
            Place::ClassVariable(name) => self.runtime("set_class_variable", [self.scope(), self.symbol(name), value]),
            Place::Global(name) => self.set_global(name, value),
            Place::Constant { scope, name } => self.make(Kind::SetConstant {
                scope: scope.as_ref().map(|scope| Box::new(self.read(scope))),
                name: self.name(name),
                value: Box::new(value),
            }),
            Place::Call(call) => self.access(call, Some(value)),
            Place::Multiple { before, rest, after } => self.take_apart(before, rest.as_deref(), after, value),
            Place::Nowhere => value,
        }
    }

    /// `a, *b, c = value`
    fn take_apart(&self, before: &[Place], rest: Option<&Place>, after: &[Place], value: Expr) -> Expr {
        let mut steps = Vec::new();
        let array = self.hold(self.runtime("to_elements", [value]), &mut steps);
        let mut parts = Vec::new();
        for (index, place) in before.iter().enumerate() {
            parts.push((place, self.runtime("element", [self.read(&array), self.count(index)])));
        }
        if let Some(place) = rest.filter(|place| !matches!(place, Place::Nowhere)) {
            parts.push((place, self.middle_elements(&array, before.len(), after.len())));
        }
        for (index, place) in after.iter().enumerate() {
            parts.push((place, self.trailing_element(&array, before.len(), after.len(), index)));
        }
        // A writer could change the Array, so all is read before one runs.
        if !parts.iter().all(|(place, _)| matches!(place, Place::Local(_) | Place::Ivar(_))) {
            for (_, part) in &mut parts {
                self.hoist(part, &mut steps);
            }
        }
        steps.extend(parts.into_iter().map(|(place, part)| self.store_if_present(place, part)));
        self.sequence(steps)
    }

    /// What a splat gets, when others take `before` elements and `after` elements.
    pub(super) fn middle_elements(&self, array: &Held, before: usize, after: usize) -> Expr {
        self.runtime("middle_elements", [self.read(array), self.count(before), self.count(after)])
    }

    /// One of the `after` elements that follow a splat.
    pub(super) fn trailing_element(&self, array: &Held, before: usize, after: usize, index: usize) -> Expr {
        self.runtime("trailing_element", [self.read(array), self.count(before), self.count(after), self.count(index)])
    }
}
