//! Searches a folder and its published tree for the same random queries, fails if any result differs, and prints what
//! a reader with nothing but the root downloads.
//!
//! `cargo run --release --example published -- FOLDER SITE/trees/NAME [QUERY]...`

#[cfg(target_arch = "wasm32")]
fn main() {}

#[cfg(not(target_arch = "wasm32"))]
fn main() {
    native::main();
}

#[cfg(not(target_arch = "wasm32"))]
mod native {
    use std::collections::{BTreeMap, BTreeSet};
    use std::path::Path;

    use refsift::model::{Alphabet, Listing, Place};
    use refsift::tree::{FileId, Manifest, Piece, Search, Tree, read_folder};

    const QUERIES: usize = 200;

    struct Reader<'a> {
        tree: Tree,
        folder: &'a Path,
        fetched: BTreeSet<Piece>,
    }

    impl Reader<'_> {
        /// Steps until `step` says true, and returns the bytes that it took. The types count only the first time.
        fn cost(&mut self, mut step: impl FnMut(&mut Tree) -> bool) -> u64 {
            self.tree.shed(&|_| false, 0);
            self.fetched.clear();
            while !step(&mut self.tree) {
                let pieces = self.tree.pieces().unwrap();
                for piece in pieces.take_wants().unwrap().needed {
                    pieces.supply(piece.read(self.folder).unwrap());
                    self.fetched.insert(piece);
                }
            }
            self.fetched.iter().map(|piece| piece.bytes()).sum()
        }
    }

    fn random_source(tree: &Tree, random: &mut fastrand::Rng) -> FileId {
        let mut files = std::iter::repeat_with(|| FileId(random.u32(..tree.file_count() as u32)));
        files.find(|&file| tree.path(file).ends_with(".c")).unwrap()
    }

    /// A kind of query, and one of that kind that the file suggests.
    fn random_query(
        tree: &mut Tree,
        number: usize,
        random: &mut fastrand::Rng,
    ) -> Option<(&'static str, String)> {
        let file = random_source(tree, random);
        let (landmarks, text) = (tree.landmarks(file), tree.text(file));
        let function = &text[random.choice(&landmarks.functions)?.1.clone()];
        let words = text.split(|it| !Alphabet::Code.holds(it));
        let names: BTreeSet<_> = words
            .filter(|word| word.contains('_') && word.starts_with(char::is_alphabetic))
            .collect();
        let (name, other) = (*random.choice(&names)?, *random.choice(&names)?);
        let folder = tree
            .path(file)
            .rsplit_once('/')
            .map_or("", |(folder, _)| folder);
        Some(match number % 20 {
            0..10 => ("name", format!("refs:{name}")),
            10..14 => {
                let strings = landmarks
                    .comments_and_strings
                    .iter()
                    .filter(|(_, place)| *place == Place::String);
                let messages =
                    strings.filter_map(|(span, _)| text[span.clone()].strip_suffix("\\n\""));
                let words: Vec<_> = random
                    .choice(Vec::from_iter(messages))?
                    .trim_start_matches('"')
                    .split(' ')
                    .collect();
                let is_plain = |word: &&str| {
                    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_alphabetic())
                };
                let plain: Vec<_> = words
                    .windows(3)
                    .filter(|three| three.iter().all(is_plain))
                    .collect();
                (
                    "three words",
                    format!("full:\"{}\"", random.choice(plain)?.join(" ")),
                )
            }
            14 => ("definition", format!("defs:{name}")),
            15 => (
                "two names",
                format!("{name} {}{other}", random.choice(["", "-", "OR "])?),
            ),
            16 => (
                "wildcard",
                format!("refs:{}* path:{folder}", &name[..name.rfind('_')?]),
            ),
            17 => ("callers", format!("callers:{function} path:{folder}")),
            _ => {
                let (_, after) = random.choice(Vec::from_iter(
                    text.match_indices("\t.").map(|(at, _)| text.split_at(at)),
                ))?;
                let member = Alphabet::Code.name_from(after, 2);
                let (line, path) = (
                    text[..text.len() - after.len()].matches('\n').count() as u32 + 1,
                    folder.to_owned(),
                );
                let column = text[..text.len() - after.len()].rsplit('\n').next()?.len() + 2;
                member.contains('_').then_some(())?;
                let meaning = refsift::tree::Meaning::at(tree, file, line, column)
                    .filter(|it| it.is_member)?;
                (
                    "member",
                    format!(
                        "{}:{} path:{path}",
                        random.choice(["refs", "impls"])?,
                        meaning.referent
                    ),
                )
            }
        })
    }

    fn is_same(one: &Listing, other: &Listing) -> bool {
        let is_same_row = |row| {
            one.rows.get(row) == other.rows.get(row) && one.hits.of(row).eq(other.hits.of(row))
        };
        one.rows.len() == other.rows.len()
            && one.rows.ids().all(is_same_row)
            && one.notices().eq(other.notices())
    }

    pub fn main() {
        let arguments: Vec<_> = std::env::args().skip(1).collect();
        let [source, folder, given @ ..] = &arguments[..] else {
            panic!("give a folder, its published tree, and any queries in place of random ones");
        };
        let (mut whole, folder) = (read_folder(source.as_ref()).unwrap(), Path::new(folder));
        whole.globals();
        let root = Manifest::read(folder).unwrap().root;
        let tree = Tree::published(&root.read(folder).unwrap()).unwrap();
        let (mut reader, mut random) = (
            Reader {
                tree,
                folder,
                fetched: BTreeSet::new(),
            },
            fastrand::Rng::with_seed(1),
        );
        let mut costs = BTreeMap::from([
            ("root", vec![root.bytes()]),
            ("types", vec![reader.cost(Tree::request_types)]),
        ]);
        let mut differing = 0;
        for number in 0..if given.is_empty() {
            QUERIES
        } else {
            given.len()
        } {
            let drawn =
                std::iter::repeat_with(|| random_query(&mut whole, number, &mut random)).flatten();
            let (kind, query) = given
                .get(number)
                .map(|query| (&**query, query.clone()))
                .into_iter()
                .chain(drawn)
                .next()
                .unwrap();
            let mut search = Search::new(&query).unwrap();
            let mut found = search.listing();
            let cost = reader.cost(|tree| search.step(tree, &mut found).unwrap());
            let is_same = is_same(
                &found,
                &Search::new(&query).unwrap().run(&mut whole).unwrap(),
            );
            differing += usize::from(!is_same);
            eprintln!(
                "{query}: {} lines, {cost} bytes{}",
                found.rows.len(),
                if is_same { "" } else { ", DIFFERENT" }
            );
            let kind = if kind == "name" && found.rows.len() <= 3000 {
                "name, to 3,000 lines"
            } else {
                kind
            };
            costs.entry(kind).or_default().push(cost);
            let file = random_source(&whole, &mut random);
            costs
                .entry("a file")
                .or_default()
                .push(reader.cost(|tree| tree.request(file)));
        }
        println!("| Kind | Count | Median kB | Most kB |\n|---|--:|--:|--:|");
        for (kind, mut costs) in costs {
            costs.sort_unstable();
            let count = costs.len();
            println!(
                "| {kind} | {count} | {} | {} |",
                costs[count / 2] / 1000,
                costs[count - 1] / 1000
            );
        }
        assert_eq!(differing, 0, "results that differ");
    }
}
