//! One file for each language: its file names, keywords, traits and rules of its own.

mod assembly;
mod c;
mod c_sharp;
mod cpp;
mod go;
mod java;
mod javascript;
mod kconfig;
mod language;
mod plain;
mod python;
mod rust;
mod spec;

pub use language::Language;
