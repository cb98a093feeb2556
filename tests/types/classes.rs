use refsift::model::Listing;
use refsift::query::Filter;

use crate::checks::{check_owners_in, check_rows, listing_of};
use crate::support::{from_disk, project_path, search};

fn fixture(folder: &str, query: &str) -> Listing {
    search(
        &mut from_disk(&project_path("tests/fixtures/source").join(folder)),
        query,
    )
}

fn lines(listing: &Listing, filter: &str) -> Vec<u32> {
    let rows = Filter::new(filter).unwrap().select(listing).rows;
    rows.into_iter()
        .filter_map(|row| listing.rows.line(row))
        .collect()
}

fn scopes(listing: &Listing) -> String {
    Vec::from_iter(
        listing
            .rows
            .ids()
            .map(|row| listing.rows.get(row).scope.unwrap_or("-")),
    )
    .join(" ")
}

#[test]
fn methods_of_two_classes_stay_apart() {
    let listing = fixture("methods-of-two-classes", "refs:waiting");
    assert_eq!(scopes(&listing), "Gate.__init__ Bell.__init__");
    assert_eq!(lines(&listing, "func:__init__"), [3, 7]);
    assert_eq!(lines(&listing, "func:Bell.__init__"), [7]);
    assert_eq!(lines(&listing, "func:\"__init__\""), [0; 0]);
    assert_eq!(
        lines(&fixture("methods-of-two-classes", "refs:Gate.waiting"), ""),
        [3]
    );
}

#[test]
fn a_methods_scope_has_its_class_in_every_language() {
    for (path, code, expected) in [
        (
            "a.cpp",
            "struct A { void f() { x; }\nfriend void g() { x; } };\ntemplate <class T> void B<T>::f() { x; }\nvoid f() { x; }",
            "A.f g B.f f",
        ),
        (
            "a.java",
            "class A { void f() { x(); }\nclass B { void f() { x(); } } }",
            "A.f B.f",
        ),
        (
            "a.cs",
            "namespace N { class A { void F() { x(); } } }",
            "A.F",
        ),
        (
            "a.go",
            "func (a *A) f() { x() }\nfunc (B[T]) f() { x() }\nfunc f() { x() }",
            "A.f B.f f",
        ),
        (
            "a.rs",
            "impl A { fn f() { x() } }\nimpl<T> Show for B<T> where T: C { fn f() { x() } }",
            "A.f B.f",
        ),
        (
            "a.ts",
            "class A extends B { f() { x() } }\nfunction f() { x() }",
            "A.f f",
        ),
        (
            "a.py",
            "class A:\n  def f(self):\n    x()\n    def inner():\n      x()\ndef f():\n  x()",
            "A.f inner f",
        ),
    ] {
        assert_eq!(
            scopes(&listing_of(&[(path, code)], "refs:x")),
            expected,
            "{path}"
        );
    }
}

#[test]
fn an_owner_comes_from_the_receiver_or_a_written_type() {
    let check = |path, code, expected| check_owners_in(&[(path, code)], expected);
    let java = "\
class Ab { int len; Cd next; class In { int f() { return len; } }
  int f(Cd c, Cd[] all, Other o) { var v = new Cd(); return len + this.len + c.len + next.len + v.len + all[0].len + o.len + g().len; }
  int g(int len) { return len; } }
class Cd { int len; }
class Ef extends Cd { int f() { return len + this.len; } }
class Gh extends Far { int f() { return this.len; } }";
    check("a.java", java, "Ab Ab Ab Cd Cd Cd ? Other ? ? Cd Cd ?");
    check(
        "a.cs",
        "class Ab { int len; int F(Ab other) { return len + other?.len; } }",
        "Ab Ab",
    );
    let go = "type Ab struct {\n\tlen int\n\tnext *Cd\n}\nfunc (a *Ab) f(c pkg.Cd, all []Cd) {\n\tv := &Cd{len: 1}\n\tuse(a.len, a.next.len, c.len, v.len, all[0].len)\n}";
    check("a.go", go, "Cd Ab Cd Cd Cd ?");
    let rust = "struct Ab { len: u8 }\nimpl Ab { fn f(&self, c: &mut Cd, b: Box<Cd>) -> Self { use_it(self.len, c.len, b.len); Self { len: 1 } } }";
    check("a.rs", rust, "Ab Cd ? Ab");
    check(
        "a.ts",
        "class Ab { f(c: Cd, d) { this.len = c.len + d.len; const v = new Cd(); v.len; } }",
        "Ab Cd ? Cd",
    );
    check(
        "a.py",
        "class Ab:\n  def f(self, c: Cd, d):\n    self.len = c.len + d.len",
        "Ab Cd ?",
    );
}

#[test]
fn what_a_class_may_inherit_stays_in_the_result() {
    let sources = [
        ("Base.java", "class Base { int size; }"),
        (
            "Child.java",
            "class Child extends Base { void f(Child c, Other o) {\nsize = 1;\nc.size = 2;\no.size = 3;\n} }",
        ),
        ("Other.java", "class Other { int size; }"),
        (
            "User.java",
            "class User { void f(Child c, Base b, int size) {\nc.size = size;\nb.size = 5;\n} }",
        ),
    ];
    let expected = [
        "Child.java:2 size write",
        "Child.java:3 size write",
        "User.java:2 size write",
        "User.java:3 size write of Base",
    ];
    check_rows(&sources, "refs:Base.size", "-access:declare", &expected);
}

const SHAPES: &str = "\
namespace lib {
struct Part { int len; };
class API Base { protected: int len; public: static Part *shared(); };
class Whole final : public Base, private Missing<int> {
 public:
  using Piece = Part *;
  struct Rep : Base { Part part; };
  explicit Whole(int len);
  Piece piece() const;
  int f(const Part &p);
 private:
  std::unique_ptr<Part> owned_;
  std::vector<Part> parts_;
  std::map<int, Rep *> reps_;
};
}";

#[track_caller]
fn check_method(body: &str, expected: &str) {
    let code = format!("#include \"shapes.h\"\nint lib::Whole::f(const Part &p) {{\n{body}\n}}");
    check_owners_in(&[("shapes.h", SHAPES), ("a.cpp", &code)], expected);
}

#[test]
fn a_method_sees_its_class_and_its_bases() {
    check_method(
        "len = this->len + (*this).len + Base::len + p.len;",
        "Base Base Base Base Part",
    );
    check_method(
        "int len = 0; return len + piece()->len + shared()->len + lib::Base::shared()->len;",
        "? Part Part Part",
    );
    check_method(
        "Rep r; return r.len + r.part.len + Part().len + static_cast<const Rep *>(v)->len;",
        "Base Part Part Base",
    );
    let code = "#include \"shapes.h\"\nWhole::Whole(int len) : len(len) {}";
    check_owners_in(&[("shapes.h", SHAPES), ("a.cpp", code)], "Base ?");
}

#[test]
fn standard_templates_give_what_they_hold() {
    check_method(
        "return owned_->len + owned_.get()->len + parts_[0].len + parts_.back().len + parts_.len;",
        "Part Part Part Part ?",
    );
    check_method(
        "for (auto &it : parts_) it.len = reps_[1]->len + reps_.find(1)->second->len;",
        "Part Base Base",
    );
    check_method(
        "auto made = std::make_unique<Rep>(); auto *raw = new Part(); made->len = raw->len;",
        "Base Part",
    );
}

#[test]
fn a_containers_changing_methods_store() {
    let listing = fixture("mutating-method", "refs:items");
    assert_eq!(lines(&listing, "access:store"), [4, 6]);
    let sources = [
        ("a.py", "items.append(1)\nitems.count(1)"),
        ("b.c", "void f(void) { items->insert(1); }"),
    ];
    check_rows(
        &sources,
        "refs:items",
        "access:store",
        &["a.py:1 items call"],
    );
}

#[test]
fn a_stream_and_a_tie_write() {
    assert_eq!(
        lines(
            &fixture("stream-and-tie-writes", "refs:level"),
            "access:write"
        ),
        [2, 3]
    );
    let code = "void f() {\nsource >> a >> x;\nwhile (in >> x) {}\ny = bits >> x;\nif (bits >> x) {}\nreturn a >> x;\n}";
    assert_eq!(
        lines(&listing_of(&[("a.cpp", code)], "refs:x"), "access:write"),
        [2, 3]
    );
}

#[test]
fn methods_and_constructors_hide_no_owner() {
    let code = "struct A { A(void *); void f() {} int len; };\nvoid g() { A a(1), b (this); a.len = b.len; }";
    check_rows(
        &[("a.cpp", code)],
        "refs:A.len",
        "owner:A",
        &[
            "a.cpp:1 len declare of A",
            "a.cpp:2 len write of A",
            "a.cpp:2 len read of A",
        ],
    );
    let spaced = [(
        "a.cpp",
        "struct A { int operator () [[nodiscard]] (int) { return x; } };",
    )];
    assert_eq!(scopes(&listing_of(&spaced, "refs:x")), "A.operator()");
}
