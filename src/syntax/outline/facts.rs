//! What a file states: its `#include`s, its `#define`s and its declarations.
//!
//! Like an outline, facts hold no text, and their methods take the text that they were made from.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::name_index::name_at;
use crate::syntax::Tag;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Storage {
    Unstated,
    Static,
    Extern,
}

/// The ranges are bytes of the file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Declaration {
    pub name: Range<usize>,
    pub tag: Tag,
    pub storage: Storage,
    /// A whole function or record, the call of a macro that declares the name, or else the name's own
    /// declarator: the `*b[2]` of `int a, *b[2];`.
    pub extent: Range<usize>,
    /// What all declarators share, as it is written: the `static int` of `static int a, *b[2];`.
    pub written_type: Option<Range<usize>>,
    /// The name of the record that has this member, or of the function that has this local.
    pub owner: Option<Range<usize>>,
    /// Where a local, an argument or a label can be named. Anything else has no such limit.
    pub in_view: Option<Range<usize>>,
}

/// A declaration as distances from the start of its name. Most take one byte each when serialised.
#[derive(Serialize, Deserialize)]
struct Packed {
    after_previous: u32,
    tag: Tag,
    storage: Storage,
    extent: Distances,
    written_type: Distances,
    owner: i32,
    in_view: Distances,
}

/// A range's start, from the name, and its length. A length of 0 means that there is none.
#[derive(Default, Serialize, Deserialize)]
struct Distances(i32, u32);

impl Distances {
    fn between(name: usize, span: Option<&Range<usize>>) -> Self {
        span.map_or_else(Self::default, |span| {
            Self(span.start.wrapping_sub(name) as i32, span.len() as u32)
        })
    }

    fn range_from(&self, name: usize) -> Option<Range<usize>> {
        let start = name.wrapping_add_signed(self.0 as isize);
        (self.1 > 0).then(|| start..start + self.1 as usize)
    }
}

/// Takes declarations in order of their names.
#[derive(Default)]
pub struct DeclarationWriter {
    bytes: Vec<u8>,
    previous: usize,
    count: usize,
    waypoints: Vec<Waypoint>,
}

/// Where unpacking can start, so that one declaration is found without reading all before it.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Waypoint {
    /// The start of the previous declaration's name.
    previous: u32,
    /// An offset in the packed bytes.
    packed: u32,
}

const BETWEEN_WAYPOINTS: usize = 8;

impl DeclarationWriter {
    pub fn push(&mut self, declaration: &Declaration) {
        const MOST_BYTES: usize = 48;
        let name = declaration.name.start;
        self.count += 1;
        if self.count.is_multiple_of(BETWEEN_WAYPOINTS) {
            self.waypoints.push(Waypoint {
                previous: self.previous as u32,
                packed: self.bytes.len() as u32,
            });
        }
        let packed = Packed {
            after_previous: (name - self.previous) as u32,
            tag: declaration.tag,
            storage: declaration.storage,
            extent: Distances::between(name, Some(&declaration.extent)),
            written_type: Distances::between(name, declaration.written_type.as_ref()),
            owner: declaration
                .owner
                .as_ref()
                .map_or(0, |owner| owner.start.wrapping_sub(name) as i32),
            in_view: Distances::between(name, declaration.in_view.as_ref()),
        };
        let mut buffer = [0; MOST_BYTES];
        let bytes =
            postcard::to_slice(&packed, &mut buffer).expect("eight numbers and two bytes fit");
        self.bytes.extend_from_slice(bytes);
        self.previous = name;
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Facts {
    /// What each `#include` names, without its quotes.
    includes: Box<[Range<u32>]>,
    /// Each `#define`, from its name to the end of its body.
    defines: Box<[Range<u32>]>,
    /// One [`Packed`] after another. Unpacked, they would be as large as the outline.
    declarations: Box<[u8]>,
    waypoints: Box<[Waypoint]>,
}

fn widen(span: &Range<u32>) -> Range<usize> {
    span.start as usize..span.end as usize
}

impl Facts {
    pub(super) fn new(
        includes: Vec<Range<u32>>,
        defines: Vec<Range<u32>>,
        declarations: DeclarationWriter,
    ) -> Self {
        Self {
            includes: includes.into(),
            defines: defines.into(),
            declarations: declarations.bytes.into(),
            waypoints: declarations.waypoints.into(),
        }
    }

    /// The `a/b.h` of each `#include <a/b.h>`, in order.
    pub fn includes<'a>(&self, text: &'a str) -> impl Iterator<Item = &'a str> {
        self.includes.iter().map(|span| &text[widen(span)])
    }

    /// The name of the `#define` whose parameters or body hold `offset`.
    pub fn define_around(&self, text: &str, offset: usize) -> Option<Range<usize>> {
        let name = name_at(text, self.define_at(offset)?.start);
        (name.end <= offset).then_some(name)
    }

    /// The `#define` that holds `offset`, from its name to the end of its body.
    #[inline]
    pub fn define_at(&self, offset: usize) -> Option<Range<usize>> {
        let next = self
            .defines
            .partition_point(|define| define.end as usize <= offset);
        self.defines
            .get(next)
            .map(widen)
            .filter(|define| define.start <= offset)
    }

    /// The declaration whose name starts at `offset`.
    pub fn declaration_at(&self, text: &str, offset: usize) -> Option<Declaration> {
        let passed = self
            .waypoints
            .partition_point(|waypoint| (waypoint.previous as usize) < offset);
        let from = passed
            .checked_sub(1)
            .map_or_else(Waypoint::default, |last| self.waypoints[last]);
        let (start, packed) = self.packed(from).find(|(start, _)| *start >= offset)?;
        (start == offset).then(|| packed.unpack(text, start))
    }

    /// All that is declared outside directives, in order, but for the parameters of prototypes.
    pub fn declarations<'a>(&'a self, text: &'a str) -> impl Iterator<Item = Declaration> + 'a {
        self.packed(Waypoint::default())
            .map(|(start, packed)| packed.unpack(text, start))
    }

    /// Each declaration, with the start of its name.
    fn packed(&self, from: Waypoint) -> impl Iterator<Item = (usize, Packed)> {
        let mut rest = self
            .declarations
            .get(from.packed as usize..)
            .unwrap_or_default();
        let mut start = from.previous as usize;
        std::iter::from_fn(move || {
            let (packed, after) = postcard::take_from_bytes::<Packed>(rest).ok()?;
            rest = after;
            start += packed.after_previous as usize;
            Some((start, packed))
        })
    }

    pub fn heap_bytes(&self) -> usize {
        size_of_val(&*self.includes)
            + size_of_val(&*self.defines)
            + size_of_val(&*self.waypoints)
            + self.declarations.len()
    }
}

impl Packed {
    fn unpack(&self, text: &str, start: usize) -> Declaration {
        let name = name_at(text, start);
        Declaration {
            tag: self.tag,
            storage: self.storage,
            extent: self.extent.range_from(start).unwrap_or(name.clone()),
            written_type: self.written_type.range_from(start),
            owner: (self.owner != 0)
                .then(|| name_at(text, start.wrapping_add_signed(self.owner as isize))),
            in_view: self.in_view.range_from(start),
            name,
        }
    }
}
