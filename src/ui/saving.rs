//! Everything that leaves the page, and only at the user's word: downloads, the clipboard and links.

use gloo::utils::{document, window};
use wasm_bindgen::JsCast;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Blob, HtmlAnchorElement, Url};

use super::action::{Commands, Dialog, Saving};
use super::browser;
use crate::export::Format;
use crate::protocol::{Answer, FileOf, Notice, Question, Request, Workspace, counted};
use crate::site;
use crate::view_state::{SHARED_KEY, View};

pub async fn save(
    commands: &Commands,
    what: Saving,
    mut view: View,
    workspace: &Workspace,
) -> Result<(), String> {
    let shown: Vec<_> = view
        .lens
        .listings
        .iter()
        .filter_map(|key| workspace.listing(key))
        .collect();
    let stem = shown
        .first()
        .map_or("refsift".to_owned(), |listing| file_stem(listing.name()));
    let file = async |of| {
        commands
            .bridge
            .ask(Question::File(of))
            .await?
            .1
            .ok_or("No file was made.".to_owned())
    };
    // A tree does not travel with a report or a link.
    (view.source, view.tree, view.shared) = (None, None, None);
    match what {
        Saving::View(format) => {
            let kind = if matches!(format, Format::OpenGrok | Format::Quickfix) {
                format!(".{}", format.word())
            } else {
                String::new()
            };
            download(
                &file(FileOf::View(format)).await?,
                &format!("{stem}{kind}.{}", format.extension()),
            )
        }
        Saving::Selection => {
            let text = JsFuture::from(file(FileOf::Selection).await?.text())
                .await
                .map_err(|error| browser::reason(&error))?;
            let text = text.as_string().unwrap_or_default();
            if !text.is_empty() {
                copy(&text).await?;
                commands.emit(Notice::Done(format!(
                    "Copied {}.",
                    counted(text.lines().count(), "line")
                )));
            }
            Ok(())
        }
        Saving::Review => {
            for listing in shown {
                download(
                    &file(FileOf::Review(listing.key.clone())).await?,
                    &format!("{}.review.json", file_stem(listing.name())),
                )?;
                commands.emit(Request::Written(listing.key.clone()));
            }
            Ok(())
        }
        Saving::Report => {
            let seeds = site::seeds().await?;
            let mut listings = Vec::new();
            for listing in &workspace.listings {
                // The report has the site's own listings anyway.
                if listing.has_review
                    || listing.has_source
                    || !seeds
                        .iter()
                        .any(|seed| seed.in_single_file && seed.name == listing.key)
                {
                    listings.push((
                        listing.key.clone(),
                        file(FileOf::Review(listing.key.clone())).await?,
                    ));
                }
            }
            let keys: Vec<_> = listings.iter().map(|(key, _)| key.clone()).collect();
            let count = counted(keys.len(), "listing");
            download(
                &site::save_as_html(site::Report {
                    fragment: view.to_fragment(),
                    listings,
                })
                .await?,
                &format!("{stem}.report.html"),
            )?;
            keys.into_iter()
                .for_each(|key| commands.emit(Request::Written(key)));
            commands.emit(Notice::Done(format!(
                "The report holds the app and {count} of yours, with code and marks."
            )));
            Ok(())
        }
        Saving::Link => {
            if let (Answer::Text(payload), _) = commands.bridge.ask(Question::Share).await? {
                (view.lens.listings, view.shared) = (vec![SHARED_KEY.to_owned()], Some(payload));
                commands.emit(Dialog::Link(browser::address_with(&view.to_fragment())));
            }
            Ok(())
        }
        Saving::App => download(&site::single_file().await?, "refsift.html"),
    }
}

pub async fn copy(text: &str) -> Result<(), String> {
    if !window().is_secure_context() {
        return Err(
            "The browser gives the clipboard only to pages served over HTTPS. Use Export instead."
                .to_owned(),
        );
    }
    let written = JsFuture::from(window().navigator().clipboard().write_text(text)).await;
    written.map(drop).map_err(|error| {
        format!(
            "The browser refused the clipboard: {}",
            browser::reason(&error)
        )
    })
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
