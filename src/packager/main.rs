//! Turns the staged build into the two things that are shipped: a site that works offline, and
//! `refsift.html`, the whole app in one file. `docs/offline.md` describes both.
//!
//! `./dev` runs this last. It names the two folders as Trunk does, so that this also serves as Trunk's hook.

mod asset;
mod inputs;
mod page;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

use anyhow::{Context, Result};
use asset::{Asset, short_hash};
use inputs::Seed;
use page::Template;
use refsift::site_list::{LIST_FILE, SiteList, TREES_FOLDER};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::{env, fs};

/// A seed of this size or more is cached only once it is opened.
const LARGE_SEED: usize = 1_000_000;
/// The seeds' half of the single file's 3 MB.
const ROOM_FOR_SEEDS: usize = 1_500_000;
/// Source text shrinks less than this, so a larger seed is not worth trying to pack.
const BEST_COMPRESSION: usize = 20;

struct Shipment {
    template: Template,
    page_wasm: Asset,
    worker_wasm: Asset,
    seeds: Vec<Seed>,
}

fn main() -> Result<()> {
    let source = folder_from("TRUNK_SOURCE_DIR")?;
    let stage = folder_from("TRUNK_STAGING_DIR")?;
    let seeds = source.join(env::var_os("REFSIFT_SEEDS").unwrap_or("seeds".into()));
    for name in package(&source.join("static"), &seeds, &stage)? {
        eprintln!("note: the seed {name} is on the site, but too large for refsift.html");
    }
    Ok(())
}

fn folder_from(variable: &str) -> Result<PathBuf> {
    let path = env::var_os(variable);
    path.map(PathBuf::from)
        .with_context(|| format!("{variable} is not set; run `./dev build`"))
}

/// Rewrites `stage` in place, and returns the names of the seeds that the single file leaves out.
fn package(statics: &Path, seeds: &Path, stage: &Path) -> Result<Vec<String>> {
    let wasm = |name| -> Result<Asset> {
        let bytes = inputs::take(&stage.join(format!("{name}_bg.wasm")), inputs::bytes)?;
        Ok(Asset::hashed(name, "wasm", bytes))
    };
    let shipment = Shipment {
        template: Template::read(statics, stage)?,
        page_wasm: wasm("app")?,
        worker_wasm: wasm("worker")?,
        seeds: inputs::seeds(seeds)?,
    };
    let (single_file, left_out) = single_file(&shipment)?;
    write_site(&shipment, &single_file, &left_out, statics, stage)?;
    Ok(left_out)
}

fn single_file(shipment: &Shipment) -> Result<(Asset, Vec<String>)> {
    let mut blocks = Vec::new();
    let mut embed = |packed: &str| -> Result<Value> {
        let id = format!("refsift-asset-{}", blocks.len());
        blocks.push(page::data_block(&id, packed)?);
        Ok(json!({ "element": id }))
    };
    let mut seeds = Vec::new();
    let mut left_out = Vec::new();
    for (seed, packed) in shipment.seeds.iter().zip(pack_smallest(&shipment.seeds)?) {
        if packed.is_none() {
            left_out.push(seed.name.clone());
        }
        let asset = packed.as_deref().map(&mut embed).transpose()?;
        seeds.push(seed_entry(seed, asset, &left_out));
    }
    let index = json!({
        "page": embed(&shipment.page_wasm.packed()?)?,
        "worker": embed(&shipment.worker_wasm.packed()?)?,
        "seeds": seeds,
    });
    let html = shipment
        .template
        .render(page::SINGLE_FILE_SOURCES, &index, &blocks.join("\n"))?;
    Ok((Asset::named("refsift.html", html.into_bytes()), left_out))
}

/// Packs each seed that there is room for, giving the room to the smallest first.
fn pack_smallest(seeds: &[Seed]) -> Result<Vec<Option<String>>> {
    let mut packed = vec![None; seeds.len()];
    let mut by_size: Vec<_> = seeds.iter().zip(&mut packed).collect();
    by_size.sort_by_key(|(seed, _)| seed.asset.bytes.len());
    let mut room = ROOM_FOR_SEEDS;
    for (seed, slot) in by_size {
        if seed.asset.bytes.len() / BEST_COMPRESSION > room {
            break;
        }
        let text = seed.asset.packed()?;
        if let Some(rest) = room.checked_sub(text.len()) {
            room = rest;
            *slot = Some(text);
        }
    }
    Ok(packed)
}

fn seed_entry(seed: &Seed, asset: Option<Value>, left_out: &[String]) -> Value {
    json!({
        "name": seed.name,
        "size": seed.asset.bytes.len(),
        "asset": asset,
        "inSingleFile": !left_out.contains(&seed.name),
    })
}

fn write_site(
    shipment: &Shipment,
    single_file: &Asset,
    left_out: &[String],
    statics: &Path,
    stage: &Path,
) -> Result<()> {
    let svg = Asset::hashed("icon", "svg", inputs::bytes(&statics.join("icon.svg"))?);
    let png = Asset::hashed("icon", "png", inputs::bytes(&statics.join("icon.png"))?);
    let manifest = inputs::text(&statics.join("manifest.json"))?
        .replace("icon.svg", &svg.url)
        .replace("icon.png", &png.url);
    let manifest = Asset::named("manifest.json", manifest.into_bytes());

    let mut eager = vec![
        &shipment.page_wasm,
        &shipment.worker_wasm,
        single_file,
        &manifest,
        &svg,
        &png,
    ];
    let (small, lazy): (Vec<_>, Vec<_>) = (shipment.seeds.iter().map(|seed| &seed.asset))
        .partition(|asset| asset.bytes.len() < LARGE_SEED);
    eager.extend(small);
    let urls: Vec<_> = eager.iter().chain(&lazy).map(|asset| &*asset.url).collect();
    let service_worker = inputs::text(&statics.join("service-worker.js"))?;
    // The single file's hash stands for the page's own markup, style and script.
    let build = short_hash((urls.concat() + &service_worker).as_bytes());

    let seeds = shipment
        .seeds
        .iter()
        .map(|seed| seed_entry(seed, Some(seed.asset.link()), left_out));
    let index = json!({
        "page": shipment.page_wasm.link(),
        "worker": shipment.worker_wasm.link(),
        "seeds": seeds.collect::<Value>(),
        "site": {
            "build": build,
            "singleFile": single_file.link(),
        },
    });
    let links = format!(
        r#"<link rel="manifest" href="{}"><link rel="apple-touch-icon" href="{}">"#,
        manifest.url, png.url
    );
    let html = shipment
        .template
        .render(page::SITE_SOURCES, &index, &links)?;
    let deployment = json!({
        "build": build,
        "page": html,
        "eager": eager.iter().map(|asset| asset.link()).collect::<Value>(),
        "urls": urls,
    });

    for asset in eager.iter().chain(&lazy) {
        asset.write(stage)?;
    }
    // The page always asks for the list, which `refsift publish` adds to.
    fs::create_dir_all(stage.join(TREES_FOLDER))?;
    fs::write(
        stage.join(TREES_FOLDER).join(LIST_FILE),
        SiteList::default().to_json(),
    )?;
    fs::write(stage.join("index.html"), html)?;
    fs::write(
        stage.join("service-worker.js"),
        format!("const DEPLOYMENT = {deployment};\n{service_worker}"),
    )?;
    Ok(())
}
