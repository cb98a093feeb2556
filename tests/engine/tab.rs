//! A whole tab but for its DOM: the page's state and the engine, each answering the other.

use std::rc::Rc;

use refsift::page::{Action, Effect, FileHandle, Intake, Preferences, Seed, Start, State, update};
use refsift::protocol::{Notice, Request};

use crate::host::{Host, SEEDS};
use crate::memory::Memory;

pub const SAMPLE: &str = "sample.tar";

pub fn tar(files: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = tar::Builder::new(Vec::new());
    for (path, text) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(text.len() as u64);
        archive
            .append_data(&mut header, path, text.as_bytes())
            .unwrap();
    }
    archive.into_inner().unwrap()
}

fn handle(bytes: &[u8]) -> FileHandle {
    FileHandle::new(Rc::<[u8]>::from(bytes))
}

pub fn file(name: &str, bytes: &[u8]) -> Intake {
    Intake::Files(vec![(name.to_owned(), handle(bytes))])
}

pub struct Tab {
    pub state: State,
    pub host: Host,
    /// The browser's history, the present address last.
    pub addresses: Vec<String>,
    /// The query of every search that was sent to any of its workers.
    pub searches: Vec<String>,
    pub has_worker: bool,
}

impl Tab {
    pub fn new() -> Self {
        Self::visit(&Memory::default(), "")
    }

    /// The site has the seed about `ep`, and a sample tree in which `gate` has one line.
    pub fn visit(memory: &Memory, fragment: &str) -> Self {
        Self::visit_with(memory, fragment, Preferences::default())
    }

    pub fn visit_with(memory: &Memory, fragment: &str, preferences: Preferences) -> Self {
        let (state, effects) = State::new(preferences);
        let mut tab = Self {
            state,
            host: Host::new(memory),
            addresses: vec![fragment.to_owned()],
            searches: Vec::new(),
            has_worker: true,
        };
        tab.carry_out(effects);
        let seed = |name: &str| Seed {
            name: name.to_owned(),
            size: 100,
            in_single_file: true,
            published: None,
        };
        tab.act(Action::Start(Start {
            seeds: vec![seed("ep.txt"), seed(SAMPLE)],
            report: Ok(None),
            fragment: fragment.to_owned(),
        }));
        tab
    }

    pub fn address(&self) -> &str {
        self.addresses.last().unwrap()
    }

    pub fn reloaded(&self) -> Self {
        Self::visit(&self.host.memory, self.address())
    }

    pub fn back(&mut self) {
        self.addresses.pop();
        self.act(Action::Navigated(self.address().to_owned()));
    }

    /// The engine hears of it, but does no work yet.
    pub fn begin(&mut self, action: impl Into<Action>) {
        let effects = update(&mut self.state, action.into());
        self.carry_out(effects);
    }

    pub fn act(&mut self, action: impl Into<Action>) {
        self.begin(action);
        while self.step() {}
    }

    pub fn search(&mut self, query: &str) {
        self.act(Action::Search(query.to_owned()));
    }

    /// One slice of the engine's work, and the page's response. Says whether anything happened.
    pub fn step(&mut self) -> bool {
        let has_worked = self.host.engine.work() | self.host.run_task();
        let replies = self.host.take_replies();
        let has_replies = !replies.is_empty();
        if has_replies {
            self.begin(Action::Replies(replies));
        }
        has_worked || has_replies
    }

    /// Works until the page shows a job whose title starts like this, and gives its Cancel.
    #[track_caller]
    pub fn until_job(&mut self, title: &str) -> Request {
        loop {
            let mut jobs = self.state.workspace.jobs.iter();
            if let Some(job) = jobs.find(|job| job.title.starts_with(title)) {
                assert!(self.state.is_busy() || title == "Exporting", "{title}");
                return Request::Cancel(job.id);
            }
            // A job that is mostly brief is shown only once it has lasted.
            self.host.memory.tick(100.0);
            assert!(self.step(), "there was no job {title:?}");
        }
    }

    #[track_caller]
    pub fn cancel(&mut self, title: &str) {
        let cancel = self.until_job(title);
        self.act(cancel);
    }

    /// Each shown listing's key, its tree if any, and then how many lines pass.
    #[track_caller]
    pub fn showing(&self) -> String {
        assert!(!self.state.is_busy());
        let describe = |key| match self.state.workspace.listing(key).map(|it| &it.tree) {
            None => format!("{key} (not open)"),
            Some(None) => key.to_string(),
            Some(Some(tree)) => format!("{key} in {}", tree.name),
        };
        let keys = Vec::from_iter(self.state.view.lens.keys().map(describe));
        format!("{}: {}", keys.join(", "), self.state.summary.shown)
    }

    pub fn problems(&self) -> String {
        let notices = self.state.notices.iter().map(|(_, notice)| notice);
        let problems = notices.filter(|it| matches!(it, Notice::Problem(_)));
        Vec::from_iter(problems.map(Notice::text)).join("\n")
    }

    fn carry_out(&mut self, effects: Vec<Effect>) {
        let mut fetched = Vec::new();
        for effect in effects {
            match effect {
                Effect::Send(request) => self.send(request, None),
                Effect::SendParcel(parcel) => {
                    for (request, files) in parcel.iter() {
                        self.send(request.clone(), files.first());
                    }
                }
                Effect::StartWorker => self.host = Host::new(&self.host.memory),
                Effect::StopWorker => self.has_worker = false,
                Effect::SetAddress {
                    fragment,
                    is_new_step,
                } => {
                    self.addresses.pop_if(|_| !is_new_step);
                    self.addresses.push(fragment);
                }
                Effect::SetAddressOnceAtRest(fragment) => {
                    *self.addresses.last_mut().unwrap() = fragment
                }
                Effect::FetchSeed(name, origin) => {
                    let file = match &*name {
                        SAMPLE => handle(&tar(&[("sample.c", "int gate;\n")])),
                        _ => handle(SEEDS[0].as_bytes()),
                    };
                    fetched.push(Action::Fetched(name, origin, Ok(file)));
                }
                _ => {}
            }
        }
        for action in fetched {
            self.begin(action);
        }
    }

    fn send(&mut self, request: Request, file: Option<&FileHandle>) {
        if let Request::Search(query) | Request::SearchAgain { query, .. } = &request {
            self.searches.push(query.clone());
        }
        let bytes = file.map(|file| match file.get::<String>() {
            Some(pasted) => pasted.as_bytes().into(),
            None => file.get::<Rc<[u8]>>().unwrap().clone(),
        });
        self.host
            .engine
            .handle(request, bytes.map(|it| Rc::new(it) as _));
    }
}
