// The pages that cover a whole app: its findings, its stores, its timeline, its pictures and the search.
(() => {
  const {
    h,
    counted,
    route,
    partsOf,
    grid,
    rowMatches,
    pruned,
    preview,
    findingList,
    gallery,
    tableTitle,
    decisions,
  } = residue;
  const mostResults = 5000;

  /** Groups an app's files by kind of store. Files that need review come first, then those with findings. */
  function storesOf(files) {
    const urgency = ({ findings }) => Math.min(9, ...findings.map(order));
    const byTitle = new Map();
    for (const file of files.toSorted((a, b) => urgency(a) - urgency(b))) {
      if (!byTitle.has(file.storeTitle)) byTitle.set(file.storeTitle, { title: file.storeTitle, files: [] });
      byTitle.get(file.storeTitle).files.push(file);
    }
    return [...byTitle.values()];
  }

  /**
   * Returns a finding's sort order: -1 if it needs review, 0 (critical) to 4 (info), or 8 if it is accepted.
   */
  const order = (finding) => {
    if (finding.accepted != null) return 8;
    return finding.review ? -1 : decisions.severities.indexOf(finding.severity);
  };

  /** Builds an app's first page. A finding that is in several files is listed once, with its first file. */
  function findingsPage(app) {
    const byFingerprint = new Map();
    for (const file of app.catalogue) {
      for (const finding of file.findings) {
        if (!byFingerprint.has(finding.fingerprint))
          byFingerprint.set(finding.fingerprint, { finding, file });
      }
    }
    const all = [...byFingerprint.values()].sort((a, b) => order(a.finding) - order(b.finding));
    const section = (title, test) => {
      const items = all.filter(({ finding }) => test(order(finding)));
      return items.length > 0 && [h("h2", {}, `${title} (${items.length})`), findingList(app, items, true)];
    };
    const damaged = app.catalogue.filter((file) => file.damage.length);
    return [
      h("h1", {}, app.label),
      h("p.muted", {}, [app.name && app.id, counted(app.fileCount, "file")].filter(Boolean).join(" · ")),
      !all.length && h("p", {}, "There are no findings here. Choose a store to browse its data."),
      section("Needs review", (rank) => rank < 0),
      section("Findings", (rank) => rank >= 0 && rank < 4),
      damaged.length > 0 && [h("h2", {}, `Not read in full (${damaged.length})`), fileGrid(app, damaged)],
      section("Identifiers, likely false alarms and accepted findings", (rank) => rank >= 4),
    ];
  }

  function fileGrid(app, files) {
    const row = (file) => {
      const values = {
        findings: file.findings.filter((finding) => order(finding) < 4).length || null,
        records: file.tables.reduce((sum, table) => sum + table.count, 0),
        bytes: file.size,
        modified: file.modified && { time: file.modified, stored: file.modified },
        "not read": file.damage.join("; ") || null,
      };
      return [
        file.path,
        0,
        Object.entries(values)
          .filter(([, value]) => value != null)
          .flat(),
        file.number,
      ];
    };
    const link = (row) => route({ app: app.number, file: row[3] });
    return grid({ rows: files.map(row), count: files.length }, { placeTitle: "file", noun: "file", link });
  }

  const storePage = (app, store) => [h("h1", {}, store.title), fileGrid(app, store.files)];

  const linkIn = (app, more) => (row) =>
    route({ app: app.number, file: row[3][0], table: row[3][1], row: row[3][2], ...more });

  const timelinePage = (app) => [
    h("h1", {}, "Timeline"),
    h(
      "p.muted",
      {},
      "Every timestamp in the app's records, in UTC. A time stored without a zone is not converted.",
    ),
    grid(app.timeline, {
      columns: ["what", "record", "file"],
      placeTitle: "time",
      noun: "event",
      link: linkIn(app),
    }),
  ];

  /** Builds the gallery page. Snapshots come first, since they show the app's own screens. */
  function picturesPage(app) {
    const files = app.catalogue.toSorted((a, b) => (b.store === "snapshot") - (a.store === "snapshot"));
    const leftOut = files.reduce((sum, file) => sum + file.picturesLeftOut, 0);
    const remark = `${counted(leftOut, "more picture")} could not be decoded, or exceeded the limit of 1,000. Run extract with --media to copy every picture file.`;
    return [
      h("h1", {}, "Pictures"),
      leftOut > 0 && h("p.warning", {}, remark),
      gallery(
        app,
        files.flatMap((file) => file.pictures.map((picture) => ({ picture, file }))),
      ),
    ];
  }

  /** Returns the part of a row around the search text, as `key: …value…`. */
  function excerpt(members, wanted) {
    let kept = pruned(members, wanted);
    if (!kept.length) return preview(members);
    const keyPath = [];
    while (Array.isArray(kept[1])) {
      keyPath.push(kept[0]);
      kept = kept[1];
    }
    const text = residue.textOf(kept[1]);
    const start = Math.max(text.toLowerCase().indexOf(wanted) - 60, 0);
    const name = [...keyPath, kept[0]].filter((key) => typeof key === "string" && key).join(" › ");
    return `${name ? `${name}: ` : ""}${start ? "…" : ""}${text.slice(start, start + 240)}`;
  }

  /**
   * Searches every row of the app for `wanted`, which is in lower case. Stops when the user leaves the page.
   */
  async function search(app, wanted, status) {
    const rows = [];
    for (const [done, file] of app.catalogue.entries()) {
      if (file.path.toLowerCase().includes(wanted))
        rows.push([file.path, 0, ["match", "the file's name"], [file.number]]);
      for (const [position, table] of file.tables.entries()) {
        // Skip a table of similar records, whose rows repeat those in the files' trees.
        if (table.layout === "like") continue;
        const isKeyed = table.layout === "tree" || table.layout === "records";
        for await (const [part, first] of partsOf(table)) {
          if (!status.isConnected || rows.length >= mostResults) return rows;
          status.textContent = `Searching file ${done + 1} of ${app.catalogue.length}…`;
          for (const [offset, row] of part.entries()) {
            if (!rowMatches(row, wanted) && !(isKeyed && pruned(row[2], wanted).length)) continue;
            const place = [tableTitle(file, table), row[0]].filter(Boolean).join(" › ");
            rows.push([
              file.path,
              row[1],
              ["location", place, "match", excerpt(row[2], wanted)],
              [file.number, position, first + offset],
            ]);
          }
        }
        if (table.name.toLowerCase().includes(wanted)) {
          rows.push([
            file.path,
            0,
            ["location", table.name, "match", "the table's name"],
            [file.number, position],
          ]);
        }
      }
    }
    return rows;
  }

  function searchPage(app, text) {
    const status = h("p.muted", { role: "status" }, text ? "Searching…" : "Type in the search box.");
    const show = (rows) => {
      const remark =
        rows.length >= mostResults ? "There are too many matches to show. Try a longer text." : "";
      status.textContent = rows.length ? remark : "The text was not found in this app.";
      const options = {
        columns: ["location", "match"],
        placeTitle: "file",
        noun: "result",
        link: linkIn(app, { searched: 1 }),
      };
      if (rows.length) status.after(grid({ rows, count: rows.length }, options));
    };
    if (text) setTimeout(() => search(app, text.toLowerCase(), status).then(show));
    return [h("h1", {}, `Search in ${app.label}`), status];
  }

  Object.assign(residue, { storesOf, findingsPage, storePage, timelinePage, picturesPage, searchPage });
})();
