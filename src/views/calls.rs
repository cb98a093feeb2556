//! The Calls view: which functions pass the symbol to which callees.

use std::cmp::Reverse;

use super::buckets::{Buckets, row_count};
use super::units::Units;
use crate::compact_sort::CompactSort;
use crate::model::{HitId, Listing, NameId};
use crate::protocol::{CallItem, CallLink, CallNode, CallPicture, Sort};
use crate::query::Field;
use crate::query::edit::term;

/// The picture names this many on each side, and draws the rest as one.
const NODES: usize = 15;

const PASSED: &str = "-callee:\"\"";

pub struct Calls {
    edges: Vec<Edge>,
    callers: Buckets,
}

struct Edge {
    caller: usize,
    callee: NameId,
    count: u32,
    /// Bit `n` is set if the symbol is passed as argument `n + 1`.
    arguments: u64,
}

impl Calls {
    pub fn new(listing: &Listing, units: &Units, hits: &[HitId], sort: Sort) -> Self {
        let callee_of = |hit: &HitId| listing.hits.labels.callee.ids()[hit.index()];
        let passed: Vec<_> = hits
            .iter()
            .copied()
            .filter(|hit| callee_of(hit) > NameId::EMPTY)
            .collect();
        let callers = units.buckets(listing, &passed, sort);
        let mut edges = Vec::new();
        let mut own = Vec::new();
        for caller in &callers.groups {
            own.clear();
            own.extend_from_slice(callers.hits(caller));
            own.sort_by_key(callee_of);
            edges.extend(
                own.chunk_by(|one, other| callee_of(one) == callee_of(other))
                    .map(|hits| {
                        let positions = hits.iter().filter_map(|&hit| listing.hits.argument(hit));
                        Edge {
                            caller: caller.key,
                            callee: callee_of(&hits[0]),
                            count: row_count(listing, hits),
                            arguments: positions.fold(0, |set, position| {
                                set | 1u64.unbounded_shl(u32::from(position) - 1)
                            }),
                        }
                    }),
            );
        }
        if sort == Sort::Size {
            edges.compact_sort_by_key(|edge| Reverse(edge.count));
        }
        Self { edges, callers }
    }

    pub fn len(&self) -> u32 {
        self.edges.len() as u32
    }

    pub fn item(&self, listing: &Listing, units: &Units, index: u32) -> CallItem {
        let edge = &self.edges[index as usize];
        let caller = units.describe(listing, edge.caller);
        let callee = callee_name(listing, edge.callee.index());
        CallItem {
            terms: format!("{} {}", caller.terms, term(Field::Callee, callee)),
            caller,
            callee: callee.to_owned(),
            arguments: (1..=64)
                .filter(|position| edge.arguments >> (position - 1) & 1 == 1)
                .collect(),
            count: edge.count,
        }
    }

    pub fn picture(&self, listing: &Listing, units: &Units) -> CallPicture {
        let mut caller_counts = vec![0; units.count()];
        for caller in &self.callers.groups {
            caller_counts[caller.key] = caller.row_count;
        }
        let mut callee_counts = vec![0; listing.hits.labels.callee.names().id_count()];
        for edge in &self.edges {
            callee_counts[edge.callee.index()] += edge.count;
        }
        let mut callees = PictureSide::new(&callee_counts);
        // The callers worth naming are those of the callees that are named.
        let mut relevance: Vec<_> = caller_counts
            .iter()
            .map(|&count| u32::from(count > 0))
            .collect();
        for edge in self
            .edges
            .iter()
            .filter(|edge| callees.node(edge.callee.index()) < NODES)
        {
            relevance[edge.caller] += edge.count;
        }
        let callers = PictureSide::new(&relevance);
        // Callees line up with the caller that uses them most, so that few links cross.
        let weights = self.weights(listing, &callers, &callees);
        let main_caller =
            |callee: usize| (0..=NODES).min_by_key(|&caller| Reverse(weights[caller][callee]));
        let mut order: Vec<_> = callees.named.iter().copied().zip(0..).collect();
        order.compact_sort_by_key(|&(_, node)| main_caller(node));
        callees.arrange(order.into_iter().map(|(key, _)| key).collect());

        let weights = self.weights(listing, &callers, &callees);
        let cells = (0..=NODES).flat_map(|caller| (0..=NODES).map(move |callee| (caller, callee)));
        let links = cells.map(|(caller, callee)| CallLink {
            caller,
            callee,
            count: weights[caller][callee],
        });
        // A row is in one caller, but may pass the symbol to several of the other callees.
        let rows_of_other_callers = callers.rest.iter().map(|&key| caller_counts[key]).sum();
        let rows_of_other_callees = weights.iter().map(|links| links[NODES]).sum();
        CallPicture {
            callers: callers.nodes(
                &caller_counts,
                rows_of_other_callers,
                units.plural(),
                |unit| {
                    let unit = units.describe(listing, unit);
                    (unit.full_name(), format!("{} {PASSED}", unit.terms))
                },
            ),
            callees: callees.nodes(&callee_counts, rows_of_other_callees, "callees", |key| {
                let name = callee_name(listing, key);
                (name.to_owned(), term(Field::Callee, name))
            }),
            links: links.filter(|link| link.count > 0).collect(),
        }
    }

    /// The rows behind each link.
    fn weights(
        &self,
        listing: &Listing,
        callers: &PictureSide,
        callees: &PictureSide,
    ) -> [[u32; NODES + 1]; NODES + 1] {
        let mut weights = [[0; NODES + 1]; NODES + 1];
        let callee_ids = listing.hits.labels.callee.ids();
        let mut last_rows = [None; NODES + 1];
        for caller in &self.callers.groups {
            let links = &mut weights[callers.node(caller.key)];
            for &hit in self.callers.hits(caller) {
                let (callee, row) = (
                    callees.node(callee_ids[hit.index()].index()),
                    listing.hits.row(hit),
                );
                links[callee] += u32::from(last_rows[callee].replace(row) != Some(row));
            }
        }
        weights
    }
}

fn callee_name(listing: &Listing, key: usize) -> &str {
    listing
        .hits
        .labels
        .callee
        .names()
        .get(NameId(key as u32))
        .unwrap_or_default()
}

/// The callers or the callees of the picture.
struct PictureSide {
    named: Vec<usize>,
    rest: Vec<usize>,
    /// For each key, its position among the named, or `NODES`.
    nodes: Vec<u8>,
}

impl PictureSide {
    fn new(counts: &[u32]) -> Self {
        let mut named: Vec<_> = (0..counts.len()).filter(|&key| counts[key] > 0).collect();
        named.compact_sort_by_key(|&key| Reverse(counts[key]));
        let rest = named.split_off(named.len().min(NODES));
        let mut side = Self {
            named: Vec::new(),
            rest,
            nodes: vec![NODES as u8; counts.len()],
        };
        side.arrange(named);
        side
    }

    fn arrange(&mut self, named: Vec<usize>) {
        for (node, &key) in (0..).zip(&named) {
            self.nodes[key] = node;
        }
        self.named = named;
    }

    fn node(&self, key: usize) -> usize {
        usize::from(self.nodes[key])
    }

    fn nodes(
        &self,
        counts: &[u32],
        rest_count: u32,
        plural: &str,
        describe: impl Fn(usize) -> (String, String),
    ) -> Vec<CallNode> {
        let node = |&key: &usize| {
            let (name, terms) = describe(key);
            CallNode {
                name,
                terms,
                count: counts[key],
                is_rest: false,
            }
        };
        let mut nodes: Vec<_> = self.named.iter().map(node).collect();
        if !self.rest.is_empty() {
            let named: Vec<_> = nodes
                .iter()
                .map(|node| format!("({})", node.terms))
                .collect();
            nodes.push(CallNode {
                name: format!(
                    "{} other {plural}",
                    crate::wording::grouped(self.rest.len())
                ),
                terms: format!("{PASSED} -({})", named.join(" OR ")),
                count: rest_count,
                is_rest: true,
            });
        }
        nodes
    }
}
