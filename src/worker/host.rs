//! Gives the engine its time slices, and carries out its effects.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::BTreeMap;
use std::rc::{Rc, Weak};

use gloo::events::EventListener;
use js_sys::Date;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{Blob, DedicatedWorkerGlobalScope, MessageChannel};

use super::download::Download;
use super::helpers::{Foreman, Helpers};
use super::pieces::PieceStore;
use super::store::Store;
use crate::document::Input;
use crate::engine::{Effect, Engine, Event, Order, Port};
use crate::protocol::{JobId, QuestionId, Reply, Request};
use crate::review::store::Task;
use crate::wire;

pub fn scope() -> DedicatedWorkerGlobalScope {
    js_sys::global().unchecked_into()
}

pub struct Host {
    engine: RefCell<Engine>,
    store: OnceCell<Store>,
    pieces: OnceCell<PieceStore>,
    helpers: Helpers,
    /// The job of the folder that is to be read, while there is one.
    pub folder: Cell<Option<JobId>>,
    /// Unlike a timer, a message to oneself is neither delayed nor throttled in a hidden tab.
    alarm: MessageChannel,
    is_alarm_set: Cell<bool>,
}

impl Host {
    pub fn new() -> Rc<Self> {
        let host = Rc::new_cyclic(|host| Self {
            engine: RefCell::new(Engine::new(Box::new(Post {
                host: host.clone(),
                downloads: BTreeMap::new(),
                replies: Vec::new(),
            }))),
            store: OnceCell::new(),
            pieces: OnceCell::new(),
            helpers: Helpers::default(),
            folder: Cell::new(None),
            alarm: MessageChannel::new().expect("a worker can make a channel"),
            is_alarm_set: Cell::new(false),
        });
        let woken = host.clone();
        EventListener::new(&host.alarm.port1(), "message", move |_| woken.work()).forget();
        host.alarm.port1().start();
        host
    }

    pub fn handle(self: &Rc<Self>, request: Request, file: Option<Rc<dyn Input>>) {
        if let Request::Start { storage, .. } = &request {
            let host = self.clone();
            (self.store)
                .get_or_init(|| Store::new(storage, move || host.resume(Event::StoreChanged)));
            self.pieces.get_or_init(|| PieceStore::new(storage));
        }
        if request == Request::Erase(None) {
            let host = self.clone();
            wasm_bindgen_futures::spawn_local(async move {
                if let Some(pieces) = host.pieces.get() {
                    pieces.erase().await;
                }
            });
        }
        self.engine.borrow_mut().handle(request, file);
        self.wake();
    }

    /// See [`Engine::file_of_tree`].
    pub fn file_of_tree(&self, path: &str) -> Option<Vec<u8>> {
        self.engine.borrow().file_of_tree(path).map(<[u8]>::to_vec)
    }

    pub fn resume(&self, event: Event) {
        self.engine.borrow_mut().resume(event);
        self.wake();
    }

    /// The engine works only once the messages that are waiting are in.
    fn wake(&self) {
        if !self.is_alarm_set.replace(true) {
            let _ = self.alarm.port2().post_message(&JsValue::NULL);
        }
    }

    fn work(&self) {
        self.is_alarm_set.set(false);
        if self.engine.borrow_mut().work() {
            self.wake();
        }
    }

    fn fetch(self: Rc<Self>, order: Order) {
        wasm_bindgen_futures::spawn_local(async move {
            if let Some(pieces) = self.pieces.get() {
                pieces.fulfil(order, &|event| self.resume(event)).await;
            }
        });
    }

    fn run_in_store(self: Rc<Self>, task: Task) {
        wasm_bindgen_futures::spawn_local(async move {
            if let Some(store) = self.store.get() {
                self.resume(Event::Stored(store.run(task).await));
            }
        });
    }
}

impl Foreman for Host {
    fn enlist(&self) -> usize {
        self.engine.borrow_mut().enlist()
    }

    fn hear(&self, helper: usize, answer: Vec<u8>) {
        self.resume(Event::Helped(helper, answer));
    }
}

struct Post {
    host: Weak<Host>,
    downloads: BTreeMap<QuestionId, Download>,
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

impl Port for Post {
    fn emit(&mut self, effect: Effect) {
        let host = self.host.upgrade().expect("the host outlives its engine");
        match effect {
            Effect::Reply(Reply::File(id)) => {
                self.replies.push(Reply::File(id));
                let file = self.downloads.remove(&id).and_then(Download::finish);
                self.post(file.as_slice());
            }
            Effect::Reply(reply) => self.replies.push(reply),
            Effect::Flush if self.replies.is_empty() => {}
            Effect::Flush => self.post(&[]),
            Effect::FilePart(id, bytes) => self.downloads.entry(id).or_default().append(bytes),
            Effect::AbandonFile(id) => _ = self.downloads.remove(&id),
            Effect::Store(task) => host.run_in_store(task),
            Effect::Fetch(order) => host.fetch(order),
            Effect::CallHelpers => host.helpers.call(&(host.clone() as _)),
            Effect::Assign(helper, message) => host.helpers.send(helper, &message),
            Effect::DismissHelpers => host.helpers.dismiss(),
            Effect::ReadFolder(job) => host.folder.set(Some(job)),
            Effect::AbandonFolder(job) => {
                host.folder.set(host.folder.get().filter(|&it| it != job))
            }
        }
    }

    fn now(&self) -> f64 {
        Date::now()
    }

    fn free_bytes(&self) -> u64 {
        super::heap::free_bytes()
    }
}
