import { remembered } from "./remembered.js";

// ask returns the server's answer, or throws an error that has a hint.
export async function ask(name, parameters = {}) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));
  const response = await fetch(`api/${name}?${query}`).catch(() => null);
  const answer = response?.ok && (await response.json().catch(() => null));
  if (!answer) {
    const hint = "run `dipper map` again, and open the address that it prints";
    throw Object.assign(new Error("the map has stopped"), { hint, stopped: true });
  }
  const { result, error } = answer;
  if (error) throw Object.assign(new Error(error.message), error);
  return result;
}

// limits holds the length of each list that the reader has asked to see more of, in each view.
const limits = remembered("limit");

export const limitOf = (name, address = location.hash) => limits.get(`${name} ${address}`);

// list asks for as much of a list as the reader wants.
export const list = (name, parameters) => ask(name, { ...parameters, limit: limitOf(name) });

export function lengthen(name, limit, address = location.hash) {
  limits.set(`${name} ${address}`, limit);
  dispatchEvent(new Event("redraw"));
}
