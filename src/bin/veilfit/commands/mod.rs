//! The subcommands. Each is a struct of its options, whose doc comment is its help, with a method `run`.

mod calc;
mod decrypt;
mod encrypt;
mod federated;
mod inspect;
mod itemsets;
mod keygen;
mod knn;
mod logistic;
mod phe;
mod predict;
mod text;

use anyhow::Result;
use clap::Parser;

use crate::io::Io;

macro_rules! commands {
    ($($module:ident::$command:ident,)+) => {
        /// Train and use models on encrypted data, between parties that do not trust each other
        #[derive(Parser)]
        #[command(name = "veilfit", version)]
        pub enum Command {
            $($command($module::$command),)+
        }

        impl Command {
            pub fn run(&self, io: &mut Io) -> Result<()> {
                match self {
                    $(Self::$command(command) => command.run(io),)+
                }
            }
        }
    };
}

commands! {
    keygen::Keygen,
    encrypt::Encrypt,
    decrypt::Partial,
    decrypt::Combine,
    decrypt::Decrypt,
    inspect::Inspect,
    phe::ImportKey,
    phe::ExportKey,
    phe::Import,
    phe::Export,
    calc::Calc,
    text::Text,
    federated::Federated,
    knn::Knn,
    itemsets::Itemsets,
    logistic::Logistic,
    predict::Predict,
}
