//! A program as the productions that made it, which is the form that can be made smaller.

use fastrand::Rng;

use crate::grammar::{SORTS, Sort};

const CASES: usize = 4;
const DEPTH: u32 = 7;

#[derive(Clone, PartialEq)]
struct Node {
    letter: char,
    production: &'static str,
    children: Vec<Node>,
}

/// The same seed gives the same program.
#[derive(Clone)]
pub struct Program(Vec<Node>);

/// Each `<x>` of a production, with its offset.
fn holes(production: &str) -> impl Iterator<Item = (usize, &'static Sort)> {
    production.as_bytes().windows(3).enumerate().filter_map(|(at, window)| match *window {
        [b'<', letter, b'>'] => Some((at, SORTS.iter().find(|sort| sort.letter == char::from(letter))?)),
        _ => None,
    })
}

fn sort(letter: char) -> &'static Sort {
    SORTS.iter().find(|sort| sort.letter == letter).expect("the grammar has this sort")
}

struct Writer {
    random: Rng,
    /// Each program does without about half of the productions. That makes the others meet more often, and a
    /// redefinition that makes the optimiser wary is then absent from many programs.
    taste: u64,
}

impl Writer {
    fn choose(&mut self, choices: &[&'static str]) -> &'static str {
        let liked = |index: &usize| Rng::with_seed(self.taste ^ (choices.len() * 1000 + index) as u64).bool();
        let liked: Vec<usize> = (0..choices.len()).filter(liked).collect();
        choices
            [if liked.len() > 3 { liked[self.random.usize(..liked.len())] } else { self.random.usize(..choices.len()) }]
    }

    fn node(&mut self, sort: &Sort, depth: u32) -> Node {
        let branches = !sort.branches.is_empty() && self.random.u32(0..DEPTH - 1) < depth;
        let production = self.choose(if branches { sort.branches } else { sort.leaves });
        // A statement that only names its aim uses up no depth.
        let depth = if production.len() == 3 { depth } else { depth.saturating_sub(1) };
        let children = holes(production).map(|(_, sort)| self.node(sort, depth)).collect();
        Node { letter: sort.letter, production, children }
    }
}

impl Node {
    fn simplest(sort: &Sort) -> Node {
        let production = sort.leaves[0];
        Node {
            letter: sort.letter,
            production,
            children: holes(production).map(|(_, it)| Node::simplest(it)).collect(),
        }
    }

    fn text(&self) -> String {
        let (mut text, mut from) = (String::new(), 0);
        for ((at, _), child) in holes(self.production).zip(&self.children) {
            text += &self.production[from..at];
            text += &child.text();
            from = at + 3;
        }
        text + &self.production[from..]
    }

    /// The nearest nodes of this sort inside it.
    fn inner(&self, letter: char) -> Vec<Node> {
        let nearest = |child: &Node| if child.letter == letter { vec![child.clone()] } else { child.inner(letter) };
        self.children.iter().flat_map(nearest).collect()
    }
}

impl Program {
    pub fn new(seed: u64) -> Program {
        let mut random = Rng::with_seed(seed);
        let mut writer = Writer { taste: random.u64(..), random };
        Program((0..CASES).map(|_| writer.node(sort('P'), DEPTH + 1)).collect())
    }

    pub fn text(&self) -> String {
        let numbered = |(number, case): (usize, &Node)| {
            case.text().replace("Case%", &format!("Case{number}")).replace("case%", &format!("case{number}")) + "\n"
        };
        include_str!("prelude.rb").to_owned() + "\n" + &self.0.iter().enumerate().map(numbered).collect::<String>()
    }

    fn at(&mut self, path: &[usize]) -> &mut Node {
        path[1..].iter().fold(&mut self.0[path[0]], |node, &index| &mut node.children[index])
    }

    /// Replaces parts with simpler ones, the largest first, wherever the program stays `interesting`.
    pub fn reduce(&mut self, mut interesting: impl FnMut(&str) -> bool) {
        let mut paths: std::collections::VecDeque<Vec<usize>> = (0..self.0.len()).map(|case| vec![case]).collect();
        while let Some(path) = paths.pop_front() {
            let node = self.at(&path).clone();
            let smaller = std::iter::once(Node::simplest(sort(node.letter))).chain(node.inner(node.letter));
            let mut smaller = smaller.filter(|other| other.text().len() + 2 < node.text().len());
            if smaller.any(|other| {
                *self.at(&path) = other;
                interesting(&self.text())
            }) {
                paths.push_front(path);
            } else {
                paths.extend((0..node.children.len()).map(|index| [&path[..], &[index]].concat()));
                *self.at(&path) = node;
            }
        }
    }
}
