//! What Go, Rust, JavaScript and Python assign to without putting `=` straight after it.

use super::code::{Code, REACH};
use super::token::{Group, Kind};
use super::{Language, Tag};

impl Code<'_> {
    /// Reads the colon of `Type { field: value }`, `name: type = value` and `name := value`.
    pub fn colon(&mut self, colon: usize) {
        let opener = self.parent(colon);
        let assigns = if self.language == Language::Python {
            let is_typed = opener == 0 && self.starts_item(self.operand_start(colon - 1));
            let end = self.item_end(colon);
            self.kind(colon + 1) == Kind::Assign
                || (is_typed
                    && self
                        .find(colon, &[Kind::Assign])
                        .is_some_and(|assign| assign <= end))
        } else {
            self.before(colon) == Kind::Name
                && matches!(self.before(colon - 1), Kind::OpenBrace | Kind::Comma)
                && self.is_literal(opener)
        };
        if assigns {
            self.set_group(colon, Group::Targets);
        }
    }

    /// Whether a brace that holds `name: value` builds a record, and is no pattern, map or block.
    fn is_literal(&self, brace: usize) -> bool {
        let is_pattern = matches!(self.kind(self.skip(brace)), Kind::Assign | Kind::FatArrow);
        let is_go_literal = || {
            let is_map = self.before(brace - 1) == Kind::CloseSquare;
            self.touches_previous(brace) && !is_map
                || matches!(
                    self.before(brace),
                    Kind::OpenBrace | Kind::Comma | Kind::Colon
                )
        };
        self.kind(brace) == Kind::OpenBrace
            && !is_pattern
            && (self.language != Language::Go || is_go_literal())
    }

    /// Reads the targets of `a, b := …`, `a, b = …` and `[a, b] = …`.
    pub fn assignment(&mut self, operator: usize) {
        let declares = self.language == Language::Go && self.before(operator) == Kind::Colon;
        let mut last = operator - 1 - usize::from(declares);
        if self.kind(last).is_closer() && self.mate(last) != 0 && self.starts_item(self.mate(last))
        {
            self.set_group(last, Group::Targets);
            last -= 1;
        } else if !matches!(self.language, Language::Go | Language::Python)
            || matches!(self.context(operator), Group::Call | Group::Arguments)
        {
            return;
        }
        for _ in 0..REACH {
            if declares {
                self.tag(last, Tag::Local);
            }
            let first = self.operand_start(last);
            let comma = first.wrapping_sub(1 + usize::from(self.before(first) == Kind::Star));
            if self.kind(comma) != Kind::Comma {
                break;
            }
            self.set_group(comma, Group::Targets);
            last = comma - 1;
        }
    }
}
