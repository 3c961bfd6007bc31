// What every page has: copy buttons, dialogs, countdowns and quiet polling.

document.addEventListener("click", async ({ target }) => {
  const opener = target.closest("[data-open]");
  if (opener) document.getElementById(opener.dataset.open).showModal();

  const button = target.closest("[data-copy]");
  if (!button) return;
  const text = button.closest(".copy").querySelector("pre");
  getSelection().selectAllChildren(text);
  // The clipboard API needs HTTPS, and many arenas are reached without.
  if (navigator.clipboard) await navigator.clipboard.writeText(text.textContent);
  else document.execCommand("copy");
  button.firstChild.textContent = "Copied";
  setTimeout(() => (button.firstChild.textContent = "Copy"), 1500);
});

// A hidden tab does not poll, and a failed poll leaves the page as it is.
document.addEventListener("htmx:before:request", (event) => {
  if (document.hidden && event.target.matches?.("[data-poll]")) event.preventDefault();
});
document.addEventListener("htmx:after:request", (event) => {
  if (event.detail.ctx.response.status >= 400) event.preventDefault();
});

// A drag on a game must not become a fling: Chromium would swallow the next tap to stop it.
document.addEventListener("touchmove", (event) => {
  if (event.target.closest("#table, .aiming")) event.preventDefault();
}, { passive: false });

function countDown() {
  for (const clock of document.querySelectorAll("[data-countdown]")) {
    // A poll brings a fresh figure. It counts when an event starts or its end is moved, but not
    // when it is only a little late, or the clock would jump about.
    if (clock.given !== clock.dataset.countdown) {
      clock.given = clock.dataset.countdown;
      const end = Date.now() + clock.given * 1000;
      if (!clock.end || Math.abs(end - clock.end) > 3000) clock.end = end;
    }
    const left = Math.max(0, Math.round((clock.end - Date.now()) / 1000));
    const two = (number) => String(Math.floor(number) % 60).padStart(2, "0");
    clock.textContent = `${Math.floor(left / 3600)}:${two(left / 60)}:${two(left)}`;
  }
}
countDown();
setInterval(countDown, 1000);
document.addEventListener("htmx:after:settle", countDown);

const greeting = document.querySelector("[data-greeting]");
if (greeting && !localStorage.getItem(greeting.dataset.greeting)) {
  greeting.showModal();
  localStorage.setItem(greeting.dataset.greeting, "seen");
}
