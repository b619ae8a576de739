//! Seeded property tests: however a table is saved, it reads as the clean one does, and no damage causes a panic.

use std::io::Write;

use bayora_io::{AnnotationOptions, Input, ListOptions};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus as Rng;

use crate::lists::{HUMAN, read};
use crate::{load, pairs};

type Rows = Vec<Vec<String>>;

/// Some of: another delimiter, decimal commas, quotes, padding, empty rows, a title, another line end, UTF-16, gzip.
fn save(rows: &Rows, rng: &mut Rng) -> Vec<u8> {
    let (delimiter, end) = (*["\t", ",", ";"].choose(rng).unwrap(), *["\n", "\r\n", "\r"].choose(rng).unwrap());
    let [decimal_commas, quotes, padding, gaps, title, trailing] = [(); 6].map(|()| rng.random_bool(0.4));
    let cell = |cell: &String| match cell {
        _ if decimal_commas && delimiter != "," && cell.parse::<f64>().is_ok() => cell.replace('.', ","),
        _ if quotes || cell.contains(delimiter) => format!("\"{cell}\""),
        _ if padding => format!(" {cell}  "),
        _ => cell.clone(),
    };
    let empty_row = delimiter.repeat(rng.random_range(0..rows[0].len()));
    let mut lines: Vec<String> =
        if title { vec![format!("Supplementary table of results{empty_row}"), String::new()] } else { Vec::new() };
    for row in rows {
        lines.push(row.iter().map(cell).collect::<Vec<_>>().join(delimiter) + if trailing { delimiter } else { "" });
        lines.extend((gaps && rng.random_bool(0.2)).then(|| empty_row.clone()));
    }
    let text = lines.join(end) + end;
    let bytes = match rng.random_range(0..5) {
        0 => format!("\u{feff}{text}").into_bytes(),
        1 => format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        2 => format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_be_bytes).collect(),
        _ => text.into_bytes(),
    };
    // As bgzip does, in more than one member.
    if rng.random_bool(0.2) { bytes.chunks(100).flat_map(gzip).collect() } else { bytes }
}

pub(crate) fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn genes(rng: &mut Rng) -> Vec<String> {
    let (start, name) = (
        rng.random_range(100..15_000),
        if rng.random() { bayora_core::Catalog::gene_symbol } else { bayora_core::Catalog::gene_id },
    );
    (0..rng.random_range(6..40)).map(|step| name(&HUMAN, start + 7 * step).to_owned()).collect()
}

fn with_header(header: &[&str], is_shown: bool, rows: impl Iterator<Item = Vec<String>>) -> Rows {
    is_shown.then(|| header.iter().map(|&name| name.to_owned()).collect()).into_iter().chain(rows).collect()
}

/// A list, a result table and a table of annotations, each with what it must give.
fn samples(rng: &mut Rng) -> [(Rows, String); 3] {
    let ids = genes(rng);
    let list = with_header(&["Gene ID"], rng.random(), ids.iter().map(|id| vec![id.clone()]));
    let p = |place: usize| if place.is_multiple_of(3) { "0.004" } else { "0.75" };
    let results = ids.iter().enumerate().map(|(place, id)| [id, "-1.25", "1200.5", p(place)].map(str::to_owned).into());
    let hits = ids.iter().step_by(3).cloned().collect::<Vec<_>>().join(" ");
    let term = |place: usize| format!("GO:{:07}", place % 4);
    let annotations = with_header(
        &["gene", "GO ID"],
        rng.random(),
        ids.iter().enumerate().map(|(place, id)| vec![id.clone(), term(place)]),
    );
    let mut expected: Vec<String> = ids.iter().enumerate().map(|(place, id)| format!("{id}={}", term(place))).collect();
    expected.sort();
    [
        (list, ids.join(" ")),
        (
            with_header(&["gene", "log2FoldChange", "baseMean", "padj"], true, results),
            format!("{hits} of {}", ids.join(" ")),
        ),
        (annotations, expected.join(" ")),
    ]
}

fn outcome(kind: usize, bytes: &[u8]) -> bayora_io::Result<String> {
    let input = Input::new("file", bytes);
    if kind < 2 {
        read(input, &ListOptions::default())
    } else {
        load(None, input, AnnotationOptions::default()).map(|catalog| pairs(&catalog))
    }
}

#[test]
fn the_way_of_saving_changes_nothing() {
    let mut rng = Rng::seed_from_u64(1);
    for _ in 0..500 {
        for (kind, (rows, expected)) in samples(&mut rng).into_iter().enumerate() {
            let bytes = save(&rows, &mut rng);
            let found = outcome(kind, &bytes).unwrap_or_else(|error| error.to_string());
            assert_eq!(found, expected, "{:?}", String::from_utf8_lossy(&bytes).replace('\0', ""));
        }
    }
}

#[test]
fn damage_gives_a_result_or_an_error_that_names_the_file() {
    let mut rng = Rng::seed_from_u64(2);
    for _ in 0..500 {
        for (kind, (rows, _)) in samples(&mut rng).into_iter().enumerate() {
            let mut bytes = save(&rows, &mut rng);
            for _ in 0..rng.random_range(1..6) {
                let place = rng.random_range(0..bytes.len());
                bytes[place] = *b"\"\t,;\n#\xc3\xff0-".choose(&mut rng).unwrap();
            }
            bytes.truncate(rng.random_range(1..=2 * bytes.len()));
            assert!(outcome(kind, &bytes).err().is_none_or(|error| error.to_string().starts_with("file")));
        }
    }
}
