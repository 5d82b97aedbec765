// While a person reads a suggestion, the server learns from both of their possible answers.

import { post } from "./api.js";

const SETTLE_MS = 120; // Someone who only passes by needs neither.
let latest = 0;
let working = Promise.resolve();

/** Takes {aspect, document, digest, start, end}, or nothing when no answer is expected. */
export function expectAnswer(about) {
  const turn = ++latest;
  if (!about) return;
  const { aspect, document, digest, start, end } = about;
  const foresee = (kind) => () =>
    turn === latest &&
    post("foresee", { aspect, document, digest, verdicts: [{ kind, start, end }] }).catch(() => {});
  setTimeout(() => (working = working.then(foresee("like")).then(foresee("unlike"))), SETTLE_MS);
}
