//! What a filter leaves.

use refsift::protocol::{FileOf, Grouping, Item};

use crate::host::{Host, SEEDS};

#[track_caller]
fn check(listing: &str, filter: &str, lines: &str) {
    let mut host = Host::showing(listing);
    host.show(|lens| lens.grouping = Grouping::None);
    host.filter(filter);
    assert_eq!(host.screen(), lines, "{filter}");
}

#[test]
fn the_seeds_answer_who_writes_what() {
    check(
        SEEDS[0],
        "access:write",
        "1423 1452 1467 1485 1506 1549 1550",
    );
    check(SEEDS[0], "via:qhp access:write", "1423 1506 1550");
    check(SEEDS[0], "callee:c4iw_get_ep", "1432 1456 1469 1486");
    check(SEEDS[0], "tag:argument", "1203");
    assert_eq!(Host::showing(SEEDS[0]).filter("func:c4iw_modify_qp"), 23);
    check(
        SEEDS[2],
        "access:write -member:\"\"",
        "1610 1611 1613 1618 1621",
    );
    check(SEEDS[2], "access:address", "1609 1766");
    check(SEEDS[4], "access:address", "");
}

#[test]
fn the_whole_expression_must_hold_for_one_hit() {
    let listing = "Lines Matching refs:ep\n1 ep = qhp->ep;\n";
    check(listing, "access:write", "1");
    check(listing, "-access:write", "1");
    check(listing, "via:qhp access:write", "");
    check(listing, "via:qhp OR line:9", "1");
}

#[test]
fn values_are_exact_but_for_wildcards_and_paths() {
    let listing = "./net/a.c:1:put(ep->a->b);\n./drivers/net/a.h:2:put_all(ep);\n";
    check(listing, "callee:put", "1");
    check(listing, "callee:put*", "1 2");
    check(listing, "callee:\"put*\"", "");
    check(listing, "member:a->b", "1");
    check(listing, "path:net/", "1 2");
    check(listing, "path:^net/", "1");
    check(listing, "path:.h$", "2");
    check(listing, "put( ->a", "1");
    check(listing, "line:2-", "2");
}

#[test]
fn context_stays_with_its_match_and_is_not_counted() {
    let listing =
        "a.c-1-{\na.c:2:ep = 1;\na.c-3-x;\na.c:4:f(ep);\na.c-5-}\n--\nb.c-6-{\nb.c:7:ep++;\n";
    check(listing, "", "1 2 3 4 5 6 7");
    check(listing, "access:write", "1 2 3");
    check(listing, "access:read", "3 4 5");
    check(listing, "access:modify", "6 7");
    assert_eq!(Host::showing(listing).filter("{"), 0);
}

#[test]
fn a_line_listed_once_for_each_hit_counts_each_hit_once() {
    let listing = "a.c:1:1:ep = q->ep;\na.c:1:9:ep = q->ep;\na.c:5:3:f(ep);\n";
    check(listing, "access:write", "1");
    check(listing, "access:read", "1 5");
}

#[test]
fn a_hit_counts_once_however_often_its_line_is_repeated() {
    assert_eq!(
        Host::showing(&format!(
            "Lines Matching refs:ep\n{}",
            "7 ep = 0;\n".repeat(10_000)
        ))
        .filter("access:write"),
        1
    );
}

#[test]
fn what_is_at_fault_is_left_out_whatever_was_typed_before() {
    let mut host = Host::showing(SEEDS[0]);
    for (filter, shown, left_out, message) in [
        (
            "access:writ",
            41,
            "access:writ",
            "access: is one of write, ",
        ),
        ("/(/ access:write", 7, "/(/", ""),
        (
            "access:write (via:qhp OR",
            7,
            "(via:qhp OR",
            "OR needs a term",
        ),
        (
            "access:write function:x",
            7,
            "function:x",
            "function: is no field; write func:",
        ),
    ] {
        assert_eq!(host.filter("access"), 0);
        host.show(|lens| lens.filter = filter.to_owned());
        let summary = host.seen().summary.clone();
        let error = summary.error.clone().unwrap();
        assert_eq!((summary.shown, &filter[error.span]), (shown, left_out));
        assert!(error.message.starts_with(message), "{}", error.message);
    }
}

/// The rows' texts, with `|` where they are set apart.
fn hunks(host: &mut Host, filter: &str) -> String {
    host.show(|lens| lens.grouping = Grouping::None);
    host.filter(filter);
    let mut shown = String::new();
    for item in &host.seen().page.items {
        let Item::Line(line) = &**item else { continue };
        shown += if line.after_gap { " | " } else { " " };
        shown.extend(line.code.iter().map(|span| &*span.text));
    }
    shown.trim().to_owned()
}

#[test]
fn without_numbers_each_match_keeps_its_own_context_and_hunks_stay_apart() {
    let listing = "a.c-a;\na.c:err = 1;\na.c-b;\n--\na.c-c;\na.c:f(err);\na.c-d;\n--\n\
        a.c-e;\na.c:err = 2;\na.c-f;\na.c-g;\na.c:g(err);\na.c-h;\n";
    let mut host = Host::showing(listing);
    let review = host.file(FileOf::Review(host.lens.listings[0].clone()));
    for host in [&mut host, &mut Host::showing(&review)] {
        let all = "a; err = 1; b; | c; f(err); d; | e; err = 2; f; g; g(err); h;";
        assert_eq!(hunks(host, ""), all);
        assert_eq!(host.exported(), listing);
        assert_eq!(
            hunks(host, "access:write"),
            "a; err = 1; b; | e; err = 2; f;"
        );
        assert_eq!(hunks(host, "access:read"), "c; f(err); d; | g; g(err); h;");
    }
}

#[test]
fn context_of_no_fixed_size_is_never_lost() {
    let listing = "a.c-1-{\na.c:2:ep = 1;\na.c-3-x;\na.c-4-y;\na.c-5-z;\na.c:6:f(ep);\na.c-7-}\n";
    check(listing, "", "1 2 3 4 5 6 7");
}

#[test]
fn typing_on_gives_what_a_fresh_filter_does() {
    let mut typing = Host::showing(SEEDS[0]);
    for filter in [
        "qhp->ep NULL",
        "com -get OR hwtid",
        "e access:write p",
        "\"ep = \" mark:none",
    ] {
        let lengths = (1..=filter.len()).chain((1..filter.len()).rev());
        for typed in lengths
            .map(|length| &filter[..length])
            .filter(|typed| refsift::query::Filter::new(typed).is_ok())
        {
            assert_eq!(
                typing.filter(typed),
                Host::showing(SEEDS[0]).filter(typed),
                "{typed}"
            );
        }
    }
}

#[test]
fn words_leave_the_rows_that_a_plain_scan_does() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut word = |length| {
        (0..random.usize(length))
            .map(|_| char::from(*random.choice(b"abcA").unwrap()))
            .collect::<String>()
    };
    let texts: Vec<_> = (0..600)
        .map(|_| format!("ep {} ep{}", word(0..9), word(0..2)))
        .collect();
    let mut host = Host::showing(
        &texts
            .iter()
            .zip(1..)
            .map(|(text, line)| format!("a.c:{line}:{text}\n"))
            .collect::<String>(),
    );
    for _ in 0..300 {
        let [first, second, third] = [word(1..5), word(1..3), word(1..4)];
        let has = |text: &str, word: &str| {
            if word.contains('A') {
                text.contains(word)
            } else {
                text.to_lowercase().contains(word)
            }
        };
        let expected = texts
            .iter()
            .filter(|text| has(text, &first) && (!has(text, &second) || has(text, &third)))
            .count();
        assert_eq!(
            host.filter(&format!("{first} (-{second} OR /{third}/)")) as usize,
            expected
        );
    }
}
