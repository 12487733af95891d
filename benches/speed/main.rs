//! Times veilfit's operations and systems, checks their answers, and prints Markdown tables.
//! docs/performance.md has the method.
//!
//! Each case runs in a child process, which has its own kernel, a cold start and its own peak memory.

mod arithmetic;
mod deployment;
mod federated;
mod itemsets;
mod knn;
mod logistic;
mod meter;
mod network;
mod protocols;
mod report;
mod text;

use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use serde::{Deserialize, Serialize};

use meter::{Figure, Meter};

/// Its group, its name, and what measures it.
type Case = (&'static str, &'static str, fn(&mut Meter) -> Result<()>);

const CASES: &[Case] = &[
    ("arithmetic", "encrypt", arithmetic::encrypt),
    ("arithmetic", "decrypt", arithmetic::decrypt),
    ("arithmetic", "partial", arithmetic::partial),
    ("arithmetic", "opening", arithmetic::opening),
    ("arithmetic", "add", arithmetic::add),
    ("arithmetic", "times", arithmetic::times),
    ("arithmetic", "power", arithmetic::power),
    ("arithmetic", "load", arithmetic::load),
    ("protocols", "link", protocols::link),
    ("protocols", "multiply", protocols::multiply),
    ("protocols", "compare", protocols::compare),
    ("protocols", "ln", protocols::ln),
    ("systems", "text", text::measure),
    ("systems", "federated", federated::measure),
    ("systems", "knn", knn::measure),
    ("systems", "itemsets", itemsets::measure),
    ("systems", "logistic", logistic::measure),
    ("keys", "keys", arithmetic::keys),
];

/// Without --bits, --kernel and --threads, it measures 2048 bits on the fastest kernel and one thread, and then
/// changes each of the three in turn; for the systems, only if they are named. With any of them, it measures every
/// combination of those given.
#[derive(Parser)]
struct Options {
    /// The groups or cases to measure [default: all but keys]
    #[arg(value_parser = names())]
    cases: Vec<String>,
    /// Key sizes
    #[arg(long, value_delimiter = ',', value_parser = ["2048", "3072", "4096"])]
    bits: Vec<String>,
    /// Kernels
    #[arg(long, value_delimiter = ',', value_parser = ["ifma", "portable"])]
    kernel: Vec<String>,
    /// Numbers of threads
    #[arg(long, value_delimiter = ',', value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Vec<u16>,
    /// Multiply each batch, or each system's size, by this
    #[arg(long, default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=1000))]
    scale: u16,
    /// Compare the systems at their size and at ten times that, in the first setting
    #[arg(long)]
    growth: bool,
    /// Print a line of JSON for each case and setting, and no tables
    #[arg(long, conflicts_with = "growth")]
    json: bool,
    /// Measure one case here, in this setting
    #[arg(long, hide = true)]
    child: Option<String>,
    /// Cargo passes this
    #[arg(long, hide = true)]
    bench: bool,
}

fn names() -> Vec<&'static str> {
    let mut names: Vec<_> = CASES.iter().flat_map(|&(group, name, _)| [group, name]).collect();
    names.sort_unstable();
    names.dedup();
    names
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Setting {
    bits: usize,
    kernel: String,
    threads: usize,
    scale: usize,
}

impl Options {
    fn settings(&self, group: &str) -> Result<Vec<Setting>> {
        let base = Setting { bits: 2048, kernel: veilfit::kernel_name().into(), threads: 1, scale: self.scale.into() };
        let mut settings = Vec::new();
        for bits in or_else(&self.bits, base.bits.to_string()) {
            for kernel in or_else(&self.kernel, base.kernel.clone()) {
                for threads in or_else(&self.threads, 1) {
                    settings.push(Setting {
                        bits: bits.parse()?,
                        kernel: kernel.clone(),
                        threads: threads.into(),
                        ..base
                    });
                }
            }
        }
        let is_chosen = !(self.bits.is_empty() && self.kernel.is_empty() && self.threads.is_empty());
        if !is_chosen && (group != "systems" || !self.cases.is_empty()) {
            settings.push(Setting { bits: 3072, ..base.clone() });
            settings.extend((base.kernel != "portable").then(|| Setting { kernel: "portable".into(), ..base }));
            settings.push(Setting { threads: 2, ..base });
        }
        Ok(settings)
    }

    fn wants(&self, &(group, name, _): &Case) -> bool {
        match &self.cases[..] {
            [] if self.growth => group == "systems",
            [] => group != "keys",
            chosen => chosen.iter().any(|word| word == group || word == name),
        }
    }
}

fn or_else<T: Clone>(given: &[T], default: T) -> Vec<T> {
    if given.is_empty() { vec![default] } else { given.to_vec() }
}

fn in_child(&(_, name, _): &Case, setting: &Setting) -> Result<Vec<Figure>> {
    let output = Command::new(std::env::current_exe()?)
        .args([name, "--child", &serde_json::to_string(setting)?])
        .env("VEILFIT_KERNEL", &setting.kernel)
        .stderr(Stdio::inherit())
        .output()?;
    ensure!(output.status.success(), "{name} failed ({})", output.status);
    Ok(serde_json::from_slice(&output.stdout)?)
}

fn as_child(case: &Case, setting: Setting) -> Result<()> {
    ensure!(veilfit::kernel_name() == setting.kernel, "this CPU cannot run the {} kernel", setting.kernel);
    veilfit::set_threads(setting.threads);
    let mut meter = Meter::new(setting);
    case.2(&mut meter)?;
    println!("{}", serde_json::to_string(&meter.figures)?);
    Ok(())
}

fn main() -> Result<()> {
    let options = Options::parse();
    let cases: Vec<_> = CASES.iter().filter(|case| options.wants(case)).collect();
    if let Some(setting) = &options.child {
        return as_child(cases.first().context("no case")?, serde_json::from_str(setting)?);
    }
    for group in cases.chunk_by(|a, b| a.0 == b.0) {
        let (name, settings) = (group[0].0, &options.settings(group[0].0)?);
        if options.growth {
            let (usual, larger) = (&settings[0], &Setting { scale: 10 * settings[0].scale, ..settings[0].clone() });
            report::growth_heading(usual);
            for case in group {
                report::growth_rows(&in_child(case, usual)?, &in_child(case, larger)?);
            }
        } else if options.json {
            for (case, setting) in group.iter().flat_map(|case| settings.iter().map(move |setting| (case, setting))) {
                println!("{}", serde_json::json!({"setting": setting, "figures": in_child(case, setting)?}));
            }
        } else {
            let table = report::Table { settings, has_traffic: matches!(name, "protocols" | "systems") };
            table.heading(name);
            for case in group {
                table.rows(&settings.iter().map(|setting| in_child(case, setting)).collect::<Result<Vec<_>>>()?);
            }
        }
    }
    Ok(())
}
