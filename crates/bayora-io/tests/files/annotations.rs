use bayora_core::Filter;
use bayora_io::{AnnotationOptions, CatalogFiles, load_catalog};

use crate::{assert_refused, flat, input, load, pairs};

#[test]
fn each_tools_table_gives_its_pairs() {
    let tables = [
        ("two columns", "a\tGO:0000001\na\tGO:0000002\nb\tGO:0000001\n"),
        ("terms first", "GO:0000001,a\nGO:0000002,a\nGO:0000001,b\n"),
        ("goatools", "a\tGO:0000001;GO:0000002\nb\tGO:0000001\n"),
        ("topGO", "a\tGO:0000001, GO:0000002\nb\tGO:0000001\n"),
        ("topGO as CSV", "a,GO:0000001; GO:0000002\nb,GO:0000001; GO:0000001\n"),
        ("WEGO", "a\tGO:0000001\tGO:0000002\nb\tGO:0000001\nc\n"),
        (
            "R",
            "\"\",\"gene\",\"go\"\n\"1\",\"a\",\"GO:0000001\"\n\"2\",\"a\",\"GO:0000002\"\n\"3\",\"b\",\"go_0000001\"\n",
        ),
        (
            "write.table",
            "\"gene\" \"go\"\n\"1\" \"a\" \"GO:0000001\"\n\"2\" \"a\" \"GO:0000002\"\n\"3\" \"b\" \"GO:0000001\"\n",
        ),
        ("Blast2GO", "a\tGO:0000001\tsome protein\na\tGO:0000002\na\tEC:1.1.1.1\nb\tGO:0000001\tanother one\n"),
        (
            "eggNOG",
            "## emapper\n#query\tseed_ortholog\tPreferred_name\tGOs\na\t1.x\tdnaA\tGO:0000001,GO:0000002\nb\t2.y\tdnaA\tGO:0000001\nc\t3.z\t-\t-\n## done\n",
        ),
        (
            "InterProScan",
            "a\tmd5\t90\tPfam\tPF00001\t\"7tm\tIPR000276\tGO:0000001(InterPro)|GO:0000002(PANTHER)\nc\tmd5\t80\tCoils\nb\tmd5\t70\tPfam\tPF00002\tx\tIPR000001\tGO:0000001\n",
        ),
        (
            "BioMart",
            "Gene stable ID,Gene name,GO term accession,GO term name\na,A1,GO:0000001,\"one, two\"\na,A1,GO:0000002,three four\nb,B1,GO:0000001,\"one, two\"\nc,C1,,\n",
        ),
        (
            "UniProt",
            "Entry\tGene Names\tGene Ontology (biological process)\tGene Ontology (molecular function)\na\tx y\trepair [GO:0000001]\tbinding [GO:0000002]\nb\tz\trepair [GO:0000001]\t\n",
        ),
        (
            "gene2go",
            "#tax_id\tGeneID\tGO_ID\tEvidence\tQualifier\n9606\ta\tGO:0000001\tIEA\tenables\n9606\ta\tGO:0000002\tIDA\t-\n9606\tb\tGO:0000001\tIEA\t-\n9606\tb\tGO:0000002\tIDA\tNOT enables\n",
        ),
        ("GMT", "GO:0000001\tna\ta\tb\t\nGO:0000002\t\ta\n"),
        ("Enrichr", "GO:0000001\t\ta,1.0\tb,0.5\nGO:0000002\t\ta,1.0\n"),
        (
            "WikiPathways",
            "One%WP_2020%GO:0000001%Homo sapiens\thttp://x\ta\tb\nTwo%WP_2020%GO:0000002%Homo sapiens\thttp://x\ta\n",
        ),
    ];
    let ontology = "[Term]\nid: GO:0000001\n[Term]\nid: GO:0000002\nis_a: GO:0000001\n";
    for ((tool, table), ontology) in tables.into_iter().flat_map(|table| [(table, None), (table, Some(ontology))]) {
        let catalog = load(ontology, input(tool, table), AnnotationOptions::default())
            .unwrap_or_else(|error| panic!("{tool}: {error}"));
        assert_eq!(pairs(&catalog), "a=GO:0000001 a=GO:0000002 b=GO:0000001", "{tool}");
    }
}

#[test]
fn other_vocabularies_and_named_sets_are_found() {
    let hpo = flat("ncbi_gene_id\tgene_symbol\thpo_id\thpo_name\tfrequency\n10\tNAT2\tHP:0000007\tRecessive inheritance\tHP:0040283\n16\tAARS1\tHP:0002460\tMuscle weakness\t-\n").unwrap();
    assert_eq!(
        (pairs(&hpo).as_str(), hpo.term_name(1), hpo.find_gene("AARS1")),
        ("10=HP:0000007 16=HP:0002460", "Muscle weakness", Some(1))
    );
    assert_eq!(
        pairs(&flat("1\tR-HSA-109582\thttps://x/#/R-HSA-109582\tHemostasis\tTAS\tHomo sapiens\n").unwrap()),
        "1=R-HSA-109582"
    );
    assert_eq!(
        pairs(&flat("gs_name,gene_symbol\ncell cycle,CDK1\nrepair,ATM\n").unwrap()),
        "ATM=repair CDK1=cell cycle"
    );
    assert_eq!(pairs(&flat("geneA\tx\ngeneB\tx\ngeneC\tx\ngeneD\ty\n").unwrap()), "geneA=x geneB=x geneC=x geneD=y");

    let unclear = "left\tright\nu\tv\nw\tx\n";
    assert_refused(flat(unclear), &["--term-column"]);
    let options = AnnotationOptions { term_column: Some("Left".into()), ..AnnotationOptions::default() };
    assert_eq!(pairs(&load(None, input("sets", unclear), options).unwrap()), "v=u x=w");
}

fn gaf_row(id: &str, symbol: &str, qualifier: &str, taxon: &str) -> String {
    format!(
        "DB\t{id}\t{symbol}\t{qualifier}\tGO:0000001\tPMID:1\tIDA\t\tP\t\"5' name\tOLD{id}|X\tprotein\t{taxon}\t20200101\tDB\n"
    )
}

#[test]
fn gaf_merges_accessions_and_counts_what_it_skips() {
    let rows = [
        gaf_row("P1", "A", "", "taxon:1|taxon:2"),
        gaf_row("P2", "A", "enables", "taxon:1"),
        gaf_row("P3", "B", "NOT|enables", "taxon:1"),
    ];
    let catalog =
        flat(&format!("!gaf-version: 2.2\n!date-generated: 2026-01-02T10:00\n{}DB\tP4\tC\n", rows.concat())).unwrap();
    assert_eq!((pairs(&catalog).as_str(), catalog.release()), ("P1=GO:0000001", "2026-01-02"));
    assert_eq!(["P2", "A", "OLDP2", "B"].map(|id| catalog.find_gene(id)), [Some(0), Some(0), Some(0), None]);
    assert_eq!(
        catalog.notes()[..2],
        ["annotations: skipped 1 row with too few cells (line 6)", "annotations: skipped 1 row marked NOT (line 5)"]
    );
}

#[test]
fn several_taxa_need_a_choice() {
    let gaf = gaf_row("P1", "A", "", "taxon:9606") + &gaf_row("P2", "A", "", "taxon:10090");
    let gene2go = "9606\t1\tGO:0000001\tIEA\t-\tx y\t-\tProcess\n10090\t2\tGO:0000001\tIEA\t-\tx y\t-\tProcess\n";
    for (table, expected) in [(gaf.as_str(), "P2=GO:0000001"), (gene2go, "2=GO:0000001")] {
        let of_taxon =
            |taxon| load(None, input("rows", table), AnnotationOptions { taxon, ..AnnotationOptions::default() });
        assert_refused(of_taxon(None), &["line 2", "--taxon", "10090"]);
        assert_refused(of_taxon(Some(7)), &["taxon 7"]);
        assert_eq!(pairs(&of_taxon(Some(10_090)).unwrap()), expected);
    }
}

#[test]
fn gmt_keeps_odd_genes_and_refuses_two_sets_of_one_name() {
    let gmt = |text| load(None, input("sets.GMT", text), AnnotationOptions::default());
    assert_eq!(pairs(&gmt("s\t\tADE5,7\tNA\ns\t\tNA\tADE5,7\nt\t\tARG5,6\n").unwrap()), "ADE5,7=s ARG5,6=t NA=s");
    assert_refused(gmt("s\t\ta\nt\t\ta\ns\t\tb\n"), &["line 3", "duplicate", "line 1"]);
}

#[test]
fn aliases_come_from_two_columns_or_gene_info() {
    let with_aliases = |aliases| {
        let files = CatalogFiles::new(None, input("annotations", "AGA\tGO:0000001\nDl\tGO:0000001\n"));
        load_catalog(files.into(), vec![input("aliases", aliases)], &Filter::default())
    };
    let catalog = with_aliases("probe_1\tAGA\ndl\tprobe_2\n").unwrap();
    assert_eq!(["probe_1", "probe_2"].map(|id| catalog.find_gene(id)), [Some(0), Some(1)]);

    let gene_info = "#tax_id\tGeneID\tSymbol\n9606\t175\tAGA\t-\tAGU|GA\tMIM:613228|Ensembl:ENSG00000038002\t4\t-\t-\t-\n9606\t7\tGA\t-\t-\t-\t4\t-\t-\t-\n9606\t8\tdl\t-\t-\t-\t4\t-\t-\t-\n";
    let catalog = with_aliases(gene_info).unwrap();
    assert_eq!(
        ["175", "AGU", "ENSG00000038002.9", "613228", "GA", "8"].map(|id| catalog.find_gene(id)),
        [Some(0), Some(0), Some(0), None, None, None]
    );
    assert_refused(with_aliases("x\ty\n"), &["aliases", "no row names a gene"]);
}
