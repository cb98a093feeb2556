//! Outlines of whole C files.

use refsift::model::Place;
use refsift::syntax::Scratch;

use super::checks::{analyse, check_definitions, check_files, check_scopes};

#[test]
fn every_kind_of_definition() {
    check_definitions(
        "a.c",
        &[
            ("#define N 1\n#define F(a) int a##_b;", "N:macro F:macro"),
            (
                "struct s { int a, b[2]; union { u8 c : 1; } d; void (*e)(int n); };",
                "s:struct a:member b:member c:member d:member e:member",
            ),
            (
                "typedef struct { int a; } t, *p; typedef int (*f)(int n);",
                "a:member t:typedef p:typedef f:typedef",
            ),
            ("enum e { A = B, C };", "e:enum A:enumerator C:enumerator"),
            (
                "extern int a; int f(int n); struct s; static t b = { c }, d;",
                "b:variable d:variable",
            ),
            (
                "int f(t *a, u b) { v *c = a, d; out: a * 2; }",
                "f:function a:argument b:argument c:local d:local out:label",
            ),
            (
                "void (*handler(int n))(int) {}",
                "handler:function n:argument",
            ),
            (
                "int f(a, b) char *a; t b; { int c; }",
                "f:function a:argument b:argument c:local",
            ),
            (
                "void f(void) { switch (a) { case A: { t b; } default: c = d ? e : g; } }",
                "f:function b:local",
            ),
        ],
    );
}

#[test]
fn attribute_macros_are_not_names() {
    check_definitions(
        "a.c",
        &[
            (
                "static int __init f(void) __acquires(lock) {}",
                "f:function",
            ),
            (
                "static __printf(1, 2) u32 __f(const char *a, ...) {}",
                "__f:function a:argument",
            ),
            (
                "static u32 a __read_mostly = 1; int b __aligned(8); t c UNUSED;",
                "a:variable b:variable c:variable",
            ),
            (
                "struct s { u8 __pad[2]; t __rcu *a; } __packed;",
                "s:struct __pad:member a:member",
            ),
            (
                "struct __attribute__((packed)) s { int a; };",
                "s:struct a:member",
            ),
            ("REGISTER(a)\nREGISTER(b)\nint c;", "c:variable"),
            (
                "STATIC STATUS EFIAPI F(IN UINTN Size, OUT VOID *Data OPTIONAL) {}",
                "F:function Size:argument Data:argument",
            ),
            (
                "typedef void (APIENTRYP PROC)(int a); typedef _Atomic(t) u;",
                "PROC:typedef u:typedef",
            ),
            ("void f(_In_reads_(n) PVOID a) {}", "f:function a:argument"),
            (
                "struct s { int a; } __aligned(1 << N);",
                "s:struct a:member",
            ),
            ("API(int) f(int a) {}", "f:function a:argument"),
            (
                "struct s { GROUP(g, int a; t b;); };",
                "s:struct a:member b:member",
            ),
        ],
    );
}

#[test]
fn a_function_spans_its_head_and_body() {
    check_scopes(
        "a.c",
        &[
            (
                "int x;\nint f(int x) { x; }\nint g(int x);\nint x;",
                "- f f g -",
            ),
            ("SYSCALL_DEFINE2(open, int, x, long, b) { x; }", "open open"),
            (
                "void f(void) {\n#if A\nif (a) {\n#else\nif (x) {\n#endif\nx; } x; }\nint x;",
                "f f f -",
            ),
            (
                "#if A\nint f(int a) {\n#else\nint f(void) {\n#endif\nx; }\nint x;",
                "f -",
            ),
            (
                "void f(void) {\n#if 0\nif (a) { don't\n#endif\nx; }\nint x;",
                "f -",
            ),
            ("extern \"C\" {\nint f(void) { x; }\n}", "f"),
            ("void f(void) {\n#define OPEN {\n}\nint x;", "-"),
        ],
    );
}

#[test]
fn a_loop_macro_is_followed_by_a_statement() {
    check_files(
        "a.c",
        &[],
        &[
            ("void f(void) { each(a) x = 1; }", "write"),
            ("void f(void) { each(a)\n *x = 1; }", "write"),
            ("void f(void) { each(a)\n ++x; }", "modify"),
            ("void f(void) { n = ({ t x = 1; x; }); }", "local, read"),
            ("SYSCALL_DEFINE1(close, unsigned int, x) {}", "argument"),
            (
                "void f(void) { g(a,\n#ifdef A\nb,\n#endif\nx); }",
                "read in:g#3",
            ),
        ],
    );
}

#[test]
fn keywords_and_prose_can_be_looked_up_too() {
    let count = |path, text, name| {
        let mut count = 0;
        analyse(&[(path, text)]).occurrences_of(text, name, &mut |_| count += 1);
        count
    };
    assert_eq!(
        count(
            "a.c",
            "struct a; /* struct */ structs b; \"struct\"",
            "struct"
        ),
        1
    );
    assert_eq!(count("a.txt", "one /* one */ alone", "one"), 2);
    assert_eq!(count("a.S", "mov $one, %eax /* one */", "one"), 1);
}

#[test]
fn any_span_has_a_place_and_a_function_has_lines() {
    let text = "/* a\n b */\nint f(void)\n{\n\treturn g(\"s\");\n}\n";
    let outline = analyse(&[("a.c", text)]);
    let place = |part| {
        let start = text.find(part).unwrap();
        outline
            .label(text, start..start + 1, &mut Scratch::default())
            .place
    };
    assert_eq!(
        ["b", "s\"", "{"].map(place),
        [Place::Comment, Place::String, Place::Code].map(Some)
    );
    let function = outline.definitions(text).next().unwrap().extent;
    let line_at = |offset| text[..offset].matches('\n').count() + 1;
    assert_eq!(line_at(function.start)..=line_at(function.end), 3..=6);
}

#[test]
fn distant_links_are_kept() {
    let text = format!(
        "void f(void) {{ x[{0}0].m = g({0}x); }}",
        "a + ".repeat(300)
    );
    check_files("a.c", &[], &[(&text, "write member:m, read in:g#1")]);
}
