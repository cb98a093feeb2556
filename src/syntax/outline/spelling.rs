//! Spells out a label. Outlines and fragments keep the links between names differently, and
//! [`Links`] lets this serve both.

use crate::model::{Access, Label, Place};
use crate::syntax::Tag;
use crate::syntax::usage::{Holder, changes_its_object, is_destination};

/// What is known of one name. Other names are numbered as their [`Links`] number them.
pub struct LabelParts {
    pub access: Option<Access>,
    pub tag: Option<Tag>,
    pub member: Option<usize>,
    pub call: Option<(usize, u8)>,
    pub through: Option<usize>,
    pub is_pointed_to: bool,
}

pub trait Links<'a> {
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
        parts: LabelParts,
    ) -> Label<'a> {
        let is_value = parts.access.is_some();
        let has_member = is_value && self.spell_member(links, parts.member);
        let has_via = is_value && self.spell_via(links, at);
        let call = parts
            .call
            .map(|(callee, argument)| (links.name(callee), argument));
        let stores =
            |&(callee, argument): &(&str, u8)| is_destination(callee, argument, parts.access);
        Label {
            place: Some(Place::Code),
            access: parts.access,
            tag: parts.tag.and_then(Tag::word),
            member: has_member.then_some(&self.member),
            via: has_via.then_some(&self.via),
            callee: call.map(|(callee, _)| callee),
            argument: call
                .map(|(_, argument)| argument)
                .filter(|&argument| argument != 0),
            through: parts.through.map(|name| links.name(name)),
            writer: match parts.access {
                _ if !parts.is_pointed_to => None,
                Some(Access::Call) => self
                    .member
                    .rsplit('.')
                    .next()
                    .filter(|method| changes_its_object(method)),
                _ => call.filter(stores).map(|(callee, _)| callee),
            },
            ..Label::default()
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
