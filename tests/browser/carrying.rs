//! What becomes of marks when the code changes: offers, stale marks and comparisons.

use crate::audit::{
    DOOR, LATER_GATE, edited_door, keep, mark_all_ok, search_door, select_line, start_on_gate,
    wait_until_saved, write_note,
};
use crate::support::{App, Kind};

in_both_browsers!(
    an_offer_is_taken_and_undone,
    a_declined_offer_stays_in_the_mark_menu,
    an_unrelated_listing_is_offered_nothing,
    two_versions_are_compared,
    an_edited_function_is_stale_until_confirmed,
    marks_that_carried_over_can_be_left_out,
    a_kept_search_follows_the_code,
);

const UNMARKED: &str = "- - - - -";
/// No unchanged neighbour vouches for the last line, which has moved.
const CARRIED: &str = "ok ok - stale stale";

/// Reviews all of a listing, and opens its later version.
fn start_on_offer(kind: Kind) -> App {
    let app = start_on_gate(kind);
    app.press("j j j");
    write_note(&app, "30", "Under the lock");
    mark_all_ok(&app, 5);
    app.open_file("later.txt", LATER_GATE);
    app.find_with_text(".offers", "4 marks from gate.txt may apply");
    app.wait_for_marks(UNMARKED);
    app
}

/// Reviews all of a search, and repeats it in the edited tree.
fn start_on_edited_tree(kind: Kind) -> App {
    let app = App::start(kind);
    search_door(&app, DOOR);
    mark_all_ok(&app, 3);
    search_door(&app, &edited_door());
    app.wait_for_marks("stale stale ok");
    app
}

fn an_offer_is_taken_and_undone(kind: Kind) {
    let app = start_on_offer(kind);
    app.click(".offers button", "Take them");
    app.wait_for_marks(CARRIED);
    app.wait_for_all(".line:has(.stale) .note", &["Under the lock"]);
    app.wait_for_all(".offers button", &[]);
    app.click("button", "1 marked line gone");
    app.find_with_text("dialog dl", "40");
    app.press("Escape");

    app.click(".toast button", "Undo");
    app.wait_for_marks(UNMARKED);
    app.wait_for_all(".line .note, .doubt", &[]);
    app.find_with_text(".offers", "4 marks from gate.txt may apply");
}

fn a_declined_offer_stays_in_the_mark_menu(kind: Kind) {
    let app = start_on_offer(kind);
    app.click(".offers button", "No");
    app.wait_for_all(".offers button", &[]);
    app.wait_for_marks(UNMARKED);
    app.choose("Mark", "Take 4 marks from gate.txt");
    app.wait_for_marks(CARRIED);
}

fn an_unrelated_listing_is_offered_nothing(kind: Kind) {
    let app = start_on_gate(kind);
    mark_all_ok(&app, 5);
    app.open_file("unrelated.txt", "b.c:10:bolt = 1;\nb.c:20:use(bolt);\n");
    app.wait_for_status("2 of 2 lines");
    // A mark is saved only after the store has been asked for this listing's.
    app.press("j t");
    wait_until_saved(&app, "1 / 2");
    app.wait_for_marks("todo -");
    app.wait_for_all(".offers button", &[]);
}

fn two_versions_are_compared(kind: Kind) {
    let app = start_on_offer(kind);
    app.named("Compare with gate as the earlier").click();
    app.wait_for_all(".line .sign", &["", "", "+", "~", "−", ""]);
    app.wait_for_all(".line .edited", &["DEAD"]);
    app.filter("change:gone", "1 of 6 lines");
    app.wait_for_lines("40");
    app.click("button", "Swap");
    app.wait_for_lines("26");
    app.filter("", "6 of 6 lines");
    app.click("button", "Stop comparing");
    app.wait_for_marks("ok ok ok ok ok");
}

fn an_edited_function_is_stale_until_confirmed(kind: Kind) {
    let app = start_on_edited_tree(kind);
    app.wait_for_all(".line .was", &["was ok"; 2]);
    select_line(&app, "6");
    app.find_with_text(".doubted", "was ok, but the function changed");
    select_line(&app, "4");
    app.find_with_text(".doubted", "was ok, but the statement changed");
    app.wait_for_all(".source .added .gutter .number", &["5"]);
    app.wait_for_all(".source .after-removal .gutter .number", &["7"]);

    app.press("y");
    app.wait_for_marks("ok ok ok");
    app.wait_for_all(".doubted, .source .added, .source .after-removal", &[]);
}

fn marks_that_carried_over_can_be_left_out(kind: Kind) {
    let app = start_on_edited_tree(kind);
    app.find_with_text(".offers", "3 marks carried over from your review of house");
    app.click(".offers button", "Leave them out");
    app.wait_for_marks("- - -");
    app.choose("Mark", "Take 3 marks from house");
    app.wait_for_marks("stale stale ok");
}

fn a_kept_search_follows_the_code(kind: Kind) {
    let app = App::start(kind);
    search_door(&app, DOOR);
    mark_all_ok(&app, 3);
    keep(&app);
    search_door(&app, &DOOR.replace("from, 4", "from, 400"));
    app.wait_for_marks("stale stale ok");
    select_line(&app, "6");
    app.press("b");
    app.wait_for_marks("stale bug ok");
    app.wait_for_leaving_to_ask(false);

    app.reload();
    app.wait_for_marks("stale bug ok");
    app.find_with_text(".line", "from, 400");
    app.find(".review input:checked");
}
