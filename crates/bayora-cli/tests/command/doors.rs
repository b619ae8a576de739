//! The README's example gives the same bits through Rust, C, gRPC and the command line.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use bayora_core::{Options, Study, Universe, UniverseOptions, enrich};
use bayora_grpc::v1::{self, enrich_response::Part, enrichment_service_client::EnrichmentServiceClient};

use crate::{Desk, in_crate};

type Answer = Vec<(String, f64)>;

fn through_rust(genes: &str, measured: &str) -> Answer {
    let universe =
        Universe::new(&bayora_io::builtin().unwrap(), measured.lines(), &UniverseOptions::default()).unwrap();
    let table = enrich(&Study::new(&universe, genes.lines()).unwrap(), &Options::default()).unwrap();
    (0..table.len())
        .map(|row| (table.cell(row, "term").text().unwrap().into(), table.cell(row, "p_adjusted").number()))
        .collect()
}

/// The C example prints only the significant rows.
fn through_c(desk: &Desk) -> Answer {
    // Cargo has built the library beside this test, as a dependency of it.
    let library = std::env::current_exe().unwrap().with_file_name("libbayora.a");
    let mut compile = Command::new("cc");
    compile.arg(in_crate("../../examples/c/enrich.c")).arg(library).arg("-I").arg(in_crate("../../include"));
    assert!(compile.args(["-lpthread", "-lm", "-ldl", "-o"]).arg(desk.path("enrich")).status().unwrap().success());
    let output = Command::new(desk.path("enrich"))
        .args(["genes", "measured"])
        .current_dir(desk.path(""))
        .env("BAYORA_DATA", desk.path(""))
        .output();
    let cells = |line: &str| line.split('\t').map(str::to_owned).collect::<Vec<_>>();
    String::from_utf8(output.unwrap().stdout)
        .unwrap()
        .lines()
        .map(cells)
        .map(|cells| (cells[0].clone(), cells[1].parse().unwrap()))
        .collect()
}

async fn through_grpc(desk: &Desk, genes: &str, measured: &str) -> Answer {
    let mut server = desk
        .command("serve --listen 127.0.0.1:0 --exit-with-stdin")
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let address = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let ids = |text: &str| text.lines().map(str::to_owned).collect();
    let universe = Some(v1::Universe { genes: ids(measured), ..Default::default() });
    let mut client = EnrichmentServiceClient::connect(format!("http://{address}")).await.unwrap();
    let mut replies = client
        .enrich(v1::EnrichRequest { genes: ids(genes), universe, ..Default::default() })
        .await
        .unwrap()
        .into_inner();
    let mut answer = Answer::new();
    while let Some(reply) = replies.message().await.unwrap() {
        if let Some(Part::Rows(batch)) = reply.part {
            answer.extend(batch.rows.into_iter().map(|row| (row.term, row.p_adjusted.unwrap())));
        }
    }
    assert!(server.wait().unwrap().success(), "waiting closes its standard input, which stops it");
    answer
}

#[tokio::test(flavor = "multi_thread")]
async fn every_door_gives_the_same_numbers() {
    let [genes, measured] = ["prostate", "measured"]
        .map(|name| std::fs::read_to_string(in_crate(&format!("../../examples/data/{name}.txt"))).unwrap());
    let desk = Desk::with(&[("genes", &genes), ("measured", &measured)]);
    let mut expected = through_rust(&genes, &measured);
    let rows = desk.rows("enrich --genes genes --universe measured");
    assert!(
        rows.iter().map(|row| (row["term"].clone(), row["p_adjusted"].parse().unwrap())).eq(expected.iter().cloned())
    );
    assert!(through_grpc(&desk, &genes, &measured).await == expected);
    assert!(expected.len() > 19_000);
    expected.retain(|&(_, adjusted)| adjusted <= 0.05);
    assert!(!expected.is_empty() && through_c(&desk) == expected);
}
