// Collects input and sends it in order. Every rule is the server's: this only draws its answers.

const game = document.getElementById("sokoban");
const table = document.getElementById("table");
const board = () => document.getElementById("pieces").dataset;
const say = (name) => (document.getElementById("status").textContent = game.dataset[name]);
const KEYS = { arrowup: "u", arrowdown: "d", arrowleft: "l", arrowright: "r", w: "u", s: "d", a: "l", d: "r" };
const STORE = `queue ${game.dataset.path}?${game.dataset.query}`;
const NEW_DAY = "sokoban: new day";
const isPractice = document.getElementById("back").dataset.input === "undo";

let queue = []; // Inputs that the server has not confirmed. The first is for the board's `turn`.
let unsure = false; // Whether some of them may have landed without our hearing.
let busy = false;
let taps = Promise.resolve();

function enter(...inputs) {
  if (board().status !== "playing") {
    if (inputs[0] === "retrace") say("runOver");
    if (inputs[0] !== "undo" || queue.length) return; // A second tap must not cost a good step.
  }
  queue.push(...inputs);
  save();
  flush();
}

function save() {
  const { run, puzzle, turn } = board();
  sessionStorage.setItem(STORE, JSON.stringify({ queue, run, puzzle, turn }));
}

// One request at a time. Steps typed meanwhile travel together in the next.
async function flush() {
  if (busy) return;
  busy = true;
  while (queue.length) {
    const before = { ...board() };
    const steps = queue.join(" ").match(/^([udlr]( |$))*/)[0].replaceAll(" ", "").slice(0, 200);
    const input = steps ? { moves: steps } : { command: queue[0] };
    try {
      const outcome = await exchange("act", { turn: before.turn, ...input }, "POST");
      settle(outcome, before, steps.length || 1);
    } catch {
      unsure = true;
      say("movesKept");
      await new Promise((resume) => setTimeout(resume, 700));
    }
  }
  busy = false;
}

function settle(outcome, before, sent) {
  if (outcome !== "stale") queue.splice(0, sent);
  else if (unsure) dropLanded(before);
  else {
    queue = [];
    say("otherTab");
  }
  if (board().status !== "playing") queue = queue[0] === "undo" ? ["undo"] : [];
  unsure = false;
  save();
}

function dropLanded(before) {
  const now = board();
  const sameRun = before.puzzle === now.puzzle && [now.run, "0"].includes(before.run);
  queue = sameRun && now.turn - before.turn >= 0 ? queue.slice(now.turn - before.turn) : [];
}

async function exchange(action, fields, method) {
  const { run, puzzle } = board();
  const values = new URLSearchParams({ run, puzzle, ...fields });
  const url = `${game.dataset.path}/${action}?${game.dataset.query}${method === "GET" ? `&${values}` : ""}`;
  const body = method === "GET" ? null : values;
  const response = await fetch(url, { method, body, headers: pageHeaders, signal: AbortSignal.timeout(10000) });
  if (response.status >= 500) throw new Error(response.statusText);
  if (response.headers.get("X-Puzzle") !== puzzle) { // A new day, an event's end, or something else is amiss.
    queue = [];
    save();
    if (response.headers.has("X-Puzzle") && game.dataset.query === "mode=daily") sessionStorage.setItem(NEW_DAY, "1");
    location.reload();
    return "refused";
  }
  await show(await response.text());
  return response.headers.get("X-Outcome");
}

async function show(text) {
  const places = () => [...table.querySelectorAll(".piece")].map((piece) => piece.getAttribute("transform"));
  const [before, wasPlaying] = [places(), board().status === "playing"];
  const swapped = htmx.swap({ text, target: game, swap: "none", sourceElement: game });
  await Promise.resolve();
  slide(before, places());
  await swapped;
  if (isPractice) keepResultInAddress();
  const result = document.querySelector(".result");
  if (!wasPlaying || !result) return;
  // Only as far as its heading: scrolling any further would bring its buttons under the thumb.
  result.querySelector("h2").scrollIntoView({ block: "nearest" });
  // A second tap on a dialog's button may still land on one.
  result.style.pointerEvents = "none";
  setTimeout(() => (result.style.pointerEvents = ""), 600);
}

// So Back and a reload show a finished run's result, and not a fresh board.
function keepResultInAddress() {
  const address = new URL(location);
  if (board().status === "playing") address.searchParams.delete("run");
  else address.searchParams.set("run", board().run);
  if (address.search !== location.search) history.replaceState(null, "", address);
}

// The player is the last piece. A block that is somewhere new came from where one no longer is.
function slide(before, after) {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const css = (place) => place.replace(/(\d+) (\d+)/, "$1px, $2px");
  const left = before.slice(0, -1).filter((place) => !after.slice(0, -1).includes(place));
  table.querySelectorAll(".piece").forEach((piece, index) => {
    const isPlayer = index === after.length - 1;
    const from = isPlayer ? before.at(-1) : !before.slice(0, -1).includes(after[index]) && left.shift();
    if (from && from !== after[index]) piece.animate({ transform: [css(from), css(after[index])] }, 100);
  });
}

async function look(cell = {}) {
  if (busy) return;
  busy = true;
  await exchange("look", cell, "GET").catch(() => say("offline"));
  busy = false;
  flush();
}

// Taps take turns, so each is judged against the route that the one before it brought.
function tap({ clientX, clientY }) {
  const screen = document.getElementById("pieces").getScreenCTM();
  const point = new DOMPoint(clientX, clientY).matrixTransform(screen.inverse());
  const [x, y] = [point.x, point.y].map((units) => Math.min(99, Math.max(0, Math.floor(units / 10))));
  taps = taps.then(async () => {
    while (busy) await new Promise((resume) => setTimeout(resume, 20));
    if (board().cell === `${x} ${y}`) enter(...board().route);
    else await look({ x, y });
  });
}

let pressed = null;
table.addEventListener("pointerdown", (event) => {
  pressed = event;
  table.setPointerCapture(event.pointerId);
});
table.addEventListener("pointerup", (event) => {
  if (!pressed || event.button) return;
  const [dx, dy] = [event.clientX - pressed.clientX, event.clientY - pressed.clientY];
  pressed = null;
  if (Math.hypot(dx, dy) < 24) tap(event);
  else enter(Math.abs(dx) > Math.abs(dy) ? (dx > 0 ? "r" : "l") : dy > 0 ? "d" : "u");
});

document.addEventListener("click", ({ target }) => {
  const input = target.closest("[data-input]")?.dataset.input;
  if (input) enter(input);
});

document.addEventListener("keydown", (event) => {
  // An input method, such as for Chinese, hides the letter but not the key's place.
  const key = (event.key === "Process" ? event.code.replace("Key", "") : event.key).toLowerCase();
  const input = key === "z" ? document.getElementById("back").dataset.input : KEYS[key];
  if (!input || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches("input") || document.querySelector("dialog[open]")) return;
  if (board().status === "playing") event.preventDefault();
  enter(input);
});

document.addEventListener("visibilitychange", () => {
  if (!document.hidden && board().status === "playing") look();
});

// On a small screen, the site's header makes way for the board and its controls.
for (const part of [".stage", board().status === "playing" ? ".pad" : ".result .actions"]) {
  game.querySelector(part).scrollIntoView({ block: "nearest" });
}

// Where a run has expired, the page has already said so, with a link to it.
if (sessionStorage.getItem(NEW_DAY) && !document.querySelector("#status a")) say("newDay");
sessionStorage.removeItem(NEW_DAY);

// After a reload, send whatever had not landed.
const saved = JSON.parse(sessionStorage.getItem(STORE));
if (saved?.queue.length && board().status === "playing") {
  queue = saved.queue;
  dropLanded(saved);
  unsure = true;
  flush();
}
