// Shows one slide at a time, as large as will fit. The address holds the slide's number.

const SLIDE_WIDTH = 820; // pixels at a zoom of 1, as in deck.css
const [MIN_ZOOM, MAX_ZOOM] = [0.7, 2.4]; // what will not fit at the minimum is scrolled instead
const slides = [...document.querySelectorAll(".slide")];
const part = (name) => document.getElementById(`_${name}`);
let current = 0;

const fragments = () => [...slides[current].querySelectorAll(".fragment")];

function fit() {
  const face = slides[current].querySelector(".face");
  const { clientWidth, clientHeight } = document.querySelector("main");
  const room = clientHeight - slides[current].querySelector("aside").offsetHeight;
  face.style.zoom = 1;
  if (clientWidth < SLIDE_WIDTH) return; // A phone reflows and scrolls.
  const zoom = Math.min(clientWidth / SLIDE_WIDTH, (0.98 * room) / face.offsetHeight);
  face.style.zoom = clamp(zoom, MIN_ZOOM, MAX_ZOOM);
}

function open(index, whole = false) {
  current = clamp(index, 0, slides.length - 1);
  slides.forEach((slide, i) => slide.classList.toggle("current", i === current));
  for (const fragment of fragments()) fragment.classList.toggle("shown", whole);
  part("place").textContent = `${current + 1} / ${slides.length}`;
  history.replaceState(null, "", `#${current + 1}`);
  fit();
}

function forward() {
  const next = fragments().find((fragment) => !fragment.classList.contains("shown"));
  if (next) next.classList.add("shown");
  else if (current < slides.length - 1) open(current + 1);
}

function back() {
  const last = fragments().findLast((fragment) => fragment.classList.contains("shown"));
  if (last) last.classList.remove("shown");
  else if (current > 0) open(current - 1, true);
}

function toggleNotes() {
  part("notes").ariaPressed = String(document.body.classList.toggle("with-notes"));
  fit();
}

/** The address names a slide by its number, or by a heading on it. */
function followAddress() {
  const name = decodeURIComponent(location.hash.slice(1));
  const heading = document.getElementById(name);
  open(heading ? slides.indexOf(heading.closest(".slide")) : (parseInt(name) || 1) - 1);
}

function onKey(event) {
  if (event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey) return;
  // A control that has the focus keeps its own keys, but a lecturer's clicker always turns the page.
  const owners = event.key === " " ? "input, select, button, summary" : "input, select";
  if (event.target.closest(owners) && !event.key.startsWith("Page")) return;
  const action = {
    ArrowRight: forward,
    PageDown: forward,
    " ": forward,
    ArrowLeft: back,
    PageUp: back,
    Home: () => open(0),
    End: () => open(slides.length - 1, true),
    n: toggleNotes,
    N: toggleNotes,
  }[event.key];
  if (action) event.preventDefault();
  action?.();
}

if (slides.length) {
  part("forward").onclick = forward;
  part("back").onclick = back;
  part("notes").onclick = toggleNotes;
  addEventListener("keydown", onKey);
  addEventListener("hashchange", followAddress);
  for (const change of ["resize", "widget-shown", "toggle"]) addEventListener(change, fit, true);
  document.fonts.addEventListener("loadingdone", fit);
  followAddress();
}
