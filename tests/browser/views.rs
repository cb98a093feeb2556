//! Each view and grouping, and that a click on anything narrows to the rows behind it.

use crate::support::{App, Kind};

in_both_browsers!(
    lines_are_grouped_and_narrowed,
    functions_and_calls_narrow,
    members_narrow,
    each_number_of_a_cell_is_clicked_for_itself,
    a_symbol_that_fits_is_one_click_away,
    files_are_sorted_and_narrowed,
    a_wide_matrix_turns_like_pages,
);

/// Clicks something, waits for the rows behind it, and goes back.
#[track_caller]
fn narrows(app: &App, selector: &str, text: &str, lines: &str) {
    let status = app.find("[role=status]").text();
    app.click(selector, text);
    app.wait_for_lines(lines);
    app.back();
    app.wait_for_status(&status);
}

fn lines_are_grouped_and_narrowed(kind: Kind) {
    let app = App::start(kind);
    let writes = "1423 1452 1467 1485 1506 1549 1550";
    narrows(&app, ".line .access.write", "", writes);
    narrows(&app, ".line .badge", "argument", "1203");

    for (grouping, filter, groups) in [
        (
            "function",
            "hwtid",
            "post_terminate() rdma_fini() rdma_init()",
        ),
        ("access", "func:rdma_fini", "read address declare"),
        ("member", "func:post_terminate", "hwtid txq_idx"),
        ("callee", "/(get|put)_ep/", "c4iw_get_ep() c4iw_put_ep()"),
    ] {
        app.select("Group", grouping);
        app.named("Filter").fill(filter);
        let names = Vec::from_iter(groups.split(' '));
        app.wait_for_all(".group [role=gridcell] > :first-child", &names);
    }
    app.filter("access:write", "7 of 41 lines");
    app.press("Enter");
    app.select("Group", "shape");
    app.wait_for_all(".group .count", &["4", "3"]);
    app.find(".group").hover();
    narrows(&app, ".group .only", "", "1452 1467 1485 1549");
    app.click(".group", "");
    app.wait_for_lines("1452 1467 1485 1549");
    app.select("Group", "none");
    app.wait_for_lines(writes);
    app.wait_for_all(".group", &[]);
    app.filter("", "41 of 41 lines");
}

fn functions_and_calls_narrow(kind: Kind) {
    let app = App::start(kind);
    app.click("[role=tab]", "Functions");
    app.wait_for_all(".function .total", &["3", "6", "8", "23", "1"]);
    app.find_with_text(".function .span", "1358–1579");
    app.select("Sort", "size");
    app.wait_for_all(".function .total", &["23", "8", "6", "3", "1"]);
    narrows(&app, ".function", "post_terminate", "1089 1094 1100");

    app.click("[role=tab]", "Calls");
    app.find_with_text(".callees button", "c4iw_get_ep4");
    narrows(&app, ".callees button", "c4iw_put_ep3", "1505 1571 1579");
    narrows(&app, ".call-edge", "c4iw_get_ep", "1432 1456 1469 1486");
}

fn members_narrow(kind: Kind) {
    let app = App::start(kind);
    app.click(".item .pick", "rep_msg");
    app.wait_for_status("52 of 52 lines");
    app.click("[role=tab]", "Members");
    app.filter("access:write -member:\"\"", "5 of 52 lines");
    app.press("Enter");
    app.wait_for_all("[role=columnheader].cell", &["cm_format_rep()"]);
    app.wait_for_all(".member .cell.written", &["W1"; 5]);
    narrows(&app, ".member", "local_comm_id", "1610");
    narrows(
        &app,
        "[role=columnheader].cell",
        "",
        "1610 1611 1613 1618 1621",
    );

    // This seed has no scopes, and its `cqe` is both a variable and a member.
    app.click(".item .pick", "cqe");
    app.wait_for_status("79 of 79 lines");
    app.click("[data-field=via] .pick", "ibcq");
    app.wait_until(
        "(rows => rows.length > 0 && rows.every((row) => row.textContent.includes('ibcq.cqe')))
            ([...document.querySelectorAll('.line')])",
    );
}

fn each_number_of_a_cell_is_clicked_for_itself(kind: Kind) {
    let app = App::start(kind);
    let rows = "a.c:1:tp->n = tp->n;\na.c:3:f(tp->n);\na.c:5:tp->n++;\nb.c:7:g(&tp->m);\n";
    app.open_file("tp.txt", rows);
    app.wait_for_status("4 of 4 lines");
    app.press("3");
    narrows(&app, ".cell .tally", "W2", "1 5");
    narrows(&app, ".cell .tally", "R2", "1 3");
    narrows(&app, ".tallies .tally", "&1", "7");
    app.press("Home");
    app.press("ArrowRight ArrowRight");
    app.wait_for_all(".current", &["R2"]);
    app.press("Enter");
    app.wait_for_lines("1 3");
}

fn a_symbol_that_fits_is_one_click_away(kind: Kind) {
    let app = App::start(kind);
    let rows = "a.c:1:sk->err = 1;\na.c:5:f(err);\na.c:9:ops.err_hook = g;\n";
    app.open_file("err.txt", rows);
    app.wait_for_all(".line b", &["err", "err"]);
    app.click(".candidates button", "err*");
    app.wait_for_all(".line b", &["err", "err", "err_hook"]);
    app.wait_for_all(".notices p", &[]);
    app.click(".candidates [aria-pressed=false]", "err");
    app.wait_for_all(".line b", &["err", "err"]);
}

fn files_are_sorted_and_narrowed(kind: Kind) {
    let app = App::start(kind);
    app.open_file(
        "x.txt",
        "z/b.c:9:x = 1;\nz/a.c:5:x++;\nz/a.c:7:f(x);\ny.c:1:g(x);\n",
    );
    app.wait_for_status("4 of 4 lines");
    app.select("Group", "file");
    for (sort, lines) in [
        ("path", "1 5 7 9"),
        ("size", "5 7 9 1"),
        ("line", "1 5 7 9"),
        ("listing", "9 5 7 1"),
    ] {
        app.select("Sort", sort);
        app.wait_for_lines(lines);
    }
    narrows(&app, "[data-field=path] .pick", "z", "9 5 7");
    app.click("[data-field=path] .twisty[aria-expanded=false]", "");
    narrows(&app, "[data-field=path] .pick", "a.c", "5 7");
}

fn a_wide_matrix_turns_like_pages(kind: Kind) {
    let app = App::start(kind);
    // With no scopes the matrix has a column for each file, and they turn like pages.
    let row = |index| format!("f{index}.c:{index}:gate->bit{index} = {index};\n");
    app.open_file("wide.txt", String::from_iter((1..=2000).map(row)));
    app.wait_for_status("2000 of 2000 lines");
    app.press("3");
    app.find_with_text(".pager", "of 2,000 files");
    assert!(app.all(".cell").len() < 2000);
    app.named("Later columns").click();
    app.wait_until("!document.querySelector('.pager').textContent.startsWith('1–')");
    app.named("Earlier columns").click();
    app.wait_until("document.querySelector('.pager').textContent.startsWith('1–')");
    narrows(&app, ".member .cell.used", "", "1");
    app.find("[role=grid]").type_text("jj");
    app.find_with_text(".member.cursor", "bit2");
    app.press("ArrowRight ArrowRight Enter");
    app.wait_for_lines("2");
}
