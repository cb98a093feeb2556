//! Opening, replacing and combining listings.

use refsift::protocol::{Grouping, Lens, Request, Tab};

use crate::host::{Host, SEEDS, key};

const FERRY: &[u8] = include_bytes!("../../seeds/ferry.tar.gz");

fn titles(host: &Host) -> Vec<String> {
    host.seen()
        .workspace
        .listings
        .iter()
        .map(|listing| listing.title())
        .collect()
}

fn long_listing() -> String {
    (1..=200_000)
        .map(|line| format!("dir/f{}.c:{line}:\tep->m{} = 0;\n", line / 100, line % 7))
        .collect()
}

#[test]
fn listings_are_titled_by_their_content() {
    let titles = SEEDS.map(|seed| titles(&Host::showing(seed)).remove(0));
    assert_eq!(
        titles,
        [
            "ep · 41 lines · 5 functions",
            "r_xprt · 42 lines · 8 functions",
            "rep_msg · 52 lines · 5 functions",
            "mad_recv_wc · 74 lines",
            "cqe · 79 lines"
        ]
    );
}

#[test]
fn bad_input_is_explained_and_loses_nothing() {
    let mut host = Host::showing(SEEDS[0]);
    for bad in [
        &b""[..],
        b"Dear all,\nplease find attached.\n",
        b"\0\x01\x02\xff",
        &FERRY[..FERRY.len() / 2],
        b"{\"refsift_review\": 99}",
    ] {
        host.open("bad", bad);
    }
    assert_eq!(
        host.seen()
            .problems
            .iter()
            .filter(|problem| problem.starts_with("bad was not opened. "))
            .count(),
        5
    );
    assert_eq!(
        (
            titles(&host).len(),
            host.seen().summary.shown,
            host.seen().summary.busy
        ),
        (1, 41, false)
    );
}

#[test]
fn a_newer_request_overtakes_older_ones() {
    let mut host = Host::showing(SEEDS[0]);
    let before = host.seen().summaries;
    for (generation, filter) in (2..).zip(["N", "NU", "NULL"]) {
        host.engine.handle(
            Request::Show {
                generation,
                lens: Lens {
                    filter: filter.to_owned(),
                    ..host.lens.clone()
                },
                row: None,
            },
            None,
        );
    }
    host.settle();
    assert_eq!(
        (
            host.seen().summaries - before,
            host.seen().summary.generation,
            host.seen().summary.shown
        ),
        (1, 4, 3)
    );
}

#[test]
fn every_view_works_on_a_listing_that_is_still_loading() {
    let mut host = Host::showing(SEEDS[0]);
    host.begin_opening("long", long_listing().as_bytes());
    let mut totals = Vec::new();
    for (&tab, &grouping) in Tab::ALL
        .iter()
        .cycle()
        .zip(Grouping::ALL.iter().cycle().skip(1))
    {
        host.engine.work();
        let lens = Lens {
            listings: vec![key("long")],
            tab,
            grouping,
            ..Lens::default()
        };
        host.engine.handle(
            Request::Show {
                generation: 2,
                lens,
                row: None,
            },
            None,
        );
        host.engine.work();
        totals.push((host.seen().summary.total, host.seen().summary.busy));
        if host.seen().workspace.jobs.is_empty() {
            break;
        }
    }
    assert_eq!(totals.pop(), Some((200_000, false)));
    assert!(
        totals.iter().all(|&(_, busy)| busy) && totals.iter().any(|&(total, _)| total > 0),
        "{totals:?}"
    );
}

#[test]
fn a_cancelled_listing_is_not_left_half_open() {
    let mut host = Host::showing(SEEDS[0]);
    host.begin_opening("long", long_listing().as_bytes());
    while host.seen().workspace.listings.len() < 2 {
        host.engine.work();
    }
    let job = host.seen().workspace.jobs[0].id;
    host.send(Request::Cancel(job));
    assert_eq!(titles(&host), ["ep · 41 lines · 5 functions"]);
}

#[test]
fn the_symbol_can_be_changed_and_changed_back() {
    let mut host = Host::showing(SEEDS[0]);
    host.show(|lens| lens.symbol = Some("ret".to_owned()));
    assert_eq!(host.filter("access:write"), 4);
    host.show(|lens| lens.symbol = None);
    assert_eq!(host.filter("access:write"), 7);
}

#[test]
fn listings_are_shown_together_or_compared() {
    let mut host = Host::showing("a.c:1:ep = 1;\na.c:2:put(ep);\n");
    host.open(
        "second",
        b"a.c:5:ep = 1;\na.c:6:put(ep);\na.c:9:if (ready && ep->next) return 1;\n",
    );
    host.show(|lens| lens.listings.push(key("second")));
    assert_eq!(host.filter("access:write"), 2);
    host.show(|lens| (lens.listings, lens.against) = (vec![key("second")], Some(key("first"))));
    host.filter("-change:same");
    assert_eq!(
        host.exported(),
        "+ a.c:9:if (ready && ep->next) return 1;\n"
    );
}

#[test]
fn a_search_waits_for_its_tree_and_an_earlier_trees_result_stays_to_compare_with() {
    let mut host = Host::showing(SEEDS[0]);
    for _ in 0..2 {
        host.begin_opening("ferry.tar.gz", FERRY);
        host.send(Request::Search("defs:*".to_owned()));
    }
    let keys: Vec<_> = host
        .seen()
        .workspace
        .listings
        .iter()
        .map(|listing| listing.key.to_string())
        .collect();
    assert_eq!(keys, ["first", "search:defs:*", "defs:* (earlier)"]);
    host.go(2, false);
    assert!(host.seen().detail.as_ref().unwrap().source.is_some());
}

#[test]
fn other_symbols_that_fit_are_offered_and_the_doubt_ends_with_a_choice() {
    let mut host = Host::showing("a.c:1:sk->err = 1;\na.c:5:f(err);\na.c:9:ops.err_hook = g;\n");
    let before = host.info();
    assert_eq!(before.symbol.as_deref(), Some("err"));
    assert!(before.notices.concat().contains("err_hook"));
    assert_eq!(host.filter("access:write"), 1);
    host.show(|lens| lens.symbol = before.alternatives.last().cloned());
    assert_eq!(host.filter("access:write"), 2);
    let after = host.info();
    assert_eq!(after.notices, [""; 0]);
    assert_eq!(
        (after.own_symbol, after.alternatives),
        (before.symbol, before.alternatives)
    );
}

#[test]
fn a_symbol_is_refused_once_however_the_view_changes() {
    let mut host = Host::showing("a.c:1:ep = 1;\n");
    host.show(|lens| lens.symbol = Some("/(/".to_owned()));
    host.filter("e");
    host.filter("ep");
    assert_eq!(host.seen().problems.len(), 1);
}
