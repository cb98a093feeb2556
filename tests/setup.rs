//! `./dev` on a machine that has only what a test puts there, and what the workflows rely on.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;

fn checkout(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// An empty home with a copy of `dev`, and a PATH with only the shell's own tools.
struct Machine(tempfile::TempDir);

impl Machine {
    fn new() -> Self {
        let machine = Self(tempfile::tempdir().unwrap());
        for folder in ["bin", "tests/fuzz"] {
            fs::create_dir_all(machine.path(folder)).unwrap();
        }
        for file in ["dev", "Cargo.toml", "Cargo.lock", "index.html"] {
            fs::copy(checkout(file), machine.path(file)).unwrap();
        }
        let folders = Vec::from_iter(std::env::split_paths(&std::env::var_os("PATH").unwrap()));
        for tool in [
            "bash", "cat", "cp", "dirname", "mkdir", "mv", "rm", "sed", "sort",
        ] {
            let found = folders
                .iter()
                .map(|folder| folder.join(tool))
                .find(|it| it.is_file());
            symlink(found.unwrap(), machine.path("bin").join(tool)).unwrap();
        }
        machine
    }

    /// With a fresh rustup of this version, which lacks the wasm32 target until it is added.
    fn with_rustup(version: &str) -> Self {
        let machine = Self::new();
        let rustc =
            format!("if [ $1 = --version ]; then echo rustc {version}; else echo ~/wasm32; fi");
        machine.add_program(".cargo/bin/rustc", &rustc);
        machine.add_program(".cargo/bin/rustup", "[ $1 != target ] || mkdir ~/wasm32");
        machine.add_program(".cargo/bin/cargo", "echo cargo $*");
        machine.add_program("bin/cc", "");
        machine.add_program("target/quick/examples/bindgen", "mkdir -p $2");
        machine.add_program("target/quick/examples/packager", "");
        machine
    }

    fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    fn add_program(&self, path: &str, script: &str) {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, format!("#!/bin/sh\n{script}\n")).unwrap();
        fs::set_permissions(path, fs::Permissions::from_mode(0o755)).unwrap();
    }

    /// Whether it succeeded, and all that it printed.
    fn dev(&self, arguments: &str) -> (bool, String) {
        let mut command = Command::new(self.path("bin/bash"));
        command.arg(self.path("dev")).args(arguments.split(' '));
        command
            .env_clear()
            .env("HOME", self.0.path())
            .env("PATH", self.path("bin"));
        let output = command.output().unwrap();
        (
            output.status.success(),
            String::from_utf8([output.stdout, output.stderr].concat()).unwrap(),
        )
    }
}

/// One test, since a program cannot be run while another thread's child still has it open for writing.
#[test]
fn rustup_is_enough_and_what_is_missing_is_named() {
    for machine in [Machine::new(), Machine::with_rustup("1.91.0")] {
        let (succeeded, said) = machine.dev("start");
        assert!(
            !succeeded && said.contains("https://rustup.rs") && !said.contains("conda"),
            "{said}"
        );
    }

    let machine = Machine::with_rustup("1.92.0");
    let (succeeded, said) = machine.dev("build --quick");
    assert!(
        succeeded && machine.path("dist/index.html").exists(),
        "{said}"
    );
    let mut cargo_runs = said
        .lines()
        .filter(|line| line.starts_with("cargo "))
        .peekable();
    assert!(cargo_runs.peek().is_some());
    assert!(
        cargo_runs.all(|run| run.starts_with("cargo build") && run.contains("--profile quick")),
        "{said}"
    );

    let (succeeded, said) = machine.dev("test");
    assert!(
        !succeeded && said.contains("Debian: chromium chromium-driver"),
        "{said}"
    );

    for browser in ["chromedriver", "firefox", "geckodriver"] {
        machine.add_program(&format!("bin/{browser}"), "");
    }
    let (succeeded, said) = machine.dev("test");
    assert!(
        succeeded && said.contains("cargo test") && said.contains("NOT RUN: actionlint"),
        "{said}"
    );
}

#[test]
fn workflows_need_no_conda_and_no_lint_holds_up_a_deployment() {
    for name in ["pages.yml", "release.yml"] {
        let workflow = fs::read_to_string(checkout(".github/workflows").join(name)).unwrap();
        assert!(
            !workflow.contains("conda") && workflow.contains("RUSTUP_TOOLCHAIN: 1."),
            "{name}"
        );
        for line in workflow.lines().map(str::trim) {
            assert!(
                !line.contains("./dev test") || line.contains("--no-lint"),
                "{line}"
            );
            assert!(
                !line.starts_with("needs:") || !line.contains("lint"),
                "{line}"
            );
            // Any text that is not empty counts as true there, even `false`.
            assert!(
                !line.contains("vars.PUBLISH_ONLY") || line.contains("= 'true'"),
                "{line}"
            );
        }
    }
}
