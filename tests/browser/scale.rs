//! A million rows, slow regular expressions, and a worker that dies.

use crate::support::{App, Kind};
use crate::trees::tar;
use serde_json::json;

in_both_browsers!(
    a_million_rows,
    a_dead_worker_is_replaced,
    a_slow_filter_is_cancelled,
    a_search_that_is_stuck_in_one_file_is_stopped
);

fn a_million_rows(kind: Kind) {
    let app = App::start(kind);
    let row = |line: u32| format!("f{}.c:{line}:gate->bit{} = 1;\n", line / 1000, line % 10);
    let listing = app.file("million.txt", String::from_iter((1..=1_000_000).map(row)));

    // A click through the driver could come after the load has ended.
    app.eval(
        "void new MutationObserver((_, observer) => {
            const cancel = document.querySelector('.job:has(progress) button');
            if (cancel) (cancel.click(), observer.disconnect(), window.hasCancelled = true);
        }).observe(document.body, { childList: true, subtree: true })",
    );
    app.upload("Open files", &[&listing]);
    app.wait_until("window.hasCancelled && !document.querySelector('.job')");
    app.wait_for_status("41 of 41 lines");
    app.wait_for_all("[title*=million], [role=alert]", &[]);

    app.upload("Open files", &[&listing]);
    app.wait_for_status("1000000 of 1000000 lines");
    let grid = app.find("[role=grid]");
    assert_eq!(grid.attribute("aria-rowcount").unwrap(), "1001001");
    let wait_to_see = |number: u32| {
        app.wait_until(&format!(
            "[...document.querySelectorAll('.line > .number')].some((cell) => {{
                const {{ left, top, height }} = cell.getBoundingClientRect();
                return cell.textContent === '{number}'
                    && document.elementFromPoint(left + 1, top + height / 2) === cell;
            }})"
        ));
        assert!(app.all("[role=row]").len() < 200);
    };
    app.try_eval(
        "arguments[0].scrollTop = arguments[0].scrollHeight",
        std::slice::from_ref(&grid.reference),
    )
    .unwrap();
    wait_to_see(1_000_000);
    grid.scroll_by(-1000);
    wait_to_see(999_945);
    app.press("Home");
    wait_to_see(1);
    app.press("End");
    wait_to_see(1_000_000);
    assert_eq!(app.focused().reference, grid.reference);

    app.filter("bit7", "100000 of 1000000 lines");
    // Helpers have labelled many of them.
    app.filter(
        "member:bit3 access:write line:500001-",
        "50000 of 1000000 lines",
    );
    app.filter("path:f500.c", "1000 of 1000000 lines");
    app.press("Enter Control+a Control+c");
    app.wait_for_text("Copied 1,000 lines.");
    let expected = String::from_iter((500_000..501_000).map(row));
    assert_eq!(app.clipboard(), expected);
    app.wait_for_value("document.querySelector('[role=alert]')", json!(null));
}

fn a_dead_worker_is_replaced(kind: Kind) {
    let app = App::start(kind);
    app.eval(
        "(post => void (Worker.prototype.postMessage = function (...message) {
            window.engine = this;
            post.apply(this, message);
        }))(Worker.prototype.postMessage)",
    );
    app.open_file("gate.c", "int gate;\nvoid shut(void) { gate = 0; }\n");
    app.wait_for_text("ready to search");
    app.open_file(
        "bolt.txt",
        "a.c:1:bolt = 1;\na.c:2:use(bolt);\nb.c:3:bolt++;\n",
    );
    app.wait_for_status("3 of 3 lines");
    app.press("j b");
    app.wait_for_all(".review h2 .count", &["1 / 3"]);
    app.wait_for_leaving_to_ask(false);
    app.filter("path:a.c", "2 of 3 lines");

    app.eval("(engine.terminate(), engine.dispatchEvent(new ErrorEvent('error', { message: 'out of memory' })))");
    app.find_with_text("[role=alert]", "was restarted");
    app.wait_for_status("2 of 3 lines");
    app.filter("", "3 of 3 lines");
    app.wait_for_marks("bug - -");
    app.wait_for_all("[title^='ep '] .count", &["41"]);
    app.search("gate");
    app.wait_for_status("2 of 2 lines");
}

/// In this text the library's automaton has too many states to keep, and runs a hundred times slower.
fn hard_lines(count: usize, start: impl Fn(usize) -> String) -> String {
    let mut random = fastrand::Rng::with_seed(1);
    let mut letters = || String::from_iter((0..200).map(|_| if random.bool() { 'a' } else { 'b' }));
    String::from_iter((1..=count).map(|line| format!("{}{} c\n", start(line), letters())))
}

const SLOW_REGEX: &str = "/[ab]*a[ab]{150}[c-z]/";

fn a_slow_filter_is_cancelled(kind: Kind) {
    let app = App::start(kind);
    app.open_file(
        "hard.txt",
        hard_lines(200_000, |line| format!("a.txt:{line}:gate ")),
    );
    app.wait_for_status("200000 of 200000 lines");
    app.named("Filter").fill(SLOW_REGEX);
    app.find_with_text(".job", "Filtering");
    app.click(".job button", "Cancel");
    app.wait_for_text("This filter was cancelled");
    app.filter("line:7", "1 of 200000 lines");
}

fn a_search_that_is_stuck_in_one_file_is_stopped(kind: Kind) {
    let app = App::start(kind);
    let hard = hard_lines(200_000, |_| String::new());
    app.open_file(
        "t.tar",
        tar(&[("a.c", b"int gate;\n"), ("hard.txt", hard.as_bytes())]),
    );
    app.search(SLOW_REGEX);
    app.click(".toast button", "Stop");
    app.find_with_text("[role=alert]", "was not run again");
    app.search("gate");
    app.wait_for_status("1 of 1 lines");
}
