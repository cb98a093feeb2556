//! Each output format, links and share payloads.
#![cfg(not(target_arch = "wasm32"))]

use refsift::export::share::{self, ShareError};
use refsift::export::{Export, Format, LinkError, LinkTemplate};
use refsift::label::{chosen_subject, label_all};
use refsift::model::{Listing, Role, Row, RowId, Verdict};
use refsift::review::{Replacing, Review, Signature};

fn listing(texts: &[&str]) -> Listing {
    let mut listing = Listing::default();
    for (line, text) in (1..).zip(texts) {
        let role = if text.contains("ep") {
            Role::Match
        } else {
            Role::Context
        };
        let (path, line) = (Some("a.c"), Some(line));
        listing.rows.push(Row {
            path,
            line,
            role,
            text,
            ..Row::default()
        });
    }
    listing.subject = chosen_subject("ep").unwrap();
    label_all(&mut listing);
    listing
}

fn written(format: Format, listing: &Listing, terminal: bool) -> String {
    let (rows, mut bytes): (Vec<_>, _) = (listing.rows.ids().collect(), Vec::new());
    let export = Export {
        terminal,
        ..Export::new(format, listing, &rows)
    };
    export.write_to(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[track_caller]
fn check(format: Format, texts: &[&str], expected: &str) {
    assert_eq!(written(format, &listing(texts), false), expected);
}

#[test]
fn line_formats_place_each_row() {
    let texts = ["lock();", "\tq->ep = 0;"];
    check(Format::Text, &texts, "a.c-1-lock();\na.c:2:\tq->ep = 0;\n");
    check(Format::Quickfix, &texts, "a.c:2:5:\tq->ep = 0;\n");
    check(
        Format::OpenGrok,
        &texts,
        "xref: a.c\n1 lock();\n2 \tq->ep = 0;\n",
    );
}

#[test]
fn jsonl_keeps_its_key_order() {
    let expected = concat!(
        r#"{"path":"a.c","line":1,"role":"match","scope":null,"tag":null,"text":"\tf(q->ep);","hits":[{"column":7,"#,
        r#""symbol":"ep","access":"read","tag":null,"member":"","via":"q","callee":"f","in":"code","argument":1}]}"#,
        "\n"
    );
    check(Format::Jsonl, &["\tf(q->ep);"], expected);
}

#[test]
fn csv_has_a_byte_order_mark_and_a_rows_distinct_labels_side_by_side() {
    let expected = concat!(
        "\u{feff}",
        r#""path","line","role","scope","tag","text","access","member","via","callee","in","#,
        r#""mark","note","verdict","stale","surroundings","author","owner","class""#,
        "\n",
        r#""a.c","1","match","","","ep->n = f(q->ep);","write read","n","q","f","code","","","","","","","","""#,
        "\n"
    );
    check(Format::Csv, &["ep->n = f(q->ep);"], expected);
}

#[test]
fn no_csv_cell_is_a_formula() {
    let text = written(
        Format::Csv,
        &listing(&["\t=ep(\"a\")", "+ep", " -ep", "@ep", "ep;=1"]),
        false,
    );
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let cells: Vec<_> = reader
        .records()
        .map(|record| record.unwrap()[5].to_owned())
        .collect();
    assert_eq!(cells, ["'=ep(\"a\")", "'+ep", "'-ep", "'@ep", "ep;=1"]);
}

#[test]
fn a_report_has_coverage_and_findings_and_code_stays_code() {
    let (mut listing, mut review) = (listing(&["ep = \"```\";", "f(ep);"]), Review::default());
    review.set_verdict(
        &mut listing,
        &[RowId(0)],
        Some(Verdict::Bug),
        &Signature::default(),
    );
    review.set_note(
        &mut listing,
        &[RowId(0)],
        "# <b>*p</b>\n1. [x](y)",
        Replacing::All,
        &Signature::default(),
    );
    let report = written(Format::Markdown, &listing, false);
    for part in [
        "1 of 2 lines reviewed (50%).",
        "## Findings: bugs\n\n### `a.c:1`\n\n````\nep = \"```\";\n````\n",
        "> \\# &lt;b>\\*p&lt;/b>  \n> 1\\. \\[x\\](y)  \n",
        "````\n1: ep = \"```\";  [bug]\n2: f(ep);\n````\n",
    ] {
        assert!(report.contains(part), "{part} is not in {report}");
    }
}

#[test]
fn no_format_sends_control_characters_to_a_terminal() {
    let listing = listing(&["ep \x1b[2J \u{9b} \u{202e}\r"]);
    for &format in Format::ALL {
        let text = written(format, &listing, true);
        assert!(
            !text.contains(['\x1b', '\u{9b}', '\u{202e}', '\r']) && text.contains("\\u202e"),
            "{text}"
        );
    }
}

#[test]
fn a_long_export_has_one_heading() {
    let listing = listing(&["f(ep);"; 9000]);
    for format in [Format::Csv, Format::OpenGrok] {
        assert_eq!(written(format, &listing, false).lines().count(), 9001);
    }
}

#[test]
fn a_path_cannot_change_where_a_link_goes() {
    let link = |template, path| {
        LinkTemplate::new(template).map(|template| template.link(path, Some(7), 3))
    };
    let editor = "vscode://file/{path}:{line}:{column}";
    assert_eq!(
        link(editor, Some("/a b/#{line}.c")),
        Ok(Some("vscode://file/a%20b/%23%7Bline%7D.c:7:3".into()))
    );
    assert_eq!(link(editor, None), Ok(None));
    assert_eq!(link("javascript://x/{path}", None), Err(LinkError::Scheme));
    assert_eq!(
        link("https://git.example{path}", None),
        Err(LinkError::Host)
    );
    assert_eq!(link("https:///{path}", None), Err(LinkError::Host));
    assert_eq!(
        link("https://git.example/{file}", None),
        Err(LinkError::Placeholder)
    );
}

#[test]
fn a_share_payload_is_whole_or_refused() {
    let content = "a.c:1:f(ep);\n".repeat(100).into_bytes();
    let payload = share::pack(&content).unwrap();
    assert_eq!(share::unpack(&payload), Ok(content));
    for end in 0..payload.len() {
        assert_eq!(share::unpack(&payload[..end]), Err(ShareError::Damaged));
    }
    let mut noise = vec![0; 40_000];
    fastrand::Rng::with_seed(1).fill(&mut noise);
    assert_eq!(share::pack(&noise), Err(ShareError::TooLarge));
    assert_eq!(
        share::pack(&vec![0; share::MAX_CONTENT_BYTES + 1]),
        Err(ShareError::TooLarge)
    );
}
