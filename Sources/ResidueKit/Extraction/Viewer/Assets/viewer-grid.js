// A table with paging, sorting and a filter. Only the visible page is loaded until the user sorts or filters.
// A row is `[location, isDeleted, members]`, and a timeline or search row has a link as its fourth item.
(() => {
  const { h, number, counted, partsOf, entries, textOf, preview, scalar, tree, pruned, findingIn } = residue;
  const pageSize = 100;
  const mostInView = 8;
  const placeColumn = Symbol("place");
  const collator = new Intl.Collator("en", { numeric: true });

  /**
   * Returns whether a row's location or values contain `wanted`. Column names do not count, since every row
   * has them.
   */
  function rowMatches([place, , members], wanted) {
    if (place.toLowerCase().includes(wanted)) return true;
    for (let index = 1; index < members.length; index += 2) {
      const value = members[index];
      if (
        Array.isArray(value) ? pruned(value, wanted).length : textOf(value).toLowerCase().includes(wanted)
      ) {
        return true;
      }
    }
    return false;
  }

  function sortKey(row, column) {
    if (column === placeColumn) return row[0];
    for (let index = 0; index < row[2].length; index += 2) {
      if (row[2][index] !== column) continue;
      const value = row[2][index + 1];
      if (typeof value === "number") return value;
      return value?.time ?? value?.size ?? (value?.number ? Number(value.number) : textOf(value));
    }
    return undefined;
  }

  /** Sorts rows by a column. Numbers come before text, and empty cells come last in either direction. */
  function sorted(rows, { column, direction }) {
    const compare = (a, b) => {
      if (typeof a !== typeof b) return typeof a === "number" ? -1 : 1;
      return typeof a === "number" ? a - b : collator.compare(a, b);
    };
    const keyed = rows.map((row) => [sortKey(row, column), row]);
    const filled = keyed.filter(([key]) => key !== undefined).sort((a, b) => compare(a[0], b[0]) * direction);
    return [...filled, ...keyed.filter(([key]) => key === undefined)].map(([, row]) => row);
  }

  /**
   * Returns the keys to show as columns. In a database table that is every key. Elsewhere a third of the rows
   * must have the key, since each cookie or entry may have its own, and the rest share one column.
   */
  function columnsOf(rows, table, known) {
    const uses = new Map(known.map((column) => [column, rows.length]));
    for (const row of rows) for (const key of entries(row[2]).keys()) uses.set(key, (uses.get(key) ?? 0) + 1);
    if (table.layout === "table" || table.rows) return [...uses.keys()];
    const least = table.layout === "records" ? Math.max(rows.length / 3, 2) : rows.length / 3;
    return [...uses.keys()].filter((key) => key === "" || uses.get(key) >= least);
  }

  /** Orders a wide table's columns: those with findings first, then times, then text, and numbers last. */
  function findingsFirst(columns, rows, names, findings) {
    const cells = rows.map((row) => entries(row[2]));
    const rank = (column) => {
      const way = [...names, column];
      if (findings.some((finding) => way.every((name, index) => finding.names[index] === name))) return 0;
      const values = cells.flatMap((own) => own.get(column)?.scalars ?? []);
      return values.some((value) => value?.time)
        ? 1
        : values.some((value) => typeof value !== "number")
          ? 2
          : 3;
    };
    const ranks = new Map(columns.map((column) => [column, rank(column)]));
    return columns.toSorted((a, b) => ranks.get(a) - ranks.get(b));
  }

  /**
   * Builds the element for a table. All `options` are optional:
   * - `findings`: the findings to highlight.
   * - `columns`: a fixed list of columns.
   * - `placeTitle`: the heading of the first column.
   * - `noun`: the word for a row in the count.
   * - `finding`: a finding to filter the rows by.
   * - `row`: the index of a row to unfold.
   * - `link(row)`: returns the address that a row links to.
   * - `markButton(steps, place)`: returns the Mark button for a key or column.
   */
  function grid(table, options = {}) {
    const { findings = [], noun = "row" } = options;
    const names = table.names ?? [];
    const state = { page: Math.floor((options.row ?? 0) / pageSize), sort: null, chosen: null, turn: 0 };
    let columns = options.columns ?? [];
    const filter = h("input", {
      type: "search",
      placeholder: "Filter",
      "aria-label": "Filter the rows",
      autocomplete: "off",
    });
    const onlyFound = h("input", {
      type: "checkbox",
      checked: options.finding != null,
      onchange: () => choose(),
    });
    const hasFinding = ([, , members]) =>
      findingIn(members, names, [options.finding]) ||
      (!options.finding.isColumn &&
        options.finding.values.some((value) => value.length >= 6 && textOf(members).includes(value)));
    const onlyDeleted = h("input", { type: "checkbox", onchange: () => choose() });
    const status = h("span.muted", { role: "status" });
    const turnButton = (label, step) =>
      h("button", { type: "button", onclick: () => show(state.page + step) }, label);
    const [previous, next] = [turnButton("Previous", -1), turnButton("Next", 1)];
    const body = h("div.scroll", { role: "region", "aria-label": table.name || "Rows", tabindex: 0 });
    let timer;
    filter.addEventListener("input", () => {
      clearTimeout(timer);
      timer = setTimeout(choose, 150);
    });

    /** Filters and sorts all rows, and shows the first page. A later call cancels an earlier one. */
    async function choose() {
      const [turn, wanted] = [++state.turn, filter.value.trim().toLowerCase()];
      let chosen = null;
      if (wanted || onlyDeleted.checked || onlyFound.checked || state.sort) {
        chosen = [];
        for await (const [rows, first] of partsOf(table)) {
          if (turn !== state.turn) return;
          status.textContent = `Reading row ${number(first + 1)} of ${number(table.count)}…`;
          for (const row of rows) {
            if (onlyFound.checked && !hasFinding(row)) continue;
            if ((!onlyDeleted.checked || row[1]) && (!wanted || rowMatches(row, wanted))) chosen.push(row);
          }
        }
        if (state.sort) chosen = sorted(chosen, state.sort);
      }
      state.chosen = chosen;
      await show(0, onlyFound.checked && !wanted && !state.sort ? 0 : undefined);
    }

    async function show(page, opened) {
      const [turn, from] = [++state.turn, page * pageSize];
      const rows = state.chosen?.slice(from, from + pageSize) ?? [];
      if (!state.chosen) {
        for await (const [part, first] of partsOf(table, from, from + pageSize)) {
          rows.push(...part.slice(Math.max(from - first, 0), from + pageSize - first));
        }
      }
      if (turn !== state.turn) return;
      const total = state.chosen?.length ?? table.count;
      state.page = page;
      previous.hidden = next.hidden = total <= pageSize;
      previous.disabled = page === 0;
      next.disabled = from + pageSize >= total;
      const range = total > pageSize ? `${number(from + 1)}–${number(from + rows.length)} of ` : "";
      status.textContent = `${range}${counted(total, noun)}${total < table.count ? `, filtered from ${number(table.count)}` : ""}`;
      const isFirst = !columns.length;
      columns = options.columns ?? columnsOf(rows, table, columns);
      if (isFirst && columns.length > mostInView) columns = findingsFirst(columns, rows, names, findings);
      const hasRest = !options.columns && rows.some((row) => rest(row).length);
      const lines = rows.map((row) => line(row, hasRest));
      const focused = [...body.querySelectorAll("th button")].indexOf(document.activeElement);
      body.replaceChildren(h("table", {}, h("thead", {}, heading(hasRest)), h("tbody", {}, lines)));
      body.querySelectorAll("th button")[focused]?.focus();
      const target = lines[opened]?.querySelector("button");
      target?.click();
      target?.focus();
    }

    const rest = (row) => row[2].filter((_, index) => !columns.includes(row[2][index - (index % 2)]));

    function heading(hasRest) {
      const cell = (column, label) => {
        const direction = state.sort?.column === column ? state.sort.direction : 0;
        const sort = () => {
          state.sort = direction < 0 ? null : { column, direction: direction ? -1 : 1 };
          choose();
        };
        return h(
          "th",
          { scope: "col", "aria-sort": ["descending", null, "ascending"][direction + 1] },
          h("button.sort", { type: "button", onclick: sort }, label),
          typeof column === "string" && column !== "" && options.markButton?.([column]),
        );
      };
      const own = columns.map((column) => cell(column, column === "" ? "text" : column));
      return h(
        "tr",
        {},
        cell(placeColumn, options.placeTitle ?? "location"),
        own,
        hasRest && h("th", { scope: "col" }, columns.length ? "other values" : "values"),
      );
    }

    function cell(entry) {
      if (!entry) return h("td");
      const own = typeof entry.key === "string" && entry.key !== "" ? [...names, entry.key] : names;
      if (!entry.scalars.length) return nested(entry.members, own);
      return h("td", {}, h("div.cell", {}, scalar(entry.scalars[0], own, findings, 400)));
    }

    /** Builds a one-line cell for a nested value, highlighted if there is a finding anywhere inside it. */
    function nested(members, own) {
      const inside = findingIn(members, own, findings);
      const text = preview(members);
      return h(
        "td",
        {},
        h(
          "div.cell",
          {},
          inside ? h(`mark.${inside.severity}`, { title: inside.title }, text) : h("span.preview", {}, text),
        ),
      );
    }

    function line(row, hasRest) {
      const [place, isDeleted, members] = row;
      const byKey = entries(members);
      const found = options.columns && findingIn(members, names, findings);
      const label = options.columns && !options.link ? "Open" : place || "Open";
      const start = options.link
        ? h("a", { href: options.link(row) }, place)
        : h("button.unfold", { type: "button", "aria-expanded": "false", onclick: () => unfold() }, label);
      const element = h(
        isDeleted ? "tr.deleted" : "tr",
        {},
        h(
          "td.place",
          {},
          start,
          options.columns &&
            found &&
            h(`span.badge.${found.severity}`, { title: found.title }, found.severity),
          isDeleted ? h("span.badge.medium", {}, "deleted") : null,
        ),
        columns.map((column) => cell(byKey.get(column))),
        hasRest && nested(rest(row), names),
      );
      function unfold() {
        const isOpen = start.getAttribute("aria-expanded") === "true";
        start.setAttribute("aria-expanded", String(!isOpen));
        if (isOpen) return element.nextSibling.remove();
        const content = tree(members, {
          findings,
          names,
          steps: [],
          open: 2,
          markButton: (steps) => options.markButton?.(steps, place),
        });
        element.after(h("tr.details", {}, h("td", { colspan: element.children.length }, content)));
      }
      return element;
    }

    if (onlyFound.checked) choose();
    else show(state.page, options.row == null ? undefined : options.row % pageSize);
    const deleted =
      table.deleted > 0 && h("label", {}, onlyDeleted, ` Only the ${number(table.deleted)} deleted`);
    const toolbar = h(
      "div.toolbar",
      {},
      filter,
      options.finding && h("label", {}, onlyFound, " Only rows with this finding"),
      deleted,
      status,
      previous,
      next,
    );
    return h(table.layout === "lines" ? "div.grid.lines" : "div.grid", {}, toolbar, body);
  }

  Object.assign(residue, { grid, rowMatches });
})();
