//! Hosts the engine in a Web Worker: messages, time slices, file reading and storage.
//!
//! The worker has no shared memory with the page, so it can hear of a newer request only by
//! returning to its event loop. It does that every few milliseconds.

mod blob;
mod chores;
mod folder;
mod heap;
mod host;

use wasm_bindgen::JsCast;
use web_sys::MessageEvent;

use crate::protocol::Request;
use crate::wire;
pub use heap::Striding;
use host::{Host, scope};

pub fn run() {
    std::panic::set_hook(Box::new(|panic| {
        drop(scope().post_message(&panic.to_string().into()))
    }));
    let host = Host::new(chores::start);
    let mut folders = folder::Arrivals::default();
    let listener = gloo::events::EventListener::new(&scope(), "message", move |event| {
        let Some((request, mut files)) = wire::unpack(event.unchecked_ref::<MessageEvent>().data())
        else {
            return;
        };
        match request {
            Request::OpenFolder {
                name,
                paths,
                is_first,
                is_last,
            } => {
                if is_first {
                    folders.begin(&host, name);
                }
                folders.add(&host, paths.into_iter().zip(files), is_last);
            }
            request => {
                if let Request::Start { storage } = &request {
                    chores::connect(&host, storage);
                }
                let file = files
                    .pop()
                    .map(|file| std::rc::Rc::new(blob::File(file)) as _);
                host.change(|engine| engine.handle(request, file));
            }
        }
    });
    listener.forget();
}
