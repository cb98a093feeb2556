//! What a key event means.

use web_sys::KeyboardEvent;

use crate::view_state::keys::{Press, Stroke};

/// `None` if the key is not the page's to act on.
pub fn stroke(event: &KeyboardEvent) -> Option<Stroke> {
    let press = Press {
        key: &event.key(),
        code: &event.code(),
        shift: event.shift_key(),
        control: event.ctrl_key(),
        alt: event.alt_key(),
        alt_graph: event.get_modifier_state("AltGraph"),
        meta: event.meta_key(),
    };
    press.stroke().filter(|_| !is_composing(event))
}

/// Whether the key belongs to an input method. Safari ends the composition before it sends the Enter
/// that ended it, which only its key code then tells from another.
pub fn is_composing(event: &KeyboardEvent) -> bool {
    const INPUT_METHOD: u32 = 229;
    event.is_composing() || event.key_code() == INPUT_METHOD
}

/// Whether it is this named key, such as `Enter`, and not an input method's.
pub fn is_key(event: &KeyboardEvent, name: &str) -> bool {
    event.key() == name && !is_composing(event)
}

/// Enter or Esc ends a note, and Shift with Enter starts a new line.
pub fn ends_note(event: &KeyboardEvent) -> bool {
    (is_key(event, "Enter") && !event.shift_key()) || is_key(event, "Escape")
}
