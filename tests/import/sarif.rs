//! SARIF, by its standard.

use refsift::export::{Export, Format};
use refsift::label::label_all;
use serde_json::{Value, json};

use crate::check::{read, read_as};
use crate::described::{check_rows, described};

/// Its keys are sorted, so its results come before its tool.
fn log(run: Value) -> String {
    format!(r#"{{"version":"2.1.0","runs":[{run}]}}"#)
}

fn at(artifact: Value, line: u32) -> Value {
    json!({ "physicalLocation": { "artifactLocation": artifact, "region": { "startLine": line } } })
}

pub fn rich_log() -> String {
    let said = |text: &str, line| {
        let mut place = at(json!({ "uri": "a.c" }), line);
        place["message"] = json!({ "text": text });
        place
    };
    log(json!({
        "tool": { "driver": { "name": "lint" } },
        "threadFlowLocations": [{ "location": said("freed", 5) }],
        "results": [
            {
                "ruleId": "reuse",
                "message": { "text": "[the buffer](1) \\[0\\] is {{0}}\nand used" },
                "locations": [at(json!({ "uri": "a.c" }), 9)],
                "relatedLocations": [said("the buffer", 2)],
                "codeFlows": [{ "threadFlows": [{ "locations": [{ "index": 0 }, { "location": said("used", 9) }] }] }],
            },
            {
                "message": { "text": "if (n) { m }" },
                "suppressions": [{ "kind": "inSource", "justification": "fine" }],
            },
            { "message": { "text": "open" }, "suppressions": [{ "kind": "external", "status": "rejected" }] },
        ],
    }))
}

#[test]
fn notes_steps_and_suppressions_stay_with_their_result() {
    check_rows(
        &rich_log(),
        &[
            "a.c:9 warning[reuse] the buffer [0] is {0}\nand used <note a.c:2 the buffer> <step a.c:5 freed> \
            <step a.c:9 used>",
            "- #suppressed warning if (n) { m } <suppressed in source - fine>",
            "- warning open <note - A suppression was rejected.>",
        ],
    );
    assert!(read(rich_log()).provenance.notices[0].contains("suppresses 1 finding"));
}

#[test]
fn rules_give_messages_and_levels() {
    let rule = |id, level| {
        let strings = json!({ "m": { "text": "{1} before {0}" } });
        json!({ "id": id, "defaultConfiguration": { "level": level }, "messageStrings": strings })
    };
    let message = json!({ "id": "m", "arguments": ["{1}", "b"] });
    let text = log(json!({
        "tool": {
            "driver": {
                "rules": [rule("R0", "note"), rule("R1", "error")],
                "globalMessageStrings": { "g": { "text": "global" } },
            },
            "extensions": [{ "name": "pack", "rules": [rule("X0", "error")] }],
        },
        "invocations": [{
            "ruleConfigurationOverrides": [{ "descriptor": { "index": 0 }, "configuration": { "level": "error" } }],
        }],
        "results": [
            { "ruleIndex": 1, "message": message },
            { "ruleId": "R0/sub", "ruleIndex": -1, "message": { "id": "g" } },
            { "rule": { "index": 0, "toolComponent": { "index": 0 } }, "message": message },
            { "ruleId": "R1", "level": "none", "message": message },
            { "ruleId": "R1", "kind": "pass", "message": message },
            { "ruleId": "R0", "provenance": { "invocationIndex": 0 }, "message": message },
            { "ruleIndex": 7, "message": { "id": "lost", "arguments": ["a"] } },
        ],
    }));
    check_rows(
        &text,
        &[
            "- error[R1] b before {1}",
            "- note[R0/sub] global",
            "- error[X0] b before {1}",
            "- note[R1] b before {1}",
            "- #pass note[R1] b before {1}",
            "- error[R0] b before {1}",
            "- warning lost, a",
        ],
    );
}

#[test]
fn a_path_is_its_uri_under_its_bases() {
    for (artifact, expected) in [
        (json!({ "uri": "my%20src/caf%C3%A9.c" }), "my src/café.c"),
        (json!({ "uri": "file:///C:/p/a.c" }), "C:/p/a.c"),
        (
            json!({ "uri": "file://server/share/a.c" }),
            "//server/share/a.c",
        ),
        (json!({ "uri": "a.c", "uriBaseId": "SRC" }), "/p/src/a.c"),
        (
            json!({ "uri": "file:///q/a.c", "uriBaseId": "SRC" }),
            "/q/a.c",
        ),
        (json!({ "uri": "a.c", "uriBaseId": "%SRCROOT%" }), "a.c"),
        (json!({ "uri": "a.c", "uriBaseId": "RING" }), "a.c"),
        (json!({ "index": 0 }), "/p/src/b.c"),
    ] {
        let text = log(json!({
            "artifacts": [{ "location": { "uri": "b.c", "uriBaseId": "SRC" } }],
            "originalUriBaseIds": {
                "SRC": { "uri": "src/", "uriBaseId": "ROOT" },
                "ROOT": { "uri": "file:///p/" },
                "RING": { "uriBaseId": "RING" },
            },
            "results": [{ "message": { "text": "m" }, "locations": [at(artifact, 9)] }],
        }));
        check_rows(&text, &[&format!("{expected}:9 warning m")]);
    }
}

#[test]
fn each_run_has_its_own_rules_and_a_failed_one_says_so() {
    let run = |id| {
        let result = json!({ "ruleIndex": 0, "message": { "text": "m" } });
        json!({ "tool": { "driver": { "rules": [{ "id": id }] } }, "results": [result] })
    };
    let failed = json!({ "tool": { "driver": { "name": "lint" } }, "results": null });
    let text = json!({ "version": "2.1.0", "runs": [run("A"), failed, run("B")] }).to_string();
    check_rows(&text, &["- warning[A] m", "- warning[B] m"]);
    assert!(read(text).provenance.notices[0].contains("no results in 1 run (lint)"));
    assert!(
        read(log(json!({ "results": [] })))
            .provenance
            .notices
            .is_empty()
    );
}

#[test]
fn a_log_that_is_cut_anywhere_or_is_of_another_version_is_refused() {
    let text = rich_log();
    for end in 30..text.len() {
        let error = read_as(None, &text[..end]).unwrap_err().to_string();
        assert!(error.contains("cut short"), "{end}: {error}");
    }
    let refusal = |text: &str| read_as(None, text).unwrap_err().to_string();
    assert!(refusal(r#"{"version":"1.0.0","runs":[]}"#).contains("version 1.0.0"));
    assert!(refusal("{\"runs\":[\n{\"results\":[\n7]}]}").contains("at line 3"));
    let bomb = json!({ "text": "{0}".repeat(5000), "arguments": ["x".repeat(5000)] });
    assert!(refusal(&log(json!({ "results": [{ "message": bomb }] }))).contains("16 MiB"));
}

#[test]
fn values_may_lie_across_chunks() {
    let mut random = fastrand::Rng::with_seed(4);
    let result = |line| {
        let message = json!({ "text": "é".repeat(random.usize(..60)) });
        json!({ "rank": 1.5e1, "message": message, "locations": [at(json!({ "uri": "a.c" }), line)] })
    };
    let results = Vec::from_iter((1..=12_000).map(result));
    let rows = read(log(
        json!({ "results": results, "padding": "x".repeat(300_000) }),
    ))
    .rows;
    assert!(
        rows.ids()
            .map(|row| rows.line(row))
            .eq((1..=12_000).map(Some))
    );
}

#[test]
fn findings_come_back_from_sarif_and_from_jsonl() {
    let texts = [
        "C:\\p\\a#1.c(9,6): warning C1: a[i](1) {0} \\[ }}\n".to_owned(),
        rich_log(),
    ];
    for text in texts.into_iter().chain(crate::listings::texts()) {
        let mut listing = read(&text);
        label_all(&mut listing);
        let rows = Vec::from_iter(listing.rows.ids());
        let again = |format| {
            let mut bytes = Vec::new();
            Export::new(format, &listing, &rows)
                .write_to(&mut bytes)
                .unwrap();
            described(bytes)
        };
        if listing.provenance.is_prose {
            assert_eq!(again(Format::Jsonl), described(&text));
        }
        // SARIF counts columns from 1, and Coccinelle from 0.
        if listing.rows.reports().has_findings() && !text.starts_with("./") {
            assert_eq!(
                again(Format::Sarif),
                described(text.replace("C:\\p\\", "C:/p/"))
            );
        }
    }
}
