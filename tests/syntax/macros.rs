//! Effects derived from a tree's own `#define`s.

use refsift::syntax::{Analyser, Language};

use super::checks::{check_files, file_labels, survey};

const HEADER: &str = "
#define STORE(to, from) do { *(volatile typeof(to) *)&(to) = (from); } while (0)
#define LOAD(from) (*(volatile typeof(from) *)&(from))
#define RESET(a) STORE(a, 0)
#  define BUMP(p) ((p)->count++)
#define EACH(at, list) \\
    for (at = (list)->first; at; at = at->next)
#define LOCK(p) lock(&(p)->mutex)
#define PRIVATE(p) ((struct private *)&(p)->room[0])
#define SAME(a, b) __builtin_types_compatible_p(typeof(a), typeof(b))
#define COUNT(a) (sizeof(a) + SAME(a, &(a)[0]))
#define COUNTER(name) int name = 0
#define EXPORT(name) extern typeof(name) name; void *ref_##name = &name
#define SECOND(...) STORE_SECOND(__VA_ARGS__)
#define STORE_SECOND(a, b) b = a
#define PING(a) PONG(a); a++
#define SIZED(stem, a) do { typeof(&(a)) check; stem##4(a); } while (0)
#define PER_CPU(a) SIZED(increment_, a)
#define PONG(a) PING(a)
";

#[test]
fn effects_are_derived_through_nested_macros() {
    check_files(
        "src/a.c",
        &[("include/a.h", HEADER)],
        &[
            (
                "void f() { STORE(x->a, x); }",
                "write member:a in:STORE#1 by:STORE, read in:STORE#2",
            ),
            ("void f() { n = LOAD(x); }", "read in:LOAD#1"),
            ("void f() { RESET(x); }", "write in:RESET#1 by:RESET"),
            ("void f() { BUMP(&x); }", "modify in:BUMP#1 by:BUMP"),
            (
                "void f() { EACH(x, &x) g(); }",
                "write in:EACH#1 by:EACH, address in:EACH#2",
            ),
            ("void f() { LOCK(x); }", "address in:LOCK#1 by:LOCK"),
            (
                "void f() { PRIVATE(x)->a = 1; }",
                "write in:PRIVATE#1 by:PRIVATE",
            ),
            ("void f() { n = PRIVATE(x)->a; }", "read in:PRIVATE#1"),
            ("void f() { n = COUNT(x); }", "read in:COUNT#1"),
            (
                "void f() { SECOND(x, x); }",
                "read in:SECOND#1, write in:SECOND#2 by:SECOND",
            ),
            ("void f() { a->RESET(x); }", "read in:RESET#1"),
            (
                "COUNTER(x); void f() { COUNTER(x); }",
                "variable in:COUNTER#1 by:COUNTER, local in:COUNTER#1 by:COUNTER",
            ),
            ("COUNTER(LOAD(x));", "read in:LOAD#1"),
            (
                "void f() { PER_CPU(x); }",
                "address in:PER_CPU#1 by:PER_CPU",
            ),
            ("EXPORT(x);", "address in:EXPORT#1 by:EXPORT"),
        ],
    );
}

#[test]
fn the_nearest_definition_wins() {
    let tree = [
        (
            "include/a.h",
            "#define M(a) (a = 1)\n#define WRITE_ONCE(a) use(a)",
        ),
        ("net/local.h", "#define M(a) (a++)"),
        ("fs/b.c", "#define PRIVATE(a) (a = 1)"),
    ];
    let call = "void f() { M(x); }";
    check_files("net/core/a.c", &tree, &[(call, "modify in:M#1 by:M")]);
    check_files(
        "fs/a.c",
        &tree,
        &[
            (call, "write in:M#1 by:M"),
            ("#define M(a) use(a)\nvoid f() { M(x); }", "read in:M#1"),
            ("void f() { PRIVATE(x); }", "read in:PRIVATE#1"),
            ("void f() { WRITE_ONCE(x); }", "read in:WRITE_ONCE#1"),
            (
                "void f() { get_user(x, p); }",
                "write in:get_user#1 by:get_user",
            ),
        ],
    );
}

#[test]
fn a_distant_macro_counts_only_if_it_is_included() {
    let tree = [
        ("lib/all.h", "#include <deep/set.h>"),
        (
            "lib/deep/set.h",
            "#define set(a) (a = 1)\n#define SET(a) (a = 1)",
        ),
    ];
    check_files(
        "app/a.c",
        &tree,
        &[
            (
                "#include \"../lib/all.h\"\nvoid f() { set(x); }",
                "write in:set#1 by:set",
            ),
            (
                "void f() { set(x); SET(x); }",
                "read in:set#1, write in:SET#1 by:SET",
            ),
        ],
    );
}

#[test]
fn a_macro_that_stands_in_for_a_function_is_a_function() {
    let header =
        "#if A\nvoid fill(t *a);\n#else\n#define fill(a) (*(a) = 0)\n#endif\n#define own(a) a++";
    check_files(
        "a.c",
        &[("a.h", header)],
        &[
            ("void f() { fill(x); }", "read in:fill#1"),
            ("void own(int a) {}\nvoid f() { own(x); }", "read in:own#1"),
        ],
    );
}

#[test]
fn labels_do_not_depend_on_what_was_analysed_before() {
    let tree = [
        ("a.h", HEADER),
        ("b.c", "void f() { PING(x); }"),
        ("c.c", "void f() { PONG(x); }"),
    ];
    let labels = |order: [u32; 2]| {
        let globals = survey(&tree);
        order.map(|file| {
            let text = tree[file as usize].1;
            file_labels(
                text,
                &Analyser::default()
                    .file(text, Language::C, file, &globals)
                    .0,
            )
        })
    };
    assert_eq!(
        labels([1, 2]),
        ["modify in:PING#1 by:PING", "modify in:PONG#1 by:PONG"]
    );
    assert_eq!(
        labels([2, 1]),
        ["modify in:PONG#1 by:PONG", "modify in:PING#1 by:PING"]
    );
}
