// Finds the sections that hold every word typed, in the index that _search.py writes.

const MAX_RESULTS = 30;
const [BEFORE, AFTER] = [50, 130]; // letters shown on either side of a match
const searchBox = document.getElementById("_search");
const results = document.getElementById("_results");
let sections = null;

/** Without case or accents, and with plain letters for the bold and italic ones of maths. */
const plain = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

function score(section, words) {
  section.plain ??= [section.heading, section.page, section.text].map(plain);
  const [heading, page, text] = section.plain;
  const scores = words.map(
    (word) =>
      6 * heading.includes(word) + 2 * page.includes(word) + Math.log2(text.split(word).length),
  );
  const phrase = words.length > 1 && `${heading} ${text}`.includes(words.join(" "));
  // Or a table of topics, which names a thing in passing, would outrank the chapter that teaches it.
  const taught = section.address.startsWith("chapters/");
  return scores.includes(0) ? 0 : scores.reduce((a, b) => a + b, 6 * phrase + 3 * taught);
}

function excerpt(text, words) {
  const literal = (word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const anyWord = new RegExp(`(${words.map(literal).join("|")})`, "iu");
  const at = Math.max(0, text.search(anyWord));
  const from = at > BEFORE ? text.lastIndexOf(" ", at - BEFORE) + 1 : 0;
  const to = text.indexOf(" ", at + AFTER);
  const cut = (from ? "… " : "") + (to < 0 ? text.slice(from) : `${text.slice(from, to)} …`);
  return cut.split(anyWord).map((piece, i) => (i % 2 ? element("mark", {}, piece) : piece));
}

function resultFor({ address, page, heading, text }, words) {
  return element(
    "a",
    { href: TOP + address },
    element("strong", {}, heading),
    element("small", {}, heading === page ? "" : page),
    element("p", {}, ...excerpt(text, words)),
  );
}

async function search() {
  let found;
  try {
    const all = await (sections ??= load("assets/index.js"));
    const words = plain(searchBox.value).split(/\s+/).filter(Boolean);
    found = all
      .map((section) => [words.length ? score(section, words) : 0, section])
      .filter(([points]) => points > 0)
      .sort(([a], [b]) => b - a)
      .slice(0, MAX_RESULTS)
      .map(([, section]) => resultFor(section, words));
    if (!found.length) found = [element("p", {}, "No section has all of those words.")];
  } catch (error) {
    sections = null;
    found = [element("p", {}, error.message)];
  }
  results.replaceChildren(...found);
  results.hidden = !searchBox.value.trim();
}

searchBox.oninput = searchBox.onclick = search;
addEventListener("click", ({ target }) => {
  if (target !== searchBox) results.hidden = true;
});
addEventListener("keydown", (event) => {
  const stops = [searchBox, ...(results.hidden ? [] : results.querySelectorAll("a"))];
  const at = stops.indexOf(event.target);
  const move = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (event.key === "Escape") results.hidden = true;
  else if (event.key === "Enter" && at === 0) stops[1]?.click();
  else if ((move && at >= 0) || (event.key === "/" && at !== 0)) {
    event.preventDefault();
    stops[move ? at + move : 0]?.focus();
  }
});
