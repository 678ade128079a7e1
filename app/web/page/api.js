// Talking to the server, which may be restarting or out of reach.

import { byId, pause } from "./dom.js";

const RETRY_MS = 1000;
const GIVE_UP_MS = 20000;
const POLL_MS = 400;
const NO_ANSWER = "No answer from the computer. Is Grapplewise still running there?";
const OFFLINE = "No answer from the computer. Taps will wait.";
const LINK_ENDED = "This link has ended. Scan the new code on the computer. Taps will wait.";
const FORBIDDEN = 403;
export const STALE = 409;

export const fightPath = (id) => `fights/${encodeURIComponent(id)}`;
export const fightLink = (id) => `#${encodeURIComponent(id)}`;

export class Refusal extends Error {
  constructor(status, message, details = {}) {
    super(message);
    this.status = status;
    this.details = details;
  }
}

async function send(path, body, signal) {
  const post = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`/api/${path}`, { ...(body && post), signal });
  if (response.ok) return response.json();
  const { error, ...details } = await response.json().catch(() => ({}));
  const failed = `The server failed (${response.status}). Its terminal may say why.`;
  throw new Refusal(response.status, error ?? failed, details);
}

/** GET, or POST `body`, and wait as long as it takes. */
export function askOnce(path, body) {
  return send(path, body).catch((error) => {
    throw error instanceof Refusal ? error : new Refusal(0, NO_ANSWER);
  });
}

/**
 * GET, or POST `body`, again and again until the server answers or `wanted()` is false.
 * An entry is safe to send twice: it names the one that it follows, so it is made once.
 */
export async function ask(path, body, wanted = () => true) {
  for (;;) {
    try {
      const answer = await send(path, body, AbortSignal.timeout(GIVE_UP_MS));
      byId("offline").hidden = true;
      return answer;
    } catch (error) {
      const waits = !(error instanceof Refusal) || error.status === FORBIDDEN;
      byId("offline").textContent = error.status === FORBIDDEN ? LINK_ENDED : OFFLINE;
      byId("offline").hidden = !waits;
      if (!waits) throw error;
      await pause(RETRY_MS);
      if (!wanted()) throw new Refusal(0, NO_ANSWER);
    }
  }
}

/** Slow work's result, or null once it is no longer wanted. `onWait` is told its state and the share done. */
export async function slowly(kind, about, wanted, onWait = () => {}) {
  while (wanted()) {
    const { state, result, error, progress } = await ask(`papers/${kind}`, about, wanted).catch((refusal) => {
      if (refusal.status !== 429 && wanted()) throw refusal;
      return { state: "waiting" };
    });
    if (!wanted()) break;
    if (state === "done") return result;
    if (state === "failed") throw new Refusal(0, error);
    onWait(state, progress);
    await pause(POLL_MS);
  }
  return null;
}
