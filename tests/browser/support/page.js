// The harness's side in the page. Each call is sent with all of this text.
/* oxlint-disable no-unused-vars */

/** @param {string} selector @param {string} text */
function withText(selector, text) {
  return [...document.querySelectorAll(selector)].filter((e) => e.textContent.includes(text));
}

/**
 * Narrows the search, since asking the browser for an accessible name is slow.
 * @param {string} name
 */
function mightBeNamed(name) {
  const squeeze = (/** @type {string} */ text) => text.replace(/\s/g, "");
  const nameable = "a, button, input, select, textarea, summary, dialog, [role], [aria-label]";
  return withText(nameable, "").filter((element) => {
    const labels = [
      ...(/** @type {HTMLInputElement} */ (element).labels ?? []),
      ...(element.ariaLabelledByElements ?? []),
      element,
    ];
    const texts = [
      ...labels.map((label) => label.textContent),
      ...["aria-label", "title", "placeholder"].map((key) => element.getAttribute(key)),
    ];
    return squeeze(texts.join("")).includes(squeeze(name));
  });
}

/** Resolves once the page has stopped changing, or soon anyway if long work keeps it changing. */
function calm() {
  return new Promise((resolve) => {
    const done = () => resolve(changes.disconnect());
    let quiet = setTimeout(done, 40);
    const changes = new MutationObserver(() => {
      clearTimeout(quiet);
      quiet = setTimeout(done, 40);
    });
    changes.observe(document, { subtree: true, childList: true, attributes: true, characterData: true });
    setTimeout(done, 400);
  });
}

function settledStatuses() {
  if (document.querySelector("[role=grid][aria-busy=true]")) return "a busy grid";
  return withText("[role=status], output", "").map((status) => status.textContent.trim());
}

/**
 * Makes the next copy put this on the clipboard, unseen by the page.
 * @param {[string, string][]} flavours media types and their text
 */
function hijackCopy(flavours) {
  const done = new AbortController();
  const first = { capture: true, signal: done.signal };
  addEventListener("keydown", (event) => event.stopImmediatePropagation(), first);
  addEventListener(
    "copy",
    (event) => {
      for (const [type, text] of flavours) event.clipboardData?.setData(type, text);
      event.preventDefault();
      event.stopImmediatePropagation();
      done.abort();
    },
    first,
  );
}

/** Pastes land here instead of in the page, once. */
function hijackPaste() {
  const listener = (/** @type {ClipboardEvent} */ event) => {
    Object.assign(window, { pastedText: event.clipboardData?.getData("text/plain") });
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  Object.assign(window, { pastedText: undefined });
  addEventListener("paste", listener, { capture: true, once: true });
}

function logViolations() {
  if ("isWatched" in window) return;
  Object.assign(window, { isWatched: true });
  addEventListener("securitypolicyviolation", ({ effectiveDirective, blockedURI }) =>
    window.console.error(`${effectiveDirective} refused ${blockedURI}`),
  );
}

/**
 * Moves the files of one input to another, as if they had been picked there as a folder.
 * @param {HTMLInputElement} from @param {HTMLInputElement} to @param {string[]} paths
 */
function pickAsFolder(from, to, paths) {
  const transfer = new DataTransfer();
  [...(from.files ?? [])].forEach((file, i) => {
    transfer.items.add(Object.defineProperty(file, "webkitRelativePath", { value: paths[i] }));
  });
  from.remove();
  to.files = transfer.files;
  for (const type of ["input", "change"]) to.dispatchEvent(new Event(type, { bubbles: true }));
}

function addFileInput() {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  return document.documentElement.appendChild(input);
}

/**
 * What the browser's entries API would give for these files, each named by its path.
 * @param {[string, File][]} files @returns {{ name: string, isDirectory: boolean, content: File }[]}
 */
function entriesOf(files) {
  const names = new Set(files.map(([path]) => path.split("/")[0]));
  return [...names].map((name) => {
    const content = files.find(([path]) => path === name)?.[1];
    const within = files.filter(([path]) => path.startsWith(`${name}/`));
    const children = entriesOf(within.map(([path, file]) => [path.slice(name.length + 1), file]));
    const file = (/** @type {Function} */ give) => give(content);
    const values = { name, isDirectory: !content, content: content ?? new File([], name), children, file };
    return Object.create(FileSystemDirectoryEntry.prototype, Object.getOwnPropertyDescriptors(values));
  });
}

/** @param {HTMLInputElement} input @param {string[]} paths */
function entriesHeldBy(input, paths) {
  input.remove();
  return entriesOf([...(input.files ?? [])].map((file, i) => [paths[i], file]));
}

/** Gives the scripted folders of the last drop these files. @param {HTMLInputElement} input @param {string[]} paths */
function refillDropped(input, paths) {
  entriesHeldBy(input, paths).forEach((entry, i) => Object.assign(Reflect.get(window, "dropped")[i], entry));
}

/** @param {HTMLInputElement} input @param {string[]} paths */
function dropFilesOf(input, paths) {
  const folders = FileSystemDirectoryEntry.prototype;
  const { createReader } = folders;
  /** @this {FileSystemDirectoryEntry & { children: FileSystemEntry[] }} */
  folders.createReader = function () {
    try {
      return createReader.call(this);
    } catch {
      // The browser's own method refuses a scripted entry. A test's stand-in for it comes first.
      const left = [...this.children];
      return { readEntries: (give) => give(left.splice(0)) };
    }
  };
  const entries = entriesHeldBy(input, paths);
  Object.assign(window, { dropped: entries });
  const dataTransfer = new DataTransfer();
  for (const entry of entries) {
    Object.assign(dataTransfer.items.add(entry.content) ?? {}, { webkitGetAsEntry: () => entry });
  }
  for (const type of ["dragenter", "dragover", "drop"]) {
    const event = new DragEvent(type, { dataTransfer, bubbles: true, cancelable: true });
    document.elementFromPoint(innerWidth / 2, innerHeight / 2)?.dispatchEvent(event);
  }
}
