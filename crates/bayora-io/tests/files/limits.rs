use std::io::{Read, repeat};

use bayora_io::{AnnotationOptions, Input, ListOptions};

use crate::lists::{read, workbook};
use crate::saving::gzip;
use crate::{assert_refused, load};

#[test]
fn a_cut_off_gzip_is_an_error() {
    let packed = gzip((0..5000).map(|gene| format!("g{gene}\tGO:0000001\n")).collect::<String>().as_bytes());
    for length in [packed.len() / 2, packed.len() - 4] {
        assert_refused(
            load(None, Input::new("cut.gz", &packed[..length]), AnnotationOptions::default()),
            &["cut.gz", "cut short"],
        );
    }
}

#[test]
fn endless_input_is_refused() {
    let list = |input| read(input, &ListOptions::default());
    assert_refused(list(Input::new("line", b"TP53\n".chain(repeat(b'A')))), &["line 2", "32 MiB in one line"]);
    assert_refused(
        list(Input::new("cells", b"a\tb\n".chain(repeat(b'\t').take(3_000_000)))),
        &["line 2", "cells in one row"],
    );
    assert_refused(list(Input::new("lines", repeat(b'\n')).limited_to(1 << 20)), &["1 MiB unpacked"]);
}

#[test]
fn a_workbook_cannot_unpack_without_bound() {
    for rows in
        [" ".repeat(40 << 20), (1..3000).map(|row| format!(r#"<row><c r="XFD{row}"><v>1</v></c></row>"#)).collect()]
    {
        let packed = workbook(&[("Sheet", &rows)]);
        assert_refused(read(Input::new("bomb.xlsx", &packed[..]), &ListOptions::default()), &["times its packed size"]);
    }
}
