use crate::checks::check_targets;

#[test]
fn a_name_refers_to_the_nearest_declaration() {
    let code = "\
static int n;
void f(int n) {
	use(n);
	{ int n = 1; use(n); }
	for (int n = 0; n < 1;) use(n);
	use(n);
}
void g(void) { use(n); }
#define TWICE(n) (n + n)";
    check_targets(
        &[("a.c", code)],
        "n",
        "a.c:2 a.c:4 a.c:5 a.c:5 a.c:2 a.c:1 a.c:9 a.c:9",
    );
}

#[test]
fn a_definition_wins_over_its_prototype() {
    let code = "#include \"a.h\"\nstatic void own(void);\nvoid f(void) { own(); shared(); far(); }\nstatic void own(void) {}\nvoid shared(void) {}";
    let sources = [
        ("a.h", "void shared(void);\nvoid far(void);"),
        ("a.c", code),
    ];
    check_targets(&sources, "own", "a.c:4");
    check_targets(&sources, "shared", "a.c:5");
    check_targets(&sources, "far", "a.h:2");
}

#[test]
fn every_configuration_keeps_its_candidate() {
    let header = "\
struct s {
#ifdef WIDE
	long len;
#else
	int len;
#endif
};
#ifdef DEBUG
void check(void);
#else
static inline void check(void) {}
#endif";
    let sources = [
        ("a.h", header),
        (
            "a.c",
            "#include \"a.h\"\nvoid f(struct s *p) { p->len = 0; check(); }",
        ),
    ];
    check_targets(&sources, "len", "a.h:3|a.h:5");
    check_targets(&sources, "check", "a.h:9|a.h:11");
}

#[test]
fn each_platform_is_a_candidate_except_within_one() {
    let sources = |user| {
        let io = "static inline void out(void) {}";
        [
            ("arch/a/include/asm/io.h", io),
            ("arch/b/include/asm/io.h", io),
            ("arch/c/include/asm/io.h", io),
            ("include/linux/io.h", "#include <asm/io.h>"),
            ("tools/include/asm/io.h", io),
            (user, "#include <linux/io.h>\nvoid f(void) { out(); }"),
        ]
    };
    let all = "arch/a/include/asm/io.h:1|arch/b/include/asm/io.h:1|arch/c/include/asm/io.h:1";
    check_targets(&sources("drivers/x.c"), "out", all);
    check_targets(
        &sources("arch/b/kernel/x.c"),
        "out",
        "arch/b/include/asm/io.h:1",
    );
}

#[test]
fn a_header_that_is_not_included_is_not_seen() {
    check_targets(
        &[
            ("far/own.h", "static inline int helper(void) {}"),
            ("near/a.c", "void f(void) { helper(); }"),
        ],
        "helper",
        "?",
    );
}

#[test]
fn labels_tags_and_macros_have_targets_too() {
    let code = "struct out { int a; };\n#define out(x) x\nvoid f(struct out *p) {\n\tgoto out;\nout:\n\tout(1);\n}";
    check_targets(&[("a.c", code)], "out", "a.c:1 a.c:5 a.c:2");
}
