//! What a macro does to each of its arguments.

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
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Indirection {
    None,
    Dereferenced,
    Addressed,
}

/// What is done with one name or argument. The default is that of an argument which is dropped,
/// pasted or only measured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effect {
    pub access: Option<Access>,
    /// What it declares. `Undecided` means a variable of whatever kind suits the call's place.
    pub tag: Option<Tag>,
    /// Whether its value is used as it is, so that an `&` before it stays an address.
    pub escapes: bool,
    /// Set if the macro expands to the argument's own chain, which goes on after the call.
    pub yields: Option<Indirection>,
}

impl Effect {
    pub const fn of(access: Access) -> Self {
        Self {
            access: Some(access),
            tag: None,
            escapes: true,
            yields: None,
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

/// Tells what a call does to an argument, or `None` if the callee is no known macro.
pub trait MacroLookup {
    fn effect(&mut self, name: &str, position: usize) -> Option<Effect>;
}
