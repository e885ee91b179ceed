document.documentElement.classList.add("scripted");

globalThis.newElement = (tag, properties) => Object.assign(document.createElement(tag), properties);

document.addEventListener("DOMContentLoaded", () => {
  // On a phone, a table of sentences sets each row as a block, in which a cell needs its heading.
  for (const table of document.querySelectorAll("table.docutils:has(thead)")) {
    const cells = [...table.querySelectorAll("td")];
    const headings = table.tHead.rows[0].cells;
    if (headings.length < 3 || cells.every((cell) => cell.textContent.length < 25)) continue;
    table.classList.add("sentences");
    for (const cell of cells) cell.dataset.heading = headings[cell.cellIndex].textContent.trim();
  }

  // Whatever scrolls sideways must say so, and be within reach of the keyboard.
  const mark = (box) => {
    const hidden = box.scrollWidth - box.clientWidth;
    if (hidden > 1) box.tabIndex = 0;
    else box.removeAttribute("tabindex");
    box.classList.toggle("scrolls", hidden > 1);
    box.classList.toggle("has-more", hidden - box.scrollLeft > 1);
  };
  const sizes = new ResizeObserver((entries) => entries.forEach(({ target }) => mark(target)));
  for (const box of document.querySelectorAll("pre, div.result, .table-wrapper, .formula")) {
    sizes.observe(box);
    box.addEventListener("scroll", () => mark(box), { passive: true });
  }

  // The theme opens its drawers with labels, which a keyboard cannot reach.
  const drawers = { __navigation: ".sidebar-drawer", __toc: ".toc-drawer" };
  for (const icon of document.querySelectorAll(".nav-overlay-icon, .toc-overlay-icon")) {
    const toggle = icon.control;
    const button = icon.querySelector(".icon");
    const drawer = document.querySelector(drawers[toggle.id]);
    Object.assign(button, { tabIndex: 0, role: "button", ariaLabel: toggle.ariaLabel });
    button.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      toggle.checked = !toggle.checked;
      if (toggle.checked) drawer.querySelector("a")?.focus();
    });
    drawer.addEventListener("keydown", (event) => {
      if (event.key !== "Escape" || !toggle.checked || !button.checkVisibility()) return;
      toggle.checked = false;
      button.focus();
    });
    drawer.addEventListener("focusout", ({ relatedTarget }) => {
      if (relatedTarget && !drawer.contains(relatedTarget)) toggle.checked = false;
    });
  }
});
