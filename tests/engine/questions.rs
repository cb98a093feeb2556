//! Questions about the tree, withdrawing them, and reading a listing again.

use refsift::import::Format;
use refsift::protocol::{
    CallersOf, DefinitionsAt, Edit, FilesLike, FunctionAt, Location, OutlineOf, QuestionId,
    Request, SkippedFiles, SourceOf,
};
use refsift::tree::Use;

use crate::host::{Host, key};
use crate::memory::Memory;
use crate::reviewer::verdict;

fn host() -> Host {
    let mut host = Host::new(&Memory::default());
    let files = [
        ("lib/stop.c", "void stop(void)\n{\n}\n"),
        (
            "main.c",
            "void run(void)\n{\n\tstop();\n}\nvoid (*hook)(void) = stop;\n",
        ),
        ("logo.png", "\0\0"),
    ];
    host.open_tree("tree", &files);
    host
}

fn callers() -> CallersOf {
    CallersOf {
        name: "stop".to_owned(),
        in_file: "lib/stop.c".to_owned(),
        limit: 10,
    }
}

#[test]
fn each_question_about_the_tree_has_its_answer() {
    let (mut host, limit, path) = (host(), 10, || "main.c".to_owned());
    let at = Location {
        column: 2,
        ..Location::of_line("main.c", 3)
    };
    assert_eq!(
        host.ask(FunctionAt { at: at.clone() }),
        Ok(Some("run".to_owned()))
    );
    assert_eq!(
        host.ask(DefinitionsAt { at, limit }).unwrap().entries[0].path,
        "lib/stop.c"
    );
    let uses = host
        .ask(callers())
        .unwrap()
        .entries
        .into_iter()
        .map(|it| it.kind);
    assert_eq!(Vec::from_iter(uses), [Use::Call, Use::Address]);
    let outline = host
        .ask(OutlineOf {
            path: path(),
            filter: String::new(),
            limit: 1,
        })
        .unwrap();
    assert_eq!((&*outline.entries[0].name, outline.more()), ("run", 1));
    assert_eq!(
        host.ask(FilesLike {
            typed: "sto".to_owned(),
            limit
        })
        .unwrap()
        .entries,
        ["lib/stop.c"]
    );
    assert_eq!(
        host.ask(SkippedFiles { limit }).unwrap().entries[0].path,
        "logo.png"
    );
    let source = host
        .ask(SourceOf {
            path: path(),
            lines: 2..4,
            sought: String::new(),
            is_earlier: false,
        })
        .unwrap();
    assert_eq!((source.total, source.first, source.lines.len()), (5, 2, 2));
    let missing = host.ask(OutlineOf {
        path: "x.c".to_owned(),
        filter: String::new(),
        limit,
    });
    assert_eq!(missing, Err("The open tree has no file x.c.".to_owned()));
}

#[test]
fn a_withdrawn_question_is_not_worked_on_and_one_whose_tree_goes_is_cancelled() {
    let mut host = host();
    for id in [1, 2] {
        host.engine
            .handle(Request::Ask(QuestionId(id), callers().into()), None);
    }
    host.engine.handle(Request::Withdraw(QuestionId(1)), None);
    host.send(Request::CloseTree);
    let answers = Vec::from_iter(host.seen().answers.clone());
    assert_eq!(answers, [(QuestionId(2), Err("Cancelled.".to_owned()))]);
}

#[test]
fn a_listing_is_replaced_only_by_a_reading_that_works() {
    let mut host = Host::showing("a.c:1:ep = 0;\na.c:2:f(ep);\n");
    host.mark("o.");
    let reread = |format| Request::Reread {
        key: key("first"),
        format,
    };
    host.send(reread(Format::from_word("cscope")));
    assert!(host.seen().problems[0].starts_with("first cannot be read in that format."));
    host.send(reread(None));
    assert_eq!(
        (&*host.marks(), host.seen().workspace.listings.len()),
        ("o.", 1)
    );
}

#[test]
fn a_mark_waits_for_the_source_around_its_line_and_can_be_cancelled_meanwhile() {
    let text = format!(
        "void f(void)\n{{\n\tgo(ep);\n{}}}\n",
        "\tstep();\n".repeat(50_000)
    );
    let paths: Vec<_> = (0..12).map(|number| format!("{number}.c")).collect();
    let mut host = Host::new(&Memory::default());
    host.open_tree(
        "tree",
        &Vec::from_iter(paths.iter().map(|path| (&**path, &*text))),
    );
    for is_cancelled in [true, false] {
        host.send(Request::Close(key("search:ep")));
        host.engine.handle(Request::Search("ep".to_owned()), None);
        host.engine.work();
        while host.run_task() | !host.seen().workspace.jobs.is_empty() {
            host.engine.work();
        }
        host.engine
            .handle(Request::Review(Edit::MarkShown(verdict('o'))), None);
        host.engine.work();
        let job = host.seen().workspace.jobs[0].clone();
        assert!(job.title.contains("code around") && host.seen().summary.busy);
        if is_cancelled {
            host.engine.handle(Request::Cancel(job.id), None);
        }
        host.settle();
        let expected = if is_cancelled { 0 } else { 12 };
        assert_eq!(
            (host.info().coverage.reviewed(), host.info().unchecked),
            (expected, 0)
        );
    }
    assert_eq!(
        host.seen().problems,
        ["The marks that were waiting were not made."]
    );
}
