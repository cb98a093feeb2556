//! Runs the engine in time slices, and posts what it has to say.

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::Rc;

use gloo::events::EventListener;
use js_sys::{Array, Date, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, DedicatedWorkerGlobalScope, MessageChannel};

use crate::engine::{Chore, Engine, Outbox};
use crate::protocol::{Answer, Reply};
use crate::store::Store;
use crate::wire;

/// How long the engine works before it looks for new requests.
const SLICE_MILLISECONDS: f64 = 5.0;
/// Progress is shown at most this often, and never so often that showing it slows the work much.
const PROGRESS_MILLISECONDS: f64 = 100.0;
const WORK_PER_SHOWING: f64 = 12.0;

pub fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

pub struct Host {
    pub engine: RefCell<Engine>,
    pub store: OnceCell<Store>,
    start_chores: fn(&Rc<Host>, Vec<Chore>),
    /// Unlike a timer, a message to oneself is neither delayed nor throttled in a hidden tab.
    alarm: MessageChannel,
    is_alarm_set: Cell<bool>,
    progress_due: Cell<f64>,
}

impl Host {
    pub fn new(start_chores: fn(&Rc<Host>, Vec<Chore>)) -> Rc<Self> {
        let host = Rc::new(Self {
            engine: RefCell::new(Engine::new(Box::new(Post::default()))),
            store: OnceCell::new(),
            start_chores,
            alarm: MessageChannel::new().expect("a worker can make a channel"),
            is_alarm_set: Cell::new(false),
            progress_due: Cell::new(0.0),
        });
        let woken = host.clone();
        EventListener::new(&host.alarm.port1(), "message", move |_| woken.work()).forget();
        host.alarm.port1().start();
        host
    }

    /// Changes the engine, and sees to whatever follows from that once waiting messages are in.
    pub fn change<T>(self: &Rc<Self>, change: impl FnOnce(&mut Engine) -> T) -> T {
        let outcome = change(&mut self.engine.borrow_mut());
        self.hand_out_chores();
        self.wake();
        outcome
    }

    /// At once, so that storage never hears of a later change before an earlier one.
    fn hand_out_chores(self: &Rc<Self>) {
        let chores = self.engine.borrow_mut().take_chores(Date::now() as u64);
        (self.start_chores)(self, chores);
    }

    fn wake(&self) {
        if !self.is_alarm_set.replace(true) {
            let _ = self.alarm.port2().post_message(&JsValue::NULL);
        }
    }

    fn work(self: &Rc<Self>) {
        self.is_alarm_set.set(false);
        let mut engine = self.engine.borrow_mut();
        let start = Date::now();
        if !engine.has_progress() {
            self.progress_due
                .set(self.progress_due.get().max(start + PROGRESS_MILLISECONDS));
        }
        let owes_rows = engine.owes_rows();
        while !owes_rows && Date::now() < start + SLICE_MILLISECONDS {
            if engine.has_work() {
                engine.step();
            } else if engine.can_idle() && !engine.has_news() {
                engine.idle_step();
            } else {
                break;
            }
        }
        let (before, is_due) = (Date::now(), Date::now() >= self.progress_due.get());
        engine.publish(is_due);
        if is_due {
            self.progress_due.set(
                Date::now() + PROGRESS_MILLISECONDS.max((Date::now() - before) * WORK_PER_SHOWING),
            );
        }
        drop(engine);
        self.hand_out_chores();
        let engine = self.engine.borrow();
        if engine.has_news() || engine.has_work() || engine.can_idle() {
            self.wake();
        }
    }
}

#[derive(Default)]
struct Post {
    /// The parts of the file that is being written. The page gets it whole, and never copies it.
    parts: Array,
    /// The page draws once for each message, so replies go together.
    replies: Vec<Reply>,
}

impl Post {
    fn post(&mut self, files: &[Blob]) {
        let message = wire::pack(&std::mem::take(&mut self.replies), files);
        scope()
            .post_message(&message)
            .expect("bytes and blobs can be cloned");
    }
}

impl Outbox for Post {
    fn send(&mut self, reply: Reply) {
        let has_file = matches!(reply, Reply::Answer(_, Ok(Answer::File)));
        self.replies.push(reply);
        if has_file {
            let parts = std::mem::take(&mut self.parts);
            let file = Blob::new_with_u8_array_sequence(&parts).ok();
            self.post(file.as_slice());
        }
    }

    fn flush(&mut self) {
        if !self.replies.is_empty() {
            self.post(&[]);
        }
    }

    fn write(&mut self, bytes: &[u8]) {
        self.parts.push(&Uint8Array::from(bytes));
    }
}
