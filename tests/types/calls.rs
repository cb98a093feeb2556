use crate::checks::{check_rows, listing_of};

pub const DRIVER: &[(&str, &str)] = &[
    (
        "core.c",
        "\
#include <ops.h>
void start(struct device *d, struct other *o) {
	d->ops->open(d);
	(*d->ops->close)(d);
	o->open();
	if (d->ops->open) mystery()->open();
}
",
    ),
    (
        "driver.c",
        "\
#include <ops.h>
static int up(struct device *d) { return helper(d); }
static int down(struct device *d) { return d->ops->open(d) + up(d); }
static const struct ops named = { .open = up, .close = &down };
void probe(struct ops *ops, int fast) { ops->close = fast ? up : (void *)down; }
",
    ),
    (
        "include/ops.h",
        "\
struct ops { const char *name; int (*open)(struct device *); int (*close)(struct device *); };
struct device { const struct ops *ops; };
struct other { void (*open)(void); };
struct bundle { int id; struct ops ops; };
#define SET_OPEN(ops, f) ((ops)->open = (f))
#define NAMED(text) text,
",
    ),
    (
        "more.c",
        "\
#include <ops.h>
static int up(struct device *d), late(struct device *d), shut(struct device *d);
struct bundle positional = { 1, { \"name\", late, shut } };
void set(struct ops *ops) { SET_OPEN(ops, by_macro); register_it(late); }
",
    ),
];

#[test]
fn callers_go_on_through_the_members_that_a_function_is_put_in() {
    let through_open = [
        "core.c:3 open call of ops possible",
        "core.c:6 open call possible",
        "driver.c:3 open call of ops possible",
    ];
    check_rows(DRIVER, "callers:late", "", &through_open);
    check_rows(DRIVER, "callers:by_macro", "", &through_open);
    check_rows(
        DRIVER,
        "callers:down",
        "",
        &["core.c:4 close call of ops possible"],
    );
    check_rows(
        DRIVER,
        "callers:shut",
        "",
        &["core.c:4 close call of ops possible"],
    );
    check_rows(
        DRIVER,
        "callers:up",
        "call:direct",
        &["driver.c:3 up call direct"],
    );
    check_rows(
        DRIVER,
        "callers:up path:core",
        "owner:ops",
        &[through_open[0], "core.c:4 close call of ops possible"],
    );
}

#[test]
fn callers_say_what_was_followed_and_what_was_not() {
    let notices = listing_of(DRIVER, "callers:late").provenance.notices;
    assert!(
        notices[0].starts_with("late is put in ops.open."),
        "{notices:?}"
    );
    assert!(
        notices[1].starts_with("In 1 place late is exported or passed on"),
        "{notices:?}"
    );
}

#[test]
fn a_member_has_callers_of_its_own() {
    let expected = [
        "core.c:3 open call of ops direct",
        "core.c:6 open call possible",
        "driver.c:3 open call of ops direct",
    ];
    check_rows(DRIVER, "callers:ops.open", "", &expected);
}

#[test]
fn a_member_lists_what_is_put_in_it() {
    let expected = [
        "driver.c:4 up read of ops",
        "more.c:3 late read of ops",
        "more.c:4 by_macro read of ops",
    ];
    check_rows(DRIVER, "impls:ops.open path:.c", "", &expected);
    let expected = [
        "driver.c:4 down address of ops",
        "driver.c:5 up read of ops",
        "driver.c:5 down read of ops",
        "more.c:3 shut read of ops",
    ];
    check_rows(DRIVER, "impls:ops.close", "", &expected);
}

#[test]
fn positions_are_counted_across_branches_and_macros() {
    let code = "\
struct t { int (*a)(void);
#ifdef WIDE
	long pad;
#else
	int pad;
#endif
	int (*b)(void), (*c)(void), (*d)(void); };
#define TWO(f) f, 0
struct t one = { TWO(fa), fb,
#if X
	fc1,
#else
	fc2,
#endif
	fd };
struct t two = { .c = fc3, fd2 };
struct flat { int pair[2]; int (*a)(void); } flat = { 1, 2, lost };";
    let found = |member: &str| {
        let listing = listing_of(&[("a.c", code)], &format!("impls:{member} "));
        let hits = listing
            .rows
            .ids()
            .flat_map(|row| listing.hits.of(row).map(move |hit| (row, hit.span)));
        Vec::from_iter(hits.map(|(row, span)| &listing.rows.text(row)[span])).join(" ")
    };
    assert_eq!(
        ["t.a", "t.b", "t.c", "t.d", "flat.a"].map(found),
        ["fa", "fb", "fc1 fc2 fc3", "fd fd2", ""]
    );
}

#[test]
fn only_code_calls() {
    let sources = [
        (
            "Kconfig",
            "config A\n\thelp\n\t  Lets you read(2) it, or read it.\n",
        ),
        (
            "a.c",
            "SYSCALL_DEFINE1(read, int, fd) { return 0; }\nvoid f(int (*g)(void)) { read(0); }\nvoid h(int (*read)(void)) { read(); }",
        ),
        ("notes.txt", "read()"),
    ];
    check_rows(&sources, "callers:read", "", &["a.c:2 read call direct"]);
}

#[test]
fn a_method_of_any_object_may_be_the_function() {
    let sources = [("a.py", "def run():\n    pass\nrun()\njob.run()\n")];
    check_rows(
        &sources,
        "callers:run",
        "",
        &["a.py:3 run call direct", "a.py:4 run call possible"],
    );
}
