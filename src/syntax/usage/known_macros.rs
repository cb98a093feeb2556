//! The effects of well-known macros, for code whose tree is not at hand or does not define them.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::effect::{Effect, Effects, MacroLookup, OF_FUNCTION, effect_at};
use crate::model::{Access, wildcard_matches};
use crate::syntax::Tag;
use crate::syntax::conventions::{KNOWN_MACROS, is_named_as_loop};

/// Looks macros up in the table alone, as a listing must.
pub struct KnownMacros;

impl MacroLookup for KnownMacros {
    fn effect(&mut self, name: &str, position: usize) -> Option<Effect> {
        known_effects(name).map(|effects| effect_at(effects, position))
    }
}

#[derive(Default)]
struct Table {
    names: HashMap<&'static str, Effects>,
    loops: Vec<(&'static str, Effects)>,
}

static TABLE: LazyLock<Table> = LazyLock::new(|| {
    let mut table = Table::default();
    let lines = KNOWN_MACROS.lines();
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

pub fn known_effects(name: &str) -> Option<&'static Effects> {
    TABLE.names.get(name).or_else(|| {
        let loops = is_named_as_loop(name).then_some(&TABLE.loops)?;
        let found = loops
            .iter()
            .find(|(pattern, _)| wildcard_matches(pattern, name));
        found.map(|(_, effects)| effects)
    })
}
