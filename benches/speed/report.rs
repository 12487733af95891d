//! Figures as Markdown tables.

use std::fmt;

use crate::Setting;
use crate::meter::Figure;
use crate::network::{BITS_PER_SECOND, LATENCY};

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} bits, {}", self.bits, self.kernel)?;
        if self.threads > 1 { write!(f, ", {} threads", self.threads) } else { Ok(()) }
    }
}

/// Three digits, in the largest unit that fits. Each unit is a thousand of the one before.
fn in_units(amount: f64, units: &[&str]) -> String {
    let place = ((amount.log10() / 3.0) as usize).min(units.len() - 1);
    let amount = amount / 1e3f64.powi(place as i32);
    let decimals = if units[place] == "B" { 0 } else { 2usize.saturating_sub(amount.log10() as usize) };
    format!("{amount:.decimals$} {}", units[place])
}

fn time(seconds: f64) -> String {
    in_units(seconds * 1e6, &["µs", "ms", "s"])
}

fn size(bytes: f64) -> String {
    in_units(bytes, &["B", "KB", "MB", "GB"])
}

fn row(cells: impl IntoIterator<Item = String>) {
    println!("| {} |", Vec::from_iter(cells).join(" | "));
}

fn heading(title: &str, columns: Vec<String>) {
    let rule = "---:|".repeat(columns.len());
    println!();
    row([title.to_owned()].into_iter().chain(columns));
    println!("|---|{rule}");
}

/// CPU time for each item in every setting. The other columns are for the first setting.
pub struct Table<'s> {
    pub settings: &'s [Setting],
    pub has_traffic: bool,
}

impl Table<'_> {
    pub fn heading(&self, group: &str) {
        let mut columns = vec!["Items".to_owned()];
        columns.extend(self.settings.iter().map(Setting::to_string));
        if self.has_traffic {
            let link = format!("At {} Mbit/s, {} ms", BITS_PER_SECOND / 1e6, LATENCY * 1e3);
            columns.extend(["Bytes".into(), "Flights".into(), link]);
        }
        columns.push("Peak memory".into());
        heading(&(group[..1].to_uppercase() + &group[1..]), columns);
    }

    /// Takes one case's figures in each setting.
    pub fn rows(&self, figures: &[Vec<Figure>]) {
        for (step, first) in figures[0].iter().enumerate() {
            let (mut cells, items) = (vec![first.name.clone(), first.items.to_string()], first.items as f64);
            for (setting, steps) in self.settings.iter().zip(figures) {
                let (figure, one_thread) = (&steps[step], Setting { threads: 1, ..setting.clone() });
                let base = self.settings.iter().position(|other| *other == one_thread && other != setting);
                let gain = base.map(|base| format!(" ({:.2}×)", figures[base][step].elapsed / figure.elapsed));
                cells.push(time(figure.cpu / figure.items as f64) + &gain.unwrap_or_default());
            }
            if self.has_traffic {
                cells.extend([
                    size(first.bytes as f64 / items),
                    first.flights.to_string(),
                    time(first.on_link / items),
                ]);
            }
            cells.push(size(first.peak as f64));
            row(cells);
        }
    }
}

pub fn growth_heading(setting: &Setting) {
    let columns = ["CPU time", "Bytes", "Flights", "Peak memory"];
    heading(&format!("At ten times the size; {setting}"), columns.map(String::from).into());
}

/// Each call's cost at the larger size, and its ratio to that at the usual size.
pub fn growth_rows(usual: &[Figure], larger: &[Figure]) {
    for (usual, larger) in usual.iter().zip(larger) {
        let cell = |show: fn(f64) -> String, of: fn(&Figure) -> f64| match of(usual) {
            0.0 => show(of(larger)),
            base => format!("{} ({:.1}×)", show(of(larger)), of(larger) / base),
        };
        row([
            larger.name.clone(),
            cell(time, |figure| figure.cpu),
            cell(size, |figure| figure.bytes as f64),
            cell(|flights| flights.to_string(), |figure| figure.flights as f64),
            cell(size, |figure| figure.peak as f64),
        ]);
    }
}
