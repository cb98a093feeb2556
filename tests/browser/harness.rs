//! Other tests pass when the harness sees no fault, so these show that it does see faults, and
//! that its input arrives.

use crate::support::{Browser, Kind, Server, eventually};

in_both_browsers!(faults_are_seen, input_arrives);

fn show(kind: Kind, html: &str) -> (Browser, Server) {
    let browser = Browser::start(kind);
    let page = browser.file(
        "index.html",
        format!("<!doctype html><link rel=icon href=data:,>{html}"),
    );
    let server = Server::start(page.parent().unwrap());
    browser.open(&server.url(""));
    (browser, server)
}

fn faults_are_seen(kind: Kind) {
    let (browser, _server) = show(
        kind,
        r#"<meta http-equiv="Content-Security-Policy" content="img-src data:">
        <script>console.error("logged"); throw new Error("thrown")</script>
        <img>"#,
    );
    browser.eval("document.images[0].src = 'refused.png'");
    let mut errors = String::new();
    eventually(|| {
        errors += &browser.take_errors().concat();
        let seen = ["logged", "thrown", "refused.png"]
            .iter()
            .all(|fault| errors.contains(fault));
        seen.then_some(()).ok_or(errors.clone())
    });
    let violations = browser.accessibility_violations().concat();
    assert!(violations.contains("image-alt"), "{violations}");
    browser.take_errors();
}

fn input_arrives(kind: Kind) {
    let (browser, _server) = show(
        kind,
        r#"<label>Words <input></label> <output></output>
        <input type=file aria-label="Folder" webkitdirectory hidden>
        <script>
        const say = (text) => (document.querySelector("output").textContent = text);
        document.onpaste = (event) => say(`pasted ${event.clipboardData.getData("text/plain")}`);
        onchange = ({ target: { files } }) => files && say(`picked ${files[0].webkitRelativePath}`);
        ondragover = (event) => event.preventDefault();
        ondrop = (event) => (event.preventDefault(), say(`dropped ${event.dataTransfer.files[0].name}`));
        </script>"#,
    );
    browser.paste("a listing");
    browser.wait_for_status("pasted a listing");
    assert_eq!(browser.clipboard(), "a listing");

    let words = browser.named("Words");
    words.type_text("old");
    words.fill("->Ep");
    browser.press("Home Shift+ArrowRight Delete");
    assert_eq!(words.value(), ">Ep");

    let file = browser.file("tree/a.c", "int a;");
    browser.drop_files(&[&file]);
    browser.wait_for_status("dropped a.c");
    browser.upload("Folder", &[file.parent().unwrap()]);
    browser.wait_for_status("picked tree/a.c");
}
