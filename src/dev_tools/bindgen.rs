//! Writes the script that binds each WebAssembly binary to the browser, for `./dev`.
//!
//! This is wasm-bindgen as a library, which compiles in a fraction of its command's time.

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;
use wasm_bindgen_cli_support::Bindgen;

#[derive(Parser)]
struct Arguments {
    /// A release keeps the names of its functions, by which the packager cuts the starters.
    profile: String,
    out_folder: PathBuf,
    binaries: Vec<PathBuf>,
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    for binary in &arguments.binaries {
        Bindgen::new()
            .input_path(binary)
            .no_modules(true)?
            .typescript(false)
            .remove_name_section(arguments.profile != "release")
            .omit_default_module_path(false)
            .generate(&arguments.out_folder)?;
    }
    Ok(())
}
