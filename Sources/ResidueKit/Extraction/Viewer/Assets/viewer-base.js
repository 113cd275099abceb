// What the viewer's other scripts share: making elements, loading data and making links.
// They are plain scripts, since a page that is opened from a folder cannot import modules.
globalThis.residue = (() => {
  /** Makes an element. Children that are strings become text, so evidence is never markup. */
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

  /** Spells out the characters that would hide or reorder the text around them. */
  const visible = (text) =>
    String(text).replace(/[^\P{Cc}\t\n\r]|[\u202a-\u202e\u2066-\u2069]/gu, (character) => {
      return `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
    });

  const number = (count) => count.toLocaleString("en");
  const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
  const count = (value) => h("span.count", {}, number(value));

  // A sort keeps the rows that it needs, so only a few scripts have to stay loaded.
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

  /** Each data script calls this. */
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

  /** Yields a table's parts in order, each with the position of its first row. */
  async function* partsOf(table, from = 0, to = Number.POSITIVE_INFINITY) {
    if (table.rows) yield [table.rows, 0];
    let first = 0;
    for (const part of table.parts ?? []) {
      if (first + part[2] > from && first < to) yield [await load(part), first];
      first += part[2];
    }
  }

  /** The address of a page, such as `#app=0&file=3`. It holds only numbers, so the browser's history keeps no evidence. */
  function route(place) {
    return `#${new URLSearchParams(Object.entries(place).filter(([, value]) => value != null))}`;
  }

  return { h, number, counted, count, receive, load, partsOf, route };
})();
