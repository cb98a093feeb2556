//! Takes terminal escape sequences out of a line, and notes which parts they coloured.

use std::ops::Range;

use anstyle_parse::{Params, Parser, Perform};

pub const ESCAPE: u8 = 0x1b;

#[derive(Default)]
pub struct ColourStripper {
    parser: Parser,
    pub text: String,
    /// Each stretch of `text` in one style other than the default.
    pub styled: Vec<Range<usize>>,
}

#[derive(Default)]
struct SequenceState {
    is_styled: bool,
    sequence_has_ended: bool,
}

impl Perform for SequenceState {
    fn csi_dispatch(&mut self, params: &Params, _: &[u8], _: bool, action: u8) {
        if action == b'm' {
            self.is_styled = params
                .iter()
                .any(|code| !matches!(code, [0 | 22 | 39 | 49]));
        }
        self.sequence_has_ended = true;
    }

    fn esc_dispatch(&mut self, _: &[u8], _: bool, _: u8) {
        self.sequence_has_ended = true;
    }

    fn osc_dispatch(&mut self, _: &[&[u8]], bell_terminated: bool) {
        self.sequence_has_ended = bell_terminated;
    }
}

impl ColourStripper {
    pub fn strip(&mut self, mut line: &str) {
        self.text.clear();
        self.styled.clear();
        let mut state = SequenceState::default();
        while !line.is_empty() {
            let length = if line.as_bytes()[0] == ESCAPE {
                self.sequence(line, &mut state)
            } else {
                let length = memchr::memchr(ESCAPE, line.as_bytes()).unwrap_or(line.len());
                if state.is_styled {
                    self.styled.push(self.text.len()..self.text.len() + length);
                }
                self.text.push_str(&line[..length]);
                length
            };
            line = &line[length..];
        }
    }

    /// Follows the sequence that starts `line` and gives its length. One that never ends is text.
    fn sequence(&mut self, line: &str, state: &mut SequenceState) -> usize {
        state.sequence_has_ended = false;
        let last = line.bytes().position(|byte| {
            self.parser.advance(state, byte);
            state.sequence_has_ended
        });
        let Some(last) = last else {
            self.parser = Parser::default();
            self.text.push_str(line);
            return line.len();
        };
        line.ceil_char_boundary(last + 1)
    }
}
