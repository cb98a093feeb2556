//! Numbers as people write them.

/// `1234567` as `1,234,567`.
pub fn grouped(number: impl ToString) -> String {
    let mut digits = number.to_string();
    for at in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(at, ',');
    }
    digits
}

/// `1 line`, `2,000 lines`.
pub fn counted(number: impl ToString, noun: &str) -> String {
    let number = grouped(number);
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// `980 B`, `1.3 GB`.
pub fn in_bytes(bytes: u64) -> String {
    let units = [(1_000_000_000, "GB"), (1_000_000, "MB"), (1000, "kB")];
    match units.into_iter().find(|&(size, _)| bytes >= size) {
        Some((size, unit)) if bytes < 10 * size => {
            format!("{}.{} {unit}", bytes / size, bytes * 10 / size % 10)
        }
        Some((size, unit)) => format!("{} {unit}", bytes / size),
        None => format!("{bytes} B"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_read_as_people_write_them() {
        let counts = [0, 1, 999, 1000, 1_234_567].map(|count| counted(count, "line"));
        assert_eq!(
            counts,
            [
                "0 lines",
                "1 line",
                "999 lines",
                "1,000 lines",
                "1,234,567 lines"
            ]
        );
    }
}
