// The tester's decisions: marks on columns and findings, and the residue.json that holds them.
(() => {
  const { h, counted } = residue;
  const severities = ["critical", "high", "medium", "low", "info"];
  let settings = {};
  let kinds = [];
  let unsaved = 0;
  const button = h("button.primary", { type: "button", onclick: save }, "Save residue.json");
  const status = h("span.muted", { role: "status" });

  /** Starts from the configuration that `extract` was given, and returns the controls for saving. */
  function begin(index) {
    settings = JSON.parse(index.settings);
    kinds = index.kinds;
    addEventListener("beforeunload", (event) => unsaved && event.preventDefault());
    return h("div.saving", {}, status, button);
  }

  function save() {
    const text = `${JSON.stringify(settings, null, 2)}\n`;
    const address = URL.createObjectURL(new Blob([text], { type: "application/json" }));
    h("a", { href: address, download: "residue.json" }).click();
    unsaved = 0;
    status.textContent = "Move residue.json to the folder where you run residue, and scan again.";
  }

  /**
   * Replaces the entries of `settings[list]` for which `isSame` is true with `entry`, or removes them if it
   * is null.
   */
  function replace(list, isSame, entry) {
    const entries = [...(settings[list] ?? []).filter((old) => !isSame(old)), ...(entry ? [entry] : [])];
    if (entries.length) settings[list] = entries;
    else delete settings[list];
  }

  function changed() {
    unsaved += 1;
    status.textContent = `${counted(unsaved, "decision")} not saved`;
    dispatchEvent(new Event("decided"));
  }

  /** Returns a test for whether a configuration entry names `finding` by its fingerprint. */
  const names = (finding) => (entry) =>
    entry.fingerprint != null &&
    finding.fingerprint.startsWith(entry.fingerprint) &&
    (entry.app == null || entry.app === finding.app);

  /** Returns the finding with the tester's decisions applied, as the next scan will report it. */
  function decided(finding) {
    const mark = settings.marks?.findLast(names(finding));
    const accepted = settings.accepted?.findLast(names(finding))?.reason ?? finding.accepted;
    const review = finding.review && !mark?.severity && accepted == null;
    return {
      ...finding,
      severity: mark?.severity ?? finding.severity,
      note: mark?.note ?? finding.note,
      accepted,
      review,
    };
  }

  function dismiss(finding, note) {
    const { app, fingerprint } = finding;
    replace("accepted", names(finding), {
      app,
      fingerprint,
      falseAlarm: true,
      reason: note || "It is harmless.",
    });
  }

  /** Shows a dialog that asks for a note and for one of `choices`, which are `[value, label]` pairs. */
  function ask({ title, place, question, choices, value, note }, apply) {
    const select = h(
      "select",
      {},
      choices.map(([own, label]) => h("option", { value: own, selected: own === value }, label)),
    );
    const text = h("textarea", { rows: 3, spellcheck: "false" });
    text.value = note ?? "";
    const confirm = () => {
      apply(select.value, text.value.trim() || undefined);
      dialog.close();
      changed();
    };
    const dialog = h(
      "dialog",
      { "aria-label": title, onclose: () => dialog.remove() },
      h("h2", {}, title),
      h("p", {}, h("code", {}, place)),
      h("label", {}, question, select),
      h("label", {}, "Note for the report", text),
      h("p.muted", {}, "The client's report prints this note unredacted, so do not put secrets in it."),
      h(
        "div.toolbar",
        {},
        h("button.primary", { type: "button", onclick: confirm }, "Apply"),
        h("button", { type: "button", onclick: () => dialog.close() }, "Cancel"),
      ),
    );
    document.body.append(dialog);
    dialog.showModal();
  }

  function decideOn(finding) {
    const isDismissed = settings.accepted?.some((entry) => names(finding)(entry) && entry.falseAlarm);
    const now = decided(finding);
    const choices = [
      ...severities.map((severity) => [severity, severity]),
      ["harmless", "harmless: a false alarm"],
    ];
    const value = isDismissed ? "harmless" : now.severity;
    const note = isDismissed ? now.accepted : now.note;
    ask(
      { title: finding.title, place: finding.place, question: "Severity", choices, value, note },
      (severity, note) => {
        const { app, fingerprint } = finding;
        replace(
          "marks",
          names(finding),
          severity === "harmless" ? null : { app, fingerprint, severity, note },
        );
        if (severity === "harmless") dismiss(finding, note);
        else replace("accepted", (entry) => names(finding)(entry) && entry.falseAlarm);
      },
    );
  }

  /** Replaces each UUID with `*`, so that a mark still matches on another device or after a reinstall. */
  const withoutUUIDs = (text) => text.replace(/[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/gi, "*");
  const selects = (target) => (entry) =>
    ["app", "path", "location"].every((key) => entry[key] === target[key]);

  /** Builds the Mark button for a key or column. `findings` are the findings that it already has. */
  function markButton({ app, path, location, findings }) {
    const target = { app, path: withoutUUIDs(path), location: withoutUUIDs(location) };
    const current = () => settings.marks?.findLast(selects(target));
    const paint = () => element.classList.toggle("set", current() != null);
    const open = () => {
      const choices = [
        ...kinds.map(({ rule, title }) => [rule, title]),
        ...(findings.length
          ? [["harmless", `Harmless: dismiss its ${counted(findings.length, "finding")}`]]
          : []),
        ...(current() ? [["", "Remove the mark"]] : []),
      ];
      const [value, note] = [current()?.rule ?? findings[0]?.rule ?? "personal.note", current()?.note];
      ask(
        { title: "Mark a key or column", place: location, question: "Kind of data", choices, value, note },
        (rule, note) => {
          replace("marks", selects(target), rule && rule !== "harmless" ? { ...target, rule, note } : null);
          if (rule === "harmless") for (const finding of findings) dismiss(finding, note);
          paint();
        },
      );
    };
    const element = h(
      "button.mark",
      { type: "button", "aria-label": `Mark ${location}`, onclick: open },
      "Mark",
    );
    paint();
    return element;
  }

  Object.assign(residue, { decisions: { begin, decided, decideOn, markButton, severities } });
})();
