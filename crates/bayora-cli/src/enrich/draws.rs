//! `--draws`: a CSV with a line for each chain's draw, in the form that R's posterior reads.

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use bayora_core::{Cell, Method, Sampler};
use bayora_io::{Format, OutputFile, write_record};

/// A file for each namespace, with the draws of each chain that it has so far.
pub(super) struct DrawFiles {
    files: Vec<(OutputFile, i64)>,
    lists_active_terms: bool,
}

impl DrawFiles {
    /// With several namespaces, `draws.csv` becomes `draws.biological_process.csv` and so on.
    pub(super) fn create(path: &Path, sampler: &Sampler, method: Method) -> Result<Self> {
        let (mut files, lists_active_terms) = (Vec::new(), method == Method::Select);
        for layout in sampler.layouts() {
            let namespace = layout.namespace.replace(|c: char| !c.is_alphanumeric(), "_");
            let own_path =
                path.with_extension(format!("{namespace}.{}", path.extension().unwrap_or("csv".as_ref()).display()));
            let mut file = OutputFile::create(if sampler.layouts().len() == 1 { path } else { &own_path })?;
            let parameters = layout.parameters.iter().map(String::as_str);
            let names = [".chain", ".iteration"]
                .into_iter()
                .chain(parameters)
                .chain(lists_active_terms.then_some("active_set"));
            let mut header = Vec::new();
            write_record(&mut header, Format::Csv, names.map(|name| (name, Cell::Text(name))));
            file.write_all(&header)?;
            files.push((file, 0));
        }
        Ok(Self { files, lists_active_terms })
    }

    pub(super) fn write(&mut self, sampler: &Sampler) -> Result<()> {
        let (draws, catalog) = (sampler.draws(), sampler.study().universe().catalog());
        let ((file, written), mut text, mut active) = (&mut self.files[draws.namespace], Vec::new(), String::new());
        for (place, values) in draws.values.chunks(draws.parameters.max(1)).enumerate() {
            let counters = [(place % draws.chains) as i64, *written + (place / draws.chains) as i64]
                .map(|count| Cell::Integer(count + 1));
            if self.lists_active_terms {
                active = draws.active[place]
                    .iter()
                    .map(|&term| catalog.term_id(term as usize))
                    .collect::<Vec<_>>()
                    .join("/");
            }
            let cells = counters.into_iter().chain(values.iter().map(|&value| Cell::Float(value)));
            write_record(
                &mut text,
                Format::Csv,
                cells.chain(self.lists_active_terms.then_some(Cell::Text(&active))).map(|cell| ("", cell)),
            );
        }
        *written += draws.len() as i64;
        Ok(file.write_all(&text)?)
    }

    pub(super) fn commit(self) -> Result<()> {
        Ok(self.files.into_iter().try_for_each(|(file, _)| file.commit())?)
    }
}
