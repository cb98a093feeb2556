//! A number is what a click leaves: in every cell, node, heading and facet.

use refsift::model::Verdict;
use refsift::protocol::{
    Across, Edit, Gesture, Grouping, Item, Lens, Request, Tab, Tally, Usage, Viewport,
};
use refsift::query::Field;
use refsift::query::edit::Choice;
use refsift::view_state::{Change, View};

use crate::host::{Host, SEEDS, key};

/// A click, and the number that it is made on.
type Claim = (Change, u32);

/// Lines that do several things at once, in more functions and with more callees than the picture names.
fn generated(seed: u64, row: fn(&str, usize, usize, &str) -> String) -> String {
    let paths = [
        "net/ipv4/tcp.c",
        "net/ipv4/udp.c",
        "net/core/sock (old).c",
        "./net/ipv4/tcp.c",
        "drivers/net/tun.c",
        "main.c",
    ];
    let mut random = fastrand::Rng::with_seed(seed);
    let mut listing = String::new();
    for line in 1..=72 {
        let [one, other] = [(); 2].map(|()| random.choice(["a", "b", "b.c", "len"]).unwrap());
        let [first, second] = [(); 2].map(|()| format!("call{}", random.usize(..40)));
        let text = match random.usize(..9) {
            0 => format!("tp->{one} = tp->{other};"),
            1 => format!("tp->{one} += {first}(&tp->{other});"),
            2 => format!("struct sock *tp = {first}(sk->tp); /* tp */"),
            3 => format!("tp->{one}(tp, \"tp\");"),
            4 => "/* Locks tp. */".to_owned(),
            _ => format!("{first}(tp, {second}(tp->{one}), tp);"),
        };
        listing += &row(paths[(line - 1) / 12], random.usize(..5), line * 9, &text);
    }
    listing
}

fn grep(path: &str, _: usize, line: usize, text: &str) -> String {
    format!("{path}:{line}:\t{text}\n")
}

fn grep_with_context(path: &str, _: usize, line: usize, text: &str) -> String {
    format!("{path}-{}-{{\n{path}:{line}:\t{text}\n--\n", line - 1)
}

fn cscope(path: &str, function: usize, line: usize, text: &str) -> String {
    format!("{} step{function} {line} {text}\n", path.replace(' ', "_"))
}

fn tallied(tally: Tally, terms: &str) -> Vec<Claim> {
    let claim = |(usage, count): (Usage, _)| (Change::Narrow(usage.within(terms)), count);
    tally.parts().map(claim).collect()
}

/// All that the present view shows, however far it would have to be scrolled.
fn claims_of_view(host: &mut Host) -> Vec<Claim> {
    let (rows, serial) = (1 << 20, host.seen().page.scroll.serial);
    let viewport = Viewport {
        top: 0,
        rows,
        width: 80,
        serial,
    };
    host.send(Request::View(Gesture::Scroll(viewport)));
    host.send(Request::View(Gesture::Columns(0..rows)));
    let (page, picture) = (
        host.seen().page.clone(),
        host.seen().summary.picture.clone(),
    );
    assert_eq!(page.items.len() as u32, page.total);
    let narrow = |terms: &str, count| (Change::Narrow(terms.to_owned()), count);
    let mut claims = Vec::new();
    for item in &page.items {
        match &**item {
            Item::Line(_) => {}
            Item::Group(group) => claims.push(narrow(&group.terms, group.coverage.total())),
            Item::Call(call) => claims.push(narrow(&call.terms, call.count)),
            Item::Function(function) => {
                claims.push(narrow(&function.unit.terms, function.coverage.total()));
                claims.extend(tallied(function.tally, &function.unit.terms));
            }
            Item::Member(member) => {
                claims.extend(tallied(member.tally, &member.terms));
                for (cell, column) in member.cells.iter().zip(&page.matrix.columns) {
                    claims.extend(tallied(*cell, &member.cell_terms(column)));
                }
            }
        }
    }
    let nodes = picture.callers.iter().chain(&picture.callees);
    claims.extend(nodes.map(|node| narrow(&node.terms, node.count)));
    claims.extend((picture.links.iter()).map(|link| narrow(&picture.link_terms(link), link.count)));
    claims
}

/// Every value that is not picked yet, with all folders and lists opened.
fn claims_of_facets(host: &mut Host) -> Vec<Claim> {
    loop {
        let facets = host.seen().summary.facets.clone();
        let values = || {
            facets
                .iter()
                .flat_map(|facet| facet.values.iter().map(|value| (facet.field, value)))
        };
        let more = facets
            .iter()
            .filter(|it| it.more > 0)
            .map(|it| Gesture::MoreValues(it.field));
        let closed =
            values().filter_map(|(_, value)| value.folder.as_ref().filter(|it| !it.is_open));
        let openings =
            Vec::from_iter(more.chain(closed.map(|it| Gesture::ToggleFolder(it.path.clone()))));
        if openings.is_empty() {
            let free = values().filter(|(_, value)| value.choice == Choice::Free);
            return free
                .map(|(field, value)| (Change::pick(field, value), value.count))
                .collect();
        }
        for gesture in openings {
            host.send(Request::View(gesture));
        }
    }
}

fn click(host: &mut Host, from: &Lens, change: Change) -> u32 {
    let mut view = View {
        lens: from.clone(),
        ..View::default()
    };
    view.apply(change);
    host.show(|lens| *lens = view.lens);
    host.seen().summary.shown
}

/// Returns how many clicks were made.
fn check_claims(host: &mut Host, claims: Vec<Claim>) -> usize {
    let (from, clicks) = (host.lens.clone(), claims.len());
    for (change, count) in claims {
        let left = click(host, &from, change.clone());
        assert_eq!(left, count, "{change:?} under {:?}", from.filter);
    }
    host.show(|lens| *lens = from);
    clicks
}

fn check_every_number(host: &mut Host, filter: &str) -> usize {
    let lines = Grouping::ALL
        .iter()
        .map(|&grouping| (Tab::Lines, grouping, Across::Function));
    let tables = [Tab::Functions, Tab::Members, Tab::Calls].into_iter();
    let tables =
        tables.flat_map(|tab| Across::ALL.iter().map(move |&by| (tab, Grouping::None, by)));
    let mut claims = Vec::new();
    for view in lines.chain(tables) {
        host.show(|lens| {
            lens.filter = filter.to_owned();
            (lens.tab, lens.grouping, lens.across) = view;
        });
        claims.extend(claims_of_view(host));
    }
    claims.extend(claims_of_facets(host));
    check_claims(host, claims)
}

/// Clicks every value again once each facet's first values are included, or excluded.
fn check_second_clicks(host: &mut Host) {
    host.filter("");
    claims_of_facets(host);
    let (from, facets) = (host.lens.clone(), host.seen().summary.facets.clone());
    for facet in facets {
        let tried = if facet.field == Field::Path { 4 } else { 1 };
        for value in facet.values.iter().take(tried) {
            for choice in [Choice::Included, Choice::Excluded] {
                click(
                    host,
                    &from,
                    Change::Choose(facet.field, value.term.clone(), choice),
                );
                let claims = claims_of_facets(host);
                check_claims(host, claims);
            }
        }
    }
}

fn showing_together(texts: &[&str]) -> Host {
    let mut host = Host::showing(texts[0]);
    let mut keys = host.lens.listings.clone();
    for (index, text) in texts.iter().enumerate().skip(1) {
        host.open(&index.to_string(), text.as_bytes());
        keys.push(key(&index.to_string()));
    }
    host.show(|lens| lens.listings = keys);
    host
}

#[test]
fn each_number_is_what_a_click_on_it_leaves() {
    let generated = [
        generated(1, grep),
        generated(2, grep_with_context),
        generated(3, cscope),
    ];
    let alone = SEEDS
        .into_iter()
        .chain(generated.iter().map(String::as_str));
    let together = [
        [SEEDS[3], SEEDS[4]],
        [SEEDS[0], SEEDS[0]],
        [SEEDS[3], &generated[2]],
    ];
    let together = together.iter().map(|texts| showing_together(texts));
    for mut host in alone.map(Host::showing).chain(together) {
        assert!(check_every_number(&mut host, "") > 100);
        check_second_clicks(&mut host);
    }
}

#[test]
fn so_it_is_under_a_filter_that_was_typed_or_is_half_typed() {
    let mut host = Host::showing(&generated(3, cscope));
    for filter in [
        "path:net -func:step1* (access:write OR access:read)",
        "member:b OR callee:/1/",
        "access:store",
        "-member:\"\" access:writ",
        "path:^net/ \"tp-",
    ] {
        assert!(check_every_number(&mut host, filter) > 100);
    }
}

#[test]
fn so_it_is_while_marked_rows_stay_put() {
    let mut host = Host::showing(SEEDS[0]);
    host.filter("mark:none");
    host.go(1, false);
    host.send(Request::Review(Edit::Mark(Some(Verdict::Ok))));
    assert_eq!(host.seen().summary.shown, 41);
    let claims = claims_of_facets(&mut host);
    assert!(check_claims(&mut host, claims) > 10);
}

#[test]
fn a_file_replaces_the_folder_that_it_is_in_and_joins_any_other() {
    let mut host =
        Host::showing("net/v4/tcp.c:1:tp++;\nnet/v4/udp.c:1:tp++;\nnet/v6/raw.c:1:tp++;\n");
    host.filter("path:^net/v4/");
    claims_of_facets(&mut host);
    let (from, facets) = (host.lens.clone(), host.seen().summary.facets.clone());
    for (name, count, added, filter) in [
        ("tcp.c", 1, None, "path:^net/v4/tcp.c$"),
        (
            "raw.c",
            3,
            Some(1),
            "(path:^net/v4/ OR path:^net/v6/raw.c$)",
        ),
        ("net/", 3, None, "path:^net/"),
    ] {
        let mut values = facets.iter().flat_map(|facet| &facet.values);
        let value = values.find(|value| value.name == name).unwrap();
        click(&mut host, &from, Change::pick(Field::Path, value));
        assert_eq!(
            (value.count, value.added, &*host.lens.filter),
            (count, added, filter)
        );
    }
}

#[test]
fn listings_without_paths_stay_apart_in_the_tables() {
    let mut host = showing_together(&["1 ep = 0;\n2 ep++;\n", "1 qp = 0;\n7 qp++;\n"]);
    host.show(|lens| lens.tab = Tab::Functions);
    let name = |item: &std::rc::Rc<Item>| match &**item {
        Item::Function(function) => function.unit.full_name(),
        _ => unreachable!(),
    };
    let names = Vec::from_iter(host.seen().page.items.iter().map(name));
    assert_eq!(names, ["lines 1–2 in ep", "lines 1–7 in qp"]);
}
