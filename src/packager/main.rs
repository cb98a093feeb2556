//! Turns the staged build into the two things that are shipped: a site that works offline, and
//! `refsift.html`, the whole app in one file. `docs/offline.md` describes both.
//!
//! `./dev` runs this last. It names the two folders and the profile as Trunk does, so that this also
//! serves as Trunk's hook.

mod asset;
mod code;
mod inputs;
#[allow(dead_code, reason = "the unpacker uses the rest")]
mod linear_tables;
mod page;
mod starter;
mod starter_contents;
#[cfg(all(test, not(target_arch = "wasm32")))]
mod tests;

use anyhow::{Context, Result};
use asset::{Asset, short_hash};
use code::{Binaries, Code, Profile};
use inputs::Seed;
use page::Template;
use refsift::site_list::{LIST_FILE, SiteList, TREES_FOLDER};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::{env, fs};

/// A seed of this size or more is cached only once it is opened.
const LARGE_SEED: usize = 1_000_000;
/// What the seeds may add to the single file.
const ROOM_FOR_SEEDS: usize = 1_500_000;
/// Source text shrinks less than this, so a larger seed is not worth trying to pack.
const BEST_COMPRESSION: usize = 20;

struct Shipment {
    template: Template,
    binaries: Binaries,
    seeds: Vec<Seed>,
}

fn main() -> Result<()> {
    let source = folder_from("TRUNK_SOURCE_DIR")?;
    let stage = folder_from("TRUNK_STAGING_DIR")?;
    let seeds = source.join(env::var_os("REFSIFT_SEEDS").unwrap_or("seeds".into()));
    let profile = match env::var("TRUNK_PROFILE").as_deref() {
        Ok("release") => Profile::Release,
        _ => Profile::Quick,
    };
    for name in package(&source.join("static"), &seeds, &stage, profile)? {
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
fn package(statics: &Path, seeds: &Path, stage: &Path, profile: Profile) -> Result<Vec<String>> {
    let shipment = Shipment {
        template: Template::read(statics, stage)?,
        binaries: Binaries::take(stage, profile)?,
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
    let mut index = json!({ "seeds": seeds });
    for (name, asset) in shipment.binaries.essential() {
        index[name] = embed(&asset.as_text())?;
    }
    let html = shipment
        .template
        .render(page::SINGLE_FILE_SOURCES, &index, &blocks.join("\n"))?;
    Ok((Asset::named("refsift.html", html.into_bytes()), left_out))
}

/// Tells the service worker how to make the single file from the WebAssembly that it has.
fn recipe(single_file: &Asset, binaries: &Binaries) -> Result<Asset> {
    let (mut parts, mut rest) = (Vec::new(), str::from_utf8(&single_file.bytes)?);
    for (name, asset) in binaries.essential() {
        let (before, after) = (rest.split_once(&format!(">{}<", asset.as_text())))
            .with_context(|| format!("the single file lacks the {name}"))?;
        parts.extend([json!(format!("{before}>")), asset.link(), json!("<")]);
        rest = after;
    }
    parts.push(json!(rest));
    Ok(Asset::hashed("recipe", "json", serde_json::to_vec(&parts)?))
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
        let text = seed.asset.as_packed_text()?;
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

    let binaries = &shipment.binaries;
    let recipe = recipe(single_file, binaries)?;
    let mut eager = vec![
        &binaries.unpacker,
        &binaries.page.asset,
        &binaries.worker.asset,
        &manifest,
        &svg,
        &png,
    ];
    let (small, mut lazy): (Vec<_>, Vec<_>) = (shipment.seeds.iter().map(|seed| &seed.asset))
        .partition(|asset| asset.bytes.len() < LARGE_SEED);
    eager.extend(small);
    lazy.push(single_file);
    let mut urls = Vec::from_iter(eager.iter().chain(&lazy).map(|asset| asset.url.clone()));
    urls.extend([&binaries.page, &binaries.worker].map(Code::unpacked_url));
    let starters = binaries.starters.iter();
    let starter_links = Value::from_iter(starters.clone().map(|(name, it)| (*name, it.link())));
    let service_worker = inputs::text(&statics.join("service-worker.js"))?;
    // The single file's hash stands for the page's own markup, style and script.
    let build = short_hash((urls.concat() + &service_worker).as_bytes());

    let seeds = shipment
        .seeds
        .iter()
        .map(|seed| seed_entry(seed, Some(seed.asset.link()), left_out));
    let index = json!({
        "unpacker": binaries.unpacker.link(),
        "page": binaries.page.link(),
        "worker": binaries.worker.link(),
        "seeds": seeds.collect::<Value>(),
        "site": {
            "build": build,
            "singleFile": single_file.link(),
            "starters": starter_links,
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
        "singleFile": single_file.link(),
        "recipe": recipe.link(),
        "urls": urls,
    });

    let uncached = starters.map(|(_, asset)| asset).chain([&recipe]);
    for asset in eager.into_iter().chain(lazy).chain(uncached) {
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
