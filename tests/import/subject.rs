//! What a listing is taken to be about.

use refsift::import::{Importer, Options, Step};
use refsift::model::Pattern::{self, Name, NameRegex, Regex, Text, Word};
use refsift::model::{Basis, Listing};

use crate::check::read;

type Expected<'a> = &'a [(fn(String) -> Pattern, &'a str)];

#[track_caller]
fn check_subject(input: &str, expected: Expected) {
    let expected: Vec<_> = expected
        .iter()
        .map(|(kind, text)| kind((*text).to_owned()))
        .collect();
    assert_eq!(read(input).subject.patterns, expected, "{input}");
}

#[track_caller]
fn check_rows(rows: &[&str], expected: Expected) {
    let rows = (1..)
        .zip(rows)
        .map(|(line, text)| format!("a.c:{line}:{text}\n"));
    check_subject(&rows.collect::<String>(), expected);
}

#[test]
fn a_header_gives_every_term_that_is_not_negated() {
    let check = |query: &str, expected| {
        check_subject(
            &format!("Lines Matching {query}\n1 r.slot = a + b;\n"),
            expected,
        )
    };
    check("+full:slot +type:c", &[(Word, "slot")]);
    check(
        "+(refs:a refs:b) -refs:r -path:test",
        &[(Name, "a"), (Name, "b")],
    );
    check("full:\"r . slot\"~2", &[(Text, "r.slot")]);
    check("refs:sl* (defs:a)^2.0", &[(Name, "sl*"), (Name, "a")]);
    check("refs:/sl.t/", &[(NameRegex, "sl.t")]);
    check("full:slo", &[(Text, "slo")]);
    check("refs:slit~1", &[]);
    check_subject(
        "# Query: sl\\\\w+\n# Flags: RegExp\n\na.c:\n  1: slot\n",
        &[(Regex, r"sl\w+")],
    );
}

#[test]
fn rows_give_a_name_a_part_a_phrase_or_a_few_names() {
    check_rows(&["struct ep *ep;", "struct x y = ep;"], &[(Name, "ep")]);
    check_rows(
        &["struct a b;", "f(struct c *d)", "struct e {"],
        &[(Name, "struct")],
    );
    check_rows(&["Slot = 1;", "f(SLOT);", "slot++"], &[(Word, "slot")]);
    check_rows(
        &["spin_lock(a);", "unlock(b);", "x = locked;", "block"],
        &[(Text, "lock")],
    );
    check_rows(
        &[
            "p = (void *)a;",
            "f((void *) b)",
            "(void *)0,",
            "g(1, (void *)c);",
        ],
        &[(Text, "(void *)")],
    );
    check_rows(
        &["e(\"out of memory\");", "// is out of memory here"],
        &[(Text, "out of memory")],
    );
    check_rows(
        &[
            "a = alloc(1);",
            "free(b);",
            "c = alloc(2);",
            "free(d);",
            "alloc(3)",
        ],
        &[(Name, "alloc"), (Name, "free")],
    );
}

#[test]
fn rows_that_single_nothing_out_give_nothing() {
    check_rows(&["qhp->ep = other;"], &[]);
    check_rows(&["one = two;", "three(four);", "five++;"], &[]);
    check_rows(&["return drops;"], &[(Name, "drops")]);
}

#[test]
fn columns_decide_between_names() {
    check_subject("a.c:1:6:qhp->ep = other;\n", &[(Name, "ep")]);
}

#[test]
fn the_subject_comes_with_the_first_rows_and_is_revised_at_the_end() {
    let rows = |from: u32, text: &str| -> String {
        (from..from + 20_000)
            .map(|line| format!("a.c:{line}:{text} = {line};\n"))
            .collect()
    };
    let input = rows(1, "early_name->ep") + &rows(20_001, "x->ep") + "b.c:1:step;\n";
    let mut importer = Importer::new(Box::new(std::io::Cursor::new(input)), Options::default());
    let mut listing = Listing::default();
    assert_eq!(importer.step(&mut listing), Ok(Step::More));
    assert!((1..5000).contains(&listing.rows.len()));
    assert_eq!(listing.subject.name().unwrap(), "early_name");
    while importer.step(&mut listing) == Ok(Step::More) {}
    assert_eq!(
        (
            listing.subject.name().unwrap().as_str(),
            listing.subject.basis
        ),
        ("ep", Basis::Inferred)
    );
}
