const SCROLLING = "pre, div.result, .table-wrapper, .formula";
const NOT_FOR_EXCERPTS = /<details.*?<\/details>|<div class="ways-to-run">.*?<\/div>/gs;

document.addEventListener("DOMContentLoaded", () => {
  // Whatever scrolls sideways must be within reach of the keyboard.
  const sizes = new ResizeObserver((entries) => {
    for (const { target } of entries) {
      if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
      else target.removeAttribute("tabindex");
    }
  });
  document.querySelectorAll(SCROLLING).forEach((box) => sizes.observe(box));

  // Sphinx cuts a search result's excerpt from the whole page, which could give an answer away.
  if (typeof Search !== "undefined") {
    const toText = Search.htmlToText;
    Search.htmlToText = (page, anchor) => toText(page.replace(NOT_FOR_EXCERPTS, " "), anchor);
  }
});
