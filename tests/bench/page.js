// The benchmark's side in the page: a stopwatch that a user's event starts and the DOM stops.
(() => {
  /** @param {string} selector */
  const find = (selector) => document.querySelector(selector);
  /** @param {string} selector */
  const text = (selector) => find(selector)?.textContent ?? "";

  let wasBusy = false;
  let hasDownloaded = false;
  let start = Infinity;
  /** @type {Promise<object>} */
  let outcome = Promise.resolve({});
  /** @type {(now: number) => void} */
  let check = () => {};
  let quiet = 0;

  /** @type {PerformanceEntry[]} */
  const longTasks = [];
  const tasks = new PerformanceObserver((list) => longTasks.push(...list.getEntries()));
  if (PerformanceObserver.supportedEntryTypes.includes("longtask")) tasks.observe({ type: "longtask" });

  new MutationObserver((changes) => {
    wasBusy ||= changes.some(({ target, oldValue }) => target === find("#results") && oldValue === "true");
    const now = performance.now();
    check(now);
    // Under load, Yew may draw a request and its answer at once, so that the grid is never busy.
    // The last change before the page falls quiet then counts as the answer.
    clearTimeout(quiet);
    if (wasBusy || now < start) return;
    quiet = setTimeout(() => {
      wasBusy = true;
      check(now);
    }, 2000);
  }).observe(document.body, {
    subtree: true,
    childList: true,
    characterData: true,
    attributeOldValue: true,
  });

  // An export ends when the page has the whole file and hands it to the browser to save.
  const makeUrl = URL.createObjectURL;
  URL.createObjectURL = (file) => {
    hasDownloaded = true;
    check(performance.now());
    return makeUrl(file);
  };

  const bench = {
    find,
    text,
    isIdle: () => Boolean(find("#results[aria-busy=false]")),
    hasRows: () => Boolean(find("#results .row.line")),
    isAnswered: () => wasBusy && bench.isIdle(),
    isComplete: () => bench.isAnswered() && bench.hasRows() && Boolean(find(".facets")),
    isSettled: () => text(".sidebar").includes("analysed"),
    hasDownloaded: () => hasDownloaded,

    /**
     * Times from the next event of this type until `isFirst` holds, and until `isDone` does.
     * @param {string} type @param {() => boolean} isFirst @param {() => boolean} isDone
     */
    arm(type, isFirst, isDone) {
      start = Infinity;
      clearTimeout(quiet);
      const begin = (/** @type {Event} */ event) => {
        [start, wasBusy, hasDownloaded] = [event.timeStamp, false, false];
      };
      addEventListener(type, begin, { capture: true, once: true });
      outcome = new Promise((resolve, reject) => {
        let first = Infinity;
        setTimeout(() => reject(new Error(`${isDone} never held`)), 120_000);
        check = (now) => {
          const elapsed = now - start;
          if (elapsed < 0) return;
          if (find(".toast.problem")) reject(new Error(text(".toast.problem")));
          if (first > elapsed && isFirst()) first = elapsed;
          if (!isDone()) return;
          check = () => {};
          const shown = Number(text(".filter-bar [role=status] strong"));
          resolve({ start, first: Math.min(first, elapsed), done: elapsed, shown });
        };
      });
    },

    outcome: () => outcome,

    /**
     * The longest task that ended after this time, or 0 if none took over 50 ms.
     * @param {number} since
     */
    longestTask(since) {
      longTasks.push(...tasks.takeRecords());
      const later = longTasks.filter((task) => task.startTime + task.duration > since);
      return Math.max(0, ...later.map((task) => task.duration));
    },

    /** Submits the search box straight after the next pick, as the quickest of users would. */
    searchOnPick() {
      const enter = new KeyboardEvent("keydown", { key: "Enter", bubbles: true });
      const submit = () => setTimeout(() => find("#search")?.dispatchEvent(enter));
      addEventListener("change", submit, { capture: true, once: true });
    },

    /** Reads a picked folder and does nothing with it. Needs a blank page. */
    readOnPick() {
      const input = Object.assign(document.createElement("input"), {
        type: "file",
        webkitdirectory: true,
        ariaLabel: "Read folder",
      });
      outcome = new Promise((resolve) => {
        input.onchange = async ({ timeStamp }) => {
          const files = [...(input.files ?? [])];
          const shown = files.length;
          const read = async () => {
            while (files.length) await files.pop()?.arrayBuffer();
          };
          await Promise.all(Array.from({ length: 32 }, read));
          const done = performance.now() - timeStamp;
          resolve({ start: timeStamp, first: done, done, shown });
        };
      });
      document.body.append(input);
    },
  };
  Object.assign(window, { bench });
})();
