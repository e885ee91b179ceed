// Marking one question, a pile of answers at a time.

import { $, make, numberIn, refill, tidy, withCode, withKey } from "./dom.js";
import { ask, causeOf, flush, outbox } from "./outbox.js";
import { fullItems, isMarked, isOpen, toggled, worth } from "./piles.js";
import { editRubric } from "./rubric.js";
import { act, session } from "./session.js";

const AHEAD = 4;
const COMMENT_KEYS = "qwert";
const TYPING_MS = 700;

let lesson, exercise, question;
let at = 0;
let wasOpen = false; // when this answer came up
let isSingle = false;
let isLeavingOut = false;
let edits = 0;
let typing = null;
let bookmark = null;
let asked = 0;
const answers = new Map();

const pile = () => question?.piles[at];
const currentLesson = () => session.overview.lessons.find(({ name }) => name === lesson);

export async function show() {
  const { lessons } = session.overview;
  if (!lessons.length) return ($("title").textContent = "No readable work has been graded yet");
  if (question) return reload();
  const all = lessons.flatMap(({ name, questions }) => questions.map((each) => ({ ...each, lesson: name })));
  const written = all.filter((each) => each.isWritten);
  const [wasLesson, wasExercise, member] = location.hash.slice(1).split("/").map(decodeURIComponent);
  if (all.some((each) => each.lesson === wasLesson && each.name === wasExercise)) {
    return open(wasLesson, wasExercise, member);
  }
  const first = written.find((each) => each.left) ?? written.at(-1) ?? all[0];
  await open(first.lesson, first.name);
}

// `member` is an answer to stay at. With none, the first that needs a mark is shown.
async function open(newLesson, newExercise, member) {
  saveComment();
  const turn = ++asked;
  const query = new URLSearchParams({ lesson: newLesson, exercise: newExercise });
  let fresh, before;
  do {
    await flush();
    before = edits;
    fresh = await ask(`question?${query}${isSingle ? "&single" : ""}`);
  } while (before !== edits);
  if (turn !== asked) return;
  if (newLesson !== lesson || newExercise !== exercise) {
    $("task").innerHTML = fresh.task;
    answers.clear();
  } else {
    if (typeof member === "function") member = member();
    fresh.comments = [...new Set([...question.comments, ...fresh.comments])];
  }
  saveComment();
  [lesson, exercise, question] = [newLesson, newExercise, fresh];
  const kept = question.piles.findIndex((each) => each.members.includes(member));
  goTo(kept >= 0 ? kept : Math.max(0, question.piles.findIndex(isOpen)), kept < 0 || !$("answer").shown);
  drawQuestions();
}

// It stays at whichever answer is showing when the reply comes.
const reload = () => open(lesson, exercise, () => pile()?.members[0]);
export const isBusy = () => ["comment", "points", "extra"].includes(document.activeElement.id) || $("rubric").open;

function goTo(place, isNew = true) {
  saveComment();
  at = Math.max(0, Math.min(place, question.piles.length - 1));
  if (!pile()) return ($("answer").textContent = "Nobody has an answer to this question yet.");
  if (isNew) wasOpen = isOpen(pile());
  if (isNew || document.activeElement !== $("comment")) $("comment").value = pile().comment;
  // So that a reload comes back here. Safari throws if this is done very often.
  clearTimeout(bookmark);
  const address = [lesson, exercise, pile().members[0]].map(encodeURIComponent).join("/");
  bookmark = setTimeout(() => history.replaceState(null, "", `#${address}`), 400);
  draw();
  drawAnswer(isNew);
}

function nextOpen(from) {
  const count = question.piles.length;
  for (let step = 1; step < count; step++) {
    if (isOpen(question.piles[(from + step) % count])) return (from + step) % count;
  }
  return -1;
}

// One key too many must not mark those who passed, or who wrote nothing. The arrows lead there.
function goOn() {
  const next = question.isWritten ? nextOpen(at) : -1;
  const isRereading = question.piles[at + 1]?.state === (question.isWritten ? "written" : "wrong");
  if (next >= 0) goTo(next);
  else if (isRereading && !(question.isWritten && wasOpen)) goTo(at + 1);
}

function answerOf({ members }) {
  const key = `${session.showsNames} ${members}`;
  if (!answers.has(key)) {
    const reply = ask("answers", { lesson, exercise, members, names: session.showsNames });
    answers.set(key, reply);
    reply.catch(() => answers.delete(key));
    if (answers.size > 200) answers.delete(answers.keys().next().value);
  }
  return answers.get(key);
}

async function drawAnswer(isNew) {
  const wanted = pile();
  const reply = answerOf(wanted);
  // Until this answer shows, no key may mark it.
  if (isNew) $("answer").ariaBusy = "true";
  try {
    const html = await reply;
    if (pile() !== wanted) return;
    if ($("answer").shown !== html) $("answer").innerHTML = $("answer").shown = html;
    if (isNew) $("answer").closest(".paper").scrollTop = 0;
    $("answer").ariaBusy = null;
    $("answer").dataset.member = wanted.members[0];
  } catch (error) {
    if (pile() !== wanted) return;
    $("answer").replaceChildren(make("p", { className: "notice" }, ...withCode(causeOf(error))));
    $("answer").shown = null;
    setTimeout(() => pile() === wanted && drawAnswer(true), 1500);
    return;
  }
  let ahead = at;
  for (let step = 0; step < AHEAD && ahead >= 0; step++) {
    ahead = question.isWritten ? nextOpen(ahead) : ahead + 1;
    if (question.piles[ahead]) answerOf(question.piles[ahead]);
  }
  if (question.piles[at + 1]) answerOf(question.piles[at + 1]);
}

const isShown = () => pile() && !$("answer").ariaBusy;

function change(kind, sent, fields, words) {
  const target = pile();
  const [where, before] = [[lesson, exercise], { ...target }];
  const about = { lesson, exercise, members: target.members, seen: question.seen };
  act({ kind, ...about, ...sent }, `${words}, for “${question.title}”, ${$("place").textContent}`, () => {
    edits++;
    const place = question.piles.indexOf(target);
    if (place < 0 || $("marking").hidden) {
      $("to-marking").click();
      return open(...where, target.members[0]);
    }
    Object.assign(target, before);
    goTo(place);
  });
  edits++;
  Object.assign(target, fields);
  draw();
}

function mark(items, points = null) {
  if (!isShown()) return false;
  const stamp = { by: session.overview.marker, at: new Date().toISOString() };
  const fields = { items, points, isMixed: false, doubt: "", ...stamp };
  const given = worth({ ...pile(), ...fields }, question);
  change("score", { items, points }, fields, given === null ? "Clearing a mark" : `The mark ${tidy(given)}`);
  if (items === null && points === null) reload(); // It may be in doubt again.
  return true;
}

function apply(id) {
  if (!isLeavingOut) return mark(toggled(pile().items ?? [], id));
  isLeavingOut = false;
  if (mark(toggled(fullItems(question), id))) goOn();
}

function saveComment() {
  if (typing === null) return;
  clearTimeout(typing);
  typing = null;
  const text = $("comment").value.trim();
  if (text !== pile().comment) change("comment", { text }, { comment: text }, `The comment “${text}”`);
}

function useComment(text) {
  if (!isShown()) return;
  const now = $("comment").value.trim();
  $("comment").value = now.includes(text) ? now.replace(text, "").trim() : `${now}\n${text}`.trim();
  typing = 0;
  saveComment();
}

function draw() {
  const shown = pile();
  const { piles, most, isWritten, isDropped } = question;
  const size = shown.members.length;
  const points = worth(shown, question);
  const left = piles.filter(isOpen).length;
  const group = shown.state === "written" ? "" : `: ${shown.name}`;
  $("title").textContent = question.title;
  $("drop").textContent = isDropped ? "Dropped. Count it again" : "Drop this question";
  $("place").textContent =
    `${isWritten || isSingle ? "Answer" : "Group"} ${at + 1} of ${piles.length}${group}` +
    (size > 1 ? ` (${size} students)` : "");
  $("left").textContent = left ? `${left} left` : isWritten ? "✓ All marked" : "";
  Object.assign($("progress"), { max: piles.length, value: piles.length - left, hidden: !isWritten });
  Object.assign($("single"), { hidden: isWritten, ariaPressed: String(isSingle) });
  $("doubt").replaceChildren(...withCode(shown.doubt));
  $("doubt").hidden = !shown.doubt;
  const total = points === null ? "–" : tidy(points + (shown.extra ?? 0));
  $("score").textContent = `${shown.isMixed ? "Mixed" : total} / ${tidy(most)}`;
  $("by").textContent = provenance(shown);
  $("points").dataset.max = most;
  for (const id of ["points", "extra"]) if (document.activeElement !== $(id)) $(id).value = shown[id] ?? "";
  const reach = worth({ items: fullItems(question) }, question);
  $("short").textContent = reach < most ? `All the items together give only ${tidy(reach)} of ${tidy(most)}.` : "";
  $("short").hidden = reach >= most;
  $("comment").placeholder = shown.hasOtherComments ? "Some have comments of their own, which this would replace." : "";
  $("clear").disabled = !isMarked(shown) && !shown.isMixed;
  refill($("items"), question.items.map(itemButton));
  refill($("comments"), question.comments.map(commentButton));
}

function provenance(shown) {
  if (isLeavingOut) return "All items but…";
  if (shown.isMixed) return "A mark here replaces all of theirs";
  if (!isMarked(shown)) return shown.automatic === null ? "Not marked yet" : "By the check";
  return `${shown.by}, ${new Date(shown.at).toLocaleString([], { dateStyle: "medium", timeStyle: "short" })}`;
}

function itemButton({ id, text, points }, place) {
  const button = make(
    "button",
    { className: "item", ariaPressed: String(Boolean(pile().items?.includes(id))), onclick: () => apply(id) },
    make("span", {}, ...withCode(text)),
    make("b", {}, (points > 0 ? "+" : "") + tidy(points)),
  );
  return withKey(button, place < 9 && String(place + 1));
}

function commentButton(text, place) {
  const properties = { className: "reuse", title: text, ariaPressed: String(pile().comment.includes(text)) };
  const button = make("button", { ...properties, onclick: () => useComment(text) }, make("span", {}, text));
  return withKey(button, COMMENT_KEYS[place]);
}

export function drawQuestions() {
  const { lessons } = session.overview;
  if (!currentLesson()) return;
  if ($("lesson").length !== lessons.length) {
    $("lesson").replaceChildren(...lessons.map(({ name, title }) => make("option", { value: name }, title)));
  }
  $("lesson").value = lesson;
  const { questions, isExam, isWithheld } = currentLesson();
  const section = (heading, chosen) =>
    chosen.length ? [make("h2", {}, heading), ...chosen.map(questionButton)] : [];
  refill($("questions"), [
    ...section("Written", questions.filter((each) => each.isWritten)),
    ...section("Checked", questions.filter((each) => !each.isWritten)),
  ]);
  $("release").hidden = !isExam;
  $("release").textContent = isWithheld ? "Release the exam’s feedback" : "Released. Withhold it again";
}

function questionButton({ name, title, isWritten, isDropped, left, short }) {
  const plain = isDropped ? "dropped" : isWritten ? "✓" : short ? `${short} ✗` : "✓";
  const badge = left ? make("span", { className: "count" }, left) : make("small", {}, plain);
  const properties = { ariaCurrent: name === exercise ? "true" : null, onclick: () => open(lesson, name) };
  return make("button", properties, make("span", {}, title), badge);
}

function setRule(fields, words) {
  const about = { kind: "switch", lesson, seen: session.overview.seen };
  act({ ...about, ...fields }, words, reload);
  reload();
}

export function onKey(key) {
  if (!question) return false;
  if (key === "-" || (isLeavingOut && !/^[1-9]$/.test(key))) {
    isLeavingOut = key === "-" && !isLeavingOut;
    draw();
  }
  const buttons = [...$("questions").querySelectorAll("button")];
  const step = { "[": -1, "]": 1 }[key];
  if (step) buttons[buttons.findIndex((each) => each.ariaCurrent) + step]?.click();
  return Boolean(step) || key === "-";
}

$("previous").onclick = () => goTo(at - 1);
$("following").onclick = () => goTo(at + 1);
$("next").onclick = () => isShown() && goOn();
$("all").onclick = () => mark(fullItems(question)) && goOn();
$("none").onclick = () => mark([]) && goOn();
$("clear").onclick = () => mark(null);
$("single").onclick = () => {
  isSingle = !isSingle;
  reload();
};
$("lesson").onchange = ({ target }) => {
  const { name, questions } = session.overview.lessons[target.selectedIndex];
  open(name, (questions.find((each) => each.isWritten) ?? questions[0]).name);
};
$("drop").onclick = () => setRule({ rule: "drop", exercise, on: !question.isDropped }, "Dropping a question");
$("release").onclick = () => setRule({ rule: "release", on: currentLesson().isWithheld }, "Releasing feedback");
$("edit").onclick = () =>
  editRubric(question.items, (items) => {
    const about = { kind: "item", lesson, exercise, seen: question.seen };
    act(items.map(({ id, text, points }) => ({ ...about, item: id, text, points })), "A rubric item", reload);
    reload();
  });

$("comment").oninput = () => {
  clearTimeout(typing);
  typing = setTimeout(saveComment, TYPING_MS);
};
$("comment").onblur = () => {
  saveComment();
  const text = pile()?.comment;
  if (text && !question.comments.includes(text)) question.comments.push(text);
  // Later, so that a click on one of the buttons is not lost to their being drawn again.
  if (text) setTimeout(draw, 200);
};
const saveNumber = {
  points: (points) => mark(null, points),
  extra: (points) => isShown() && change("extra", { points }, { extra: points }, "Extra credit"),
};
for (const [id, save] of Object.entries(saveNumber)) {
  $(id).onfocus = () => $(id).select();
  $(id).onchange = () => {
    const points = numberIn($(id));
    if (!Number.isNaN(points)) save(points);
  };
  // A number that was refused does not stay, as if it had been saved.
  $(id).onblur = () => ($(id).value = pile()?.[id] ?? "");
}
for (const id of ["comment", "points", "extra"]) {
  $(id).onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    if (id === "comment" || !Number.isNaN(numberIn($(id)))) $("answer").focus({ preventScroll: true });
  };
}
addEventListener("pagehide", saveComment);
outbox.addEventListener("refusal", () => question && reload());
