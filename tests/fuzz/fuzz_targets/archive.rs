//! Any bytes give a sound tree or an error, and the tree can be analysed and searched.
#![no_main]

use std::io::Cursor;

use refsift::tree::{ArchiveLoader, LoadError, Search, Tree};

fn load(bytes: &[u8]) -> Result<Tree, LoadError> {
    let mut loader = ArchiveLoader::new(Box::new(Cursor::new(bytes.to_vec())))?;
    loop {
        assert!(loader.progress().done <= loader.progress().total);
        if let Some(tree) = loader.step()? {
            return Ok(tree);
        }
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(mut tree) = load(bytes) else { return };
    for file in tree.file_ids() {
        let path = tree.path(file);
        assert_eq!(tree.file(path), Some(file));
        assert!(path.split('/').all(|part| !matches!(part, "" | "." | "..")));
        assert!(!tree.text(file).contains('\0'));
    }
    let revision = tree.revision().unwrap_or_default();
    assert!(revision.bytes().all(|byte| byte.is_ascii_hexdigit()));

    let mut search = Search::new("refs:*").unwrap();
    let mut listing = search.listing();
    while let Ok(false) = search.step(&mut tree, &mut listing) {}
    assert_eq!(listing.hits.labelled_rows(), listing.rows.len());
});
