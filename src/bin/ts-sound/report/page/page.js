// Searching, sorting, playing and the keyboard. The table can be read without this script.

const table = document.querySelector("table");
const toolbar = document.querySelector("#toolbar");
const search = document.querySelector("#search");
const status = document.querySelector("#status");
const general = document.querySelector("#general");

// Searching

/** Lower case, with a space before each word, so that a word's start can be searched for. */
const spaced = (text) => ` ${text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, " ").trim()}`;

/** Any part of the mod's own words matches, but only the start of a flag, a key or a diagnostic's name. */
function searchable(element, name = "") {
  const own = `${name} ${element.dataset.words}`.toLowerCase();
  const terms = spaced(element.dataset.terms);
  const has = (word) => own.includes(word) || (/[\p{L}\p{N}]/u.test(word) && terms.includes(spaced(word)));
  return { element, name: name.toLowerCase(), matches: (words) => words.every(has) };
}

const rows = [...table.tBodies].map((row) => searchable(row, row.querySelector(".name").textContent));
const findings = [...general.querySelectorAll("li")].map((finding) => searchable(finding));
let sortedRows = rows;

function update() {
  const words = search.value.toLowerCase().match(/\S+/g) ?? [];
  const { list, show } = toolbar.elements;
  const found = sortedRows.filter((row) => row.element.classList.contains(list.value) && row.matches(words));
  for (const filter of toolbar.querySelectorAll("[name=show]:enabled")) {
    const count = found.filter((row) => row.element.classList.contains(filter.value)).length;
    filter.parentElement.querySelector("b").textContent = count;
  }

  const shown = found.filter((row) => row.element.classList.contains(show.value));
  const isNamed = (row) => words.every((word) => row.name.includes(word));
  showRows(shown.filter(isNamed), shown.filter((row) => !isNamed(row)));
  searchFindings(words, shown.length === 0);
  status.value = shown.length === rows.length ? "" : `${shown.length} of ${rows.length}`;
  document.querySelector("#nothing").hidden = shown.length > 0;
  scrollTo(0, Math.min(scrollY, document.querySelector("main").offsetTop));
}

/** Shows the rows that match by name, and below them the rows that match by something else. */
function showRows(named, others) {
  const shown = [...named, ...others].map((row) => row.element);
  const isShown = new Set(shown);
  for (const { element } of rows) {
    element.toggleAttribute("hidden", !isShown.has(element));
    element.classList.toggle("first-other", element === others[0]?.element);
  }
  // Moving thousands of rows is slow, so it is done only when their order changes.
  const present = [...table.tBodies].filter((element) => !element.hidden);
  if (shown.some((element, at) => element !== present[at])) {
    const moved = document.createDocumentFragment();
    shown.forEach((element) => moved.append(element));
    table.append(moved);
  }
}

/** Narrows the findings about the whole mod. They open by themselves when no row matches. */
function searchFindings(words, noRowMatches) {
  findings.forEach((finding) => finding.element.toggleAttribute("hidden", !finding.matches(words)));
  const count = general.querySelectorAll("li:not([hidden])").length;
  const isSearching = words.length > 0;
  for (const group of general.querySelectorAll("details")) {
    group.hidden = !group.querySelector("li:not([hidden])");
    group.open = isSearching;
  }
  const mark = general.querySelector("mark");
  mark.hidden = !isSearching;
  mark.textContent = `${count} ${count === 1 ? "matches" : "match"} the search`;
  general.hidden = count === 0;
  general.open = isSearching && noRowMatches;
}

// Sorting

const collator = new Intl.Collator("en", { numeric: true });
const headings = [...table.querySelectorAll("thead th:has(button)")];
const columnOf = (heading) => heading.classList[0];

function sortBy(heading, order) {
  table.querySelector("[aria-sort]").removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", order);

  const keyed = rows.map((row) => {
    const cell = row.element.rows[0].cells[heading.cellIndex];
    return { row, key: "value" in cell.dataset ? Number(cell.dataset.value) : cell.textContent };
  });
  const compare = (a, b) => (typeof a === "number" ? (a > b) - (a < b) : collator.compare(a, b));
  const filled = keyed.filter(({ key }) => key !== "");
  filled.sort((a, b) => compare(a.key, b.key) * (order === "ascending" ? 1 : -1));
  sortedRows = [...filled, ...keyed.filter(({ key }) => key === "")].map(({ row }) => row);
}

function sortByClick(heading) {
  const reversed = { ascending: "descending", descending: "ascending" };
  sortBy(heading, reversed[heading.getAttribute("aria-sort")] ?? heading.firstChild.dataset.order);
  updateAndSave();
}

// The search, the filters and the order are kept in the address, so that a reload or a link keeps them.

function updateAndSave() {
  update();
  const state = new URLSearchParams(new FormData(toolbar));
  const heading = table.querySelector("[aria-sort]");
  state.set("sort", columnOf(heading));
  state.set("order", heading.getAttribute("aria-sort"));
  history.replaceState(null, "", `#${state}`);
}

function restore() {
  const state = new URLSearchParams(location.hash.slice(1));
  // Something may have been typed while the table was loading.
  search.value = state.get("search") ?? search.value;
  for (const option of toolbar.elements.list.options) {
    if (option.value === state.get("list")) option.selected = true;
  }
  for (const filter of toolbar.querySelectorAll("[name=show]:enabled")) {
    if (filter.value === state.get("show")) filter.checked = true;
  }
  const heading = headings.find((candidate) => columnOf(candidate) === state.get("sort"));
  if (heading) sortBy(heading, state.get("order") === "descending" ? "descending" : "ascending");
  update();
}

// Playing

const audio = document.body.appendChild(new Audio());
const nextTakes = new Map();
let playing = null;

function play(sound) {
  const takes = [...sound.querySelectorAll("path")];
  const wasPlaying = playing === sound;
  stop();
  if (wasPlaying || takes.length === 0) return;

  const number = nextTakes.get(sound) ?? 0;
  nextTakes.set(sound, (number + 1) % takes.length);
  takes.forEach((take, at) => take.classList.toggle("current", at === number));
  sound.querySelector(".wave small")?.replaceChildren(`${number + 1} of ${takes.length}`);
  sound.querySelector(".play button").setAttribute("aria-pressed", "true");
  playing = sound;
  audio.src = takes[number].dataset.address;
  audio.play().then(showProgress, (error) => {
    // A later press aborts this one.
    if (error.name === "AbortError") return;
    stop();
    status.value = "Cannot play: is the folder “takes” beside this page?";
  });
}

function showProgress() {
  if (!playing || audio.paused) return;
  playing.querySelector("svg").style.setProperty("--played", `${(100 * audio.currentTime) / audio.duration}%`);
  requestAnimationFrame(showProgress);
}

function stop() {
  audio.pause();
  playing?.querySelector(".play button").setAttribute("aria-pressed", "false");
  playing?.querySelector("svg").style.removeProperty("--played");
  playing = null;
}

// Details and the keyboard

function expand(sound, isOpen) {
  sound.rows[1].hidden = !isOpen;
  sound.querySelector(".name button").setAttribute("aria-expanded", isOpen);
}

/** Moves the focus by `step` of the rows that are shown, and keeps its column. Above the first is the search box. */
function move(sound, step) {
  const shown = [...table.tBodies].filter((other) => !other.hidden);
  const from = shown.indexOf(sound);
  if (from === 0 && step === -1) return search.focus();
  const column = document.activeElement.closest(".name") ? ".name" : ".play";
  shown[Math.max(0, Math.min(shown.length - 1, from + step))]?.querySelector(`${column} button`).focus();
}

const PAGE_ROWS = 10;
const rowKeys = {
  ArrowDown: (sound) => move(sound, 1),
  ArrowUp: (sound) => move(sound, -1),
  PageDown: (sound) => move(sound, PAGE_ROWS),
  PageUp: (sound) => move(sound, -PAGE_ROWS),
  End: (sound) => move(sound, Infinity),
  Home: (sound) => move(sound, -Infinity),
  ArrowRight: (sound) => expand(sound, true),
  ArrowLeft: (sound) => expand(sound, false),
};

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  // Some keyboards have "/" on AltGr, which comes as Ctrl and Alt.
  if (event.metaKey || event.ctrlKey !== event.altKey) return;
  if (key === "Escape") return stop();
  if (target.matches("tbody button") && key in rowKeys) {
    rowKeys[key](target.closest("tbody"));
  } else if (target === search && (key === "ArrowDown" || key === "Enter")) {
    move(null, 1);
  } else if (target !== search && key === "/") {
    search.focus();
    search.select();
  } else {
    return;
  }
  event.preventDefault();
});

table.addEventListener("click", ({ target }) => {
  const sound = target.closest("tbody");
  if (target.matches("thead button")) {
    sortByClick(target.parentElement);
  } else if (target.closest(".play button, svg")) {
    play(sound);
  } else if (sound?.rows[0].contains(target)) {
    expand(sound, sound.rows[1].hidden);
  }
});

toolbar.addEventListener("input", updateAndSave);
toolbar.addEventListener("submit", (event) => event.preventDefault());
audio.addEventListener("ended", stop);
addEventListener("hashchange", restore);
// The headings stick below the toolbar, whose height depends on how it wraps.
new ResizeObserver(() => document.documentElement.style.setProperty("--toolbar", `${toolbar.offsetHeight}px`)).observe(toolbar);
restore();
