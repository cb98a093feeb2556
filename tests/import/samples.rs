//! The sample listings and the seeds, as they are and as people save or paste them.

use refsift::model::Listing;

use crate::check::{gzip, read, read_as, render, sample, samples, seed};

fn table(listing: &Listing) -> String {
    let mut table = "path\tline\trole\tscope\ttag\ttext\n".to_owned();
    for row in listing.rows.ids().map(|id| listing.rows.get(id)) {
        let line = row.line.map(|line| line.to_string());
        let cells = [
            row.path,
            line.as_deref(),
            Some(row.role.word()),
            row.scope,
            row.tag,
            Some(row.text),
        ];
        let escape = |cell: Option<&str>| {
            cell.unwrap_or_default()
                .replace('\\', r"\\")
                .replace('\t', r"\t")
        };
        table += &(cells.map(escape).join("\t") + "\n");
    }
    table
}

#[test]
fn every_sample_gives_its_rows() {
    let samples = samples();
    assert_eq!(samples.len(), 38);
    for sample in samples {
        let name = &*sample.name;
        let listing = read(&sample.bytes);
        assert_eq!(table(&listing), sample.expected, "{name}");
        let prose_lines = if name == "og-results-quoted.txt" {
            2
        } else {
            0
        };
        assert_eq!(listing.provenance.skipped.len(), prose_lines, "{name}");
    }
}

#[test]
fn every_sample_knows_what_it_is_about() {
    for sample in samples() {
        let expected = match &*sample.name {
            "og-results-quoted.txt" => Some("drops"),
            "ctags-x.txt" => Some("queue_drain, drops, ring_put, 6 more"),
            "rg-json-bytes.jsonl" => Some("\"once */\", \"\treturn\""),
            "gcc-warning.txt" | "grep-files-only.txt" => None,
            _ => Some("slot"),
        };
        assert_eq!(
            read(&sample.bytes).subject.name().as_deref(),
            expected,
            "{}",
            sample.name
        );
    }
}

#[test]
fn samples_say_what_they_lack() {
    for (name, part) in [
        (
            "og-results-new.txt",
            "incomplete: OpenGrok left out further hits in 1 file (/demo/src/net-2-core.c)",
        ),
        ("og-results-old.txt", "incomplete"),
        (
            "og-results.html",
            "incomplete: OpenGrok left out further hits in 1 file (/demo/src/net-2-core.c)",
        ),
        (
            "og-rest.json",
            "No lines are listed for 1 file (/demo/src/my queue.c)",
        ),
        ("grep-files-only.txt", "paths alone, of 4 files"),
        ("grep-notices.txt", "1 binary file (src/blob.bin)"),
        ("grep-notices.txt", "src/gone.c: No such file"),
        ("rg-json-bytes.jsonl", "not valid UTF-8"),
    ] {
        let notices = read(sample(name)).provenance.notices.join("\n");
        assert!(notices.contains(part), "{name}: {notices}");
    }
}

#[test]
fn the_seeds_give_their_rows_and_symbols() {
    for (prefix, rows, symbol) in [
        ("000", 41, "ep"),
        ("001", 42, "r_xprt"),
        ("002", 52, "rep_msg"),
        ("003", 74, "mad_recv_wc"),
        ("004", 79, "cqe"),
    ] {
        let listing = read(seed(prefix));
        assert_eq!(
            (listing.rows.len(), listing.subject.name().unwrap()),
            (rows, symbol.to_owned())
        );
        assert_eq!(
            (listing.provenance.skipped, listing.provenance.notices),
            (vec![], vec![])
        );
    }
}

fn utf16(text: &str, order: fn(u16) -> [u8; 2]) -> Vec<u8> {
    format!("\u{feff}{text}")
        .encode_utf16()
        .flat_map(order)
        .collect()
}

#[test]
fn a_sample_reads_the_same_however_it_was_saved_or_pasted() {
    for sample in samples() {
        let text = String::from_utf8(sample.bytes).unwrap();
        let each_line = |prefix: &str| -> String {
            text.lines()
                .map(|line| format!("{prefix}{line}\n"))
                .collect()
        };
        let mut forms = vec![
            ("a byte-order mark", format!("\u{feff}{text}").into_bytes()),
            (
                "UTF-16",
                utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes),
            ),
            ("big-endian UTF-16", utf16(&text, u16::to_be_bytes)),
            ("gzip", gzip(text.as_bytes())),
            ("gzipped UTF-16", gzip(&utf16(&text, u16::to_le_bytes))),
            (
                "carriage returns",
                text.replace("\r\n", "\n").replace('\n', "\r").into_bytes(),
            ),
            ("blank lines around", format!("\n\n{text}\n\n").into_bytes()),
            ("indented", each_line("    ").into_bytes()),
        ];
        if !sample.name.ends_with(".html") {
            forms.push(("a fence", format!("```text\n{text}\n```\n").into_bytes()));
            forms.push(("quoted twice", each_line("> > ").into_bytes()));
            forms.push((
                "in a mail",
                format!("Hello,\n\nthis is what I get:\n\n{text}\n\nThanks, and see you.\n")
                    .into_bytes(),
            ));
        }
        for (form, bytes) in forms {
            let found = read_as(None, bytes).map(|listing| table(&listing));
            assert_eq!(
                found.as_ref(),
                Ok(&sample.expected),
                "{} with {form}",
                sample.name
            );
        }
    }
}

#[test]
fn a_seed_with_squeezed_blanks_keeps_its_scopes_and_tags() {
    let squeeze = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    for prefix in ["000", "001", "002"] {
        let text = String::from_utf8(seed(prefix)).unwrap();
        let squeezed: Vec<_> = text.lines().map(squeeze).collect();
        let expected: Vec<_> = render(&read(&text))
            .iter()
            .map(|row| squeeze(row).replace("| ", "|"))
            .collect();
        assert_eq!(render(&read(squeezed.join("\n"))), expected);
    }
}
