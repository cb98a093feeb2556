//! What every section needs: the builds under test, the inputs, and a record of the answers.

use std::cell::RefCell;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::process::run;
use crate::support::{Server, checkout, dist};

pub const NET: &str = "linux/drivers/net";

pub struct Setup {
    pub repeats: usize,
    pub server: Server,
    pub dist: PathBuf,
    corpus: PathBuf,
    command_line: PathBuf,
    /// For generated inputs and the peers' indexes, which stay out of the source tree.
    scratch: TempDir,
    disagreements: RefCell<Vec<String>>,
}

impl Setup {
    pub fn new(repeats: usize) -> Self {
        let chosen = |name| env::var_os(name).map(|path| std::path::absolute(path).unwrap());
        let dist = chosen("REFSIFT_DIST").unwrap_or_else(dist);
        let corpus = run(&mut Command::new(checkout("tests/corpus"))).output;
        let corpus = PathBuf::from(corpus.trim());
        let target = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap();
        Self {
            repeats,
            server: Server::start(&dist),
            dist,
            command_line: chosen("REFSIFT_CLI").unwrap_or(target.join("release/refsift")),
            scratch: TempDir::new_in(corpus.parent().unwrap()).unwrap(),
            corpus,
            disagreements: RefCell::default(),
        }
    }

    pub fn input(&self, name: &str) -> PathBuf {
        self.corpus.join(name)
    }

    pub fn scratch(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    pub fn refsift(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(&self.command_line);
        command.args(arguments);
        command
    }

    /// A wrong answer fails the run, once all the tables are printed.
    pub fn check(&self, agrees: bool, answers: String) {
        let mut disagreements = self.disagreements.borrow_mut();
        if !agrees && !disagreements.contains(&answers) {
            disagreements.push(answers);
        }
    }

    pub fn check_count(&self, what: &str, ours: usize, expected: usize) {
        self.check(
            ours == expected,
            format!("{what}: {ours} lines, not {expected}"),
        );
    }

    pub fn disagreements(&self) -> Vec<String> {
        self.disagreements.take()
    }
}

pub fn size(file: &Path) -> f64 {
    file.metadata().unwrap().len() as f64
}

pub fn files_in(folder: &Path) -> Vec<PathBuf> {
    let walk = ignore::WalkBuilder::new(folder)
        .standard_filters(false)
        .build();
    let entries = walk.map(Result::unwrap);
    let files = entries.filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
    files.map(ignore::DirEntry::into_path).collect()
}

pub fn rg(arguments: &[&str]) -> Command {
    let mut command = Command::new("rg");
    command.arg("--no-config").args(arguments);
    command
}
