use std::path::Path;

use bayora_io::Folder;

use crate::pairs;

/// Every later release must open this folder as it is.
#[test]
fn a_folder_of_format_1_opens() {
    let entry =
        Folder::at(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/format-1")).find("TOY@2026-01-01").unwrap();
    assert_eq!(entry.verify().unwrap().unwrap().files.len(), 2);
    assert_eq!(pairs(&entry.open("toy").unwrap()), "P1=GO:0000002");
}

#[test]
fn names_cannot_leave_the_folder() {
    let home = tempfile::tempdir().unwrap();
    let folder = Folder::at(home.path());
    assert!(folder.stage("../x").is_err() && folder.find("../x").is_err());
    assert!(folder.stage("x").unwrap().publish("../../y", Default::default()).is_err());
    assert_eq!(home.path().join("catalogs").read_dir().unwrap().count(), 0);
}
