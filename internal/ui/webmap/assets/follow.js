// Follows the records, for a map that was started with --watch.
import { ask } from "./api.js";

const pollMilliseconds = 500;

// A silence this long is called a stop. The page goes on asking all the same.
const patienceMilliseconds = 10000;

const live = document.querySelector("#live");

function tell(words, className) {
  if (live.textContent === words) return;
  live.textContent = words;
  live.className = className;
}

// pulse returns a string that changes when the page should, or null if the server does not answer.
export const pulse = () => ask("pulse").then(JSON.stringify, (error) => (error.stopped ? null : error.message));

// follow calls redraw whenever the pulse is not the one that was last drawn.
// redraw reports whether it reached the server.
export async function follow(drawn, redraw) {
  let heard = Date.now();
  tell("Live", "");
  for (;;) {
    await new Promise((resolve) => setTimeout(resolve, pollMilliseconds));
    if (document.hidden) continue;
    const now = await pulse();
    if (now === null) {
      if (Date.now() - heard < patienceMilliseconds) tell("Reconnecting", "waiting");
      else tell("Stopped", "stopped");
      drawn = null;
      continue;
    }
    heard = Date.now();
    tell("Live", "");
    if (now !== drawn && (await redraw())) drawn = now;
  }
}
