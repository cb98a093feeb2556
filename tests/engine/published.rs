//! A published tree in the engine: work waits for pieces, asks before a large download, and survives a failed one.

use std::collections::BTreeSet;
use std::rc::Rc;

use refsift::engine::{Event, Order};
use refsift::model::Verdict;
use refsift::protocol::{
    Complete, DefinitionsAt, DescriptionAt, Edit, FilesLike, FoldersOf, JobInfo, Location,
    Question, QuestionId, Request, SourceOf, Stall, UsesAt,
};
use refsift::query::Dialect;
use refsift::tree::{ArchiveLoader, MANIFEST_FILE, Piece, publish};

use crate::host::{Host, key};
use crate::memory::Memory;
use crate::tab::tar;

const FILES: &[(&str, &str)] = &[
    (
        "gate.h",
        "struct gate { int open; };\nvoid shut(struct gate *g);\n",
    ),
    (
        "gate.c",
        "#include \"gate.h\"\nvoid shut(struct gate *g)\n{\n\tg->open = 0;\n}\n",
    ),
    (
        "main.c",
        "#include \"gate.h\"\nint main(struct gate *g)\n{\n\tshut(g);\n\treturn g->open;\n}\n",
    ),
];

struct Site {
    host: Host,
    folder: tempfile::TempDir,
    fetched: BTreeSet<Piece>,
}

impl Site {
    fn visit(memory: &Memory) -> Self {
        let mut loader = ArchiveLoader::new(Box::new(std::io::Cursor::new(tar(FILES)))).unwrap();
        let mut tree = std::iter::repeat_with(|| loader.step().unwrap())
            .flatten()
            .next()
            .unwrap();
        let folder = tempfile::tempdir().unwrap();
        publish(&mut tree, folder.path(), &|_, _| {}).unwrap();
        let manifest = Rc::<[u8]>::from(std::fs::read(folder.path().join(MANIFEST_FILE)).unwrap());
        let mut site = Self {
            host: Host::new(memory),
            folder,
            fetched: BTreeSet::new(),
        };
        site.host.engine.handle(
            Request::OpenSiteTree("gate".to_owned()),
            Some(Rc::new(manifest)),
        );
        site.serve();
        site
    }

    fn serve(&mut self) {
        self.host.settle();
        while let Some(Order {
            job, pieces, keeps, ..
        }) = self.host.take_order()
        {
            for piece in pieces {
                let packed = Some(piece.read(self.folder.path()).unwrap()).filter(|_| !keeps);
                self.fetched.insert(piece);
                self.host.engine.resume(Event::Fetched {
                    job,
                    piece,
                    packed,
                    was_downloaded: true,
                });
            }
            self.host.settle();
        }
    }

    fn send(&mut self, request: Request) {
        self.host.send(request);
        self.serve();
    }

    fn ask<Q: Question>(&mut self, question: Q) -> Q::Answer {
        self.send(Request::Ask(QuestionId(0), question.into()));
        Q::decode(self.host.seen().answers[&QuestionId(0)].as_ref().unwrap()).unwrap()
    }

    /// Answers the next order with a stall. Returns the order and the job as the page has it.
    fn stall(&mut self, stall: Stall) -> (Order, JobInfo) {
        let order = self.host.take_order().unwrap();
        self.host
            .engine
            .resume(Event::Stalled(order.job, stall.clone()));
        self.host.memory.tick(200.0);
        self.host.settle();
        let job = self.host.seen().workspace.jobs[0].clone();
        assert_eq!(job.stall, Some(stall));
        (order, job)
    }
}

fn search(query: &str) -> Request {
    Request::Search(query.to_owned())
}

#[test]
fn questions_wait_for_their_pieces_and_get_the_folders_answers() {
    fn check<Q: Question<Answer: PartialEq + std::fmt::Debug>>(question: Q) -> Q::Answer {
        let mut folder = Host::new(&Memory::default());
        folder.open_tree("gate", FILES);
        let answer = Site::visit(&Memory::default()).ask(question.clone());
        assert_eq!(answer, folder.ask(question).unwrap());
        answer
    }
    assert_eq!(
        check(SourceOf {
            path: "main.c".to_owned(),
            lines: 0..9,
            sought: "gate".to_owned(),
            is_earlier: false
        })
        .total,
        6
    );
    let at = Location {
        column: 2,
        ..Location::of_line("main.c", 4)
    };
    assert!(check(DescriptionAt { at: at.clone() }).is_some());
    let member = Location {
        column: 12,
        ..Location::of_line("main.c", 5)
    };
    assert_eq!(
        check(DescriptionAt { at: member.clone() })
            .unwrap()
            .owner
            .unwrap(),
        "gate"
    );
    assert_eq!(
        check(UsesAt {
            at: member,
            lines: 0..9
        })
        .len(),
        1
    );
    assert_eq!(
        check(FilesLike {
            typed: "gate".to_owned(),
            limit: 9
        })
        .total,
        2
    );
    assert_eq!(check(FoldersOf { open: Vec::new() }).len(), 3);
    assert_eq!(
        check(DefinitionsAt { at, limit: 9 }).entries[0].path,
        "gate.c"
    );
    for (text, first) in [("sh", "shut"), ("refs:gate.", "refs:gate.open")] {
        let question = Complete {
            dialect: Dialect::Search,
            text: text.to_owned(),
            caret: text.len(),
        };
        assert_eq!(check(question).choices[0].text, first);
    }
}

#[test]
fn opening_fetches_only_the_root_and_keeping_fetches_all() {
    let mut site = Site::visit(&Memory::default());
    assert_eq!(site.fetched.len(), 1);
    site.send(Request::KeepTreeOffline);
    let bytes = site.fetched.iter().map(|piece| piece.bytes()).sum();
    assert_eq!(
        site.host
            .seen()
            .workspace
            .tree
            .as_ref()
            .unwrap()
            .published_bytes,
        Some(bytes)
    );
    assert!(
        site.host
            .seen()
            .news
            .last()
            .unwrap()
            .text()
            .ends_with("works offline.")
    );
}

#[test]
fn a_failed_fetch_gives_no_result_until_it_is_tried_again() {
    let mut site = Site::visit(&Memory::default());
    site.host.send(search("open"));
    let (_, job) = site.stall(Stall::Failed("Out of reach.".to_owned()));
    assert!(site.host.seen().workspace.listings.is_empty() && site.host.seen().summary.busy);
    site.send(Request::Proceed(job.id));
    assert_eq!(site.host.seen().summary.total, 3);
}

#[test]
fn agreeing_to_a_download_allows_that_much_more_and_cancelling_ends_its_order() {
    let mut site = Site::visit(&Memory::default());
    site.host.send(search("open"));
    let (first, job) = site.stall(Stall::Costly(90_000_000));
    site.host.send(Request::Proceed(job.id));
    let second = site.host.take_order().unwrap();
    assert_eq!(
        [first.allowance, second.allowance],
        [25_000_000, 115_000_000]
    );
    assert!(second.is_wanted());
    site.host.send(Request::Cancel(job.id));
    assert!(!second.is_wanted() && site.host.seen().workspace.listings.is_empty());
}

#[test]
fn marks_wait_for_the_source_and_come_back_on_the_next_visit() {
    let memory = Memory::default();
    let mut site = Site::visit(&memory);
    site.send(search("refs:gate.open"));
    site.send(Request::Review(Edit::MarkShown(Some(Verdict::Bug))));
    let marked = site.host.screen();
    assert!(marked.contains("4:bug"), "{marked}");
    let mut later = Site::visit(&memory);
    later.send(search("refs:gate.open"));
    assert_eq!(later.host.screen(), marked);
    assert_eq!(later.host.info().unchecked, 0);
}

#[test]
fn an_attached_listing_keeps_its_source_while_other_work_comes_and_goes() {
    let mut site = Site::visit(&Memory::default());
    site.host.open(
        "old.txt",
        b"gate.c:9:g->open = 0;\nmain.c:5:return g->open;\n",
    );
    site.send(Request::Attach(key("old.txt")));
    site.send(search("gate"));
    site.host.show_alone("old.txt");
    assert_eq!(site.host.screen(), "gate.c=1 shut=1 9 main.c=1 main=1 5");
    site.host.go(2, false);
    assert_eq!(
        site.host
            .seen()
            .detail
            .as_ref()
            .unwrap()
            .source
            .as_ref()
            .unwrap()
            .line,
        4
    );
}
