//! Trees whose texts are elsewhere, and arrive when they are asked for.

use refsift::label::{chosen_subject, label_all};
use refsift::model::{Access, Listing, Row};
use refsift::tree::{Attach, Callers, Search, SearchError, Tree};

use crate::support::*;

const FILES: &[(&str, &str)] = &[
    ("a.c", "#include \"set.h\"\nvoid f(int n) { SET(n); }\n"),
    ("b.c", "void g(void) { f(1); }\n"),
    ("set.h", "#define SET(x) ((x) = 0)\n"),
];

#[test]
fn a_label_needs_no_text_but_that_of_its_own_file() {
    let mut whole = tree_of(FILES);
    let mut remote = without_texts(&mut whole);
    let mut search = Search::new("n path:a.c").unwrap();
    let mut listing = search.listing();
    for _ in 0..3 {
        assert_eq!(search.step(&mut remote, &mut listing), Ok(false));
    }
    assert_eq!(supply_awaited(&mut remote, &whole), ["a.c"]);
    assert_eq!(search.step(&mut remote, &mut listing), Ok(true));
    let last = listing
        .hits
        .of(listing.rows.ids().last().unwrap())
        .last()
        .unwrap();
    assert_eq!(
        (last.label.access, last.label.through),
        (Some(Access::Write), Some("SET"))
    );
}

#[test]
fn a_search_that_cannot_wait_fails_rather_than_finding_nothing() {
    let absent = |path: &str| Some(SearchError::TextAbsent(path.to_owned()));
    let run = |query, tree: &mut Tree| Search::new(query).unwrap().run(tree).err();
    assert_eq!(
        run("n", &mut without_texts(&mut tree_of(FILES))),
        absent("a.c")
    );

    let folder = written(&[("a.c", b"int a;"), ("b.c", b"int b;")]);
    let mut read_for_a = Search::new("a")
        .unwrap()
        .read_folder(folder.path())
        .unwrap();
    assert_eq!(run("b", &mut read_for_a), absent("b.c"));
}

#[test]
fn a_header_may_vanish_once_the_folder_is_read() {
    let files: Vec<_> = FILES
        .iter()
        .map(|&(path, text)| (path, text.as_bytes()))
        .collect();
    let folder = written(&files);
    let mut once = Search::new("n").unwrap();
    let mut tree = once.read_folder(folder.path()).unwrap();
    folder.close().unwrap();
    assert_eq!(
        dump(&once.run(&mut tree).unwrap()),
        dump(&search(&mut tree_of(FILES), "n"))
    );
}

#[test]
fn parts_of_another_version_are_refused() {
    let mut whole = tree_of(FILES);
    let mut remote = without_texts(&mut whole);
    let file = remote.file("a.c").unwrap();
    let refused = remote.supply(file, String::new()).unwrap_err();
    assert_eq!(
        refused.to_string(),
        "The text of a.c does not belong to this version of the tree."
    );
    assert!(!remote.request(file));
    assert!(Tree::without_texts(whole.catalog().clone(), Default::default()).is_err());
}

#[test]
fn callers_and_attaching_wait_too() {
    let mut whole = tree_of(FILES);
    let mut remote = without_texts(&mut whole);
    let mut callers = Callers::new(&mut remote, "f", None);
    assert!(!callers.step(&mut remote));
    supply_awaited(&mut remote, &whole);
    assert!(callers.step(&mut remote));
    assert_eq!(callers.found()[0].site.scope.as_deref(), Some("g"));

    let mut listing = Listing {
        subject: chosen_subject("f").unwrap(),
        ..Listing::default()
    };
    listing.rows.push(Row {
        path: Some("b.c"),
        line: Some(1),
        text: FILES[1].1.trim(),
        ..Row::default()
    });
    label_all(&mut listing);
    let mut remote = without_texts(&mut whole);
    let mut attach = Attach::new(&remote, &listing).unwrap();
    assert!(attach.step(&mut remote, &listing).is_none());
    assert_eq!(supply_awaited(&mut remote, &whole), ["b.c"]);
    assert_eq!(
        attach.step(&mut remote, &listing).unwrap().summary,
        "Rows: 1 in place."
    );
}

#[test]
fn idle_work_fetches_nothing_and_completion_says_that_it_is_partial() {
    let mut remote = without_texts(&mut tree_of(FILES));
    assert!(remote.idle_step());
    assert_eq!(remote.take_awaited(), []);
    assert!(remote.complete("f", false, 9).is_partial);
}
