//! Prints the few terms that explain a gene list: `cargo run --example enrich GENES UNIVERSE`.

use bayora_core::{Method, Options, Study, Universe, UniverseOptions, enrich};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, genes, measured] = &std::env::args().collect::<Vec<_>>()[..] else { return Err("name two files".into()) };
    let (genes, measured) = (std::fs::read_to_string(genes)?, std::fs::read_to_string(measured)?);

    let catalog = bayora_io::open_catalog("human")?;
    let universe = Universe::new(&catalog, measured.lines(), &UniverseOptions::default())?;
    let study = Study::new(&universe, genes.lines())?;
    let table = enrich(&study, &Options { significant_only: true, ..Method::Select.into() })?;

    for row in 0..table.len() {
        let name = table.cell(row, "name").text().unwrap_or_default();
        println!("{:.2}  {name}", table.cell(row, "group_posterior").number());
    }
    Ok(())
}
