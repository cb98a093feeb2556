use refsift::tree::Search;

use crate::checks::{check_rows, listing_of};
use crate::support::{from_disk, project_path, search, tree_of};

const NET: &[(&str, &str)] = &[
    (
        "include/net.h",
        "\
struct buffer { int len; char *data; };
typedef struct buffer buffer_t;
struct note { int len; union { int raw; } ex; struct buffer inner; };
#define LEN_OF(b) ((b)->len)
#define RESET(b) do { LEN_OF(b) = 0; } while (0)
#define NOTE_LEN(v) (((struct note *)(v))->len)
#define inner_len inner.len
",
    ),
    (
        "one.c",
        "\
#include <net.h>
void one(struct buffer *b, struct note *n, int len) {
	b->len = len;
	n->len = n->ex.raw;
	mystery()->len++;
}
",
    ),
    (
        "two.c",
        "\
#include <net.h>
void two(struct buffer *b, struct note *n) {
	RESET(b);
	RESET(n);
	NOTE_LEN(b) = LEN_OF(b);
	n->inner_len += 1; // buffer.len
}
",
    ),
];

#[test]
fn a_member_search_lists_its_uses_and_those_of_unknown_owner() {
    let expected = [
        "one.c:3 len write of buffer",
        "one.c:5 len modify",
        "two.c:3 RESET write of buffer through RESET",
        "two.c:5 LEN_OF read of buffer through LEN_OF",
        "two.c:6 inner_len modify of buffer through inner_len",
    ];
    for query in [
        "refs:buffer.len",
        "refs:buffer_t.len",
        "refs:buffer::len",
        "refs:note.inner.len",
        "buffer.len",
    ] {
        check_rows(NET, &format!("{query} path:.c"), "", &expected);
    }
    check_rows(
        NET,
        "refs:buffer.len path:.c",
        "owner:\"\"",
        &["one.c:5 len modify"],
    );
}

#[test]
fn a_members_definition_is_its_own_alone() {
    check_rows(
        NET,
        "defs:note.len",
        "",
        &["include/net.h:3 len declare of note"],
    );
    check_rows(
        NET,
        "refs:note.ex.raw",
        "",
        &[
            "include/net.h:3 raw declare of note.ex",
            "one.c:4 raw read of note.ex",
        ],
    );
}

#[test]
fn a_dotted_word_is_text_unless_the_tree_has_that_member() {
    let notices = |query| listing_of(NET, query).provenance.notices.join(" ");
    assert!(notices("buffer.len").contains("full:buffer.len"));
    assert_eq!(notices("ex.raw"), "");
    check_rows(NET, "ex.ra", "", &["one.c:4 ex.ra read of note"]);
    check_rows(NET, "full:buffer.len", "", &["two.c:6 buffer.len"]);
    assert!(notices("refs:buffer.size").contains("defines no buffer with a member size"));
}

#[test]
fn a_record_that_only_a_source_defines_is_found() {
    let sources = [(
        "a.c",
        "typedef struct s { int n; } t;\nvoid f(t *p, struct u *q) { p->n = q->n; }",
    )];
    check_rows(&sources, "t.n", "access:write", &["a.c:2 n write of s"]);
    check_rows(&sources, "refs:u.n", "", &["a.c:2 n read of u"]);
}

#[test]
fn an_argument_that_means_nothing_else_may_be_the_member() {
    let sources = [(
        "a.c",
        "struct s { int rcu; };\nvoid f(struct s *p) {\n\tfree_later(p, rcu); }\nvoid g(int rcu) {\n\tuse(rcu); }",
    )];
    check_rows(
        &sources,
        "refs:s.rcu",
        "-access:declare",
        &["a.c:3 rcu read"],
    );
}

#[test]
fn a_place_chooses_one_declaration() {
    let sources = [
        (
            "a.c",
            "static int n;\nvoid f(int n) { n = 1; }\nvoid g(struct s *p) { n = p->n; }",
        ),
        ("b.c", "static int n;\nvoid h(void) { n = 2; }"),
    ];
    check_rows(
        &sources,
        "refs:n@a.c:1",
        "",
        &["a.c:1 n declare", "a.c:3 n write"],
    );
    check_rows(
        &sources,
        "refs:n@a.c:2",
        "",
        &["a.c:2 n declare", "a.c:2 n write"],
    );
    check_rows(&sources, "refs:n@a.c:3", "", &[]);
    assert_eq!(
        listing_of(&sources, "refs:n@a.c:3").provenance.notices,
        ["The tree has no declaration of n at a.c:3."]
    );
}

#[test]
fn store_is_any_write() {
    let code = "\
void f(struct s *p) {
	p->a = 1; p->a++;
	memcpy(p->a, from, 4); __set_bit(1, &p->a); atomic64_inc_return(&p->a); memset((char *)p->a + 1, 0, 4);
	atomic_fetch_add(1, &p->a); sscanf(text, \"%d %d\", &n, &p->a);
	memcpy(to, p->a, 4); memcpy(to + p->a, from, 4); memset(to[p->a], 0, 4); atomic_read(&p->a);
	atomic_fetch_add(p->a, &n); ops->memcpy(p->a); memcpy(pick(p->a), from, 4);
}";
    let listing = listing_of(&[("a.c", code)], "refs:a");
    let lines = |filter| {
        let hits = refsift::query::Filter::new(filter)
            .unwrap()
            .select(&listing)
            .hits;
        Vec::from_iter(
            hits.iter()
                .filter_map(|&hit| listing.rows.line(listing.hits.row(hit))),
        )
    };
    assert_eq!(lines("access:store"), [2, 2, 3, 3, 3, 3, 4, 4]);
    assert_eq!(lines("-access:store"), [5, 5, 5, 5, 6, 6, 6]);
    assert_eq!(lines("access:write"), [2]);
}

fn fixture(folder: &str) -> String {
    let tree = from_disk(&project_path("tests/fixtures/source").join(folder));
    tree.text(tree.file("a.c").unwrap()).to_owned()
}

#[test]
fn a_macro_that_stands_for_a_member_writes_it() {
    let sources = [("a.c", &*fixture("accessor-macro"))];
    let expected = [
        "a.c:6 peer_of write of link through peer_of",
        "a.c:7 link_state write of link through link_state",
    ];
    check_rows(
        &sources,
        "refs:link.peer OR refs:link.raw_state",
        "line:6-",
        &expected,
    );
    check_rows(&sources, "refs:peer_of", "line:6", &["a.c:6 peer_of write"]);
}

#[test]
fn a_member_after_a_macro_of_another_type_is_not_its_arguments() {
    let sources = [("a.c", &*fixture("macro-of-another-type"))];
    check_rows(&sources, "refs:len", "line:4", &["a.c:4 len write of note"]);
    check_rows(&sources, "refs:pkt", "member:len", &[]);
}

#[test]
fn members_complete_from_headers_and_from_sources() {
    let mut tree = tree_of(&[NET[0], ("a.c", "struct own { int b; struct { int a; }; };")]);
    while !tree.idle_step() {}
    let mut names = |holder: &[&str]| {
        Vec::from_iter(tree.members_of(holder).into_iter().map(|it| it.name)).join(" ")
    };
    assert_eq!(names(&["buffer_t"]), "data len");
    assert_eq!(names(&["note", "ex"]), "raw");
    assert_eq!(names(&["own"]), "a b");
    assert_eq!(names(&["nothing"]), "");
}

#[test]
fn a_term_that_names_no_one_thing_is_refused() {
    for (query, message) in [
        ("callers:a*", "callers: takes the name of one function"),
        ("impls:open", "impls: takes a type and its member"),
        ("refs:a.*", "is not one name"),
    ] {
        let error = Search::new(query).err().unwrap();
        assert!(error.message.contains(message), "{query}: {error}");
    }
    assert!(search(&mut tree_of(&[]), "refs:a.b").rows.is_empty());
}
