//! Writes the address's fragment.

use std::cell::RefCell;
use std::rc::Rc;

use gloo::timers::callback::Timeout;
use gloo::utils::history;
use wasm_bindgen::JsValue;

use super::browser;
use crate::view_state::address_queue::AddressQueue;

#[derive(Default)]
pub struct AddressBar {
    queue: Rc<RefCell<AddressQueue>>,
    /// Writes the selected row once the cursor rests.
    rest: Option<Timeout>,
}

impl AddressBar {
    pub fn set(&mut self, fragment: String, is_new_step: bool) {
        self.rest = None;
        add(self.queue.clone(), fragment, is_new_step);
    }

    pub fn set_once_at_rest(&mut self, fragment: String) {
        const REST_MILLISECONDS: u32 = 120;
        let queue = self.queue.clone();
        self.rest = Some(Timeout::new(REST_MILLISECONDS, || {
            add(queue, fragment, false)
        }));
    }

    /// Drops all that has yet to be written.
    pub fn leave(&mut self) {
        self.rest = None;
        self.queue.borrow_mut().clear();
    }
}

fn add(queue: Rc<RefCell<AddressQueue>>, fragment: String, is_new_step: bool) {
    let has_timer = queue.borrow().is_waiting();
    queue.borrow_mut().add(fragment, is_new_step);
    if has_timer {
        queue.borrow_mut().flush(js_sys::Date::now(), &mut write);
    } else {
        flush(queue);
    }
}

/// Goes on until nothing is waiting.
fn flush(queue: Rc<RefCell<AddressQueue>>) {
    let pause = queue.borrow_mut().flush(js_sys::Date::now(), &mut write);
    if let Some(milliseconds) = pause {
        Timeout::new(milliseconds, || flush(queue)).forget();
    }
}

/// Returns false if it is worth trying again. Safari and Firefox refuse a flood with a `SecurityError`.
fn write(fragment: &str, is_new_step: bool) -> bool {
    if fragment.trim_start_matches('#') == browser::fragment().trim_start_matches('#') {
        return true;
    }
    let outcome = if is_new_step {
        history().push_state_with_url(&JsValue::NULL, "", Some(fragment))
    } else {
        history().replace_state_with_url(&JsValue::NULL, "", Some(fragment))
    };
    let name = |error: JsValue| js_sys::Error::from(error).name();
    !outcome.is_err_and(|error| name(error) == "SecurityError")
}
