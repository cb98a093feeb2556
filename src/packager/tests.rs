use super::*;
use tempfile::TempDir;

struct Site {
    stage: TempDir,
    left_out: Vec<String>,
}

impl Site {
    fn text(&self, name: &str) -> String {
        inputs::text(&self.stage.path().join(name)).unwrap()
    }

    fn deployment(&self) -> Value {
        let script = self.text("service-worker.js");
        let (_, json) = script.split_once('=').unwrap();
        let mut values = serde_json::Deserializer::from_str(json).into_iter();
        values.next().unwrap().unwrap()
    }

    fn seed_names(&self) -> Vec<String> {
        let html = self.text("index.html");
        let (_, rest) = html.split_once(r#"id="refsift-index">"#).unwrap();
        let index: Value = serde_json::from_str(rest.split('<').next().unwrap()).unwrap();
        let seeds = index["seeds"].as_array().unwrap().iter();
        seeds
            .map(|seed| seed["name"].as_str().unwrap().into())
            .collect()
    }
}

fn folder(files: &[(&str, &[u8])]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, bytes) in files {
        Asset::named(name, bytes.to_vec())
            .write(folder.path())
            .unwrap();
    }
    folder
}

fn build(glue: &str, seeds: &[(&str, &[u8])]) -> Result<Site> {
    let stage = folder(&[
        ("index.html", b"<html><head></head><body></body></html>"),
        ("app.js", glue.as_bytes()),
        ("app_bg.wasm", b"page"),
        ("unpacker.js", b""),
        ("unpacker_bg.wasm", b"unpacker"),
        ("worker.js", b"return Object.assign(__wbg_init,"),
        ("worker_bg.wasm", b"worker"),
    ]);
    let statics = Path::new(env!("CARGO_MANIFEST_DIR")).join("static");
    let left_out = package(&statics, folder(seeds).path(), stage.path(), Profile::Quick)?;
    Ok(Site { stage, left_out })
}

/// Bytes that gzip cannot shrink.
fn noise(size: usize) -> Vec<u8> {
    let mut bytes = vec![0; size];
    fastrand::Rng::with_seed(size as u64).fill(&mut bytes);
    bytes
}

#[test]
fn every_visible_file_is_a_seed_whatever_its_name() {
    let names = ["b.txt", ".gitkeep", "a/</script> #1?.txt", "é 100%.txt"];
    let site = build("", &names.map(|name| (name, &b"x"[..]))).unwrap();
    assert_eq!(
        site.seed_names(),
        ["a/</script> #1?.txt", "b.txt", "é 100%.txt"]
    );
    assert_eq!(site.text("seeds/é 100%.txt"), "x");
    let urls = site.deployment()["urls"].to_string();
    assert!(urls.contains("seeds/%C3%A9%20100%25.txt?v="), "{urls}");
}

#[test]
fn large_seeds_wait_to_be_opened_and_stay_out_of_the_single_file() {
    let large = noise(LARGE_SEED);
    let medium = noise(LARGE_SEED / 2);
    let site = build("", &[("large.tar", &large), ("medium.txt", &medium)]).unwrap();
    assert_eq!(site.left_out, ["large.tar"]);
    assert!(
        site.text("index.html")
            .contains(r#""inSingleFile":false,"name":"large.tar""#)
    );
    assert!(site.text("refsift.html").len() < ROOM_FOR_SEEDS);
    assert_eq!(site.seed_names(), ["large.tar", "medium.txt"]);
    let eager = site.deployment()["eager"].to_string();
    assert!(
        eager.contains("medium.txt") && !eager.contains("large.tar"),
        "{eager}"
    );
}

#[test]
fn a_build_changes_with_its_content_and_only_then() {
    let id = |glue, seed: &[u8]| build(glue, &[("a", seed)]).unwrap().deployment()["build"].take();
    assert_eq!(id("f()\n", b"1"), id("f()\r\n", b"1"));
    assert_ne!(id("f()", b"1"), id("g()", b"1"));
    assert_ne!(id("f()", b"1"), id("f()", b"2"));
}

#[test]
fn code_that_would_end_its_element_fails_the_build() {
    let error = build("'</SCRIPT>'", &[]).err().unwrap();
    assert_eq!(error.to_string(), "cannot put `</script` inside <script>");
}

#[test]
fn only_indentation_and_whole_lines_of_comment_are_dropped() {
    let glue = "  // a\n/**\n * b\n */\n  f('//');\n\n/** c */\n/** d */ g(); // e\n* h();\n";
    let html = build(glue, &[]).unwrap().text("index.html");
    assert!(html.contains("<script>f('//');\n/** d */ g(); // e\n* h();\n"));
}

#[test]
fn a_checksums_table_is_left_out_and_comes_back() {
    let crc = |byte: u32| (0..8).fold(byte, |it, _| (it >> 1) ^ (0xEDB8_8320 * (it & 1)));
    let table = Vec::from_iter((0..256).map(crc).flat_map(u32::to_le_bytes));
    let bytes = [b"odd", &table[..], b"between", &table[..1000]].concat();
    let folded = crate::linear_tables::fold(&bytes);
    let is_zero = |byte: &&u8| **byte == 0;
    assert!(folded[..3 + table.len()].iter().filter(is_zero).count() > 980);
    assert_eq!(crate::linear_tables::unfold(folded), Some(bytes));
}
