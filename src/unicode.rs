//! Turns UTF-8 and UTF-16 into text, with one replacement character for each invalid sequence.
//!
//! A library of all encodings would add their tables, 130 kB, to the engine's download.

use std::borrow::Cow;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Utf8,
    Utf16Le,
    Utf16Be,
}

impl Encoding {
    /// The encoding that a byte-order mark names, or else UTF-8, and what follows the mark.
    pub fn of(bytes: &[u8]) -> (Self, &[u8]) {
        match bytes {
            [0xff, 0xfe, rest @ ..] => (Self::Utf16Le, rest),
            [0xfe, 0xff, rest @ ..] => (Self::Utf16Be, rest),
            [0xef, 0xbb, 0xbf, rest @ ..] | rest => (Self::Utf8, rest),
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Utf8 => "UTF-8",
            Self::Utf16Le => "UTF-16LE",
            Self::Utf16Be => "UTF-16BE",
        }
    }

    /// The text, and whether anything was replaced.
    pub fn decode(self, bytes: &[u8]) -> (Cow<'_, str>, bool) {
        if self == Self::Utf8 {
            return match simdutf8::basic::from_utf8(bytes) {
                Ok(text) => (text.into(), false),
                Err(_) => (String::from_utf8_lossy(bytes), true),
            };
        }
        let (units, odd_byte) = bytes.as_chunks();
        let (mut text, mut is_lossy) = (String::with_capacity(units.len()), false);
        let characters = char::decode_utf16(units.iter().map(|&unit| self.unit(unit)));
        for character in (characters.map(Result::ok)).chain(odd_byte.iter().map(|_| None)) {
            is_lossy |= character.is_none();
            text.push(character.unwrap_or(char::REPLACEMENT_CHARACTER));
        }
        (text.into(), is_lossy)
    }

    /// How many bytes at the end of a part must wait for the next, which may finish their character.
    pub fn unfinished(self, part: &[u8]) -> usize {
        if self == Self::Utf8 {
            let lead = part.iter().rev().take(3).position(|&byte| byte >= 0xc0);
            return lead.map_or(0, |after| after + 1);
        }
        let (units, odd_byte) = part.as_chunks();
        let is_lead = |&unit| (0xd800..0xdc00).contains(&self.unit(unit));
        odd_byte.len() + 2 * usize::from(units.last().is_some_and(is_lead))
    }

    fn unit(self, bytes: [u8; 2]) -> u16 {
        match self {
            Self::Utf16Be => u16::from_be_bytes(bytes),
            _ => u16::from_le_bytes(bytes),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Encoding;

    #[test]
    fn a_mark_names_the_encoding_and_faults_are_replaced() {
        let cases: [(&[u8], _, _); 6] = [
            (b"\xef\xbb\xbfa\xc3\xa9", "aé", false),
            (b"a\xe2\x82b\xff", "a\u{fffd}b\u{fffd}", true),
            (b"\xff\xfea\0\x3d\xd8\x00\xde", "a😀", false),
            (b"\xfe\xff\0a\xd8\x3d\xde\x00", "a😀", false),
            (b"\xff\xfe\x3d\xd8a\0", "\u{fffd}a", true),
            (b"\xff\xfea\0b", "a\u{fffd}", true),
        ];
        for (bytes, text, is_lossy) in cases {
            let (encoding, rest) = Encoding::of(bytes);
            assert_eq!(encoding.decode(rest), (text.into(), is_lossy));
        }
    }

    #[test]
    fn two_parts_read_as_the_whole_does() {
        const BYTES: &[u8] = b"a\0\x80\x9f\xa9\xc3\xd8\xde\xe2\xed\xf0\xff";
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..5000 {
            let whole = Vec::from_iter((0..10).map(|_| BYTES[random.usize(..BYTES.len())]));
            let end = random.usize(..=whole.len());
            for encoding in [Encoding::Utf8, Encoding::Utf16Le, Encoding::Utf16Be] {
                let (first, second) = whole.split_at(end - encoding.unfinished(&whole[..end]));
                let parts = encoding.decode(first).0 + encoding.decode(second).0;
                assert_eq!(parts, encoding.decode(&whole).0, "{whole:x?} at {end}");
            }
        }
    }
}
