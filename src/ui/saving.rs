//! Everything that leaves the page, and only at the user's word: downloads, the clipboard and links.

use gloo::utils::document;
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, HtmlAnchorElement, Url};

use super::commands::Commands;
use super::{browser, clipboard};
use crate::export::Format;
use crate::page::{Dialog, Saving};
use crate::protocol::{FileOf, ListingKey, Notice, PackLink, Request, Workspace};
use crate::site;
use crate::view_state::View;
use crate::wording::counted;

pub async fn save(
    commands: &Commands,
    what: Saving,
    view: View,
    workspace: &Workspace,
) -> Result<(), String> {
    let shown = || {
        view.lens
            .listings
            .iter()
            .filter_map(|key| workspace.listing(key))
    };
    let stem = shown()
        .next()
        .map_or("refsift".to_owned(), |listing| file_stem(&listing.name()));
    // A tree does not travel with a report or a link.
    let mut travelling = View {
        lens: view.lens.clone(),
        row: view.row,
        ..View::default()
    };
    match what {
        Saving::View(format) => {
            let kind = match format {
                Format::OpenGrok | Format::Quickfix => format!(".{}", format.word()),
                _ => String::new(),
            };
            let file = commands.bridge.ask_for_file(FileOf::View(format)).await?;
            download(&file, &format!("{stem}{kind}.{}", format.extension()))
        }
        Saving::Selection => copy_selection(commands).await,
        Saving::Review => {
            for listing in shown() {
                let file = commands
                    .bridge
                    .ask_for_file(FileOf::Review(listing.key.clone()))
                    .await?;
                download(
                    &file,
                    &format!("{}.review.json", file_stem(&listing.name())),
                )?;
                commands.emit(Request::Written(listing.key.clone()));
            }
            Ok(())
        }
        Saving::Report => save_report(commands, &travelling, workspace, &stem).await,
        Saving::Link => {
            let (payload, contents) = commands.bridge.ask(PackLink {}).await?;
            travelling.lens.listings = vec![ListingKey::SharedLink];
            travelling.shared = Some(payload);
            commands.emit(Dialog::Link(
                browser::address_with(&travelling.to_fragment()),
                contents,
            ));
            Ok(())
        }
        Saving::App => download(&site::single_file().await?, "refsift.html"),
    }
}

async fn copy_selection(commands: &Commands) -> Result<(), String> {
    let bridge = commands.bridge.clone();
    let text = clipboard::copy(async move {
        let file = bridge.ask_for_file(FileOf::Selection).await?;
        let text = JsFuture::from(file.text()).await;
        let text = text.map_err(|error| browser::reason(&error))?;
        Ok(text.as_string().unwrap_or_default())
    })
    .await?;
    if !text.is_empty() {
        commands.emit(Notice::Done(format!(
            "Copied {}.",
            counted(text.lines().filter(|line| *line != "--").count(), "line")
        )));
    }
    Ok(())
}

/// A report holds the listings of the view, and no other that happens to be open.
async fn save_report(
    commands: &Commands,
    view: &View,
    workspace: &Workspace,
    stem: &str,
) -> Result<(), String> {
    let seeds = site::seeds().await?;
    let mut listings = Vec::new();
    for listing in view.lens.keys().filter_map(|key| workspace.listing(key)) {
        // The report has the site's own listings anyway.
        let is_seed = seeds
            .iter()
            .any(|it| it.in_single_file && ListingKey::file(&it.name) == listing.key);
        if listing.has_review || listing.has_source || !is_seed {
            let file = commands
                .bridge
                .ask_for_file(FileOf::Review(listing.key.clone()))
                .await?;
            listings.push((listing.key.clone(), file));
        }
    }
    let report = site::save_as_html(&view.to_fragment(), &listings).await?;
    download(&report, &format!("{stem}.report.html"))?;
    let count = counted(listings.len(), "listing");
    for (key, _) in listings {
        commands.emit(Request::Written(key));
    }
    commands.emit(Notice::Done(format!(
        "The report holds the app and {count} of yours, with code and marks."
    )));
    Ok(())
}

fn file_stem(name: &str) -> String {
    let words: Vec<_> = name
        .split(|character: char| !character.is_alphanumeric() && character != '_')
        .filter(|word| !word.is_empty())
        .collect();
    if words.is_empty() {
        "listing".to_owned()
    } else {
        words.join("-").chars().take(60).collect()
    }
}

fn download(file: &Blob, name: &str) -> Result<(), String> {
    const KEPT_MILLISECONDS: u32 = 60_000;
    let failed = |error| format!("{name} could not be saved: {}", browser::reason(&error));
    let url = Url::create_object_url_with_blob(file).map_err(failed)?;
    let link: HtmlAnchorElement = document()
        .create_element("a")
        .map_err(failed)?
        .unchecked_into();
    link.set_href(&url);
    link.set_download(name);
    link.click();
    gloo::timers::callback::Timeout::new(KEPT_MILLISECONDS, move || {
        drop(Url::revoke_object_url(&url))
    })
    .forget();
    Ok(())
}
