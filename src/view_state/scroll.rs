//! Maps between a scrollbar and a list that may be taller than any element can be.

pub const ROW_HEIGHT: f64 = 22.0;
/// The tallest content, which is well within what browsers allow, even when zoomed in.
const MAX_HEIGHT: f64 = 8_000_000.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Geometry {
    pub total: u32,
    /// The viewport's height, in pixels.
    pub height: f64,
}

impl Geometry {
    pub fn content_height(self) -> f64 {
        (f64::from(self.total) * ROW_HEIGHT).min(MAX_HEIGHT)
    }

    /// Whether a pixel of scrollbar moves the rows by more than a pixel.
    pub fn is_scaled(self) -> bool {
        f64::from(self.total) * ROW_HEIGHT > MAX_HEIGHT
    }

    /// The top row, perhaps a fraction, at which the last row shows in full.
    pub fn last_top(self) -> f64 {
        (f64::from(self.total) - self.height / ROW_HEIGHT).max(0.0)
    }

    fn last_offset(self) -> f64 {
        (self.content_height() - self.height).max(1.0)
    }

    pub fn top_at(self, offset: f64) -> f64 {
        // Browsers round the offset, and may stop just short of the end.
        if offset + 1.0 >= self.last_offset() && offset > 0.0 {
            return self.last_top();
        }
        offset.max(0.0) / self.last_offset() * self.last_top()
    }

    pub fn offset_of(self, top: f64) -> f64 {
        if top <= 0.0 || self.last_top() == 0.0 {
            0.0
        } else {
            (top / self.last_top()).min(1.0) * self.last_offset()
        }
    }

    /// Where in the content to draw item `index` while `top` is scrolled to `offset`.
    pub fn position(self, index: u32, top: f64, offset: f64) -> f64 {
        let shift = if self.is_scaled() {
            offset - top * ROW_HEIGHT
        } else {
            0.0
        };
        (f64::from(index) * ROW_HEIGHT + shift).round()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_list_scrolls_pixel_for_pixel() {
        let list = Geometry {
            total: 1000,
            height: 440.0,
        };
        assert!((list.top_at(220.0) - 10.0).abs() < 1e-9);
        assert!((list.offset_of(10.0) - 220.0).abs() < 1e-9);
    }

    #[test]
    fn the_end_of_the_scrollbar_shows_the_last_of_twenty_million_rows() {
        let list = Geometry {
            total: 20_000_000,
            height: 450.0,
        };
        let offset = list.content_height() - list.height - 0.5;
        let bottom = list.position(list.total - 1, list.top_at(offset), offset) + ROW_HEIGHT;
        assert!((bottom - list.content_height()).abs() <= 1.0);
    }
}
