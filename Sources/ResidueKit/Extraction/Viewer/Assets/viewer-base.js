// Helpers that the viewer's other scripts share, for creating elements, loading data and building links. All
// are classic scripts, since a page opened from disk cannot import modules.
globalThis.residue = (() => {
  /**
   * Creates an element, as in `h("p.muted", {}, "text")`. String children become text nodes, so evidence is
   * never parsed as markup.
   */
  function h(tag, properties = {}, ...children) {
    const [name, ...classes] = tag.split(".");
    const element = document.createElement(name);
    if (classes.length) element.classList.add(...classes);
    for (const [key, value] of Object.entries(properties)) {
      if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
      else if (value === true) element.setAttribute(key, "");
      else if (value !== false && value != null) element.setAttribute(key, value);
    }
    for (const child of children.flat(3)) {
      if (child != null && child !== false) element.append(child instanceof Node ? child : visible(child));
    }
    return element;
  }

  /** Escapes control and bidirectional characters, which could hide or reorder the text around them. */
  const visible = (text) =>
    String(text).replace(/[^\P{Cc}\t\n\r]|[\u202a-\u202e\u2066-\u2069]/gu, (character) => {
      return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
    });

  const number = (count) => count.toLocaleString("en");
  const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
  const count = (value) => h("span.count", {}, number(value));

  // The most data scripts kept in memory. A few are enough, since a sorted table keeps its own rows.
  const mostScripts = 32;
  const scripts = new Map();
  const waiting = new Map();

  function loadScript(index) {
    return new Promise((resolve, reject) => {
      const script = h("script", { src: `viewer/data-${index}.js`, onload: () => script.remove() });
      script.addEventListener("error", () => reject(new Error(`viewer/data-${index}.js is missing.`)));
      waiting.set(index, resolve);
      document.head.append(script);
    });
  }

  /** Receives the parts of data script number `index`. Each data script calls this when it loads. */
  function receive(index, parts) {
    waiting.get(index)?.(parts);
    waiting.delete(index);
  }

  /** Loads the part at an address, which is a script's number and a position in that script. */
  async function load([index, position]) {
    const script = scripts.get(index) ?? loadScript(index);
    scripts.delete(index);
    scripts.set(index, script);
    if (scripts.size > mostScripts) scripts.delete(scripts.keys().next().value);
    return (await script)[position];
  }

  /**
   * Yields the parts of a table that overlap the rows `from` to `to`, each with the index of its first row.
   */
  async function* partsOf(table, from = 0, to = Number.POSITIVE_INFINITY) {
    if (table.rows) yield [table.rows, 0];
    let first = 0;
    for (const part of table.parts ?? []) {
      if (first + part[2] > from && first < to) yield [await load(part), first];
      first += part[2];
    }
  }

  /**
   * Returns a page's address, such as `#app=0&file=3`. It has only indices and view names, so no evidence
   * reaches the browser's history.
   */
  function route(place) {
    return `#${new URLSearchParams(Object.entries(place).filter(([, value]) => value != null))}`;
  }

  return { h, number, counted, count, receive, load, partsOf, route };
})();
