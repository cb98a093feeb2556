//! Source files whose lines and functions keep their identity through edits.
//!
//! Functions are found by the kernel's layout, and not by the analyser that is being tested.

use fastrand::Rng;

#[derive(Clone)]
pub struct Line {
    pub id: u32,
    pub text: String,
}

/// A function, or all that lies between two.
#[derive(Clone)]
pub struct Block {
    pub id: u32,
    pub lines: Vec<Line>,
    pub is_function: bool,
    /// Its code is not what it was, or it is new.
    pub is_changed: bool,
    /// A function that is copied and then moved or deleted looks just like one that moved.
    is_pinned: bool,
}

#[derive(Clone)]
pub struct Project {
    pub files: Vec<(String, Vec<Block>)>,
    /// What each file started as.
    first_texts: Vec<String>,
    last_id: u32,
}

/// A file, and a block of it.
type Place = (usize, usize);

impl Project {
    pub fn new(files: &[(String, String)]) -> Self {
        let mut project = Self {
            files: Vec::new(),
            first_texts: files.iter().map(|(_, text)| text.clone()).collect(),
            last_id: 0,
        };
        for (path, text) in files {
            let blocks = project.blocks_of(&Vec::from_iter(text.lines()));
            project.files.push((path.clone(), blocks));
        }
        project
    }

    fn blocks_of(&mut self, lines: &[&str]) -> Vec<Block> {
        let (mut blocks, mut done) = (Vec::new(), 0);
        for brace in (1..lines.len()).filter(|&at| lines[at] == "{" && lines[at - 1].ends_with(')'))
        {
            let is_head = |line: &&&str| {
                !line.is_empty() && !line.starts_with('#') && !line.ends_with(['/', ';', '}', '\\'])
            };
            let start = brace - lines[..brace].iter().rev().take_while(is_head).count();
            let end = (brace..lines.len()).find(|&at| lines[at].starts_with('}'));
            let Some(end) = end.filter(|&end| start >= done && lines[end] == "}") else {
                continue;
            };
            // Moving half of an `#if` would make other code of what is left.
            let count = |word| {
                lines[start..end]
                    .iter()
                    .filter(|line| line.starts_with(word))
                    .count()
            };
            if count("#if") == count("#endif") && (count("#if") > 0 || count("#el") == 0) {
                blocks.push(self.block(&lines[done..start], false));
                blocks.push(self.block(&lines[start..=end], true));
                done = end + 1;
            }
        }
        blocks.push(self.block(&lines[done..], false));
        blocks
    }

    fn id(&mut self) -> u32 {
        self.last_id += 1;
        self.last_id
    }

    fn line(&mut self, text: impl Into<String>) -> Line {
        Line {
            id: self.id(),
            text: text.into(),
        }
    }

    fn block(&mut self, lines: &[impl AsRef<str>], is_function: bool) -> Block {
        Block {
            id: self.id(),
            lines: lines.iter().map(|text| self.line(text.as_ref())).collect(),
            is_function,
            is_changed: false,
            is_pinned: false,
        }
    }

    pub fn texts(&self) -> Vec<(String, String)> {
        let text = |blocks: &[Block]| {
            let lines = blocks.iter().flat_map(|block| &block.lines);
            lines.flat_map(|line| [&line.text, "\n"]).collect()
        };
        self.files
            .iter()
            .map(|(path, blocks)| (path.clone(), text(blocks)))
            .collect()
    }

    fn functions(&self) -> impl Iterator<Item = (Place, &Block)> {
        let files = self.files.iter().enumerate();
        let blocks = files.flat_map(|(file, (_, blocks))| {
            blocks
                .iter()
                .enumerate()
                .map(move |(at, it)| ((file, at), it))
        });
        blocks.filter(|(_, block)| block.is_function)
    }

    /// Puts a block right after a function, where no comment or statement can be open.
    fn put(&mut self, block: Block, random: &mut Rng, is_allowed: impl Fn(usize) -> bool) {
        let places = self
            .functions()
            .map(|(place, _)| place)
            .filter(|place| is_allowed(place.0));
        match random.choice(places.collect::<Vec<_>>()) {
            Some((file, at)) => self.files[file].1.insert(at + 1, block),
            None => {
                let path = format!("added{}.c", self.id());
                self.files.push((path, vec![block]));
            }
        }
    }

    /// A file that had the same function is no other file to go to: its text would say that its own
    /// function had moved within it, and nothing could tell the difference.
    fn put_near_or_far(&mut self, block: Block, file: usize, stays: bool, random: &mut Rng) {
        let head = block.lines[0].text.trim_start();
        let had_it = Vec::from_iter(self.first_texts.iter().map(|text| text.contains(head)));
        self.put(block, random, |other| {
            (other == file) == stays && (stays || had_it.get(other) != Some(&true))
        });
    }

    /// Adds or removes lines without code, above and inside functions, in most files.
    pub fn shift(&mut self, random: &mut Rng) {
        for file in 0..self.files.len() {
            for _ in 0..random.usize(..5) {
                let blocks = &self.files[file].1;
                let at = random.usize(..blocks.len());
                let places = if blocks[at].is_function {
                    statements(&blocks[at])
                } else {
                    Vec::new()
                };
                let line = random.choice(places).unwrap_or(0);
                let lines = &mut self.files[file].1[at].lines;
                if let Some(blank) = (1..lines.len())
                    .find(|&it| lines[it].text.is_empty() && lines[it - 1].text.ends_with(';'))
                    .filter(|_| random.u8(..4) == 0)
                {
                    lines.remove(blank);
                    continue;
                }
                for _ in 0..random.usize(1..12) {
                    let comment = self.line("/* More words. */");
                    self.files[file].1[at].lines.insert(line, comment);
                }
            }
        }
    }

    /// Makes one edit, to a function that has `symbol` in it.
    pub fn edit(&mut self, symbol: &str, random: &mut Rng) {
        let has_symbol =
            |block: &Block| block.lines.iter().any(|line| has_word(&line.text, symbol));
        let places = self
            .functions()
            .filter(|(_, it)| !it.is_pinned && has_symbol(it));
        let Some((file, at)) = random.choice(places.map(|(place, _)| place).collect::<Vec<_>>())
        else {
            return;
        };
        let original = self.files[file].1[at].clone();
        match random.u8(..11) {
            0 => _ = self.take(file, at),
            1 => self.add_function(&original, symbol, random, |_| true),
            // Another function with one of its lines takes its part, somewhere in the file.
            2 => {
                self.take(file, at);
                self.add_function(&original, symbol, random, |other| other == file);
            }
            3 => self.copy((file, at), symbol, random),
            4 | 5 => {
                let (moved, stays) = (self.take(file, at), random.bool());
                self.put_near_or_far(moved, file, stays, random);
            }
            6 => self.files[file].0 = format!("moved/file{}.c", self.id()),
            7 => {
                let rest = self.files[file].1.split_off(at + 1);
                let (path, empty) = (format!("split{}.c", self.id()), self.block(&[""], false));
                self.files.push((path, [vec![empty], rest].concat()));
            }
            8 => {
                for line in &mut self.files[file].1[at].lines {
                    let code = line.text.trim_start_matches('\t');
                    line.text = " ".repeat(4 * (line.text.len() - code.len())) + code;
                }
            }
            _ => self.change_statement((file, at), random),
        }
    }

    fn take(&mut self, file: usize, at: usize) -> Block {
        let empty = self.block(&[""], false);
        let taken = std::mem::replace(&mut self.files[file].1[at], empty);
        Block {
            is_pinned: true,
            ..taken
        }
    }

    fn add_function(
        &mut self,
        model: &Block,
        symbol: &str,
        random: &mut Rng,
        is_allowed: impl Fn(usize) -> bool,
    ) {
        let lines = statements(model)
            .into_iter()
            .map(|at| model.lines[at].text.clone());
        let with_symbol: Vec<_> = lines.filter(|text| has_word(text, symbol)).collect();
        let mut lines = vec![
            format!("static void added{}(void)", self.id()),
            "{".to_owned(),
        ];
        lines.extend((0..random.usize(..12)).map(|step| format!("\tstep{step}();")));
        lines.extend(
            random
                .choice(with_symbol)
                .into_iter()
                .chain(["}".to_owned()]),
        );
        let added = self.block(&lines, true);
        self.put(
            Block {
                is_changed: true,
                is_pinned: true,
                ..added
            },
            random,
            is_allowed,
        );
    }

    /// A copy in the same file needs another name. One in another file is word for word.
    fn copy(&mut self, (file, at): Place, symbol: &str, random: &mut Rng) {
        self.files[file].1[at].is_pinned = true;
        let mut lines = Vec::from_iter(
            self.files[file].1[at]
                .lines
                .iter()
                .map(|it| it.text.clone()),
        );
        let stays = random.bool();
        if let Some(head) = lines
            .iter_mut()
            .find(|line| line.contains('('))
            .filter(|_| stays)
        {
            *head = head.replacen('(', "_copy(", 1);
        }
        let copy = self.block(&lines, true);
        let copy = Block {
            is_changed: true,
            is_pinned: true,
            ..copy
        };
        self.put_near_or_far(copy, file, stays, random);
        // The original may then be edited, so that only the copy is as it was seen.
        let original = self
            .functions()
            .find(|(place, it)| place.0 == file && it.is_pinned && !it.is_changed);
        if let Some((place, _)) = original.filter(|_| random.u8(..3) == 0) {
            let unedited = self.files[file].1[place.1].clone();
            self.change_statement(place, random);
            // An original that lists nothing any more leaves a copy that is, to any search, a move.
            let edited = &mut self.files[file].1[place.1];
            if !edited.lines.iter().any(|it| has_word(&it.text, symbol)) {
                *edited = unedited;
            }
        }
    }

    /// Inserts, deletes, duplicates or edits one statement, which may be a hit or a neighbour.
    fn change_statement(&mut self, (file, at): Place, random: &mut Rng) {
        let Some(line) = random.choice(statements(&self.files[file].1[at])) else {
            return;
        };
        let text = self.files[file].1[at].lines[line].text.clone();
        let (inserted, duplicate) = (self.line("\tinserted();"), self.line(text));
        let block = &mut self.files[file].1[at];
        block.is_changed = true;
        block.is_pinned = true;
        match random.u8(..4) {
            0 => block.lines.insert(line, inserted),
            1 => _ = block.lines.remove(line),
            2 => block.lines.insert(line, duplicate),
            _ => block.lines[line].text.push_str(" appended();"),
        }
    }
}

pub fn has_word(text: &str, word: &str) -> bool {
    text.split(|it: char| it != '_' && !it.is_alphanumeric())
        .any(|it| it == word)
}

/// The lines that are one whole statement, outside comments and macros.
fn statements(function: &Block) -> Vec<usize> {
    let mut in_comment = false;
    let is_statement = |&at: &usize| {
        let text = &function.lines[at].text;
        let was_in_comment = in_comment;
        in_comment = match (text.rfind("/*"), text.rfind("*/")) {
            (None, None) => in_comment,
            (open, close) => open > close,
        };
        let balances =
            |[open, close]: [char; 2]| text.matches(open).count() == text.matches(close).count();
        !was_in_comment
            && text.starts_with(['\t', ' '])
            && text.ends_with(';')
            && !["/*", "//", "{", "}"].iter().any(|it| text.contains(it))
            && balances(['(', ')'])
            && !function.lines[at - 1].text.ends_with('\\')
    };
    (1..function.lines.len()).filter(is_statement).collect()
}
