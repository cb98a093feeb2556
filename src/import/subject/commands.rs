//! Reads what was searched for from the grep commands that were pasted along with their rows.

use crate::model::{Alphabet, Pattern, SkippedLine};

/// The options whose value is the next word.
const WITH_VALUES: [&str; 10] = [
    "-A",
    "-B",
    "-C",
    "-m",
    "-t",
    "-g",
    "--include",
    "--exclude",
    "--type",
    "--glob",
];

fn name_in_command(line: &str) -> Option<&str> {
    let mut words = line
        .split_ascii_whitespace()
        .skip_while(|it| !matches!(*it, "grep" | "egrep" | "rg"))
        .skip(1);
    let mut is_value = false;
    let mut is_option = |word: &&str| {
        std::mem::replace(&mut is_value, WITH_VALUES.contains(word)) || word.starts_with('-')
    };
    let pattern = words
        .find(|word| !is_option(word))?
        .trim_matches(['\'', '"']);
    Some(pattern).filter(|it| !it.is_empty() && Alphabet::Words.holds_all(it))
}

/// The names of several searches. Rows alone would suggest what those have in common, such as `memc`.
pub fn names_of_several(skipped: &[SkippedLine]) -> Vec<Pattern> {
    const LINES_TRIED: usize = 1000;
    let mut patterns = Vec::new();
    for name in skipped
        .iter()
        .take(LINES_TRIED)
        .filter_map(|line| name_in_command(&line.text))
    {
        let pattern = Pattern::Name(name.to_owned());
        if !patterns.contains(&pattern) {
            patterns.push(pattern);
        }
    }
    if patterns.len() > 1 {
        patterns
    } else {
        Vec::new()
    }
}
