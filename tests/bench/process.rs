//! Times a native command, and reads the memory of processes.

use std::fs;
use std::io::Read;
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

/// The most that a command had resident, in bytes. It is read between parts of the output, while
/// the command still runs.
pub fn peak_memory(command: &mut Command) -> f64 {
    let mut child = command
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let (mut output, mut part, mut peak) = (child.stdout.take().unwrap(), vec![0; 1 << 16], 0);
    while output.read(&mut part).unwrap() > 0 {
        peak = status(child.id(), "VmHWM:").unwrap_or(peak);
    }
    assert!(child.wait().unwrap().success(), "{command:?} failed");
    f64::from(peak) * 1024.0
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
