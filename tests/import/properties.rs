//! Seeded checks over generated and damaged listings.

use std::io::{self, Cursor, Read};

use fastrand::Rng;
use refsift::export::{self, Export};
use refsift::import::ImportError::{Binary, Empty, Json, OtherHtml, Sarif, Unrecognised};
use refsift::import::{self, Format, Options};
use refsift::model::{Listing, Role, Row};

use crate::check::{gzip, read, read_as, render, samples};

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "\n", "\r", "\0", ":", "-", "=", " ", "\t", "\"", "\\", "é", "…", "\u{a0}", "\x1b[31m", "\x1b", "12",
    ":7:", "-7-", "4294967295", "<b>", "{", "}", "  in f()", "  local", "--\n", "> ", "|", "(3):",
];

fn damaged(bytes: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for _ in 0..random.usize(1..8) {
        let start = random.usize(..=bytes.len());
        let end = bytes.len().min(start + random.usize(..12));
        let piece = match random.u8(..8) {
            0 => (0..random.usize(..40)).map(|_| random.u8(..)).collect(),
            _ => random.choice(PIECES).unwrap().as_bytes().to_vec(),
        };
        bytes.splice(start..end, piece);
    }
    bytes
}

#[test]
fn any_bytes_give_a_sound_listing_or_an_error() {
    let mut random = Rng::with_seed(1);
    for sample in samples() {
        let mut opened = 0;
        for round in 0..150 {
            let bytes = damaged(&sample.bytes, &mut random);
            let format = random
                .choice(Format::ALL)
                .copied()
                .filter(|_| round % 3 == 0);
            let Listing {
                rows, provenance, ..
            } = match read_as(format, &bytes) {
                Ok(listing) => listing,
                Err(error) => {
                    // The input is small, in memory and not gzipped, which rules out the other errors.
                    assert!(
                        matches!(
                            error,
                            Unrecognised { .. }
                                | OtherHtml
                                | Binary
                                | Json { .. }
                                | Sarif { .. }
                                | Empty
                        ),
                        "{error}"
                    );
                    continue;
                }
            };
            opened += usize::from(format.is_none());
            assert_eq!(rows.all_text().matches('\n').count(), rows.len());
            assert!(
                provenance.skipped.is_sorted_by_key(|line| line.number),
                "{}",
                bytes.escape_ascii()
            );
            assert!(
                provenance
                    .marked
                    .is_sorted_by_key(|(row, span)| (*row, span.start))
            );
            for (row, span) in provenance.marked {
                assert!(
                    rows.text(row)
                        .get(span.start as usize..span.end as usize)
                        .is_some()
                );
            }
        }
        // Of the 100 rounds with detection, most leave a text listing readable, and few leave JSON so.
        let least = if sample.name.contains(".json") { 5 } else { 50 };
        assert!(opened >= least, "only {opened} of {} opened", sample.name);
    }
}

#[test]
fn damaged_findings_traces_and_patches_give_sound_rows_or_an_error() {
    let mut random = Rng::with_seed(6);
    let more = [
        crate::traces::SYZBOT.to_owned(),
        crate::patches::MAIL.to_owned(),
        crate::sarif::rich_log(),
    ];
    for text in crate::listings::texts().chain(more) {
        for round in 0..150 {
            let bytes = damaged(text.as_bytes(), &mut random);
            let format = random
                .choice(Format::ALL)
                .copied()
                .filter(|_| round % 3 == 0);
            let Ok(mut listing) = read_as(format, &bytes) else {
                continue;
            };
            refsift::label::label_all(&mut listing);
            let Listing {
                rows,
                provenance,
                changes,
                ..
            } = &listing;
            assert_eq!(rows.all_text().matches('\n').count(), rows.len());
            assert!(
                changes
                    .as_ref()
                    .is_none_or(|it| it.kinds.len() == rows.len())
            );
            assert!(
                provenance.skipped.is_sorted_by_key(|line| line.number),
                "{}",
                bytes.escape_ascii()
            );
        }
    }
}

#[test]
fn no_line_vanishes() {
    #[rustfmt::skip]
    const SHAPES: &[&str] = &[
        "a remark on @", "@", "@.c", "@.c:", "@.c:3:x", "@.c-3-x", "a-1-@", "3:@", "3-@.c", "3 @;", "@.c f 3 x;",
        "error: @", "{\"@\"", "a.c: @", "a.c-@",
    ];
    let mut random = Rng::with_seed(2);
    let is_read_by_line = |name: &str| {
        !name.ends_with(".html") && !name.ends_with(".json") && !name.contains("files-only")
    };
    for sample in samples()
        .into_iter()
        .filter(|sample| is_read_by_line(&sample.name))
    {
        let text = String::from_utf8(sample.bytes).unwrap();
        let mut refused = 0;
        for _ in 0..60 {
            let mut lines: Vec<_> = text.lines().map(str::to_owned).collect();
            let tokens = ["tracerA", "tracerB"];
            for token in tokens {
                lines.insert(
                    random.usize(..=lines.len()),
                    random.choice(SHAPES).unwrap().replace('@', token),
                );
            }
            let input = lines.join("\n");
            let listing = match read_as(None, &input) {
                Ok(listing) => listing,
                Err(error) => {
                    assert!(
                        matches!(error, Unrecognised { .. } | Json { .. }),
                        "{error}"
                    );
                    refused += 1;
                    continue;
                }
            };
            let skipped = listing.provenance.skipped.iter().map(|line| {
                assert!(
                    lines[line.number as usize - 1].contains('\x1b')
                        || lines[line.number as usize - 1]
                            .replace('\u{a0}', " ")
                            .contains(&line.text)
                );
                line.text.clone()
            });
            let account: String = skipped
                .chain(render(&listing))
                .chain(listing.provenance.notices.clone())
                .collect();
            assert!(
                tokens.iter().all(|token| account.contains(token)),
                "{input}\n\n{account}"
            );
        }
        assert!(
            refused <= 6,
            "two stray lines made {} unreadable {refused} times",
            sample.name
        );
    }
}

/// Gives its bytes a few at a time.
struct Trickle(Cursor<Vec<u8>>, Rng);

impl Read for Trickle {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let most = self.1.choice([1, 7, 5000]).unwrap().min(into.len());
        self.0.read(&mut into[..most])
    }
}

#[test]
fn chunk_boundaries_do_not_matter() {
    let mut random = Rng::with_seed(3);
    for sample in samples() {
        let mut unit = sample.bytes.clone();
        unit.push(b'\n');
        let copies = 140_000 / unit.len() + 1;
        let rows = read(&unit).rows.all_text().repeat(copies);
        // Blank lines in front move every boundary inside the importer too.
        let bytes = [
            b"\n".repeat(random.usize(..unit.len())),
            unit.repeat(copies),
        ]
        .concat();
        let whole = read(&bytes);
        assert!(whole.rows.all_text() == rows, "{}", sample.name);
        for bytes in [gzip(&bytes), bytes] {
            let trickled = import::read(
                Box::new(Trickle(Cursor::new(bytes), random.fork())),
                Options::default(),
            )
            .unwrap();
            assert!(render(&trickled) == render(&whole), "{}", sample.name);
            assert_eq!(
                (&trickled.subject, &trickled.provenance),
                (&whole.subject, &whole.provenance)
            );
        }
    }
}

/// Groups of context around a match, in files with awkward names.
fn generated(random: &mut Rng) -> Listing {
    #[rustfmt::skip]
    const PATHS: &[&str] = &[
        "a.c", "my b.c", "net-2-core.c", "net-3-core.c", r"C:\x\y.h",
        "v1:src/é.rs", "src/Makefile", "9-1-1/k.S",
    ];
    #[rustfmt::skip]
    const TEXTS: &[&str] = &[
        "\tep = 1;", "f(ep, \"12:34:56\");", "/* 10-20-30, old.c:7:3: */", "", "--",
        "  x  in y;", "{\"é\": <b>}", "out:",
    ];
    let mut listing = Listing::default();
    let mut paths = PATHS.to_vec();
    random.shuffle(&mut paths);
    for path in paths.into_iter().take(random.usize(1..5)) {
        let mut line = 0;
        for _ in 0..random.usize(1..4) {
            line += random.u32(1..50);
            let before = random.u32(..3);
            let scope = random.choice([None, Some("put"), Some("get")]).unwrap();
            for offset in 0..=before + random.u32(..3) {
                line += 1;
                let is_match = offset == before;
                listing.rows.push(Row {
                    path: Some(path),
                    line: Some(line),
                    role: if is_match { Role::Match } else { Role::Context },
                    scope,
                    tag: (is_match && random.bool()).then_some("local"),
                    text: random
                        .choice(if is_match { &TEXTS[..2] } else { TEXTS })
                        .unwrap(),
                });
                listing.hits.end_row();
            }
        }
    }
    listing
}

#[test]
fn export_then_import_keeps_the_rows() {
    let mut random = Rng::with_seed(4);
    for _ in 0..500 {
        let listing = generated(&mut random);
        let ids: Vec<_> = listing.rows.ids().collect();
        for format in [
            export::Format::Jsonl,
            export::Format::OpenGrok,
            export::Format::Quickfix,
            export::Format::Text,
        ] {
            let mut bytes = Vec::new();
            Export::new(format, &listing, &ids)
                .write_to(&mut bytes)
                .unwrap();
            let carried = ids
                .iter()
                .map(|&id| listing.rows.get(id))
                .filter_map(|row| {
                    let plain = Row {
                        scope: None,
                        tag: None,
                        ..row
                    };
                    match format {
                        export::Format::OpenGrok => Some(Row {
                            role: Role::Match,
                            ..row
                        }),
                        export::Format::Quickfix => (row.role == Role::Match).then_some(plain),
                        export::Format::Text => Some(plain),
                        _ => Some(row),
                    }
                });
            let back = read(&bytes).rows;
            let rows: Vec<_> = back.ids().map(|id| back.get(id)).collect();
            assert!(
                rows == carried.collect::<Vec<_>>(),
                "{}\n{:#?}",
                String::from_utf8_lossy(&bytes),
                render(&read(&bytes))
            );
        }
    }
}
