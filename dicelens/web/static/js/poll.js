// Long polling that comes back by itself, since neither OBS nor a phone in a pocket reloads a page.

const NOT_MODIFIED = 304;
const PATIENCE_MS = 12000; // the server answers within five seconds, news or none
const IDLE_MS = 300;
const LONGEST_PAUSE_MS = 3000;

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/** `AbortSignal.timeout`, which iOS 15 lacks. */
export function abortAfter(ms) {
  const controller = new AbortController();
  setTimeout(() => controller.abort(), ms);
  return controller.signal;
}

/**
 * Awaits `onNews(body, tag)` for each new answer at `url`, at most one in `everyMs`, and only while
 * `wanted()`. `onLost(response)` hears of each failure, with no response if nothing answered.
 */
export async function poll(url, { onNews, onLost, wanted = () => true, everyMs = 0 }) {
  let headers = {};
  let pauseMs = IDLE_MS;
  for (;;) {
    while (!wanted()) await sleep(IDLE_MS);
    const askedAt = performance.now();
    const signal = abortAfter(PATIENCE_MS);
    const response = await fetch(url, { headers, signal, cache: "no-store" }).catch(() => null);
    const body = response?.ok && (await response.blob().catch(() => null));
    if (body || response?.status === NOT_MODIFIED) {
      if (body) {
        const tag = response.headers.get("ETag");
        headers = { "If-None-Match": tag };
        await onNews(body, tag).catch(reportError);
      }
      pauseMs = IDLE_MS;
      // With many tabs open, the server holds only some of their requests.
      const earlyMs = askedAt + (body ? everyMs : IDLE_MS) - performance.now();
      if (earlyMs > 0) await sleep(earlyMs);
    } else {
      headers = {};
      await onLost?.(response);
      await sleep(pauseMs);
      pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS);
    }
  }
}

/** Calls `onView` with each view of the table, after `onRestart` if the server is a new one. */
export function follow(query, { onView, onRestart, onLost }) {
  let run;
  async function onNews(body, tag) {
    const view = JSON.parse(await body.text());
    const before = run;
    [run] = tag.split("-");
    if (run !== before) onRestart?.();
    onView(view);
  }
  poll(`/page/news?${query}`, { onNews, onLost });
}
