// Shows one variant at a time, and connects its controls.
const byId = (id) => document.getElementById(id);
const filled = (text, values) => text.replace(/\{\{(\w+)\}\}/g, (_, name) => values[name]);
// Stored: the picker's choice, the topic and variant on show, the next variant of each topic, and each part's state.
let place;
let parts = [];

async function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

async function showExercise() {
  const shown = place;
  const { pool } = DATA.topics[shown.topic];
  const html = await unpack(pool[shown.variant]);
  if (shown !== place) return;
  byId("exercise").innerHTML = html;
  byId("topic").value = place.choice;
  byId("variant").textContent = filled(DATA.words.page.variant, { number: place.variant + 1, count: pool.length });
  parts = [...document.querySelectorAll(".part")].map(
    (element, index) => new Part(element, (place.parts[index] ??= { boxes: {} })),
  );
  const link = document.querySelector("a[download]");
  if (link) {
    const table = byId("rows").value.replaceAll("\t", link.dataset.mark === "," ? ";" : ",");
    link.href = `data:text/csv,${encodeURIComponent(table)}`;
  }
  refresh();
}

// A topic's variants come in turn from a random start, so none repeats before all have been seen.
function another(choice) {
  const topic = choice === "mixed" ? weakTopic() : Number(choice);
  const { length } = DATA.topics[topic].pool;
  const variant = place?.next[topic] ?? Math.floor(Math.random() * length);
  place = { id: DATA.id, choice, topic, variant, next: { ...place?.next, [topic]: (variant + 1) % length }, parts: [] };
  return showExercise();
}

function refresh() {
  for (const part of parts) part.show();
  store.write("place", place);
  showProgress();
  reachScrollers();
}

function showProgress() {
  const progress = readProgress();
  const body = document.querySelector("#progress tbody");
  const total = { right: 0, tried: 0 };
  body.replaceChildren();
  for (const question of new Set(DATA.topics.flatMap((topic) => topic.questions))) {
    const { right, tried } = progress[question] ?? { right: 0, tried: 0 };
    const row = body.insertRow();
    row.insertCell().textContent = DATA.titles[question];
    Object.assign(row.insertCell(), { className: "r", textContent: tried ? `${right} / ${tried}` : "–" });
    total.right += right;
    total.tried += tried;
  }
  byId("score").textContent = total.tried ? filled(DATA.words.score, total) : "";
  byId("not-saved").hidden = store.works;
}

// What scrolls must be within reach of the keyboard, and what does not must stay out of its way.
function reachScrollers() {
  for (const element of document.querySelectorAll(".equation, .scroll, .givens")) {
    const overflows = element.scrollWidth > element.clientWidth + 1 || element.scrollHeight > element.clientHeight + 9;
    if (overflows && getComputedStyle(element).overflowX !== "visible") element.setAttribute("tabindex", 0);
    else element.removeAttribute("tabindex");
  }
}

// A new node is announced even when it says the same as the last.
function announce(content) {
  const message = document.createElement("div");
  message.append(...(typeof content === "string" ? [content] : content.cloneNode(true).childNodes));
  for (const element of message.querySelectorAll("[class]")) element.removeAttribute("class");
  byId("announcer").replaceChildren(message);
}

async function copyData() {
  const rows = byId("rows");
  let words = DATA.words.page.copied;
  try {
    await navigator.clipboard.writeText(rows.value);
  } catch {
    rows.hidden = false;
    rows.focus();
    rows.select();
    words = DATA.words.page.copy_by_hand;
  }
  byId("copied").textContent = words;
  announce(words);
}

const partOf = (element) => parts.find((part) => part.element.contains(element));
const ACTIONS = {
  copy: copyData,
  async another() {
    await another(place.choice);
    scrollTo(0, 0);
    byId("heading").focus({ preventScroll: true });
  },
  check(part) {
    announce(part.check());
    refresh();
  },
  hint(part) {
    const hint = part.hint();
    if (!hint) return;
    announce(hint);
    refresh();
    hint.scrollIntoView({ block: "nearest" });
  },
};

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-do]");
  if (button) ACTIONS[button.dataset.do](partOf(button));
});

byId("topic").addEventListener("change", ({ target }) => another(target.value));

byId("exercise").addEventListener("input", ({ target }) => {
  Object.assign(partOf(target).boxOf(target).state, { typed: target.value, checked: false });
  refresh();
});

// Enter checks, and after a right answer goes on to the next box of the part.
byId("exercise").addEventListener("keydown", ({ key, target }) => {
  if (key !== "Enter" || !target.matches("input")) return;
  const part = partOf(target);
  ACTIONS.check(part);
  if (part.boxOf(target).settled) part.open?.inputs[0].focus();
});

// A part whose solution has been on show can no longer be right first time, so it is not counted.
byId("exercise").addEventListener(
  "toggle",
  () => {
    for (const part of parts) part.state.counted = true;
    refresh();
  },
  true,
);

addEventListener("resize", reachScrollers);

async function start() {
  const stored = store.read("place");
  try {
    if (stored.id === DATA.id) {
      place = stored;
      return await showExercise();
    }
  } catch {
    // What was stored is damaged.
    place = undefined;
  }
  return another("0");
}

start();
