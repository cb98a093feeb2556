//! Writes the view in the address's fragment, and reads it back. Defaults are left out, and what
//! is not understood is passed over. A link's `data` has its own version, that of the review file.

use super::View;
use crate::model::RowId;
use crate::protocol::{Across, Grouping, ListingKey, Location, Sort, Tab, TreeKey};

impl View {
    pub fn from_fragment(fragment: &str) -> Self {
        let mut view = Self::default();
        let lens = &mut view.lens;
        for (name, value) in form_urlencoded::parse(fragment.trim_start_matches('#').as_bytes()) {
            let value = value.into_owned();
            let key = || ListingKey::from_address(&value);
            match &*name {
                "listing" if !lens.listings.contains(&key()) => lens.listings.push(key()),
                "against" => lens.against = Some(key()),
                "symbol" => lens.symbol = Some(value),
                "filter" => lens.filter = value,
                "view" => lens.tab = Tab::from_word(&value).unwrap_or_default(),
                "group" => lens.grouping = Grouping::from_word(&value).unwrap_or_default(),
                "sort" => lens.sort = Sort::from_word(&value),
                "by" => lens.across = Across::from_word(&value).unwrap_or_default(),
                "row" => view.row = value.parse().ok().map(RowId),
                "source" => view.source = location(&value),
                "to" => view.to = value.parse().ok(),
                "tree" => view.tree = Some(TreeKey::Site(value)),
                "local" => view.tree = Some(TreeKey::Local(value)),
                "pasted" => view.pasted = u32::from_str_radix(&value, 16).ok(),
                "data" => view.shared = Some(value),
                _ => {}
            }
        }
        if view.shared.is_some() && lens.listings.is_empty() {
            lens.listings.push(ListingKey::SharedLink);
        }
        view
    }

    pub fn to_fragment(&self) -> String {
        let lens = &self.lens;
        let mut out = form_urlencoded::Serializer::for_suffix(String::from("#"), 1);
        for key in &lens.listings {
            out.append_pair("listing", &key.to_string());
        }
        let against = lens.against.as_ref().map(ListingKey::to_string);
        let row = self.row.map(|RowId(row)| row.to_string());
        let source = self
            .source
            .as_ref()
            .map(|Location { path, line, column }| format!("{path}:{line}:{column}"));
        let to = self.to.map(|line| line.to_string());
        let tree = match &self.tree {
            Some(TreeKey::Local(name)) => ("local", Some(name.as_str())),
            other => ("tree", other.as_ref().map(TreeKey::name)),
        };
        let pasted = self.pasted.map(|hash| format!("{hash:x}"));
        let optional = [
            ("against", against.as_deref()),
            ("symbol", lens.symbol.as_deref()),
            (
                "filter",
                (!lens.filter.is_empty()).then_some(&lens.filter[..]),
            ),
            (
                "view",
                (lens.tab != Tab::default()).then(|| lens.tab.word()),
            ),
            (
                "group",
                (lens.grouping != Grouping::default()).then(|| lens.grouping.word()),
            ),
            ("sort", lens.sort.map(Sort::word)),
            (
                "by",
                (lens.across != Across::default()).then(|| lens.across.word()),
            ),
            ("row", row.as_deref()),
            ("source", source.as_deref()),
            ("to", to.as_deref()),
            tree,
            ("pasted", pasted.as_deref()),
            (
                "data",
                self.shared
                    .as_deref()
                    .filter(|_| lens.keys().any(|key| *key == ListingKey::SharedLink)),
            ),
        ];
        out.extend_pairs(
            optional
                .into_iter()
                .filter_map(|(name, value)| Some((name, value?))),
        );
        out.finish()
    }
}

fn location(text: &str) -> Option<Location> {
    let (rest, column) = text.rsplit_once(':')?;
    let (path, line) = rest.rsplit_once(':')?;
    Some(Location {
        path: path.to_owned(),
        line: line.parse::<u32>().ok()?.max(1),
        column: column.parse().ok()?,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_parameter_survives_the_round_trip() {
        let fragment = "#listing=a+b&listing=search%3Aep&against=c&symbol=ep&filter=access%3Awrite+%26\
            &view=calls&group=shape&sort=size&by=file&row=7&source=C%3A%2Fa.c%3A3%3A1&to=9&tree=t.tar";
        for fragment in [fragment, "#listing=paste&local=net&pasted=1f"] {
            assert_eq!(View::from_fragment(fragment).to_fragment(), fragment);
        }
    }

    #[test]
    fn nonsense_gives_the_default_view() {
        assert_eq!(
            View::from_fragment("#view=x&row=-1&source=a&%zz=&&"),
            View::default()
        );
    }
}
