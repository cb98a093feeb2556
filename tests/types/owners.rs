use crate::checks::check_owners_in;

const TYPES: &str = "\
struct a { int len; struct b *b; struct a *next; char cb[8]; };
struct b { int len; struct a in, many[4]; struct a *(*get)(void); };
typedef struct a a_t, *a_p;
typedef struct { int len; } plain_t;
struct a *first(void);
extern struct b global, *table[];
";

/// Checks `code` after the types above, once in the same file and once with them in a header.
#[track_caller]
fn check(code: &str, expected: &str) {
    check_owners_in(&[("main.c", &[TYPES, code].concat())], expected);
    let code = ["#include \"types.h\"\n", code].concat();
    check_owners_in(&[("types.h", TYPES), ("main.c", &code)], expected);
}

#[track_caller]
fn check_body(macros: &str, body: &str, expected: &str) {
    check(
        &format!("{macros}\nvoid f(struct a *p, struct b *q, void *v, int i)\n{{\n{body}\n}}\n"),
        expected,
    );
}

#[test]
fn nothing_within_a_function_bears_on_the_type_of_its_result() {
    let code = "typedef struct a *T;\nT make(void) { typedef struct b *T; }\nint f(void) { return make()->len; }";
    check(code, "a");
}

#[test]
fn a_chain_leads_from_type_to_type() {
    check_body(
        "",
        "p->len = q->len + p->b->len + q->in.len + q->many[i].b->len;",
        "a b b a b",
    );
    check_body(
        "",
        "(*p).len = (&q->in)->len + (**table).len + table[1]->len + global.len;",
        "a a b b b",
    );
    check_body(
        "",
        "first()->len = q->get()->len + (*q->get)()->b->len;",
        "a a b",
    );
    check_body(
        "",
        "p++->len = (p + 1)->len + (1 + q)->len + (i ? 0 : q)->len + (p ?: p->next)->len;",
        "a a b b a",
    );
    check_body(
        "",
        "(v = 0, q)->len = (p = v)->len + p /* ; */\n->len;",
        "b a a",
    );
}

#[test]
fn a_cast_decides() {
    check_body(
        "",
        "((struct b *)p)->len = ((a_p)q)->len + ((a_t *)(q))->len + ((const plain_t *)&i)->len;",
        "b a a plain_t",
    );
    check_body(
        "",
        "i = (long)p->len + (a_t){ 0 }.len + (int)(q)->len;",
        "a a b",
    );
}

#[test]
fn typedefs_and_typeof_are_followed() {
    check_body(
        "",
        "a_t x, *y; a_p z[2]; plain_t w; x.len = y->len + z[0]->len + w.len;",
        "a a a plain_t",
    );
    check_body(
        "",
        "typeof(*q) x; __typeof__(p->b) y; __auto_type z = p->next; x.len = y->len + z->len;",
        "b b a",
    );
    check_body("", "{ typeof(q->in) *q; q->len = 0; }", "a");
}

#[test]
fn the_innermost_declaration_in_view_wins() {
    check_body("", "{ struct b *p; p->len = 0; } p->len = 0;", "b a");
    check_body(
        "",
        "for (struct b *p = q; p; p = 0) p->len = 0;\np->len = 0;",
        "b a",
    );
    check_body(
        "",
        "struct local { int len; } x; struct local *y; x.len = y->len;",
        "local local",
    );
}

#[test]
fn a_record_without_a_tag_is_named_by_what_holds_it() {
    let code = "\
struct wc { union { struct { int len; }; long all; }; union { int len; struct { int len; } deep; } ex; };
static struct { int len; } lone, twin;
void f(struct wc *w) { w->len = w->ex.len + w->ex.deep.len + lone.len + twin.len; }";
    check(code, "wc wc.ex wc.ex.deep lone lone");
}

#[test]
fn a_designator_is_a_member_of_what_it_initialises() {
    check(
        "struct b x = { .len = 1, .in = { .len = 2 }, .in.len = 3, .many = { [1] = { .len = 4 }, { .len = 5 } } };",
        "b a a a a",
    );
    check(
        "struct b x[] = { { .len = 1 }, [4].many[0].len = 2, { 3, { .len = 4 } } };",
        "b a a",
    );
    check_body(
        "",
        "*p = (struct a){ .len = 1, .b = &(struct b){ .len = 2 } };",
        "a b",
    );
    check(
        "#define DEFINE(name, ...) struct b name = { __VA_ARGS__ }\nDEFINE(x, .len = 1, .in = { .len = 2 });",
        "b a",
    );
    check(
        "#define PER_CPU(T, name) __typeof__(T) name\nstatic PER_CPU(struct a, x) = { .len = 1 };",
        "a",
    );
}

#[test]
fn a_member_may_be_a_macros_argument() {
    let macros = "\
#define container_of(ptr, type, member) ({ void *at = (void *)(ptr); (type *)(at - offsetof(type, member)); })
#define each(pos, head, member) for (pos = container_of(head, typeof(*pos), member); pos; )";
    check_body(
        macros,
        "i = offsetof(struct a, len) + offsetof(struct b, in.len);",
        "a a",
    );
    check_body(
        macros,
        "int len = 0; container_of(&len, struct b, len)->len = len;",
        "? b b ?",
    );
    check_body(
        macros,
        "each(p, v, len) container_of(v, struct b, many[1].len);",
        "a a",
    );
    check_body("", "undefined_macro(v, struct b, len);", "b");
}

#[test]
fn a_macro_has_the_type_of_its_expansion() {
    let macros = "\
#define CB(x) ((struct b *)&(x)->cb[0])
#define once(x) (*(const volatile typeof(x) *)&(x))
#define inner(x, tmp) ({ typeof(*x) *tmp = (typeof(*x) *)once(x); check(tmp); (tmp); })
#define guarded(x) inner((x), unique)
#define running first()
#define first() (first())
#define GET(kind, x) ((struct kind *)(x))
#define JOIN(x, y) x##y
#define either(x) _Generic((x), int: (struct a *)0, default: (a_p)0)
#define renamed guarded";
    check_body(
        macros,
        "CB(p)->len = once(p->b)->len + guarded(q)->len + guarded(guarded(p)->b)->len;",
        "b b b b",
    );
    check_body(
        macros,
        "running->len = GET(b, v)->len + JOIN(glo, bal).len + either(i)->len + renamed(q)->len;",
        "a b b a b",
    );
}

#[test]
fn a_macro_may_declare() {
    let code = "\
#define HEADER struct a *owner; int len
#define BITS(name, count) struct b name[count]
#define LIST(type) struct { struct type *head; }
#define ON_STACK(name) struct a name = { 0 }
#define ATTRIBUTE(name) static struct b attribute_##name = { 0 }
#define OLD_TAG a
struct c { HEADER; BITS(bits, 2); LIST(b) list; };
ATTRIBUTE(size);
void f(struct c *c, struct OLD_TAG *old) {
	ON_STACK(x);
	c->len = c->owner->len + c->bits[0].len + c->list.head->len + x.len + attribute_size.len + old->len;
}";
    check(code, "c a b b a b a");
}

#[test]
fn the_arguments_of_a_function_that_a_macro_makes_have_types() {
    check(
        "SYSCALL_DEFINE2(copy, struct a __user *, from, struct b *, to) { to->len = from->len; }",
        "b a",
    );
    check(
        "int old(p, q) struct a *p; struct b *q; { return p->len + q->len; }",
        "a b",
    );
}

#[test]
fn what_cannot_be_told_is_unknown() {
    check_body(
        "",
        "unknown()->len = missing->len + p->lacking->len + UNDEFINED(p)->len;",
        "? ? ? ?",
    );
    check(
        "#define LEN(p) ((p)->len + ((struct b *)(p))->len + ((struct p *)0)->len)\nstruct a *p;",
        "? b ?",
    );
    check_body(
        "#ifdef X\n#define ANY (&global)\n#else\n#define ANY first()\n#endif",
        "ANY->len = 0;",
        "?",
    );
    check_body(
        "typedef loop_b loop_a;\ntypedef loop_a loop_b;\n#define SELF SELF2\n#define SELF2 SELF",
        "loop_a x; x.len = SELF->len;",
        "? ?",
    );
}

#[test]
fn a_tag_names_the_owner_even_without_its_header() {
    check_owners_in(
        &[(
            "a.c",
            "void f(struct sk_buff *skb) { skb->len = skb->next->len; }",
        )],
        "sk_buff ?",
    );
}

#[test]
fn namesakes_are_told_apart_by_what_is_included() {
    let sources = |included: &'static str| {
        [
            (
                "one/priv.h",
                "struct one { int len; };\nstruct priv { struct one *in; };",
            ),
            (
                "two/priv.h",
                "struct two { int len; };\nstruct priv { struct two *in; };",
            ),
            ("two/all.h", "#include \"priv.h\""),
            ("one/user.c", included),
        ]
    };
    check_owners_in(
        &sources("#include \"priv.h\"\nint f(struct priv *p) { return p->in->len; }"),
        "one",
    );
    check_owners_in(
        &sources("#include \"../two/all.h\"\nint f(struct priv *p) { return p->in->len; }"),
        "two",
    );
}

#[test]
fn a_header_may_be_written_in_any_style() {
    let header = "\
#ifdef __cplusplus
extern \"C\" {
#endif
  /* struct fake { */
  #define OPEN { /* a comment that
     runs on } */
  typedef enum { ONE = '}', TWO } kind_t;
  static inline int helper(void) { if (\"}\") { return 1; } return 0; }
  static const int numbers[] = { 1, 2 };
  struct class { struct inner { int len; } inner; };
  struct namespace { int len; };
#if A
  struct __attribute__((packed)) either {
#else
  struct either {
#endif
      int len;
  };
  API struct inner *WINAPI make(int n) __must_check;
  extern struct namespace one __read_mostly, two;
  typedef struct either *(*maker_t)(void);
#ifdef __cplusplus
}
#endif";
    let code = "\
#include \"any.h\"
int f(struct class *c, struct inner *i, maker_t m) { return c->inner.len + i->len + make(1)->len + one.len + two.len + m()->len; }";
    check_owners_in(
        &[("any.h", header), ("a.c", code)],
        "inner inner inner namespace namespace either",
    );
}

#[test]
fn a_source_that_is_included_lends_its_types() {
    let user = "#include \"part.c\"\nint f(void) { return made()->len; }";
    check_owners_in(
        &[
            (
                "part.c",
                "struct s { int len; };\nstatic struct s *made(void) { return 0; }",
            ),
            ("unit.c", user),
        ],
        "s",
    );
}

#[test]
fn a_macro_among_numbers_is_seen_whatever_else_the_header_has() {
    let header = format!(
        "/* {} */\nstruct a {{ int len; }};\nextern struct a *only;\n#define ONE 1\n#define THE only\n",
        "1".repeat(40)
    );
    let code = "#include \"a.h\"\nint f(void) { return THE->len; }";
    check_owners_in(&[("a.h", &header), ("a.c", code)], "a");
}
