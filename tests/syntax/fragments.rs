//! Lines of a listing, in C.

use refsift::syntax::Language::{self, C};

use super::checks::{check_fragments, fragment_labels};

#[test]
fn the_end_of_the_chain_decides_the_access() {
    check_fragments(
        C,
        &[
            ("x = a->x;", "write, read via:a"),
            ("a->b.x->c[i].d = 1;", "write via:a.b member:c.d"),
            ("x->n += 2;", "modify member:n"),
            (
                "x <<= 1; x >>= 1; x == 1; x <= 1;",
                "modify, modify, read, read",
            ),
            (
                "x++; --x; ++a->x; a++ + x;",
                "modify, modify, modify via:a, read",
            ),
            ("*x = 1; *x++ = 1; (*x)++;", "write, modify, modify"),
            ("a[x] = x[1];", "read, read"),
            ("x[a[0]][1] = 0;", "write"),
            ("((struct s *)x)->a = 1;", "write member:a"),
            ("*(u32 *)(x + 1) = 0;", "read"),
            ("if (a) *x = 1;", "write"),
            ("x(1); x->run(2); (*x)(3);", "call, call member:run, call"),
            ("x()->a = 1;", "call"),
            ("n = sizeof(x++);", "read"),
            ("asm(\"\" : \"=r\" (x) : \"r\" (x));", "address, read"),
        ],
    );
}

#[test]
fn only_a_unary_ampersand_takes_an_address() {
    check_fragments(
        C,
        &[
            ("p = &x->a;", "address member:a"),
            ("p = &a->b[1].x;", "address via:a.b"),
            (
                "n = a & x; n = f(a) & x; n = a[0]&x; n = (a + b) & x;",
                "read, read, read, read",
            ),
            (
                "n = (uintptr_t)&x; n = (u64) & x; n = (void *) &x;",
                "address, address, address",
            ),
            (
                "n = (MASK) & x; n = a && x; n = sizeof(int) & x;",
                "read, read, read",
            ),
            ("return &(x);", "address"),
            ("\t\t& x);", "read"),
            ("\t\t&x);", "address"),
        ],
    );
}

#[test]
fn members_holders_and_callees() {
    check_fragments(
        C,
        &[
            ("f(a, g(b), x);", "read in:f#3"),
            ("f(a, (int)g(x->b) + 1);", "read member:b in:g#1"),
            ("dev->ops->send(a, &x);", "address in:send#2"),
            ("if (x) return (x);", "read, read"),
            ("f(sizeof(*x),", "read in:f#1"),
            ("get(a)->b.x = 1;", "write via:get().b"),
            ("(a + 1)->x = 1;", "write via:?"),
            ("\t->x = 1;", "write via:?"),
            ("(*a).x = 1;", "write via:a"),
            ("f(a,\n  x);", "read in:f#2"),
            ("\t.x = x,", "write via:?, read"),
            ("\t[x] = { .a.x = 1 },", "read, write via:?"),
        ],
    );
}

#[test]
fn declarations_of_every_shape() {
    check_fragments(
        C,
        &[
            ("struct s *x = NULL;", "declare"),
            ("u32 a, *x, b[x];", "declare, read"),
            ("foo_t *x;", "declare"),
            ("unsigned x : 3;", "declare"),
            ("int (*x)(struct s *x);", "declare, argument"),
            ("static const char *const x[] __initconst = {", "declare"),
            ("static int f(struct s *x,", "argument"),
            ("f(struct s *x)", "argument"),
            ("\t\tconst u8 *x, size_t n)", "declare"),
            ("\t\tsize_t n, u8 __user *x)", "argument"),
            ("for (int x = 0; x < n; x++)", "local, read, modify"),
            ("int x(void) {", "function"),
            ("int x(void);", "prototype"),
            ("static int x(int a,", "declare"),
            ("#define x(a) (a)", "macro"),
            ("\t} x;", "declare"),
            ("struct x *a;", "-"),
            ("\t\ta * x);", "read"),
        ],
    );
}

#[test]
fn what_the_text_leaves_open_is_unknown() {
    check_fragments(
        C,
        &[
            ("\tx->a", "unknown member:a"),
            ("\tx->a\n\t\t= 1;", "write member:a"),
            ("\ta = x", "read"),
            ("\tx = 3,", "unknown"),
            ("for_each_thing(x, things) {", "unknown in:for_each_thing#1"),
            ("PRIVATE(x)->a = 1;", "unknown in:PRIVATE#1"),
        ],
    );
}

#[test]
fn well_known_macros_write_their_arguments() {
    check_fragments(
        C,
        &[
            (
                "WRITE_ONCE(x->a, x);",
                "write member:a in:WRITE_ONCE#1 by:WRITE_ONCE, read in:WRITE_ONCE#2",
            ),
            (
                "spin_lock_irqsave(&a, x);",
                "write in:spin_lock_irqsave#2 by:spin_lock_irqsave",
            ),
            (
                "list_for_each_entry(x, &a, b) {",
                "write in:list_for_each_entry#1 by:list_for_each_entry",
            ),
            ("WRITE_ONCE(a[x], 1);", "read in:WRITE_ONCE#1"),
        ],
    );
}

#[test]
fn comments_and_strings_are_told_from_code() {
    check_fragments(
        C,
        &[
            (
                "f(\"x \\\" x\", x); /* x */ // x",
                "string, string, read in:f#2, comment, comment",
            ),
            ("c = '\"'; x = 1;", "write"),
            (" * x = 1 when it is set;", "comment"),
            ("\t * @x: the buffer", "comment"),
            ("   and frees x */ x = 1;", "comment, write"),
            ("   so the caller must hold x while", "comment"),
            ("/* frees\n x = 1;\n */ x = 1;", "comment, write"),
            ("\t\t* x);", "read"),
            ("\t* x = 1;", "write"),
            ("f(\"*/\", x);", "read in:f#2"),
            ("#include <x.h>", "string"),
        ],
    );
    check_fragments(Language::Text, &[("x = 1;", "-")]);
    check_fragments(Language::Shell, &[("echo $# \"$x\" # x", "-, comment")]);
}

#[test]
fn a_hit_need_not_be_a_whole_name() {
    let line = "struct s *p = a->name_len; /* struct */";
    let labels = fragment_labels(line, C, &[0..6, 12..13, 15..21, 22..25, 30..36]);
    assert_eq!(labels, "-, -, read via:a, read via:a, comment");
}
