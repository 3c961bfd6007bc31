// Plays frames that the server has worked out. Inside an element with data-replay:
//   data-frames="3 7"    shows only from frame 3 to 7
//   data-track           lists the pieces that change in each frame, as [index, x, y, symbol]
//   data-seek="4"        goes to frame 4 when clicked
//   data-frame-source    is an image whose address ends in the frame's number, plus this one's value

const prefersStill = matchMedia("(prefers-reduced-motion: reduce)");
let active = null; // The player that the arrow keys drive.

// Returns the captions of the frames under `root`, their pace in ms, and a function that draws one.
function framesOf(root) {
  const controls = root.querySelector(".controls");
  const captions = JSON.parse(controls.dataset.captions);
  const tracks = [...root.querySelectorAll("[data-track]")].map((svg) => [svg, JSON.parse(svg.dataset.track)]);
  const interval = Number(controls.dataset.interval ?? (tracks.length ? 220 : 400));

  function draw(frame) {
    root.querySelector(".caption").textContent = captions[frame];
    for (const element of root.querySelectorAll("[data-frames]")) {
      const [first, last] = element.dataset.frames.split(" ").map(Number);
      element.toggleAttribute("hidden", frame < first || frame > last);
    }
    for (const image of root.querySelectorAll("[data-frame-source]")) {
      image.src = image.src.replace(/\d+$/, frame + Number(image.dataset.frameSource));
    }
    for (const [svg, track] of tracks) {
      const latest = [];
      for (const changes of track.slice(0, frame + 1)) for (const change of changes) latest[change[0]] = change;
      svg.querySelectorAll(".piece").forEach((piece, index) => {
        const [, x, y, symbol] = latest[index];
        piece.style.transform = `translate(${x}px, ${y}px)`;
        piece.setAttribute("href", `#${symbol}`);
      });
    }
  }

  return { captions, interval, draw };
}

function attach(root) {
  const slider = root.querySelector(".controls input");
  const toggle = root.querySelector("[data-toggle]");
  const { captions, interval, draw } = framesOf(root);
  let timer = null;

  function show(wanted) {
    slider.value = wanted;
    const frame = slider.valueAsNumber;
    slider.ariaValueText = captions[frame];
    draw(frame);
    if (frame === captions.length - 1) pause();
  }

  function pause() {
    clearInterval(timer);
    timer = null;
    toggle.textContent = toggle.dataset.play;
  }

  function play() {
    if (slider.value === slider.max) show(0);
    timer = setInterval(() => show(slider.valueAsNumber + 1), interval);
    toggle.textContent = toggle.dataset.pause;
  }

  function step(by) {
    pause();
    show(slider.valueAsNumber + by);
  }

  toggle.addEventListener("click", () => (timer ? pause() : play()));
  slider.addEventListener("input", () => step(0));
  for (const button of root.querySelectorAll("[data-step]")) {
    button.addEventListener("click", () => step(Number(button.dataset.step)));
  }
  root.addEventListener("click", ({ target }) => {
    const frame = target.closest("[data-seek]")?.dataset.seek;
    if (frame === undefined) return;
    step(frame - slider.valueAsNumber);
    (root.querySelector("[data-track]") ?? slider).scrollIntoView({ block: "nearest" });
  });
  for (const type of ["pointerdown", "focusin"]) root.addEventListener(type, () => (active = step));
  active ??= step;
  // Someone who has watched the run stays at its end. For one who came too late, it plays itself.
  const { watched } = root.dataset;
  const sawIt = watched && location.hash === "#end";
  show(sawIt ? watched : slider.value);
  if (watched && !sawIt && !prefersStill.matches) play();
}

document.querySelectorAll("[data-replay]").forEach(attach);
document.addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (by && !event.altKey && !event.metaKey && !event.target.matches("input")) active?.(by);
});
