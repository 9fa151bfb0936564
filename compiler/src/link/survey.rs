//! Makes the `Outline` of a risc function.
//!
//! Past a test, a value goes by a new node, which has only what passes. Forgetting such a node is
//! always safe, since the value's first node has all that it has.

use rustc_hash::{FxHashMap, FxHashSet};
use solder_parfait::layout::{IMMEDIATE_MASK, object};
use solder_parfait::{Address, Layout};
use solder_risc::*;

use super::outline::{Check, Node, Outline, Place, Step};

/// The values that go by another node than their first.
type Narrowed = Vec<(Value, Node)>;

/// An edge whose steps are written when its target's turn comes.
struct Arrival {
    steps: Vec<Step>,
    /// The `Fork` that leads to them.
    fork: usize,
    narrowed: Narrowed,
    arguments: Vec<Option<Node>>,
}

/// What an edge must do to enter a block.
#[derive(Clone, Default)]
struct Entrance {
    step: u32,
    parameters: Vec<Option<Node>>,
    narrowed: Narrowed,
}

struct Survey<'a> {
    function: &'a Function,
    layout: Layout,
    outline: Outline,
    nodes: Vec<Option<Node>>,
    definitions: Vec<Option<(Op, &'a [Value])>>,
    /// The value whose Type each of these is.
    typed: FxHashMap<Value, Value>,
    /// The words that are sure to be addresses.
    addresses: FxHashSet<Value>,
    /// The words that are taken as values.
    cells: FxHashSet<Value>,
    narrowed: Narrowed,
    mentioned: FxHashSet<Address>,
    /// The position in the order of blocks after which each value is not used.
    last_use: Vec<usize>,
    arrival_counts: Vec<usize>,
    arrivals: Vec<Vec<Arrival>>,
    entrances: Vec<Option<Entrance>>,
}

impl Outline {
    pub fn of(function: &Function, layout: Layout) -> Outline {
        let (values, blocks) = (function.values.len(), function.blocks.len());
        let parameters = function.parameters().iter().map(|&parameter| function.repr(parameter)).collect();
        let mut survey = Survey {
            function,
            layout,
            outline: Outline { parameters, ..Outline::default() },
            nodes: vec![None; values],
            definitions: vec![None; values],
            typed: FxHashMap::default(),
            addresses: FxHashSet::default(),
            cells: FxHashSet::default(),
            narrowed: Narrowed::new(),
            mentioned: FxHashSet::default(),
            last_use: vec![0; values],
            arrival_counts: vec![0; blocks],
            arrivals: (0..blocks).map(|_| Vec::new()).collect(),
            entrances: vec![None; blocks],
        };
        let order = function.reverse_postorder();
        survey.find_uses(&order);
        function.parameters().iter().for_each(|&parameter| _ = survey.define(parameter));
        for (rank, &id) in order.iter().enumerate() {
            survey.enter(id, rank);
            let instructions = &function.block(id).instructions;
            (0..instructions.len())
                .for_each(|index| survey.instruction(&instructions[index], &instructions[index + 1..]));
            survey.terminator(id);
        }
        survey.outline
    }
}

impl<'a> Survey<'a> {
    fn find_uses(&mut self, order: &[BlockId]) {
        let mut incoming: FxHashMap<Value, Vec<Value>> = FxHashMap::default();
        for (rank, &id) in order.iter().enumerate() {
            let Block { instructions, terminator, .. } = self.function.block(id);
            for Instruction { op, operands, result, .. } in instructions {
                operands.iter().for_each(|operand| self.last_use[operand.index()] = rank);
                result.iter().for_each(|result| self.definitions[result.index()] = Some((*op, operands)));
                self.cells.extend((*op == Op::Unary(Unary::FromBits)).then(|| operands[0]));
            }
            if let (End::Invoke(callee), Some(result)) = (terminator.end, terminator.result) {
                self.definitions[result.index()] = Some((Op::Call(callee), &terminator.operands));
            }
            terminator.operands.iter().for_each(|operand| self.last_use[operand.index()] = rank);
            for edge in &terminator.edges {
                self.arrival_counts[edge.target.index()] += 1;
                for (&parameter, &argument) in self.function.block(edge.target).parameters.iter().zip(&edge.arguments) {
                    self.last_use[argument.index()] = rank;
                    incoming.entry(parameter).or_default().push(argument);
                }
            }
        }
        // The Type of any value is its first word, or else chosen by which immediate it is.
        for (&parameter, arguments) in &incoming {
            let Some(value) = arguments.iter().find_map(|&argument| self.typed_value(argument)) else { continue };
            let fits = |&argument: &Value| match self.definitions[argument.index()] {
                Some((Op::Select(Test::Equal), operands)) => operands[0] == value,
                _ => self.typed_value(argument) == Some(value),
            };
            if arguments.len() == 2 && arguments.iter().all(fits) {
                self.typed.insert(parameter, value);
            }
        }
    }

    /// The object and the word that a value was loaded from.
    fn loaded(&self, value: Value) -> Option<(Value, u32)> {
        match self.definitions[value.index()]? {
            (Op::Load(Access { width: Width::Value, region: Region::Slot, offset, shift: None }), &[base]) => {
                Some((base, offset as u32 / self.layout.word_bytes))
            }
            _ => None,
        }
    }

    fn typed_value(&self, own_type: Value) -> Option<Value> {
        let first_word = self.loaded(own_type).filter(|&(_, word)| word == object::TYPE).map(|(base, _)| base);
        first_word.or_else(|| self.typed.get(&own_type).copied())
    }

    /// The value from whose Type this one was loaded, and from which word.
    fn loaded_from_type(&self, loaded: Value) -> Option<(Value, u32)> {
        self.loaded(loaded).and_then(|(own_type, word)| Some((self.typed_value(own_type)?, word)))
    }

    fn local(&mut self) -> Node {
        self.outline.locals += 1;
        Node::Local(self.outline.locals - 1)
    }

    fn define(&mut self, value: Value) -> Node {
        let node = self.local();
        *self.nodes[value.index()].insert(node)
    }

    fn unite(&mut self, value: Value, nodes: [Node; 2]) {
        let to = self.define(value);
        self.outline.steps.extend(nodes.map(|from| Step::Copy { from, to }));
    }

    fn push(&mut self, step: Step) {
        self.outline.steps.push(step);
    }

    fn node_in(&self, narrowed: &Narrowed, value: Value) -> Option<Node> {
        match self.function.constant_of(value) {
            Some(Constant::Bits(bits)) if self.function.repr(value) == Repr::Value => Some(Node::Immediate(bits)),
            Some(Constant::Data(address)) => Some(Node::Object(address)),
            Some(Constant::BoxedFloat(..)) => Some(Node::Floats),
            Some(Constant::Code(function)) => Some(Node::Code(function)),
            Some(Constant::State) => Some(Node::Wild),
            Some(_) => None,
            None => narrowed.iter().find(|entry| entry.0 == value).map(|entry| entry.1).or(self.nodes[value.index()]),
        }
    }

    fn node(&self, value: Value) -> Node {
        self.node_in(&self.narrowed, value).unwrap_or(Node::Integers)
    }

    fn mention(&mut self, address: Address) {
        if address != Address::NULL && self.mentioned.insert(address) {
            self.push(Step::Mention(address));
        }
    }

    fn mention_constants(&mut self, values: &[Value]) {
        for &value in values {
            match self.function.constant_of(value) {
                Some(Constant::Data(address) | Constant::BoxedFloat(address, _)) => self.mention(address),
                Some(Constant::Code(function)) => self.push(Step::Expose(function)),
                _ => {}
            }
        }
    }

    fn mention_compared(&mut self, pair: &[Value], asked: Option<FunctionId>) {
        let Some(Constant::Data(object)) = self.function.constant_of(pair[1]) else {
            return self.mention_constants(pair);
        };
        self.mention_constants(&pair[..1]);
        self.push(Step::Compare((object, asked)));
    }

    fn enter(&mut self, id: BlockId, rank: usize) {
        let mut arrivals = std::mem::take(&mut self.arrivals[id.index()]);
        let parameters = &self.function.block(id).parameters;
        let complete = arrivals.len() == self.arrival_counts[id.index()];
        self.mentioned.clear();
        if arrivals.len() == 1 && complete {
            let arrival = arrivals.remove(0);
            self.outline.steps[arrival.fork] = Step::Fork(self.outline.steps.len() as u32);
            self.outline.steps.extend(arrival.steps);
            self.narrowed = arrival.narrowed;
            self.narrowed.retain(|(value, _)| self.last_use[value.index()] >= rank);
            parameters.iter().zip(arrival.arguments).for_each(|(parameter, node)| self.nodes[parameter.index()] = node);
            return;
        }
        let Some(first) = arrivals.first() else { return };
        let mut entrance = Entrance::default();
        for (index, &parameter) in parameters.iter().enumerate() {
            let given = arrivals.iter().any(|arrival| arrival.arguments[index].is_some());
            let tracked = given || !complete || self.function.repr(parameter) == Repr::Value;
            entrance.parameters.push(tracked.then(|| self.define(parameter)));
        }
        self.narrowed.clear();
        for &(value, node) in &first.narrowed {
            let mut nodes = arrivals.iter().map(|arrival| self.node_in(&arrival.narrowed, value));
            if self.last_use[value.index()] < rank || nodes.clone().any(|other| other == self.nodes[value.index()]) {
                continue;
            }
            if complete && nodes.all(|other| other == Some(node)) {
                self.narrowed.push((value, node));
            } else {
                let merged = (value, self.local());
                entrance.narrowed.push(merged);
                self.narrowed.push(merged);
            }
        }
        let forks: Vec<usize> = arrivals.into_iter().map(|arrival| self.arrive(arrival, &entrance)).collect();
        entrance.step = self.outline.steps.len() as u32;
        forks.into_iter().for_each(|fork| self.outline.steps[fork] = Step::Fork(entrance.step));
        self.entrances[id.index()] = Some(entrance);
    }

    /// Writes an edge's steps, and gives the place of the `Fork` that ends them.
    fn arrive(&mut self, arrival: Arrival, entrance: &Entrance) -> usize {
        self.outline.steps[arrival.fork] = Step::Fork(self.outline.steps.len() as u32);
        self.outline.steps.extend(arrival.steps);
        let merged = entrance.narrowed.iter().map(|&(value, to)| (self.node_in(&arrival.narrowed, value), Some(to)));
        let copies: Vec<_> =
            arrival.arguments.into_iter().zip(entrance.parameters.iter().copied()).chain(merged).collect();
        for (from, to) in copies.into_iter().filter(|(from, to)| from != to) {
            self.outline.steps.extend(to.map(|to| Step::Copy { from: from.unwrap_or(Node::Integers), to }));
        }
        self.outline.steps.extend([Step::Fork(entrance.step), Step::End]);
        self.outline.steps.len() - 2
    }

    /// What a test asks of which values. Each check has the test's outcome, or with `false` the opposite.
    fn checks(&self, test: Test, operands: &[Value]) -> Vec<(Value, Check, bool)> {
        let constant = |value: Value| self.function.constant_of(value);
        let source = |word: Value, of: Unary| match self.definitions[word.index()] {
            Some((Op::Unary(op), &[value])) if op == of => Some(value),
            _ => None,
        };
        let first = operands[0];
        let is_value = self.function.repr(first) == Repr::Value;
        let mut checks = Vec::new();
        let check = match (test, constant(first), operands.get(1).and_then(|&second| constant(second))) {
            (Test::Truthy, ..) => {
                if let Some((Op::Call(Callee::Direct(callee)), &[subject, other])) = self.definitions[first.index()]
                    && let Some(Constant::Data(object)) = constant(other)
                    && self.function.repr(subject) == Repr::Value
                {
                    let (value, word) = self.loaded_from_type(subject).unwrap_or((subject, object::TYPE));
                    checks.push((value, Check::Answer(callee, word, object), true));
                }
                Some((first, Check::Truthy, true))
            }
            (Test::Small, ..) => Some((first, Check::Small, true)),
            (Test::Float, ..) => Some((first, Check::Float, true)),
            (Test::Is(base), ..) => Some((first, Check::Is(base), true)),
            (Test::Equal, _, Some(Constant::Bits(bits))) if is_value => Some((first, Check::SameImmediate(bits), true)),
            (Test::Equal, _, Some(Constant::Data(object))) if is_value => {
                checks.extend(
                    self.loaded_from_type(first).map(|(value, word)| (value, Check::TypeHas(word, object), true)),
                );
                Some((first, Check::SameObject(object), true))
            }
            (Test::Equal, Some(_), None) => return self.checks(test, &[operands[1], first]),
            (Test::Less, _, Some(Constant::Bits(bits))) if is_value => Some((first, Check::Less(bits >> 1), true)),
            (Test::Less, Some(Constant::Bits(bits)), _) if is_value => {
                Some((operands[1], Check::Less((bits >> 1) + 1), false))
            }
            (Test::NoBits, _, Some(Constant::Bits(mask))) => match source(first, Unary::Bits) {
                Some(value) => (mask == IMMEDIATE_MASK).then_some((value, Check::Object, true)),
                None => source(first, Unary::Untag).map(|value| (value, Check::NoBits(mask), true)),
            },
            _ => None,
        };
        checks.extend(check);
        checks
    }

    /// The steps that get through only if the test can have this outcome.
    fn narrow(&mut self, test: Test, operands: &[Value], outcome: bool, narrowed: &mut Narrowed) -> Vec<Step> {
        let mut steps = Vec::new();
        for (value, check, same) in self.checks(test, operands) {
            let (from, to) = (self.node(value), self.local());
            steps.extend([Step::Narrow { from, to, check, holds: outcome == same }, Step::Need(to)]);
            narrowed.retain(|entry| entry.0 != value);
            narrowed.push((value, to));
        }
        steps
    }

    fn select(&mut self, test: Test, operands: &[Value], result: Value) {
        let (tested, choices) = operands.split_at(test.arity());
        let is_tracked = |&choice: &Value| self.node_in(&self.narrowed, choice).is_some();
        if self.function.repr(result) != Repr::Value && !choices.iter().any(is_tracked) {
            return;
        }
        let to = self.define(result);
        for (&choice, outcome) in choices.iter().zip([true, false]) {
            let mut narrowed = self.narrowed.clone();
            let mut gate = Node::Wild;
            for step in self.narrow(test, tested, outcome, &mut narrowed) {
                match step {
                    Step::Need(needed) => gate = needed,
                    step => self.push(step),
                }
            }
            self.push(Step::Choose { gate, from: self.node_in(&narrowed, choice).unwrap_or(Node::Integers), to });
        }
    }

    fn place(&self, access: Access, base: Value, position: PositionId) -> Place {
        let word = access.offset as u32 / self.layout.word_bytes;
        let starts_object = self.function.repr(base) == Repr::Value
            || (self.addresses.contains(&base) && !matches!(self.definitions[base.index()], Some((Op::Binary(_), _))));
        match access.shift {
            None if self.function.constant_of(base) == Some(Constant::State) => Place::State(access.offset),
            None if starts_object => Place::Word(word, self.function.positions[position.index()].location),
            _ if self.function.repr(base) == Repr::Value => Place::Computed,
            _ => Place::Raw,
        }
    }

    fn instruction(
        &mut self,
        &Instruction { op, ref operands, result, position }: &Instruction,
        later: &[Instruction],
    ) {
        match (op, &operands[..]) {
            (Op::Unary(Unary::FromBits), _) => {}
            (Op::Call(Callee::Direct(callee)), [_, _]) => self.mention_compared(operands, Some(callee)),
            (Op::Select(Test::Equal), _) => {
                self.mention_compared(&operands[..2], None);
                self.mention_constants(&operands[2..]);
            }
            _ => self.mention_constants(operands),
        }
        let first = operands.first().and_then(|&first| self.node_in(&self.narrowed, first));
        let raw_word =
            |access: Access| access.region == Region::Raw && matches!(access.width, Width::Word | Width::Double);
        match (op, result) {
            (Op::Unary(Unary::Tag), Some(result)) => self.nodes[result.index()] = Some(Node::Integers),
            (Op::Unary(Unary::BoxFloat), Some(result)) => self.nodes[result.index()] = Some(Node::Floats),
            // A value that points into an object passes for an immediate.
            (Op::Unary(Unary::FromBits), Some(result))
                if matches!(self.definitions[operands[0].index()], Some((Op::Binary(_), _))) =>
            {
                self.unite(result, [self.node(operands[0]), Node::Integers]);
            }
            (Op::Unary(Unary::Bits | Unary::FromBits), Some(result)) => {
                self.nodes[result.index()] = first;
                self.addresses.insert(result);
            }
            (Op::Binary(op @ (Binary::Add | Binary::Sub)), Some(result)) => {
                let operands = if op == Binary::Add { &operands[..] } else { &operands[..1] };
                let sure = operands.iter().find(|operand| self.addresses.contains(operand));
                let candidates = sure.map_or(operands, std::slice::from_ref).iter();
                match candidates.filter_map(|&operand| self.node_in(&self.narrowed, operand)).collect::<Vec<_>>()[..] {
                    [left, right] => self.unite(result, [left, right]),
                    ref nodes => self.nodes[result.index()] = nodes.first().copied(),
                }
                self.addresses.extend(sure.map(|_| result));
            }
            (
                Op::Binary(Binary::And | Binary::Or | Binary::Xor) | Op::Syscall(_) | Op::CurrentMessage,
                Some(result),
            ) => {
                let is_number =
                    matches!(op, Op::Binary(_)) && operands.iter().all(|&operand| self.node(operand) == Node::Integers);
                self.nodes[result.index()] = (!is_number).then_some(Node::Wild);
            }
            (Op::Select(test), Some(result)) => self.select(test, operands, result),
            (Op::Load(access), Some(result)) if access.width == Width::Value => {
                let (base, place) = (self.node(operands[0]), self.place(access, operands[0], position));
                let to = self.define(result);
                self.push(Step::Load { base, place, to });
            }
            (Op::Load(access), Some(result)) if raw_word(access) => match first {
                None | Some(Node::Wild) => self.nodes[result.index()] = Some(Node::Wild),
                Some(base) => {
                    let to = self.define(result);
                    self.push(Step::Leak { base, to });
                }
            },
            (Op::Store { access, .. }, _) if access.width == Width::Value => self.store(access, operands, position),
            (Op::Store { access, .. }, _) if raw_word(access) => {
                let stored = operands[operands.len() - 1];
                if matches!(self.definitions[stored.index()], Some((Op::CurrentMessage, _))) {
                    self.push(Step::Suspend);
                } else if let (
                    Some(base @ (Node::Local(_) | Node::Object(_))),
                    from @ (Node::Local(_) | Node::Object(_)),
                ) = (first, self.node(stored))
                {
                    self.push(Step::Fill { base, from });
                }
            }
            (Op::New { .. }, Some(result)) => self.make(operands, result, later),
            (Op::Call(callee), Some(result)) => {
                let to = self.define(result);
                self.call(callee, operands, position, to);
                self.push(Step::Need(to));
            }
            (Op::Pack(function), Some(result)) => {
                let to = self.define(result);
                self.call(Callee::Direct(function), operands, position, to);
                self.push(Step::Copy { from: Node::Integers, to });
            }
            // These give numbers. Every other sort is named, so that a new one cannot be forgotten.
            (
                Op::Unary(_) | Op::Binary(_) | Op::FloatBinary(_) | Op::JoinDouble | Op::MultiplyAddHigh | Op::Part,
                _,
            ) => {}
            (Op::Load(_) | Op::Store { .. }, _) => {}
            (
                Op::Select(_) | Op::New { .. } | Op::Call(_) | Op::Pack(_) | Op::Syscall(_) | Op::CurrentMessage,
                None,
            ) => {}
        }
    }

    fn store(&mut self, access: Access, operands: &[Value], position: PositionId) {
        let (base, from) = (operands[0], self.node(operands[operands.len() - 1]));
        match self.place(access, base, position) {
            // This is how the allocator makes a cell into an object.
            Place::Raw if (access.offset, access.shift) == (0, None) && self.cells.contains(&base) => {
                let to = self.define(base);
                self.addresses.insert(base);
                self.narrowed.retain(|entry| entry.0 != base);
                self.push(Step::Make { own_type: from, words: Vec::new(), to });
            }
            place => self.push(Step::Store { base: self.node(base), place, from }),
        }
    }

    /// A word that is stored before anything can read it never has its first value.
    fn make(&mut self, operands: &[Value], result: Value, later: &[Instruction]) {
        let mut words: Vec<Node> = operands[1..].iter().map(|&word| self.node(word)).collect();
        for Instruction { op, operands, .. } in later {
            match (op, &operands[..]) {
                (
                    Op::Store { access: Access { region: Region::Slot, offset, shift: None, .. }, .. },
                    &[base, stored],
                ) if base == result && stored != result && *offset > 0 => {
                    let word = *offset as usize / self.layout.word_bytes as usize;
                    words.get_mut(word - 1).into_iter().for_each(|node| *node = self.local());
                }
                _ if operands.contains(&result) => break,
                _ => {}
            }
        }
        let (own_type, to) = (self.node(operands[0]), self.define(result));
        self.push(Step::Make { own_type, words, to });
    }

    fn call(&mut self, callee: Callee, operands: &[Value], position: PositionId, to: Node) {
        self.mention(self.function.positions[position.index()].location);
        let mut arguments: Vec<Node> = operands.iter().map(|&operand| self.node(operand)).collect();
        let callee = match callee {
            Callee::Direct(function) => Node::Code(function),
            // C can call back anything, so the analysis gives up.
            Callee::Foreign => Node::Wild,
            Callee::Indirect => arguments.pop().expect("the last operand is the address"),
        };
        self.push(Step::Call { callee, arguments, to });
    }

    fn terminator(&mut self, id: BlockId) {
        let &Terminator { end, ref operands, result, ref edges, position } = &self.function.block(id).terminator;
        match end {
            End::Branch(Test::Equal) => self.mention_compared(operands, None),
            _ => self.mention_constants(operands),
        }
        edges.iter().for_each(|edge| self.mention_constants(&edge.arguments));
        let mut returned = None;
        match (end, result) {
            (End::Checked(_), Some(result)) => self.nodes[result.index()] = Some(Node::Integers),
            (End::Invoke(callee), Some(result)) => {
                let to = *returned.insert(self.define(result));
                self.call(callee, operands, position, to);
            }
            (End::TailCall(callee), _) => {
                let to = self.local();
                self.call(callee, operands, position, to);
                self.push(Step::Return(to));
            }
            (End::Return, _) => self.push(Step::Return(self.node(operands[0]))),
            (End::Resume, _) => self.outline.steps.extend([Step::Resume(self.node(operands[2])), Step::Suspend]),
            _ => {}
        }
        let first_fork = self.outline.steps.len();
        self.outline.steps.extend(edges.iter().map(|_| Step::Fork(0)).chain([Step::End]));
        for (index, edge) in edges.iter().enumerate() {
            let mut narrowed = self.narrowed.clone();
            let mut steps = Vec::from_iter(returned.take().map(Step::Need));
            if let End::Branch(test) = end {
                steps = self.narrow(test, operands, index == 0, &mut narrowed);
                steps.push(Step::Take(id, index as u8));
            }
            let arguments = edge.arguments.iter().map(|&argument| self.node_in(&narrowed, argument)).collect();
            let arrival = Arrival { steps, fork: first_fork + index, narrowed, arguments };
            match self.entrances[edge.target.index()].clone() {
                Some(entrance) => drop(self.arrive(arrival, &entrance)),
                None => self.arrivals[edge.target.index()].push(arrival),
            }
        }
    }
}
