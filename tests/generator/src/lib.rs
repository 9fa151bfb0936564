//! Writes random Ruby programs that aim at the optimiser. The same seed gives the same program.

mod grammar;

use fastrand::Rng;

use grammar::SORTS;

const CASES: usize = 4;
const DEPTH: u32 = 6;

pub fn program(seed: u64) -> String {
    let mut random = Rng::with_seed(seed);
    let mut text = include_str!("prelude.rb").to_owned();
    for case in 0..CASES {
        let body = expand("<S>\n<B>\n<S>", DEPTH, &mut random);
        let start = expand("<k>, <K>, 2, <k>, 1.5, 0.25, 2.0", 0, &mut random);
        text += &format!(
            "\nclass Case{case}\ndef run(round)\ni, j, k, @i, x, y, @x = {start}\na, b, @a = [1, 2, 3], [round], [5, -6]\n\
             o, q, h, v, e = Shape.new(3), Square.new(round), {{ key: 1 }}, nil, 4\nlater = ->(value) {{ value }}\n\
             {body}\n[i, j, k, x, y, a, b, o, q, h, v]\nend\nend\n\
             4.times do |round|\nshow(Case{case}.new.run(round))\nrescue StandardError => error\nshow(error.class)\n$total = 0\nend\n"
        );
    }
    text
}

fn expand(template: &str, depth: u32, random: &mut Rng) -> String {
    let (mut text, mut rest) = (String::new(), template);
    while let Some(first) = rest.chars().next() {
        let named = SORTS.iter().find(|sort| rest.starts_with(&format!("<{}>", sort.letter)));
        let Some(sort) = named else {
            text.push(first);
            rest = &rest[first.len_utf8()..];
            continue;
        };
        let branches = !sort.branches.is_empty() && random.u32(0..DEPTH) < depth;
        let choices = if branches { sort.branches } else { sort.leaves };
        text += &expand(choices[random.usize(..choices.len())], depth.saturating_sub(1), random);
        rest = &rest[3..];
    }
    text
}
