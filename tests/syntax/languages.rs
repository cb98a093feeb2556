//! Languages other than C.

use refsift::syntax::Language::{self, *};

use super::checks::{analyse, check_definitions, check_fragments, check_scopes};

#[test]
fn a_language_comes_from_a_path_or_an_alias() {
    let paths = [
        "a/b.c",
        "C:\\a.b\\X.CPP",
        "a.tsx",
        "a/Makefile",
        "Kconfig.debug",
        "a.S",
        "a.c/README",
    ];
    assert_eq!(
        paths.map(|path| Language::of_path(Some(path))),
        [C, Cpp, JavaScript, Make, Make, Assembly, Text]
    );
    assert_eq!(Language::of_path(None), C);
    let aliases = ["cxx", "CPP", "golang", "js", "plain", "cobol"].map(Language::from_alias);
    assert_eq!(
        aliases,
        [
            Some(Cpp),
            Some(Cpp),
            Some(Go),
            Some(JavaScript),
            Some(Text),
            None
        ]
    );
}

#[test]
fn a_header_may_turn_out_to_be_cpp() {
    let language = |text| analyse(&[("a.h", text)]).language();
    assert_eq!(language("class A { int b; };"), Cpp);
    assert_eq!(language("struct class *class; int new;"), C);
}

#[test]
fn cpp() {
    check_definitions(
        "a.cc",
        &[
            (
                "namespace n { template <class T> class A : public B<T, int> { public: A(int a) : b{a}, \
                 c(a) {} ~A(); std::map<K, V> b; }; }",
                "n:namespace A:class A:function a:argument b:member",
            ),
            (
                "const T &A::get(const U &u) const noexcept { std::vector<int> v(3); for (auto &e : v) {} }",
                "get:function u:argument v:local e:local",
            ),
            (
                "struct __a { void f() {} __a(int n) noexcept {} }; INLINE T __g(U) {}",
                "__a:struct f:function __a:function n:argument __g:function",
            ),
            (
                "enum class E : int { A }; using T = int; auto f() -> int {}",
                "E:enum A:enumerator T:typedef f:function",
            ),
        ],
    );
    check_scopes(
        "a.cc",
        &[(
            "A::A() : b(x) { x; }\nbool operator==(A a) { x; }",
            "A A operator",
        )],
    );
    check_fragments(
        Cpp,
        &[
            ("this->x = make<T>(x);", "write via:this, read in:make#1"),
            ("s = R\"(\" x)\"; n = 1'000 + x;", "string, read"),
            ("if (a < x && b > c)", "read"),
            ("static_cast<A *>(x)->b = 1;", "write member:b"),
            ("A::A(int x) : x(x) {}", "argument, write, read"),
        ],
    );
}

#[test]
fn java_and_c_sharp() {
    check_definitions(
        "A.java",
        &[
            (
                "@Deprecated public class A<T> extends B implements C, D { private final Map<K, V>[] a = \
                 {}; A() {} @Override public <U> List<U> f(int[] b) throws E, F { a.B c = null; } }",
                "A:class a:member A:function f:function b:argument c:local",
            ),
            (
                "enum E { A(1), B; int f() {} } interface I { void g(); }",
                "E:enum A:enumerator B:enumerator f:function I:interface",
            ),
        ],
    );
    check_scopes(
        "A.java",
        &[(
            "class A { void f() { g(new R() { public void run() { x(); } }); x(); } }",
            "run f",
        )],
    );
    check_definitions(
        "A.cs",
        &[(
            "namespace N { [Flag] class A : B { public int? P { get; set; } int F(out int a) => 1; void G() \
             { foreach (var b in c) {} } } }",
            "N:namespace A:class P:member F:function a:argument G:function b:local",
        )],
    );
    check_fragments(
        CSharp,
        &[
            ("Parse(@\"x\\\", out x);", "string, write in:Parse#2"),
            ("s = $\"x {x:N}\";", "string, read"),
            ("Map(x => 1);", "argument in:Map#1"),
        ],
    );
}

#[test]
fn go() {
    check_definitions(
        "a.go",
        &[
            (
                "package p\ntype S struct {\n a, b int\n io.Reader\n}\nconst (\n A = iota\n B\n)\nvar v T",
                "p:namespace S:struct a:member b:member A:constant B:constant v:variable",
            ),
            (
                "func (s *S) F(a, b int) (interface{}, error) {\n c, d := g()\n}",
                "s:argument F:function a:argument b:argument c:local d:local",
            ),
        ],
    );
    check_fragments(
        Go,
        &[
            ("a = b\n*x = `x`", "write, string"),
            ("a++\nx.f(&x)", "call member:f, address in:f#1"),
            ("a := T{x: x}", "write, read"),
            ("a := map[K]V{x: 1}", "read"),
            ("x, a.x = f()", "write, write via:a"),
        ],
    );
}

#[test]
fn rust() {
    check_definitions(
        "a.rs",
        &[
            (
                "pub struct S<'a> { #[a] pub(crate) b: &'a Map<K, V> } enum E { A(u8), B { c: u8 } }",
                "S:struct b:member E:enum A:enumerator B:enumerator c:member",
            ),
            (
                "impl S { const N: u8 = 1; fn f<T: A>(&self, a: T) -> u8 where T: B, { let Some((b, mut c)) = a; } }",
                "N:constant f:function self:argument a:argument b:local c:local",
            ),
            (
                "mod m { trait T { fn g(); } macro_rules! n {} }",
                "m:namespace T:interface n:macro",
            ),
        ],
    );
    check_fragments(
        Rust,
        &[
            (
                "f(&mut x, r#\"\" x\"#, 'x');",
                "address in:f#1, string, string",
            ),
            (
                "/* /* */ x */ println!(\"\", self.x);",
                "comment, read via:self in:println#2",
            ),
            ("a.map(|x| S { x: x })", "argument in:map#1, write, read"),
            ("*x += a.x::<u8>();", "modify, call via:a"),
        ],
    );
}

#[test]
fn javascript() {
    check_definitions(
        "a.ts",
        &[
            (
                "function f(a, { b }) { let c = 1, d; }\nconst g = async (e: T): U => e;",
                "f:function a:argument b:argument c:local d:local g:function e:argument",
            ),
            (
                "class A extends B { n = 1; static m(a) {} }\ntype T = U",
                "A:class n:member m:function a:argument T:typedef",
            ),
        ],
    );
    check_scopes(
        "a.js",
        &[(
            "a.f = function () { g(() => { x }) }\nx; o = { h() { x } }",
            "f - h",
        )],
    );
    check_fragments(
        JavaScript,
        &[
            (
                "s = `x ${f(x)} x` + /x\"/.test(x) / x",
                "string, read in:f#1, string, string, read in:test#1, read",
            ),
            ("a?.x.catch(b)", "call via:a member:catch"),
        ],
    );
}

#[test]
fn python() {
    check_definitions(
        "a.py",
        &[(
            "N = 1\nclass A(B):\n    async def f(self, a: int = 2, *b):\n        c = 1\n",
            "N:variable A:class f:function self:argument a:argument b:argument",
        )],
    );
    check_scopes(
        "a.py",
        &[(
            "def f():\n    def g():\n        x\n    s = '''\nx'''\n    h(\nx)\nx",
            "g f f -",
        )],
    );
    check_fragments(
        Python,
        &[
            ("self.x += x // 2  # x", "modify via:self, read, comment"),
            ("x //= 2", "modify"),
            ("self.x: int = 1", "write via:self"),
            ("with a as x:", "write"),
            (
                "s = f'x {{x}} {g(x, \"x\")!r:#x} {x}' + x",
                "string, string, read in:g#1, string, string, read, read",
            ),
            ("x, a = f(x=1)", "write, - in:f#1"),
        ],
    );
}
