//! The `bayora` command.

mod arguments;
mod catalog;
mod console;
mod enrich;
mod fisher;
mod pull;
mod serve;
mod similarity;
mod simulate;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

/// A run lasts a fraction of a second, and with the system's allocator a quarter of that goes to page faults.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const EXAMPLES: &str = "\
Examples:
  bayora enrich --genes hits.txt --universe measured.txt
  bayora enrich --genes deseq2.csv --method select --report report.html
  bayora fisher 9 6 3 14

Exit status: 0 success, 1 bad input, 2 bad usage, 3 a sampler did not converge.";

/// Gene-set and Gene Ontology enrichment: exact tests, and Bayesian posteriors that converge
#[derive(Parser)]
#[command(name = "bayora", version, after_help = EXAMPLES, max_term_width = 110)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Find the terms that explain a gene list
    Enrich(Box<enrich::Arguments>),
    /// Test one 2 x 2 table
    Fisher(fisher::Arguments),
    /// Measure how alike terms are
    Similarity(Box<similarity::Arguments>),
    /// List, inspect or download catalogs
    #[command(subcommand)]
    Catalog(catalog::Command),
    /// Compare the methods on lists whose truth is known
    Simulate(Box<simulate::Arguments>),
    /// Serve the gRPC API
    Serve(Box<serve::Arguments>),
    /// Print a script that completes commands in a shell
    #[command(after_help = "Example:\n  bayora completions bash > ~/.local/share/bash-completion/completions/bayora")]
    Completions { shell: clap_complete::Shell },
}

/// The result was written, and some of its numbers are not to be trusted.
#[derive(Debug)]
struct NotConverged;

impl std::fmt::Display for NotConverged {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("a sampler reached its cap before it converged: raise --max-iterations, or --mcse")
    }
}

impl std::error::Error for NotConverged {}

fn main() -> ExitCode {
    let outcome = match Cli::parse().command {
        Command::Enrich(arguments) => enrich::run(&arguments),
        Command::Fisher(arguments) => fisher::run(&arguments),
        Command::Similarity(arguments) => similarity::run(&arguments),
        Command::Catalog(command) => catalog::run(&command),
        Command::Simulate(arguments) => simulate::run(&arguments),
        Command::Serve(arguments) => serve::run(&arguments),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "bayora", &mut script);
            io::stdout().write_all(&script).map_err(Into::into)
        }
    };
    match outcome {
        Err(error) if !is_closed_pipe(&error) => {
            console::tell(format_args!("error: {}\n", describe(&error)));
            ExitCode::from(if error.is::<NotConverged>() { 3 } else { 1 })
        }
        _ => ExitCode::SUCCESS,
    }
}

/// A reader such as `head` that has seen enough is no failure.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// The engine's fields have the names of this command's options.
fn describe(error: &anyhow::Error) -> String {
    let from_io = error
        .downcast_ref()
        .and_then(|error| if let bayora_io::Error::Engine(error) = error { Some(error) } else { None });
    match from_io.or_else(|| error.downcast_ref()) {
        Some(bayora_core::Error::Invalid { field, reason } | bayora_core::Error::NoMatch { field, reason }) => {
            format!("--{}: {reason}", field.replace('_', "-"))
        }
        _ => format!("{error:#}"),
    }
}
