//! Long work shows as a job, and can be cancelled with nothing lost. Left alone, it gives the whole answer.

use refsift::export::Format;
use refsift::model::Verdict;
use refsift::page::Action;
use refsift::protocol::{CANCELLED, Edit, FileOf, Notice, QuestionId, Request, WriteFile};
use refsift::view_state::Change;

use crate::host::key;
use crate::provenance::{mark_first_row, reviewed};
use crate::tab::{Tab, file};

const ROWS: u32 = 60_000;

fn listing(last: u32) -> Vec<u8> {
    let row = |line| format!("f{}.c:{line}:gate->bit{} = latch;\n", line / 100, line % 10);
    String::from_iter((1..=last).map(row)).into()
}

fn opened() -> Tab {
    let mut tab = Tab::new();
    tab.act(file("big.txt", &listing(ROWS)));
    tab
}

#[test]
fn comparing_and_joining() {
    let mut tab = opened();
    tab.act(file("next.txt", &listing(ROWS + 3)));
    let (compare, join) = (
        Change::Against(Some(key("big.txt"))),
        Change::Together(key("big.txt")),
    );
    for (change, title) in [(&compare, "Comparing"), (&join, "Joining")] {
        tab.begin(change.clone());
        tab.cancel(title);
        assert_eq!(
            (&*tab.showing(), tab.address()),
            ("next.txt: 60003", "#listing=next.txt")
        );
    }
    tab.act(join);
    assert_eq!(tab.showing(), "next.txt, big.txt: 120003");
    tab.act(Change::Listing(key("next.txt")));
    tab.begin(compare);
    tab.act(Change::Filter("change:new".to_owned()));
    assert_eq!(
        (&*tab.showing(), &*tab.problems()),
        ("next.txt, big.txt: 3", "")
    );
}

#[test]
fn the_first_mark() {
    let mut tab = opened();
    mark_first_row(&mut tab);
    tab.cancel("Getting the lines ready");
    assert_eq!(
        (reviewed(&tab), &*tab.problems()),
        (0, "The marks that were waiting were not made.")
    );
    assert!(!tab.state.would_lose_work());

    // What comes after a mark waits its turn, and does not take the mark's row away.
    mark_first_row(&mut tab);
    tab.act(Action::Close(key("big.txt")));
    tab.act(file("big.txt", &listing(ROWS)));
    assert_eq!(reviewed(&tab), 1);
}

#[test]
fn relabelling() {
    let mut tab = opened();
    tab.act(Change::Filter("member:\"\"".to_owned()));
    let gate = Change::Symbol(Some("gate".to_owned()));
    tab.begin(gate.clone());
    tab.cancel("Labelling");
    assert_eq!(
        (&*tab.showing(), &tab.state.view.lens.symbol),
        ("big.txt: 60000", &None)
    );
    tab.act(gate);
    assert_eq!(
        (&*tab.showing(), &*tab.state.shown()[0].name()),
        ("big.txt: 0", "gate")
    );
    tab.act(Change::Symbol(None));
    assert_eq!(tab.showing(), "big.txt: 60000");
}

#[test]
fn a_slow_filter() {
    let mut tab = opened();
    let filter = |text: &str| Change::Type(text.to_owned());
    tab.begin(filter("/bit[12]/"));
    tab.begin(Edit::MarkShown(Some(Verdict::Ok)));
    tab.cancel("Filtering");
    assert_eq!((&*tab.showing(), reviewed(&tab)), ("big.txt: 60000", 0));
    assert!(
        tab.state
            .summary
            .error
            .as_ref()
            .unwrap()
            .message
            .contains("cancelled")
    );

    tab.begin(Action::Refilter);
    tab.act(Edit::MarkShown(Some(Verdict::Ok)));
    assert_eq!(
        (&*tab.showing(), reviewed(&tab)),
        ("big.txt: 12000", 12_000)
    );

    tab.begin(filter("/bit[123]/"));
    tab.until_job("Filtering");
    tab.act(filter("/bit[34]/ OR path:f0.c -/=.[a-k]/"));
    assert_eq!(tab.showing(), "big.txt: 12079");
}

#[test]
fn exports_leave_in_small_parts() {
    let mut tab = opened();
    for of in [FileOf::View(Format::Jsonl), FileOf::Review(key("big.txt"))] {
        let question = WriteFile { of: of.clone() }.into();
        tab.begin(Request::Ask(QuestionId(9), question));
        tab.cancel("Exporting");
        assert_eq!(
            tab.host.seen().answers[&QuestionId(9)],
            Err(CANCELLED.to_owned())
        );

        let file = tab.host.file(of);
        assert_eq!(file.matches("= latch;").count(), ROWS as usize);
        assert!(tab.host.seen().largest_file_part < file.len() / 5);
    }
}

#[test]
fn an_export_is_of_the_moment_it_was_asked_for() {
    let mut tab = opened();
    let of = FileOf::View(Format::Text);
    tab.begin(Request::Ask(QuestionId(9), WriteFile { of }.into()));
    tab.until_job("Exporting");
    tab.begin(Edit::MarkShown(Some(Verdict::Bug)));
    tab.act(Change::Listing(key("ep.txt")));
    assert_eq!(tab.host.take_file().as_bytes(), listing(ROWS));
    assert_eq!(tab.state.workspace.listings[1].coverage.reviewed(), ROWS);
}

#[test]
fn reading_a_review_file() {
    let mut marked = opened();
    mark_first_row(&mut marked);
    let review = marked.host.file(FileOf::Review(key("big.txt")));

    let mut tab = opened();
    tab.begin(file("ann.json", review.as_bytes()));
    tab.cancel("Opening ann.json");
    assert_eq!((tab.state.workspace.listings.len(), reviewed(&tab)), (2, 0));
    tab.act(file("ann.json", review.as_bytes()));
    assert_eq!((&*tab.showing(), reviewed(&tab)), ("big.txt: 60000", 1));
}

#[test]
fn a_worker_that_is_stuck_in_one_step_can_be_stopped_and_a_busy_one_is_left_alone() {
    let mut tab = opened();
    tab.begin(Change::Filter("/bit[12]/".to_owned()));
    for _ in 0..5 {
        tab.begin(Action::Tick);
        tab.step();
    }
    assert!(tab.state.is_waiting() && !tab.state.is_stuck());
    for _ in 0..10 {
        tab.begin(Action::Tick);
    }
    assert!(tab.state.is_stuck());
    tab.act(Action::StopEngine);
    assert_eq!(
        (&*tab.showing(), tab.state.is_stuck()),
        ("big.txt: 60000", false)
    );
    assert!(matches!(&tab.state.notices[0].1, Notice::Problem(it) if it.contains("was set aside")));
}
