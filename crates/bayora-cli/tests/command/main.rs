//! The `bayora` command, as a user runs it.

mod doors;
mod enrich;
mod pull;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

type Row = HashMap<String, String>;

/// An empty working folder, which is the data folder too.
struct Desk(tempfile::TempDir);

impl Desk {
    fn with(files: &[(&str, &str)]) -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, content)| std::fs::write(desk.path(name), content).unwrap());
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The words of `line` are the arguments.
    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_bayora"));
        command
            .args(line.split_whitespace())
            .current_dir(self.0.path())
            .env("BAYORA_DATA", self.0.path())
            .env("NO_PROXY", "*");
        command
    }

    #[track_caller]
    fn rows(&self, line: &str) -> Vec<Row> {
        let output = self.command(line).output().unwrap();
        assert!(output.status.success(), "{}", stderr(&output));
        rows(&String::from_utf8(output.stdout).unwrap())
    }

    /// What a command that must end with `status` says on standard error.
    #[track_caller]
    fn fails(&self, status: i32, line: &str) -> String {
        let output = self.command(line).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{}", stderr(&output));
        stderr(&output)
    }
}

fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}

fn rows(tsv: &str) -> Vec<Row> {
    let mut lines = tsv.lines().map(|line| line.split('\t').map(str::to_owned));
    let header = lines.next();
    lines.map(|cells| header.clone().unwrap().zip(cells).collect()).collect()
}

fn in_crate(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}
