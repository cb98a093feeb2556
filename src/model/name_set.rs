//! Finds any of many names in a text, at a speed that does not depend on how many they are.

use std::ops::Range;

use foldhash::HashSet;

use super::Alphabet;

const FILTER_BITS: u32 = 16;

#[derive(Clone, Debug, Default)]
pub struct NameSet {
    names: HashSet<Box<str>>,
    /// A bit for the length and the last bytes of each name, which rules out nearly every other word.
    filter: Vec<u64>,
}

#[inline]
fn filter_bit(text: &[u8], name: Range<usize>) -> usize {
    const LAST: usize = size_of::<u64>();
    let unused_bits = 8 * LAST.saturating_sub(name.len());
    let last = match text[..name.end].last_chunk() {
        Some(&last) => u64::from_le_bytes(last) >> unused_bits,
        None => text[name.clone()]
            .iter()
            .rev()
            .fold(0, |all, &byte| all << 8 | u64::from(byte)),
    };
    ((last ^ name.len() as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (u64::BITS - FILTER_BITS))
        as usize
}

impl<'a> Extend<&'a str> for NameSet {
    fn extend<Names: IntoIterator<Item = &'a str>>(&mut self, names: Names) {
        for name in names.into_iter().filter(|name| !name.is_empty()) {
            self.filter.resize((1 << FILTER_BITS) / 64, 0);
            let bit = filter_bit(name.as_bytes(), 0..name.len());
            self.filter[bit / 64] |= 1 << (bit % 64);
            self.names.insert(name.into());
        }
    }
}

impl<'a> FromIterator<&'a str> for NameSet {
    fn from_iter<Names: IntoIterator<Item = &'a str>>(names: Names) -> Self {
        let mut set = Self::default();
        set.extend(names);
        set
    }
}

impl NameSet {
    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    /// In no order.
    pub fn iter(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(|name| &**name)
    }

    pub fn holds(&self, name: &str) -> bool {
        self.names.contains(name)
    }

    /// Visits each place where one of the names stands as a whole word of code, until `visit` says true.
    /// Says whether it did.
    pub fn any_in(&self, text: &str, visit: &mut dyn FnMut(Range<usize>) -> bool) -> bool {
        self.any_among_words(Alphabet::Code, text, visit)
    }

    /// The same, for the words of any alphabet.
    pub fn any_among_words(
        &self,
        alphabet: Alphabet,
        text: &str,
        visit: &mut dyn FnMut(Range<usize>) -> bool,
    ) -> bool {
        !self.is_empty()
            && alphabet.any_word(text, |word| {
                let bit = filter_bit(text.as_bytes(), word.clone());
                self.filter[bit / 64] >> (bit % 64) & 1 != 0
                    && self.holds(&text[word.clone()])
                    && visit(word)
            })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_what_splitting_the_text_into_words_would() {
        let long = "n".repeat(70);
        let pieces = [
            "a",
            "len",
            "a_long_name",
            "é",
            "$",
            &long,
            " ",
            " ",
            "->",
            "\n",
        ];
        let mut random = fastrand::Rng::with_seed(3);
        let mut found_in_all = 0;
        for _ in 0..500 {
            let text: String = (0..random.usize(..60))
                .map(|_| random.choice(pieces).unwrap())
                .collect();
            let words: Vec<_> = text
                .split(|it| !Alphabet::Code.holds(it))
                .filter(|it| !it.is_empty())
                .collect();
            let set: NameSet = words.iter().copied().filter(|_| random.bool()).collect();
            let mut found = Vec::new();
            set.any_in(&text, &mut |word| {
                found.push(&text[word]);
                false
            });
            assert_eq!(
                found,
                Vec::from_iter(words.into_iter().filter(|word| set.holds(word))),
                "{text}"
            );
            found_in_all += found.len();
        }
        assert!(found_in_all > 1000);
    }
}
