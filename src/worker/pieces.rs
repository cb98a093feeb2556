//! Carries out the engine's orders for a published tree's pieces: from this browser's caches, or else from the site.
//!
//! Invariant: no piece is handed over or cached unless it has the hash in its name.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::rc::{Rc, Weak};

use futures_util::lock::Mutex;
use futures_util::{StreamExt, TryStreamExt, stream};
use js_sys::{Array, Promise, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{
    Cache, CacheStorage, Request, RequestCache, RequestInit, Response, WorkerGlobalScope,
};

use crate::engine::{Event, Order};
use crate::protocol::Stall;
use crate::site_list::TREES_FOLDER;
use crate::tree::{PIECES_FOLDER, Piece};

/// Of the pieces that are cached unasked. The oldest go first.
const CACHE_BYTES: u64 = 256_000_000;
const FETCHES_AT_ONCE: usize = 24;
const MISSING: &str =
    "The site lacks a part of the tree. If it has been published again, reload the page.";

fn scope() -> WorkerGlobalScope {
    js_sys::global().unchecked_into()
}

async fn settled<T: JsCast>(promise: Promise) -> Result<T, JsValue> {
    JsFuture::from(promise).await?.dyn_into()
}

/// `None` where the browser has none, as without HTTPS.
fn caches() -> Option<CacheStorage> {
    scope()
        .caches()
        .ok()
        .filter(|caches| !caches.is_undefined())
}

async fn bytes_of(response: Response) -> Result<Vec<u8>, JsValue> {
    Ok(Uint8Array::new(&JsFuture::from(response.array_buffer()?).await?).to_vec())
}

/// Orders that want one piece at once take turns, so that the later ones find it in the cache.
#[derive(Default)]
struct Turns(RefCell<BTreeMap<Piece, Weak<Mutex<()>>>>);

impl Turns {
    fn of(&self, piece: Piece) -> Rc<Mutex<()>> {
        let mut turns = self.0.borrow_mut();
        turns.retain(|_, turn| turn.strong_count() > 0);
        let turn = turns
            .get(&piece)
            .and_then(Weak::upgrade)
            .unwrap_or_default();
        turns.insert(piece, Rc::downgrade(&turn));
        turn
    }
}

pub struct PieceStore {
    /// What the names of this site's caches start with.
    prefix: String,
    /// The address of the site's folder of trees.
    trees: String,
    turns: Turns,
}

impl PieceStore {
    /// `storage` is `refsift:` and the site's path.
    pub fn new(storage: &str) -> Self {
        let path = storage.split_once(':').map_or("/", |(_, path)| path);
        Self {
            prefix: format!("{storage} "),
            turns: Turns::default(),
            trees: format!("{}{path}{TREES_FOLDER}", scope().origin()),
        }
    }

    async fn open(&self, name: &str) -> Option<Cache> {
        settled(caches()?.open(&[&self.prefix, name].concat()))
            .await
            .ok()
    }

    /// Erases all that was cached of published trees.
    pub async fn erase(&self) -> Option<()> {
        let names: Array = settled(caches()?.keys()).await.ok()?;
        for name in names
            .iter()
            .filter_map(|name| name.as_string())
            .filter(|name| name.starts_with(&self.prefix))
        {
            JsFuture::from(caches()?.delete(&name)).await.ok()?;
        }
        Some(())
    }

    pub async fn fulfil(&self, order: Order, tell: &dyn Fn(Event)) {
        let name = if order.keeps {
            format!("kept {}", order.tree)
        } else {
            "pieces".to_owned()
        };
        let run = Run {
            folder: format!("{}/{}/{PIECES_FOLDER}", self.trees, order.tree),
            cache: self.open(&name).await,
            order: &order,
            turns: &self.turns,
            has_downloaded: Cell::new(false),
        };
        if let Err(stall) = run.all(tell).await
            && order.is_wanted()
        {
            tell(Event::Stalled(order.job, stall));
        }
    }
}

struct Run<'a> {
    order: &'a Order,
    turns: &'a Turns,
    folder: String,
    /// Where what is fetched goes.
    cache: Option<Cache>,
    has_downloaded: Cell<bool>,
}

impl Run<'_> {
    /// Under which it is cached, whole.
    fn key(&self, piece: Piece) -> String {
        format!("{}/{}", self.folder, piece.name())
    }

    async fn all(&self, tell: &dyn Fn(Event)) -> Result<(), Stall> {
        let Order {
            pieces,
            allowance,
            keeps,
            ..
        } = self.order;
        if pieces.iter().map(|piece| piece.bytes()).sum::<u64>() > *allowance {
            let cost = async |&piece: &Piece| self.cached(piece).await.map_or(piece.bytes(), |_| 0);
            let costs = stream::iter(pieces)
                .map(cost)
                .buffer_unordered(FETCHES_AT_ONCE);
            let cost = costs.fold(0, async |all, cost| all + cost).await;
            if cost > *allowance {
                return Err(Stall::Costly(cost));
            }
        }
        let wanted = pieces.iter().take_while(|_| self.order.is_wanted());
        let each = stream::iter(wanted).map(|&piece| self.deliver(piece, tell));
        let outcome = each
            .buffer_unordered(FETCHES_AT_ONCE)
            .try_collect::<()>()
            .await;
        if *keeps && outcome.is_ok() {
            let all: BTreeSet<_> = pieces.iter().collect();
            self.drop_cached(|piece| !all.contains(&piece)).await;
        } else if self.has_downloaded.get() && !keeps {
            let mut newer = 0;
            let is_over_budget = |piece: Piece| {
                newer += piece.bytes();
                newer > CACHE_BYTES
            };
            self.drop_cached(is_over_budget).await;
        }
        outcome.map_err(Stall::Failed)
    }

    async fn deliver(&self, piece: Piece, tell: &dyn Fn(Event)) -> Result<(), String> {
        let turn = self.turns.of(piece);
        let _turn = turn.lock().await;
        let cached = self.read_cached(piece).await;
        let (job, was_downloaded) = (self.order.job, cached.is_none());
        let mut packed = match cached {
            Some(packed) => packed,
            None => self.download(piece).await?,
        };
        self.has_downloaded
            .set(self.has_downloaded.get() || was_downloaded);
        let storing = (was_downloaded || self.order.keeps)
            .then(|| self.store(piece, &mut packed))
            .flatten();
        let stored = async { JsFuture::from(storing?).await.ok() };
        if self.order.keeps {
            stored.await.ok_or("This browser will not store it: it may be out of space, or the site may lack HTTPS.")?;
            tell(Event::Fetched {
                job,
                piece,
                packed: None,
                was_downloaded,
            });
        } else {
            // A search neither waits for the cache nor depends on it.
            tell(Event::Fetched {
                job,
                piece,
                packed: Some(packed),
                was_downloaded,
            });
            stored.await;
        }
        Ok(())
    }

    async fn cached(&self, piece: Piece) -> Option<Response> {
        settled(caches()?.match_with_str(&self.key(piece)))
            .await
            .ok()
    }

    async fn read_cached(&self, piece: Piece) -> Option<Vec<u8>> {
        let packed = bytes_of(self.cached(piece).await?).await.ok();
        packed.filter(|packed| Piece::of(packed) == piece)
    }

    fn store(&self, piece: Piece, packed: &mut [u8]) -> Option<Promise> {
        let response = Response::new_with_opt_u8_array(Some(packed)).ok()?;
        Some(
            self.cache
                .as_ref()?
                .put_with_str(&self.key(piece), &response),
        )
    }

    /// `is_dropped` sees the newest first.
    async fn drop_cached(&self, mut is_dropped: impl FnMut(Piece) -> bool) -> Option<()> {
        let cache = self.cache.as_ref()?;
        let keys: Array = settled(cache.keys()).await.ok()?;
        for key in keys.iter().rev().map(Request::unchecked_from_js) {
            if key
                .url()
                .rsplit('/')
                .next()
                .and_then(Piece::from_name)
                .is_none_or(&mut is_dropped)
            {
                JsFuture::from(cache.delete_with_request(&key)).await.ok()?;
            }
        }
        Some(())
    }

    /// A second try gets past a passing fault, and past a damaged copy in the browser's own cache.
    async fn download(&self, piece: Piece) -> Result<Vec<u8>, String> {
        match self.download_once(piece, RequestCache::Default).await {
            Err(_) => self.download_once(piece, RequestCache::Reload).await,
            packed => packed,
        }
    }

    async fn download_once(&self, piece: Piece, cache: RequestCache) -> Result<Vec<u8>, String> {
        let out_of_reach = |_| {
            "The site is out of reach, and this part of the tree is not in this browser.".to_owned()
        };
        let (options, mut packed) = (RequestInit::new(), Vec::new());
        options.set_cache(cache);
        for file in piece.files() {
            let fetched =
                scope().fetch_with_str_and_init(&format!("{}/{file}", self.folder), &options);
            let response: Response = settled(fetched).await.map_err(out_of_reach)?;
            match response.status() {
                200 => packed.extend(bytes_of(response).await.map_err(out_of_reach)?),
                404 => return Err(MISSING.to_owned()),
                status => return Err(format!("The site answered with status {status}.")),
            }
        }
        (Piece::of(&packed) == piece)
            .then_some(packed)
            .ok_or_else(|| "A part of the tree arrived damaged.".to_owned())
    }
}
