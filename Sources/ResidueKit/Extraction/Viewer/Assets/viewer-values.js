// Renders stored values, as text with the found parts highlighted or as a collapsible tree. A nested value is
// a list that alternates between keys and values, as ViewerRow.swift describes.
(() => {
  const { h, counted } = residue;
  const longestShown = 2000;
  const mostChildren = 200;

  /**
   * Groups members by key, since a key may repeat. For example, a URL appears as its text and as its
   * parameters.
   */
  function entries(members) {
    const byKey = new Map();
    for (let index = 0; index < members.length; index += 2) {
      const [key, value] = [members[index], members[index + 1]];
      if (!byKey.has(key)) byKey.set(key, { key, scalars: [], members: [] });
      const entry = byKey.get(key);
      if (!Array.isArray(value)) entry.scalars.push(value);
      else for (const member of value) entry.members.push(member);
    }
    return byKey;
  }

  const readable = (time) => `${time.replace("T", " ").replace("Z", "")}`;

  /** Returns a value as plain text, for filters and searches. */
  function textOf(value) {
    if (Array.isArray(value)) return value.map(textOf).join(" ");
    if (value === null || typeof value !== "object") return String(value);
    if (value.time) return `${readable(value.time)} ${textOf(value.stored)}`;
    return value.number ?? value.hex;
  }

  /** Returns a one-line summary of a nested value, as in `name: Jo, tags: {…}`. */
  function preview(members) {
    let text = "";
    for (let index = 0; index < members.length && text.length < 120; index += 2) {
      const [key, value] = [members[index], members[index + 1]];
      const shown = Array.isArray(value) ? "{…}" : value?.time ? readable(value.time) : textOf(value);
      text += `${text ? ", " : ""}${typeof key === "number" || key === "" ? "" : `${key}: `}${shown.slice(0, 120)}`;
    }
    return text;
  }

  /** Returns the findings at the key path `names`. A `*` in a finding's names matches any key. */
  const findingsAt = (names, findings) =>
    findings.filter(
      (finding) =>
        finding.names.length === names.length &&
        finding.names.every((name, index) => name === "*" || name === names[index]),
    );

  /** Returns the most severe finding inside a nested value, whose own key path is `names`. */
  function findingIn(members, names, findings) {
    const reaches = (value, path, finding) => {
      if (!Array.isArray(value)) {
        const text = textOf(value);
        return !path.length && (finding.isColumn || finding.values.some((found) => text.includes(found)));
      }
      return value.some((key, index) => {
        if (index % 2) return false;
        if (typeof key === "number") return reaches(value[index + 1], path, finding);
        return (path[0] === key || path[0] === "*") && reaches(value[index + 1], path.slice(1), finding);
      });
    };
    return findings.find(
      (finding) =>
        (finding.severity !== "info" || findings.length === 1) &&
        names.every((name, index) => finding.names[index] === name) &&
        reaches(members, finding.names.slice(names.length), finding),
    );
  }

  const marked = (text, finding) => h(`mark.${finding.severity}`, { title: finding.title }, text);

  /**
   * Highlights the found values in a text. A value under 6 characters is highlighted only if it is the whole
   * text at its finding's key.
   */
  function highlighted(text, names, findings) {
    const own = findingsAt(names, findings).find(
      (finding) => finding.isColumn || finding.values.includes(text),
    );
    if (own) return [marked(text, own)];
    const hits = [];
    for (const finding of findings) {
      for (const value of finding.isColumn ? [] : finding.values) {
        if (value.length < 6) continue;
        for (let at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + value.length)) {
          hits.push({ at, value, finding });
        }
      }
    }
    const pieces = [];
    let end = 0;
    for (const { at, value, finding } of hits.sort((a, b) => a.at - b.at)) {
      if (at < end) continue;
      pieces.push(text.slice(end, at), marked(value, finding));
      end = at + value.length;
    }
    return [...pieces, text.slice(end)];
  }

  /** Renders a single value. `names` is its key path in the file, and `findings` are the file's findings. */
  function scalar(value, names, findings, limit = longestShown) {
    if (value?.time) {
      const stored = textOf(value.stored);
      const own = findingsAt(names, findings)[0];
      const text = readable(value.time);
      return h("time", { title: `UTC. Stored as ${stored}` }, own ? marked(text, own) : text);
    }
    if (value?.hex != null) {
      const start = value.hex.slice(0, limit < longestShown ? 16 : undefined);
      return h(
        "span.muted",
        {},
        `${counted(value.size, "byte")} `,
        h("code", {}, start, value.size * 2 > start.length && "…"),
      );
    }
    const text = textOf(value);
    const shown = h(
      "span.value",
      {},
      highlighted(text.slice(0, limit), names, findings),
      text.length > limit && "…",
    );
    if (text.length > limit && limit === longestShown) {
      const showAll = () => shown.replaceWith(scalar(value, names, findings, text.length));
      shown.append(
        h(
          "button.link",
          { type: "button", onclick: showAll },
          `Show all ${counted(text.length, "character")}`,
        ),
      );
    }
    return shown;
  }

  /**
   * Renders a nested value as a collapsible list. `context` has the file's `findings`, the value's key path
   * as `names`, the `steps` from its row, and `markButton(steps)`. Branches start open down to `context.open`
   * levels, and down to each finding.
   */
  function tree(members, context) {
    const list = h("ul.tree");
    const all = [...entries(members).values()];
    // Sort a long top-level map, since a property list's keys have no meaningful order.
    if (all.length > 20 && all.every(({ key }) => typeof key === "string") && !context.steps.length) {
      all.sort((a, b) => a.key.localeCompare(b.key, "en", { numeric: true }));
    }
    const showFrom = (start) => {
      list.append(...all.slice(start, start + mostChildren).map((entry) => branch(entry, context)));
      if (start + mostChildren >= all.length) return;
      const showMore = () => {
        more.remove();
        showFrom(start + mostChildren);
      };
      const label = `Show more of ${counted(all.length, "value")}`;
      const more = h("li", {}, h("button.link", { type: "button", onclick: showMore }, label));
      list.append(more);
    };
    showFrom(0);
    return list;
  }

  function branch({ key, scalars, members }, context) {
    const isItem = typeof key === "number";
    const names = isItem || key === "" ? context.names : [...context.names, key];
    const steps = key === "" ? context.steps : [...context.steps, key];
    const label = key !== "" && h("span.key", {}, isItem ? `[${key}]` : key);
    const values = scalars.map((value) => scalar(value, names, context.findings));
    if (!members.length) {
      return h("li.leaf", {}, label, h("div", {}, values), steps.length > 0 && context.markButton?.(steps));
    }
    const leadsToFinding = findingIn(members, names, context.findings) != null;
    const details = h(
      "details",
      {},
      h("summary", {}, label, values.length ? values : h("span.preview", {}, preview(members))),
    );
    const fill = () => {
      if (details.children.length > 1) return;
      details.append(tree(members, { ...context, names, steps, open: context.open - 1 }));
    };
    details.addEventListener("toggle", fill);
    if ((context.open > 0 || leadsToFinding) && (!isItem || key < 3) && !scalars.length) {
      details.open = true;
      fill();
    }
    return h("li", {}, details);
  }

  /** Returns only the members whose key or value contains `wanted`, along with the keys above them. */
  function pruned(members, wanted) {
    const kept = [];
    for (let index = 0; index < members.length; index += 2) {
      const [key, value] = [members[index], members[index + 1]];
      if (typeof key === "string" && key.toLowerCase().includes(wanted)) kept.push(key, value);
      else if (Array.isArray(value)) {
        const inner = pruned(value, wanted);
        if (inner.length) kept.push(key, inner);
      } else if (textOf(value).toLowerCase().includes(wanted)) kept.push(key, value);
    }
    return kept;
  }

  Object.assign(residue, { entries, textOf, preview, findingsAt, findingIn, scalar, tree, pruned, readable });
})();
