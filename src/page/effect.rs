//! What the page asks of the browser.

use std::rc::Rc;

use super::action::{FileHandle, Saving};
use crate::protocol::{ListingKey, Origin, Request};

/// The requests that open one file or folder, each with its files.
pub type Parcel = Rc<[(Request, Vec<FileHandle>)]>;

#[derive(Debug)]
pub enum Effect {
    Send(Request),
    /// The first request goes at once, and the rest as the page has time. A folder that is still
    /// being sent stops when another begins.
    SendParcel(Parcel),
    /// Ends the worker, if there is one, and starts another.
    StartWorker,
    StopWorker,
    /// Each of these overtakes an address that is waiting to be written.
    SetAddress {
        fragment: String,
        is_new_step: bool,
    },
    /// Browsers limit how often the address may change, and a held key moves faster.
    SetAddressOnceAtRest(String),
    LeaveAddress,
    Focus(Target),
    CloseDialog,
    PickFolder,
    /// To be answered with `Action::Fetched`.
    FetchSeed(String, Origin),
    Save(Saving),
    /// To be answered with `Action::Dismiss`, after this many milliseconds.
    DismissLater(u32, u32),
    StorePreferences,
    StoreLastView(Option<String>),
    /// These four end in `Action::Remembered`, or open the tree.
    RememberFolder(String, FileHandle),
    KeepTree(String),
    ForgetTree(String),
    /// Unless the user `is_asked`, a folder opens only if the browser needs no leave.
    Reopen {
        name: String,
        is_asked: bool,
    },
    /// Lists a folder again by its handle, and opens it if it differs from this parcel.
    Reread(FileHandle, Option<Parcel>),
    /// Asks the browser not to evict the site's storage.
    AskToPersist,
    /// To be answered with `Action::CloseAnyway`, if the user agrees.
    ConfirmClosing(ListingKey),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    Results,
    Search,
    Note,
    Files,
}
