//! One mistake costs no more than its own statement.

use refsift::syntax::Tag;

use super::checks::{analyse, check_definitions, check_files, check_scopes, words};

/// Each has the functions `f1` to `f5`, and each of those uses the name `in_f1` and so on.
const PROGRAMS: &[(&str, &str)] = &[
    (
        "a.c",
        r#"#include <stdio.h>
static const struct pin pins[] = {
	{ "left", 1 },
	{ "right", 2 },
};
static int f1(struct port *port,
	      int count)
{
	for (int i = 0; i < count; i++) {
		if (port->slots[i] == 'a')
			goto out;
	}
out:
	return in_f1;
}
#ifdef WIDE
void f2(void) {
	printf("%d (of %d)\n", in_f2,
	       limit(2));
}
#else
int f3(void) { return in_f3; }
#endif
struct state {
	int (*step)(int);
};
static char *
f4(int mode)
{
	switch (mode) {
	case 1:
		do {
			in_f4++;
		} while (more());
	}
}
void f5(void) { in_f5 = 0; }
"#,
    ),
    (
        "a.cc",
        r#"namespace oven {

int f1(const std::vector<int> &all) {
  each(all, [&](int one) {
    log("one", one);
  });
  return in_f1;
}

class Door : public Part {
 public:
  int f2() const { return in_f2; }
  void f3(int angle) {
    if (angle > limits[0]) {
      in_f3 = angle;
    } else {
      fail("angle");
    }
  }

 private:
  bool f4() { return in_f4; }
  int width_{0};
};

void Door::f5() { in_f5 = 0; }

}
"#,
    ),
    (
        "A.java",
        r#"package oven;
public class Door {
    private final int[] limits = { 1, 2 };
    int f1() { return in_f1; }
    @Override
    public void f2(int angle)
        throws Jam {
        try {
            turn("left", in_f2);
        } catch (Slip slip) {
            limits[0] = 'a';
        }
    }
    static void f3() {
        in_f3++;
    }
    void f4() { in_f4++; }
    void f5() { in_f5++; }
}
"#,
    ),
    (
        "a.go",
        r#"package oven
import (
	"fmt"
)
func f1(all []int) int {
	for _, one := range all {
		fmt.Println("one", one)
	}
	return in_f1
}
func (d *Door) f2() {
	use(`raw`, in_f2)
}
func f3() { in_f3++ }
func f4() {
	use(Door{
		width: in_f4,
	})
}
func f5() { in_f5++ }
"#,
    ),
    (
        "a.rs",
        r#"use std::fmt;
fn f1(all: &[u8]) -> u8 {
    for one in all {
        println!("one {}", one);
    }
    in_f1
}
impl Door {
    fn f2(&self) {
        turn("left", in_f2);
    }
    fn f3(&self) -> u8 { in_f3 }
}
fn f4() {
    let name = "";
    take(in_f4, " ");
}
fn f5() { in_f5 }
"#,
    ),
    (
        "a.js",
        r#"const limits = [1, 2];
function f1(all) {
  all.forEach((one) => {
    log('one', /[(]/.test(one));
  });
  return in_f1;
}
class Door {
  f2(angle) {
    return `at ${angle}` + in_f2;
  }
  f3() { in_f3++; }
}
function f4() {
  return <p title="a">It's {in_f4} <b>now</b></p>;
}
function f5() { in_f5++; }
"#,
    ),
    (
        "a.py",
        r#"LIMITS = [
    1,
]
def f1(all):
    """Counts."""
    for one in all:
        log("one", one[0])
    return in_f1
class Door:
    def f2(self,
           angle):
        turn({'left': angle}, in_f2)
    def f3(self):
        """Opens.
        """
        in_f3()
def f4():
    in_f4()
def f5():
    in_f5()
"#,
    ),
];

const STRAYS: &[&str] = &["\"", "'", "`", "(", ")", "[", "]", "{", "}"];
const DIRECTIVES: &[&str] = &["\n#if A\n", "\n#if 0\n", "\n#endif\n"];

/// The functions that start after the line of `offset`, and are not found or do not hold their own code.
fn lost_after(path: &str, text: &str, offset: usize) -> Vec<String> {
    let outline = analyse(&[(path, text)]);
    let line_end = offset + text[offset..].find('\n').unwrap_or(0);
    let is_lost = |name: &String| {
        let (Some(span), Some(inner)) = (
            words(text, name).pop(),
            words(text, &format!("in_{name}")).pop(),
        ) else {
            return false;
        };
        // A head may start on the line before its name.
        let is_later = span.start > line_end + 1;
        let is_found = outline.tag_at(text, span.clone()) == Some(Tag::Function);
        is_later && !(is_found && outline.scope_at(inner.start) == Some(span))
    };
    (1..=5)
        .map(|number| format!("f{number}"))
        .filter(is_lost)
        .collect()
}

#[test]
fn every_function_after_a_stray_mark_is_found() {
    let mut random = fastrand::Rng::with_seed(15);
    let mut faults = Vec::new();
    for &(path, program) in PROGRAMS {
        assert_eq!(lost_after(path, program, 0), [""; 0], "{path}");
        let has_directives = matches!(path, "a.c" | "a.cc");
        let strays = [STRAYS, if has_directives { DIRECTIVES } else { &[] }].concat();
        // Not in a word, a margin or a directive, where a mark would change more than one thing.
        let is_between_tokens = |&at: &usize| {
            let line = program[..at].rsplit('\n').next().unwrap();
            let is_word = |it: char| it.is_alphanumeric() || it == '_';
            let is_in_word = line.ends_with(is_word) && program[at..].starts_with(is_word);
            let is_in_margin =
                line.trim().is_empty() && program[at..].starts_with([' ', '\t', '#']);
            !(is_in_word || is_in_margin || line.starts_with('#'))
        };
        let places: Vec<_> = (0..program.len()).filter(is_between_tokens).collect();
        for _ in 0..1500 {
            let (at, stray) = (
                places[random.usize(..places.len())],
                strays[random.usize(..strays.len())],
            );
            let text = [&program[..at], stray, &program[at..]].concat();
            let lost = lost_after(path, &text, at + stray.len());
            if !lost.is_empty() {
                let before = program[..at].rsplit('\n').next().unwrap();
                let after = program[at..].lines().next().unwrap();
                faults.push(format!(
                    "{path}: {before}«{}»{after} loses {lost:?}",
                    stray.trim()
                ));
            }
        }
    }
    faults.sort();
    faults.dedup();
    assert!(
        faults.is_empty(),
        "{} faults\n{}",
        faults.len(),
        faults.join("\n")
    );
}

#[test]
fn a_missing_closer_ends_with_its_statement() {
    check_scopes(
        "a.c",
        &[
            (
                "void f(void)\n{\n\tx;\nvoid g(void)\n{\n\tx;\n}\nint x;",
                "f g -",
            ),
            (
                "void f(void)\n{\n\tif (a) {\n\t\tx;\n\tx;\n}\nint x;",
                "f f -",
            ),
            ("void f(void) { x; } /* open\nvoid g(void) { x; }", "f g"),
            ("char *s = R\"(open\nvoid g(void) { x; }", "g"),
            (
                "#if 0\nThis isn't used (yet\n#endif\nvoid g(void) { x; }",
                "g",
            ),
            ("#if 0\nold words\n#endif\nvoid g(void) { x; }", "g"),
        ],
    );
    check_files(
        "a.c",
        &[],
        &[(
            "void f(void)\n{\n\tg(a, h(b);\n\tint x;\n\tx = 1;\n}",
            "local, write",
        )],
    );
    check_definitions(
        "a.py",
        &[("a = \"\"\"open\ndef f(): pass\n", "a:variable f:function")],
    );
}

#[test]
fn literals_end_where_they_should() {
    check_files(
        "a.cc",
        &[],
        &[
            ("int a = 1'0'0 + x + 0xA'B'C + x + 1'000;", "read, read"),
            ("auto a = u8R\"-(x)\")-\" + x;", "read"),
            ("auto a = ERR\"(\" + x;", "read"),
            ("// a\rint x;\r#define A\rlong x;", "variable, variable"),
        ],
    );
    check_files(
        "a.tsx",
        &[],
        &[
            (
                "a = <p>x isn't {x} // or /* {x}</p>; x = 1;",
                "read, read, write",
            ),
            (
                "a = <>\n<A b=\"x\" async c={x} />— `{x}\n</>; x++;",
                "read, read, modify",
            ),
            (
                "a = <ul>{x.map(b => <li>'{x}</li>)}'</ul>; x++;",
                "call member:map, read in:map#1, modify",
            ),
            ("a = <T>x; b = <T,>(c) => x; x = 1;", "read, read, write"),
            ("if (a) /['x]/.test(b); x = 1;", "write"),
            ("a = (b) / x / 2;", "read"),
        ],
    );
}
