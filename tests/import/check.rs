//! What the import tests share.

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use flate2::write::GzEncoder;
use refsift::import::{self, Format, ImportError, Options};
use refsift::model::{Listing, Role};

pub fn read_as(format: Option<Format>, input: impl AsRef<[u8]>) -> Result<Listing, ImportError> {
    let input = input.as_ref().to_vec();
    let size_hint = Some(input.len() as u64);
    import::read(Box::new(Cursor::new(input)), Options { format, size_hint })
}

#[track_caller]
pub fn read(input: impl AsRef<[u8]>) -> Listing {
    read_as(None, input).unwrap()
}

/// A line for each row, as `path|line|role|scope|tag|text` less its empty fields, then `?` and
/// the number of each skipped line.
pub fn render(listing: &Listing) -> Vec<String> {
    let rows = listing.rows.ids().map(|id| {
        let row = listing.rows.get(id);
        let line = row.line.map(|line| line.to_string());
        let role = (row.role == Role::Context).then_some("context");
        let scope = row.scope.map(|name| format!("{name}()"));
        let fields = [
            row.path,
            line.as_deref(),
            role,
            scope.as_deref(),
            row.tag,
            Some(row.text),
        ];
        fields.into_iter().flatten().collect::<Vec<_>>().join("|")
    });
    let skipped = listing.provenance.skipped.iter();
    rows.chain(skipped.map(|line| format!("?{}", line.number)))
        .collect()
}

#[track_caller]
pub fn check(input: impl AsRef<[u8]>, format: Format, expected: &[&str]) {
    let listing = read(input);
    assert_eq!(render(&listing), expected);
    assert_eq!(listing.provenance.format, format.title());
}

pub fn marked(listing: &Listing) -> Vec<&str> {
    let spans = listing.provenance.marked.iter();
    spans
        .map(|(row, span)| &listing.rows.text(*row)[span.start as usize..span.end as usize])
        .collect()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut packer = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

fn files(folder: &str) -> Vec<PathBuf> {
    let entries = std::fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    paths
}

pub struct Sample {
    pub name: String,
    pub bytes: Vec<u8>,
    pub expected: String,
}

pub fn samples() -> Vec<Sample> {
    let sample = |path: PathBuf| {
        let input = Path::new(path.to_str()?.strip_suffix(".expected.tsv")?);
        Some(Sample {
            name: input.file_name()?.to_str()?.to_owned(),
            bytes: std::fs::read(input).unwrap(),
            expected: std::fs::read_to_string(&path).unwrap(),
        })
    };
    files("tests/fixtures/formats")
        .into_iter()
        .filter_map(sample)
        .collect()
}

pub fn sample(name: &str) -> Vec<u8> {
    samples()
        .into_iter()
        .find(|sample| sample.name == name)
        .unwrap()
        .bytes
}

pub fn seed(prefix: &str) -> Vec<u8> {
    let is_named = |path: &PathBuf| {
        path.file_name()
            .unwrap()
            .to_string_lossy()
            .starts_with(prefix)
    };
    std::fs::read(files("seeds").into_iter().find(is_named).unwrap()).unwrap()
}
