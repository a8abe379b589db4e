// Searching, sorting, playing and the keyboard. The table is whole without it.

const table = document.querySelector("table");
const toolbar = document.querySelector("#toolbar");
const search = document.querySelector("#search");
const status = document.querySelector("#status");
const sounds = [...table.tBodies];

// Searching

const texts = new Map();

function textOf(sound) {
  if (!texts.has(sound)) {
    const parts = [...sound.querySelectorAll(".text")].map((part) => part.textContent);
    texts.set(sound, parts.join(" ").toLowerCase());
  }
  return texts.get(sound);
}

function filter() {
  const words = search.value.toLowerCase().match(/\S+/g) ?? [];
  const kind = toolbar.querySelector(":checked").value;
  let shown = 0;
  for (const sound of sounds) {
    const matches = sound.classList.contains(kind) && words.every((word) => textOf(sound).includes(word));
    sound.toggleAttribute("hidden", !matches);
    shown += matches;
  }
  status.value = shown === sounds.length ? "" : `${shown} of ${sounds.length}`;
  document.querySelector("#nothing").hidden = shown > 0;
  scrollToFirstRow();
}

function scrollToFirstRow() {
  scrollTo(0, Math.min(scrollY, document.querySelector("main").offsetTop));
}

// Sorting

const collator = new Intl.Collator("en", { numeric: true });

function sortBy(heading) {
  const reversed = { ascending: "descending", descending: "ascending" };
  const order = reversed[heading.getAttribute("aria-sort")] ?? heading.firstChild.dataset.order;
  table.querySelector("[aria-sort]").removeAttribute("aria-sort");
  heading.setAttribute("aria-sort", order);

  const keyed = sounds.map((sound) => {
    const cell = sound.rows[0].cells[heading.cellIndex];
    return { sound, key: "value" in cell.dataset ? Number(cell.dataset.value) : cell.textContent };
  });
  const compare = (a, b) => (typeof a === "number" ? a - b : collator.compare(a, b));
  keyed.sort((a, b) => compare(a.key, b.key) * (order === "ascending" ? 1 : -1));
  const rows = document.createDocumentFragment();
  keyed.forEach(({ sound }) => rows.append(sound));
  table.append(rows);
  scrollToFirstRow();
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
    sortBy(target.parentElement);
  } else if (target.closest(".play button, svg")) {
    play(sound);
  } else if (sound?.rows[0].contains(target)) {
    expand(sound, sound.rows[1].hidden);
  }
});

toolbar.addEventListener("input", filter);
toolbar.addEventListener("submit", (event) => event.preventDefault());
audio.addEventListener("ended", stop);
// Something may have been typed while the table was loading.
filter();
