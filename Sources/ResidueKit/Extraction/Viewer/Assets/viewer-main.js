// The viewer's frame: the header, the sidebar of apps and stores, and the routing of addresses to pages.
(() => {
  const { h, count, route, load, decisions } = residue;
  const sidebar = h("nav.sidebar", { "aria-label": "Apps and stores" });
  const main = h("main", { tabindex: -1 });
  const searchBox = h("input", {
    type: "search",
    "aria-label": "Search this app",
    placeholder: "Search this app  ( / )",
    autocomplete: "off",
  });
  let apps = [];
  let turn = 0;

  const currentPlace = () =>
    Object.fromEntries(
      [...new URLSearchParams(location.hash.slice(1))].map(([key, value]) => [
        key,
        key === "view" ? value : Number(value),
      ]),
    );

  function appLinks(app, place, file) {
    const link = (label, number, own, isCurrent, hasFindings) =>
      h(
        "li",
        {},
        h(
          "a",
          { href: route({ app: app.number, ...own }), "aria-current": isCurrent && "page" },
          hasFindings && h("span.dot"),
          h("span", {}, label),
          count(number),
        ),
      );
    const pictures = app.catalogue.reduce((sum, own) => sum + own.pictures.length, 0);
    const store = ({ title, files }, position) => {
      const target = files.length === 1 ? { file: files[0].number } : { store: position };
      const hasFindings = files.some(({ findings }) => findings.some(({ severity }) => severity !== "info"));
      return link(
        title === "Pictures" ? "Picture files" : title,
        files.length,
        target,
        place.store === position || files.includes(file),
        hasFindings,
      );
    };
    return h(
      "ul",
      {},
      app.timeline.count > 0 &&
        link("Timeline", app.timeline.count, { view: "timeline" }, place.view === "timeline"),
      pictures > 0 && link("Gallery", pictures, { view: "pictures" }, place.view === "pictures"),
      app.stores.map(store),
    );
  }

  function paintSidebar(current, place, file) {
    const item = (app) =>
      h(
        "li",
        {},
        h(
          "a.app",
          { href: route({ app: app.number }), "aria-current": app === current && "true" },
          h("span", { title: app.id }, app.label),
          app.reviews > 0 &&
            h("span.badge.review", { title: "Findings that need review" }, `${app.reviews} ?`),
          app.findings > app.reviews &&
            h("span.badge.high", { title: "Findings" }, app.findings - app.reviews),
        ),
        app === current && appLinks(app, place, file),
      );
    sidebar.replaceChildren(h("ul", {}, apps.map(item)));
  }

  function page(app, place, file) {
    const searched = searchBox.value.trim();
    if (file) return residue.filePage(app, file, place, place.searched ? searched : undefined);
    if (app.stores[place.store]) return residue.storePage(app, app.stores[place.store]);
    if (place.view === "timeline") return residue.timelinePage(app);
    if (place.view === "pictures") return residue.picturesPage(app);
    return place.view === "search" ? residue.searchPage(app, searched) : residue.findingsPage(app);
  }

  async function show() {
    const [own, place] = [++turn, currentPlace()];
    const app = apps[place.app] ?? apps[0];
    if (!app) return main.replaceChildren(h("p", {}, "The evidence has no files to show."));
    app.catalogue ??= await load(app.files);
    app.stores ??= residue.storesOf(app.catalogue);
    const file = app.catalogue.find(({ number }) => number === place.file);
    const content = await page(app, place, file);
    if (own !== turn) return;
    paintSidebar(app, place, file);
    main.replaceChildren(h("div", {}, content));
    main.scrollTop = 0;
    if (place.view !== "search" && own > 1) main.focus();
  }

  function search(event) {
    if (event.key !== "Enter") return;
    const address = route({ app: currentPlace().app ?? 0, view: "search" });
    if (location.hash === address) show();
    else location.hash = address;
  }

  function focusSearch(event) {
    if (event.key !== "/" || event.target.matches("input, textarea, select")) return;
    event.preventDefault();
    searchBox.focus();
  }

  /**
   * Starts the viewer, and is called by `index.js`. Apps that need review are listed first, then those with
   * findings, and Apple's own last.
   */
  residue.start = (index) => {
    apps = index.apps
      .sort((a, b) => a.isApples - b.isApples || b.reviews - a.reviews || b.findings - a.findings)
      .map((app, number) => ({ ...app, number, label: app.name ?? app.id ?? "Outside any app" }));
    const skip = h("button.skip", { type: "button", onclick: () => main.focus() }, "Skip to the content");
    const title = h(
      "p",
      {},
      h("b", {}, "residue "),
      index.source,
      h("span.badge.medium", {}, "not redacted"),
    );
    document.body.append(skip, h("header", {}, title, searchBox, decisions.begin(index)), sidebar, main);
    searchBox.addEventListener("keydown", search);
    addEventListener("keydown", focusSearch);
    addEventListener("hashchange", show);
    addEventListener("unhandledrejection", (event) =>
      main.prepend(h("p.warning", { role: "alert" }, event.reason.message)),
    );
    show();
  };
})();
