// Follows a run: polls data-news, and plays each clip that comes with replay.js.
// The answer is 204 for nothing new, 205 for "reload", or else parts/clip.html.

const POLL_MS = 1000;
const SLOWEST_POLL_MS = 5000;
const CLIP_MS = 8000; // A longer clip is sped up, so that a watcher never falls far behind.
const KEPT_NOTES = 100;

const stage = document.querySelector("[data-news], .watch");
const sleep = (ms) => new Promise((wake) => setTimeout(wake, ms));
const visible = async () => {
  while (document.hidden) await new Promise((wake) => document.addEventListener("visibilitychange", wake, { once: true }));
};

function showNotes(clip, frame) {
  const log = stage.querySelector(".said");
  for (const note of clip.querySelectorAll("[data-said]")) {
    if (Number(note.dataset.said) > frame) break;
    note.hidden = false;
    log.prepend(note);
    log.children[KEPT_NOTES]?.remove();
  }
}

async function playClip(clip) {
  const { captions, interval, draw } = framesOf(clip);
  const last = captions.length - 1;
  let frame = prefersStill.matches ? last : Number(clip.dataset.start);
  const pace = Math.min(interval, CLIP_MS / (last - frame));
  const quickest = clip.querySelector("[data-frame-source]") ? 250 : 40; // Each picture is a request.
  const stride = Math.ceil(quickest / pace);
  draw(frame);
  showNotes(clip, frame);
  clip.getBoundingClientRect(); // Lays that frame out, so that the pieces slide from it.
  while (frame < last) {
    frame = Math.min(frame + stride, last);
    draw(frame);
    showNotes(clip, frame);
    await sleep(pace * stride);
  }
}

// Returns the answer's status and text. With no answer, the status is 503.
async function poll(clip) {
  const address = new URL(stage.dataset.news, location);
  for (const name of clip ? ["seen", "place"] : []) address.searchParams.set(name, clip.dataset[name]);
  try {
    const response = await fetch(address, { headers: pageHeaders, signal: AbortSignal.timeout(15_000) });
    return [response.status, await response.text()];
  } catch {
    return [503, ""];
  }
}

async function follow() {
  let clip = stage.querySelector("[data-clip]");
  let [askedAt, newsAt] = [Date.now(), Date.now()];
  if (clip) await playClip(clip);
  if (!stage.dataset.news) return;
  while (!clip?.hasAttribute("data-ended")) {
    // After two quiet minutes, the polls grow further apart.
    const gap = Math.min(Math.max(POLL_MS, (Date.now() - newsAt) / 120), SLOWEST_POLL_MS);
    await sleep(askedAt + gap - Date.now());
    await visible();
    askedAt = Date.now();
    const [status, html] = await poll(clip);
    const isGone = [403, 404].includes(status); // Asking again would count as a wrong key.
    stage.querySelector("[data-gone]").hidden = !isGone;
    stage.querySelector("[data-offline]").hidden = isGone || status < 400;
    if (isGone) return;
    if (status === 205) return location.reload();
    if (status !== 200) continue;
    const next = new DOMParser().parseFromString(html, "text/html").querySelector("[data-clip]");
    if (!next) continue; // Some network's sign-in page.
    clip.replaceWith(next);
    [clip, newsAt] = [next, askedAt];
    await playClip(clip);
  }
  await sleep(1000 + Math.random() * 1500); // The end sinks in, and a crowd does not reload as one.
  if (!("follows" in stage.dataset)) history.replaceState(null, "", "#end");
  location.reload();
}

follow();
