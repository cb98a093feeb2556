//! A host for the engine that keeps the latest of each reply, as the page does.

use std::cell::{Cell, Ref, RefCell};
use std::collections::BTreeMap;
use std::rc::Rc;

use refsift::engine::{Effect, Engine, Event, Order, Port};
use refsift::export::Format;
use refsift::protocol::{
    Detail, FileOf, Gesture, Item, JobId, Lens, ListingInfo, ListingKey, Motion, Notice, Origin,
    Page, Question, QuestionId, Reply, Request, Summary, Workspace, WriteFile,
};
use refsift::review::store::Task;
use refsift::tree::FolderLoader;

use crate::memory::Memory;

pub const SEEDS: [&str; 5] = [
    include_str!("../../seeds/000_b592446c583f3688.txt"),
    include_str!("../../seeds/001_565107302ee0f3e0.txt"),
    include_str!("../../seeds/002_638c902eb00dfbb6.txt"),
    include_str!("../../seeds/003_34ac8508497d13a0.txt"),
    include_str!("../../seeds/004_504ffd1001ace475.txt"),
];

pub fn key(address: &str) -> ListingKey {
    ListingKey::from_address(address)
}

#[derive(Default)]
pub struct Seen {
    pub workspace: Rc<Workspace>,
    pub page: Rc<Page>,
    pub summary: Rc<Summary>,
    pub summaries: usize,
    pub detail: Option<Rc<Detail>>,
    pub problems: Vec<String>,
    /// All notices but problems.
    pub news: Vec<Notice>,
    pub answers: BTreeMap<QuestionId, Result<Vec<u8>, String>>,
    /// All that nobody has taken yet.
    replies: Vec<Reply>,
    file: Vec<u8>,
    pub largest_file_part: usize,
    /// Where the engine has gone by itself.
    arrival: Option<ListingKey>,
    task: Option<Task>,
    folder: Option<JobId>,
    orders: Vec<Order>,
    wants_helpers: bool,
    assignments: Vec<(usize, Vec<u8>)>,
}

struct Recorder {
    seen: Rc<RefCell<Seen>>,
    memory: Memory,
}

impl Port for Recorder {
    fn emit(&mut self, effect: Effect) {
        let seen = &mut *self.seen.borrow_mut();
        if let Effect::Reply(reply) = &effect {
            seen.replies.push(reply.clone());
        }
        match effect {
            Effect::Reply(Reply::Workspace(workspace)) => seen.workspace = workspace,
            Effect::Reply(Reply::Page { page, detail, .. }) => {
                seen.page = page;
                seen.detail = detail;
            }
            Effect::Reply(Reply::Summary(summary)) => {
                seen.summary = summary;
                seen.summaries += 1;
            }
            Effect::Reply(Reply::Notice(Notice::Problem(problem))) => seen.problems.push(problem),
            Effect::Reply(Reply::Notice(notice)) => seen.news.push(notice),
            Effect::Reply(Reply::Answer(id, answer)) => {
                seen.problems.extend(answer.as_ref().err().cloned());
                seen.answers.insert(id, answer);
            }
            Effect::Reply(Reply::Opened { key, .. }) => seen.arrival = Some(key),
            Effect::Reply(_) | Effect::Flush => {}
            Effect::FilePart(_, bytes) => {
                seen.file.extend(bytes);
                seen.largest_file_part = seen.largest_file_part.max(bytes.len());
            }
            Effect::AbandonFile(_) => seen.file.clear(),
            Effect::Store(task) => assert!(seen.task.replace(task).is_none(), "one task at a time"),
            Effect::Fetch(order) => seen.orders.push(order),
            Effect::CallHelpers => seen.wants_helpers = true,
            Effect::Assign(helper, message) => seen.assignments.push((helper, message)),
            Effect::DismissHelpers => {
                seen.wants_helpers = false;
                seen.assignments.clear();
            }
            Effect::ReadFolder(job) => seen.folder = Some(job),
            Effect::AbandonFolder(job) => _ = seen.folder.take_if(|folder| *folder == job),
        }
    }

    /// Each look at the clock takes two milliseconds, so a time slice has a step or two.
    fn now(&self) -> f64 {
        self.memory.tick(2.0)
    }

    fn free_bytes(&self) -> u64 {
        crate::heap::free_bytes()
    }
}

pub struct Host {
    pub engine: Engine,
    pub lens: Lens,
    pub memory: Memory,
    seen: Rc<RefCell<Seen>>,
    /// The store's count of changes when this tab last knew of them all.
    heard: Cell<u32>,
}

impl Host {
    /// A new tab of the browser that has this storage.
    pub fn new(memory: &Memory) -> Self {
        let seen = Rc::<RefCell<Seen>>::default();
        let recorder = Recorder {
            seen: seen.clone(),
            memory: memory.clone(),
        };
        let mut host = Self {
            engine: Engine::new(Box::new(recorder)),
            lens: Lens::default(),
            memory: memory.clone(),
            heard: Cell::new(memory.changes()),
            seen,
        };
        host.send(Request::Start {
            storage: String::new(),
            seed: memory.fresh_seed(),
        });
        host
    }

    pub fn showing(text: &str) -> Self {
        let mut host = Self::new(&Memory::default());
        host.open("first", text.as_bytes());
        host
    }

    pub fn seen(&self) -> Ref<'_, Seen> {
        self.seen.borrow()
    }

    pub fn take_replies(&mut self) -> Vec<Reply> {
        std::mem::take(&mut self.seen.borrow_mut().replies)
    }

    pub fn take_order(&mut self) -> Option<Order> {
        self.seen.borrow_mut().orders.pop()
    }

    pub fn wants_helpers(&self) -> bool {
        self.seen().wants_helpers
    }

    pub fn take_assignments(&mut self) -> Vec<(usize, Vec<u8>)> {
        std::mem::take(&mut self.seen.borrow_mut().assignments)
    }

    /// The first of the listings that are shown.
    pub fn info(&self) -> ListingInfo {
        self.seen()
            .workspace
            .listing(&self.lens.listings[0])
            .unwrap()
            .clone()
    }

    pub fn begin_opening(&mut self, name: &str, bytes: &[u8]) {
        let request = Request::Open {
            key: key(name),
            origin: Origin::File,
        };
        self.engine
            .handle(request, Some(Rc::new(Rc::<[u8]>::from(bytes))));
    }

    pub fn open(&mut self, name: &str, bytes: &[u8]) {
        self.begin_opening(name, bytes);
        self.settle();
    }

    pub fn open_tree(&mut self, name: &str, files: &[(&str, &str)]) {
        self.begin_tree(name, files);
        self.settle();
    }

    /// The tree is then read, and none of it analysed.
    pub fn begin_tree(&mut self, name: &str, files: &[(&str, &str)]) {
        let request = Request::OpenFolder {
            name: name.to_owned(),
            facts: Default::default(),
            paths: Vec::new(),
            is_first: true,
            is_last: true,
        };
        self.engine.handle(request, None);
        let sizes = files
            .iter()
            .map(|(path, text)| (path.to_string(), text.len() as u64));
        let mut loader = FolderLoader::new(sizes);
        for index in loader.wanted().unwrap() {
            loader.add(index, files[index].1.into()).unwrap();
        }
        let job = self.seen.borrow_mut().folder.take().unwrap();
        self.engine
            .resume(Event::FolderRead(job, Ok(Box::new(loader.finish()))));
    }

    /// Runs the storage task that is waiting, if one is.
    pub fn run_task(&mut self) -> bool {
        let Some(task) = self.seen.borrow_mut().task.take() else {
            return false;
        };
        let has_heard_all = self.heard.get() == self.memory.changes();
        self.engine.resume(Event::Stored(self.memory.run(&task)));
        if has_heard_all {
            self.heard.set(self.memory.changes());
        }
        true
    }

    /// Tells the engine of other tabs' changes, if there are any.
    pub fn hear_other_tabs(&mut self) -> bool {
        let has_news = self.heard.replace(self.memory.changes()) != self.memory.changes();
        if has_news {
            self.engine.resume(Event::StoreChanged);
        }
        has_news
    }

    pub fn settle(&mut self) {
        while self.engine.work() | self.run_task() | self.hear_other_tabs() {}
        let arrival = self.seen.borrow_mut().arrival.take();
        if let Some(key) = arrival.filter(|key| self.lens.only() != Some(key)) {
            self.lens = Lens {
                listings: vec![key],
                ..Lens::default()
            };
        }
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

    pub fn show_alone(&mut self, address: &str) {
        self.show(|lens| {
            *lens = Lens {
                listings: vec![key(address)],
                ..Lens::default()
            }
        });
    }

    pub fn ask<Q: Question>(&mut self, question: Q) -> Result<Q::Answer, String> {
        self.send(Request::Ask(QuestionId(0), question.into()));
        let answer = self.seen.borrow_mut().answers.remove(&QuestionId(0));
        Q::decode(&answer.expect("every question is answered")?)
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
        let _ = self.ask(WriteFile { of });
        self.take_file()
    }

    pub fn take_file(&mut self) -> String {
        String::from_utf8(std::mem::take(&mut self.seen.borrow_mut().file)).unwrap()
    }

    pub fn exported(&mut self) -> String {
        self.file(FileOf::View(Format::Text))
    }

    /// The page in a word an item: a heading as `name=count`, a row as its number and any mark.
    pub fn screen(&self) -> String {
        let word = |item: &Rc<Item>| match &**item {
            Item::Group(group) => format!("{}={}", group.name, group.coverage.total()),
            Item::Line(line) if line.mark == Default::default() => {
                line.line.unwrap_or(0).to_string()
            }
            Item::Line(line) => format!("{}:{}", line.line.unwrap_or(0), line.mark.word()),
            Item::Function(function) => {
                format!("{}={}", function.unit.name, function.coverage.total())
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
