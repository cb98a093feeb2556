//! Serves a built site on loopback, for `./dev start`. Each request reads its file anew, so a
//! rebuild needs no restart.

mod media_type;

use std::fs::File;
use std::io;
use std::path::{Component, Path, PathBuf};

use anyhow::{Result, anyhow};
use clap::Parser;
use percent_encoding::percent_decode_str;
use tiny_http::{Header, Request, Response, Server};

use media_type::media_type;

#[derive(Parser)]
struct Arguments {
    site: PathBuf,
    port: u16,
}

fn main() -> Result<()> {
    let Arguments { site, port } = Arguments::parse();
    let server = Server::http(("127.0.0.1", port)).map_err(|error| {
        anyhow!("cannot listen on port {port} ({error}); try `./dev start --port PORT`")
    })?;
    eprintln!("serving at http://{}/", server.server_addr());
    for request in server.incoming_requests() {
        let file = file_at(&site, request.url());
        // A browser that has gone away needs no answer, so a failure to send one is dropped.
        std::thread::spawn(move || answer(request, file));
    }
    Ok(())
}

/// The file that an address names. No address leads out of the site.
fn file_at(site: &Path, url: &str) -> Option<PathBuf> {
    let path = url.split('?').next()?.strip_prefix('/')?;
    let path = percent_decode_str(path).decode_utf8().ok()?;
    let path = Path::new(if path.is_empty() { "index.html" } else { &path });
    let is_inside = path
        .components()
        .all(|part| matches!(part, Component::Normal(_)));
    Some(site.join(path)).filter(|file| is_inside && file.is_file())
}

fn answer(request: Request, file: Option<PathBuf>) -> io::Result<()> {
    let Some(file) = file else {
        return request.respond(Response::empty(404));
    };
    let mut response = Response::from_file(File::open(&file)?);
    for (name, value) in [
        ("Content-Type", media_type(&file)),
        ("Cache-Control", "no-cache"),
    ] {
        response.add_header(Header::from_bytes(name, value).expect("both headers are ASCII"));
    }
    request.respond(response)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_address_names_a_file_of_the_site_or_nothing() {
        let folder = tempfile::tempdir().unwrap();
        let site = folder.path().join("site");
        std::fs::create_dir(&site).unwrap();
        for file in ["site/index.html", "site/a b.txt", "outside.txt"] {
            std::fs::write(folder.path().join(file), "").unwrap();
        }
        assert_eq!(file_at(&site, "/?v=1"), Some(site.join("index.html")));
        assert_eq!(file_at(&site, "/a%20b.txt"), Some(site.join("a b.txt")));
        let absolute = format!("/{}/outside.txt", folder.path().display());
        for url in ["/none", "/../outside.txt", "/%2e%2e/outside.txt", &absolute] {
            assert_eq!(file_at(&site, url), None, "{url}");
        }
    }
}
