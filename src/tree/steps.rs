//! Serialises numbers as the step from each to the next, which is short where they mostly rise.

use serde::{Deserialize, Deserializer, Serializer};

pub fn serialize<S: Serializer>(numbers: &[u32], serializer: S) -> Result<S::Ok, S::Error> {
    let mut last = 0;
    let step = |&number: &u32| number.wrapping_sub(std::mem::replace(&mut last, number));
    serializer.collect_seq(numbers.iter().map(step))
}

pub fn deserialize<'a, D: Deserializer<'a>>(deserializer: D) -> Result<Vec<u32>, D::Error> {
    let mut numbers = Vec::<u32>::deserialize(deserializer)?;
    for at in 1..numbers.len() {
        numbers[at] = numbers[at].wrapping_add(numbers[at - 1]);
    }
    Ok(numbers)
}
