use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::Value;

use crate::{Desk, in_crate, rows, stderr};

/// Each folder of `cases` is a trap that breaks other tools, with its right outcome from exact arithmetic.
#[test]
fn the_cases_have_their_right_outcomes() {
    for folder in in_crate("tests/command/cases").read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let expected: Value = serde_json::from_slice(&std::fs::read(folder.join("expect.json")).unwrap()).unwrap();
        let files = [
            "ontology go.obo",
            "annotations annotations.tsv",
            "annotations annotations.gaf",
            "annotations sets.gmt",
            "universe universe.txt",
        ];
        let present = files.iter().filter(|words| folder.join(words.split(' ').nth(1).unwrap()).exists());
        let line = present
            .fold("enrich --background given --genes study.txt".to_owned(), |line, words| format!("{line} --{words}"));
        let output = Desk::with(&[]).command(&line).current_dir(&folder).output().unwrap();
        assert_eq!(output.status.success(), expected["error_mentions"].is_null(), "{folder:?}");

        let listed = |key: &str| {
            expected[key]
                .as_array()
                .into_iter()
                .flatten()
                .map(|word| word.as_str().unwrap().to_owned())
                .collect::<Vec<_>>()
        };
        assert!(
            [listed("error_mentions"), listed("summary_mentions")]
                .concat()
                .iter()
                .all(|word| stderr(&output).contains(word)),
            "{folder:?}"
        );
        let rows = rows(&String::from_utf8_lossy(&output.stdout));
        assert!(rows.iter().all(|row| !listed("absent").contains(&row["term"])));
        for (term, values) in expected["terms"].as_object().into_iter().flatten() {
            let row = rows.iter().find(|row| row["term"] == *term).unwrap();
            for (column, value) in values.as_object().unwrap() {
                let (found, value) = (row[column].parse::<f64>().unwrap(), value.as_f64().unwrap());
                assert!((found - value).abs() <= 1e-8 * value.abs(), "{folder:?} {term} {column}");
            }
        }
    }
}

fn toy() -> Desk {
    let annotations: String = (0..60).map(|gene| format!("g{gene}\tX:{}\n", gene / 15)).collect();
    let ontology = "X:0\tX:1\nX:0\tX:2\nX:1\tX:3\nX:2\tX:3\n";
    let lists = "first\t\tg45\tg46\tg47\tg48\tg49\tg50\tg51\nbad\t\tnothing\nthird\t\tg1\tg2\tq\n";
    Desk::with(&[
        ("a.tsv", &annotations),
        ("o.tsv", ontology),
        ("genes.txt", "g45\ng46\ng47\ng48\ng49\ng50\ng51\ng1\n7-Sep\n"),
        ("lists.gmt", lists),
    ])
}

const TOY: &str = "enrich --ontology o.tsv --annotations a.tsv";

#[test]
fn a_bad_list_fails_alone_at_any_thread_count() {
    let desk = toy();
    for threads in [1, 4] {
        let message =
            desk.fails(1, &format!("{TOY} -g lists.gmt genes.txt -o all.tsv --unmatched left.tsv --threads {threads}"));
        assert!(message.contains("list lists.gmt:bad: no id matches"), "{message}");
        let all = rows(&desk.read("all.tsv"));
        assert_eq!(
            all.iter().step_by(4).map(|row| &row["list"]).collect::<Vec<_>>(),
            ["lists.gmt:first", "lists.gmt:third", "genes.txt"]
        );
        assert_eq!(all[8]["p_value"], desk.rows(&format!("{TOY} -g genes.txt"))[0]["p_value"]);
        assert_eq!(
            desk.read("left.tsv"),
            "list\tsource\tid\treason\nlists.gmt:third\tstudy\tq\tunknown\ngenes.txt\tstudy\t7-Sep\tdate\n"
        );
    }
}

#[test]
fn standard_input_is_a_list_and_a_closed_pipe_is_no_error() {
    let desk = Desk::with(&[]);
    let mut child = desk
        .command("enrich --genes -")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    drop(child.stdout.take());
    child.stdin.take().unwrap().write_all(b"CDK1 PLK1").unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(
        output.status.success()
            && stderr(&output).contains("2 matched by symbol")
            && !stderr(&output).contains("error")
    );
    assert!(stderr(&output).contains("release 2022-07-01") && stderr(&output).contains("none given"));
}

#[test]
fn a_sampler_at_its_cap_writes_its_table_and_exits_with_3() {
    let desk = toy();
    let message = desk.fails(3, &format!("{TOY} -g genes.txt -m b-value --max-iterations 5 -o result.csv"));
    assert!(message.contains("NOT converged") && message.contains("X:"), "{message}");
    assert!(desk.read("result.csv").starts_with("term,name,"));
}

#[test]
fn draws_have_a_line_for_each_chain_and_iteration() {
    let desk = toy();
    desk.rows(&format!("{TOY} -g genes.txt -m b-value --iterations 600 --thin 200 --track X:3 --draws b.csv"));
    let lines: Vec<String> = desk.read("b.csv").lines().map(str::to_owned).collect();
    assert_eq!((lines[0].as_str(), lines.len()), (".chain,.iteration,sigma,phi[X:3]", 1 + 3 * 16));
    assert!(lines[48].starts_with("16,3,"));
    desk.rows(&format!("{TOY} -g genes.txt -m select --iterations 10 --draws s.csv"));
    assert!(desk.read("s.csv").starts_with(".chain,.iteration,active_terms,log_posterior,active_set\n1,1,"));
}

#[test]
fn slips_are_refused_and_destroy_nothing() {
    let desk = toy();
    assert!(desk.fails(1, &format!("{TOY} -g genes.txt -o ./genes.txt")).contains("named twice"));
    assert!(desk.fails(1, &format!("{TOY} -g genes.txt --sigma 1")).contains("--method b-value"));
    assert!(
        desk.fails(1, &format!("{TOY} -g genes.txt -m select --false-positive 2"))
            .contains("--false-positive: must be")
    );
    assert!(desk.fails(1, &format!("{TOY} -g missing.txt -o lists.gmt")).contains("missing.txt"));
    assert!(desk.fails(1, "enrich -g genes.txt --catalog mouse").contains("catalog pull"));
    assert!(desk.fails(2, "enrich -g genes.txt --method magic").contains("b-value"));
    assert!(desk.read("genes.txt").starts_with("g45") && desk.read("lists.gmt").starts_with("first"));
    assert_eq!(desk.0.path().read_dir().unwrap().count(), 4);
}

#[test]
fn a_gzip_bomb_is_refused_within_a_memory_cap() {
    let desk = toy();
    for filler in [&b"A"[..], b"g1\tGO:0000001\n"] {
        let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::best());
        encoder.write_all(&filler.repeat((4 << 20) / filler.len())).unwrap();
        std::fs::write(desk.path("bomb.gz"), encoder.finish().unwrap().repeat(2000)).unwrap();
        let script = "ulimit -v 400000; exec \"$0\" enrich -g genes.txt --annotations bomb.gz";
        let output = Command::new("sh")
            .args(["-c", script, env!("CARGO_BIN_EXE_bayora")])
            .current_dir(desk.path(""))
            .output()
            .unwrap();
        assert!(
            output.status.code() == Some(1) && stderr(&output).contains("which is the limit"),
            "{}",
            stderr(&output)
        );
    }
}

#[test]
fn the_small_commands_answer() {
    let desk = toy();
    assert!(desk.rows("fisher 9 6 3 14 --alternative two-sided")[0]["p_value"].starts_with("0.0268801"));
    // X:1 and X:2 each have weights 1 and 0.8, and share the second.
    let wang: f64 = desk.rows("similarity X:1 X:2 --ontology o.tsv --annotations a.tsv")[0]["X:2"].parse().unwrap();
    assert!((wang - 1.6 / 3.6).abs() < 1e-15);
    let simulated =
        desk.rows("simulate --ontology o.tsv --annotations a.tsv --active-terms 2 --lists 2 --plots curves");
    assert!(simulated.len() == 6 && desk.read("curves/roc.svg").contains("weight01"));
    assert!(
        String::from_utf8(desk.command("completions bash").output().unwrap().stdout).unwrap().contains("--universe")
    );
}
