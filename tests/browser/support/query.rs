//! Finds things in the page as a user would, by their names and text, waiting until they appear.

use super::{Browser, eventually};
use serde_json::{Value, json};

const ELEMENT_KEY: &str = "element-6066-11e4-a52e-4f735466cecf";

pub struct Element<'a> {
    pub(super) browser: &'a Browser,
    /// Stands for the element among the arguments of a script.
    pub reference: Value,
}

impl Browser {
    /// The value of a JavaScript expression, which may use `await`.
    #[track_caller]
    pub fn eval(&self, expression: &str) -> Value {
        self.try_eval(expression, &[]).unwrap()
    }

    /// As [`Self::eval`], with `arguments` in scope.
    pub fn try_eval(&self, expression: &str, arguments: &[Value]) -> Result<Value, String> {
        let script = format!("return (async () => ({expression}\n))()");
        let body = json!({ "script": script, "args": arguments });
        self.driver.send("POST", "/execute/sync", Some(body))
    }

    /// Calls a function of `page.js`.
    pub(super) fn call(&self, function: &str, arguments: &[Value]) -> Result<Value, String> {
        let helpers = include_str!("page.js");
        let call = format!("(() => {{ {helpers}; return {function}(...arguments); }})()");
        self.try_eval(&call, arguments)
    }

    /// A person acts on what they see, and not on what is about to be replaced.
    pub(super) fn wait_for_calm(&self) {
        // It fails only if the page is being left, and the action then says what is wrong.
        let _ = self.call("calm", &[]);
    }

    /// Waits until a JavaScript expression is truthy.
    #[track_caller]
    pub fn wait_until(&self, expression: &str) {
        eventually(|| {
            let holds = self.try_eval(&format!("Boolean({expression})"), &[])? == true;
            holds.then_some(()).ok_or(format!("{expression} is false"))
        });
    }

    #[track_caller]
    pub fn wait_for_value(&self, expression: &str, expected: Value) {
        eventually(|| {
            let value = self.try_eval(expression, &[])?;
            (value == expected)
                .then_some(())
                .ok_or(format!("wanted {expected}, saw {value} from {expression}"))
        });
    }

    /// Waits until the matches of a CSS selector have exactly these texts.
    #[track_caller]
    pub fn wait_for_all(&self, selector: &str, texts: &[&str]) {
        let all = format!("[...document.querySelectorAll({})]", json!(selector));
        self.wait_for_value(
            &format!("{all}.map((element) => element.textContent.trim())"),
            json!(texts),
        );
    }

    /// Clicks the first match of a CSS selector that holds this text, once it can be clicked.
    #[track_caller]
    pub fn click(&self, selector: &str, text: &str) {
        self.wait_for_calm();
        eventually(|| {
            let path = self.first(selector, text)?.path("click");
            self.driver.send("POST", &path, Some(json!({})))
        });
    }

    /// The text that the page shows.
    pub fn text(&self) -> String {
        self.find("body").text()
    }

    #[track_caller]
    pub fn wait_for_text(&self, text: &str) {
        self.wait_until(&format!(
            "document.body.innerText.includes({})",
            json!(text)
        ));
    }

    /// Waits until a status reads exactly so, such as `3 of 41 lines`, and no grid is busy.
    #[track_caller]
    pub fn wait_for_status(&self, expected: &str) {
        eventually(|| {
            let statuses = self.call("settledStatuses", &[])?;
            let found = statuses
                .as_array()
                .is_some_and(|all| all.contains(&json!(expected)));
            found
                .then_some(())
                .ok_or(format!("wanted {expected:?}, saw {statuses}"))
        });
    }

    /// The first element that has this accessible name, as the browser computes it.
    #[track_caller]
    pub fn named(&self, name: &str) -> Element<'_> {
        eventually(|| {
            let mut near_misses = Vec::new();
            for element in self.elements(self.call("mightBeNamed", &[json!(name)])?) {
                let label = self
                    .driver
                    .send("GET", &element.path("computedlabel"), None)?;
                if label.as_str().map(str::trim) == Some(name) {
                    return Ok(element);
                }
                near_misses.push(label.to_string());
            }
            Err(format!(
                "nothing is named {name:?}; saw [{}]",
                near_misses.join(", ")
            ))
        })
    }

    /// The first match of a CSS selector.
    #[track_caller]
    pub fn find(&self, selector: &str) -> Element<'_> {
        self.find_with_text(selector, "")
    }

    /// The first match of a CSS selector that holds this text.
    #[track_caller]
    pub fn find_with_text(&self, selector: &str, text: &str) -> Element<'_> {
        eventually(|| self.first(selector, text))
    }

    fn first(&self, selector: &str, text: &str) -> Result<Element<'_>, String> {
        let found = self.elements(self.call("withText", &[json!(selector), json!(text)])?);
        (found.into_iter().next()).ok_or(format!("no {selector} holds {text:?}"))
    }

    /// Every match of a CSS selector, without waiting.
    pub fn all(&self, selector: &str) -> Vec<Element<'_>> {
        self.elements(
            self.call("withText", &[json!(selector), json!("")])
                .unwrap(),
        )
    }

    pub fn focused(&self) -> Element<'_> {
        Element {
            browser: self,
            reference: self.eval("document.activeElement"),
        }
    }

    fn elements(&self, references: Value) -> Vec<Element<'_>> {
        let references = references.as_array().into_iter().flatten().cloned();
        references
            .map(|reference| Element {
                browser: self,
                reference,
            })
            .collect()
    }
}

impl Element<'_> {
    pub(super) fn path(&self, command: &str) -> String {
        format!(
            "/element/{}/{command}",
            self.reference[ELEMENT_KEY].as_str().unwrap()
        )
    }

    #[track_caller]
    fn read(&self, command: &str) -> Option<String> {
        self.browser
            .driver
            .get(&self.path(command))
            .as_str()
            .map(str::to_owned)
    }

    #[track_caller]
    pub fn text(&self) -> String {
        self.read("property/innerText").unwrap_or_default()
    }

    #[track_caller]
    pub fn value(&self) -> String {
        self.read("property/value").unwrap_or_default()
    }

    /// The accessible name.
    #[track_caller]
    pub fn name(&self) -> String {
        self.read("computedlabel").unwrap_or_default()
    }

    #[track_caller]
    pub fn attribute(&self, name: &str) -> Option<String> {
        self.read(&format!("attribute/{name}"))
    }
}
