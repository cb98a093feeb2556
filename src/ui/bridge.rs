//! The page's end of the line to the worker, which outlasts the worker itself.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use futures_channel::oneshot;
use gloo::events::EventListener;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, ErrorEvent, MessageEvent, Worker};
use yew::Callback;

use crate::protocol::{Answer, Question, Reply, Request};
use crate::{site, wire};

type Answered = Result<(Answer, Option<Blob>), String>;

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
    /// What was sent before the worker existed.
    waiting: Vec<JsValue>,
    asked: BTreeMap<u32, oneshot::Sender<Answered>>,
    last_question: u32,
    moves_sent: u32,
    moves_seen: u32,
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
        let old = self.0.line.take();
        if let Some((worker, _)) = &old.worker {
            worker.terminate();
        }
        // Its listeners may be running now, so they go only once they have returned.
        wasm_bindgen_futures::spawn_local(async { drop(old) });
    }

    /// Ends the worker, if there is one, and starts another.
    pub fn restart(&self) {
        self.stop();
        self.send(
            &Request::Start {
                storage: site::storage_name(),
            },
            &[],
        );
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
            on_crash.emit(
                event
                    .dyn_ref()
                    .map_or_else(|| "it could not be loaded".to_owned(), ErrorEvent::message),
            );
        });
        let mut line = self.0.line.borrow_mut();
        for message in line.waiting.drain(..) {
            post(&worker, &message);
        }
        line.worker = Some((worker, [messages, errors]));
    }

    fn receive(&self, message: JsValue) {
        // A worker's last words are plain text.
        if let Some(reason) = message.as_string() {
            return self.0.on_crash.emit(reason);
        }
        let Some((all, mut files)) = wire::unpack::<Vec<Reply>>(message) else {
            return self
                .0
                .on_crash
                .emit("it sent a message that this page cannot read".to_owned());
        };
        let mut replies = Vec::new();
        for reply in all {
            if let Reply::Page { moves, .. } = reply {
                self.0.line.borrow_mut().moves_seen = moves;
            }
            if let Reply::Answer(id, answer) = reply {
                let file = matches!(answer, Ok(Answer::File))
                    .then(|| files.pop())
                    .flatten();
                let asker = self.0.line.borrow_mut().asked.remove(&id);
                asker.map(|asker| asker.send(answer.map(|answer| (answer, file))));
            } else {
                replies.push(reply);
            }
        }
        if !replies.is_empty() {
            self.0.on_replies.emit(replies);
        }
    }

    pub fn send(&self, request: &Request, files: &[Blob]) {
        let (message, mut line) = (wire::pack(request, files), self.0.line.borrow_mut());
        line.moves_sent += u32::from(request.may_move_cursor());
        match &line.worker {
            Some((worker, _)) => post(worker, &message),
            None => line.waiting.push(message),
        }
    }

    /// Whether the cursor may have left the row that the page shows it on.
    pub fn is_behind(&self) -> bool {
        let line = self.0.line.borrow();
        line.moves_sent != line.moves_seen
    }

    pub async fn ask(&self, question: Question) -> Answered {
        let (asker, answer) = oneshot::channel();
        let id = {
            let mut line = self.0.line.borrow_mut();
            line.last_question += 1;
            let id = line.last_question;
            line.asked.insert(id, asker);
            id
        };
        self.send(&Request::Ask(id, question), &[]);
        answer
            .await
            .unwrap_or_else(|_| Err("The engine stopped before it could answer.".to_owned()))
    }
}

fn post(worker: &Worker, message: &JsValue) {
    worker
        .post_message(message)
        .expect("bytes and blobs can be cloned");
}
