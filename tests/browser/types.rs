//! Owners, one member's uses, and calls through a table.

use crate::source::wait_to_read;
use crate::support::{App, Kind};
use crate::trees::tar;

in_both_browsers!(
    a_name_splits_by_owner,
    a_member_completes_and_flags_what_is_unknown,
    a_member_leads_to_its_own_definition_and_uses,
    callers_go_through_a_table,
    callees_lead_to_implementations,
    an_attached_listing_gains_owners,
);

const HEADER: &str = "\
struct buffer { int len; };
struct note { int len; };
struct ops { int (*send)(struct buffer *); };
#define LEN_OF(b) ((b)->len)
";

const CODE: &str = "\
#include \"net.h\"
static int wire_send(struct buffer *b) { return b->len; }
static const struct ops wire = { .send = wire_send };
int relay(const struct ops *ops, struct buffer *b, struct note *n) {
	n->len = 1;
	LEN_OF(b) = 2;
	mystery()->len = 3;
	return ops->send(b);
}
";

fn open_tree(app: &App) {
    app.open_file(
        "net.tar",
        tar(&[("net.h", HEADER.as_bytes()), ("net.c", CODE.as_bytes())]),
    );
    app.find_with_text(".tree", "net.tar");
}

fn start(kind: Kind, query: &str, lines: &str) -> App {
    let app = App::start(kind);
    open_tree(&app);
    app.search(query);
    app.wait_for_lines(lines);
    app.dismiss_notices();
    app
}

fn choose(app: &App, line: &str, name: &str, item: &str) {
    app.click(".line > .number", line);
    wait_to_read(app, name);
    app.find_with_text(".source .cursor [data-column]", name)
        .right_click();
    app.click("[role=menuitem]", item);
}

fn a_name_splits_by_owner(kind: Kind) {
    let app = start(kind, "len path:net.c", "2 5 7");
    app.select("Group", "owner");
    app.find_with_text(".group", "no known owner");
    app.click("[title='owner:note']", "note");
    app.wait_for_lines("5");
    app.wait_for_filter("owner:note");
}

fn a_member_completes_and_flags_what_is_unknown(kind: Kind) {
    let app = start(kind, "wire", "3");
    app.named("Search source").fill("path:net.c refs:buffer.");
    app.click("[role=option]", "refs:buffer.len");
    app.press("Enter");
    app.wait_for_lines("2 6 7");
    app.find_with_text(".line .reason", "written by LEN_OF");
    app.filter("access:store", "2 of 3 lines");
    app.click(".badge", "owner unknown");
    app.wait_for_lines("7");
}

fn a_member_leads_to_its_own_definition_and_uses(kind: Kind) {
    let app = start(kind, "len path:net.c", "2 5 7");
    choose(&app, "5", "len", "Go to definition");
    wait_to_read(&app, "struct note {");
    app.back();
    choose(&app, "5", "len", "Find references");
    app.wait_for_lines("5 7 2 4");
    assert_eq!(app.named("Search source").value(), "refs:note.len");
}

fn callers_go_through_a_table(kind: Kind) {
    let app = start(kind, "defs:wire_send", "2");
    choose(&app, "2", "wire_send", "Show callers");
    app.find_with_text(".navigator .target", "possible, by .send");
    app.click(".navigator button", "Open as a listing");
    app.wait_for_lines("8");
    app.find_with_text(".line .badge", "possible");
}

fn callees_lead_to_implementations(kind: Kind) {
    let app = start(kind, "callers:ops.send", "8");
    app.click(".line > .number", "8");
    wait_to_read(&app, "ops->send");
    app.click(".switch button:enabled", "Callees");
    app.named("Callees of .send").click();
    app.find_with_text(".navigator .target", "wire_send");
    choose(&app, "8", "send", "Find implementations");
    app.wait_for_lines("3");
}

fn an_attached_listing_gains_owners(kind: Kind) {
    let app = App::start(kind);
    open_tree(&app);
    app.open_file("len.txt", "net.c:2:static int wire_send(struct buffer *b) { return b->len; }\nnet.c:5:\tn->len = 1;\n");
    app.wait_for_lines("2 5");
    app.click("button", "Attach");
    app.filter("owner:note", "1 of 2 lines");
}
