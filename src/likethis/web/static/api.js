// Talks to the server.

const token = new URLSearchParams(location.search).get("token") ?? "";

/** The server cannot be reached, or is another run's. */
export class Disconnected extends Error {}

export function address(route, values = {}) {
  const pairs = Object.entries(values).flatMap(([name, all]) => [all].flat().map((v) => [name, v]));
  const given = pairs.filter(([, value]) => value !== null && value !== undefined);
  return `/api/${route}?${new URLSearchParams([...given, ["token", token]])}`;
}

export async function send(route, values, options) {
  let response;
  try {
    response = await fetch(address(route, values), options);
  } catch {
    throw new Disconnected("The server has stopped. Run likethis review again to go on.");
  }
  if (response.ok) return response;
  if (response.status === 403) throw new Disconnected(await response.text());
  if (response.status >= 500) throw new Error("likethis failed; its terminal shows why.");
  const isJson = response.headers.get("content-type") === "application/json";
  throw new Error(isJson ? (await response.json()).message : await response.text());
}

export const get = async (route, values) => (await send(route, values)).json();

export async function post(route, body = {}) {
  const headers = { "content-type": "application/json" };
  return (await send(route, {}, { method: "POST", headers, body: JSON.stringify(body) })).json();
}
