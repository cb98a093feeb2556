//! The label of each name of a file, packed into six bytes.
//!
//! Names are numbered in the order of the text, and one refers to another by their distance.

use super::spelling::LabelParts;
use crate::model::Access;
use crate::syntax::Tag;
use crate::syntax::tokens::Code;
use crate::syntax::usage::{
    Holder, Lead, MacroLookup, Neighbours, Viewpoint, enclosing_call, holder, is_member_argument,
    neighbours, usage,
};

/// The number of a token that is not among the names.
pub const UNLISTED: u32 = u32::MAX;
/// A distance that is too long for a byte, so that the link is in [`Details::far`].
const FAR: u8 = u8::MAX;
/// Added to the distance of a holder that is called. Alone, it means that the holder is unknown.
const CALLED: u8 = 0x80;

/// A distance of 0 means that there is no such name.
#[derive(Clone, Copy, Debug)]
struct Detail {
    flags: Flags,
    tag: Option<Tag>,
    member: u8,
    holder: u8,
    callee: u8,
    argument: u8,
}

/// From the lowest bit: three for the access, two for the lead, one for a call, and the two below.
#[derive(Clone, Copy, Debug)]
struct Flags(u8);

impl Flags {
    const NO_ACCESS: u8 = 0b111;
    const POINTED_TO: u8 = 1 << 6;
    const MEMBER_ARGUMENT: u8 = 1 << 7;
    const LEADS: [Lead; 4] = [
        Lead::Nothing,
        Lead::MemberAccess,
        Lead::RecordKeyword,
        Lead::Goto,
    ];

    fn new(access: Option<Access>, Neighbours { lead, is_called }: Neighbours) -> Self {
        const { assert!(Access::ALL.len() <= Self::NO_ACCESS as usize) };
        let access = access.map_or(Self::NO_ACCESS, |access| access as u8);
        Self(access | (lead as u8) << 3 | u8::from(is_called) << 5)
    }

    fn access(self) -> Option<Access> {
        Access::ALL.get(usize::from(self.0 & 0b111)).copied()
    }

    fn neighbours(self) -> Neighbours {
        Neighbours {
            lead: Self::LEADS[usize::from(self.0 >> 3 & 0b11)],
            is_called: self.0 >> 5 & 1 != 0,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Link {
    Member,
    Callee,
    Through,
}

#[derive(Clone, Debug)]
pub struct Details {
    each: Box<[Detail]>,
    /// Rare links, sorted: from which name, of what kind, to which name.
    far: Box<[(u32, Link, u32)]>,
}

impl Details {
    /// `names` has the token of each name, and `numbers` has the number of each such token, or [`UNLISTED`].
    /// Also says whether every name that another links to is among them.
    pub fn new(
        code: &Code,
        names: &[u32],
        numbers: &[u32],
        macros: &mut dyn MacroLookup,
    ) -> (Self, bool) {
        let mut packer = Packer {
            code,
            macros,
            numbers,
            far: Vec::new(),
            has_all_links: true,
        };
        let details = Self {
            each: names
                .iter()
                .map(|&name| packer.detail(name as usize))
                .collect(),
            far: packer.far.into(),
        };
        (details, packer.has_all_links)
    }

    #[inline]
    pub fn tag(&self, name: usize) -> Option<Tag> {
        self.each[name].tag
    }

    pub fn tags(&self) -> impl Iterator<Item = Option<Tag>> {
        self.each.iter().map(|detail| detail.tag)
    }

    pub fn neighbours(&self, name: usize) -> Neighbours {
        self.each[name].flags.neighbours()
    }

    #[inline]
    pub fn is_member_argument(&self, name: usize) -> bool {
        self.each[name].flags.0 & Flags::MEMBER_ARGUMENT != 0
    }

    #[inline]
    pub fn label_parts(&self, name: usize) -> LabelParts {
        let detail = self.each[name];
        let access = detail.flags.access();
        let callee = match detail.callee {
            0 => None,
            FAR => self.far_link(name, Link::Callee),
            distance => Some(name - usize::from(distance)),
        };
        // Only an argument that is more than read can owe that to a macro, which spares most a search.
        let may_be_through = callee.is_some() && access != Some(Access::Read);
        LabelParts {
            access,
            tag: detail.tag,
            member: self.next_member(name),
            call: callee.map(|callee| (callee, detail.argument)),
            through: may_be_through
                .then(|| self.far_link(name, Link::Through))
                .flatten(),
            is_pointed_to: detail.flags.0 & Flags::POINTED_TO != 0,
        }
    }

    #[inline]
    pub fn next_member(&self, name: usize) -> Option<usize> {
        match self.each[name].member {
            0 => None,
            FAR => self.far_link(name, Link::Member),
            distance => Some(name + usize::from(distance)),
        }
    }

    #[inline]
    pub fn holder(&self, name: usize) -> Holder {
        match self.each[name].holder {
            0 => Holder::Nothing,
            CALLED => Holder::Unknown,
            distance @ ..CALLED => Holder::Name(name - usize::from(distance)),
            called => Holder::Call(name - usize::from(called - CALLED)),
        }
    }

    fn far_link(&self, from: usize, link: Link) -> Option<usize> {
        let found = self
            .far
            .binary_search_by_key(&(from as u32, link), |&(from, link, _)| (from, link));
        Some(self.far[found.ok()?].2 as usize)
    }

    pub fn heap_bytes(&self) -> usize {
        size_of_val(&*self.each) + size_of_val(&*self.far)
    }
}

struct Packer<'a, 'b> {
    code: &'a Code<'b>,
    macros: &'a mut dyn MacroLookup,
    numbers: &'a [u32],
    far: Vec<(u32, Link, u32)>,
    has_all_links: bool,
}

impl Packer<'_, '_> {
    #[inline]
    fn detail(&mut self, name: usize) -> Detail {
        let code = self.code;
        let usage = usage(code, name, Viewpoint::Source, self.macros);
        let mut detail = Detail {
            flags: Flags::new(
                usage.effect.access,
                neighbours(code.before(name), code.kind(name + 1)),
            ),
            tag: usage.effect.tag,
            member: 0,
            holder: 0,
            callee: 0,
            argument: 0,
        };
        // The `n` of `#define COUNTER int n` exists only where the macro is used.
        if code.in_directive(name)
            && detail
                .tag
                .is_some_and(|tag| tag != Tag::Macro && tag.is_definition())
        {
            detail.tag = Some(Tag::Undecided);
        }
        if !code.traits.has_expressions {
            return detail;
        }
        if usage.is_pointed_to {
            detail.flags.0 |= Flags::POINTED_TO;
        }
        if code.token(name).tag.is_none() && is_member_argument(code, name, self.macros) {
            detail.flags.0 |= Flags::MEMBER_ARGUMENT;
        }
        if let Some(member) = usage.member {
            detail.member = self.link(name, Link::Member, member);
        }
        if let Some((callee, argument)) = enclosing_call(code, name) {
            detail.callee = self.link(name, Link::Callee, callee);
            detail.argument = argument;
        }
        if let Some(through) = usage.through {
            let through = self.linked(through);
            self.far.push((self.numbers[name], Link::Through, through));
        }
        let mut near = |holder: usize| {
            let distance = self.numbers[name].wrapping_sub(self.linked(holder));
            u8::try_from(distance)
                .ok()
                .filter(|&distance| distance < CALLED)
        };
        detail.holder = match holder(code, name) {
            Holder::Nothing => 0,
            Holder::Name(holder) => near(holder).unwrap_or(CALLED),
            Holder::Call(holder) => near(holder).unwrap_or(0) + CALLED,
            Holder::Unknown => CALLED,
        };
        detail
    }

    #[inline]
    fn linked(&mut self, token: usize) -> u32 {
        self.has_all_links &= self.numbers[token] != UNLISTED;
        self.numbers[token]
    }

    fn link(&mut self, from: usize, link: Link, to: usize) -> u8 {
        let (from, to) = (self.numbers[from], self.linked(to));
        let distance = u8::try_from(from.abs_diff(to)).unwrap_or(FAR);
        if distance == FAR {
            self.far.push((from, link, to));
        }
        distance
    }
}
