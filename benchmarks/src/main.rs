//! The parts of the benchmarks that run in a Rust process. `run.py` calls them, and reads a name and a number from
//! each line.

mod doors;
mod exact;
mod flip_and_swap;
mod service;
mod single_site;

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, bail};
use bayora_core::{Control, Study, Universe, UniverseOptions};

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match arguments.iter().map(String::as_str).collect::<Vec<_>>()[..] {
        ["query", genes, universe] => exact::query(&List::read(genes, universe)?),
        ["topology", genes, universe] => exact::topology(&List::read(genes, universe)?),
        ["webgestalt-query", sets, genes, universe] => exact::webgestalt_query(sets, genes, universe),
        ["webgestalt-process", sets, genes, universe] => exact::webgestalt_process(sets, genes, universe),
        ["b-value", genes, universe] => single_site::compare(&List::read(genes, universe)?.study()?),
        ["select", genes, universe, reference] => {
            flip_and_swap::compare(&List::read(genes, universe)?.study()?, reference)
        }
        ["service", address, lists, universe] => service::load(address, lists, universe),
        ["service-memory", address, process, universe] => service::memory(address, process, universe),
        ["rust", ontology, annotations, namespace, genes] => doors::rust(ontology, annotations, namespace, genes),
        ["grpc", address, ontology, annotations, namespace, genes] => {
            doors::grpc(address, ontology, annotations, namespace, genes)
        }
        _ => bail!("run benchmarks/run.py instead"),
    }
}

/// A list with its measured genes, for biological process in the built-in catalog.
struct List {
    catalog: Arc<bayora_core::Catalog>,
    genes: Vec<String>,
    measured: Vec<String>,
}

impl List {
    fn read(genes: &str, measured: &str) -> Result<Self> {
        Ok(Self { catalog: bayora_io::builtin()?, genes: lines(genes)?, measured: lines(measured)? })
    }

    fn universe(&self) -> Result<Arc<Universe>> {
        Ok(Universe::new(
            &self.catalog,
            &self.measured,
            &UniverseOptions { namespace: Some("bp".into()), background: None },
        )?)
    }

    fn study(&self) -> Result<Study> {
        Ok(Study::new(&self.universe()?, &self.genes)?)
    }
}

fn lines(path: &str) -> Result<Vec<String>> {
    Ok(std::fs::read_to_string(path)?.lines().map(str::to_owned).collect())
}

fn one_thread() -> Control {
    Control { threads: 1, ..Control::default() }
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// Prints the median time of as many runs as fit in a third of a second, or of five in two seconds.
/// A first run can wait for the machine to hand out memory.
fn time<T>(name: &str, mut job: impl FnMut() -> Result<T>) -> Result<()> {
    let (start, mut times) = (Instant::now(), Vec::new());
    while start.elapsed().as_secs_f64() < if times.len() < 5 { 2.0 } else { 0.33 } {
        let run = Instant::now();
        std::hint::black_box(job()?);
        times.push(run.elapsed().as_secs_f64());
    }
    println!("{name}\t{}", median(times));
    Ok(())
}
