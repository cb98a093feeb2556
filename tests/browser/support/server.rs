//! Serves a folder on loopback as GitHub Pages would: under a sub-path, and with no headers that
//! the site could depend on.

#[path = "../../../src/dev_tools/media_type.rs"]
mod media_type;

use media_type::media_type;
use percent_encoding::percent_decode_str;
use std::ffi::OsStr;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

#[derive(Clone, Debug)]
pub struct Request {
    /// Decoded, from the server's root, without the query.
    pub path: String,
    /// The file that was sent, if there was one.
    pub file: Option<PathBuf>,
}

/// What some hosts do, and GitHub Pages does not.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Quirk {
    /// Sends `.gz` files with `Content-Encoding: gzip`, as Flask does.
    LabelsGzip,
    /// Redirects `name.html` to `name`, as Cloudflare Pages does.
    DropsHtmlExtension,
    /// Adds a line to each `.txt` file.
    RewritesText,
    /// Has the browser erase the origin's storage whenever a `.clear` file is fetched.
    ClearsSiteData,
    /// Compresses every file.
    GzipsAll,
    /// Breaks off in the middle of a published tree's pieces.
    DropsPieces,
    /// Changes a byte of each of those.
    DamagesPieces,
}

#[derive(Default)]
struct State {
    quirk: Option<Quirk>,
    /// Each sub-path, and the folder that it serves.
    sites: Vec<(String, PathBuf)>,
    requests: Vec<Request>,
    /// A part of the paths that get no answer for now, and the requests that wait.
    held: Option<(String, Vec<tiny_http::Request>)>,
}

pub struct Server {
    origin: String,
    state: Arc<Mutex<State>>,
    running: Option<(Arc<tiny_http::Server>, JoinHandle<()>)>,
}

impl Server {
    pub const SUB_PATH: &str = "/team/refsift/";

    pub fn start(folder: &Path) -> Self {
        let http = Arc::new(tiny_http::Server::http("127.0.0.1:0").unwrap());
        let state = Arc::<Mutex<State>>::default();
        let thread = thread::spawn({
            let (http, state) = (http.clone(), state.clone());
            move || {
                http.incoming_requests()
                    .for_each(|request| answer(request, &state))
            }
        });
        let server = Self {
            origin: format!("http://{}", http.server_addr()),
            state,
            running: Some((http, thread)),
        };
        server.deploy(folder);
        server
    }

    pub fn with_quirk(folder: &Path, quirk: Quirk) -> Self {
        let server = Self::start(folder);
        server.set_quirk(Some(quirk));
        server
    }

    pub fn set_quirk(&self, quirk: Option<Quirk>) {
        self.state.lock().unwrap().quirk = quirk;
    }

    /// The address of the site, followed by `rest`, such as a fragment.
    pub fn url(&self, rest: &str) -> String {
        format!("{}{}{rest}", self.origin, Self::SUB_PATH)
    }

    /// Replaces the site with another build.
    pub fn deploy(&self, folder: &Path) {
        self.deploy_at(Self::SUB_PATH, folder);
    }

    /// Serves a site under another sub-path of the same origin, and returns its address.
    pub fn deploy_at(&self, sub_path: &str, folder: &Path) -> String {
        let sites = &mut self.state.lock().unwrap().sites;
        sites.insert(0, (sub_path.to_owned(), folder.to_owned()));
        format!("{}{sub_path}", self.origin)
    }

    /// The requests since the last call.
    pub fn take_requests(&self) -> Vec<Request> {
        std::mem::take(&mut self.state.lock().unwrap().requests)
    }

    /// Until [`Self::release`], requests whose path has this part are neither answered nor listed.
    pub fn hold(&self, part: &str) {
        self.state.lock().unwrap().held = Some((part.to_owned(), Vec::new()));
    }

    pub fn release(&self) {
        let (_, waiting) = self.state.lock().unwrap().held.take().unwrap();
        for request in waiting {
            answer(request, &self.state);
        }
    }

    pub fn stop(&mut self) {
        if let Some((http, thread)) = self.running.take() {
            http.unblock();
            thread.join().unwrap();
        }
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.stop();
    }
}

fn answer(request: tiny_http::Request, state: &Mutex<State>) {
    let path = request.url().split('?').next().unwrap_or_default();
    let path = percent_decode_str(path).decode_utf8_lossy().into_owned();
    let mut state = state.lock().unwrap();
    if let Some((_, waiting)) = state.held.as_mut().filter(|(part, _)| path.contains(part)) {
        return waiting.push(request);
    }
    let quirk = state.quirk;
    let drops_extension = quirk == Some(Quirk::DropsHtmlExtension);
    let file = (state.sites.iter())
        .find_map(|(sub_path, folder)| Some(folder.join(path.strip_prefix(sub_path)?)))
        .map(|file| match file.extension() {
            _ if file.is_dir() => file.join("index.html"),
            None if drops_extension => file.with_extension("html"),
            _ => file,
        })
        .filter(|file| file.is_file() && !path.contains("..") && !path.contains("//"));
    let redirect = (path.strip_suffix(".html").map(str::to_owned)).filter(|_| drops_extension);
    state.requests.push(Request {
        path,
        file: file.clone(),
    });
    thread::spawn(move || match (redirect, file) {
        (Some(to), _) => send(
            request,
            "308 Permanent Redirect",
            &format!("Location: {to}\r\n"),
            &[],
        ),
        (None, Some(file)) => send_file(request, &file, quirk),
        (None, None) => send(
            request,
            "404 Not Found",
            "Content-Type: text/plain\r\n",
            &[],
        ),
    });
}

fn send_file(request: tiny_http::Request, file: &Path, quirk: Option<Quirk>) -> io::Result<()> {
    let mut headers = format!("Content-Type: {}\r\n", media_type(file));
    let mut body = fs::read(file)?;
    match (quirk, file.extension().and_then(OsStr::to_str)) {
        (Some(Quirk::LabelsGzip), Some("gz")) => headers += "Content-Encoding: gzip\r\n",
        (Some(Quirk::GzipsAll), _) => {
            let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
            gzip.write_all(&body)?;
            body = gzip.finish()?;
            headers += "Content-Encoding: gzip\r\n";
        }
        (Some(Quirk::DropsPieces), Some("bin")) => {
            // A chunk that makes no sense ends the response, though the connection stays open.
            let mut writer = request.into_writer();
            writer.write_all(
                b"HTTP/1.1 200 OK\r\nTransfer-Encoding: chunked\r\nConnection: close\r\n\r\n",
            )?;
            writer.write_all(b"1\r\n(\r\nlost\r\n")?;
            return writer.flush();
        }
        (Some(Quirk::DamagesPieces), Some("bin")) => body[9] ^= 1,
        (Some(Quirk::RewritesText), Some("txt")) => body.push(b'\n'),
        (Some(Quirk::ClearsSiteData), Some("clear")) => {
            headers += "Clear-Site-Data: \"storage\"\r\n";
        }
        _ => {}
    }
    send(request, "200 OK", &headers, &body)
}

fn send(request: tiny_http::Request, status: &str, headers: &str, body: &[u8]) -> io::Result<()> {
    let mut writer = request.into_writer();
    // Without the HTTP cache and kept connections, a stopped server is really gone.
    let head = format!(
        "HTTP/1.1 {status}\r\n{headers}Content-Length: {}\r\n\
         Cache-Control: no-store\r\nConnection: close\r\n\r\n",
        body.len()
    );
    writer.write_all(head.as_bytes())?;
    writer.write_all(body)?;
    writer.flush()
}
