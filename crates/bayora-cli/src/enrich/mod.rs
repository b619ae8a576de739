//! `bayora enrich`.

mod draws;
mod many;
mod outputs;
mod view;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};
use bayora_core::{Catalog, Control, Error, Options, Sampler, Strings, Study, Table, Universe, enrich_with};
use bayora_io::ListFile;
use clap::Args;

use self::draws::DrawFiles;
pub(crate) use self::outputs::write_plots;
use self::outputs::{OutputArguments, Outputs};
use crate::NotConverged;
use crate::arguments::{CatalogArguments, ListArguments, MethodArguments, UniverseArguments};
use crate::console::{progress_bar, tell};

const EXAMPLES: &str = "\
Examples:
  bayora enrich --genes hits.txt --universe measured.txt --simplify
  bayora enrich --genes deseq2.csv --direction up --method b-value --namespace bp
  bayora enrich --genes hits.txt --annotations hallmark.gmt --output result.csv
  bayora enrich --genes markers.csv --catalog mouse --significant-only --report clusters.html
  bayora enrich --genes hits.txt --ontology go-basic.obo --annotations emapper.annotations";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    #[command(flatten)]
    lists: ListArguments,
    #[command(flatten)]
    universe: UniverseArguments,
    #[command(flatten)]
    output: OutputArguments,
    #[command(flatten)]
    method: MethodArguments,
    #[command(flatten)]
    catalog: CatalogArguments,
    /// The most threads to use [default: all cores]
    #[arg(long, value_name = "N", help_heading = "Options")]
    threads: Option<usize>,
}

/// What all the lists of a run share.
struct Job<'a> {
    arguments: &'a Arguments,
    options: Options,
    control: Control,
    catalog: Arc<Catalog>,
    /// That of `--universe`, or else of all annotated genes.
    universe: Arc<Universe>,
}

impl Job<'_> {
    /// The universe for a file's lists: `--universe`, or else the genes that the file says were measured.
    fn universe_for(&self, measured: Option<&Strings>) -> Result<Arc<Universe>> {
        match measured.filter(|_| self.arguments.universe.universe.is_none()) {
            Some(ids) => {
                Ok(Universe::new(&self.catalog, ids.iter(), &self.arguments.universe.options()).map_err(blame_genes)?)
            }
            None => Ok(self.universe.clone()),
        }
    }
}

/// A universe that a result table gave came in through `--genes`.
fn blame_genes(error: Error) -> Error {
    if let Error::NoMatch { reason, .. } = error { Error::NoMatch { field: "genes", reason } } else { error }
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let options = arguments.output.filter_rows(arguments.method.options()?);
    let inputs = arguments
        .lists
        .genes
        .iter()
        .chain(&arguments.universe.universe)
        .chain(arguments.catalog.paths())
        .chain(arguments.method.paths());
    let mut outputs = Outputs::create(&arguments.output, &inputs.collect::<Vec<&PathBuf>>())?;
    let catalog = arguments.catalog.load(None)?;
    let first_file = arguments.lists.read(&arguments.lists.genes[0], &catalog)?;
    let (measured, notes) = arguments.universe.read(&catalog)?;
    notes.iter().for_each(|note| tell(format_args!("input     {note}\n")));
    let universe = UniverseArguments::prepare(&catalog, measured.as_ref(), &arguments.universe.options())?;
    let control = Control { threads: arguments.threads.unwrap_or(0), ..Control::default() };
    let job = Job { arguments, options, control, catalog, universe };

    let has_many = first_file.has_many || arguments.lists.genes.len() > 1;
    ensure!(arguments.output.draws.is_none() || !has_many, "--draws needs a single list");
    ensure!(
        arguments.output.draws.is_none() || job.options.method.samples(),
        "--draws needs --method b-value or select"
    );
    if has_many {
        return many::run(&job, first_file, outputs);
    }
    let table = analyse(&job, first_file, &mut outputs)?;
    tell(table.summary());
    let reached_cap = table.summary().reached_cap();
    outputs.write(outputs.shape().prepare(None, table))?;
    outputs.finish()?;
    if reached_cap { bail!(NotConverged) } else { Ok(()) }
}

fn analyse(job: &Job, mut file: ListFile, outputs: &mut Outputs) -> Result<Table> {
    file.notes.iter().for_each(|note| tell(format_args!("input     {note}\n")));
    let list = file.lists.next().context("there is no list")??;
    let study = Study::new(&job.universe_for(file.universe.as_ref())?, list.ids.iter())?;
    if !job.options.method.samples() {
        return Ok(enrich_with(&study, &job.options, &job.control)?);
    }
    const STEPS: u64 = 1000;
    let (mut sampler, bar) = (Sampler::new(&study, &job.options, &job.control)?, progress_bar(Some(STEPS)));
    let mut draws = job
        .arguments
        .output
        .draws
        .as_deref()
        .map(|path| DrawFiles::create(path, &sampler, job.options.method))
        .transpose()?;
    while sampler.advance()? {
        draws.as_mut().map(|files| files.write(&sampler)).transpose()?;
        outputs.add_draws(&sampler);
        let progress = sampler.progress();
        let state = match progress.iterations {
            0 => "burn-in".to_owned(),
            _ => format!("largest MCSE {:.4}, R-hat {:.3}", progress.largest_mcse, progress.largest_rhat),
        };
        bar.set_position((progress.fraction * STEPS as f64) as u64);
        bar.set_message(format!("{}: {state}", sampler.layouts()[progress.namespace].namespace.escape_debug()));
    }
    draws.map(DrawFiles::commit).transpose()?;
    Ok(sampler.finish()?)
}
