use std::io::{Cursor, Write};
use std::sync::{Arc, LazyLock};

use bayora_core::{Catalog, Strings};
use bayora_io::{Direction, Input, ListFile, ListOptions, Result, read_universe};

use crate::{assert_refused, input};

pub(crate) static HUMAN: LazyLock<Arc<Catalog>> = LazyLock::new(|| bayora_io::builtin().unwrap());

/// Each list as `name:ids`, and then ` of ` the universe if there is one.
pub(crate) fn read(input: Input, options: &ListOptions) -> Result<String> {
    let (file, joined) =
        (ListFile::read(input, options, &HUMAN)?, |ids: &Strings| ids.iter().collect::<Vec<_>>().join(" "));
    let lists = file
        .lists
        .map(|list| list.map(|list| list.name.map(|name| name + ":").unwrap_or_default() + &joined(&list.ids)));
    Ok(lists.collect::<Result<Vec<_>>>()?.join("; ")
        + &file.universe.map(|ids| format!(" of {}", joined(&ids))).unwrap_or_default())
}

fn by_default(text: &str) -> Result<String> {
    read(input("list", text), &ListOptions::default())
}

#[test]
fn plain_lists_are_read_however_they_were_typed() {
    for list in [
        "TP53\nCDK1\nXYZ9\nPLK1",
        "  TP53 \r\n\r\n\tCDK1\r\nXYZ9\r\nPLK1\r\n",
        "TP53\rCDK1\rXYZ9\rPLK1\r",
        "TP53,CDK1, XYZ9;PLK1",
        "TP53 CDK1 XYZ9 PLK1\n",
        "TP53\tCDK1\tXYZ9\tPLK1\n",
        "TP53, CDK1, XYZ9,\nPLK1\n",
        "TP53 CDK1\nXYZ9 PLK1\n",
        "'TP53', 'CDK1', 'XYZ9', 'PLK1'",
        "Gene Symbol\nTP53\nCDK1\nXYZ9\nPLK1\n",
        "x\nTP53\nCDK1\nXYZ9\nPLK1\n",
        "Hits\nTP53\nCDK1\nXYZ9\nPLK1\n",
        "Targets of TP53 in liver, 2024\n\ngene\nTP53\nCDK1\nXYZ9\nPLK1\n",
        "# made by hand\nTP53\nCDK1\nNA\nXYZ9\nPLK1\n",
        "\"\",\"x\"\n\"1\",\"TP53\"\n\"2\",\"CDK1\"\n\"3\",\"XYZ9\"\n\"4\",\"PLK1\"\n",
        "TP53\t1.5\nCDK1\t-2\nXYZ9\t3\nPLK1\t0.1\n",
        "1,TP53\n2,CDK1\n3,XYZ9\n4,PLK1\n",
        "TP53,7157\nCDK1,983\nXYZ9,\nPLK1,5347\n",
        "count;symbol\n12;TP53\n983;CDK1\n7;XYZ9\n9;PLK1\n",
    ] {
        assert_eq!(
            by_default(list).unwrap_or_else(|error| panic!("{list:?}: {error}")),
            "TP53 CDK1 XYZ9 PLK1",
            "{list:?}"
        );
    }
    assert_eq!(by_default("7157\n983\n").unwrap(), "7157 983");
    assert_eq!(by_default("gene1\ngene2\n18S RRNA\ngene3\n").unwrap(), "gene1 gene2 18S RRNA gene3");
}

#[test]
fn result_tables_give_a_study_and_a_universe() {
    for (tool, table) in [
        (
            "DESeq2",
            "\"\",\"baseMean\",\"log2FoldChange\",\"pvalue\",\"padj\"\n\"TP53\",9,2,0.001,0.01\n\"CDK1\",9,-3,1e-9,1e-7\n\"ALB\",9,1,0.01,0.05\n\"INS\",0,0,0.5,NA\n\"PLK1\",9,0,0.8,0.9\n",
        ),
        (
            "edgeR",
            "logFC\tlogCPM\tPValue\tFDR\nTP53\t2\t5\t0.001\t0.01\nCDK1\t-3\t5\t0\t0\nALB\t1\t5\t0.01\t0.05\nPLK1\t0\t5\t1\t1\n",
        ),
        (
            "edgeR through Excel",
            "logFC\tPValue\tFDR\t\nTP53\t2\t0.001\t0.01\nCDK1\t-3\t0\t<1e-300\nALB\t1\t0.01\t0.05\nPLK1\t0\t1\t1\n",
        ),
        (
            "limma",
            "logFC t P.Value adj.P.Val B\nTP53 2 5 0.001 0.01 1\nCDK1 -3 -9 0 0 1\nALB 1 2 0.01 0.05 1\nPLK1 0 0 0.8 0.9 1\n",
        ),
        (
            "pandas",
            ",names,logfoldchanges,pvals_adj\n983,TP53,2,0.01\n12,CDK1,-3,0\n9,ALB,1,0.05\n7157,PLK1,0,0.9\n1,INS,0,nan\n",
        ),
    ] {
        let with = |options| read(input(tool, table), &options).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(with(ListOptions::default()), "TP53 CDK1 of TP53 CDK1 ALB PLK1", "{tool}");
        assert!(with(ListOptions { direction: Direction::Down, ..Default::default() }).starts_with("CDK1 of"));
        assert!(
            with(ListOptions { threshold: Some(0.1), direction: Direction::Up, ..Default::default() })
                .starts_with("TP53 ALB of")
        );
        assert!(with(ListOptions { min_log_fold_change: Some(2.5), ..Default::default() }).starts_with("CDK1 of"));
        assert!(read_universe(input(tool, table), None, &HUMAN).unwrap().0.iter().eq(["TP53", "CDK1", "ALB", "PLK1"]));
    }
    assert_eq!(by_default(",padj\n7157,0.01\n983,0.9\n").unwrap(), "7157 of 7157 983");
}

#[test]
fn markers_and_groups_are_separate_lists_with_no_universe() {
    let seurat = "p_val,avg_log2FC,pct.1,p_val_adj,cluster,gene\nCD3E,0,1,1,0,0,CD3E\nCCL5,0,1,1,0,0,CCL5\nCCL5.1,0,1,1,0,1,CCL5\nALB,0,1,1,1,1,ALB\n";
    assert_eq!(by_default(seurat).unwrap(), "0:CD3E CCL5; 1:CCL5");
    assert_eq!(by_default("gene,padj\nTP53,0.01\nCDK1,0.08\n").unwrap(), "TP53");
    let by_tissue = ListOptions { group_column: Some("tissue".into()), ..Default::default() };
    assert_eq!(
        read(input("list", "tissue,gene\nliver,ALB\nblood,HBB\nliver,APOB\n"), &by_tissue).unwrap(),
        "liver:ALB APOB; blood:HBB"
    );
    assert_eq!(
        read(input("lists.gmt", "a\t\tTP53\tALB\nb\tx\tHBB\n"), &ListOptions::default()).unwrap(),
        "a:TP53 ALB; b:HBB"
    );
}

#[test]
fn what_is_ambiguous_or_damaged_is_refused_with_its_cause() {
    assert_refused(by_default("baseMean,padj\n7157,0.01\n983,0.9\n"), &["gene ids"]);
    assert_refused(by_default(",baseMean,padj\n1,5.5,0.01\n2,6.5,0.9\n"), &["gene ids"]);
    assert_refused(by_default("gene,pvalue\nTP53,0.01\n"), &["--p-column"]);
    assert_refused(by_default("gene,padj_a,padj_b\nTP53,0.01,0.5\n"), &["padj_a", "padj_b"]);
    assert_refused(by_default("gene,padj\nTP53,0.01\nALB,low\n"), &["line 3", "low"]);
    assert_refused(by_default("gene,padj\nTP53,0.01\nALB,7\n"), &["line 3", "not a p-value"]);
    assert_refused(
        by_default("gene,note,padj\nTP53,a,0.01\nINS,a,0.9\nHBB,a,0.9\nALB,a,b,0.01\n"),
        &["line 5", "4 cells"],
    );
    assert_refused(by_default("gene,padj\nTP53,0.5\n"), &["none with"]);
    assert_refused(by_default("gene,note\nTP53,\"open\nALB,x\n"), &["line 2", "quote"]);
    assert_refused(by_default("study_genes,bg_genes\nTP53,ALB\nCDK1,INS\n"), &["study_genes", "--gene-column"]);
    assert_refused(
        read(input("list", "TP53\n"), &ListOptions { direction: Direction::Up, ..Default::default() }),
        &["plain list"],
    );
}

/// A workbook whose sheets have this XML for their rows. Style 1 is a date.
pub(crate) fn workbook(sheets: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let mut add = |name: &str, content: String| {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    };
    let each = |part: &dyn Fn(usize, &str) -> String| {
        sheets.iter().enumerate().map(|(place, sheet)| part(place, sheet.0)).collect::<String>()
    };
    let relations = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    add(
        "_rels/.rels",
        format!(
            r#"<Relationships><Relationship Id="r" Type="{relations}/officeDocument" Target="xl/workbook.xml"/></Relationships>"#
        ),
    );
    add(
        "xl/workbook.xml",
        format!(
            r#"<workbook xmlns:r="{relations}"><sheets>{}</sheets></workbook>"#,
            each(&|place, name| format!(r#"<sheet name="{name}" r:id="r{place}"/>"#))
        ),
    );
    let targets = each(&|place, _| {
        format!(r#"<Relationship Id="r{place}" Type="{relations}/worksheet" Target="worksheets/{place}.xml"/>"#)
    });
    add("xl/_rels/workbook.xml.rels", format!("<Relationships>{targets}</Relationships>"));
    add("xl/styles.xml", r#"<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="16"/></cellXfs></styleSheet>"#.into());
    for (place, (_, rows)) in sheets.iter().enumerate() {
        add(&format!("xl/worksheets/{place}.xml"), format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"));
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn workbooks_keep_their_numbers_and_show_their_dates() {
    let text = |at: &str, text: &str| format!(r#"<c r="{at}" t="inlineStr"><is><t>{text}</t></is></c>"#);
    let rows = format!(
        r#"<row>{}</row><row>{}{}</row><row><c r="B4"><v>7157</v></c><c r="C4"><v>1E-9</v></c></row><row><c r="B5" s="1"><v>44446</v></c><c r="C5"><v>0.01</v></c></row><row>{}<c r="C6"><v>1</v></c></row>"#,
        text("A1", "Table S1"),
        text("B3", "gene"),
        text("C3", "FDR"),
        text("B6", "ALB"),
    );
    let from = |sheets: &[(&str, &str)], sheet| {
        read(Input::new("book.xlsx", &workbook(sheets)[..]).with_sheet(sheet), &ListOptions::default())
    };
    assert_eq!(from(&[("Empty", ""), ("Results", &rows)], None).unwrap(), "7157 2021-09-07 of 7157 2021-09-07 ALB");
    let two = [("Results", rows.as_str()), ("More", &format!("<row>{}</row>", text("A1", "HBB")))];
    assert_refused(from(&two, None), &["--sheet", "More"]);
    assert_eq!(from(&two, Some("more")).unwrap(), "HBB");
}
