use std::io::Write;

use bayora_core::{Cell, Options, Study, Table, Universe, UniverseOptions, enrich};
use bayora_io::{AnnotationOptions, Format, OutputFile, TableWriter, write_record};
use rand::{RngExt, SeedableRng};

use crate::{input, load};

fn table() -> Table {
    let catalog =
        load(None, input("sets.gmt", "=1+1\ta \"b\";=c,d\t@g\th\nplain\t\ti\n"), AnnotationOptions::default()).unwrap();
    enrich(
        &Study::new(&Universe::whole(&catalog, &UniverseOptions::default()).unwrap(), ["@g", "h"]).unwrap(),
        &Options::default(),
    )
    .unwrap()
}

fn written(format: Format, lists: &[Option<&str>]) -> String {
    let mut writer = TableWriter::new(Vec::new(), format);
    lists.iter().for_each(|&list| writer.write(&format.render(&table(), list)).unwrap());
    String::from_utf8(writer.finish().unwrap()).unwrap()
}

#[test]
fn text_stays_text_in_a_spreadsheet_and_exact_in_tsv() {
    let csv = written(Format::Csv, &[Some("-list")]);
    let row = csv.lines().nth(1).unwrap();
    assert!(
        row.starts_with(r#"'-list,'=1+1,"a ""b"";=c,d",all,2,2,"#)
            && row.ends_with(",false,'@g/h")
            && row.contains(",Inf,"),
        "{row}"
    );
    assert!(written(Format::Tsv, &[None]).lines().nth(1).unwrap().starts_with("=1+1\t\"a \"\"b\"\";=c,d\"\tall\t"));
}

#[test]
fn many_lists_make_one_table_or_one_json_array() {
    let lists = [Some("a"), Some("b")];
    let tsv = written(Format::Tsv, &lists);
    assert_eq!(
        tsv.lines().map(|line| line.split('\t').next().unwrap()).collect::<Vec<_>>(),
        ["list", "a", "a", "b", "b"]
    );
    let many: serde_json::Value = serde_json::from_str(&written(Format::Json, &lists)).unwrap();
    let one: serde_json::Value = serde_json::from_str(&written(Format::Json, &[None])).unwrap();
    assert_eq!((&many[1]["list"], &many[1]["summary"]), (&"b".into(), &one["summary"]));
    assert_eq!(
        (&one["rows"][0]["genes"], &one["rows"][0]["odds_ratio"]),
        (&serde_json::json!(["@g", "h"]), &"Inf".into())
    );
}

#[test]
fn numbers_read_back_to_the_same_bits() {
    let mut rng = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
    for number in
        (0..20_000).map(|_| f64::from_bits(rng.random())).chain([5e-324, 1.0, 1e21]).filter(|number| number.is_finite())
    {
        let mut line = Vec::new();
        write_record(&mut line, Format::Tsv, [("", Cell::Float(number))]);
        assert_eq!(String::from_utf8(line).unwrap().trim().parse(), Ok(number));
    }
}

#[test]
fn an_old_file_stays_until_the_new_one_is_whole() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("result.tsv");
    std::fs::write(&path, "old").unwrap();
    for (is_committed, expected) in [(false, "old"), (true, "new")] {
        let mut file = OutputFile::create(&path).unwrap();
        file.write_all(b"new").unwrap();
        is_committed.then_some(file).map(OutputFile::commit).transpose().unwrap();
        assert_eq!(
            (std::fs::read_to_string(&path).unwrap().as_str(), folder.path().read_dir().unwrap().count()),
            (expected, 1)
        );
    }
}
