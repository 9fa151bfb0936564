//! Draws stacks as a flame graph: each call lies on its caller, and is as wide as its share of the time.

use std::collections::BTreeMap;
use std::fmt::Write;

const WIDTH: f64 = 1200.0;
const ROW_HEIGHT: usize = 18;
const CHARACTER_WIDTH: f64 = 7.3;
const NARROWEST: f64 = 0.3;

#[derive(Default)]
struct Call {
    samples: u64,
    callees: BTreeMap<String, Call>,
}

/// Each stack has the outermost call first, and comes with how often it was seen.
pub fn svg(title: &str, stacks: impl Iterator<Item = (Vec<String>, u64)>) -> String {
    let (mut root, mut depth) = (Call::default(), 0);
    for (stack, samples) in stacks {
        depth = depth.max(stack.len());
        root.samples += samples;
        stack.into_iter().fold(&mut root, |caller, name| {
            let call = caller.callees.entry(name).or_default();
            call.samples += samples;
            call
        });
    }
    let height = (depth + 3) * ROW_HEIGHT;
    let mut out = format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {WIDTH} {height}' font-family='monospace' font-size='12'>\n\
         <rect width='100%' height='100%' fill='white'/>\n<text x='4' y='{ROW_HEIGHT}' font-size='15'>{}</text>\n",
        escaped(title)
    );
    root.draw("all", (0.0, height - ROW_HEIGHT), root.samples.max(1), &mut out);
    out + "</svg>\n"
}

impl Call {
    fn draw(&self, name: &str, (mut x, y): (f64, usize), total: u64, out: &mut String) {
        let width_of = |call: &Call| call.samples as f64 * WIDTH / total as f64;
        let (width, hue) = (width_of(self), name.bytes().map(u32::from).sum::<u32>() % 50);
        let label: String = name.chars().take(((width - 6.0) / CHARACTER_WIDTH) as usize).collect();
        let _ = writeln!(
            out,
            "<g><title>{}: {} samples, {:.1}%</title>\
             <rect x='{x:.1}' y='{y}' width='{width:.1}' height='{ROW_HEIGHT}' fill='hsl({hue},90%,68%)' stroke='white'/>\
             <text x='{:.1}' y='{}'>{}</text></g>",
            escaped(name),
            self.samples,
            width * 100.0 / WIDTH,
            x + 3.0,
            y + 13,
            escaped(&label),
        );
        for (name, callee) in &self.callees {
            if width_of(callee) >= NARROWEST {
                callee.draw(name, (x, y - ROW_HEIGHT), total, out);
            }
            x += width_of(callee);
        }
    }
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace(char::is_control, " ")
}
