// Aiming by drag, slider or key. The server flies the shell and draws its arc.

const SIGHT = 3; // Drawing units of the sight line for each unit of power.
const FLIGHT = 900; // Milliseconds, as in artillery.css.
const field = (id) => document.getElementById(id);
const KEYS = { ArrowLeft: ["angle", 1], ArrowRight: ["angle", -1], ArrowUp: ["power", 1], ArrowDown: ["power", -1] };

function set(name, value) {
  field(name).value = Math.round(Math.min(Math.max(value, 0), field(name).max) * 10) / 10;
  draw();
}

function draw() {
  if (!field("aim")) return;
  for (const name of ["angle", "power"]) field(`${name}-slider`).value = field(name).value;
  document.querySelector(".turret").setAttribute("transform", `rotate(${-field("angle").value})`);
  document.querySelector(".sight").setAttribute("x2", 30 + field("power").value * SIGHT);
}

function drag(event) {
  if (!event.buttons || !event.target.closest?.(".aiming")) return;
  const toPivot = document.querySelector(".pivot").getScreenCTM().inverse();
  const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toPivot);
  set("angle", (Math.atan2(Math.max(-y, 0), x) * 180) / Math.PI);
  set("power", (Math.hypot(x, y) - 30) / SIGHT);
}

document.addEventListener("pointerdown", drag);
document.addEventListener("pointermove", drag);
document.addEventListener("input", ({ target }) => {
  if (target.type === "range") set(target.id.replace("-slider", ""), target.value);
  else draw();
});

// A Chinese input method types ４５。５ for 45.5. A number field would drop the point, and keep 455.
function typePlainly(event) {
  const plain = event.data?.normalize("NFKC").replaceAll("。", ".");
  if (event.target.type !== "number" || !event.cancelable || !plain || plain === event.data) return;
  event.preventDefault();
  document.execCommand("insertText", false, plain);
}

document.addEventListener("beforeinput", typePlainly);
document.addEventListener("compositionend", (event) => event.data === "。" && typePlainly(event));

document.addEventListener("keydown", (event) => {
  // An input method, such as for Chinese, hides the key but not its place.
  const key = event.key === "Process" ? event.code.replace("Space", " ") : event.key;
  // A held key would fire again, or follow the result's first link.
  const fires = [" ", "Enter"].includes(key);
  if (fires && event.repeat) return event.preventDefault();
  if (!field("aim") || event.target.matches("input") || event.ctrlKey || event.metaKey || event.altKey) return;
  if (document.querySelector("dialog[open]")) return;
  if (key in KEYS) {
    const [name, sign] = KEYS[key];
    set(name, Number(field(name).value) + sign * (event.shiftKey ? 0.1 : 1));
  } else if (fires && !event.target.matches("a, button")) {
    field("aim").requestSubmit();
  } else return;
  event.preventDefault();
});

// A poll, such as that of an event's clock, is not a shot.
function onShot(name, handle) {
  document.addEventListener(name, ({ detail }) => detail.ctx?.sourceElement.matches("[data-poll]") || handle(detail));
}

onShot("htmx:after:swap", () => {
  field("next")?.focus({ preventScroll: true });
  draw();
  // A tap too many must reach neither Fire nor what has appeared in its place.
  const range = field("range");
  range.classList.add("landing");
  setTimeout(() => range.classList.remove("landing"), FLIGHT);
});

function reportLoss() {
  field("offline").hidden = false;
  field("offline").scrollIntoView({ block: "nearest" });
}

onShot("htmx:error", reportLoss);
onShot("htmx:after:request", ({ ctx }) => ctx.response.status < 400 || reportLoss());
draw();
