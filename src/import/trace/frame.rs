//! Reads one frame of a stack.

use crate::import::scan::{has_extension, is_digits, number};

#[derive(Clone, Copy, Default)]
pub struct Frame<'a> {
    pub function: Option<&'a str>,
    pub path: Option<&'a str>,
    pub line: Option<u32>,
    pub column: Option<u32>,
    /// `unsure` or `inline`.
    pub tag: Option<&'static str>,
    pub origin: Origin,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Origin {
    #[default]
    Stack,
    /// It is numbered 0, and so starts a stack.
    Top,
    /// It is where a register pointed, as in `RIP: 0010:prime+0x5d/0x4a0`.
    Register,
}

const REGISTERS: [&str; 13] = [
    "RIP:",
    "EIP:",
    "EIP is at",
    "IP:",
    "pc :",
    "lr :",
    "PC is at",
    "LR is at",
    "NIP",
    "LR",
    "epc :",
    "ra :",
    "RIP",
];

pub fn read(text: &str) -> Option<Frame<'_>> {
    numbered(text)
        .or_else(|| of_valgrind(text))
        .or_else(|| of_kernel(text))
}

fn is_hex(word: &str) -> bool {
    let digits = word.strip_prefix("0x").unwrap_or(word);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_hexdigit())
}

impl<'a> Frame<'a> {
    /// Takes `a.c:9` or `a.c:9:6`, and says whether `word` is so.
    fn take_place(&mut self, word: &'a str) -> bool {
        let split = |text: &'a str| {
            text.rsplit_once(':')
                .and_then(|(before, digits)| Some((before, digits.parse::<u32>().ok()?)))
        };
        let Some((before, last)) = split(word) else {
            return false;
        };
        let (path, line, column) = split(before).map_or((before, last, None), |(path, line)| {
            (path, line, Some(last))
        });
        let is_path = has_extension(path) || path.contains(['/', '\\']);
        if is_path {
            (self.path, self.line, self.column) = (
                Some(path),
                Some(line).filter(|&it| it > 0),
                column.filter(|&it| it > 0),
            );
        }
        is_path
    }

    /// Takes a function's name off the start of `text`, which may go on with its arguments.
    fn take_function(&mut self, text: &'a str) {
        const ANONYMOUS: &str = "(anonymous namespace)::";
        let text = text
            .rsplit_once(ANONYMOUS)
            .filter(|(before, _)| !before.contains('('))
            .map_or(text, |(_, name)| name);
        let mut depth = 0;
        let (mut start, mut end) = (0, text.len());
        for (at, letter) in text.char_indices() {
            match letter {
                _ if text[start..at].ends_with("operator")
                    && letter != '_'
                    && !letter.is_alphanumeric() =>
                {
                    let rest = &text[at + letter.len_utf8()..];
                    end = text.len() - rest.len() + rest.find('(').unwrap_or(rest.len());
                    break;
                }
                '<' => depth += 1,
                '>' => depth -= 1,
                '(' if depth <= 0 => {
                    end = at;
                    break;
                }
                // What came before is the type that it returns.
                ' ' if depth <= 0 && !text[at + 1..].starts_with('(') => start = at + 1,
                _ => {}
            }
        }
        let name = without_clone_suffix(text[start..end].trim_ascii());
        self.function = Some(name).filter(|name| {
            name.starts_with(|first: char| first.is_alphabetic() || "_~".contains(first))
        });
    }
}

/// `drain` of `drain.isra.0`, which the compiler made of it.
fn without_clone_suffix(name: &str) -> &str {
    const SUFFIXES: [&str; 8] = [
        ".isra",
        ".part",
        ".constprop",
        ".cold",
        ".llvm",
        ".lto_priv",
        ".cfi",
        ".localalias",
    ];
    let ends = SUFFIXES.iter().filter_map(|suffix| name.find(suffix));
    &name[..ends.min().unwrap_or(name.len())]
}

/// gdb's `#1  0x55 in f (n=0) at a.c:9`, a sanitizer's `#1 0x55 in f a.c:9:6`
/// or lldb's ``frame #1: 0x55 a`f at a.c:9``.
fn numbered(text: &str) -> Option<Frame<'_>> {
    let of_lldb = text.trim_start_matches("* ").strip_prefix("frame ");
    let (index, rest) = of_lldb.unwrap_or(text).strip_prefix('#')?.split_once(' ')?;
    let index = Some(if of_lldb.is_some() {
        index.trim_end_matches(':')
    } else {
        index
    })
    .filter(|it| is_digits(it))?;
    let mut frame = Frame {
        origin: if index == "0" {
            Origin::Top
        } else {
            Origin::Stack
        },
        ..Frame::default()
    };
    let mut rest = rest.trim_ascii();
    let (first, after) = rest.split_once(' ').unwrap_or((rest, ""));
    let has_address = first.starts_with("0x") && is_hex(first);
    if has_address {
        rest = after.trim_ascii_start().trim_start_matches("in ");
    }
    if of_lldb.is_some() {
        rest = rest
            .split_once('`')
            .map_or(rest, |(_, it)| it.split(" + ").next().unwrap_or(it));
    }
    let mut has_module = false;
    while let Some((before, last)) = rest.strip_suffix(')').and_then(|it| it.rsplit_once('('))
        && (last.starts_with("BuildId: ") || (last.contains("+0x") && !last.contains('=')))
    {
        (rest, has_module) = (before.trim_ascii_end(), true);
    }
    rest = rest.trim_end_matches(" <null>").trim_end_matches(" [opt]");
    let mut splits = [
        rest.rsplit_once(" at "),
        rest.split_once(" /")
            .map(|(it, _)| (it, &rest[it.len() + 1..])),
        rest.rsplit_once(' '),
    ]
    .into_iter()
    .flatten();
    if let Some((call, _)) = splits.find(|(_, place)| frame.take_place(place)) {
        rest = call;
    } else if let Some((call, path)) = rest
        .rsplit_once(' ')
        .filter(|(_, it)| it.contains('/') && !it.ends_with(')'))
    {
        // A sanitizer may know the file and not the line. gdb's `from` names a library.
        frame.path = Some(path).filter(|_| !call.ends_with(" from"));
        rest = call;
    }
    let has_arguments = rest.split_once(" (").is_some_and(|(name, after)| {
        !name.contains(' ')
            && (after.starts_with(')')
                || after.split(' ').next().is_some_and(|it| it.contains('=')))
    });
    frame.take_function(rest);
    if rest.starts_with('<') {
        frame.function = None;
    }
    (has_address
        || has_module
        || has_arguments
        || frame.line.is_some()
        || rest == "<signal handler called>")
        .then_some(frame)
}

/// `at 0x4C2: f (a.c:9)` or `by 0x4C2: f (in /lib/a.so)`, after `==1==`.
fn of_valgrind(text: &str) -> Option<Frame<'_>> {
    let (_, rest) = number(text.strip_prefix("==")?)?;
    let (lead, rest) = rest
        .strip_prefix("==")?
        .trim_ascii_start()
        .split_once(" 0x")?;
    let (_, rest) = rest
        .split_once(": ")
        .filter(|(address, _)| matches!(lead, "at" | "by") && is_hex(address))?;
    let mut frame = Frame {
        origin: if lead == "at" {
            Origin::Top
        } else {
            Origin::Stack
        },
        ..Frame::default()
    };
    let (call, place) = rest.rsplit_once(" (").unwrap_or((rest, ""));
    frame.take_place(place.trim_end_matches(')'));
    frame.take_function(call);
    Some(frame)
}

/// `f+0x5d/0x4a0 [module]`, with a place after it or, if it is inlined, with no offset.
fn of_kernel(text: &str) -> Option<Frame<'_>> {
    let mut frame = Frame::default();
    let after_register = REGISTERS
        .iter()
        .find_map(|it| text.strip_prefix(it)?.strip_prefix(' '));
    if after_register.is_some() {
        frame.origin = Origin::Register;
    }
    let rest = after_register.unwrap_or(text);
    let rest = ["<IRQ> ", "<EOI> ", "<NMI> "]
        .iter()
        .fold(rest, |rest, it| rest.trim_start_matches(it))
        .trim_ascii_start();
    // A segment stands before the name, as in `0010:prime`.
    let rest = rest
        .split_once(':')
        .filter(|(it, _)| it.len() == 4 && is_hex(it))
        .map_or(rest, |(_, rest)| rest);
    let is_address =
        |word: &&str| word.starts_with('[') && is_hex(word.trim_matches(['[', ']', '<', '>']));
    let mut words = rest
        .split_ascii_whitespace()
        .skip_while(is_address)
        .peekable();
    if words.next_if_eq(&"?").is_some() {
        frame.tag = Some("unsure");
    }
    let symbol = words.next()?.trim_matches(['(', ')']);
    let (name, offset) = symbol
        .split_once('+')
        .map_or((symbol, None), |(name, offset)| (name, Some(offset)));
    let is_offset = |offset: &str| {
        offset
            .split_once('/')
            .is_some_and(|(at, size)| at.starts_with("0x") && is_hex(at) && is_hex(size))
    };
    if !name
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || b"_.$".contains(&byte))
        || offset.is_some_and(|it| !is_offset(it))
    {
        return None;
    }
    frame.take_function(name.trim_start_matches('.'));
    frame.function?;
    let mut is_symbolised = false;
    for (index, word) in words.enumerate() {
        match word {
            "[inline]" => frame.tag = frame.tag.or(Some("inline")),
            "(unreliable)" => frame.tag = Some("unsure"),
            // 32-bit Arm names the caller too, which the next line has as its own frame.
            "from" if index == 0 => return rest.contains("+0x").then_some(frame),
            // The last of several places is in the function itself, and the others in what it inlined.
            _ if frame.take_place(word.trim_matches(['(', ')'])) => {
                is_symbolised |= index == 0 && word.starts_with('(')
            }
            _ if is_symbolised
                || word.starts_with(['[', '('])
                || word.ends_with([']', ')'])
                || word.ends_with(":?")
                || word.ends_with(":-1") => {}
            _ => return None,
        }
    }
    let has_place =
        frame.line.is_some() && (is_symbolised || frame.tag.is_some() || after_register.is_some());
    (offset.is_some() || has_place).then_some(frame)
}

/// Whether `text` is like `#0  drain (`, whose arguments gdb puts on the next line.
pub fn is_cut_off(text: &str) -> bool {
    let mut words = text.split_ascii_whitespace();
    let is_numbered = words
        .next()
        .and_then(|it| it.strip_prefix('#'))
        .is_some_and(is_digits);
    is_numbered && words.nth(1) == Some("(") && words.next().is_none()
}
