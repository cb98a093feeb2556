//! Times a native command, and weighs the browser's processes.

use std::fs;
use std::process::{Command, Stdio};
use std::time::Instant;

pub struct Run {
    /// From the start of the process until it has ended and its output has been read.
    pub milliseconds: f64,
    pub output: String,
}

impl Run {
    pub fn lines(&self) -> usize {
        self.output.lines().count()
    }
}

#[track_caller]
pub fn run(command: &mut Command) -> Run {
    let start = Instant::now();
    let output = command.stderr(Stdio::piped()).output();
    let milliseconds = start.elapsed().as_secs_f64() * 1000.0;
    let output = output.unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?} failed: {errors}");
    Run {
        milliseconds,
        output: String::from_utf8_lossy(&output.stdout).into_owned(),
    }
}

/// In bytes.
#[derive(Clone, Copy, Default)]
pub struct Memory {
    pub resident: f64,
    pub peak: f64,
}

impl Memory {
    /// Of the Chromium renderers that this program started. One holds the page and its worker.
    pub fn of_renderers() -> Self {
        let mut memory = Self::default();
        for entry in fs::read_dir("/proc").unwrap().flatten() {
            let Ok(id) = entry.file_name().to_string_lossy().parse() else {
                continue;
            };
            let is_renderer = || {
                fs::read_to_string(entry.path().join("cmdline"))
                    .is_ok_and(|line| line.contains("--type=renderer"))
            };
            let mut ancestors = std::iter::successors(Some(id), |&id| status(id, "PPid:"));
            if ancestors.any(|id| id == std::process::id()) && is_renderer() {
                let bytes = |field| f64::from(status(id, field).unwrap_or(0)) * 1024.0;
                memory.resident += bytes("VmRSS:");
                memory.peak += bytes("VmHWM:");
            }
        }
        memory
    }

    /// How far the renderers have grown since `self` was taken.
    pub fn growth(self) -> Self {
        let now = Self::of_renderers();
        Self {
            resident: now.resident - self.resident,
            peak: now.peak - self.resident,
        }
    }
}

fn status(id: u32, field: &str) -> Option<u32> {
    let status = fs::read_to_string(format!("/proc/{id}/status")).ok()?;
    let value = status.lines().find_map(|line| line.strip_prefix(field))?;
    value.split_whitespace().next()?.parse().ok()
}
