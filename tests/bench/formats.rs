//! Opens the same rows written in each listing format.

use std::fs;
use std::io::Write;
use std::path::PathBuf;

use flate2::{Compression, write::GzEncoder};
use serde_json::{Map, json};

use crate::figures::{Figures, Sizes, judged, print_head, print_row, time};
use crate::page::Page;
use crate::process::run;
use crate::setup::{Setup, size};
use crate::support::Kind;

const SIZES: Sizes = Sizes(["10,000 rows", "100,000 rows"]);
const ROWS: [usize; 2] = [10_000, 100_000];
/// What tests/corpus searched for.
const SYMBOL: &str = "struct";

struct Row<'a> {
    path: &'a str,
    line: &'a str,
    text: &'a str,
    /// Of the symbol in the text, in bytes.
    at: usize,
}

pub fn section(setup: &Setup) {
    let text = fs::read_to_string(setup.input("100k.txt")).unwrap();
    let rows: Vec<_> = text.lines().map(parse).collect();
    let files = ROWS.map(|count| write_all(setup, &rows[..count]));
    let mut figures = Figures::default();
    for _ in 0..setup.repeats.min(3) {
        let page = Page::start(Kind::Chromium, &setup.server);
        for (size, files) in files.iter().enumerate() {
            for (name, file) in files {
                let (row, what) = (format!("`{name}`"), file.display().to_string());
                let opened = page.open(file);
                figures.add(&row, &SIZES.page(size), opened.done);
                setup.check_count(&what, opened.shown, ROWS[size]);
                let read_as = page.browser.named("Format").value();
                setup.check(
                    name.split('.').next() == Some(&read_as),
                    format!("{what} is read as {read_as}"),
                );
                page.close_listings();

                let listed = run(setup.refsift(&["list"]).arg(file));
                figures.add(&row, &SIZES.command_line(size), listed.milliseconds);
                setup.check_count(&what, listed.lines(), ROWS[size]);
            }
        }
    }
    SIZES.print("Format", &figures);
    print_sarif_beside_grep(&figures, &files[1]);
}

fn print_sarif_beside_grep(figures: &Figures, files: &[(&str, PathBuf)]) {
    const LIMIT: f64 = 3.0;
    print_head(&[
        "Time for a megabyte",
        "`sarif`",
        "`grep`",
        &format!("Ratio (≤ {LIMIT}×)"),
    ]);
    for column in [SIZES.page(1), SIZES.command_line(1)] {
        let [sarif, grep] = ["sarif", "grep"].map(|format| {
            let (_, file) = files.iter().find(|(name, _)| *name == format).unwrap();
            figures.median(&format!("`{format}`"), &column).unwrap() / size(file) * 1e6
        });
        print_row(&[column, time(sarif), time(grep), judged(sarif / grep, LIMIT)]);
    }
}

fn parse(line: &str) -> Row<'_> {
    let (path, rest) = line.trim_start_matches("./").split_once(':').unwrap();
    let (line, text) = rest.split_once(':').unwrap();
    let at = text.find(SYMBOL).unwrap();
    Row {
        path,
        line,
        text,
        at,
    }
}

fn write_all(setup: &Setup, rows: &[Row]) -> Vec<(&'static str, PathBuf)> {
    let texts = texts(rows);
    let mut gzip = GzEncoder::new(Vec::new(), Compression::default());
    gzip.write_all(texts[0].1.as_bytes()).unwrap();
    let files = texts
        .into_iter()
        .map(|(name, text)| (name, text.into_bytes()));
    let write = |(name, bytes)| {
        let path = setup.scratch(&format!("{}-{name}", rows.len()));
        fs::write(&path, bytes).unwrap();
        (name, path)
    };
    files
        .chain([("grep.gz", gzip.finish().unwrap())])
        .map(write)
        .collect()
}

/// Every format that has rows, by its name. The first is grep's.
#[rustfmt::skip]
fn texts(rows: &[Row]) -> Vec<(&'static str, String)> {
    let files: Vec<_> = rows.chunk_by(|one, next| one.path == next.path).collect();
    let grouped = |title: &str, heading: fn(&[Row]) -> String, row: fn(&Row) -> String| {
        let mut text = title.to_owned();
        for file in &files {
            text += &heading(file);
            text.extend(file.iter().map(|each| row(each) + "\n"));
        }
        text
    };
    let flat = |row| grouped("", |_| String::new(), row);
    let (hits, file_count) = (rows.len(), files.len());
    let results = |file: &[Row]| {
        let (folder, name) = file[0].path.rsplit_once('/').unwrap();
        format!("/linux/{folder}/\nH A D\t{name}\t")
    };
    let rest: Map<_, _> = (files.iter()).map(|file| {
        let hits = file.iter().map(|row| json!({ "line": html(row), "lineNumber": row.line, "tag": null }));
        (format!("/linux/{}", file[0].path), hits.collect())
    }).collect();
    vec![
        ("grep", flat(|Row { path, line, text, .. }| format!("{path}:{line}:{text}"))),
        ("grep-columns", flat(|Row { path, line, text, at }| format!("{path}:{line}:{}:{text}", at + 1))),
        ("grep-unnumbered", flat(|Row { path, text, .. }| format!("{path}:{text}"))),
        ("rg-json", flat(ripgrep_json)),
        ("cscope", flat(|Row { path, line, text, .. }| format!("{path} <global> {line} {}", text.trim()))),
        ("global", flat(|Row { path, line, text, .. }| format!("{SYMBOL:16} {line:>4} {path:16} {text}"))),
        ("ctags", flat(|Row { path, line, text, .. }| {
            format!("{SYMBOL:16} member   {line:>6} {path:16} {}", text.trim())
        })),
        ("compiler", flat(|Row { path, line, text, at }| {
            format!("{path}:{line}:{}: warning: {}", at + 1, text.trim())
        })),
        ("sarif", sarif(rows)),
        ("vim", flat(|Row { path, line, text, at }| format!("{path}|{line} col {}| {}", at + 1, text.trim()))),
        ("jsonl", flat(|Row { path, line, text, at }| format!(
            concat!(
                r#"{{"path":{},"line":{},"role":"match","scope":null,"tag":null,"text":{},"hits":[{{"column":{},"#,
                r#""symbol":"{}","access":"read","tag":null,"member":"","via":"","callee":null,"in":"code"}}]}}"#,
            ),
            json!(path), line, json!(text), at + 1, SYMBOL,
        ))),
        ("vscode", grouped(
            &format!("# Query: {SYMBOL}\n\n{hits} results - {file_count} files\n"),
            |file| format!("\n{}:\n", file[0].path),
            |Row { line, text, .. }| format!("  {line}: {text}"),
        )),
        ("notepad++", grouped(
            &format!("Search \"{SYMBOL}\" ({hits} hits in {file_count} files of {file_count} searched)\n"),
            |file| format!("  C:\\linux\\{} ({} hits)\n", file[0].path.replace('/', "\\"), file.len()),
            |Row { line, text, .. }| format!("\tLine {line}: {text}"),
        )),
        ("visual-studio", grouped(
            &format!("Find all \"{SYMBOL}\", Subfolders, Find Results 1, Entire Solution, \"\"\n"),
            |_| String::new(),
            |Row { path, line, text, .. }| format!("  C:\\linux\\{}({line}):{text}", path.replace('/', "\\")),
        )),
        ("opengrok", grouped(
            "",
            |file| format!("xref: /linux/{}\nLines Matching refs:{SYMBOL}\n", file[0].path),
            |Row { line, text, .. }| format!("{line} {text}  in probe()"),
        )),
        ("opengrok-results", grouped(
            &format!("Searched refs:{SYMBOL} (Results 1 – {file_count} of {file_count}) sorted by path\n\n"),
            results,
            |Row { line, text, .. }| format!("{line} {} in probe()", text.trim()),
        )),
        ("opengrok-html", grouped(
            &format!(
                "<p><span class=\"pagetitle\">Lines Matching <b>refs:{SYMBOL}</b></span></p>\n<div id=\"more\"><pre>"
            ),
            |_| String::new(),
            |row| format!(
                r#"<a class="s" href="/source/xref/linux/{}#{line}"><span class="l">{line}</span> {}</a><br/>"#,
                row.path, html(row), line = row.line,
            ),
        ) + "</pre></div>"),
        ("opengrok-rest", json!({
            "time": 1, "resultCount": file_count, "startDocument": 0, "endDocument": file_count - 1, "results": rest,
        }).to_string()),
    ]
}

/// As an analyser writes it, with a few rules, and a message of its own for each result.
fn sarif(rows: &[Row]) -> String {
    const RULES: usize = 20;
    let rule = |number: usize| format!("rule-{}", number % RULES);
    let result = |(number, row): (usize, &Row)| {
        let region =
            json!({ "startLine": row.line.parse::<u32>().unwrap(), "startColumn": row.at + 1 });
        let place = json!({ "artifactLocation": { "uri": row.path }, "region": region });
        let message = json!({ "text": row.text.trim() });
        let locations = json!([{ "physicalLocation": place }]);
        json!({ "ruleId": rule(number), "level": "warning", "message": message, "locations": locations })
    };
    let rules = Vec::from_iter((0..RULES).map(|number| json!({ "id": rule(number) })));
    let results = Vec::from_iter(rows.iter().enumerate().map(result));
    let run =
        json!({ "tool": { "driver": { "name": "bench", "rules": rules } }, "results": results });
    json!({ "version": "2.1.0", "runs": [run] }).to_string()
}

fn html(row: &Row) -> String {
    let escaped = row
        .text
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;");
    escaped.replacen(SYMBOL, &format!("<b>{SYMBOL}</b>"), 1)
}

fn ripgrep_json(
    Row {
        path,
        line,
        text,
        at,
    }: &Row,
) -> String {
    format!(
        concat!(
            r#"{{"type":"match","data":{{"path":{{"text":{}}},"lines":{{"text":{}}},"line_number":{},"#,
            r#""absolute_offset":0,"submatches":[{{"match":{{"text":"{}"}},"start":{},"end":{}}}]}}}}"#,
        ),
        json!(path),
        json!(format!("{text}\n")),
        line,
        SYMBOL,
        at,
        at + SYMBOL.len(),
    )
}
