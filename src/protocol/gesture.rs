//! Moving through a result.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::query::Field;

/// What changes how a result is seen, but not the address.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Gesture {
    Scroll(Viewport),
    /// The columns of the Members matrix that fit.
    Columns(Range<u32>),
    Move {
        motion: Motion,
        extend: bool,
    },
    /// Returns to what was just marked, to write its note.
    BackToMarked,
    /// Returns to where a result was left, if it still has `total` items.
    Resume {
        total: u32,
        top: u32,
        cursor: Option<u32>,
    },
    SelectAll,
    Deselect,
    /// Opens or closes the group at the cursor; `None` toggles it.
    Fold(Option<bool>),
    FoldAll(bool),
    MoreValues(Field),
    ToggleFolder(String),
}

impl Gesture {
    /// Whether it only moves through a result, and so leaves its summary as it is.
    pub fn is_light(&self) -> bool {
        matches!(
            self,
            Self::Scroll(_)
                | Self::Columns(_)
                | Self::BackToMarked
                | Self::Resume { .. }
                | Self::SelectAll
                | Self::Deselect
                | Self::Move { .. }
        )
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Viewport {
    pub top: u32,
    pub rows: u32,
    /// About how many characters of code fit in a row.
    pub width: u32,
    /// The serial of the last scroll order that the page applied. A viewport from before the latest
    /// order has no say in `top`.
    pub serial: u32,
}

impl Viewport {
    /// The items to draw: those in view and a margin, or all of a short list.
    pub fn window(self, total: u32) -> Range<u32> {
        const MARGIN: u32 = 12;
        const SHORT: u32 = 100;
        if total <= SHORT {
            return 0..total;
        }
        let top = self.top.min(total.saturating_sub(self.rows));
        top.saturating_sub(MARGIN)..(top + self.rows + MARGIN).min(total)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Motion {
    To(u32),
    By(i32),
    Pages(i32),
    /// To the first row, unless the cursor is somewhere already.
    Enter,
    NextUnreviewed,
}
