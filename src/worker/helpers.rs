//! Helper workers, from both sides. A helper is this same program, which `static/worker-boot.js` starts by name.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use gloo::events::{EventListener, EventListenerOptions};
use js_sys::{Array, Uint8Array};
use wasm_bindgen::prelude::*;
use web_sys::{DedicatedWorkerGlobalScope, Event, MessageEvent, Worker};

use crate::helper::Helper;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(catch, js_name = spawnHelpers)]
    fn spawn_helpers() -> Result<Vec<Worker>, JsValue>;
}

pub const NAME: &str = "helper";

fn bytes_of(event: &Event) -> Option<Vec<u8>> {
    let data = event.unchecked_ref::<MessageEvent>().data();
    Some(data.dyn_ref::<Uint8Array>()?.to_vec())
}

/// The message, and the list that has it moved and not copied.
fn message_of(bytes: &[u8]) -> (Uint8Array, Array) {
    let message = Uint8Array::from(bytes);
    let moved = Array::of1(&message.buffer());
    (message, moved)
}

/// Is a helper from now on. Its first message says that it has started.
#[inline(never)]
pub fn serve(scope: DedicatedWorkerGlobalScope) {
    let mut helper = Helper::default();
    let send = {
        let scope = scope.clone();
        move |bytes: &[u8]| {
            let (message, moved) = message_of(bytes);
            let _ = scope.post_message_with_transfer(&message, &moved);
        }
    };
    send(&[]);
    let listener = EventListener::new(&scope, "message", move |event| {
        if let Some(answer) = bytes_of(event).and_then(|message| helper.answer(&message)) {
            send(&answer);
        }
    });
    listener.forget();
}

/// What the engine's host does with helpers' news.
pub trait Foreman {
    /// Gives the number of a helper that has started.
    fn enlist(&self) -> usize;
    fn hear(&self, helper: usize, answer: Vec<u8>);
}

struct Hired {
    worker: Worker,
    number: Rc<Cell<Option<usize>>>,
    _listeners: [EventListener; 2],
}

impl Drop for Hired {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}

#[derive(Default)]
pub struct Helpers(RefCell<Vec<Hired>>);

impl Helpers {
    /// Where the browser refuses, the engine works alone.
    pub fn call(&self, foreman: &Rc<dyn Foreman>) {
        let hire = |worker: Worker| {
            let number = Rc::new(Cell::new(None));
            let (foreman, own) = (foreman.clone(), number.clone());
            let messages = EventListener::new(&worker, "message", move |event| {
                match (own.get(), bytes_of(event)) {
                    (None, Some(_)) => own.set(Some(foreman.enlist())),
                    (Some(number), Some(answer)) => foreman.hear(number, answer),
                    (_, None) => {}
                }
            });
            // The page would take a helper's error for the engine's.
            let options = EventListenerOptions::enable_prevent_default();
            let errors =
                EventListener::new_with_options(&worker, "error", options, Event::prevent_default);
            Hired {
                worker,
                number,
                _listeners: [messages, errors],
            }
        };
        let workers = spawn_helpers().unwrap_or_default();
        self.0.replace(workers.into_iter().map(hire).collect());
    }

    pub fn send(&self, helper: usize, bytes: &[u8]) {
        if let Some(hired) = (self.0.borrow().iter()).find(|it| it.number.get() == Some(helper)) {
            let (message, moved) = message_of(bytes);
            let _ = hired.worker.post_message_with_transfer(&message, &moved);
        }
    }

    pub fn dismiss(&self) {
        self.0.take();
    }
}
