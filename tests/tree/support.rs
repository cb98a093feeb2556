//! Makes trees in each way that a user can.

use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use refsift::model::Listing;
use refsift::tree::{
    ArchiveLoader, FolderFacts, FolderLoader, LoadError, Manifest, Search, Tree, publish,
    read_folder,
};

pub type Files<'a> = &'a [(&'a str, &'a [u8])];

pub fn project_path(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

pub fn sample() -> Tree {
    open(std::fs::read(project_path("seeds/ferry.tar.gz")).unwrap()).unwrap()
}

pub fn open(archive: Vec<u8>) -> Result<Tree, LoadError> {
    let mut loader = ArchiveLoader::new(Box::new(Cursor::new(archive)))?;
    loop {
        if let Some(tree) = loader.step()? {
            return Ok(tree);
        }
    }
}

pub fn dropped(files: Files) -> Tree {
    dropped_as(FolderFacts::default(), files)
}

/// As the page does it, with the reads finishing in reverse.
pub fn dropped_as(facts: FolderFacts, files: Files) -> Tree {
    let sizes = (files.iter()).map(|(path, bytes)| (path.to_string(), bytes.len() as u64));
    let mut loader = FolderLoader::new(sizes);
    loader.learn(facts);
    for index in loader.ignore_files() {
        loader.add_ignore_file(index, files[index].1);
    }
    for index in loader.wanted().unwrap().into_iter().rev() {
        loader.add(index, files[index].1.to_vec()).unwrap();
    }
    assert_eq!(loader.progress().done, loader.progress().total);
    loader.finish()
}

pub fn written(files: Files) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (path, bytes) in files {
        let place = folder.path().join(path);
        std::fs::create_dir_all(place.parent().unwrap()).unwrap();
        std::fs::write(place, bytes).unwrap();
    }
    folder
}

pub fn from_disk(folder: &Path) -> Tree {
    read_folder(folder).unwrap()
}

pub fn header(kind: tar::EntryType, size: u64) -> tar::Header {
    let mut header = tar::Header::new_gnu();
    header.set_entry_type(kind);
    header.set_size(size);
    header
}

pub fn tar_builder(files: Files) -> tar::Builder<Vec<u8>> {
    let mut builder = tar::Builder::new(Vec::new());
    for &(path, bytes) in files {
        let mut header = header(tar::EntryType::Regular, bytes.len() as u64);
        builder.append_data(&mut header, path, bytes).unwrap();
    }
    builder
}

pub fn tar(files: Files) -> Vec<u8> {
    tar_builder(files).into_inner().unwrap()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn xz(bytes: &[u8]) -> Vec<u8> {
    let options = lzma_rust2::XzOptions::with_preset(0);
    let mut encoder = lzma_rust2::XzWriter::new(Vec::new(), options).unwrap();
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn bzip2(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::best());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn zstd(bytes: &[u8]) -> Vec<u8> {
    ruzstd::encoding::compress_to_vec(bytes, ruzstd::encoding::CompressionLevel::Fastest)
}

pub fn zip_writer(files: Files) -> zip::ZipWriter<Cursor<Vec<u8>>> {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let methods = [
        zip::CompressionMethod::Deflated,
        zip::CompressionMethod::Stored,
    ];
    for (&(path, bytes), &method) in files.iter().zip(methods.iter().cycle()) {
        let options = zip::write::SimpleFileOptions::default().compression_method(method);
        writer.start_file(path, options).unwrap();
        writer.write_all(bytes).unwrap();
    }
    writer
}

pub fn zip(files: Files) -> Vec<u8> {
    zip_writer(files).finish().unwrap().into_inner()
}

pub fn archives(files: Files) -> [Vec<u8>; 6] {
    let tar = tar(files);
    [
        gzip(&tar),
        xz(&tar),
        bzip2(&tar),
        zstd(&tar),
        tar,
        zip(files),
    ]
}

/// Its files, and then what was skipped.
pub fn describe(tree: &Tree) -> String {
    let kept = tree.file_ids().map(|file| tree.path(file).to_owned());
    let skipped = (tree.skipped().iter()).map(|it| format!("-{} ({})", it.path, it.reason.word()));
    kept.chain(skipped).collect::<Vec<_>>().join(", ")
}

pub fn contents(tree: &Tree) -> Vec<(&str, &str)> {
    (tree
        .file_ids()
        .map(|file| (tree.path(file), tree.text(file))))
    .collect()
}

pub fn tree_of(files: &[(&str, &str)]) -> Tree {
    let files: Vec<_> = files
        .iter()
        .map(|&(path, text)| (path, text.as_bytes()))
        .collect();
    dropped(&files)
}

pub fn search(tree: &mut Tree, query: &str) -> Listing {
    let mut search = Search::new(query).unwrap();
    let mut listing = search.listing();
    while !search.step(tree, &mut listing).unwrap() {
        assert_eq!(listing.hits.labelled_rows(), listing.rows.len());
    }
    listing
}

/// The same tree as a reader elsewhere would have it: its catalog and its globals, through bytes.
pub fn without_texts(tree: &mut Tree) -> Tree {
    let catalog = postcard::to_stdvec(tree.catalog()).unwrap();
    let globals = postcard::to_stdvec(tree.globals().unwrap()).unwrap();
    Tree::without_texts(
        postcard::from_bytes(&catalog).unwrap(),
        postcard::from_bytes(&globals).unwrap(),
    )
    .unwrap()
}

/// Gives `remote` the texts that it waits for, and says which they were.
pub fn supply_awaited(remote: &mut Tree, whole: &Tree) -> Vec<String> {
    let awaited = remote.take_awaited();
    for &file in &awaited {
        remote.supply(file, whole.text(file).to_owned()).unwrap();
    }
    awaited
        .into_iter()
        .map(|file| whole.path(file).to_owned())
        .collect()
}

pub fn published(tree: &mut Tree) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    publish(tree, folder.path(), &|_, _| {}).unwrap();
    folder
}

pub fn open_published(folder: &Path) -> Tree {
    Tree::published(&Manifest::read(folder).unwrap().root.read(folder).unwrap()).unwrap()
}

/// Everything about every row.
pub fn dump(listing: &Listing) -> Vec<String> {
    let describe = |row| {
        let hits: Vec<_> = listing.hits.of(row).collect();
        format!("{:?} {hits:?}", listing.rows.get(row))
    };
    listing.rows.ids().map(describe).collect()
}
