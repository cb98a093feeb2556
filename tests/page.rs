//! The page's state changes: an action in, the state and its effects out.
#![cfg(not(target_arch = "wasm32"))]

use std::rc::Rc;

use refsift::model::Verdict;
use refsift::page::{
    Action, Dialog, Effect, FileHandle, Folder, Intake, Preferences, Seed, Start, State, update,
};
use refsift::protocol::{
    Edit, Gesture, ListingKey, Motion, Notice, Origin, Reply, Request, Workspace,
};
use refsift::view_state::Change;

fn started(fragment: &str) -> (State, Vec<String>) {
    let seed = |name: &str| Seed {
        name: name.to_owned(),
        size: 100,
        in_single_file: true,
        published: None,
    };
    let (mut state, _) = State::new(Preferences::default());
    let start = Start {
        seeds: vec![seed("ep.txt"), seed("sample.tar")],
        report: Ok(None),
        fragment: fragment.to_owned(),
    };
    let effects = act(&mut state, Action::Start(start));
    act(&mut state, fetched("ep.txt"));
    (state, effects)
}

fn fetched(name: &str) -> Action {
    Action::Fetched(name.to_owned(), Origin::Bundled, Ok(FileHandle::new(())))
}

/// Each effect in a few words, less the echoes and timers that go with many actions.
fn act(state: &mut State, action: impl Into<Action>) -> Vec<String> {
    let describe = |effect| match effect {
        Effect::Send(Request::Echo(_)) | Effect::LeaveAddress | Effect::DismissLater(..) => None,
        Effect::Send(Request::Show { lens, .. }) => {
            Some(format!("show {}", lens.listings.first()?))
        }
        Effect::Send(request) => Some(format!("{request:?}")),
        Effect::SendParcel(parcel) => Some(match &parcel[0].0 {
            Request::Open { key, .. } => format!("open {key}"),
            Request::OpenSiteTree(name) => format!("open {name}"),
            Request::OpenFolder { name, .. } => format!("open folder {name}"),
            other => format!("{other:?}"),
        }),
        Effect::SetAddress {
            fragment,
            is_new_step,
        } => Some(format!(
            "{} {fragment}",
            if is_new_step { "push" } else { "replace" }
        )),
        Effect::FetchSeed(name, _) => Some(format!("fetch {name}")),
        other => Some(format!("{other:?}")),
    };
    update(state, action.into())
        .into_iter()
        .filter_map(describe)
        .collect()
}

fn folder() -> Intake {
    Intake::Folder(Folder {
        name: "linux".to_owned(),
        files: vec![("a.c".to_owned(), FileHandle::new(()))],
        ..Folder::default()
    })
}

fn mark(verdict: Verdict) -> Edit {
    Edit::Mark(Some(verdict))
}

#[test]
fn a_first_visit_shows_the_first_seed_and_an_address_fetches_only_the_sites_own_files() {
    assert_eq!(started("").1, ["fetch ep.txt", "show ep.txt"]);
    let (_, effects) = started("#listing=elsewhere&tree=sample.tar");
    assert_eq!(
        effects,
        ["fetch sample.tar", "show elsewhere", "fetch ep.txt"]
    );
}

#[test]
fn a_search_waits_for_the_folder_that_is_being_listed() {
    let (mut state, _) = started("");
    act(&mut state, Action::ListingFolder(true));
    assert_eq!(act(&mut state, Action::Search("skb".to_owned())), [""; 0]);
    let expected = [
        "CloseDialog",
        "Focus(Search)",
        "open folder linux",
        "Search(\"skb\")",
    ];
    assert_eq!(act(&mut state, folder()), expected);
}

#[test]
fn a_search_with_no_tree_fetches_the_sample_first() {
    let (mut state, _) = started("");
    assert_eq!(
        act(&mut state, Action::Search("ring".to_owned())),
        ["fetch sample.tar"]
    );
    assert_eq!(
        act(&mut state, fetched("sample.tar")),
        ["open sample.tar", "Search(\"ring\")"]
    );
}

#[test]
fn attach_asks_for_a_folder_and_holds_only_while_its_listing_is_shown() {
    let (mut state, _) = started("");
    assert_eq!(act(&mut state, Action::Attach), ["PickFolder"]);
    assert_eq!(act(&mut state, folder())[2], "Attach(File(\"ep.txt\"))");
    act(&mut state, Action::Attach);
    act(&mut state, Change::Listing(ListingKey::Paste(1)));
    assert_eq!(
        act(&mut state, folder()),
        ["CloseDialog", "open folder linux"]
    );
}

#[test]
fn a_listing_that_fails_after_its_first_rows_gives_the_view_back() {
    let (mut state, _) = started("#listing=ep.txt&filter=x");
    let (key, generation) = (ListingKey::file("big.txt"), state.generation);
    let opened = Reply::Opened {
        key: key.clone(),
        generation,
    };
    assert_eq!(
        act(&mut state, Action::Replies(vec![opened])),
        ["Focus(Results)", "push #listing=big.txt"]
    );
    let effects = act(&mut state, Action::Replies(vec![Reply::Failed(key)]));
    assert_eq!(effects, ["replace #listing=ep.txt&filter=x", "show ep.txt"]);
}

#[test]
fn a_pasted_share_link_opens_here_and_other_text_is_a_listing() {
    let (mut state, _) = started("");
    let link = Intake::Paste(" file:///home/ann/refsift.html#data=abc\n".to_owned());
    let expected = [
        "CloseDialog",
        "push #data=abc",
        "OpenShared(\"abc\")",
        "show shared link",
    ];
    assert_eq!(act(&mut state, link), expected);
    let listing = Intake::Paste("a.c:1: // See http://x/#data=abc".to_owned());
    assert_eq!(act(&mut state, listing), ["CloseDialog", "open paste"]);
}

#[test]
fn a_note_right_after_a_finding_goes_to_that_finding() {
    let (mut state, _) = started("");
    assert_eq!(act(&mut state, mark(Verdict::Bug))[0], "AskToPersist");
    assert_eq!(act(&mut state, Action::WriteNote), ["View(BackToMarked)"]);
    assert_eq!(state.dialog, Some(Dialog::Note));
    let step = Gesture::Move {
        motion: Motion::By(1),
        extend: false,
    };
    for after_the_finding in [Action::from(step), mark(Verdict::Ok).into()] {
        act(&mut state, mark(Verdict::Todo));
        act(&mut state, after_the_finding);
        assert_eq!(act(&mut state, Action::WriteNote), [""; 0]);
    }
}

#[test]
fn marks_that_a_stuck_worker_never_heard_are_reported_lost() {
    let (mut state, _) = started("");
    for _ in 0..3 {
        act(&mut state, mark(Verdict::Ok));
    }
    let workspace = Workspace {
        edits_seen: 1,
        ..Workspace::default()
    };
    act(
        &mut state,
        Action::Replies(vec![Reply::Workspace(Rc::new(workspace))]),
    );
    assert!(state.would_lose_work());
    assert_eq!(
        act(&mut state, Action::Crashed("stuck".to_owned()))[0],
        "StartWorker"
    );
    assert!(
        state.notices[0]
            .1
            .text()
            .contains("Your last 2 edits to marks and notes were lost")
    );
}

#[test]
fn the_name_is_asked_for_once_and_reaches_every_worker() {
    let (mut state, _) = started("");
    assert!(!state.wants_author());
    state.workspace = Rc::new(Workspace {
        can_undo: true,
        ..Workspace::default()
    });
    assert!(state.wants_author());
    let (unnamed, named) = (
        state.preferences.with_author(" "),
        state.preferences.with_author(" Ann "),
    );
    assert_eq!(
        act(&mut state, Action::Prefer(unnamed)),
        ["StorePreferences"]
    );
    assert!(!state.wants_author());
    assert_eq!(
        act(&mut state, Action::Prefer(named))[0],
        "Sign(Some(\"Ann\"))"
    );
    assert_eq!(
        act(&mut state, Action::Crashed(String::new()))[1],
        "Sign(Some(\"Ann\"))"
    );
}

#[test]
fn a_choice_goes_with_the_next_edit_since_it_would_then_undo_that() {
    let (mut state, _) = started("");
    let choice = Notice::Choice {
        text: "Merged.".to_owned(),
        label: "Undo".to_owned(),
        edit: Edit::Undo,
    };
    act(&mut state, choice);
    act(&mut state, Notice::Problem("Stays.".to_owned()));
    act(&mut state, mark(Verdict::Ok));
    assert_eq!(
        Vec::from_iter(state.notices.iter().map(|(_, it)| it.text())),
        ["Stays."]
    );
}

#[test]
fn the_problem_of_a_link_goes_with_the_link_and_others_stay() {
    let (mut state, _) = started("");
    act(&mut state, Notice::Problem("Stays.".to_owned()));
    act(&mut state, Action::Navigated("#data=cut".to_owned()));
    let refusal = Reply::Notice(Notice::Problem("Damaged.".to_owned()));
    act(&mut state, Action::Replies(vec![refusal]));
    act(&mut state, Change::Type("x".to_owned()));
    assert_eq!(state.notices.len(), 2);
    act(&mut state, Action::Navigated("#listing=ep.txt".to_owned()));
    let texts = Vec::from_iter(state.notices.iter().map(|(_, it)| it.text()));
    assert_eq!(texts, ["Stays."]);
}
