//! Takes the page's messages.

use std::rc::Rc;

use gloo::events::EventListener;
use wasm_bindgen::JsCast;
use web_sys::MessageEvent;

use super::blob::File;
use super::folder::Arrivals;
use super::helpers;
use super::host::{Host, scope};
use crate::protocol::Request;
use crate::wire;

pub fn run() {
    std::panic::set_hook(Box::new(|panic| {
        drop(scope().post_message(&panic.to_string().into()))
    }));
    if scope().name() == helpers::NAME {
        return helpers::serve(scope());
    }
    let host = Host::new();
    let mut folders = Arrivals::default();
    let listener = EventListener::new(&scope(), "message", move |event| {
        let message = event.unchecked_ref::<MessageEvent>().data();
        let Some((mut request, mut files)) = wire::unpack(message) else {
            return;
        };
        let Request::OpenFolder {
            facts,
            paths,
            is_first,
            is_last,
            ..
        } = &mut request
        else {
            return host.handle(
                request,
                files
                    .pop()
                    .and_then(File::from_page)
                    .map(|it| Rc::new(it) as _),
            );
        };
        let (paths, is_last) = (std::mem::take(paths), *is_last);
        if *is_first {
            let facts = std::mem::take(facts);
            host.handle(request, None);
            folders.begin(&host, facts);
        }
        folders.add(&host, paths.into_iter().zip(files), is_last);
    });
    listener.forget();
}
