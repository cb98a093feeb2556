//! The command line.

#[cfg(not(target_arch = "wasm32"))]
fn main() -> std::process::ExitCode {
    refsift::cli::run()
}

#[cfg(target_arch = "wasm32")]
fn main() {}
