//! Which listings share marks, who decides that, and what leaves in an export.

use refsift::export::{Format, share};
use refsift::protocol::{Edit, FileOf, Origin, Request, WhatWouldLeave};

use crate::host::{Host, key};
use crate::memory::Memory;
use crate::reviewer::verdict;

const GET: &str =
    "int get(void)\n{\n\tlock();\n\tcopy_in(a,\n\t\t4);\n\tcopy_in(b, 4);\n\tunlock();\n}\n";
const PUT: &str = "int put(void)\n{\n\tlog();\n\treturn copy_in(c, 8);\n}\n";
const DRIVER: [(&str, &str); 2] = [("get.c", GET), ("put.c", PUT)];

fn searched(memory: &Memory, name: &str, files: &[(&str, &str)]) -> Host {
    let mut host = Host::new(memory);
    host.open_tree(name, files);
    host.search("copy_in");
    host
}

fn reviewed(marks: &str) -> Host {
    let mut host = searched(&Memory::default(), "driver", &DRIVER);
    host.mark(marks);
    host
}

fn edit_tree(host: &mut Host, from: &str, to: &str) {
    let texts = [GET, PUT].map(|text| text.replace(from, to));
    host.open_tree("driver", &[("get.c", &texts[0]), ("put.c", &texts[1])]);
    host.search("copy_in");
}

fn grep(folder: &str, numbers: [u32; 4]) -> String {
    let texts = [
        "skb = alloc(n);",
        "fill(skb, n);",
        "send(skb);",
        "free(skb);",
    ];
    numbers
        .iter()
        .zip(texts)
        .map(|(number, text)| format!("{folder}/tx.c:{number}:{text}\n"))
        .collect()
}

#[test]
fn the_same_search_of_an_edited_tree_finds_its_marks_and_one_key_confirms_a_function() {
    let mut host = reviewed("obo");
    edit_tree(&mut host, "\t\t4", "\t\t65536");
    let loan = host.info().loan.unwrap();
    assert_eq!(
        (&*host.marks(), loan.news.changed, loan.news.stale),
        ("sso", 3, 2)
    );
    assert_eq!(
        [
            host.filter("verdict:bug"),
            host.filter("mark:bug"),
            host.filter("")
        ],
        [1, 0, 3]
    );
    host.select(1);
    let detail = host.seen().detail.clone().unwrap();
    assert_eq!(
        detail.marking.explanation().unwrap(),
        "was bug, but the function changed"
    );
    assert_eq!(
        detail.passage_diff.as_ref().unwrap().to_string(),
        "New or edited: line 5."
    );
    host.edit(Edit::Confirm);
    assert_eq!((&*host.marks(), host.info().loan), ("obo", None));
}

#[test]
fn marks_taken_unasked_can_be_left_out_for_good_and_taken_after_all() {
    let mut host = reviewed("obo");
    edit_tree(&mut host, "log();", "trace();");
    host.edit(Edit::ReturnLoan(key("search:copy_in")));
    assert_eq!((&*host.marks(), host.offers()), ("...", vec![]));
    let mut host = Host::new(&host.memory);
    edit_tree(&mut host, "log();", "trace();");
    assert_eq!(host.marks(), "...");
    host.take_offer();
    assert_eq!(host.marks(), "obs");
}

#[test]
fn work_on_one_branch_never_alters_another() {
    let mut host = reviewed("o.b");
    edit_tree(&mut host, "log();", "check();");
    host.mark("xto");
    edit_tree(&mut host, "", "");
    assert_eq!(
        (&*host.marks(), host.offers()),
        ("o.b", vec!["2 from driver".to_owned()])
    );
    host.take_offer();
    assert_eq!(host.marks(), ".tb");
    edit_tree(&mut host, "unlock();", "release();");
    assert_eq!(host.marks(), ".sb");
}

#[test]
fn a_sibling_driver_is_offered_and_nothing_done_there_reaches_the_first() {
    let mut host = Host::showing(&grep("rtl8723be", [10, 20, 30, 40]));
    host.mark("oooo");
    host.open("sibling", grep("rtl8188ee", [12, 22, 35, 45]).as_bytes());
    assert_eq!(
        (&*host.marks(), host.offers()),
        ("....", vec!["4 from rtl8723be".to_owned()])
    );
    host.take_offer();
    assert_eq!((&*host.marks(), host.offers()), ("ssss", vec![]));
    host.choose("Undo");
    assert_eq!((&*host.marks(), host.offers().len()), ("....", 1));
    host.take_offer();
    host.edit(Edit::MarkShown(None));
    host.show_alone("first");
    assert_eq!(
        (&*host.marks(), host.seen().workspace.stored.len()),
        ("oooo", 2)
    );
}

#[test]
fn an_edited_grep_is_offered_and_a_declined_offer_stays_declined() {
    let mut host = Host::showing(&grep("net", [10, 20, 30, 40]));
    host.mark("ob..");
    let later = grep("net", [12, 22, 32, 42]);
    host.open("later", later.as_bytes());
    host.edit(Edit::DeclineOffer(key("later"), host.info().offers[0].from));
    host.mark("...t");
    let mut host = Host::new(&host.memory);
    host.open("later", later.as_bytes());
    assert_eq!((&*host.marks(), host.offers()), ("...t", vec![]));
    host.take_offer();
    assert_eq!((&*host.marks(), host.info().unchecked), ("ob.t", 3));
}

#[test]
fn a_narrower_search_of_the_same_tree_shares_its_marks_and_exports_no_others() {
    let mut host = reviewed("..b");
    host.note(2, "Secret.");
    host.search("copy_in path:get");
    host.mark("o.");
    assert_eq!(host.marks(), "o.");
    let link = String::from_utf8(share::unpack(&host.link()).unwrap()).unwrap();
    for export in [
        link,
        host.report(),
        host.review_file(),
        host.file(FileOf::View(Format::Csv)),
    ] {
        assert!(
            export.contains("get.c") && !export.contains("Secret") && !export.contains("put.c"),
            "{export}"
        );
    }
    host.show_alone("search:copy_in");
    assert_eq!(host.marks(), "o.b");
}

#[test]
fn another_project_gets_nothing_unasked_even_under_the_same_name() {
    let main = "int main(void)\n{\n\tcopy_in(buf);\n}\n";
    for name in ["a", "b"] {
        let mut first = searched(
            &Memory::default(),
            "a",
            &[("src/key.c", PUT), ("src/main.c", main)],
        );
        first.mark("bo");
        first.note(0, "Secret.");
        let mut other = searched(&first.memory, name, &[("src/main.c", main)]);
        assert_eq!(other.marks(), ".");
        other.take_offer();
        assert_eq!(other.marks(), "o");
        assert!(!(other.report() + &other.review_file()).contains("Secret"));
    }
}

#[test]
fn an_export_says_what_it_holds_and_a_filter_keeps_deleted_lines_out_of_it() {
    let mut host = reviewed("obt");
    host.send(Request::Sign(Some("Ann".to_owned())));
    host.note(1, "Unchecked.");
    edit_tree(&mut host, "\tcopy_in(b, 4);\n", "");
    assert_eq!(host.marks(), "stg");
    assert!(host.report().contains("Tree: `driver`") && host.report().contains("copy_in(b, 4);"));
    let csv = host.file(FileOf::View(Format::Csv));
    assert!(
        csv.starts_with('\u{feff}') && csv.contains(r#""stale","","ok","function","","Ann""#),
        "{csv}"
    );
    assert!(csv.contains(r#""gone","Unchecked.","bug""#), "{csv}");
    host.filter("path:put");
    assert!(!host.report().contains("Unchecked"));
    let leaving = host.ask(WhatWouldLeave {}).unwrap();
    assert_eq!(
        leaving.view.to_string(),
        "1 line of code and 1 mark, by Ann"
    );
    assert_eq!(
        leaving.listings.to_string(),
        "2 lines of code, 2 marks, 1 mark on deleted lines and 1 note, by Ann"
    );
}

#[test]
fn two_peoples_notes_on_one_row_are_two_notes() {
    let [mut ann, mut bob] = ["Ann", "Bob"].map(|name| {
        let mut host = reviewed("");
        host.send(Request::Sign(Some(name.to_owned())));
        host.note(0, &format!("Seen by {name}."));
        host
    });
    ann.open("bob.json", bob.review_file().as_bytes());
    let leaving = ann.ask(WhatWouldLeave {}).unwrap();
    for contents in [leaving.view, leaving.listings] {
        assert_eq!(
            contents.to_string(),
            "3 lines of code and 2 notes, by Ann and Bob"
        );
    }
}

#[test]
fn a_report_of_a_comparison_counts_as_the_page_does_and_has_no_deleted_bug() {
    let mut host = reviewed("obo");
    edit_tree(&mut host, "\tcopy_in(b, 4);\n", "");
    host.show(|lens| lens.against = Some(key("copy_in (earlier)")));
    let report = host.report();
    assert!(
        report.contains("1 of 2 lines reviewed") && host.info().coverage.reviewed() == 1,
        "{report}"
    );
    assert!(
        !report.contains("Findings: bugs") && report.contains("line was deleted"),
        "{report}"
    );
}

#[test]
fn a_report_of_two_versions_opens_as_its_sender_saw_it() {
    let mut sender = reviewed("o.b");
    edit_tree(&mut sender, "copy_in(", "copy_in(dev, ");
    sender.mark("b.o");
    let mut reader = Host::new(&Memory::default());
    for address in ["copy_in (earlier)", "search:copy_in"] {
        let file = sender.file(FileOf::Review(key(address))).into_bytes();
        let request = Request::Open {
            key: key(address),
            origin: Origin::Bundled,
        };
        reader.engine.handle(
            request,
            Some(std::rc::Rc::new(std::rc::Rc::<[u8]>::from(file))),
        );
    }
    for (address, marks) in [("search:copy_in", "b.o"), ("copy_in (earlier)", "o.b")] {
        reader.show_alone(address);
        assert_eq!(reader.marks(), marks);
    }
}

#[test]
fn a_newer_link_replaces_the_older_ones_marks_and_an_old_one_changes_nothing() {
    let (mut sender, mut reader) = (reviewed("ooo"), Host::new(&Memory::default()));
    let old = sender.link();
    reader.follow_link(&old);
    sender.mark("xb.");
    reader.follow_link(&format!("{}).", sender.link()));
    assert_eq!(reader.marks(), ".bo");
    assert!(
        reader.last_news().contains("The marks of 2 lines changed"),
        "{}",
        reader.last_news()
    );
    reader.choose("Undo");
    assert_eq!(reader.marks(), "ooo");
    sender.follow_link(&old);
    assert_eq!(sender.marks(), ".bo");
    assert!(
        sender.last_news().contains("the later ones count"),
        "{}",
        sender.last_news()
    );
}

#[test]
fn files_swapped_twice_conflict_only_the_first_time() {
    let (mut ann, mut bob) = (reviewed("oo."), reviewed("b.."));
    ann.send(Request::Sign(Some("Ann".to_owned())));
    bob.send(Request::Sign(Some("Bob".to_owned())));
    let swap = |ann: &mut Host, bob: &mut Host| {
        let files = [ann.review_file(), bob.review_file()];
        ann.open("bob.json", files[1].as_bytes());
        bob.open("ann.json", files[0].as_bytes());
        [ann.marks(), bob.marks()]
    };
    assert_eq!(swap(&mut ann, &mut bob), ["co.", "co."]);
    assert!(
        ann.last_news().contains("1 is in conflict"),
        "{}",
        ann.last_news()
    );
    ann.select(0);
    let sides = ann
        .seen()
        .detail
        .as_ref()
        .unwrap()
        .marking
        .explanation()
        .unwrap();
    assert!(
        sides.contains("ok by Ann") && sides.contains("bug by Bob"),
        "{sides}"
    );
    ann.mark("t..");
    bob.mark(".b.");
    assert_eq!(swap(&mut ann, &mut bob), ["tb.", "tb."]);
}

#[test]
fn a_review_of_a_wider_search_opens_with_all_its_findings() {
    let file = reviewed("o.b").review_file();
    let mut host = Host::new(&Memory::default());
    host.open_tree("mine", &DRIVER);
    host.search("copy_in path:get");
    host.open("whole.json", file.as_bytes());
    assert_eq!(
        (host.info().key, &*host.marks()),
        (key("whole.json"), "o.b")
    );
    host.choose("Merge them there");
    assert_eq!(
        (host.info().key, &*host.marks()),
        (key("search:copy_in path:get"), "o.")
    );
}

#[test]
fn marking_a_group_spares_its_findings_and_notes_until_asked() {
    let mut host = Host::showing(&grep("net", [10, 20, 30, 40]));
    host.mark(".bt.");
    host.note(1, "Leaks.");
    host.go(0, false);
    host.edit(Edit::NoteSelected("All seen.".to_owned()));
    assert_eq!(host.notes()[..2], ["All seen.", "Leaks.\nAll seen."]);
    host.edit(Edit::Mark(verdict('o')));
    assert_eq!(
        (&*host.marks(), &*host.last_news()),
        ("obto", "2 findings were left as they were.")
    );
    host.choose("Mark them ok too");
    assert_eq!(host.marks(), "oooo");
}

#[test]
fn an_attached_listing_is_checked_against_its_source_and_keeps_marks_without_it() {
    let listing =
        "get.c:4:\tcopy_in(a,\nget.c:6:\tcopy_in(b, 4);\nput.c:4:\treturn copy_in(c, 8);\n";
    let attach = |host: &mut Host, get: &str| {
        host.open_tree("driver", &[("get.c", get), ("put.c", PUT)]);
        host.send(Request::Attach(key("first")));
    };
    let mut host = Host::showing(listing);
    host.mark("t..");
    attach(&mut host, GET);
    host.mark(".oo");
    assert_eq!((&*host.marks(), host.info().unchecked), ("too", 1));

    let mut host = Host::new(&host.memory);
    host.open("first", listing.as_bytes());
    assert_eq!((&*host.marks(), host.info().unchecked), ("too", 3));
    attach(&mut host, &GET.replace("\tlock();", "\t;"));
    assert_eq!((&*host.marks(), host.info().unchecked), ("sso", 0));
}

#[test]
fn a_kept_search_that_is_run_again_stays_kept_with_the_newer_code() {
    let mut host = reviewed("..o");
    host.keep(true);
    edit_tree(&mut host, "c, 8", "c, 16");
    assert!(host.info().is_kept && host.memory.holds("c, 16") && !host.memory.holds("c, 8"));
    host.mark("..b");
    host.search("copy_in path:get");
    host.keep(true);

    let mut host = Host::new(&host.memory);
    assert_eq!(host.seen().workspace.listings.len(), 2);
    host.show_alone("search:copy_in");
    assert!(host.info().is_kept && host.exported().contains("copy_in(c, 16);  [bug]"));
    host.keep(false);
    assert!(!host.info().is_kept && !host.memory.holds("c, 16") && host.marks() == "..b");
}
