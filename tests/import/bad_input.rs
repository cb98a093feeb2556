//! Input that is no listing, is damaged, or is very large.

use std::io::{self, Read};

use refsift::import::{self, Format, ImportError, Options};

use crate::check::{gzip, read, read_as, render, sample};

#[track_caller]
fn refusal(input: impl AsRef<[u8]>) -> ImportError {
    read_as(None, input)
        .map(|listing| render(&listing))
        .unwrap_err()
}

#[test]
fn blank_input_is_empty() {
    for input in [&b""[..], b" \r\n\t\n", b"\xef\xbb\xbf", &gzip(b"")] {
        assert_eq!(refusal(input), ImportError::Empty);
    }
}

#[test]
fn prose_and_source_files_are_no_listings() {
    let source =
        String::from_utf8(std::fs::read("tests/fixtures/formats/src/net-2-core.c").unwrap())
            .unwrap();
    for input in [
        "Dear all,\nNote: see https://example.org/a.html\n",
        "1 Buy milk\n2 Call the bank\n",
        "12:30:45 started\n12:30:46 x_y = 1;\n12:31:02 stopped\n",
        "name: demo\nversion: 3\n",
        "T t[] =\n{\n{\"a\", x ? \"b\": 0},\n};\n",
        "\tif (n > 1 bit)\n\tswitch (get 2)\n\tcase 1: return;\n",
        "Modes:\n0 = off\n1 = slow\n2 = fast\nSee below.\n",
        "{\n\treturn 0;\n}\n",
        &source,
        include_str!("bad_input.rs"),
    ] {
        assert!(
            matches!(refusal(input), ImportError::Unrecognised { .. }),
            "{input}"
        );
    }
    assert!(
        refusal("\nDear all,\n")
            .to_string()
            .contains("Line 2 reads “Dear all,”")
    );
    assert!(matches!(
        read_as(Some(Format::Cscope), "a.c:1:x\n"),
        Err(ImportError::Unrecognised { .. })
    ));
    assert_eq!(
        refusal("<!doctype html><p>Hello</p>"),
        ImportError::OtherHtml
    );
}

#[test]
fn timetables_and_records_with_colons_are_no_listings() {
    for input in [
        "9:00 Welcome\n9:30 Keynote\n10:15 Coffee break\n11:00 Talks: part one\n",
        "9:00 Doors\n10:30 Talks\n",
        "Monday\n9:00-9:45 Team talk [room 1]\n11:00am Sales talk\n14:30\tLast talk\n",
        "root:x:0:0:root:/root:/bin/bash\nann:x:1000:1000:Ann,,,:/home/ann:/bin/sh\n",
        "root:x:0:\ndaemon:x:1:\nusers:x:100:ann,bo\n",
        "ann:31:Oslo\nbo:45:Lima\ncy:28:Bern\n",
        "9:00:Welcome\n10:30:Coffee\n",
    ] {
        assert!(
            matches!(refusal(input), ImportError::Unrecognised { .. }),
            "{input}"
        );
    }
}

#[test]
fn listings_that_look_like_timetables_or_records_still_open() {
    for (input, first_row) in [
        (
            "notes.txt:9:30 minutes\nnotes.txt:10:45 minutes\n",
            "notes.txt|9|30 minutes",
        ),
        ("9:30 retries\n40:retries\n77:no retries\n", "9|30 retries"),
        (
            "README:3:run make\nNEWS:9:make it\nINSTALL:2:then make\n",
            "README|3|run make",
        ),
    ] {
        assert_eq!(render(&read(input))[0], first_row);
    }
}

#[test]
fn binary_data_is_named_as_such() {
    let mut random = fastrand::Rng::with_seed(1);
    let noise: Vec<u8> = (0..100_000).map(|_| random.u8(..)).collect();
    let unmarked: Vec<u8> = "a.c:1:x\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for input in [
        &noise[..],
        &[0; 5000],
        &unmarked,
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
    ] {
        assert_eq!(refusal(input), ImportError::Binary);
    }
}

#[test]
fn zeros_may_follow_a_gzipped_listing_but_nothing_else() {
    let packed = [gzip(b"a.c:1:int x;\n"), gzip(b"a.c:2:x++;\n"), vec![0; 999]].concat();
    assert_eq!(read(&packed).rows.len(), 2);
    assert!(matches!(
        refusal([&packed[..], b"a.c:3:x--;\n"].concat()),
        ImportError::Gzip(_)
    ));
}

#[test]
fn what_is_cut_short_says_so() {
    let rest = sample("og-rest.json");
    let records = sample("rg-json.jsonl");
    for input in [&rest[..500], &rest[..14], &records[..30]] {
        assert!(refusal(input).to_string().contains("line 1 is cut short"));
    }
    let listing = read(&records[..500]);
    assert_eq!(render(&listing)[2..], ["?4"]);
    assert!(listing.provenance.notices[0].contains("line 4 is cut short"));
    assert!(matches!(
        refusal(&gzip(&records)[..200]),
        ImportError::Gzip(_)
    ));
    assert!(
        refusal(r#"{"name": "demo"}"#)
            .to_string()
            .contains("is no known listing")
    );
}

#[test]
fn invalid_bytes_are_replaced_with_a_notice() {
    let listing = read(b"a.c:1:caf\xe9;\n");
    assert_eq!(render(&listing), ["a.c|1|caf\u{fffd};"]);
    assert!(listing.provenance.notices[0].contains("Latin-1"));
}

#[test]
fn text_past_the_limit_is_refused_from_its_size() {
    let options = Options {
        size_hint: Some(2 << 30),
        ..Options::default()
    };
    assert_eq!(
        import::read(Box::new(io::repeat(b'a')), options).unwrap_err(),
        ImportError::TooMuchText
    );
}

#[test]
fn decoded_text_can_be_read_byte_by_byte() {
    let text = "━é".repeat(30_000);
    let bytes = import::decoded(Box::new(io::Cursor::new(gzip(text.as_bytes())))).bytes();
    assert_eq!(
        bytes.map(Result::unwrap).collect::<Vec<_>>(),
        text.as_bytes()
    );
}

#[test]
fn a_line_of_ten_megabytes_is_a_row() {
    let text = "x-1-y:2: in f() ".repeat(10 << 16) + ";";
    for start in ["a.c:1:", "1 ", "a.c f 1 "] {
        let listing = read(format!("{start}{text}\n"));
        assert_eq!(listing.rows.all_text().len(), text.len() + 1, "{start}");
    }
}

#[test]
fn deep_nesting_is_no_danger() {
    let deep = "[".repeat(200_000) + &"]".repeat(200_000);
    assert_eq!(
        render(&read(format!(r#"{{"line":1,"text":"x","extra":{deep}}}"#))),
        ["1|x"]
    );
    assert!(matches!(
        refusal(format!(r#"{{"resultCount":1,"results":{deep}}}"#)),
        ImportError::Json { .. }
    ));
    assert_eq!(
        render(&read(
            "<div><b>".repeat(100_000) + r##"<a class="s" href="#1"><b>x"##
        )),
        ["1|x"]
    );
    assert_eq!(
        render(&read(format!(
            "Lines Matching {}\n1 x;",
            "(".repeat(50_000)
        ))),
        ["1|x;"]
    );
}

#[test]
fn a_line_feed_ends_a_line_in_text_that_began_with_carriage_returns() {
    let head = "a.c:1:int x;\r".repeat(40_000);
    let listing = crate::check::read(format!("{head}a.c:2:x++;\na.c:3:x--;\r\na.c:4:x = 0;\n"));
    let rows = crate::check::render(&listing);
    assert_eq!(rows[40_000..], ["a.c|2|x++;", "a.c|3|x--;", "a.c|4|x = 0;"]);
}
