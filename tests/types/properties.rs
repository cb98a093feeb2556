use refsift::tree::{Search, Tree};

use crate::support::{dump, project_path, sample, search, supply_awaited, tree_of, without_texts};

const QUERIES: [&str; 6] = [
    "refs:*",
    "refs:len",
    "refs:a.len",
    "callers:f",
    "impls:a.get",
    "refs:p@main.c:1",
];

#[rustfmt::skip]
const PIECES: [&str; 52] = [
    "struct a ", "struct b ", "struct ", "union ", "typedef ", "typeof", "static ", "int ", "t ", "a", "b", "p", "f", "len",
    "get", "M", "N", "offsetof", "_Generic", "->", "->len", "->get", ".", ".len = ", "(", "(", ")", ")", "{", "}", "({", "})",
    "[", "]", "*", "&", ",", ";", ";", " = ", "?", ":", "+", "é", "\"", "/*", "*/", "\n#define M(p, a) ", "\n#define N ",
    "\n#if X\n", "\n#else\n", "\n",
];

fn jumble(random: &mut fastrand::Rng) -> String {
    (0..random.usize(..120))
        .map(|_| random.choice(PIECES).unwrap())
        .collect()
}

#[test]
fn any_text_resolves_without_a_panic_and_alike_in_any_order() {
    let mut random = fastrand::Rng::with_seed(14);
    let mut owners = 0;
    for _ in 0..400 {
        let header = format!(
            "struct a {{ int len; struct a *(*get)(void); }};\n{}",
            jumble(&mut random)
        );
        let code = format!(
            "struct a *p;\n#include \"a.h\"\n{}\nvoid g(void) {{ p{}",
            jumble(&mut random),
            jumble(&mut random)
        );
        let sources = [("a.h", &*header), ("main.c", &*code)];
        let mut used = tree_of(&sources);
        while !used.idle_step() {}
        for query in QUERIES {
            let mut with_targets = Search::new(query).unwrap();
            with_targets.find_targets();
            let fresh = with_targets.run(&mut tree_of(&sources)).unwrap();
            assert_eq!(
                dump(&search(&mut used, query)),
                dump(&fresh),
                "{query} in {sources:?}"
            );
            owners += dump(&fresh).concat().matches("owner: Some").count();
        }
    }
    assert!(owners > 1000, "{owners}");
}

/// A search looks only into the functions that have its hits, unless their file is analysed already.
#[test]
fn a_file_gives_the_same_rows_before_and_after_it_is_analysed_in_full() {
    let open = || refsift::tree::read_folder(&project_path("tests/oracle/corpus")).unwrap();
    let (mut settled, mut cold) = (open(), open());
    while !settled.idle_step() {}
    cold.set_cache_budget(0);
    let names = settled.complete("", false, 10_000).names;
    assert!(names.len() > 100);
    let mut random = fastrand::Rng::with_seed(19);
    for _ in 0..60 {
        let name = &random.choice(&names).unwrap().name;
        for query in [
            format!("refs:{name}"),
            format!("full:\"{name}\""),
            format!("callers:{name}"),
        ] {
            let [whole, part] = [&mut settled, &mut cold].map(|tree| {
                let mut search = Search::new(&query).unwrap();
                search.find_targets();
                let mut listing = search.listing();
                while !search.step(tree, &mut listing).unwrap() {}
                let targets = listing.rows.ids().flat_map(|row| listing.hits.entries(row));
                let targets = targets.map(|hit| listing.hits.targets(hit).map(String::from_iter));
                (dump(&listing), Vec::from_iter(targets))
            });
            assert_eq!(whole, part, "{query}");
        }
    }
}

#[test]
fn a_tree_without_texts_gives_the_same_answers() {
    let mut whole = refsift::tree::read_folder(&project_path("tests/oracle/corpus")).unwrap();
    let waited = |whole: &mut Tree, query| {
        let (mut remote, mut search) = (without_texts(whole), Search::new(query).unwrap());
        let mut listing = search.listing();
        while !search.step(&mut remote, &mut listing).unwrap() {
            supply_awaited(&mut remote, whole);
        }
        listing
    };
    assert_eq!(
        dump(&waited(&mut whole, "refs:*")),
        dump(&search(&mut whole, "refs:*"))
    );
    let mut whole = sample();
    for query in [
        "callers:ferry_open",
        "refs:ferry_ring.head",
        "impls:ferry_ops.open",
    ] {
        let expected = dump(&search(&mut whole, query));
        assert!(!expected.is_empty(), "{query}");
        assert_eq!(dump(&waited(&mut whole, query)), expected);
    }
}

#[test]
fn macros_that_double_their_text_end_as_unknown() {
    let mut code = "struct a { int len; } *p;\n#define M0(x) unknown(x)\n".to_owned();
    for level in 1..60 {
        code += &format!(
            "#define M{level}(x) (M{0}((x, x)) + M{0}((x, x)))\n",
            level - 1
        );
    }
    code += "int f(void) { return M59(p)->len + p->len; }";
    let listing = search(&mut tree_of(&[("a.c", &code)]), "refs:len");
    let owners: Vec<_> = listing
        .hits
        .of(listing.rows.ids().last().unwrap())
        .map(|hit| hit.label.owner)
        .collect();
    assert_eq!(owners, [Some(""), Some("a")]);
}
