//! Source in, and one line of text for each hit out.

use refsift::model::{HitId, Listing};
use refsift::query::Filter;
use refsift::tree::Search;

use crate::support::{dump, search, tree_of, written};

pub type Sources<'a> = &'a [(&'a str, &'a str)];

/// Searches as the page does and as the command line does, which must agree.
#[track_caller]
pub fn listing_of(sources: Sources, query: &str) -> Listing {
    let stepped = search(&mut tree_of(sources), query);
    let folder = written(&Vec::from_iter(
        sources.iter().map(|&(path, text)| (path, text.as_bytes())),
    ));
    let mut search = Search::new(query).unwrap();
    search.find_targets();
    let mut tree = search.read_folder(folder.path()).unwrap();
    let at_once = search.run(&mut tree).unwrap();
    assert_eq!(dump(&at_once), dump(&stepped));
    assert_eq!(
        (&at_once.subject, &at_once.provenance),
        (&stepped.subject, &stepped.provenance)
    );
    at_once
}

fn each_hit(listing: &Listing, filter: &str, describe: impl Fn(HitId) -> String) -> Vec<String> {
    Filter::new(filter)
        .unwrap()
        .select(listing)
        .hits
        .into_iter()
        .map(describe)
        .collect()
}

/// The owner of each use of `len` in the last of the sources, or `?`.
#[track_caller]
pub fn check_owners_in(sources: Sources, expected: &str) {
    let listing = listing_of(
        sources,
        &format!("refs:len path:^{}$", sources.last().unwrap().0),
    );
    let owner = |hit| {
        listing
            .hits
            .get(hit)
            .label
            .owner
            .filter(|it| !it.is_empty())
            .unwrap_or("?")
            .to_owned()
    };
    assert_eq!(
        each_hit(&listing, "-access:declare", owner).join(" "),
        expected
    );
}

/// `path:line symbol`, then the access, and the owner, macro and certainty where there are any.
#[track_caller]
pub fn check_rows(sources: Sources, query: &str, filter: &str, expected: &[&str]) {
    let listing = listing_of(sources, query);
    let describe = |id| {
        let (hit, row) = (listing.hits.get(id), listing.rows.get(listing.hits.row(id)));
        let mut words = vec![format!(
            "{}:{} {}",
            row.path.unwrap(),
            row.line.unwrap(),
            &row.text[hit.span]
        )];
        words.extend(hit.label.access.map(|it| it.word().to_owned()));
        words.extend(
            hit.label
                .owner
                .filter(|it| !it.is_empty())
                .map(|owner| format!("of {owner}")),
        );
        words.extend(hit.label.through.map(|name| format!("through {name}")));
        words.extend(hit.label.call.map(|it| it.word().to_owned()));
        words.join(" ")
    };
    assert_eq!(each_hit(&listing, filter, describe), expected);
}

/// The targets of each use of a name in the last of the sources: `a.h:1|b.h:2`, or `?`.
#[track_caller]
pub fn check_targets(sources: Sources, name: &str, expected: &str) {
    let listing = listing_of(
        sources,
        &format!("refs:{name} path:^{}$", sources.last().unwrap().0),
    );
    let targets = |hit| {
        let all: Vec<_> = listing.hits.targets(hit).unwrap().collect();
        if all.is_empty() {
            "?".to_owned()
        } else {
            all.join("|")
        }
    };
    assert_eq!(
        each_hit(&listing, "-access:declare", targets).join(" "),
        expected
    );
}
