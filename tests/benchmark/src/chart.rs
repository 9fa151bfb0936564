//! Draws each program's speed-up as a bar.

const ROW: usize = 22;
const LABELS: f64 = 170.0;
const LONGEST_BAR: f64 = 420.0;

/// An SVG image.
pub fn draw(title: &str, speed_ups: &[(String, f64)]) -> String {
    let greatest = speed_ups.iter().map(|&(_, ratio)| ratio).fold(f64::MIN_POSITIVE, f64::max);
    let bar = |(row, (name, ratio)): (usize, &(String, f64))| {
        let (top, length) = ((row + 2) * ROW, ratio / greatest * LONGEST_BAR);
        format!(
            "<g transform='translate({LABELS},{top})'><text x='-8' y='13' text-anchor='end'>{}</text>\
             <rect width='{length:.0}' height='16' fill='#3b6ea5'/><text x='{:.0}' y='13'>{ratio:.1}×</text></g>\n",
            escaped(name),
            length + 6.0
        )
    };
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' width='{}' height='{}' font-family='sans-serif' font-size='13'>\n\
         <rect width='100%' height='100%' fill='white'/><text x='8' y='24' font-weight='bold'>{}</text>\n{}</svg>\n",
        LABELS + LONGEST_BAR + 70.0,
        (speed_ups.len() + 3) * ROW,
        escaped(title),
        speed_ups.iter().enumerate().map(bar).collect::<String>()
    )
}

fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;")
}
