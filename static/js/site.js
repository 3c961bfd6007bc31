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

setInterval(() => {
  for (const clock of document.querySelectorAll("[data-countdown]")) {
    clock.end ??= Date.now() + (clock.dataset.countdown - 1) * 1000;
    const left = Math.max(0, Math.round((clock.end - Date.now()) / 1000));
    const two = (number) => String(Math.floor(number) % 60).padStart(2, "0");
    clock.textContent = `${Math.floor(left / 3600)}:${two(left / 60)}:${two(left)}`;
  }
}, 1000);

const greeting = document.querySelector("[data-greeting]");
if (greeting && !localStorage.getItem(greeting.dataset.greeting)) {
  greeting.showModal();
  localStorage.setItem(greeting.dataset.greeting, "seen");
}
