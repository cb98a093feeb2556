//! Findings, traces, patches and two trees in the page.

use serde_json::json;

use crate::source::wait_to_read;
use crate::support::{App, Kind};
use crate::trees::tar;

in_both_browsers!(
    findings_show_their_code_and_their_steps_lead_there,
    a_trace_keeps_its_order_and_finds_its_functions,
    a_patch_shows_what_it_adds_and_removes,
    two_trees_are_compared_each_with_its_source,
);

const PUMP: &str = "int flow;\n\nvoid prime(void)\n{\n\tflow = 0;\n\tlock();\n}\n\nint level(void)\n{\n\
    \treturn flow;\n}\n";

fn with_tree(kind: Kind) -> App {
    let app = App::start(kind);
    app.open_file(
        "old.tar",
        tar(&[
            ("pump.c", PUMP.as_bytes()),
            ("valve.c", b"void shut(void)\n{\n\tseal();\n}\n"),
        ]),
    );
    app.find_with_text(".tree", "old.tar");
    app
}

fn findings_show_their_code_and_their_steps_lead_there(kind: Kind) {
    let at = |path, line| {
        json!({
            "physicalLocation": {
                "artifactLocation": { "uri": path },
                "region": { "startLine": line, "startColumn": 2 },
            },
        })
    };
    let mut step = at("valve.c", 3);
    step["message"] = json!({ "text": "sealed here" });
    let results = json!([
        {
            "ruleId": "race", "level": "error", "message": { "text": "<b>flow</b> is written without its lock" },
            "locations": [at("pump.c", 5)], "codeFlows": [{ "threadFlows": [{ "locations": [{ "location": step }] }] }],
        },
        { "ruleId": "stale", "message": { "text": "flow may be stale" }, "locations": [at("pump.c", 11)] },
    ]);
    let app = with_tree(kind);
    app.open_file(
        "scan.sarif",
        json!({ "version": "2.1.0", "runs": [{ "results": results }] }).to_string(),
    );
    app.wait_for_lines("5 11");
    app.click("button", "Attach");
    app.wait_for_text("2 in place");
    app.dismiss_notices();
    app.wait_for_all(".line code", &["flow = 0;", "return flow;"]);
    app.find_with_text(".line .message", "<b>flow</b> is written");
    app.find_with_text(".group", "prime()");
    app.click(".line > .number", "5");
    app.click(".report button", "sealed here");
    wait_to_read(&app, "seal();");
    assert_eq!(app.accessibility_violations(), [""; 0]);
    app.click(".verdicts button", "ok");
    let log = std::fs::read_to_string(app.export("SARIF", ".sarif")).unwrap();
    assert_eq!(log.matches("\"accepted\"").count(), 1);
    app.click("[title='severity:warning']", "warning");
    app.wait_for_lines("11");
}

fn a_trace_keeps_its_order_and_finds_its_functions(kind: Kind) {
    let app = with_tree(kind);
    app.open_file(
        "oops.txt",
        "Call Trace:\n level+0x1/0x9\n ? shut+0x1/0x9\n prime+0x1/0x9\n",
    );
    app.find_with_text(".line .badge", "unsure");
    app.click("button", "Attach");
    app.wait_for_lines("9 1 3");
    app.wait_for_all(".line .scope", &["level()", "shut()", "prime()"]);
    app.dismiss_notices();
    app.click(".line > .number", "1");
    wait_to_read(&app, "void shut");
}

fn a_patch_shows_what_it_adds_and_removes(kind: Kind) {
    let app = App::start(kind);
    app.open_file(
        "fix.patch",
        "--- a/pump.c\n+++ b/pump.c\n@@ -5 +7 @@ void prime(void)\n-\tflow = 0;\n+\tflow++;\n",
    );
    app.wait_for_all(".line.gone code", &["flow = 0;"]);
    app.filter("access:modify func:prime", "1 of 2 lines");
    app.wait_for_all(".line.new code", &["flow++;"]);
}

fn two_trees_are_compared_each_with_its_source(kind: Kind) {
    let app = with_tree(kind);
    let later = format!(
        "\n{}",
        PUMP.replace("lock()", "wait()")
            .replace("return flow", "return 0")
    );
    app.open_file("new.tar", tar(&[("pump.c", later.as_bytes())]));
    app.find_with_text(".tree", "new.tar");
    app.search("flow");
    app.wait_for_lines("2 6");
    app.dismiss_notices();
    app.click("button:enabled", "Compare with old.tar");
    app.wait_for_lines("2 6 11");
    app.find_with_text(".line .badge", "function changed");
    app.click(".line > .number", "6");
    app.find_with_text(".source.earlier .row", "lock();");
    app.find_with_text(".source:not(.earlier) .row", "wait();");
    assert_eq!(app.accessibility_violations(), [""; 0]);
    app.click(".line > .number", "11");
    app.find_with_text(".source.earlier [aria-selected=true]", "return flow;");
}
