function showEvidence(explanations) {
  const box = document.getElementById("evidence");
  let word = null, top = 0, waiting = 0;

  function show(target) {
    cancelAnimationFrame(waiting);  // or a tap's focus would reopen a box that was just closed
    word = target;
    box.hidden = !word.dataset?.evidence;
    if (box.hidden) return;
    box.textContent = explanations[word.dataset.evidence];
    box.style.left = 0;  // to measure it at its full width
    const place = word.getBoundingClientRect();
    const fitsBelow = place.bottom + box.offsetHeight + 8 < innerHeight;
    box.style.left = Math.max(4, Math.min(place.left, innerWidth - box.offsetWidth - 20)) + "px";
    box.style.top = (fitsBelow ? place.bottom + 6 : place.top - box.offsetHeight - 6) + "px";
    top = place.top;
  }

  // Not mouseover, which also fires when a scroll brings a word under a pointer at rest.
  addEventListener("pointermove", ({ target, pointerType }) => { if (pointerType !== "touch" && target !== word) show(target); });
  addEventListener("click", ({ target }) => show(target));
  // A frame later, when the browser has scrolled to the word.
  addEventListener("focusin", ({ target }) => { waiting = requestAnimationFrame(() => show(target)); });
  addEventListener("scroll", () => { if (word?.getBoundingClientRect().top !== top) box.hidden = true; });
  addEventListener("keydown", ({ key }) => {
    if (key !== "Escape") return;
    cancelAnimationFrame(waiting);
    box.hidden = true;
  });
  for (const event of ["resize", "hashchange"]) addEventListener(event, () => { box.hidden = true; });
}

// The table shows in place of the text, so that neither has to be scrolled past. Each keeps its place.
function switchViews() {
  const [text, rows] = ["text", "rows"].map((id) => document.getElementById(id));
  const places = new Map();
  history.scrollRestoration = "manual";

  function follow() {
    const [from, to] = [text.hidden ? rows : text, location.hash === "#rows" ? rows : text];
    places.set(from, scrollY);
    for (const view of [text, rows]) {
      view.hidden = view !== to;
      document.querySelector(`.views a[href="#${view.id}"]`).ariaCurrent = view === to;
    }
    const word = location.hash.startsWith("#at-") && document.getElementById(location.hash.slice(1));
    if (word) word.scrollIntoView({ block: "center" });
    else scrollTo(0, places.get(to) ?? 0);
  }

  addEventListener("hashchange", follow);
  follow();
  for (const box of document.querySelectorAll(".views input")) {
    box.onchange = () => text.classList.toggle(`without-${box.name}`, !box.checked);
  }
}
