// Plays frames that the server has worked out. Inside an element with data-replay:
//   data-frames="3 7"    shows only from frame 3 to 7
//   data-track           lists the pieces that change in each frame, as [index, x, y, symbol]
//   data-seek="4"        goes to frame 4 when clicked
//   data-frame-source    is an image whose address ends in the frame's number

let active = null; // The player that the arrow keys drive.

function attach(root) {
  const slider = root.querySelector(".controls input");
  const toggle = root.querySelector("[data-toggle]");
  const captions = JSON.parse(root.querySelector(".controls").dataset.captions);
  const tracks = [...root.querySelectorAll("[data-track]")].map((svg) => [svg, JSON.parse(svg.dataset.track)]);
  const interval = Number(root.querySelector(".controls").dataset.interval ?? (tracks.length ? 220 : 400));
  let timer = null;

  function show(wanted) {
    slider.value = wanted;
    const frame = slider.valueAsNumber;
    root.querySelector(".caption").textContent = slider.ariaValueText = captions[frame];
    for (const element of root.querySelectorAll("[data-frames]")) {
      const [first, last] = element.dataset.frames.split(" ").map(Number);
      element.toggleAttribute("hidden", frame < first || frame > last);
    }
    for (const image of root.querySelectorAll("[data-frame-source]")) image.src = image.src.replace(/\d+$/, frame);
    for (const [svg, track] of tracks) {
      const latest = [];
      for (const changes of track.slice(0, frame + 1)) for (const change of changes) latest[change[0]] = change;
      svg.querySelectorAll(".piece").forEach((piece, index) => {
        const [, x, y, symbol] = latest[index];
        piece.style.transform = `translate(${x}px, ${y}px)`;
        piece.setAttribute("href", `#${symbol}`);
      });
    }
    if (frame === captions.length - 1) pause();
  }

  function pause() {
    clearInterval(timer);
    timer = null;
    toggle.textContent = "Play";
  }

  function play() {
    if (slider.value === slider.max) show(0);
    timer = setInterval(() => show(slider.valueAsNumber + 1), interval);
    toggle.textContent = "Pause";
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
    (tracks[0]?.[0] ?? slider).scrollIntoView({ block: "nearest" });
  });
  for (const type of ["pointerdown", "focusin"]) root.addEventListener(type, () => (active = step));
  active ??= step;
  show(slider.value);
}

document.querySelectorAll("[data-replay]").forEach(attach);
document.addEventListener("keydown", (event) => {
  const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (by && !event.altKey && !event.metaKey && !event.target.matches("input")) active?.(by);
});
