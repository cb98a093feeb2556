//! The handle through which a file's parts move its cursor.

use std::cell::RefCell;
use std::rc::Rc;

use yew::prelude::*;

use crate::page::Shift;
use crate::ui::commands::Commands;
use crate::view_state::reading::{Destination, Reading};

#[derive(Clone)]
pub struct Cursor {
    reading: Rc<RefCell<Reading>>,
    redraw: UseForceUpdateHandle,
    /// Absent if the page need not know where this one is.
    commands: Option<Commands>,
}

impl PartialEq for Cursor {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.reading, &other.reading)
    }
}

#[hook]
pub fn use_cursor(destination: &Destination, commands: Option<Commands>) -> Cursor {
    let reading = use_mut_ref(|| Reading::start(destination, None));
    if reading.borrow().from != *destination {
        let restarted = Reading::start(destination, Some(&reading.borrow()));
        reading.replace(restarted);
    }
    let (top, told) = (reading.borrow().viewport.top, commands.clone());
    use_effect_with(top, move |&top| {
        told.into_iter()
            .for_each(|it| it.emit(Shift::Scrolled(top)))
    });
    Cursor {
        reading,
        redraw: use_force_update(),
        commands,
    }
}

impl Cursor {
    pub fn now(&self) -> Reading {
        self.reading.borrow().clone()
    }

    pub fn keep_within(&self, total: u32) {
        self.reading.borrow_mut().keep_within(total);
    }

    pub fn change(&self, change: &dyn Fn(&mut Reading)) {
        let place = |reading: Reading| (reading.location(), reading.to);
        let before = place(self.now());
        change(&mut self.reading.borrow_mut());
        let (at, to) = place(self.now());
        if let Some(commands) = self
            .commands
            .as_ref()
            .filter(|_| (&at, to) != (&before.0, before.1))
        {
            commands.emit(Shift::Reading(at, to));
        }
        self.redraw.force_update();
    }

    pub fn go(&self, line: u32, column: u32) {
        self.change(&|reading| reading.go(line, column, false));
    }

    /// Acts on a key that moves up or down in a file of `total` lines, and says whether it was one.
    pub fn step(&self, key: &str, extends: bool, total: u32) -> bool {
        let page = self.now().viewport.rows as i32;
        let by = match key {
            "ArrowDown" | "j" | "J" => 1,
            "ArrowUp" | "k" | "K" => -1,
            "PageDown" | " " => page,
            "PageUp" => -page,
            "Home" | "g" => i32::MIN,
            "End" | "G" => i32::MAX,
            _ => return false,
        };
        self.change(&|it| {
            it.go(
                it.line.saturating_add_signed(by).clamp(1, total.max(1)),
                0,
                extends && key != "G",
            )
        });
        true
    }
}
