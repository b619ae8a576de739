//! Where the results go.

use std::fs;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use bayora_core::{Account, Cell, Options, Sampler, Table};
use bayora_io::{Format, OutputFile, Rendered, TableWriter, write_record};
use bayora_report::{Plot, Report};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::view;

#[derive(Args)]
#[command(next_help_heading = "Output")]
pub(super) struct OutputArguments {
    /// Write every row here, in the format of its ending [default: the best rows on a terminal, or TSV to a pipe]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Write this format, whatever the ending
    #[arg(long, value_parser = PossibleValuesParser::new(["tsv", "csv", "json"]).map(|name| Format::of_path(&Path::new("_").with_extension(name))))]
    format: Option<Format>,
    /// Keep only the significant rows
    #[arg(long)]
    significant_only: bool,
    /// Keep only the N best rows of each namespace
    #[arg(long, value_name = "N")]
    top: Option<usize>,
    /// Write a self-contained HTML report
    #[arg(long, value_name = "FILE")]
    report: Option<PathBuf>,
    /// Write the report's plots into this folder, as SVG and DOT
    #[arg(long, value_name = "FOLDER")]
    plots: Option<PathBuf>,
    /// List every id that was left out, and why
    #[arg(long, value_name = "FILE")]
    unmatched: Option<PathBuf>,
    /// Write a sampler's draws as CSV, one file for each namespace
    #[arg(long, value_name = "FILE")]
    pub(super) draws: Option<PathBuf>,
}

impl OutputArguments {
    pub(super) fn filter_rows(&self, options: Options) -> Options {
        Options { significant_only: self.significant_only, top: self.top, ..options }
    }

    fn refuse_overwriting(&self, inputs: &[&PathBuf]) -> Result<()> {
        let resolve = |path: &PathBuf| {
            fs::canonicalize(path).or_else(|_| std::path::absolute(path)).ok().filter(|path| !path.starts_with("/dev"))
        };
        let mut taken: Vec<PathBuf> = inputs.iter().filter_map(|path| resolve(path)).collect();
        for path in
            [&self.output, &self.report, &self.unmatched, &self.draws].into_iter().flatten().filter(|path| *path != "-")
        {
            match resolve(path) {
                Some(resolved) if taken.contains(&resolved) => {
                    bail!("{} is named twice, and writing it would destroy the other", path.display())
                }
                resolved => taken.extend(resolved),
            }
        }
        Ok(())
    }
}

/// How tables are formatted, which worker threads need to know.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    /// None for a terminal.
    format: Option<Format>,
    keeps_table: bool,
}

/// One list's result, ready to be written.
pub(super) struct Prepared {
    list: Option<String>,
    rendered: Option<Rendered>,
    table: Option<Table>,
}

impl Shape {
    pub(super) fn is_for_terminal(self) -> bool {
        self.format.is_none()
    }

    pub(super) fn prepare(self, list: Option<String>, table: Table) -> Prepared {
        let rendered = self.format.map(|format| format.render(&table, list.as_deref()));
        Prepared { list, rendered, table: self.keeps_table.then_some(table) }
    }
}

/// Standard output, or a file that appears only when it is whole.
enum Destination {
    Standard(io::Stdout),
    File(OutputFile),
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match self {
            Self::Standard(out) => out.write(bytes),
            Self::File(file) => file.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        if let Self::Standard(out) = self { out.flush() } else { Ok(()) }
    }
}

pub(super) struct Outputs<'a> {
    arguments: &'a OutputArguments,
    format: Option<Format>,
    tables: TableWriter<BufWriter<Destination>>,
    /// The first failure to write the tables. The other files are still worth finishing.
    failure: Option<io::Error>,
    unmatched: Option<Unmatched>,
    report: Option<Report>,
    report_file: Option<OutputFile>,
}

impl<'a> Outputs<'a> {
    pub(super) fn create(arguments: &'a OutputArguments, inputs: &[&PathBuf]) -> Result<Self> {
        arguments.refuse_overwriting(inputs)?;
        let path = arguments.output.as_deref().filter(|path| *path != "-");
        let destination = path.map_or_else(
            || Ok(Destination::Standard(io::stdout())),
            |path| OutputFile::create(path).map(Destination::File),
        )?;
        let is_for_programs = arguments.output.is_some() || !io::stdout().is_terminal();
        let format = arguments.format.or(path.map(Format::of_path)).or(is_for_programs.then(Format::default));
        Ok(Self {
            arguments,
            format,
            tables: TableWriter::new(BufWriter::with_capacity(1 << 16, destination), format.unwrap_or_default()),
            failure: None,
            unmatched: arguments.unmatched.as_deref().map(Unmatched::create).transpose()?,
            report: (arguments.report.is_some() || arguments.plots.is_some()).then(Report::default),
            report_file: arguments.report.as_deref().map(OutputFile::create).transpose()?,
        })
    }

    fn has_side_files(&self) -> bool {
        self.unmatched.is_some() || self.report.is_some()
    }

    pub(super) fn shape(&self) -> Shape {
        Shape { format: self.format, keeps_table: self.format.is_none() || self.has_side_files() }
    }

    pub(super) fn add_draws(&mut self, sampler: &Sampler) {
        self.report.iter_mut().for_each(|report| report.add_draws(sampler));
    }

    pub(super) fn write(&mut self, Prepared { list, rendered, table }: Prepared) -> Result<()> {
        if let Some(table) = &table {
            self.report.iter_mut().for_each(|report| report.add_table(list.as_deref(), table));
            self.unmatched.as_mut().map(|file| file.add(list.as_deref(), table)).transpose()?;
        }
        let written = match (rendered, table) {
            _ if self.failure.is_some() => Ok(()),
            (Some(rendered), _) => self.tables.write(&rendered),
            (None, table) => table
                .map_or(Ok(()), |table| io::stdout().write_all(view::best_rows(list.as_deref(), &table).as_bytes())),
        };
        match written {
            Err(error) if self.has_side_files() => self.failure = Some(error),
            written => written?,
        }
        Ok(())
    }

    pub(super) fn finish(self) -> Result<()> {
        self.unmatched.map(|unmatched| unmatched.file.commit()).transpose()?;
        if let Some(report) = self.report {
            if let Some(mut file) = self.report_file {
                file.write_all(report.html().as_bytes())?;
                file.commit()?;
            }
            self.arguments.plots.as_deref().map(|folder| write_plots(folder, &report.plots())).transpose()?;
        }
        self.failure.map_or(Ok(()), Err)?;
        match self.tables.finish()?.into_inner().map_err(io::IntoInnerError::into_error)? {
            Destination::File(file) => Ok(file.commit()?),
            Destination::Standard(_) => Ok(()),
        }
    }
}

pub(crate) fn write_plots(folder: &Path, plots: &[Plot]) -> Result<()> {
    fs::create_dir_all(folder).map_err(bayora_io::Error::at(folder))?;
    for plot in plots {
        let mut file = OutputFile::create(&folder.join(&plot.file_name))?;
        file.write_all(plot.content.as_bytes())?;
        file.commit()?;
    }
    Ok(())
}

/// The file of `--unmatched`: `list`, `source`, `id` and `reason`.
struct Unmatched {
    file: OutputFile,
    format: Format,
    /// The hash of the latest universe, so that lists that share one do not repeat its ids.
    universe: String,
}

impl Unmatched {
    fn create(path: &Path) -> Result<Self> {
        let format = if Format::of_path(path) == Format::Csv { Format::Csv } else { Format::Tsv };
        Ok(Self { file: OutputFile::create(path)?, format, universe: String::new() })
    }

    fn add(&mut self, list: Option<&str>, table: &Table) -> io::Result<()> {
        let (universe, mut text) = (table.study().universe(), Vec::new());
        let mut line = |list: Option<&str>, cells: [&str; 3]| {
            write_record(&mut text, self.format, list.into_iter().chain(cells).map(|cell| ("", Cell::Text(cell))));
        };
        if self.universe.is_empty() {
            line(list.map(|_| "list"), ["source", "id", "reason"]);
        }
        let is_new = std::mem::replace(&mut self.universe, universe.hash().to_owned()) != universe.hash();
        let accounts: [(&str, Option<&Account>); 2] =
            [("study", Some(table.study().account())), ("universe", is_new.then(|| universe.account()))];
        for (source, account) in accounts {
            account
                .into_iter()
                .flat_map(Account::left_out)
                .for_each(|(id, fate)| line(list, [source, id, fate.name()]));
        }
        self.file.write_all(&text)
    }
}
