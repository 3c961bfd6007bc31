// What every page has: copy buttons, dialogs, the language switch, countdowns, polling and
// word of failed requests.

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
  button.label ??= button.firstChild.textContent;
  button.firstChild.textContent = document.body.dataset.copied;
  setTimeout(() => (button.firstChild.textContent = button.label), 1500);
});

// A code or key goes into the lines to paste, less anything that a shell would act on.
document.addEventListener("input", ({ target }) => {
  const placeholder = target.dataset.fills;
  if (!placeholder) return;
  const typed = target.value.normalize("NFKC").replace(/[^\w-]/g, "") || placeholder;
  for (const lines of document.querySelectorAll(".copy pre")) {
    lines.blank ??= lines.textContent;
    lines.textContent = lines.blank.replaceAll(placeholder, typed);
  }
});

// The server knew neither the anchor nor what htmx has put in the address since.
document.addEventListener("click", ({ target }) => {
  const link = target.closest('a[hreflang][href^="?"]');
  if (!link) return;
  const query = new URLSearchParams(location.search);
  query.set("lang", link.hreflang);
  link.setAttribute("href", `?${query}${location.hash}`);
});

// What a page fetches is in its own language, even after another tab has switched.
const pageHeaders = { "X-Page-Language": document.documentElement.lang };
document.addEventListener("htmx:config:request", ({ detail }) => Object.assign(detail.ctx.request.headers, pageHeaders));

// One line at the top of the viewport, wherever the page is scrolled to.
const news = document.getElementById("news");
function announce(text, isFailure = false) {
  news.hidden = false;
  news.isFailure = isFailure;
  if (news.firstChild.textContent !== text) news.firstChild.textContent = text;
}
news.querySelector("button").addEventListener("click", () => (news.hidden = true));

const isPoll = (ctx) => ctx.sourceElement.matches("[data-poll]");

function reportFailure(ctx, text) {
  if (document.querySelector(".game")) return; // A play screen says so beside its controls.
  announce(isPoll(ctx) ? `${news.dataset.stale} ${text}` : text, true);
}

// A hidden tab does not poll. A request that fails leaves the page as it is, and says why.
document.addEventListener("htmx:before:request", (event) => {
  if (document.hidden && isPoll(event.detail.ctx)) event.preventDefault();
});
document.addEventListener("htmx:error", ({ detail: { ctx } }) => {
  if (ctx) reportFailure(ctx, news.dataset.offline);
});
document.addEventListener("htmx:after:request", (event) => {
  const { ctx } = event.detail;
  if (ctx.response.status >= 400) {
    event.preventDefault();
    const refusal = new DOMParser().parseFromString(ctx.text, "text/html").getElementById("refusal");
    reportFailure(ctx, refusal?.textContent ?? news.dataset.silent);
  } else if (ctx.response.status === 202 && isPoll(ctx)) {
    event.preventDefault(); // The new day's map is still being made.
  } else if (news.isFailure) news.hidden = true;
});

// A drag on a game must not become a fling: Chromium would swallow the next tap to stop it.
document.addEventListener("touchmove", (event) => {
  if (event.target.closest("#table, .aiming")) event.preventDefault();
}, { passive: false });

// A play screen may hold a run, so reloading is left to its reader. Its countdown goes, as only
// the server knows how long the new day is.
function turnDay(clock) {
  const sentence = clock.closest("[data-until-midnight]");
  if (!sentence) return;
  sentence.remove();
  announce(news.dataset.newDay);
}

function countDown() {
  for (const clock of document.querySelectorAll("[data-countdown]")) {
    // A poll brings a fresh figure. It counts when an event starts or its end is moved, but not
    // when it is only a little late, or the clock would jump about.
    if (clock.given !== clock.dataset.countdown) {
      clock.given = clock.dataset.countdown;
      const end = Date.now() + clock.given * 1000;
      if (!clock.end || Math.abs(end - clock.end) > 3000) clock.end = end;
    }
    if (clock.end <= Date.now()) turnDay(clock);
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
