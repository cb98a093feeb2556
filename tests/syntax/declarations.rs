//! Declarations as they are written in old C, firmware, C++, assembly and Kconfig.

use super::checks::{check_definitions, check_files, check_scopes};

#[test]
fn branches_that_split_a_declaration() {
    check_definitions(
        "a.c",
        &[
            (
                "enum {\n#if A\nB\n#elif C\nD = 1\n#else\nE\n#endif\n};",
                "B:enumerator D:enumerator E:enumerator",
            ),
            (
                "enum {\n#ifdef A\nB\n#endif\n#ifdef C\nD\n#endif\n};",
                "B:enumerator D:enumerator",
            ),
            ("enum {\nLIST(a)\nLAST };", "LAST:enumerator"),
            (
                "static int\n#if A\nf(a_t)\n#else\ng()\n#endif\n{}",
                "f:function g:function",
            ),
            (
                "#if A\nstatic int\n#else\nlong\n#endif\nf(void) {}",
                "f:function",
            ),
            (
                "void f(\n#if A\nint a\n#else\nlong b\n#endif\n) {}",
                "f:function a:argument b:argument",
            ),
            (
                "#if A\nstruct a\n#else\nunion b\n#endif\n{ int c; };",
                "a:struct b:union c:member",
            ),
            (
                "int a =\n#if A\nb * c\n#else\nd * e\n#endif\n;",
                "a:variable",
            ),
            (
                "#if A\nint a\n#else\nlong b\n#endif\n= 1;",
                "a:variable b:variable",
            ),
            (
                "void f() {\n\tif (a) {\n#if A\n\t} else\n\t\tb();\n#else\n\t}\n#endif\n}\nint g() {}",
                "f:function g:function",
            ),
        ],
    );
    check_scopes(
        "a.cc",
        &[
            (
                "A::A()\n#if B\n: x(1)\n#else\n: x(2)\n#endif\n{ x; }",
                "A A A",
            ),
            (
                "class A\n#if B\n: C\n#else\n: D\n#endif\n{ void f() { x; } };",
                "f",
            ),
        ],
    );
}

#[test]
fn names_in_parentheses_and_macros() {
    check_definitions(
        "a.c",
        &[
            (
                "int (a), (b) = 1, (c[2]), ((d));",
                "a:variable b:variable c:variable d:variable",
            ),
            (
                "size_t (length)(const char *s) {}",
                "length:function s:argument",
            ),
            ("API state *(make) (int a) {}", "make:function a:argument"),
            ("int (f(int a)) {}", "f:function a:argument"),
            ("int ((f))(int a) {}", "f:function a:argument"),
            (
                "local uLong f OF((int a)); T g _ANSI_ARGS_((T *b)) {}",
                "g:function b:argument",
            ),
            ("typedef T (*hook) __P((int a));", "hook:typedef"),
            ("int __NTH (f (int a)) {}", "f:function a:argument"),
            ("void TRANS(Open)(int a) {}", "Open:function a:argument"),
            (
                "extern API(int) f(void) {}\nAPI(T *)\ng(int a) {}",
                "f:function g:function a:argument",
            ),
            (
                "PRAGMA(a)\nint f() {}\nEMPTY()\n\nint g() {}\nNOTE(USED(1))\nstatic void\nh() {}",
                "f:function g:function h:function",
            ),
            (
                "int a aligned(8), b __section(\"s\") = 1, c UNUSED;",
                "a:variable b:variable c:variable",
            ),
            (
                "[[nodiscard]] int f([[maybe_unused]] int a) {}",
                "f:function a:argument",
            ),
            (
                "struct a __packed { int b; }; struct PACKED c { int d; };",
                "a:struct b:member c:struct d:member",
            ),
            (
                "typedef struct { int a; } A, *PA, FAR *LPA, (*F)(int), R[2];",
                "a:member A:typedef PA:typedef LPA:typedef F:typedef R:typedef",
            ),
            (
                "void f(void (*done)(int), int b) {}",
                "f:function done:argument b:argument",
            ),
        ],
    );
    check_files(
        "a.c",
        &[],
        &[(
            "int _EXFUN(x, (int a));\nAPI(int)\nx(int a);",
            "prototype, prototype",
        )],
    );
}

#[test]
fn embedded_compilers() {
    check_definitions(
        "a.c",
        &[
            (
                "__no_init char a @ \"RAM\", b @ 0x10;",
                "a:variable b:variable",
            ),
            ("void f(void) interrupt 1 using 2 {}", "f:function"),
            (
                "void interrupt 5 f(void) {} void g(void) @ \"ROM\" {}",
                "f:function g:function",
            ),
            (
                "void __interrupt() f(void) {} void __interrupt(high) g(void) {}",
                "f:function g:function",
            ),
            (
                "interrupt [TIMER] void f(void) {} @far @interrupt void g(void) {}",
                "f:function g:function",
            ),
            (
                "__sfr __at 0x80 a; __sbit __at(0x81) b; sbit c = P1^0;",
                "a:variable b:variable c:variable",
            ),
            (
                "__asm void f(void) {} void g(void) __irq {}",
                "f:function g:function",
            ),
        ],
    );
}

#[test]
fn cpp_as_it_is_written() {
    check_definitions(
        "a.cc",
        &[
            (
                "struct A { operator bool() const {} int operator()(int a) {} void operator,(A) {} };",
                "A:struct operator:function operator:function a:argument operator:function",
            ),
            (
                "A &A::operator=(A &&a) noexcept { B::operator=(a); }",
                "operator:function a:argument",
            ),
            (
                "struct IO { IO(A) {} ~IO(void) {} }; IO::IO() : a{1}, b(2) {}",
                "IO:struct IO:function IO:function IO:function",
            ),
            (
                "int (A::*a)(int); int A::*b; int (&c)[2] = d; int e{1}, f{2};",
                "a:variable b:variable c:variable e:variable f:variable",
            ),
            (
                "std::map <int, A> a; vector < vector <A> > b;",
                "a:variable b:variable",
            ),
            (
                "class API(1) A final : B {}; class [[old]] C {}; class API D; class E FINAL {};",
                "A:class C:class E:class",
            ),
            (
                "class A {\nQ_OBJECT\nQ_PROPERTY(int a READ a)\nsignals:\nvoid b();\npublic Q_SLOTS:\nvoid c() {}\n};",
                "A:class c:function",
            ),
            (
                "class A {\nQ_OBJECT\nsignals:\nvoid b() {}\n};",
                "A:class b:function",
            ),
            (
                "export module a;\nimport std;\nexport int f() {}\nexport { int b; }",
                "f:function b:variable",
            ),
            (
                "template <class T> concept C = requires(T t) { t.a; }; using A [[old]] = B;",
                "C:typedef A:typedef",
            ),
            (
                "auto f = [a = 1]<class T>(T b) mutable -> T { int c; };",
                "f:variable a:local b:argument c:local",
            ),
            (
                "void f() { g([] { int a; }); auto &&[b, c] = d; e[1](h * i); }",
                "f:function a:local b:local c:local",
            ),
        ],
    );
    check_scopes(
        "a.cc",
        &[
            (
                "A::A() try : x(1) { x; } catch (E e) { x; } catch (...) { x; } int x;",
                "A A A A -",
            ),
            ("A::A() throw() : a{x} { x; } int x;", "A A -"),
            (
                "template <class T> auto f(T t) -> T requires (A<T> && B<T>) { x; }",
                "f",
            ),
            (
                "TEST(Suite, lower) { x; } TYPED_TEST_P(A, B) { x; }",
                "lower B",
            ),
        ],
    );
    check_files(
        "a.cu",
        &[],
        &[
            ("void f() { x<T><<<a, x>>>(b); }", "call, read"),
            (
                "struct A { MOCK_METHOD(int, x, (int a), (const)); MOCK_METHOD1(x, int(int)); };",
                "prototype in:MOCK_METHOD#2, prototype in:MOCK_METHOD1#1",
            ),
            ("void f() { g(a < x, x > b); }", "read in:g#1, read in:g#2"),
        ],
    );
    check_definitions(
        "a.h",
        &[
            ("struct A { ~A() {} };", "A:struct A:function"),
            ("enum class A { B };", "A:enum B:enumerator"),
        ],
    );
    check_files(
        "A.java",
        &[],
        &[(
            "class A { void f() { g(1, (x, b) -> x); } }",
            "argument in:g#2, read in:g#2",
        )],
    );
}

#[test]
fn assembly_and_kconfig() {
    check_definitions(
        "a.S",
        &[
            (
                "a: b: mov c, d\n1: jmp 1b\n.Le:\n\\f:\n",
                "a:label b:label Le:label",
            ),
            (
                "ENTRY(a)\nENDPROC(a)\nSYM_DATA(b, .long 0)\nSECTION_FUNC(text, c)\nEXPORT_SYMBOL(a)",
                "a:function b:variable c:function",
            ),
            (
                ".equ A, 1\n.set noreorder\nB = 2\n.macro c d\n.endm",
                "A:constant B:constant c:macro",
            ),
            (
                "a PROC\na ENDP\nB EQU 1\n%macro c 1\n%endmacro",
                "a:function B:constant c:macro",
            ),
            (
                "ENTRY(a)\nSECTIONS {\n.text : {\nb = .;\n}\n}",
                "b:constant",
            ),
        ],
    );
    check_scopes(
        "a.S",
        &[("SYM_CODE_START(f)\ncall x\nSYM_CODE_END(f)\ncall x", "f -")],
    );
    check_definitions(
        "a.h",
        &[("#include <a.h>\n.macro PUSH a\n.endm", "PUSH:macro")],
    );
    check_definitions(
        "Kconfig",
        &[(
            "config 64BIT\n\thelp\n\t  config file\nmenuconfig NET # all\n\tselect A",
            "64BIT:config NET:config",
        )],
    );
}

#[test]
fn cxx_that_is_spaced_apart() {
    check_files(
        "a.cc",
        &[],
        &[
            ("void f () { Occs & x = occs (1); a & x; }", "local, read"),
            (
                "void f () { for (Watch & x : all) g (x); }",
                "local, read in:g#1",
            ),
            ("void f () { p = new (x) T (1); x->~T (); }", "read, call"),
        ],
    );
}

#[test]
fn heads_that_look_like_something_else() {
    for (path, text, expected) in [
        (
            "a.cc",
            "template <> void f<1>(void *p) {}",
            "f:function p:argument",
        ),
        (
            "A.java",
            "class A { static class B extends A { B() {} } }",
            "A:class B:class B:function",
        ),
        (
            "A.java",
            "class A { @Override\n<T extends B> T f() {} }",
            "A:class f:function",
        ),
        (
            "a.cs",
            "using N = A.B;\nclass A { int this[int at] { get { return 1; } } int f(in T a) {} }",
            "N:typedef A:class this:member f:function a:argument",
        ),
        (
            "a.rs",
            "impl A { fn f<'a, T: U>() {} fn g<T>() {} }",
            "f:function g:function",
        ),
        (
            "a.cs",
            "class A { public (bool, T) f() {} new public void g() {} }",
            "A:class f:function g:function",
        ),
        (
            "a.rs",
            "impl<const N: u8> A for B {} mod m {}",
            "m:namespace",
        ),
        (
            "a.js",
            "A.prototype.b = c; A.prototype.d = function () {}; A.prototype.e.call(f)",
            "b:member d:function",
        ),
    ] {
        check_definitions(path, &[(text, expected)]);
    }
}
