//! Packs the WebAssembly. A host's gzip would leave it half as large again as LZMA does.

use std::io::Write;
use std::path::Path;
use std::thread;

use anyhow::Result;
use lzma_rust2::{LzmaOptions, LzmaWriter};
use serde_json::{Value, json};

use crate::asset::{Asset, gzip, integrity};
use crate::starter::{self, Cut};
use crate::{inputs, linear_tables, starter_contents};

#[derive(Clone, Copy, PartialEq)]
pub enum Profile {
    Release,
    /// Has no starters and only gzip, since both take time.
    Quick,
}

/// One binary, packed.
pub struct Code {
    pub asset: Asset,
    unpacked_integrity: String,
}

impl Code {
    fn pack(name: &str, wasm: &[u8], profile: Profile) -> Result<Self> {
        let asset = match profile {
            Profile::Release => Asset::hashed(name, "wasm.lzma", lzma(&linear_tables::fold(wasm))?),
            Profile::Quick => {
                Asset::hashed(name, "wasm.gz", gzip(wasm, flate2::Compression::fast())?)
            }
        };
        Ok(Self {
            asset,
            unpacked_integrity: integrity(wasm),
        })
    }

    /// Where the browser's cache holds it once it has been unpacked. The site has no such file.
    pub fn unpacked_url(&self) -> String {
        format!("{}?unpacked", self.asset.url)
    }

    /// What `static/types.d.ts` calls `Code`.
    pub fn link(&self) -> Value {
        let mut link = self.asset.link();
        link["unpacked"] =
            json!({ "url": self.unpacked_url(), "integrity": self.unpacked_integrity });
        link
    }
}

fn lzma(bytes: &[u8]) -> Result<Vec<u8>> {
    let options = LzmaOptions {
        // Instructions are not aligned.
        pb: 0,
        nice_len: LzmaOptions::NICE_LEN_MAX,
        ..LzmaOptions::with_preset(6)
    };
    let mut writer = LzmaWriter::new_use_header(Vec::new(), &options, Some(bytes.len() as u64))?;
    writer.write_all(bytes)?;
    Ok(writer.finish()?)
}

pub struct Binaries {
    pub unpacker: Asset,
    pub page: Code,
    pub worker: Code,
    /// Each by its name in `Index`.
    pub starters: Vec<(&'static str, Asset)>,
}

impl Binaries {
    pub fn take(stage: &Path, profile: Profile) -> Result<Self> {
        let take = |name| inputs::take(&stage.join(format!("{name}_bg.wasm")), inputs::bytes);
        let (page, mut worker, mut parts) = (take("app")?, take("worker")?, Vec::new());
        if profile == Profile::Release {
            let contents = [&starter_contents::LISTING, &starter_contents::REVIEW];
            let Cut { whole, starters } = starter::cut(&worker, contents)?;
            worker = whole;
            parts.extend(["listing", "review"].into_iter().zip(starters));
        }
        let pack_starter = |(name, wasm): (_, Vec<u8>)| {
            let code = Code::pack(&format!("{name}-starter"), &wasm, profile)?;
            Ok((name, code.asset))
        };
        thread::scope(|scope| {
            let worker = scope.spawn(|| Code::pack("worker", &worker, profile));
            Ok(Self {
                unpacker: Asset::hashed("unpacker", "wasm", take("unpacker")?),
                page: Code::pack("app", &page, profile)?,
                starters: parts.into_iter().map(pack_starter).collect::<Result<_>>()?,
                worker: worker.join().expect("packing does not panic")?,
            })
        })
    }

    /// Those that the single file holds, by their names in `Index`.
    pub fn essential(&self) -> [(&'static str, &Asset); 3] {
        [
            ("unpacker", &self.unpacker),
            ("page", &self.page.asset),
            ("worker", &self.worker.asset),
        ]
    }
}
