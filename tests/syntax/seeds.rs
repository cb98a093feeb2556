//! The labels of the listings that ship with the product.

use refsift::import::{self, Options};
use refsift::label::label_all;
use refsift::model::{Access, Label, RowId};

/// The lines that have a hit whose label passes `keep`.
fn lines(seed: &'static str, keep: impl Fn(Label) -> bool) -> Vec<u32> {
    let mut listing = import::read(Box::new(seed.as_bytes()), Options::default()).unwrap();
    label_all(&mut listing);
    (0..listing.rows.len() as u32)
        .map(RowId)
        .filter(|&row| listing.hits.of(row).any(|hit| keep(hit.label)))
        .filter_map(|row| listing.rows.get(row).line)
        .collect()
}

fn writes(label: Label) -> bool {
    label.access == Some(Access::Write)
}

#[test]
fn a_variable_and_a_member_of_one_name() {
    let seed = include_str!("../../seeds/000_b592446c583f3688.txt");
    assert_eq!(
        lines(seed, writes),
        [1423, 1452, 1467, 1485, 1506, 1549, 1550]
    );
    assert_eq!(
        lines(seed, |label| writes(label) && label.via == Some("qhp")),
        [1423, 1506, 1550]
    );
    assert_eq!(
        lines(seed, |label| label.callee == Some("c4iw_get_ep")),
        [1432, 1456, 1469, 1486]
    );
}

#[test]
fn members_written_and_addressed() {
    let seed = include_str!("../../seeds/002_638c902eb00dfbb6.txt");
    assert_eq!(
        lines(seed, |label| writes(label) && label.member != Some("")),
        [1610, 1611, 1613, 1618, 1621]
    );
    assert_eq!(
        lines(seed, |label| label.access == Some(Access::Address)),
        [1609, 1766]
    );
}

#[test]
fn masks_are_not_addresses() {
    let seed = include_str!("../../seeds/004_504ffd1001ace475.txt");
    assert_eq!(
        lines(seed, |label| label.access == Some(Access::Address)),
        [0; 0]
    );
    assert_eq!(
        lines(seed, |label| label.via == Some("cq.ibcq"))[..4],
        [181, 300, 302, 314]
    );
}
