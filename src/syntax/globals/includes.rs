//! The one include graph: which file an `#include` means, and which headers a file reaches.

use foldhash::{HashMap, HashSet};
use xxhash_rust::xxh3::xxh3_64;

use super::survey::Survey;
use super::visibility::{is_public, nearness};

/// How many private headers of one file are followed.
const MOST_FOLLOWED: usize = 500;

/// Files are numbered by their position among the surveys that it was made from.
#[derive(Debug)]
pub struct IncludeGraph {
    /// The files that have each name, by its hash.
    namesakes: HashMap<u64, Vec<u32>>,
}

fn hash_of_file_name(path: &str) -> u64 {
    xxh3_64(path.rsplit('/').next().unwrap_or(path).as_bytes())
}

impl IncludeGraph {
    pub fn new(files: &[Survey]) -> Self {
        let mut namesakes = HashMap::<_, Vec<_>>::default();
        for (file, survey) in (0..)
            .zip(files)
            .filter(|(_, survey)| !survey.path().is_empty())
        {
            namesakes
                .entry(hash_of_file_name(survey.path()))
                .or_default()
                .push(file);
        }
        Self { namesakes }
    }

    /// The nearest file whose path ends with what the file at `from` includes, less any leading `../`.
    pub fn resolve(&self, files: &[Survey], from: &str, included: &str) -> Option<u32> {
        let ending = included.trim_start_matches(['.', '/']);
        let path = |file: u32| files[file as usize].path();
        let namesakes = self
            .namesakes
            .get(&hash_of_file_name(ending))?
            .iter()
            .copied();
        namesakes
            .filter(|&file| path(file).ends_with(ending))
            .max_by_key(|&file| (nearness(from, path(file)), path(file)))
    }

    /// The headers outside `include` folders that a file includes, directly or through others.
    pub fn private_headers(&self, files: &[Survey], user: u32) -> HashSet<u32> {
        let mut found = HashSet::default();
        let mut pending = vec![user];
        while let Some(file) = pending.pop().filter(|_| found.len() < MOST_FOLLOWED) {
            let survey = &files[file as usize];
            for included in survey.includes() {
                if let Some(header) = self.resolve(files, survey.path(), included)
                    && !is_public(files[header as usize].path())
                    && found.insert(header)
                {
                    pending.push(header);
                }
            }
        }
        found
    }
}
