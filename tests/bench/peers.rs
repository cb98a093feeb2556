//! ripgrep, cscope and GNU Global on one folder, with their indexes kept outside it.

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use crate::process::{Run, run};
use crate::setup::{Setup, rg};

pub struct Peers {
    pub folder: PathBuf,
    index: PathBuf,
}

impl Peers {
    pub fn new(setup: &Setup, folder: PathBuf) -> Self {
        let index = setup.scratch("index");
        Self { folder, index }
    }

    fn run(&self, command: &mut Command) -> Run {
        run(command.current_dir(&self.folder))
    }

    /// Starts from no index.
    pub fn build_global(&self) -> Run {
        let index = self.index.join("global");
        let _ = fs::remove_dir_all(&index);
        fs::create_dir_all(&index).unwrap();
        self.run(Command::new("gtags").arg(index))
    }

    pub fn build_cscope(&self) -> Run {
        fs::create_dir_all(&self.index).unwrap();
        self.cscope(&["-bkquR"])
    }

    fn cscope(&self, arguments: &[&str]) -> Run {
        let mut cscope = Command::new("cscope");
        self.run(
            cscope
                .arg("-f")
                .arg(self.index.join("cscope.out"))
                .args(arguments),
        )
    }

    pub fn ask_cscope(&self, name: &str) -> Run {
        self.cscope(&["-dq", "-L", "-0", name])
    }

    pub fn ask_global(&self, name: &str) -> Run {
        self.run(
            Command::new("global")
                .args(["-rs", "--result=grep", name])
                .env("GTAGSROOT", &self.folder)
                .env("GTAGSDBPATH", self.index.join("global")),
        )
    }

    pub fn ask_rg(&self, name: &str) -> Run {
        self.run(&mut rg(&["-nw", name, "."]))
    }
}

/// The path and number of each line, from grep's layout or from cscope's.
pub fn places(answer: &Run) -> HashSet<(&str, &str)> {
    let lines = answer.output.lines();
    lines
        .filter_map(|line| {
            let line = line.trim_start_matches("./");
            let (path, rest) = line.split_once([':', ' '])?;
            let mut fields = rest.split([':', ' ']);
            Some((path, fields.find(|field| field.parse::<u32>().is_ok())?))
        })
        .collect()
}
