//! What a user does: keys, clicks, the clipboard and files. Events are real wherever a driver can
//! make them.

use super::{Browser, Element, Kind, eventually};
use ignore::WalkBuilder;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

/// The modifier of the clipboard's shortcuts.
const PRIMARY: &str = if cfg!(target_os = "macos") {
    "Meta"
} else {
    "Control"
};

impl Browser {
    /// Presses keys wherever the focus is, such as `"j j Shift+ArrowDown Control+c Enter"`.
    #[track_caller]
    pub fn press(&self, chords: &str) {
        self.strike(
            chords
                .split(' ')
                .map(|chord| chord.split('+').map(key_code).collect()),
        );
    }

    /// Types wherever the focus is.
    #[track_caller]
    pub fn type_text(&self, text: &str) {
        self.strike(text.chars().map(|key| vec![key]));
    }

    #[track_caller]
    fn strike(&self, chords: impl Iterator<Item = Vec<char>>) {
        self.wait_for_calm();
        let mut actions = Vec::new();
        for keys in chords {
            actions.extend(
                keys.iter()
                    .map(|key| json!({ "type": "keyDown", "value": key })),
            );
            actions.extend(
                keys.iter()
                    .rev()
                    .map(|key| json!({ "type": "keyUp", "value": key })),
            );
        }
        let keyboard = json!({ "type": "key", "id": "keyboard", "actions": actions });
        self.driver
            .post("/actions", json!({ "actions": [keyboard] }));
    }

    /// Pastes wherever the focus is.
    pub fn paste(&self, text: &str) {
        self.paste_flavours(&[("text/plain", text)]);
    }

    /// Pastes several media types at once, as a copy from a web page has them.
    pub fn paste_flavours(&self, flavours: &[(&str, &str)]) {
        self.call("hijackCopy", &[json!(flavours)]).unwrap();
        self.press(&format!("{PRIMARY}+c {PRIMARY}+v"));
    }

    pub fn clipboard(&self) -> String {
        self.call("hijackPaste", &[]).unwrap();
        self.press(&format!("{PRIMARY}+v"));
        self.wait_until("window.pastedText !== undefined");
        self.eval("window.pastedText").as_str().unwrap().to_owned()
    }

    /// Picks files, or one folder, in the file input of this name, even if it is hidden.
    #[track_caller]
    pub fn upload(&self, name: &str, paths: &[&Path]) {
        let find = "arguments[0].find((element) => element.type === 'file')";
        let reference = eventually(|| {
            let input = self.try_eval(find, &[self.call("mightBeNamed", &[json!(name)])?])?;
            input
                .is_object()
                .then_some(input)
                .ok_or(format!("no file input is named {name:?}"))
        });
        match paths {
            [folder] if folder.is_dir() && self.kind == Kind::Firefox => {
                self.imitate_folder_pick(reference, folder)
            }
            _ => Element {
                browser: self,
                reference,
            }
            .pick(paths),
        }
    }

    /// Firefox's driver picks only files.
    fn imitate_folder_pick(&self, input: Value, folder: &Path) {
        let files = files_under(folder);
        let files: Vec<_> = files.iter().map(|path| &**path).collect();
        let parent = folder.parent().unwrap();
        let relative: Vec<_> = files
            .iter()
            .map(|file| file.strip_prefix(parent).unwrap())
            .collect();
        self.call(
            "pickAsFolder",
            &[self.input_holding(&files), input, json!(relative)],
        )
        .unwrap();
    }

    fn input_holding(&self, files: &[&Path]) -> Value {
        let input = Element {
            browser: self,
            reference: self.call("addFileInput", &[]).unwrap(),
        };
        input.pick(files);
        input.reference
    }

    /// Drops files on the middle of the page. Firefox's driver cannot, so there the event and its folders are scripted.
    pub fn drop_files(&self, paths: &[&Path]) {
        if self.kind == Kind::Firefox {
            return self.call_with_files("dropFilesOf", paths);
        }
        let mut event = self.eval("{ x: innerWidth / 2, y: innerHeight / 2 }");
        event["data"] = json!({ "items": [], "files": paths, "dragOperationsMask": 1 });
        for step in ["dragEnter", "dragOver", "drop"] {
            event["type"] = json!(step);
            self.cdp("Input.dispatchDragEvent", event.clone());
        }
    }

    /// Call it after a change to folders that were dropped. Firefox's scripted ones do not see the disk.
    pub fn refresh_dropped(&self, paths: &[&Path]) {
        if self.kind == Kind::Firefox {
            self.call_with_files("refillDropped", paths);
        }
    }

    fn call_with_files(&self, function: &str, paths: &[&Path]) {
        let (mut files, mut names) = (Vec::new(), Vec::new());
        for path in paths {
            for file in files_under(path) {
                names.push(
                    file.strip_prefix(path.parent().unwrap())
                        .unwrap()
                        .to_owned(),
                );
                files.push(file);
            }
        }
        let input = self.input_holding(&Vec::from_iter(files.iter().map(|path| &**path)));
        self.call(function, &[input, json!(names)]).unwrap();
    }
}

impl Element<'_> {
    #[track_caller]
    pub fn click(&self) {
        self.browser.driver.post(&self.path("click"), json!({}));
    }

    /// Focuses the element, and types after what it holds.
    #[track_caller]
    pub fn type_text(&self, text: &str) {
        self.browser
            .driver
            .post(&self.path("value"), json!({ "text": text }));
    }

    /// Types over what the element holds.
    #[track_caller]
    pub fn fill(&self, text: &str) {
        self.type_text("");
        self.browser.press(&format!("{PRIMARY}+a Backspace"));
        self.browser.type_text(text);
    }

    /// Clicks some times in a row, perhaps with a modifier held.
    pub fn click_with(&self, modifier: Option<&str>, times: usize) {
        let driver = &self.browser.driver;
        if let Some(modifier) = modifier {
            let down = json!({ "type": "keyDown", "value": key_code(modifier) });
            let keyboard = json!({ "type": "key", "id": "keyboard", "actions": [down] });
            driver.post("/actions", json!({ "actions": [keyboard] }));
        }
        self.hover();
        let click = ["pointerDown", "pointerUp"].map(|step| json!({ "type": step, "button": 0 }));
        let clicks = Vec::from_iter(click.iter().cycle().take(2 * times));
        self.use_mouse(json!(clicks));
        driver.send("DELETE", "/actions", None).unwrap();
    }

    pub fn hover(&self) {
        let travel = json!({ "type": "pointerMove", "origin": self.reference, "x": 0, "y": 0 });
        self.use_mouse(json!([travel]));
    }

    pub fn right_click(&self) {
        self.hover();
        self.use_mouse(
            json!([{ "type": "pointerDown", "button": 2 }, { "type": "pointerUp", "button": 2 }]),
        );
    }

    pub fn drag_by(&self, pixels: i64) {
        self.hover();
        let by = |x: i64| json!({ "type": "pointerMove", "origin": "pointer", "x": x, "y": 0 });
        let button = |change: &str| json!({ "type": change, "button": 0 });
        // The middle of a thin rule may be rounded to the pixel before it.
        self.use_mouse(json!([
            by(1),
            button("pointerDown"),
            by(1),
            by(pixels),
            button("pointerUp")
        ]));
    }

    fn use_mouse(&self, actions: Value) {
        let mouse = json!({ "type": "pointer", "id": "mouse", "actions": actions });
        self.browser
            .driver
            .post("/actions", json!({ "actions": [mouse] }));
    }

    /// Turns the mouse wheel over the element.
    pub fn scroll_by(&self, pixels: i64) {
        let turn = json!({
            "type": "scroll", "origin": self.reference, "x": 0, "y": 0, "deltaX": 0, "deltaY": pixels,
        });
        let wheel = json!({ "type": "wheel", "id": "wheel", "actions": [turn] });
        self.browser
            .driver
            .post("/actions", json!({ "actions": [wheel] }));
    }

    #[track_caller]
    fn pick(&self, paths: &[&Path]) {
        let paths: Vec<_> = paths.iter().map(|path| path.to_str().unwrap()).collect();
        self.type_text(&paths.join("\n"));
    }
}

/// Without links, which Firefox leaves out.
fn files_under(path: &Path) -> Vec<PathBuf> {
    let walk = WalkBuilder::new(path)
        .standard_filters(false)
        .build()
        .map(Result::unwrap);
    let files = walk.filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
    files.map(|entry| entry.into_path()).collect()
}

/// WebDriver's code for a key that is named as in `KeyboardEvent.key`.
fn key_code(name: &str) -> char {
    match name {
        "Backspace" => '\u{e003}',
        "Tab" => '\u{e004}',
        "Enter" => '\u{e006}',
        "Shift" => '\u{e008}',
        "Control" => '\u{e009}',
        "Alt" => '\u{e00a}',
        "Escape" => '\u{e00c}',
        "Space" => ' ',
        "PageUp" => '\u{e00e}',
        "PageDown" => '\u{e00f}',
        "End" => '\u{e010}',
        "Home" => '\u{e011}',
        "ArrowLeft" => '\u{e012}',
        "ArrowUp" => '\u{e013}',
        "ArrowRight" => '\u{e014}',
        "ArrowDown" => '\u{e015}',
        "Delete" => '\u{e017}',
        "Meta" => '\u{e03d}',
        _ => name
            .parse()
            .unwrap_or_else(|_| panic!("no key is named {name:?}")),
    }
}
