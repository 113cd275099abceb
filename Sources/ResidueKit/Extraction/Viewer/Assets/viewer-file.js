// The page for one file, with its findings, tables and pictures.
(() => {
  const { h, counted, count, route, partsOf, grid, tree, pruned, findingsAt, readable, decisions } = residue;
  const requestColumns = ["time", "method", "status", "URL", "MIME type"];
  const isRequests = (file, table) => file.store === "url-cache" && table.layout === "records";

  function title(file, table) {
    if (isRequests(file, table)) return "Requests";
    return (
      table.name ||
      { tree: "Content", list: "Items", lines: "Lines", like: "Files" }[table.layout] ||
      "Records"
    );
  }

  /**
   * Returns the table that a finding is in: the one whose name is the longest prefix of the finding's
   * location.
   */
  function tableOf(finding, file) {
    const fitting = file.tables.filter(({ names }) =>
      names.every((name, index) => finding.names[index] === name),
    );
    const isLine = (table) => (table.layout === "lines") === finding.place.startsWith("line ");
    return fitting.sort((a, b) => b.names.length - a.names.length || isLine(b) - isLine(a))[0];
  }

  /** Returns a table's sort order. Tables with findings come first, and a database's internal tables last. */
  function rank(table, file) {
    if (file.findings.some((finding) => finding.severity !== "info" && tableOf(finding, file) === table))
      return 0;
    return /(^|› )(sqlite_|Z_|cfurl_)/.test(table.name) ? 2 : 1;
  }

  /** Returns the `location` pattern for a mark on a key, as in `messages › * › body` or `items[*] › code`. */
  function location(table, keys, request) {
    // A literal `*` in a key would match any text, so replace it with `?`, which matches one character.
    const steps = keys.map((key) => (typeof key === "string" ? key.replaceAll("*", "?") : key));
    const rows = {
      table: `${table.name} › *`,
      list: `${table.name}[*]`,
      records: request || "*",
      like: table.name,
    };
    const row = rows[table.layout] ?? "";
    return steps.reduce(
      (way, step) => (typeof step === "number" ? `${way}[*]` : way ? `${way} › ${step}` : step),
      row,
    );
  }

  /**
   * Builds a list of findings that updates when the tester makes a decision. Each item is
   * `{ finding, file }`.
   */
  function findingList(app, items, withPaths) {
    const list = h("ul.findings");
    const shown = { count: withPaths ? 200 : 3 };
    const item = ({ finding, file }) => {
      const now = decisions.decided(finding);
      const href = route({ app: app.number, file: file.number, finding: file.findings.indexOf(finding) });
      const tone = now.accepted != null ? "info" : now.review ? "review" : now.severity;
      const facts = [
        finding.detail ?? (finding.count > 1 && counted(finding.count, "value")),
        now.accepted ?? now.note,
      ];
      return h(
        "li",
        {},
        h(`span.badge.${tone}`, {}, now.accepted != null ? "accepted" : tone),
        h(
          "div",
          {},
          h("a", { href }, finding.title),
          h("code", {}, [withPaths && file.path, finding.place].filter(Boolean).join(" › ")),
          h("small", {}, facts.filter(Boolean).join(" · ")),
        ),
        h(
          "button",
          {
            type: "button",
            "aria-label": `Decide on ${finding.title}`,
            onclick: () => decisions.decideOn(finding),
          },
          "Decide",
        ),
      );
    };
    const showMore = () => {
      shown.count += 200;
      paint();
    };
    function paint() {
      const focused = [...list.querySelectorAll("button")].indexOf(document.activeElement);
      list.replaceChildren(...items.slice(0, shown.count).map(item));
      const label = `Show more of ${counted(items.length, "finding")}`;
      if (items.length > shown.count)
        list.append(h("li", {}, h("button.link", { type: "button", onclick: showMore }, label)));
      list.querySelectorAll("button")[focused]?.focus();
    }
    const repaint = () => (list.isConnected ? paint() : removeEventListener("decided", repaint));
    addEventListener("decided", repaint);
    paint();
    return list;
  }

  /** Builds a grid of pictures. Each item is `{ picture, file }`. */
  function gallery(app, items) {
    const figure = ({ picture, file }) => {
      const src = picture.file.split("/").map(encodeURIComponent).join("/");
      const caption = picture.place || file.path.split("/").at(-1);
      return h(
        "figure",
        {},
        h("a", { href: src, target: "_blank" }, h("img", { src, alt: caption, loading: "lazy" })),
        h(
          "figcaption",
          {},
          h("a", { href: route({ app: app.number, file: file.number }), title: file.path }, caption),
        ),
        file.findings.slice(0, 1).map((finding) => h(`span.badge.${finding.severity}`, {}, finding.title)),
      );
    };
    return h("div.gallery", {}, items.map(figure));
  }

  /** Shows a document as one tree, with a filter that keeps only the matching branches. */
  async function documentView(table, options) {
    const members = [];
    for await (const [rows] of partsOf(table))
      for (const row of rows) for (const member of row[2]) members.push(member);
    const filter = h("input", {
      type: "search",
      placeholder: "Filter",
      "aria-label": "Filter the values",
      autocomplete: "off",
    });
    const body = h("div.document");
    const paint = () => {
      const wanted = filter.value.trim().toLowerCase();
      const kept = wanted ? pruned(members, wanted) : members;
      const context = { ...options, names: [], steps: [], open: wanted ? 8 : table.count <= 60 ? 3 : 0 };
      body.replaceChildren(kept.length ? tree(kept, context) : h("p.muted", {}, "No value matches."));
    };
    filter.value = options.filter ?? "";
    filter.addEventListener("input", paint);
    paint();
    return h(
      "div.grid",
      {},
      h("div.toolbar", {}, filter, h("span.muted", {}, counted(table.count, "value"))),
      body,
    );
  }

  function tableView(app, file, table, options) {
    // A mark on a key in a cached request applies to that request. Any other mark applies to all rows.
    const markButton = (steps, place) => {
      const request = isRequests(file, table) ? place : undefined;
      const names = [...table.names, ...steps.filter((step) => typeof step === "string")];
      // Leave out findings that end in `*`, since dismissing one would also dismiss the neighbouring keys.
      const findings = findingsAt(names, file.findings).filter(
        (finding) => finding.names.at(-1) !== "*" && (!request || finding.place.startsWith(`${request} › `)),
      );
      return decisions.markButton({
        app: app.id,
        path: file.example ?? file.path,
        location: location(table, steps, request),
        findings,
      });
    };
    const common = {
      ...options,
      findings: file.findings,
      markButton: file.store === "keychain" ? null : markButton,
    };
    if (table.layout === "tree") return documentView(table, common);
    if (isRequests(file, table))
      return grid(table, { ...common, columns: requestColumns, placeTitle: "request" });
    return grid(table, { ...common, noun: table.layout === "lines" ? "line" : "row" });
  }

  /**
   * Builds a file's page. `place` may select a `table` and a `row`, or a `finding`. `searched` is the search
   * text, if a search led here.
   */
  async function filePage(app, file, place, searched) {
    const finding = file.findings[place.finding];
    const tables = file.tables
      .map((table) => [rank(table, file), table])
      .sort((a, b) => a[0] - b[0])
      .map(([, table]) => table);
    const table = file.tables[place.table] ?? (finding && tableOf(finding, file)) ?? tables[0];
    // Each table lists its own findings. The first table also lists those that are in no table.
    const listed = file.findings
      .filter((own) => (tableOf(own, file) ?? tables[0]) === table)
      .sort((a, b) => (b === finding) - (a === finding) || b.review - a.review);
    const tab = (own) => {
      const href = route({ app: app.number, file: file.number, table: file.tables.indexOf(own) });
      return h(
        "a",
        { href, "aria-current": own === table && "true" },
        rank(own, file) === 0 && h("span.dot"),
        title(file, own),
        count(own.count),
      );
    };
    const facts = [
      file.storeTitle,
      file.size != null && counted(file.size, "byte"),
      file.modified && `modified ${readable(file.modified)} UTC`,
    ];
    const value = finding && !finding.isColumn && finding.values.length === 1 ? finding.values[0] : undefined;
    const options = { row: place.row, finding, filter: value?.slice(0, 80) ?? searched };
    const isEmpty = !table && !file.pictures.length;
    return [
      h("h1.path", {}, file.path),
      h("p.muted", {}, facts.filter(Boolean).join(" · ")),
      file.damage.map((reason) => h("p.warning", {}, `Not read in full: ${reason}.`)),
      isEmpty &&
        h("p", {}, file.size === 0 ? "The file is empty." : "Nothing in this file could be decoded."),
      tables.length > 1 && h("nav.tabs", { "aria-label": "Tables" }, tables.map(tab)),
      listed.length > 0 &&
        findingList(
          app,
          listed.map((own) => ({ finding: own, file })),
          false,
        ),
      table && (await tableView(app, file, table, options)),
      file.pictures.length > 0 &&
        gallery(
          app,
          file.pictures.map((picture) => ({ picture, file })),
        ),
    ];
  }

  Object.assign(residue, { filePage, findingList, gallery, tableTitle: title });
})();
