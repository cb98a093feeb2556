//! The page's end of the line to the worker, which outlasts the worker itself.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use futures_channel::oneshot;
use gloo::events::EventListener;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, ErrorEvent, MessageEvent, Worker};
use yew::Callback;

use super::browser::{self, Pace};
use crate::document::Holding;
use crate::page::{FileHandle, Parcel};
use crate::protocol::{AnyQuestion, FileOf, Question, QuestionId, Reply, Request, WriteFile};
use crate::{site, wire};

/// An encoded answer, and the file that came before it.
type Answered = Result<(Vec<u8>, Option<Blob>), String>;

#[derive(Clone)]
pub struct Bridge(Rc<Shared>);

struct Shared {
    on_replies: Callback<Vec<Reply>>,
    on_crash: Callback<String>,
    line: RefCell<Line>,
}

#[derive(Default)]
struct Line {
    worker: Option<(Worker, [EventListener; 2])>,
    /// What has yet to be posted: there is no worker yet, or an earlier message's files are being read.
    waiting: VecDeque<JsValue>,
    is_reading_files: bool,
    asked: BTreeMap<QuestionId, (oneshot::Sender<Answered>, Option<Blob>)>,
    last_question: u32,
    /// Counts the folders and workers begun. A folder that is being sent stops when this changes.
    folders: u32,
}

impl Bridge {
    pub fn new(on_replies: Callback<Vec<Reply>>, on_crash: Callback<String>) -> Self {
        Self(Rc::new(Shared {
            on_replies,
            on_crash,
            line: RefCell::default(),
        }))
    }

    pub fn stop(&self) {
        let old = self.0.line.replace_with(|old| Line {
            last_question: old.last_question,
            folders: old.folders + 1,
            ..Line::default()
        });
        if let Some((worker, _)) = &old.worker {
            worker.terminate();
        }
        // The old worker's listeners may be running now, so they go only once they have returned.
        wasm_bindgen_futures::spawn_local(async { drop(old) });
    }

    /// Ends the worker, if there is one, and starts another.
    pub fn restart(&self) {
        self.stop();
        let random = || u64::from((js_sys::Math::random() * f64::from(u32::MAX)) as u32);
        let start = Request::Start {
            storage: site::storage_name(),
            seed: random() << 32 | random(),
        };
        self.send(&start, &[]);
        let bridge = self.clone();
        wasm_bindgen_futures::spawn_local(async move {
            match site::spawn_worker().await {
                Ok(worker) => bridge.connect(worker),
                Err(problem) => bridge.0.on_crash.emit(problem),
            }
        });
    }

    fn connect(&self, worker: Worker) {
        let bridge = self.clone();
        let messages = EventListener::new(&worker, "message", move |event| {
            bridge.receive(event.unchecked_ref::<MessageEvent>().data());
        });
        let on_crash = self.0.on_crash.clone();
        let errors = EventListener::new(&worker, "error", move |event| {
            let message = event.dyn_ref().map(ErrorEvent::message);
            on_crash.emit(message.unwrap_or_else(|| "it could not be loaded".to_owned()));
        });
        self.0.line.borrow_mut().worker = Some((worker, [messages, errors]));
        self.post_waiting();
    }

    fn post_waiting(&self) {
        let line = &mut *self.0.line.borrow_mut();
        while let Some((worker, _)) = line.worker.as_ref().filter(|_| !line.is_reading_files)
            && let Some(message) = line.waiting.pop_front()
        {
            // In WebKit, the worker of a page that is opened from a disk cannot read any blob.
            if wire::has_files(&message) && browser::is_local_file() && browser::is_webkit() {
                line.is_reading_files = true;
                let posting = self.clone().post_with_bytes(worker.clone(), message);
                wasm_bindgen_futures::spawn_local(posting);
            } else {
                post(worker, &message);
            }
        }
    }

    async fn post_with_bytes(self, worker: Worker, message: JsValue) {
        wire::read_files(&message).await;
        let mut line = self.0.line.borrow_mut();
        if line.worker.as_ref().is_some_and(|(now, _)| *now == worker) {
            post(&worker, &message);
            line.is_reading_files = false;
            drop(line);
            self.post_waiting();
        }
    }

    fn receive(&self, message: JsValue) {
        // A worker's last words are plain text.
        if let Some(reason) = message.as_string() {
            return self.0.on_crash.emit(reason);
        }
        let Some((all, mut files)) = wire::unpack::<Vec<Reply>>(message) else {
            let reason = "it sent a message that this page cannot read";
            return self.0.on_crash.emit(reason.to_owned());
        };
        let mut replies = Vec::new();
        for reply in all {
            let asked = &mut self.0.line.borrow_mut().asked;
            match reply {
                Reply::File(id) => {
                    _ = asked
                        .entry(id)
                        .and_modify(|(_, file)| *file = files.pop().map(Blob::from))
                }
                Reply::Answer(id, answer) => {
                    if let Some((asker, file)) = asked.remove(&id) {
                        let _ = asker.send(answer.map(|bytes| (bytes, file)));
                    }
                }
                reply => replies.push(reply),
            }
        }
        if !replies.is_empty() {
            self.0.on_replies.emit(replies);
        }
    }

    pub fn send(&self, request: &Request, files: &[FileHandle]) {
        let files: Vec<_> = files.iter().map(blob_of).collect();
        let message = wire::pack(request, &files);
        self.0.line.borrow_mut().waiting.push_back(message);
        self.post_waiting();
    }

    pub fn send_parcel(&self, parcel: Parcel) {
        let own = {
            let folders = &mut self.0.line.borrow_mut().folders;
            *folders += u32::from(matches!(parcel[0].0, Request::OpenFolder { .. }));
            *folders
        };
        // The first request goes at once, so that whatever the user does next comes after it.
        self.send(&parcel[0].0, &parcel[0].1);
        let bridge = self.clone();
        wasm_bindgen_futures::spawn_local(async move {
            let mut pace = Pace::start();
            for (request, files) in &parcel[1..] {
                pace.breathe().await;
                if bridge.0.line.borrow().folders != own {
                    break;
                }
                bridge.send(request, files);
            }
        });
    }

    /// Dropping the future withdraws the question.
    pub async fn ask<Q: Question>(&self, question: Q) -> Result<Q::Answer, String> {
        Q::decode(&self.ask_any(question.into()).await?.0)
    }

    pub async fn ask_for_file(&self, of: FileOf) -> Result<Blob, String> {
        let (_, file) = self.ask_any(WriteFile { of }.into()).await?;
        file.ok_or_else(|| "No file was made.".to_owned())
    }

    pub async fn identify(&self, name: &str, file: &FileHandle) -> Option<Holding> {
        let ask = |id| {
            self.send(
                &Request::Identify(id, name.to_owned()),
                std::slice::from_ref(file),
            )
        };
        postcard::from_bytes(&self.answer_to(Box::new(ask)).await.ok()?.0).ok()
    }

    async fn ask_any(&self, question: AnyQuestion) -> Answered {
        self.answer_to(Box::new(|id| self.send(&Request::Ask(id, question), &[])))
            .await
    }

    async fn answer_to(&self, ask: Box<dyn FnOnce(QuestionId) + '_>) -> Answered {
        let (asker, answer) = oneshot::channel();
        let id = {
            let mut line = self.0.line.borrow_mut();
            line.last_question += 1;
            let id = QuestionId(line.last_question);
            line.asked.insert(id, (asker, None));
            id
        };
        let _withdrawal = Withdrawal(self, id);
        ask(id);
        let stopped = |_| Err("The engine stopped before it could answer.".to_owned());
        answer.await.unwrap_or_else(stopped)
    }
}

/// Withdraws a question that has had no answer when it is dropped.
struct Withdrawal<'a>(&'a Bridge, QuestionId);

impl Drop for Withdrawal<'_> {
    fn drop(&mut self) {
        let Self(bridge, id) = *self;
        let was_open = bridge.0.line.borrow_mut().asked.remove(&id).is_some();
        if was_open {
            bridge.send(&Request::Withdraw(id), &[]);
        }
    }
}

fn blob_of(file: &FileHandle) -> Blob {
    let pasted = || gloo::file::Blob::new(file.get::<String>().map_or("", String::as_str)).into();
    file.get::<Blob>().cloned().unwrap_or_else(pasted)
}

fn post(worker: &Worker, message: &JsValue) {
    worker
        .post_message(message)
        .expect("bytes and blobs can be cloned");
}
