// Nothing is judged here. The build asked the real check, and left its replies in each form.

/** The number that a text means, or else a sentence that says why it is none. */
function readNumber(typed) {
  const text = typed
    .replace(/[−–—‐‑]/g, "-")
    .trim()
    .replace(/^([-+])\s+/, "$1");
  const [, sign, digits, power = ""] = /^([-+]?)([\d\s.,'’]*\d[.,]?)(e[-+]?\d+)?$/i.exec(text) ?? [];
  if (!digits) {
    return text
      ? "Type just one number, such as 12.5 or −3, with no unit and no arithmetic."
      : "Type a number first.";
  }
  if (/^[1-9]\d{0,2},\d{3}$/.test(digits)) {
    const [large, small] = ["", "."].map((mark) => sign + digits.replace(",", mark) + power);
    return `Is that ${large} or ${small}? Type the one that you mean.`;
  }
  const [, whole, group, point, fraction = ""] =
    /^(\d*)()([.,]|$)(\d*)$/.exec(digits) ??
    /^([1-9]\d{0,2}([\s.,'’])\d{3}(?:\2\d{3})*)(?:([.,])(\d*))?$/.exec(digits) ??
    [];
  if (whole === undefined || (group && group === point)) {
    return "The digits are grouped in an unusual way. Type them with no spaces, as in 1234.5.";
  }
  const number = Number(`${sign}0${whole.replace(/\D/g, "")}.${fraction}0${power}`);
  return Number.isFinite(number) ? number : "That number is too large.";
}

function replyToNumber({ edges, picks, replies }, typed) {
  const number = readNumber(typed);
  if (typeof number === "string") return ["blank", number, ""];
  return replies[picks[edges.filter((edge) => edge <= number).length]];
}

/** An answer is there again on another day, and is judged as the page now is. */
function keepAnswer(form, place) {
  const key = `${location.pathname} ${place}`;
  const kept = JSON.parse(localStorage.getItem(key));
  if (kept?.length) {
    for (const input of form.querySelectorAll("input")) {
      if (input.name === "option") input.checked = kept.includes(input.value);
      else [input.value] = kept;
    }
    form.requestSubmit();
  }
  for (const event of ["change", "submit"]) {
    form.addEventListener(event, () => {
      localStorage.setItem(key, JSON.stringify([...new FormData(form).values()].filter(Boolean)));
    });
  }
}

document.addEventListener("DOMContentLoaded", () => {
  const show = (form, [state, title, html] = []) => {
    const verdict = form.querySelector(".verdict");
    verdict.className = `verdict ${state ?? ""}`;
    verdict.replaceChildren();
    if (!state) return;
    verdict.append(
      newElement("strong", { textContent: title }),
      newElement("div", { className: "message", innerHTML: html }),
    );
    if (form.contains(document.activeElement)) verdict.scrollIntoView({ block: "nearest" });
  };

  for (const form of document.querySelectorAll("form.number")) {
    form.addEventListener("input", () => show(form));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      show(form, replyToNumber(JSON.parse(form.dataset.ranges), form.elements.number.value));
    });
  }

  for (const form of document.querySelectorAll("form.options")) {
    const reply = () => JSON.parse(form.dataset.replies)[new FormData(form).getAll("option").join("")];
    form.addEventListener("change", ({ target }) => show(form, target.type === "radio" ? reply() : []));
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      show(form, reply() ?? ["blank", "Pick an option first.", ""]);
    });
  }

  try {
    document.querySelectorAll("form.number, form.options").forEach(keepAnswer);
  } catch {
    // A browser may refuse a page any storage.
  }
});
