//! `refsift publish`: adds a tree, a listing or a review file to a built site.

use std::fs::{self, File, TryLockError};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use clap::Args;

use super::input::InputArgs;
use super::marks::Check;
use super::messages::{Result, tell};
use super::trees::{open_tree, tree_name};
use crate::document::Content;
use crate::site_list::{EntryKind, LIST_FILE, SiteEntry, SiteList, TREES_FOLDER, check_name};
use crate::tree::{self, Progress, Stage, Tree, read_folder, replace_file};
use crate::wording::{counted, in_bytes};

const HELP: &str = "\
Anyone who can open the site can download all that is published to it.

Examples:
  refsift publish linux site --name linux-6.1
  refsift publish audit.json site
  refsift search refs:sk_err site/trees/linux-6.1";

#[derive(Args)]
#[command(after_help = HELP)]
pub struct PublishArgs {
    /// A folder or an archive, or else a listing or a review file
    tree: PathBuf,
    /// A built site, such as refsift-site.zip unpacked
    site: PathBuf,
    /// What the site calls it. Whatever has that name already is replaced [default: the name of TREE]
    #[arg(long)]
    name: Option<String>,
}

pub fn publish(
    PublishArgs {
        tree: path,
        site,
        name,
    }: &PublishArgs,
) -> Result<Check> {
    let name = name.clone().unwrap_or_else(|| tree_name(path));
    check_name(&name)
        .map_err(|problem| format!("“{name}” will not do; give another --name. {problem}"))?;
    let source = Source::read(path, site)?;
    let in_site = |error: io::Error| format!("{}: {error}", site.display());
    let trees = site.join(TREES_FOLDER);
    fs::create_dir_all(&trees).map_err(in_site)?;
    let _lock = lock(&trees).map_err(in_site)?;
    let mut list = read_list(&trees)?;
    check_replacement(&list, &name, &source)?;
    let folder = trees.join(&name);
    let mut enter = |bytes, kind| {
        list.insert(SiteEntry {
            name: name.clone(),
            bytes,
            kind,
        });
        replace_file(&trees.join(LIST_FILE), &list.to_json())
    };
    let news = match source {
        Source::Tree(mut tree) => {
            let meter = Meter::default();
            let written = tree::publish(&mut tree, &folder, &|stage, progress| {
                meter.show(stage, progress)
            });
            meter.clear();
            let written = written.map_err(in_site)?;
            enter(
                tree.text_bytes(),
                EntryKind::Tree {
                    revision: tree.revision().map(str::to_owned),
                },
            )
            .map_err(in_site)?;
            let (files, bytes, new) = (
                counted(written.files, "file"),
                in_bytes(written.bytes),
                in_bytes(written.new_bytes),
            );
            format!(
                "{files} and {bytes} on the site, of which {new} is new. Link to it with #tree={name}"
            )
        }
        Source::Listing(bytes) => {
            let enter = |piece| enter(bytes.len() as u64, EntryKind::listing(piece));
            tree::publish_file(&bytes, &folder, enter).map_err(in_site)?;
            format!("Link to it with #listing={name}")
        }
    };
    tell(&format!("Published {name}. {news}"));
    if !site.join("index.html").exists() {
        tell(&format!(
            "{} has no index.html. For a page, unpack refsift-site.zip there first.",
            site.display()
        ));
    }
    Ok(Check::Passed)
}

enum Source {
    Tree(Box<Tree>),
    Listing(Vec<u8>),
}

impl Source {
    fn read(path: &Path, site: &Path) -> Result<Self> {
        let named = |error: &dyn std::fmt::Display| format!("{}: {error}", path.display());
        if path.is_file() {
            let mut file = File::open(path).map_err(|error| named(&error))?;
            if Content::of(&mut file).map_err(|error| named(&error))?.0 != Content::Archive {
                // What the page would refuse is refused now.
                let opened = InputArgs::default().open_all(&[path.to_owned()])?;
                if opened
                    .iter()
                    .all(|document| document.listing.rows.is_empty())
                {
                    return Err(named(&"It has no rows.").into());
                }
                return Ok(Self::Listing(
                    fs::read(path).map_err(|error| named(&error))?,
                ));
            }
        }
        let tree = open_tree(path, read_folder)?;
        if tree.is_published() {
            return Err(named(
                &"It is published already. Give the folder or the archive that it was made from.",
            )
            .into());
        }
        for notice in tree.notices() {
            tell(&notice);
        }
        if tree.text_bytes() == 0 {
            return Err(named(&"It holds no text file.").into());
        }
        if holds_site(&tree, path, site) {
            return Err(named(
                &"The site lies within it, and would be published too. Keep the site elsewhere.",
            )
            .into());
        }
        Ok(Self::Tree(Box::new(tree)))
    }
}

fn holds_site(tree: &Tree, path: &Path, site: &Path) -> bool {
    let (Ok(path), Ok(site)) = (path.canonicalize(), site.canonicalize()) else {
        return false;
    };
    let holds = |inner| {
        tree.file_ids()
            .any(|file| Path::new(tree.path(file)).starts_with(inner))
    };
    site.strip_prefix(path).is_ok_and(holds)
}

/// Two runs at once would remove each other's pieces, and lose an entry of the list.
fn lock(trees: &Path) -> io::Result<File> {
    let file = File::create(trees.join(".lock"))?;
    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        tell("Waiting for another run that is publishing to this site.");
        file.lock()?;
    }
    Ok(file)
}

fn read_list(trees: &Path) -> Result<SiteList> {
    let path = trees.join(LIST_FILE);
    let list = match fs::read(&path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(SiteList::default()),
        read => read
            .map_err(|error| error.to_string())
            .and_then(|json| SiteList::parse(&json)),
    };
    Ok(list.map_err(|problem| format!("{} cannot be read: {problem}", path.display()))?)
}

fn check_replacement(list: &SiteList, name: &str, source: &Source) -> Result {
    let Some(entry) = list
        .entries
        .iter()
        .find(|entry| entry.name.eq_ignore_ascii_case(name))
    else {
        return Ok(());
    };
    let problem = match (&entry.kind, source) {
        _ if entry.name != name => "a name that differs only in case",
        (EntryKind::Tree { .. }, Source::Listing(_)) => "a tree",
        (EntryKind::Listing { .. }, Source::Tree(_)) => "a listing",
        _ => return Ok(()),
    };
    Err(format!(
        "The site has {problem}, {}. Give another --name.",
        entry.name
    )
    .into())
}

/// Shows progress in one line of a terminal, or in a line for each quarter in a log.
#[derive(Default)]
struct Meter(Mutex<Option<(Stage, u64)>>);

impl Meter {
    fn show(&self, stage: Stage, Progress { done, total }: Progress) {
        let is_terminal = io::stderr().is_terminal();
        let step = if is_terminal { 1 } else { 25 };
        let percent = done * 100 / total.max(1) / step * step;
        let mut shown = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if *shown >= Some((stage, percent)) {
            return;
        }
        *shown = Some((stage, percent));
        let doing = match stage {
            Stage::Analysing => "1/3 Analysing",
            Stage::Labelling => "2/3 Labelling",
            Stage::Packing => "3/3 Packing",
        };
        match is_terminal {
            true => {
                _ = write!(
                    io::stderr(),
                    "\r{:40}",
                    format!("refsift: {doing} {percent}%")
                )
            }
            false => tell(&format!("{doing} {percent}%")),
        }
    }

    fn clear(&self) {
        if io::stderr().is_terminal() {
            let _ = write!(io::stderr(), "\r{:40}\r", "");
        }
    }
}
