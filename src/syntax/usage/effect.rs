//! What a macro does to each of its arguments.

use serde::{Deserialize, Serialize};

use crate::model::Access;
use crate::syntax::Tag;

/// When one name is used in several ways, the strongest is its label.
pub fn strength(access: Access) -> u8 {
    match access {
        Access::Read => 0,
        Access::Unknown => 1,
        Access::Address => 2,
        Access::Call => 3,
        Access::Modify => 4,
        Access::Write => 5,
        Access::Declare => 6,
    }
}

/// What has last been done to a value on the way along its chain.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Indirection {
    None,
    Dereferenced,
    Addressed,
}

/// What is done with one name or argument. The default is that of an argument which is dropped,
/// pasted or only measured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Effect {
    pub access: Option<Access>,
    /// What it declares. `Undecided` means a variable of whatever kind suits the call's place.
    pub tag: Option<Tag>,
    /// Whether its value is used as it is, so that an `&` before it stays an address.
    pub escapes: bool,
    /// Set if the macro expands to the argument's own chain, which goes on after the call.
    pub yields: Option<Indirection>,
    /// What it yields has another type, so that a member after the call is not the argument's.
    pub retypes: bool,
}

impl Effect {
    pub const fn of(access: Access) -> Self {
        Self {
            access: Some(access),
            tag: None,
            escapes: true,
            yields: None,
            retypes: false,
        }
    }

    pub fn only_reads(&self) -> bool {
        self.access.is_none_or(|access| access == Access::Read) && self.yields.is_none()
    }

    pub fn merge(self, other: Self) -> Self {
        let is_stronger = other.access.map(strength) > self.access.map(strength);
        let stronger = if is_stronger { other } else { self };
        Self {
            escapes: self.escapes || other.escapes,
            yields: self.yields.max(other.yields),
            retypes: self.retypes || other.retypes,
            ..stronger
        }
    }
}

/// The effect on each argument, by position. The last also stands for any further argument.
pub type Effects = [Effect; 12];

/// A function reads its arguments, and can do no more.
pub const OF_FUNCTION: Effects = [Effect::of(Access::Read); _];

pub fn effect_at(effects: &Effects, position: usize) -> Effect {
    effects[position.min(effects.len() - 1)]
}

/// All that a macro's definition says of its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct MacroEffects {
    pub each: Effects,
    /// A bit for each argument that is the name of a member, as the last of `container_of(p, T, name)` is.
    pub members: u16,
}

impl From<Effects> for MacroEffects {
    fn from(each: Effects) -> Self {
        Self { each, members: 0 }
    }
}

impl MacroEffects {
    pub fn takes_member(&self, position: usize) -> bool {
        position < self.each.len() && self.members >> position & 1 != 0
    }

    pub fn merge(self, other: Self) -> Self {
        Self {
            each: std::array::from_fn(|at| self.each[at].merge(other.each[at])),
            members: self.members | other.members,
        }
    }
}

/// Tells what a call does to an argument, or `None` if the callee is no known macro.
pub trait MacroLookup {
    fn effect(&mut self, name: &str, position: usize) -> Option<Effect>;

    /// Whether that argument is the name of a member.
    fn takes_member(&mut self, _name: &str, _position: usize) -> bool {
        false
    }
}
