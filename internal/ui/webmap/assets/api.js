// ask returns the server's answer, or throws an error that has a hint.
export async function ask(name, parameters = {}) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value));
  const response = await fetch(`api/${name}?${query}`).catch(() => null);
  if (!response?.ok) {
    const hint = "run `dipper map` again, and open the address that it prints";
    throw Object.assign(new Error("the map has stopped"), { hint, stopped: true });
  }
  const { result, error } = await response.json();
  if (error) throw Object.assign(new Error(error.message), error);
  return result;
}

// limits holds the length of each list that the reader has asked to see more of.
export const limits = new Map();

// list asks for as much of a list as the reader wants.
export const list = (name, parameters) => ask(name, { ...parameters, limit: limits.get(name) });

export function lengthen(name, limit) {
  limits.set(name, limit);
  dispatchEvent(new Event("redraw"));
}
