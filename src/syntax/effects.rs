//! What a macro does to each of its arguments, and the built-in table of well-known macros.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::Tag;
use crate::model::{Access, wildcard_matches};

/// When one name is used in several ways, the strongest is its label.
pub(super) fn strength(access: Access) -> u8 {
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
pub(super) enum Indirection {
    None,
    Dereferenced,
    Addressed,
}

/// The default is that of an argument which is dropped, pasted or only measured.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Effect {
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

/// By position. The last also stands for any further argument.
pub(super) type Effects = [Effect; 12];

pub(super) const OF_FUNCTION: Effects = [Effect::of(Access::Read); _];

pub(super) fn effect_at(effects: &Effects, position: usize) -> Effect {
    effects[position.min(effects.len() - 1)]
}

/// Tells what a call does to an argument, or `None` if the callee is no known macro.
pub(super) trait MacroLookup {
    fn effect(&mut self, name: &str, position: usize) -> Option<Effect>;
}

pub(super) struct BuiltIn;

impl MacroLookup for BuiltIn {
    fn effect(&mut self, name: &str, position: usize) -> Option<Effect> {
        built_in(name).map(|effects| effect_at(effects, position))
    }
}

#[derive(Default)]
struct Table {
    names: HashMap<&'static str, Effects>,
    loops: Vec<(&'static str, Effects)>,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let mut table = Table::default();
    let lines = include_str!("known_macros.txt").lines();
    for (words, names) in lines
        .filter(|line| !line.starts_with('#'))
        .filter_map(|line| line.split_once(':'))
    {
        let mut effects = OF_FUNCTION;
        for (effect, word) in effects.iter_mut().zip(words.split_whitespace()) {
            *effect = Access::from_word(word).map_or(Effect::default(), Effect::of);
            effect.tag = (effect.access == Some(Access::Declare)).then_some(Tag::Undecided);
        }
        for name in names.split_whitespace() {
            if name.contains('*') {
                table.loops.push((name, effects));
            } else {
                table.names.insert(name, effects);
            }
        }
    }
    table
});

pub(super) fn is_named_as_loop(name: &str) -> bool {
    name.as_bytes()
        .windows(4)
        .any(|four| four == b"each" || four == b"EACH")
        && ["for_each", "foreach", "FOR_EACH", "FOREACH"]
            .iter()
            .any(|part| name.contains(part))
}

pub(super) fn built_in(name: &str) -> Option<&'static Effects> {
    TABLE.names.get(name).or_else(|| {
        let loops = is_named_as_loop(name).then_some(&TABLE.loops)?;
        let found = loops
            .iter()
            .find(|(pattern, _)| wildcard_matches(pattern, name));
        found.map(|(_, effects)| effects)
    })
}
