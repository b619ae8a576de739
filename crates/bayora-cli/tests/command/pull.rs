use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;

use crate::Desk;

/// Serves releases under `/DATE/`, on loopback. `/current` redirects, `/cut` stops in mid-body, `/page` is a portal's
/// page, and anything else is not found.
fn serve() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().map(Result::unwrap) {
            let head: Vec<String> =
                BufReader::new(&stream).lines().map(Result::unwrap).take_while(|line| !line.is_empty()).collect();
            let (root, path) = head[0].split(' ').nth(1).unwrap()[1..].split_once('/').unwrap();
            let body = match path {
                _ if root == "page" => "<!doctype html><p>Please log in".into(),
                "ontology/go-basic.obo" => {
                    format!("format-version: 1.2\ndata-version: releases/{root}\n[Term]\nid: GO:0000001\n")
                }
                "annotations/gaf/HUMAN-uniprot.gaf.gz" => ["9606", "63221"]
                    .map(|taxon| format!("U\tP1\tAGA\t\tGO:0000001\tr\tIDA\t\tP\t\t\tprotein\ttaxon:{taxon}\t1\tU\n"))
                    .concat(),
                "Mammalia/Homo_sapiens.gene_info.gz" => "9606\t175\tAGA\t-\t-\t-\t4\t-\t-\t-\n".into(),
                _ => String::new(),
            };
            let (status, length) = match root {
                "current" => (format!("302 Found\r\nLocation: /2027-01-01/{path}"), body.len()),
                "cut" => ("200 OK".into(), body.len() + 10),
                _ => (if body.is_empty() { "404 Not Found" } else { "200 OK" }.into(), body.len()),
            };
            let _ = write!(stream, "HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n{body}");
        }
    });
    address
}

#[test]
fn pulls_are_atomic_and_old_releases_stay() {
    let (desk, server) = (Desk::with(&[("genes.txt", "175\n")]), serve());
    let pull = |organism: &str, root: &str| {
        format!("catalog pull {organism} --go-url {server}/{root} --ncbi-url {server}/ncbi")
    };
    let releases = || {
        desk.rows("catalog list").iter().map(|row| format!("{} {}", row["release"], row["default"])).collect::<Vec<_>>()
    };
    desk.rows(&pull("human", "2026-06-01"));
    desk.rows(&pull("HUMAN", "current"));
    let after_two = ["2027-01-01 true", "2026-06-01 false", "2022-07-01 false"];
    assert_eq!(releases(), after_two);

    assert!(desk.fails(0, &pull("human", "current")).contains("already had human@2027-01-01"));
    assert!(desk.fails(1, &pull("mouse", "2027-02-01")).contains("MOUSE-mod.gaf.gz: http status: 404"));
    assert!(desk.fails(1, &pull("human", "cut")).contains("cut/annotations"));
    assert!(desk.fails(1, &pull("human", "page")).contains("HTML"));
    assert!(desk.fails(1, &pull("unicorn", "current")).contains("zebrafish"));
    assert_eq!(
        (releases(), desk.path("catalogs").read_dir().unwrap().count()),
        (after_two.map(String::from).into(), 1)
    );

    assert!(desk.fails(0, "enrich -g genes.txt").contains("release 2027-01-01"));
    assert!(desk.fails(0, "enrich -g genes.txt --catalog human@2026-06-01").contains("1 matched by alias"));
    assert!(desk.rows("catalog inspect human").iter().any(|row| row["value"].contains("go-basic.obo sha256:")));
    std::fs::write(desk.path("catalogs/human/2027-01-01/go-basic.obo"), "changed").unwrap();
    assert!(desk.fails(1, "catalog inspect human").contains("has changed"));
}
