//! The user's trees that this browser can open again. Each is one record under its name: a folder's handle, which holds
//! no code, or a copy that the user asked it to keep.

use js_sys::{Array, Function, Object, Promise, Reflect};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::{JsFuture, spawn_local};
use web_sys::{Blob, FileSystemHandle};

use super::commands::Commands;
use super::folders::file_handle;
use super::intake;
use crate::database::Database;
use crate::page::{Action, FileHandle, Intake, RememberedTree};
use crate::protocol::{CANCELLED, FileOf, Notice};
use crate::review::store::StoreError;
use crate::site;

/// Makes a change, and gives all records as they are then, each as its name and its value.
async fn records(
    change: Option<(Option<&str>, Option<&JsValue>)>,
) -> Result<Vec<(String, JsValue)>, StoreError> {
    let database = Database::open(&format!("{} trees", site::storage_name())).await?;
    let records = database.begin()?;
    let work = async {
        match change {
            Some((Some(name), Some(value))) => {
                records.put_value(name, &Array::of2(&name.into(), value))?
            }
            Some((name, _)) => records.remove(name)?,
            None => {}
        }
        records.values("").await
    };
    let work = work.await;
    let all = records.end(work).await?;
    let pair = |record: JsValue| {
        let record: Array = record.dyn_into().ok()?;
        Some((record.get(0).as_string()?, record.get(1)))
    };
    Ok(all.iter().filter_map(pair).collect())
}

fn report(records: Vec<(String, JsValue)>, commands: &Commands) {
    let tree = |(name, value): (String, JsValue)| RememberedTree {
        name,
        kept_bytes: value.dyn_ref().map(|it: &Blob| it.size() as u64),
    };
    commands.emit(Action::Remembered(records.into_iter().map(tree).collect()));
}

/// Where storage is refused, nothing is remembered, and the page asks for the folder as on a first visit.
pub fn list(commands: &Commands) {
    let commands = commands.clone();
    spawn_local(async move { report(records(None).await.unwrap_or_default(), &commands) });
}

pub fn remember_folder(name: String, handle: FileHandle, commands: &Commands) {
    let commands = commands.clone();
    spawn_local(async move {
        let handle = handle.get::<FileSystemHandle>().map(AsRef::as_ref);
        report(
            records(Some((Some(&name), handle)))
                .await
                .unwrap_or_default(),
            &commands,
        );
    });
}

pub fn keep(name: String, commands: &Commands) {
    let commands = commands.clone();
    spawn_local(async move {
        let problem = match commands.bridge.ask_for_file(FileOf::Tree).await {
            Ok(copy) => match records(Some((Some(&name), Some(&copy)))).await {
                Ok(all) => return report(all, &commands),
                Err(StoreError::Full) => "This browser's storage has no room for it.".to_owned(),
                Err(_) => "This browser refuses to store it.".to_owned(),
            },
            Err(problem) => problem,
        };
        // An earlier copy would come back in its place.
        forget(Some(name.clone()), &commands);
        if problem != CANCELLED {
            commands.emit(Notice::Problem(format!("{name} is not kept. {problem}")));
        }
    });
}

/// Erases one tree, or all.
pub fn forget(name: Option<String>, commands: &Commands) {
    let commands = commands.clone();
    spawn_local(async move {
        if let Ok(all) = records(Some((name.as_deref(), None))).await {
            report(all, &commands);
        }
    });
}

pub fn reopen(name: String, is_asked: bool, commands: &Commands) {
    let commands = commands.clone();
    spawn_local(async move {
        let all = records(None).await.unwrap_or_default();
        match all
            .iter()
            .find(|(other, _)| *other == name)
            .map(|(_, value)| value.clone())
        {
            Some(copy) if copy.is_instance_of::<Blob>() => {
                commands.emit(Intake::Kept(name, file_handle(copy)))
            }
            Some(handle) if may_read(&handle, is_asked).await => {
                intake::open_handle(handle.unchecked_into(), &commands)
            }
            Some(_) if is_asked => commands.emit(Notice::Problem(format!(
                "The browser did not let this page read {name}."
            ))),
            _ => report(all, &commands),
        }
    });
}

async fn may_read(handle: &JsValue, is_asked: bool) -> bool {
    let method = if is_asked {
        "requestPermission"
    } else {
        "queryPermission"
    };
    let asking = || {
        let method: Function = Reflect::get(handle, &method.into()).ok()?.dyn_into().ok()?;
        Some(JsFuture::from(
            method
                .call1(handle, &Object::new())
                .ok()?
                .unchecked_into::<Promise>(),
        ))
    };
    match asking() {
        Some(answer) => answer.await.is_ok_and(|answer| answer == "granted"),
        None => false,
    }
}
