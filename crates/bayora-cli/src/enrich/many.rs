//! Many lists in one run, a few at a time, so that memory stays flat.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};
use bayora_core::{Error, Fate, Strings, Study, Summary, Tally, Universe, enrich_with};
use bayora_io::ListFile;

use super::Job;
use super::outputs::{Outputs, Prepared};
use crate::NotConverged;
use crate::console::{progress_bar, tell};

struct List {
    name: String,
    ids: Strings,
    universe: Arc<Universe>,
}

/// What happens next in a run. A file or a list that cannot be used fails alone.
enum Step<T> {
    Notes(Vec<String>),
    List(T),
    Failure(String),
    /// Something that every list would meet.
    Fatal(anyhow::Error),
}

/// The files whose notes are shown.
const NOTED_FILES: usize = 20;

pub(super) fn run(job: &Job, first_file: ListFile<'static>, mut outputs: Outputs) -> Result<()> {
    let paths = &job.arguments.lists.genes;
    let known_length = match paths.len() {
        1 => first_file.lists.size_hint().1,
        files => (!first_file.has_many).then_some(files),
    };
    let later_files = paths[1..].iter().map(|path| job.arguments.lists.read(path, &job.catalog));
    let files = [Ok(first_file)].into_iter().chain(later_files).zip(paths).enumerate();
    let steps = files.flat_map(|(place, (file, path))| steps_of(job, path, file, place < NOTED_FILES));

    let (shape, control) = (outputs.shape(), job.control.single_threaded());
    let analyse = |step: Step<List>| match step {
        Step::List(List { name, ids, universe }) => match Study::new(&universe, ids.iter()) {
            Err(Error::Invalid { reason, .. } | Error::NoMatch { reason, .. }) => {
                Step::Failure(format!("list {name}: {reason}"))
            }
            study => match study.and_then(|study| enrich_with(&study, &job.options, &control)) {
                Ok(table) => {
                    Step::<(Summary, Prepared)>::List((table.summary().clone(), shape.prepare(Some(name), table)))
                }
                Err(error) => Step::Fatal(error.into()),
            },
        },
        Step::Notes(notes) => Step::Notes(notes),
        Step::Failure(reason) => Step::Failure(reason),
        Step::Fatal(error) => Step::Fatal(error),
    };

    let (bar, mut totals) =
        (progress_bar(known_length.map(|length| length as u64)).with_message("lists"), Totals::default());
    job.control.for_each(steps, analyse, |step| {
        match step {
            Step::Notes(notes) => {
                notes.iter().for_each(|note| bar.suspend(|| tell(format_args!("input     {note}\n"))));
            }
            Step::List((summary, prepared)) => {
                if totals.lists == 0 {
                    bar.suspend(|| tell(summary.setting()));
                }
                totals.add(summary);
                if shape.is_for_terminal() {
                    bar.suspend(|| outputs.write(prepared))
                } else {
                    outputs.write(prepared)
                }?;
                bar.inc(1);
            }
            Step::Failure(reason) => {
                totals.failures += 1;
                bar.suspend(|| tell(format_args!("error: {reason}\n")));
            }
            Step::Fatal(error) => return Err(error),
        }
        Ok(())
    })?;
    drop(bar);
    totals.conclude(outputs)
}

fn steps_of(
    job: &Job,
    path: &Path,
    file: Result<ListFile<'static>>,
    is_noted: bool,
) -> Box<dyn Iterator<Item = Step<List>> + Send> {
    let opened = file.and_then(|file| {
        Ok((job.universe_for(file.universe.as_ref()).map_err(|error| error.context(path.display().to_string()))?, file))
    });
    let (universe, file) = match opened {
        Ok(opened) => opened,
        Err(error) => return Box::new([Step::Failure(format!("{error:#}"))].into_iter()),
    };
    let (label, is_only_file) = (label(path, &job.arguments.lists.genes), job.arguments.lists.genes.len() == 1);
    let lists = file.lists.scan(false, move |has_failed, list| {
        let step = match list {
            _ if *has_failed => return None,
            Ok(list) => {
                let name = list
                    .name
                    .map_or_else(|| label.clone(), |name| if is_only_file { name } else { format!("{label}:{name}") });
                Step::List(List { name, ids: list.ids, universe: universe.clone() })
            }
            // The rest of the file is lost, and a table that silently lacks lists would mislead.
            Err(error) => Step::Fatal(error.into()),
        };
        *has_failed = matches!(step, Step::Fatal(_));
        Some(step)
    });
    Box::new(is_noted.then_some(Step::Notes(file.notes)).into_iter().chain(lists))
}

/// A file's name without its ending, or its whole path if the files are not all in one folder with one ending.
fn label(path: &Path, all: &[std::path::PathBuf]) -> String {
    let is_alike = |other: &Path| other.parent() == path.parent() && other.extension() == path.extension();
    let stem = path.file_stem().filter(|_| all.iter().take(1000).all(|other| is_alike(other)));
    stem.unwrap_or(path.as_os_str()).display().to_string()
}

#[derive(Default)]
struct Totals {
    lists: usize,
    failures: usize,
    at_cap: usize,
    significant: usize,
    with_significant: usize,
    tallies: BTreeMap<Fate, Tally>,
}

impl Totals {
    fn add(&mut self, summary: Summary) {
        let significant: usize = summary.namespaces.iter().map(|namespace| namespace.significant).sum();
        self.lists += 1;
        self.at_cap += usize::from(summary.reached_cap());
        self.significant += significant;
        self.with_significant += usize::from(significant > 0);
        for tally in summary.study {
            self.tallies.entry(tally.fate).and_modify(|total| total.count += tally.count).or_insert(tally);
        }
    }

    fn conclude(self, outputs: Outputs) -> Result<()> {
        let Self { lists, failures, at_cap, significant, with_significant, tallies } = self;
        if lists == 0 {
            bail!("no list could be analysed");
        }
        tell(format_args!("studies   {}\n", Tally::sentence(&tallies.into_values().collect::<Vec<_>>())));
        tell(format_args!("{lists} lists, of which {with_significant} have significant terms, {significant} in all\n"));
        outputs.finish()?;
        match (failures, at_cap) {
            (0, 0) => Ok(()),
            (0, _) => Err(anyhow::Error::new(NotConverged).context(format!("{at_cap} lists"))),
            _ => bail!("{failures} lists or files could not be used; the results of the others were written"),
        }
    }
}
