//! Published trees give what their folders do, fetch little, and are replaced whole.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use refsift::label::{chosen_subject, label_all};
use refsift::model::{Listing, Row};
use refsift::tree::{
    Attach, Callees, Callers, Definitions, MANIFEST_FILE, Manifest, Meaning, PIECES_FOLDER,
    PublishedError, Search, SearchError, Tree, publish,
};

use crate::support::*;

const ODD_FILES: &[(&str, &str)] = &[
    (
        "Kconfig",
        "config FERRY\n\tbool \"state\"\n\tdepends on NET\n",
    ),
    ("Makefile", "obj-$(CONFIG_FERRY) += $state.o # state\n"),
    (
        "notes.txt",
        "The state of a\u{212a}ELVIN scale: état, desc.\r\nstate state\r\n",
    ),
    (
        "odd.c",
        "#ifdef CONFIG_FERRY\nint a$b, type, restate, state; int f(void) { return state; } \
         int g(void) { state = 1; }\n#endif\n",
    ),
    (
        "box.py",
        "class Box:\n    def size(self, state):\n        self.len = state\n        return self.len\n",
    ),
    (
        "box.rs",
        "type Len = u8;\nstruct Bag { len: Len }\nfn len(bag: &Bag) -> Len { bag.len }\n",
    ),
    (
        "box.cc",
        "struct Box { int len; int size() { return len; } Box &operator+=(int state); };\n",
    ),
    ("start.S", "ENTRY(state)\n\tmov $state, %eax\n"),
];

/// Seven copies of the sample, in blocks of their own, so that its names are common enough to have stored rows.
fn wide_files() -> Vec<(String, String)> {
    let sample = sample();
    let mut files = Vec::new();
    for copy in 0..7 {
        let own = contents(&sample)
            .into_iter()
            .chain(ODD_FILES.iter().copied());
        files.extend(own.map(|(path, text)| (format!("{copy}/{path}"), text.to_owned())));
        files.push((
            format!("{copy}/only.c"),
            format!(
                "int only_{copy}(int state) {{ return state; }} /* seen in copy {copy} alone */\n"
            ),
        ));
        files.push((format!("{copy}/~padding"), " ".repeat(460_000)));
    }
    files.push(("3/long.c".to_owned(), "int state; ".repeat(200)));
    files
}

fn tree_with(files: &[(String, String)]) -> Tree {
    tree_of(&Vec::from_iter(
        files.iter().map(|(path, text)| (&**path, &**text)),
    ))
}

fn piece_files(folder: &Path) -> BTreeSet<String> {
    let entries = fs::read_dir(folder.join(PIECES_FOLDER)).unwrap();
    entries
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect()
}

/// Steps until `step` gives something. Returns that, with how many pieces each round trip fetched.
fn fetching<T>(
    tree: &mut Tree,
    folder: &Path,
    mut step: impl FnMut(&mut Tree) -> Option<T>,
) -> (T, Vec<usize>) {
    let mut trips = Vec::new();
    loop {
        let outcome = step(tree);
        let Some(pieces) = tree.pieces() else {
            match outcome {
                Some(outcome) => return (outcome, trips),
                None => continue,
            }
        };
        let wants = pieces.take_wants().unwrap();
        let wanted: BTreeSet<_> = wants.needed.into_iter().chain(wants.ahead).collect();
        if let Some(outcome) = outcome.filter(|_| wanted.is_empty()) {
            return (outcome, trips);
        }
        trips.extend((!wanted.is_empty()).then_some(wanted.len()));
        wanted
            .into_iter()
            .for_each(|piece| pieces.supply(piece.read(folder).unwrap()));
    }
}

fn outcome(
    tree: &mut Tree,
    folder: &Path,
    query: &str,
    targets: bool,
) -> (Vec<String>, Vec<usize>) {
    let mut search = Search::new(query).unwrap();
    if targets {
        search.find_targets();
    }
    let mut listing = search.listing();
    let ((), trips) = fetching(tree, folder, |tree| {
        search.step(tree, &mut listing).unwrap().then_some(())
    });
    let mut lines = dump(&listing);
    let hits = listing.rows.ids().flat_map(|row| listing.hits.entries(row));
    lines.extend(hits.filter_map(|hit| Some(listing.hits.targets(hit)?.collect())));
    lines.extend(listing.notices().cloned());
    (lines, trips)
}

#[test]
fn every_kind_of_term_finds_what_it_does_in_the_folder() {
    let mut whole = tree_with(&wide_files());
    let folder = published(&mut whole);
    let queries = "state|defs:state|state defs:state|desc -latch|only_3|only_3 state|state -only_3|only_1 OR defs:desc|\
        CONFIG_FERRY|defs:CONFIG_FERRY|CONFIG_F*|*_FERRY|a$b|$state|type|return|len|état|refs:operator+=|only_*|*ly_?|\
        refs:/only_[12]/|full:\"in copy 4 alone\"|full:\"of akelvin scale: é\"|/seen in.*5 alone/|full:st path:2/|\
        type:python|type:c -state|Box.len|refs:Bag.len|self.nothing|callers:ferry_open|\
        refs:ferry_ring.head|impls:ferry_ops.open|refs:state@3/only.c:1|nowhere";
    let mut shared = open_published(folder.path());
    for query in queries.split('|') {
        for targets in [false, true] {
            let (expected, _) = outcome(&mut whole, folder.path(), query, targets);
            assert!(!expected.is_empty() || query.contains("no"), "{query}");
            assert_eq!(
                outcome(&mut shared, folder.path(), query, targets).0,
                expected,
                "{query}"
            );
            shared.shed(&|_| false, 0);
        }
    }
}

#[test]
fn random_searches_do_too() {
    let mut whole = tree_with(&wide_files());
    let folder = published(&mut whole);
    let mut random = fastrand::Rng::with_seed(5);
    let sample = sample();
    let lines: Vec<_> = contents(&sample)
        .into_iter()
        .flat_map(|(_, text)| text.lines())
        .filter(|line| line.is_ascii())
        .collect();
    while !whole.idle_step() {}
    let names = whole.complete("", false, 300).names;
    let mut rows = 0;
    for _ in 0..40 {
        let mut term = || {
            let (name, line) = (
                &random.choice(&names).unwrap().name,
                random.choice(&lines).unwrap(),
            );
            let text = line[random.usize(..=line.len() / 2)..]
                .split(['"', '\\'])
                .next()
                .unwrap()
                .trim();
            match random.u8(..6) {
                0 if !text.is_empty() => format!("full:\"{text}\""),
                1 => format!("defs:{name}"),
                2 => format!("refs:{}*", &name[..name.len().div_ceil(2)]),
                3 => format!("callers:{name}"),
                _ => format!("refs:{name}"),
            }
        };
        let (one, other) = (term(), term());
        let query = random
            .choice([
                one.clone(),
                format!("{one} {other}"),
                format!("{one} OR {other}"),
                format!("{one} -{other}"),
            ])
            .unwrap();
        let (expected, _) = outcome(&mut whole, folder.path(), &query, false);
        assert_eq!(
            outcome(
                &mut open_published(folder.path()),
                folder.path(),
                &query,
                false
            )
            .0,
            expected,
            "{query}"
        );
        rows += expected.len();
    }
    assert!(rows > 1000, "{rows}");
}

#[test]
fn a_name_takes_two_round_trips_after_the_root_and_a_text_only_its_own_block() {
    let folder = published(&mut tree_with(&wide_files()));
    let trips = |query| {
        outcome(
            &mut open_published(folder.path()),
            folder.path(),
            query,
            false,
        )
        .1
    };
    assert_eq!(trips("desc"), [1, 1]);
    assert_eq!(trips("only_3"), [1, 1]);
    assert_eq!(trips("nowhere"), [1]);
    // The third is for the file whose line is too long to store.
    assert_eq!(trips("state"), [1, 1, 1]);
    assert_eq!(trips("full:\"seen in copy 4 alone\"")[1..], [1]);
}

#[test]
fn completion_is_that_of_the_settled_folder() {
    let mut files = wide_files();
    // Enough names for several shards, with many that are used equally often.
    let many = (0..30_000).map(|at| {
        format!("{}_name_{at};\n", ["few", "Fair", "zed"][at % 3])
            .repeat(1 + usize::from(at % 997 == 0))
    });
    files.push(("many.c".to_owned(), many.collect()));
    let mut whole = tree_with(&files);
    while !whole.idle_step() {}
    let folder = published(&mut whole);
    for prefix in [
        "",
        "f",
        "F",
        "fa",
        "few_name_29",
        "ferry_",
        "state",
        "zed_name_2",
        "zz",
        "é",
    ] {
        for only_defined in [false, true] {
            let complete = |tree: &mut Tree| Some(tree.complete(prefix, only_defined, 10));
            let (found, _) = fetching(&mut open_published(folder.path()), folder.path(), complete);
            assert_eq!(found, whole.complete(prefix, only_defined, 10), "{prefix}");
        }
    }
    let (members, _) = fetching(&mut open_published(folder.path()), folder.path(), |tree| {
        Some(tree.members_of(&["Box"]))
    });
    assert!(!members.is_empty());
    assert_eq!(members, whole.members_of(&["Box"]));
}

#[test]
fn names_lead_where_they_do_in_the_folder() {
    let mut whole = tree_with(&wide_files());
    let folder = published(&mut whole);
    let (mut remote, mut random) = (open_published(folder.path()), fastrand::Rng::with_seed(6));
    let files: Vec<_> = whole
        .file_ids()
        .filter(|&file| whole.path(file).ends_with(".c"))
        .collect();
    let mut defined = 0;
    for _ in 0..25 {
        let file = *random.choice(&files).unwrap();
        let calls = whole
            .text(file)
            .lines()
            .zip(1..)
            .filter_map(|(text, line)| Some((line, text.rfind(['(', ';'])?)));
        let (line, column) = random.choice(calls.collect::<Vec<_>>()).unwrap();
        let [expected, found] = [&mut whole, &mut remote].map(|tree| {
            fetching(tree, folder.path(), |tree| {
                (tree.request_types() && tree.request(file)).then_some(())
            });
            let shown = (
                tree.source(file, line, 3),
                tree.outline(file, "", 99),
                Meaning::at(tree, file, line, column),
            );
            let mut definitions = Definitions::at(tree, file, line, column)?;
            let mut callees = Callees::at(tree, file, line, column)?;
            let mut callers = Callers::new(tree, definitions.name(), Some(file));
            fetching(tree, folder.path(), |tree| {
                definitions.step(tree).then_some(())
            });
            fetching(tree, folder.path(), |tree| callees.step(tree).then_some(()));
            fetching(tree, folder.path(), |tree| callers.step(tree).then_some(()));
            Some((
                shown,
                definitions.sites(tree),
                callees.found().to_vec(),
                callers.found().to_vec(),
            ))
        });
        assert_eq!(found, expected, "{}:{line}", whole.path(file));
        defined += usize::from(found.is_some_and(|it| !it.1.is_empty()));
        remote.shed(&|_| false, 0);
    }
    assert!(defined > 5, "{defined}");
}

#[test]
fn rows_that_name_no_file_find_it_without_a_pass_over_the_tree() {
    let mut whole = tree_with(&wide_files());
    let folder = published(&mut whole);
    let mut listing = Listing {
        subject: chosen_subject("state").unwrap(),
        ..Listing::default()
    };
    let text = "int only_4 (int state) {return state;} /* seen in copy 4 alone */";
    listing.rows.push(Row {
        line: Some(9),
        text,
        ..Row::default()
    });
    label_all(&mut listing);
    let [(expected, _), (found, trips)] = [whole, open_published(folder.path())].map(|mut tree| {
        let mut attach = Attach::new(&tree, &listing).unwrap();
        fetching(&mut tree, folder.path(), |tree| attach.step(tree, &listing))
    });
    assert_eq!(found.summary, "Found 4/only.c by its rows. Rows: 1 moved.");
    assert_eq!(dump(&found.listing), dump(&expected.listing));
    assert!(trips[1] <= 7, "{trips:?}");
}

#[test]
fn publishing_again_keeps_what_has_not_changed_and_removes_the_rest() {
    let mut files = wide_files();
    let folder = published(&mut tree_with(&files));
    let first = piece_files(folder.path());
    assert_eq!(
        publish(&mut tree_with(&files), folder.path(), &|_, _| {})
            .unwrap()
            .new_bytes,
        0
    );

    files.push(("0/added.txt".to_owned(), "added_word\n".to_owned()));
    let mut whole = tree_with(&files);
    let written = publish(&mut whole, folder.path(), &|_, _| {}).unwrap();
    let second = piece_files(folder.path());
    assert_eq!(second.len() + 1, written.files);
    // Its block, a shard of the dictionary, the globals, the root and the grams: but no rows,
    // though every file has moved.
    assert!(
        second.difference(&first).count() <= 7,
        "{:?}",
        second.difference(&first)
    );
    for query in ["added_word", "desc", "only_3", "full:\"in copy 4 alone\""] {
        let found = outcome(
            &mut open_published(folder.path()),
            folder.path(),
            query,
            false,
        )
        .0;
        assert_eq!(found, outcome(&mut whole, folder.path(), query, false).0);
    }
}

#[test]
fn a_run_that_stops_leaves_the_earlier_version_whole() {
    let folder = published(&mut sample());
    let before = outcome(
        &mut open_published(folder.path()),
        folder.path(),
        "desc",
        false,
    );
    let stop = || {
        publish(&mut tree_with(&wide_files()), folder.path(), &|stage, _| {
            assert!(stage < refsift::tree::Stage::Packing)
        })
    };
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(stop)).is_err());
    assert_eq!(
        outcome(
            &mut open_published(folder.path()),
            folder.path(),
            "desc",
            false
        ),
        before
    );
}

#[test]
fn a_missing_or_damaged_piece_fails_a_search_and_publishing_again_mends_it() {
    let folder = published(&mut sample());
    let mut tree = open_published(folder.path());
    let run = |tree: &mut Tree| {
        Search::new("desc")
            .unwrap()
            .run_published(tree, folder.path())
    };
    let paths = piece_files(folder.path())
        .into_iter()
        .map(|file| folder.path().join(PIECES_FOLDER).join(file));
    let paths: Vec<_> = paths.collect();
    paths.iter().for_each(|path| fs::remove_file(path).unwrap());
    assert!(matches!(
        run(&mut tree),
        Err(SearchError::Published(PublishedError::Unreadable(..)))
    ));
    paths
        .iter()
        .for_each(|path| fs::write(path, "<html>").unwrap());
    assert_eq!(run(&mut tree).err(), Some(PublishedError::Damaged.into()));
    publish(&mut sample(), folder.path(), &|_, _| {}).unwrap();
    assert_eq!(
        dump(&run(&mut tree).unwrap()),
        dump(&search(&mut sample(), "desc"))
    );
}

#[test]
fn another_format_is_refused_and_a_mangled_root_never_panics() {
    let folder = published(&mut sample());
    let packed = Manifest::read(folder.path())
        .unwrap()
        .root
        .read(folder.path())
        .unwrap();
    let (plain, mut random, mut refused) = (
        zstd::decode_all(&packed[..]).unwrap(),
        fastrand::Rng::with_seed(7),
        0,
    );
    for _ in 0..300 {
        let mut mangled = plain.clone();
        mangled[random.usize(..plain.len())] = random.u8(..);
        let searched =
            Tree::published(&zstd::bulk::compress(&mangled, 1).unwrap()).map(|mut tree| {
                Search::new("latch")
                    .unwrap()
                    .run_published(&mut tree, folder.path())
            });
        refused += usize::from(!matches!(searched, Ok(Ok(_))));
    }
    assert!(refused > 50, "{refused}");
    fs::write(folder.path().join(MANIFEST_FILE), r#"{"format":0}"#).unwrap();
    assert_eq!(
        Manifest::read(folder.path()),
        Err(PublishedError::OtherVersion)
    );
}
