//! A host for the engine that keeps the latest of each reply, as the page does.

use std::cell::{Ref, RefCell};
use std::rc::Rc;

use refsift::engine::{Engine, Outbox};
use refsift::export::Format;
use refsift::protocol::{
    Detail, FileOf, Gesture, Item, Lens, Motion, Notice, Origin, Page, Question, Reply, Request,
    Summary, Workspace,
};

pub const SEEDS: [&str; 5] = [
    include_str!("../../seeds/000_b592446c583f3688.txt"),
    include_str!("../../seeds/001_565107302ee0f3e0.txt"),
    include_str!("../../seeds/002_638c902eb00dfbb6.txt"),
    include_str!("../../seeds/003_34ac8508497d13a0.txt"),
    include_str!("../../seeds/004_504ffd1001ace475.txt"),
];

#[derive(Default)]
pub struct Seen {
    pub workspace: Rc<Workspace>,
    pub page: Rc<Page>,
    pub summary: Rc<Summary>,
    pub summaries: usize,
    pub detail: Option<Rc<Detail>>,
    pub problems: Vec<String>,
    pub file: Vec<u8>,
}

struct Recorder(Rc<RefCell<Seen>>);

impl Outbox for Recorder {
    fn send(&mut self, reply: Reply) {
        let seen = &mut *self.0.borrow_mut();
        match reply {
            Reply::Workspace(workspace) => seen.workspace = workspace,
            Reply::Page { page, detail, .. } => (seen.page, seen.detail) = (page, detail),
            Reply::Summary(summary) => {
                (seen.summary, seen.summaries) = (summary, seen.summaries + 1)
            }
            Reply::Notice(Notice::Problem(problem)) | Reply::Answer(_, Err(problem)) => {
                seen.problems.push(problem)
            }
            _ => {}
        }
    }

    fn write(&mut self, bytes: &[u8]) {
        self.0.borrow_mut().file.extend(bytes);
    }
}

pub struct Host {
    pub engine: Engine,
    pub lens: Lens,
    seen: Rc<RefCell<Seen>>,
}

impl Host {
    pub fn showing(text: &str) -> Self {
        let seen = Rc::default();
        let mut host = Self {
            engine: Engine::new(Box::new(Recorder(Rc::clone(&seen)))),
            lens: Lens::default(),
            seen,
        };
        host.open("first", text.as_bytes());
        host.show(|lens| lens.listings = vec!["first".to_owned()]);
        host
    }

    pub fn seen(&self) -> Ref<'_, Seen> {
        self.seen.borrow()
    }

    pub fn begin_opening(&mut self, key: &str, bytes: &[u8]) {
        self.engine.handle(
            Request::Open {
                key: key.to_owned(),
                origin: Origin::File,
            },
            Some(Rc::new(Rc::<[u8]>::from(bytes))),
        );
    }

    pub fn open(&mut self, key: &str, bytes: &[u8]) {
        self.begin_opening(key, bytes);
        self.settle();
    }

    pub fn settle(&mut self) {
        while self.engine.has_work() {
            self.engine.step();
        }
        self.engine.publish(true);
    }

    pub fn send(&mut self, request: Request) {
        self.engine.handle(request, None);
        self.settle();
    }

    pub fn show(&mut self, change: impl FnOnce(&mut Lens)) {
        change(&mut self.lens);
        self.send(Request::Show {
            generation: 1,
            lens: self.lens.clone(),
            row: None,
        });
    }

    /// How many lines a filter leaves.
    pub fn filter(&mut self, filter: &str) -> u32 {
        self.show(|lens| lens.filter = filter.to_owned());
        assert_eq!(self.seen().summary.error, None, "{filter}");
        self.seen().summary.shown
    }

    pub fn go(&mut self, index: u32, extend: bool) {
        self.send(Request::View(Gesture::Move {
            motion: Motion::To(index),
            extend,
        }));
    }

    pub fn file(&mut self, of: FileOf) -> String {
        self.send(Request::Ask(0, Question::File(of)));
        String::from_utf8(std::mem::take(&mut self.seen.borrow_mut().file)).unwrap()
    }

    pub fn exported(&mut self) -> String {
        self.file(FileOf::View(Format::Text))
    }

    /// The page in a word an item: a heading as `name=count`, a row as its number and any mark.
    pub fn screen(&self) -> String {
        let word = |item: &Rc<Item>| match &**item {
            Item::Group(group) => format!("{}={}", group.name, group.progress.total),
            Item::Line(line) if line.mark == Default::default() => {
                line.line.unwrap_or(0).to_string()
            }
            Item::Line(line) => format!("{}:{}", line.line.unwrap_or(0), line.mark.word()),
            Item::Function(function) => {
                format!("{}={}", function.unit.name, function.progress.total)
            }
            Item::Member(member) => format!(
                "{}=w{}r{}",
                member.name, member.tally.writes, member.tally.reads
            ),
            Item::Call(call) => format!("{}>{}={}", call.caller.name, call.callee, call.count),
        };
        self.seen()
            .page
            .items
            .iter()
            .map(word)
            .collect::<Vec<_>>()
            .join(" ")
    }
}
