//! The two files that git's conflict markers stand between.

#[derive(Clone, Copy, PartialEq, Eq)]
enum Part {
    Both,
    Ours,
    /// What `diff3` style shows of the common ancestor.
    Base,
    Theirs,
}

pub const OPENING: &[u8] = b"<<<<<<<";

/// `None` if the text has no conflict. JSON has no line that starts like a marker.
pub fn sides(text: &[u8]) -> Option<[Vec<u8>; 2]> {
    if !text.starts_with(OPENING) {
        memchr::memmem::find(text, b"\n<<<<<<<")?;
    }
    let mut sides = [Vec::new(), Vec::new()];
    let mut part = Part::Both;
    for line in text.split_inclusive(|&byte| byte == b'\n') {
        match line.get(..OPENING.len()) {
            Some(OPENING) => part = Part::Ours,
            Some(b"|||||||") => part = Part::Base,
            Some(b"=======") => part = Part::Theirs,
            Some(b">>>>>>>") => part = Part::Both,
            _ => {
                for (side, own) in sides.iter_mut().zip([Part::Ours, Part::Theirs]) {
                    if part == Part::Both || part == own {
                        side.extend(line);
                    }
                }
            }
        }
    }
    Some(sides)
}
