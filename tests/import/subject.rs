//! What a listing is taken to be about.

use refsift::import::{Importer, Options, Step};
use refsift::label::{chosen_subject, label_all};
use refsift::model::Pattern::{self, Name, NameRegex, Regex, Text, Word};
use refsift::model::{Basis, Listing};

use crate::check::{marked, read};

type Expected<'a> = &'a [(fn(String) -> Pattern, &'a str)];

#[track_caller]
fn check_subject(input: &str, expected: Expected) {
    let expected: Vec<_> = expected
        .iter()
        .map(|(kind, text)| kind((*text).to_owned()))
        .collect();
    assert_eq!(read(input).subject.patterns, expected, "{input}");
}

fn grep_listing(rows: &[&str]) -> String {
    let rows = (1..)
        .zip(rows)
        .map(|(line, text)| format!("a.c:{line}:{text}\n"));
    rows.collect()
}

#[track_caller]
fn check_rows(rows: &[&str], expected: Expected) {
    check_subject(&grep_listing(rows), expected);
}

/// Checks the symbol, its alternatives, and that a notice names each of those.
#[track_caller]
fn check_doubt(rows: &[&str], symbol: Option<&str>, alternatives: &[&str]) {
    let Listing {
        subject,
        provenance,
        ..
    } = read(grep_listing(rows));
    assert_eq!(
        subject.patterns,
        Vec::from_iter(symbol.map(|name| Name(name.to_owned())))
    );
    assert_eq!(provenance.alternatives, alternatives);
    assert_eq!(provenance.doubts.is_empty(), alternatives.is_empty());
    for alternative in alternatives {
        assert!(
            provenance.doubts.concat().contains(alternative),
            "{alternative}"
        );
    }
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
fn a_name_that_is_often_whole_beats_a_longer_piece() {
    check_doubt(
        &[
            "ring_queue_add(&d->tx_q, m);",
            "m = dequeue(&p->tx_q);",
            "flush_tx_queued(c);",
        ],
        Some("tx_q"),
        &["*tx_q*"],
    );
    // `bus` is whole in a row and inside all, but so is more than `bus`.
    check_rows(
        &[
            "bus_get_id(bus);",
            "x = bus_get_name(p);",
            "bus_get_irq(q)",
            "f(bus_get_dma)",
        ],
        &[(Text, "bus_get_")],
    );
}

#[test]
fn names_that_fit_as_well_are_offered() {
    check_doubt(
        &[
            "n->born = n->seen = now();",
            "d->seen = d->born = 0;",
            "e->born = e->seen;",
        ],
        Some("born"),
        &["seen"],
    );
    check_doubt(
        &["a = grab(1, MAY_SLEEP);", "b = grab(n, MAY_SLEEP)"],
        Some("grab"),
        &["MAY_SLEEP"],
    );
    check_doubt(
        &["wake(&stream->wait);", "f(x, stream->wait)"],
        Some("wait"),
        &["stream"],
    );
    check_doubt(&["card->owner = me;"], None, &["owner", "me", "card"]);
    check_doubt(&["gate = 1;", "use(gate);"], Some("gate"), &[]);
}

#[test]
fn a_longer_name_is_no_hit_unless_it_is_asked_for() {
    let rows = [
        "s->err = 1;",
        "t->error_hook = f;",
        "return u->err;",
        "v->err_soft = 0;",
    ];
    check_doubt(&rows, Some("err"), &["err*"]);
    let mut listing = read(grep_listing(&rows));
    let hits = |listing: &mut Listing| -> Vec<usize> {
        label_all(listing);
        listing
            .rows
            .ids()
            .map(|row| listing.hits.of(row).count())
            .collect()
    };
    assert_eq!(hits(&mut listing), [1, 0, 1, 0]);
    assert!(listing.provenance.doubts[0].contains("err_soft, error_hook"));
    listing.subject = chosen_subject(&listing.provenance.alternatives[0]).unwrap();
    assert_eq!(hits(&mut listing), [1, 1, 1, 1]);
}

#[test]
fn a_producers_hits_inside_longer_names_are_kept_and_named() {
    let listing = read("a.c:1:s->\x1b[31merr\x1b[m = 1;\na.c:2:t->\x1b[31merr\x1b[mor_hook = f;\n");
    assert_eq!(marked(&listing), ["err", "err"]);
    assert_eq!(listing.provenance.alternatives, ["err"]);
    assert!(listing.provenance.doubts[0].contains("include longer names: error_hook"));
}

#[test]
fn the_name_sought_is_always_the_symbol_or_an_alternative() {
    let mut random = fastrand::Rng::with_seed(5);
    let names = [
        "len", "length", "rx_len", "dev", "pdev", "flags", "FLAG_ON", "count", "queue",
    ];
    let mut guessed_otherwise = 0;
    for _ in 0..500 {
        let sought = random.choice(names).unwrap();
        let row_count = random.usize(1..6);
        let rows: Vec<_> = (0..row_count)
            .map(|_| {
                let mut row = [sought; 3];
                row[1..].fill_with(|| random.choice(names).unwrap());
                random.shuffle(&mut row);
                format!("{}->{} = f({});", row[0], row[1], row[2])
            })
            .collect();
        let listing = read(grep_listing(&Vec::from_iter(
            rows.iter().map(String::as_str),
        )));
        if listing.subject.patterns != [Name(sought.to_owned())] {
            guessed_otherwise += 1;
            assert!(
                listing.provenance.alternatives.contains(&sought.to_owned()),
                "{sought} in {rows:?}"
            );
        }
    }
    assert!((1..400).contains(&guessed_otherwise), "{guessed_otherwise}");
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
