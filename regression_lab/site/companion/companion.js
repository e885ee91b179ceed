// What a learner needs around JupyterLite: saving, a ready kernel, a way back and a fresh start.

const course = JSON.parse(document.querySelector("script[data-course]").dataset.course);
const SAVE_EVERY_MS = 2000;
const FETCHING = "Fetching Python. The first time, this can take a minute.";
const NO_PYTHON =
  "Python could not be fetched, so no cell can run. It comes from the internet, and some " +
  "networks block it. Your work is safe, and the lessons' pages work without Python.";

const pause = (ms) => new Promise((done) => setTimeout(done, ms));
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
const button = (textContent, onclick) => element("button", { textContent, onclick });

const name = (new URLSearchParams(location.search).get("path") ?? "").replace(/\.ipynb$/, "");
const isLesson = course.lessons.includes(name);
const back = element("a", {
  href: isLesson ? `../../lessons/${encodeURIComponent(name)}.html` : "../../index.html",
  textContent: isLesson ? "← Back to the lesson" : "← Back to the course",
});
const pythonNote = element("p", { role: "status" });
const savingNote = element("p", { role: "alert", className: "problem" });
const bar = element("nav", { id: "course-bar", ariaLabel: "Course" });
bar.append(back, pythonNote, savingNote);
document.body.prepend(bar);
new ResizeObserver(() => {
  document.body.style.setProperty("--course-bar-height", `${bar.offsetHeight}px`);
  dispatchEvent(new Event("resize"));
}).observe(bar);

function say(isProblem, ...content) {
  pythonNote.className = isProblem ? "problem" : "";
  pythonNote.replaceChildren(...content);
}

/**
 * JupyterLab's autosave may start while the last save is still running. It then takes that one for
 * somebody else's ("File Changed"), and waits ten times as long as the dialog was open before it
 * saves again. So saves go through a queue here, at a fixed pace.
 */
async function keepSaving(context) {
  const save = context.save.bind(context);
  let queue = Promise.resolve();
  let isRefused = false;
  context.save = () => {
    const saving = queue.then(save);
    queue = saving.then(
      () => (isRefused = false),
      () => (isRefused = true),
    );
    return saving;
  };
  await context.ready;
  while (!context.isDisposed) {
    // After a cancelled dialog, trying again would only bring it back.
    if (context.model.dirty && !isRefused) context.save().catch(() => {});
    await queue;
    savingNote.textContent = isRefused
      ? "Your work is not being saved. If it is open in another tab, close that. Then choose File, Save."
      : "";
    await pause(SAVE_EVERY_MS);
  }
}

/** A new Python knows nothing of the checks, although the page still shows their verdicts. */
async function keepReady(app, { context, sessionContext, content }) {
  say(false, FETCHING);
  await context.ready;
  const codeCells = () => [...context.model.cells].filter((cell) => cell.type === "code");
  const runAgain = () => {
    const cells = [...context.model.cells];
    content.activeCellIndex = Math.max(0, cells.findLastIndex((cell) => cell.executionCount));
    say(false);
    app.commands.execute("notebook:run-all-above");
    app.commands.execute("notebook:run-cell");
  };
  const tryAgain = button("Try again", () => context.save().finally(() => location.reload()));
  const prepare = async () => {
    const kernel = sessionContext.session?.kernel;
    if (!kernel) return;
    const sources = codeCells().map((cell) => cell.sharedModel.getSource());
    const code = sources.find((source) => source.startsWith(course.setupTitle)) ?? "";
    const isResumed = codeCells().some((cell) => cell.executionCount);
    say(false, FETCHING);
    const reply = await kernel.requestExecute({ code, store_history: false }).done.catch(() => {});
    if (!reply) return;
    if (reply.content.status === "error") {
      say(true, `Python could not get ready: ${reply.content.evalue} `, tryAgain);
    } else if (isResumed) {
      const advice = "Your answers are still here, but Python has started anew. ";
      say(false, advice, button("Run my cells again", runAgain));
    } else say(false);
  };
  // JupyterLite tells of a Python that it could not fetch only by this icon.
  const watch = setInterval(() => {
    if (!document.querySelector(".jp-KernelStatus-error")) return;
    if (pythonNote.textContent === FETCHING) say(true, `${NO_PYTHON} `, tryAgain);
  }, 500);
  context.disposed.connect(() => clearInterval(watch));
  let isRestarting = false;
  sessionContext.kernelChanged.connect(prepare);
  sessionContext.statusChanged.connect((_, status) => {
    if (isRestarting && status === "idle") prepare();
    isRestarting = status.includes("restarting") || (isRestarting && status !== "idle");
  });
  prepare();
}

/** Deleting the browser's copy uncovers the published one. */
async function startAfresh(app, context) {
  const time = new Date().toLocaleString("sv").replaceAll(":", ".");
  const kept = context.path.replace(/\.ipynb$/, ` until ${time}.ipynb`);
  if (!confirm(`Start this notebook afresh? Your work so far is kept as "${kept}", under File, Open.`)) return;
  const files = app.serviceManager.contents;
  try {
    await context.save();
    await files.save(kept, { type: "notebook", format: "json", content: context.model.toJSON() });
  } catch (error) {
    return alert(`No copy could be kept, so nothing was changed. ${error.message}`);
  }
  context.save = async () => {};
  await files.delete(context.path);
  context.model.dirty = false;
  location.reload();
}

while (!window.jupyterapp) await pause(50);
const app = window.jupyterapp;
await app.started;
const attended = new WeakSet();
function attend() {
  const panel = app.shell.currentWidget;
  const context = panel?.context;
  if (!context || attended.has(context)) return;
  attended.add(context);
  keepSaving(context);
  if (!panel.sessionContext) return;
  keepReady(app, panel);
  back.onclick = (event) => {
    event.preventDefault();
    (context.model.dirty ? context.save() : Promise.resolve()).finally(() => location.assign(back.href));
  };
  if (context.path === `${name}.ipynb` && (isLesson || name === "practice")) {
    back.after(button("Start afresh", () => startAfresh(app, context)));
  }
}
app.shell.currentChanged.connect(attend);
attend();
