//! What the page does for WebKit alone, in browsers that pass themselves off as it.

use crate::support::{App, Kind, checkout, dist, file_url};

in_both_browsers!(
    from_a_disk_the_worker_is_sent_no_blob,
    a_page_that_is_kept_for_back_ends_its_worker_and_loads_anew,
);

fn pass_for_webkit(app: &App) {
    app.eval("void Object.defineProperty(navigator, 'vendor', { value: 'Apple Computer, Inc.' })");
}

fn from_a_disk_the_worker_is_sent_no_blob(kind: Kind) {
    let app = App::start(kind);
    app.visit(&file_url(&dist().join("refsift.html")), "41 of 41 lines");
    pass_for_webkit(&app);
    app.eval(
        "void ((post) => Worker.prototype.postMessage = function (message) {
            if (message.some((part) => part instanceof Blob)) console.error('a blob was sent');
            post.call(this, message);
        })(Worker.prototype.postMessage)",
    );
    app.open_file("gate.txt", "a.c:1:gate = 1;\n");
    app.wait_for_status("1 of 1 lines");
    app.upload("Open folder", &[&checkout("tests/fixtures/ferry")]);
    app.search("ring_push");
    app.wait_for_status("5 of 5 lines");
}

fn a_page_that_is_kept_for_back_ends_its_worker_and_loads_anew(kind: Kind) {
    let app = App::start(kind);
    pass_for_webkit(&app);
    app.eval("void (Worker.prototype.terminate = () => window.hasEnded = true)");
    let event =
        |name| format!("dispatchEvent(new PageTransitionEvent('{name}', {{ persisted: true }}))");
    app.eval(&event("pagehide"));
    app.wait_until("window.hasEnded");
    app.eval(&format!("void setTimeout(() => {})", event("pageshow")));
    app.wait_until("!window.hasEnded");
    app.wait_for_status("41 of 41 lines");
}
