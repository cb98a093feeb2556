//! Where an editor lands when it follows an imported row.

use std::process::Command;

use refsift::export::{Export, Format, LinkTemplate};
use refsift::label::{chosen_subject, label_all};
use refsift::model::{Listing, RowId};

use crate::check::read;

fn about_ep(input: &str) -> Listing {
    let mut listing = read(input);
    listing.subject = chosen_subject("ep").unwrap();
    label_all(&mut listing);
    listing
}

fn quickfix(input: &str) -> String {
    let listing = about_ep(input);
    let rows: Vec<_> = listing.rows.ids().collect();
    let mut bytes = Vec::new();
    Export::new(Format::Quickfix, &listing, &rows)
        .write_to(&mut bytes)
        .unwrap();
    String::from_utf8(bytes).unwrap()
}

fn link_column(input: &str) -> u32 {
    let listing = about_ep(input);
    let hit = listing.hits.of(RowId(0)).next().unwrap();
    LinkTemplate::column(&listing, RowId(0), hit.span.start)
}

#[test]
fn a_link_counts_characters_and_a_quickfix_list_bytes() {
    let input = "a.c:3:/* é€ */ ep = 0;\n";
    assert_eq!(link_column(input), 10);
    assert!(quickfix(input).starts_with("a.c:3:13:"));
}

#[test]
fn a_row_that_lost_its_indentation_leads_to_the_start_of_its_line() {
    for (input, column) in [
        ("a.c put 3 q->ep = 0;\n", 1),
        ("a.c|3 col 5| q->ep = 0;\n", 1),
        ("H A D\ta.c\t3 q->ep = 0;\n", 1),
        (
            "ep               variable      3 a.c              int ep;\n",
            1,
        ),
        ("a.c <unknown> 3 q->ep = 0;\n", 4),
        ("a.c put 3 \tq->ep = 0;\n", 5),
    ] {
        assert!(
            quickfix(input).starts_with(&format!("a.c:3:{column}:")),
            "{input}"
        );
        assert_eq!(link_column(input), column, "{input}");
    }
}

#[test]
fn only_the_space_that_would_mislead_vim_becomes_a_tab() {
    assert_eq!(
        quickfix("a.c:3:\"ep\", /* 0: off, 1: on */\na.c:4:case 1: ep(\"2: x\");\n"),
        "a.c:3:2:\"ep\", /* 0:\toff, 1: on */\na.c:4:9:case 1: ep(\"2: x\");\n"
    );
}

#[test]
#[cfg_attr(not(feature = "browser"), ignore = "needs Vim; `./dev test` runs it")]
fn vim_finds_every_row_with_its_default_errorformat() {
    let pieces = [
        "\"", "\"a\"", "7", "12", ": ", ":", " ", ",", "(3):", "|4| ", "x.c", "é",
    ];
    let mut random = fastrand::Rng::with_seed(6);
    let mut input = String::new();
    let mut expected = Vec::new();
    for line in 1..=2000 {
        let text: String = (0..10).map(|_| random.choice(pieces).unwrap()).collect();
        input += &format!("src/a.c:{line}:\tep {text}\n");
        expected.push(format!("src/a.c {line} 2"));
    }
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("list"), quickfix(&input)).unwrap();
    let report = "call writefile(map(getqflist(), {_, it -> join([bufname(it.bufnr), it.lnum, it.col])}), 'places')";
    let vim = Command::new("vim")
        .args(["-Nu", "NONE", "-i", "NONE", "-es"])
        .args(["-c", "cgetfile list", "-c", report, "-c", "qa!"])
        .current_dir(&folder)
        .status();
    assert!(vim.unwrap().success());
    let places = std::fs::read_to_string(folder.path().join("places")).unwrap();
    assert_eq!(Vec::from_iter(places.lines()), expected);
}
