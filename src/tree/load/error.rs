//! Why a tree cannot be loaded, and the limits that it must keep to.

pub const MAX_TREE_BYTES: u64 = 2 << 30;
pub const MAX_TREE_FILES: usize = 500_000;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LoadError {
    #[error(
        "This is neither a folder nor a .tar, .tar.gz, .tar.xz, .tar.bz2, .tar.zst or .zip file. \
         If it is another kind of archive, unpack it and open the folder."
    )]
    NotAnArchive,
    #[error("This is {0}, which refsift does not read. Unpack it and open what it holds.")]
    OtherKind(&'static str),
    #[error(
        "This {0} file holds no tar. Unpack it and open what it holds; of listings, only gzipped ones open."
    )]
    NoTar(&'static str),
    #[error(
        "This is an office document or an e-book, not source code. If it holds a listing, paste that."
    )]
    Document,
    #[error("This archive is not read, since {0}. Unpack it and open the folder.")]
    Unsupported(String),
    #[error("This tree holds more than the limit of 2 GiB of text. Open a subfolder instead.")]
    TooMuchText,
    #[error("This tree holds more than the limit of 500,000 files. Open a subfolder instead.")]
    TooManyFiles,
    #[error("There is not enough memory for this tree. Open a subfolder instead.")]
    OutOfMemory,
    #[error(
        "This archive unpacks to hundreds of times its size, like a decompression bomb. \
         If you trust it, unpack it and open the folder or a subfolder."
    )]
    Bomb,
    #[error("This archive is truncated: it ends early, {place}. Download or create it again.")]
    Truncated { place: String },
    #[error("This archive cannot be read {place}: {cause}. Download or create it again.")]
    Damaged { place: String, cause: String },
    #[error("{0}")]
    Unreadable(String),
}
