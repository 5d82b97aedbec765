// What a view shows while its aspect has nothing to go on.

import { currentAspect, go } from "../app.js";
import { blank, button, h } from "../dom.js";

/** Null once there are suggestions. `purpose` says what the view will then do. */
export function untaught(purpose) {
  const aspect = currentAspect();
  if (aspect?.counts) return null;
  if (aspect?.problem)
    return blank(`“${aspect.name}” could not be learned`, h("p", aspect.problem));
  return blank(
    aspect ? `“${aspect.name}” has no highlight yet` : "Nothing is highlighted yet",
    h("p", purpose),
    button("Read and highlight", "g r", () => go({ view: "read" }), { kind: ".primary" }),
  );
}
