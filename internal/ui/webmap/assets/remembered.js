// What the page remembers of its reader, for as long as the browser's tab is open.

// remembered returns a table of plain values that outlasts a reload.
export function remembered(table) {
  const keyOf = (name) => `${location.pathname} ${table} ${name}`;
  return {
    get: (name) => JSON.parse(sessionStorage.getItem(keyOf(name))),
    set: (name, value) => sessionStorage.setItem(keyOf(name), JSON.stringify(value)),
  };
}
