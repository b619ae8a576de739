//! `src/generated` is what the proto files give. `BAYORA_REGENERATE=1 cargo test` rewrites it.

use std::fs;
use std::path::Path;

#[test]
fn the_generated_code_has_not_drifted() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let (fresh, committed) = (tempfile::tempdir().unwrap(), root.join("src/generated"));
    let mut compiler = protox::Compiler::new([root.join("../../proto")]).unwrap();
    compiler.include_source_info(true).include_imports(true).open_file("bayora/v1/service.proto").unwrap();
    fs::write(fresh.path().join("descriptors.bin"), compiler.encode_file_descriptor_set()).unwrap();
    tonic_prost_build::configure().out_dir(fresh.path()).compile_fds(compiler.file_descriptor_set()).unwrap();

    for name in ["bayora.v1.rs", "descriptors.bin"] {
        let content = fs::read(fresh.path().join(name)).unwrap();
        if std::env::var_os("BAYORA_REGENERATE").is_some() {
            fs::write(committed.join(name), &content).unwrap();
        }
        assert!(fs::read(committed.join(name)).unwrap() == content, "run the tests with BAYORA_REGENERATE=1");
    }
}
