//! The files that were in `seeds/` at build time, and what has been published to the site since. No name can load
//! anything else.

use wasm_bindgen::JsValue;
use web_sys::Blob;

use super::boot;
use crate::page::Seed;
use crate::site_list::{EntryKind, SiteEntry, SiteList, TREES_FOLDER};
use crate::tree::{MANIFEST_FILE, PIECES_FOLDER, Piece};

/// What was published and then every other seed, each in the order of their names.
pub async fn seeds() -> Result<Vec<Seed>, String> {
    let published = published().await.unwrap_or_default();
    let mut built = boot::index()?.seeds;
    built.retain(|seed| published.iter().all(|entry| entry.name != seed.name));
    let published = published.into_iter().map(|entry| Seed {
        name: entry.name,
        size: entry.bytes,
        in_single_file: false,
        published: Some(entry.kind),
    });
    let built = built.into_iter().map(|entry| Seed {
        name: entry.name,
        size: entry.size,
        in_single_file: entry.in_single_file,
        published: None,
    });
    Ok(published.chain(built).collect())
}

/// The site's list as it was when the page was loaded.
pub async fn published() -> Result<Vec<SiteEntry>, String> {
    let what = "The site's list of trees could not be loaded";
    let Some(json) = boot::site_list()
        .await
        .map_err(boot::explain(what))?
        .as_string()
    else {
        return Ok(Vec::new());
    };
    Ok(SiteList::parse(json.as_bytes())
        .map_err(|problem| format!("{what}: {problem}"))?
        .entries)
}

/// The bytes of a seed, or a published tree's manifest. From then on the site has them offline, whatever their size.
pub async fn seed(name: &str) -> Result<Blob, String> {
    let what = format!("{name} could not be loaded");
    if let Some(entry) = published()
        .await
        .unwrap_or_default()
        .into_iter()
        .find(|entry| entry.name == name)
    {
        return load_published(&entry).await.map_err(boot::explain(&what));
    }
    let entry = (boot::index()?.seeds.into_iter())
        .find(|entry| entry.name == name)
        .ok_or_else(|| format!("This copy of refsift has no listing named {name}."))?;
    let asset = entry.asset.ok_or_else(|| {
        format!("{name} is too large for the single file. Open it on the site, or drop it here.")
    })?;
    boot::load(&asset).await.map_err(boot::explain(&what))
}

async fn load_published(SiteEntry { name, kind, .. }: &SiteEntry) -> Result<Blob, JsValue> {
    let EntryKind::Listing { piece } = kind else {
        return boot::load_latest(&format!("{TREES_FOLDER}/{name}/{MANIFEST_FILE}"))
            .await
            .map(Blob::from);
    };
    let damaged = || JsValue::from(js_sys::Error::new("it arrived damaged"));
    let (piece, mut parts) = (Piece::from_name(piece).ok_or_else(damaged)?, Vec::new());
    for file in piece.files() {
        parts.push(
            boot::load_latest(&format!("{TREES_FOLDER}/{name}/{PIECES_FOLDER}/{file}")).await?,
        );
    }
    let whole = boot::blob(&parts, "")?;
    let bytes = gloo::file::futures::read_as_bytes(&whole.clone().into()).await;
    bytes
        .is_ok_and(|bytes| Piece::of(&bytes) == piece)
        .then_some(whole)
        .ok_or_else(damaged)
}
