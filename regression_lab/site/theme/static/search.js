// Sphinx finds pages. This puts definitions above them, and takes a reader to the words on a page.

const wordsIn = (text) => text.split(/[^\p{Letter}\p{Number}_]+/u).filter(Boolean);

// Sphinx takes this in place of its own. It would find the "p" of "p-value" in every word.
var splitQuery = (query) => wordsIn(query).filter((word) => word.length > 1);

/** Entries whose term has every word of the query, the shortest term first. */
async function showDefinitions(query) {
  const stemmer = new Stemmer();
  const stems = (text) =>
    wordsIn(text.normalize("NFKC").toLowerCase().replace(/\b(\w)[ -]squared/, "$12"))
      .filter((word) => !stopwords.has(word) || word.length === 1 && !"ai".includes(word))
      .map((word) => stemmer.stemWord(word));
  const wanted = stems(query);
  if (!wanted.length || !document.querySelector('.sidebar-tree a[href="glossary.html"]')) return;
  const page = await (await fetch("glossary.html")).text();
  const links = new DOMParser().parseFromString(page, "text/html").querySelectorAll(".defined-in");
  const found = [...links]
    .map((link) => ({ link, term: link.parentElement.querySelector("strong") }))
    .map((entry) => ({ ...entry, words: stems(entry.term.textContent) }))
    .filter(({ words }) => wanted.every((word) => words.includes(word)))
    .sort((one, other) => one.term.textContent.length - other.term.textContent.length);
  if (!found.length) return;
  const section = newElement("section", { id: "definitions" });
  section.append(newElement("h2", { textContent: "Definitions" }));
  for (const { link, term } of found.slice(0, 5)) {
    const heading = newElement("a", { href: link.getAttribute("href") });
    term.replaceWith(heading);
    heading.append(term);
    section.append(link.parentElement);
  }
  document.getElementById("search-results").before(section);
}

function goTo(target) {
  for (let fold = target; (fold = fold.parentElement.closest("details")); ) fold.open = true;
  target.scrollIntoView({ block: "center", behavior: "instant" });
}

/** The first passage that has the most of the words which Sphinx has highlighted. */
function bestPassage() {
  const words = new Map();
  for (const word of document.querySelectorAll("article .highlighted")) {
    const passage = word.closest("p, li, pre, h1, h2, h3, summary, tr");
    if (!passage || word.closest(".no-search")) continue;
    words.set(passage, (words.get(passage) ?? new Set()).add(word.textContent.toLowerCase()));
  }
  return [...words].sort(([, one], [, other]) => other.size - one.size)[0]?.[0];
}

document.addEventListener("DOMContentLoaded", () => {
  if (typeof Search !== "undefined") {
    // Sphinx cuts an excerpt from the whole page, which could give an answer away.
    Search.htmlToText = (text, anchor) => {
      const article = new DOMParser().parseFromString(text, "text/html").querySelector("article");
      article.querySelectorAll(".no-search, details, noscript, .headerlink").forEach((each) => each.remove());
      return ((anchor && article.querySelector(anchor)) || article).textContent;
    };
    showDefinitions(new URLSearchParams(location.search).get("q") ?? "");
  } else if (location.hash.startsWith("#term-")) {
    const term = document.getElementById(decodeURIComponent(location.hash.slice(1)));
    if (term) goTo(term);
  } else if (!location.hash) {
    // Sphinx highlights on a timer of 10 ms.
    setTimeout(() => bestPassage() && goTo(bestPassage().querySelector(".highlighted")), 30);
  }
});
