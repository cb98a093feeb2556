//! A name's neighbours: what holds it, and which call it is an argument of.
//!
//! Outlines and fragments store these links differently; [`Links`] lets one piece of code spell
//! out a label from either.

use super::code::{Code, REACH};
use super::token::{Group, Kind};
use crate::model::{Access, Label, Place};

use super::Tag;

/// What stands before the `.` or `->` of a name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Holder {
    /// It is no member.
    Nothing,
    Name(usize),
    /// The result of calling this name.
    Call(usize),
    Unknown,
}

impl Code<'_> {
    #[inline]
    pub fn holder(&self, name: usize) -> Holder {
        if !self.is_member(name) {
            return Holder::Nothing;
        }
        let mut last = name - 2;
        for _ in 0..REACH / 4 {
            let opener = self.mate(last);
            last = match self.kind(last) {
                Kind::Name => return Holder::Name(last),
                Kind::Question | Kind::Not | Kind::Step => last - 1,
                Kind::CloseSquare if opener != 0 => opener - 1,
                Kind::CloseParen if self.group(opener) == Group::Call => {
                    return self.callee(opener).map_or(Holder::Unknown, Holder::Call);
                }
                Kind::CloseParen if opener != 0 && self.holds_one_operand(opener) => last - 1,
                _ => break,
            };
        }
        Holder::Unknown
    }

    fn holds_one_operand(&self, opener: usize) -> bool {
        let start = self.operand_start(self.mate(opener) - 1);
        self.siblings(opener + 1)
            .take_while(|&at| at < start)
            .take(REACH)
            .all(|at| {
                matches!(self.kind(at), Kind::Star | Kind::Ampersand)
                    || self.group(at) == Group::Cast
            })
    }

    /// The innermost call around a token, and which of its arguments holds the token, from 1.
    #[inline]
    pub fn enclosing_call(&self, mut at: usize) -> Option<(usize, u8)> {
        for _ in 0..REACH / 4 {
            let opener = self.parent(at);
            match self.group(opener) {
                Group::Call | Group::Loop => {
                    // The count stops at 255, which then means "not known".
                    return Some((self.callee(opener)?, self.token(at).commas.wrapping_add(1)));
                }
                Group::Plain | Group::Cast | Group::Unevaluated | Group::Initializer => at = opener,
                _ => break,
            }
        }
        None
    }
}

/// What is known of one name. Other names are numbered as their [`Links`] number them.
pub(super) struct Facts {
    pub access: Option<Access>,
    pub tag: Option<Tag>,
    pub member: Option<usize>,
    pub call: Option<(usize, u8)>,
    pub through: Option<usize>,
}

pub(super) trait Links<'a> {
    fn name(&self, at: usize) -> &'a str;
    fn next_member(&mut self, at: usize) -> Option<usize>;
    fn holder_of(&self, at: usize) -> Holder;
}

/// Room for the parts of a label that are not spelled in one piece in the source.
#[derive(Debug, Default)]
pub struct Scratch {
    member: String,
    via: String,
    holders: Vec<Holder>,
}

/// Chains longer than this are reported as unknown.
const LONGEST_CHAIN: usize = 64;

impl Scratch {
    #[inline]
    pub(super) fn label<'a, 'text: 'a>(
        &'a mut self,
        links: &mut impl Links<'text>,
        at: usize,
        facts: Facts,
    ) -> Label<'a> {
        let is_value = facts.access.is_some();
        let has_member = is_value && self.spell_member(links, facts.member);
        let has_via = is_value && self.spell_via(links, at);
        Label {
            place: Some(Place::Code),
            access: facts.access,
            tag: facts.tag.and_then(Tag::word),
            member: has_member.then_some(&self.member),
            via: has_via.then_some(&self.via),
            callee: facts.call.map(|(callee, _)| links.name(callee)),
            argument: facts
                .call
                .map(|(_, argument)| argument)
                .filter(|&argument| argument != 0),
            through: facts.through.map(|name| links.name(name)),
        }
    }

    #[inline]
    fn spell_member<'text>(
        &mut self,
        links: &mut impl Links<'text>,
        mut next: Option<usize>,
    ) -> bool {
        self.member.clear();
        for count in 0..LONGEST_CHAIN {
            let Some(member) = next else { return true };
            if count > 0 {
                self.member.push('.');
            }
            self.member.push_str(links.name(member));
            next = links.next_member(member);
        }
        false
    }

    #[inline]
    fn spell_via<'text>(&mut self, links: &impl Links<'text>, mut at: usize) -> bool {
        self.via.clear();
        self.holders.clear();
        loop {
            let holder = links.holder_of(at);
            match holder {
                Holder::Nothing => break,
                Holder::Name(name) | Holder::Call(name) if self.holders.len() < LONGEST_CHAIN => {
                    at = name
                }
                _ => return false,
            }
            self.holders.push(holder);
        }
        for &holder in self.holders.iter().rev() {
            if let Holder::Name(name) | Holder::Call(name) = holder {
                self.via.push_str(links.name(name));
                self.via.push_str(if holder == Holder::Call(name) {
                    "()."
                } else {
                    "."
                });
            }
        }
        self.via.pop();
        true
    }
}
