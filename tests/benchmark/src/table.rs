//! The report, as a Markdown table that is printed a row at a time.

use crate::measure::Run;

pub struct Row {
    pub program: String,
    pub seconds: f64,
    pub instructions: Option<u64>,
    pub peak_bytes: u64,
    pub executable_bytes: u64,
    pub compile_seconds: f64,
    pub peers: Vec<Run>,
}

pub struct Table {
    widths: Vec<usize>,
    programs: Vec<String>,
    /// For each peer, its time over solder's on each program so far.
    ratios: Vec<Vec<f64>>,
}

const OWN_COLUMNS: [&str; 5] = ["solder (s)", "instructions (M)", "peak (MB)", "size (KB)", "compile (s)"];
const LAST_ROW: &str = "geometric mean";

impl Table {
    pub fn begin(longest_name: usize, peers: &[&str]) -> Table {
        let mut titles = vec![format!("{:1$}", "program", longest_name.max(LAST_ROW.len()))];
        titles.extend(OWN_COLUMNS.map(String::from));
        titles.extend(peers.iter().flat_map(|peer| [format!("{peer} (s)"), "its peak (MB)".into(), "speed-up".into()]));
        let widths: Vec<usize> = titles.iter().map(String::len).collect();
        let rule = |(index, width): (usize, &usize)| "-".repeat(width - 1) + if index == 0 { "-" } else { ":" };
        let rules = widths.iter().enumerate().map(rule).collect();
        let table = Table { widths, programs: Vec::new(), ratios: vec![Vec::new(); peers.len()] };
        table.print(titles);
        table.print(rules);
        table
    }

    pub fn add(&mut self, row: Row) {
        self.programs.push(row.program.clone());
        let mut cells = vec![
            row.program,
            format!("{:.3}", row.seconds),
            row.instructions.map_or("-".into(), |count| format!("{:.1}", count as f64 / 1e6)),
            megabytes(row.peak_bytes),
            format!("{:.0}", row.executable_bytes as f64 / 1e3),
            format!("{:.2}", row.compile_seconds),
        ];
        for (Run { cpu_seconds: seconds, peak_bytes, .. }, ratios) in row.peers.into_iter().zip(&mut self.ratios) {
            ratios.push(seconds / row.seconds);
            cells.extend([format!("{seconds:.3}"), megabytes(peak_bytes), format!("{:.2}×", seconds / row.seconds)]);
        }
        self.print(cells);
    }

    /// Over one peer: each program's, and then their mean.
    pub fn speed_ups(&self, peer: usize) -> Vec<(String, f64)> {
        let each = self.programs.iter().cloned().zip(self.ratios[peer].iter().copied());
        each.chain([(LAST_ROW.into(), geometric_mean(&self.ratios[peer]))]).collect()
    }

    pub fn end(&self) {
        if self.ratios.is_empty() {
            return;
        }
        let mut cells = vec![LAST_ROW.to_string()];
        cells.extend(OWN_COLUMNS.map(|_| String::new()));
        cells.extend(
            self.ratios
                .iter()
                .flat_map(|ratios| [String::new(), String::new(), format!("{:.2}×", geometric_mean(ratios))]),
        );
        self.print(cells);
    }

    fn print(&self, cells: Vec<String>) {
        let pad = |(index, (cell, &width)): (usize, (String, &usize))| match index {
            0 => format!("{cell:<width$}"),
            _ => format!("{cell:>width$}"),
        };
        println!("| {} |", cells.into_iter().zip(&self.widths).enumerate().map(pad).collect::<Vec<_>>().join(" | "));
    }
}

fn megabytes(bytes: u64) -> String {
    format!("{:.1}", bytes as f64 / 1e6)
}

fn geometric_mean(ratios: &[f64]) -> f64 {
    (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp()
}
