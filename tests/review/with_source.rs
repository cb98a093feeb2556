//! A verdict on a search covers its whole function, and nothing else.

use refsift::model::{Doubt, RowId};

use crate::audit::Audit;

const IOCTL: &str = "\
#include <io.h>

static int get(struct dev *dev, void *arg)
{
	int rv;

	lock(&dev->mutex);
	rv = copy_in(&dev->buf,
		     arg,
		     sizeof(dev->buf));
	unlock(&dev->mutex);
	return rv;
}

static int put(struct dev *dev, void *arg)
{
	log(\"put a/b\");
	return copy_in(&dev->val, arg, 4);
}
";

fn search(text: &str) -> Audit {
    Audit::search("copy_in", &[("io.c", text)])
}

#[track_caller]
fn edit(text: &str, from: &str, to: &str) -> String {
    assert!(text.contains(from), "{from}");
    text.replacen(from, to, 1)
}

/// Marks every row of `query` in one file ok, edits it, and gives each row's doubt, or its mark.
#[track_caller]
fn check(query: &str, (path, text): (&str, &str), (from, to): (&str, &str), expected: &str) {
    let mut old = Audit::search(query, &[(path, text)]);
    old.mark_rows(&Vec::from_iter(old.listing().rows.ids()), 'o');
    let new = Audit::search(query, &[(path, edit(text, from, to))]).after(&mut old);
    let word = |RowId(row)| {
        new.marking(row)
            .doubt
            .map_or(new.marking(row).mark.word(), Doubt::word)
    };
    assert_eq!(
        Vec::from_iter(new.listing().rows.ids().map(word)).join(" "),
        expected
    );
}

#[track_caller]
fn check_ioctl(from: &str, to: &str, expected: &str) {
    check("copy_in", ("io.c", IOCTL), (from, to), expected);
}

#[test]
fn a_stale_mark_says_whether_the_line_the_statement_or_the_function_changed() {
    check_ioctl("arg, 4", "arg, 8", "ok line");
    check_ioctl("sizeof(dev->buf)", "65536", "statement ok");
    check_ioctl("\tlock(&dev->mutex);\n", "", "function ok");
    check_ioctl("int get(", "long get(", "function ok");
    let file = (
        "a.c",
        "int n;\nSEC(\"xdp\")\nint f(void)\n{\n\treturn go(ep);\n}\n",
    );
    check("ep", file, ("xdp", "tc"), "function");
    check("ep", file, ("int n", "long n"), "ok");
}

#[test]
fn comments_and_whitespace_count_only_inside_strings() {
    check_ioctl("int rv;", "int rv; /* Why\n not? */", "ok ok");
    check_ioctl("arg, 4);", "arg, 4); // One word.", "ok ok");
    check_ioctl(
        "buf,\n\t\t     arg,\n\t\t     sizeof",
        "buf, arg, sizeof ",
        "ok ok",
    );
    check_ioctl("\treturn copy_in", "\treturn\n\t\tcopy_in", "ok ok");
    check_ioctl("put a/b", "put a/ b", "ok function");
    check_ioctl("int rv;", "intrv;", "function ok");
    let crlf = IOCTL.replace('\n', "\r\n").replace('\t', "    ");
    assert_eq!(
        search(&crlf).after(&mut search(IOCTL).with("ob")).marks(),
        "ob"
    );
}

#[test]
fn a_line_that_joins_a_reviewed_one_is_not_reviewed() {
    let text = "void f(void)\n{\n\tcopy_in(a);\n\tcopy_in(b);\n}\n";
    let mut old = search(text).with("o.");
    assert_eq!(
        search(&edit(text, "a);\n\t", "a); "))
            .after(&mut old)
            .marks(),
        "s"
    );
}

#[test]
fn a_hit_in_a_comment_covers_that_comment() {
    let file = (
        "a.c",
        "/* Never system().\n * Really. */\nvoid f(void)\n{\n\t// system(c);\n\t// Off.\n\tgo(); /* x */\n}\n",
    );
    check("full:system", file, ("// system", "system"), "ok line");
    check("full:system", file, ("Off.", "On."), "ok comment");
    check("full:system", file, ("Really", "Mostly"), "comment ok");
    check("full:system", file, ("/* x */", "/* y */"), "ok ok");
}

#[test]
fn outside_a_function_a_verdict_covers_its_statement() {
    let file = (
        "a.c",
        "#define N \\\n\t(max + 1)\nint other;\n\
        struct ops ops = {\n\t.limit = max,\n\n\t.open = go,\n};\nint last = max;\n",
    );
    check("max", file, ("int other", "long other"), "ok ok ok");
    check("max", file, ("= go", "= stop"), "ok statement ok");
    check("max", file, ("define N", "define M"), "statement ok ok");
    check("max", file, ("last = max", "last = max * 2"), "ok ok line");
    let file = (
        "a.cpp",
        "namespace n {\nint a = max;\nint b;\nclass C {\n\tint c = max;\n\tvoid f() {}\n\tint d;\n};\n}\n",
    );
    check("max", file, ("int b", "long b"), "ok ok");
    check("max", file, ("int d", "long d"), "ok ok");
}

#[test]
fn pythons_blocks_count_whatever_their_width() {
    let file = (
        "a.py",
        "LIMIT = run(1)\nOTHER = 2\n\ndef f(x):\n    with lock:\n        run(x)\n        done()\n",
    );
    check("run", file, ("        done", "    done"), "ok function");
    check(
        "run",
        file,
        ("        run(x)\n        done", "      run(x)\n      done"),
        "ok ok",
    );
    check("run", file, ("OTHER = 2", "OTHER = 3"), "ok ok");
}

#[test]
fn a_bug_stays_on_its_line_among_identical_ones_and_a_new_one_is_unmarked() {
    let case = |name: &str| {
        format!("\tcase {name}:\n\t\tif (copy_in(&val, arg))\n\t\t\treturn -1;\n\t\tbreak;\n")
    };
    let function = |names: &[&str]| {
        let cases: String = names.iter().map(|name| case(name)).collect();
        format!("int ioctl(int cmd)\n{{\n\tswitch (cmd) {{\n{cases}\t}}\n}}\n")
    };
    let mut old = search(&function(&["A", "B", "C", "D"])).with("oobo");
    let new = search(&function(&["A", "C", "D", "E"])).after(&mut old);
    assert_eq!(new.marks(), "sss.g");
    let verdicts = [0, 1, 2].map(|row| new.marking(row).verdict.unwrap().word());
    assert_eq!(verdicts, ["ok", "bug", "ok"]);
}

#[test]
fn a_function_keeps_its_marks_wherever_it_moves_and_a_copy_gets_none() {
    let (get, put) = IOCTL.split_at(IOCTL.find("static int put").unwrap());
    let swapped = format!("{put}\n{get}");
    let broken = IOCTL.replace("arg, 4", "arg, 8");
    let cases: [(&[(&str, &str)], &str); 6] = [
        (&[("new/name.c", IOCTL)], "ob"),
        (&[("io.c", &swapped)], "bo"),
        (&[("a.c", put), ("io.c", get)], "bo"),
        (&[("a.c", IOCTL), ("io.c", IOCTL)], "..ob"),
        (&[("a.c", put), ("io.c", &broken)], ".os"),
        (&[("a.c", put), ("b.c", put), ("io.c", get)], "s.o"),
    ];
    for (files, expected) in cases {
        let new = Audit::search("copy_in", files).after(&mut search(IOCTL).with("ob"));
        assert_eq!(new.marks(), expected, "{files:?}");
    }
}

#[test]
fn a_search_that_cannot_see_the_original_takes_no_copy_for_it() {
    let both = [("a/io.c", IOCTL), ("b/io.c", IOCTL)];
    let mut old = Audit::search("copy_in path:a/", &both).with("oo");
    assert_eq!(
        Audit::search("copy_in path:b/", &both)
            .after(&mut old)
            .marks(),
        ".."
    );
    assert_eq!(
        Audit::search("copy_in path:b/", &both[1..])
            .after(&mut old)
            .marks(),
        "oo"
    );
}

#[test]
fn each_branch_keeps_its_own_verdict_even_in_one_file() {
    let fixed = edit(
        IOCTL,
        "\treturn copy_in",
        "\tif (!arg)\n\t\treturn -1;\n\treturn copy_in",
    );
    let mut on_fixed = search(&fixed).after(&mut search(IOCTL).with(".b"));
    assert_eq!(on_fixed.marks(), ".s");
    on_fixed.mark(1, 'o');
    let mut on_unfixed = search(IOCTL).after(&mut on_fixed);
    assert_eq!((&*on_fixed.marks(), &*on_unfixed.marks()), (".o", ".b"));
    on_unfixed.mark(1, 't');
    assert_eq!(search(&fixed).after(&mut on_unfixed).marks(), ".o");
}

#[test]
fn a_colleagues_finding_on_earlier_code_does_not_vanish_under_an_ok() {
    let later = edit(IOCTL, "arg, 4", "arg, 8");
    let merged = search(&later)
        .by("Ann")
        .with(".o")
        .after(&mut search(IOCTL).by("Bob").with(".b"));
    assert_eq!(merged.marks(), ".c");
}

#[test]
fn a_deleted_function_is_gone_and_its_marks_return_with_it() {
    let without = &IOCTL[..IOCTL.find("static int put").unwrap()];
    let other = format!(
        "{without}int other(void *arg)\n{{\n\tgo();\n\treturn copy_in(&dev->val, arg, 4);\n}}\n"
    );
    let mut later = search(&other).after(&mut search(IOCTL).with("ob"));
    assert_eq!(later.marks(), "o.g");
    assert_eq!(search(IOCTL).after(&mut later).marks(), "ob");
}

#[test]
fn what_changed_is_known_from_hashes_and_one_action_confirms_a_function() {
    let later = edit(
        &edit(IOCTL, "\tlock(&dev->mutex);\n", ""),
        "\treturn rv",
        "\tlog(rv);\n\treturn rv",
    );
    let later = edit(&later, "arg, 4", "arg, 8");
    let mut stale = Audit::search("dev", &[("io.c", &later)])
        .after(&mut Audit::search("dev", &[("io.c", IOCTL)]).with("ooboooo"));
    let mut audit = Audit::read(&stale.file());
    let signature = audit.signature();
    let document = &mut audit.document;
    let diff = document
        .review
        .passage_diff(&document.listing, RowId(0))
        .unwrap();
    assert_eq!(
        diff.to_string(),
        "New or edited: line 11. Removed: 1 line above line 7."
    );
    assert_eq!(
        document
            .review
            .confirm(&mut document.listing, &[RowId(0)], &signature),
        4
    );
    assert_eq!(audit.marks(), "oboossg");
}

#[test]
fn a_listing_in_between_does_not_launder_a_verdict() {
    let listing =
        "io.c:8:\trv = copy_in(&dev->buf,\nio.c:18:\treturn copy_in(&dev->val, arg, 4);\n";
    let mut between = search(IOCTL).with("oo").carried_to(listing);
    assert!(between.marking(0).is_unchecked);
    let later = search(&edit(IOCTL, "sizeof(dev->buf)", "65536")).after(&mut between);
    assert_eq!(
        (&*later.marks(), later.marking(1).is_unchecked),
        ("so", false)
    );

    let mut given_without = search(IOCTL).after(&mut Audit::marked(listing, "oo"));
    assert!(
        search(IOCTL)
            .after(&mut given_without)
            .marking(0)
            .is_unchecked
    );
    given_without.mark(0, 'o');
    assert!(!given_without.marking(0).is_unchecked);
}

#[test]
fn nothing_of_another_project_or_another_file_is_taken() {
    let main = |body| format!("int main(void)\n{{\n\t{body}\n\tfree(buf);\n}}\n");
    let mut first = Audit::search(
        "free",
        &[("src/main.c", main("a();")), ("src/key.c", main("b();"))],
    )
    .with("bo");
    first.note(0, "Secret.");
    let mut other = Audit::search(
        "free",
        &[("src/main.c", main("x();\n\ty();\n\tz();\n\tw();\n\tv();"))],
    )
    .after(&mut first);
    let mut narrow = Audit::search(
        "free path:main",
        &[("src/main.c", main("a();")), ("src/key.c", main("b();"))],
    )
    .after(&mut first);
    assert_eq!((&*other.marks(), &*narrow.marks()), (".", "o"));
    for file in [other.text_of_file(), narrow.text_of_file()] {
        assert!(
            !file.contains("Secret") && !file.contains("key.c"),
            "{file}"
        );
    }
}
