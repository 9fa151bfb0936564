//! Writes functions in the shape that the lowering gives: guards whose slow paths rejoin, objects,
//! loops, and variables that every merge takes as parameters. Nothing they do is undefined.

use solder_parfait::layout::{FALSE, NIL, TRUE, small_integer};
use solder_parfait::{Address, Layout};
use solder_risc::text::Program;
use solder_risc::*;

/// SplitMix64.
pub struct Random(u64);

impl Random {
    pub fn new(seed: u64) -> Random {
        Random(seed)
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed ^ mixed >> 31) as usize % limit
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }
}

const VARIABLES: usize = 5;

pub struct Generator<'a> {
    program: &'a Program,
    layout: Layout,
    random: Random,
    builder: Builder,
    /// The values of the variables, then the counters of the loops in hand.
    variables: Vec<Value>,
    /// Where `break` goes, and how many variables it passes.
    exits: Vec<(BlockId, usize)>,
    /// Which sorts of statement this function is made of.
    menu: Vec<usize>,
}

impl Generator<'_> {
    pub fn function(program: &Program, seed: u64) -> Function {
        let builder = Builder::new(format!("seed {seed}"), &[Repr::Value; 2], Repr::Value);
        let (variables, mut random) = (builder.function.parameters().to_vec(), Random::new(seed));
        let menu = (0..3 + random.below(12)).map(|_| random.below(16)).collect();
        let mut generator =
            Generator { program, layout: program.image.layout, random, builder, variables, exits: Vec::new(), menu };
        while generator.variables.len() < VARIABLES {
            let constant = generator.constant();
            generator.variables.push(constant);
        }
        (0..2 + generator.random.below(5)).for_each(|_| generator.statements(3));
        let (first, second) = (generator.variable(), generator.variable());
        let result = generator.new_object("Box", &[first, second]);
        generator.builder.end(End::Return, &[result], []);
        generator.builder.function
    }

    fn statements(&mut self, depth: usize) {
        for _ in 0..1 + self.random.below(3) {
            let choice = self.random.pick(&self.menu);
            let value = match choice {
                0 | 1 => self.checked(),
                2 | 3 => self.float(),
                4 => self.words(),
                5 | 6 => self.allocation(),
                7 | 8 => self.slot(),
                9 => self.element(),
                10 => self.comparison(),
                11 => self.any_call(),
                12 | 13 if depth > 0 => self.choice(depth - 1),
                14 | 15 if depth > 0 => self.repetition(depth - 1),
                _ => self.operand(),
            };
            let index = self.random.below(VARIABLES);
            self.variables[index] = value;
        }
    }

    fn checked(&mut self) -> Value {
        let (left, right, op) =
            (self.variable(), self.number(), self.random.pick(&[Checked::Add, Checked::Sub, Checked::Mul]));
        self.guarded(&[(Test::Small, left), (Test::Small, right)], |it, slow| {
            it.builder.end_with_result(End::Checked(op), &[left, right], Repr::Value, slow.into())
        })
    }

    fn float(&mut self) -> Value {
        let mut operands = [self.variable(), self.variable()];
        for operand in &mut operands {
            if self.random.below(3) == 0 {
                let double = self.builder.double(self.random.pick(&[0.0, 0.5, 2.0, -3.25]));
                *operand = self.builder.unary(Unary::BoxFloat, double);
            }
        }
        let op = self.random.pick(&[FloatBinary::Add, FloatBinary::Sub, FloatBinary::Mul, FloatBinary::Div]);
        self.guarded(&operands.map(|operand| (Test::Float, operand)), |it, _| {
            let doubles = operands.map(|operand| it.builder.unary(Unary::UnboxFloat, operand));
            let result = it.builder.emit(Op::FloatBinary(op), &doubles, Repr::Double);
            it.builder.unary(Unary::BoxFloat, result)
        })
    }

    fn words(&mut self) -> Value {
        let operands = [self.variable(), self.number()];
        self.guarded(&operands.map(|operand| (Test::Small, operand)), |it, slow| {
            let mut words = operands.map(|operand| it.builder.unary(Unary::Untag, operand)).to_vec();
            for _ in 0..1 + it.random.below(4) {
                let word = it.word_operation(&words, slow);
                words.push(word);
            }
            let most = it.layout.small_max();
            let (word, limits) = (words[words.len() - 1], [-most - 2, most + 1].map(|limit| it.builder.word(limit)));
            it.require(Test::Less, &[limits[0], word], slow);
            it.require(Test::Less, &[word, limits[1]], slow);
            it.builder.unary(Unary::Tag, word)
        })
    }

    fn word_operation(&mut self, words: &[Value], slow: BlockId) -> Value {
        use Binary::*;
        let (left, number) = (self.random.pick(words), self.small_number());
        let constant = self.builder.word(number);
        let right = if self.random.below(2) == 0 { constant } else { self.random.pick(words) };
        let ops = [Add, Add, Sub, Mul, MulHigh, MulHighUnsigned, Div, DivUnsigned, And, And, Or, Xor];
        match self.random.pick(&[&ops[..], &[ShiftLeft, ShiftRight, ShiftRightUnsigned]].concat()) {
            op @ (ShiftLeft | ShiftRight | ShiftRightUnsigned) => {
                let mask = self.builder.word((self.layout.word_bits() - 1).into());
                let count = self.builder.binary(And, right, mask);
                self.builder.binary(op, left, count)
            }
            op @ (Div | DivUnsigned) => {
                let zero = self.builder.word(0);
                self.require(Test::Less, &[zero, right], slow);
                let quotient = self.builder.binary(op, left, right);
                let rounded = self.builder.binary(Mul, quotient, right);
                let remainder = self.builder.binary(Sub, left, rounded);
                self.random.pick(&[quotient, remainder])
            }
            Xor if self.random.below(2) == 0 => {
                let (test, zero) =
                    (self.random.pick(&[Test::Less, Test::Below, Test::Equal, Test::NoBits]), self.builder.word(0));
                let tested = [self.random.pick(words), self.random.pick(&[left, right, zero])];
                self.builder.emit(Op::Select(test), &[tested[0], tested[1], left, right], Repr::Word)
            }
            op => self.builder.binary(op, left, right),
        }
    }

    fn allocation(&mut self) -> Value {
        let words = [self.operand(), self.operand(), self.operand(), self.operand()];
        match self.random.below(4) {
            0 => self.new_object("List", &words),
            1 => self.new_object("Box", &words[..2]),
            _ => self.new_object("Pair", &words[..2]),
        }
    }

    fn new_object(&mut self, name: &str, words: &[Value]) -> Value {
        let header = [self.builder.object(self.address(name)), self.builder.immediate(NIL)];
        let base = (self.random.below(8) > 0).then_some(self.address(name));
        self.builder.emit(Op::New { base }, &[&header, words].concat(), Repr::Value)
    }

    fn slot(&mut self) -> Value {
        let (object, stored, name) = (self.variable(), self.operand(), self.random.pick(&["Pair", "Pair", "Box"]));
        let layout = self.layout;
        let access =
            |word| Access { width: Width::Value, region: Region::Slot, offset: layout.offset(word), shift: None };
        self.guarded(&[(Test::Is(self.address(name)), object)], |it, slow| {
            if name == "Pair" && it.random.below(4) == 0 {
                let types = ["Pair", "PairAgain"].map(|name| it.builder.object(it.address(name)));
                let (found, expected) = (it.builder.load(access(0), &[object]), it.random.pick(&types));
                it.require(Test::Equal, &[found, expected], slow);
                it.builder.store(access(0), &[object, it.random.pick(&types)]);
            }
            let loaded = it.builder.load(access(it.random.pick(&[2, 3])), &[object]);
            if it.random.below(2) == 0 {
                it.builder.store(access(it.random.pick(&[2, 3])), &[object, stored]);
            }
            it.random.pick(&[loaded, loaded, object])
        })
    }

    fn element(&mut self) -> Value {
        let image = self.builder.object(self.address("list"));
        let (list, index, stored) = (self.variable(), self.number(), self.operand());
        let list = self.random.pick(&[list, list, image]);
        self.guarded(&[(Test::Is(self.address("List")), list), (Test::Small, index)], |it, slow| {
            let size = it.builder.immediate(small_integer(4));
            it.require(Test::Below, &[index, size], slow);
            let region = if it.random.below(8) == 0 { Region::Raw } else { Region::Element };
            let access = Access {
                width: Width::Value,
                region,
                offset: it.layout.offset(2),
                shift: Some(it.layout.word_bytes.ilog2() as u8),
            };
            let word = it.builder.unary(Unary::Untag, index);
            let loaded = it.builder.load(access, &[list, word]);
            if it.random.below(2) == 0 {
                it.builder.store(access, &[list, word, stored]);
            }
            loaded
        })
    }

    fn comparison(&mut self) -> Value {
        let (left, right, test) =
            (self.variable(), self.number(), self.random.pick(&[Test::Less, Test::Below, Test::Equal]));
        let (yes, no) = (self.builder.immediate(TRUE), self.builder.immediate(FALSE));
        let choices = self.random.pick(&[[yes, no], [no, yes], [left, right]]);
        self.guarded(&[(Test::Small, left), (Test::Small, right)], |it, _| {
            it.builder.emit(Op::Select(test), &[left, right, choices[0], choices[1]], Repr::Value)
        })
    }

    fn any_call(&mut self) -> Value {
        let operand = self.operand();
        self.call(operand)
    }

    fn call(&mut self, operand: Value) -> Value {
        let name = self.random.pick(&["note", "disturb"]);
        let callee = Callee::Direct(self.program.function_named(name).unwrap());
        if self.random.below(6) > 0 {
            return self.builder.emit(Op::Call(callee), &[operand], Repr::Value);
        }
        let (here, handler, kept) = (self.builder.block, self.builder.function.add_block(), self.variable());
        self.builder.block = handler;
        self.builder.end(End::Return, &[kept], []);
        self.builder.block = here;
        self.builder.end_with_result(End::Invoke(callee), &[operand], Repr::Value, handler.into())
    }

    fn choice(&mut self, depth: usize) -> Value {
        let (test, operands) = match self.random.below(6) {
            0 => (Test::Equal, vec![self.variable(), self.operand()]),
            1 => (self.random.pick(&[Test::Small, Test::Float, Test::Is(self.address("Pair"))]), vec![self.variable()]),
            2 => (Test::Truthy, vec![self.variable()]),
            _ => (Test::Truthy, vec![self.comparison()]),
        };
        let arms = [(); 2].map(|()| self.builder.function.add_block());
        self.builder.end(End::Branch(test), &operands, arms.map(Edge::from));
        let (before, merge) = (self.variables.clone(), self.merge_block(self.variables.len()));
        for arm in arms {
            self.builder.function.block_mut(arm).cold = self.random.below(8) == 0;
            (self.builder.block, self.variables) = (arm, before.clone());
            self.statements(depth);
            match self.exits.last().filter(|_| arm == arms[0] && self.random.below(5) == 0) {
                Some(&(exit, count)) => self.jump(exit, count),
                None => self.jump(merge, before.len()),
            }
        }
        self.enter(merge);
        self.variable()
    }

    /// A counted loop, which is sometimes also entered in the middle.
    fn repetition(&mut self, depth: usize) -> Value {
        let [first, step, limit] = [self.random.pick(&[0, 0, -1, 2]), 1, self.random.pick(&[0, 1, 3, 5])]
            .map(|number| self.builder.immediate(small_integer(number)));
        let count = self.variables.len();
        let (header, middle, exit) =
            (self.merge_block(count + 1), self.merge_block(count + 1), self.merge_block(count));
        self.variables.push(first);
        let edge = |target| Edge { target, arguments: self.variables[..].into() };
        let edges = [edge(header), edge(middle)];
        match (self.variable(), self.random.below(8)) {
            (tested, 0) => self.builder.end(End::Branch(Test::Small), &[tested], edges),
            _ => self.jump(header, count + 1),
        }
        self.enter(header);
        let (body, leave) =
            (self.builder.function.add_block(), Edge { target: exit, arguments: self.variables[..count].into() });
        self.builder.end(End::Branch(Test::Less), &[self.variables[count], limit], [body.into(), leave.clone()]);
        self.builder.block = body;
        self.exits.push((exit, count));
        self.statements(depth);
        self.jump(middle, count + 1);
        self.enter(middle);
        self.statements(depth);
        self.exits.pop();
        let leave = Edge { target: exit, arguments: self.variables[..count].into() };
        let operands = [self.variables[count], step];
        self.variables[count] = self.builder.end_with_result(End::Checked(Checked::Add), &operands, Repr::Value, leave);
        self.jump(header, count + 1);
        self.enter(exit);
        self.variable()
    }

    /// The fast path if every guard holds, and else a cold call.
    fn guarded(&mut self, guards: &[(Test, Value)], fast: impl FnOnce(&mut Self, BlockId) -> Value) -> Value {
        let (slow, merge) = (self.builder.function.add_block(), self.merge_block(1));
        guards.iter().for_each(|&(test, value)| self.require(test, &[value], slow));
        let result = fast(self, slow);
        self.builder.end(End::Jump, &[], [Edge { target: merge, arguments: [result][..].into() }]);
        self.builder.function.block_mut(slow).cold = true;
        self.builder.block = slow;
        let result = self.call(guards[0].1);
        self.builder.end(End::Jump, &[], [Edge { target: merge, arguments: [result][..].into() }]);
        self.builder.block = merge;
        self.builder.function.block(merge).parameters[0]
    }

    fn require(&mut self, test: Test, operands: &[Value], otherwise: BlockId) {
        let next = self.builder.function.add_block();
        self.builder.end(End::Branch(test), operands, [next.into(), otherwise.into()]);
        self.builder.block = next;
    }

    fn merge_block(&mut self, parameters: usize) -> BlockId {
        let block = self.builder.function.add_block();
        (0..parameters).for_each(|_| _ = self.builder.function.add_parameter(block, Repr::Value));
        block
    }

    fn jump(&mut self, target: BlockId, count: usize) {
        self.builder.end(End::Jump, &[], [Edge { target, arguments: self.variables[..count].into() }]);
    }

    fn enter(&mut self, block: BlockId) {
        self.builder.block = block;
        self.variables = self.builder.function.block(block).parameters.clone();
    }

    fn variable(&mut self) -> Value {
        self.random.pick(&self.variables)
    }

    fn operand(&mut self) -> Value {
        if self.random.below(4) == 0 { self.constant() } else { self.variable() }
    }

    fn number(&mut self) -> Value {
        match self.random.below(2) {
            0 => self.small_constant(),
            _ => self.variable(),
        }
    }

    fn constant(&mut self) -> Value {
        match self.random.below(6) {
            0 => self.builder.immediate(self.random.pick(&[NIL, TRUE, FALSE])),
            1 => self.builder.object(self.address("shared")),
            _ => self.small_constant(),
        }
    }

    fn small_number(&mut self) -> i64 {
        let most = self.layout.small_max();
        self.random.pick(&[0, 1, 1, 2, 3, 4, -1, -7, 255, 1000, most, -most - 1])
    }

    fn small_constant(&mut self) -> Value {
        let number = self.small_number();
        self.builder.immediate(small_integer(number))
    }

    fn address(&self, name: &str) -> Address {
        self.program.object_named(name).unwrap()
    }
}
