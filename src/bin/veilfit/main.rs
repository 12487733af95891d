//! The `veilfit` command: a host for key ceremonies, and for trying each system on one's own files.
//! docs/command.md is its manual.
//!
//! A subcommand reads through `input`, runs its roles on a `network`, and leaves its results with [`Io`],
//! which lets nothing out unless the whole subcommand has succeeded.

mod commands;
mod dataset;
mod deployment;
mod input;
mod io;
mod key_folder;
mod labels;
mod model;
mod network;
mod progress;
mod spellings;

use std::process::ExitCode;

use clap::Parser;
use clap::error::ErrorKind;

use commands::Command;
use io::Io;

fn main() -> ExitCode {
    let command = match Command::try_parse() {
        Ok(command) => command,
        Err(help) if !help.use_stderr() || help.kind() == ErrorKind::DisplayHelpOnMissingArgumentOrSubcommand => {
            help.exit()
        }
        Err(misuse) => {
            io::say(&cause_of(&misuse));
            return ExitCode::from(2);
        }
    };
    let mut io = Io::default();
    match command.run(&mut io).and_then(|()| io.finish()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => {
            io::say(&format!("error: {failure:#}"));
            ExitCode::FAILURE
        }
    }
}

/// The parser's complaint and tips, without its usage text.
fn cause_of(misuse: &clap::Error) -> String {
    let text = misuse.to_string();
    let paragraphs = text.split("\n\n").take_while(|part| !part.starts_with("Usage:") && !part.starts_with("For more"));
    paragraphs.map(|part| part.split_whitespace().collect::<Vec<_>>().join(" ")).collect::<Vec<_>>().join("; ")
}
