// Draws, filters and copies the findings that FindingList.swift embeds in the page. The script only builds
// DOM nodes and never parses markup, so text from the evidence cannot inject HTML.

// Unpacks the format of PackedJSON.swift: each entry refers to earlier entries, and the last is the whole
// value.
const values = [];
for (const entry of JSON.parse(document.getElementById("data").textContent)) {
  if (Array.isArray(entry)) values.push(entry.map((position) => values[position]));
  else if (!entry?.v) values.push(entry);
  else values.push(Object.fromEntries(values[entry.k].map((key, index) => [key, values[entry.v[index]]])));
}
const findings = values.at(-1);
// Only a report of several apps has an Apps section. The findings come before it on the page, so they are not
// drawn until the reader asks for them.
const apps = document.getElementById("apps");
const [filters, list, count, all, clear, expand, more] = [
  "filters",
  "list",
  "count",
  "all",
  "clear",
  "expand",
  "more",
].map((id) => document.getElementById(id));
const PAGE = 100;
// When printed, an issue's findings are limited to this many lines of this length, so that it fits three
// pages.
const PRINTED_LINES = 100,
  LINE_LENGTH = 110;
let matches = findings,
  first = 0,
  end = 0,
  expanded = false;

function el(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter(Boolean));
  return node;
}
const link = (text, href) => Object.assign(el("a", "", text), { href });
const badge = (text, tone = text) => el("span", `badge ${tone}`, text);
const number = (value) => value.toLocaleString("en");
const groupOf = (finding) => finding.status ?? finding.appName ?? finding.app;
const hasState = (finding, state) => finding.occurrences.some((seen) => seen.state === state);
const stepsOf = (seen) => [seen.path, ...seen.steps].filter(Boolean);
const locationOf = (seen) => stepsOf(seen).join(" › ");
const prose = (text) => el("p", "", text);

function groups(items, key) {
  const byKey = new Map();
  for (const item of items) byKey.get(key(item))?.push(item) ?? byKey.set(key(item), [item]);
  return [...byKey.values()];
}

function occurrenceBlock([seen, ...repeats]) {
  const notes = [
    seen.state === "remnant" ? "Deleted, but still on disk" : "Live",
    seen.trail.length && `decoded from ${seen.trail.join(" → ")}`,
    ...seen.remarks,
    repeats.length && `${number(repeats.length + 1)} times`,
  ];
  return el(
    "div",
    "",
    el("small", "", notes.filter(Boolean).join(" · ")),
    seen.value && el("pre", "", seen.value),
  );
}

function locationBlock(occurrences) {
  const steps = stepsOf(occurrences[0]).map((step) => el("li", "", step));
  const blocks = groups(occurrences, JSON.stringify).map(occurrenceBlock);
  return el("div", "way", el("ol", "", ...steps), ...blocks);
}

// Returns the file name and key path of an occurrence. A long step is shortened in the middle, since its end
// often tells findings apart.
function shortLocation(seen) {
  const steps = [seen.path.split("/").pop(), ...seen.steps].filter(Boolean);
  return steps.map((step) => (step.length > 60 ? `${step.slice(0, 38)}…${step.slice(-18)}` : step));
}

function guidance({ why, fix, references }) {
  return el(
    "div",
    "guidance",
    why && el("div", "", el("h4", "", "Why it matters"), prose(why)),
    fix.length && el("div", "", el("h4", "", "How to fix it"), ...fix.map(prose)),
    el("p", "references", ...references.map(({ id, url }) => (url ? link(id, url) : el("span", "", id)))),
  );
}

// Returns a link to the other findings with the same value. The report identifies the value only by a number.
function sameValueLink({ spread, widest }) {
  const others = link("Show them", "#findings");
  others.dataset.search = `value#${widest}.`;
  return el("p", "muted", `${spread}. `, others);
}

function body(finding) {
  const unlisted = finding.count - finding.occurrences.length;
  const copy = el("button", "", "Copy as Markdown");
  copy.onclick = () => copyText(markdown(finding), copy);
  return el(
    "div",
    "body",
    ...finding.notes.map((note) => el("p", "note", note)),
    el("h4", "", "Where"),
    ...groups(finding.occurrences, locationOf).map(locationBlock),
    unlisted > 0 && el("p", "muted", `Seen ${number(finding.count)} times in all.`),
    finding.spread && sameValueLink(finding),
    finding.excerpt.length && el("h4", "", "Proof"),
    finding.excerpt.length && el("pre", "excerpt", finding.excerpt.join("\n")),
    guidance(finding.advice),
    el(
      "footer",
      "",
      el("small", "", [...finding.facts, finding.rule, finding.fingerprint].join(" · ")),
      link("Link", `#${finding.anchor}`),
      copy,
    ),
  );
}

function card(finding) {
  const tags = [
    !hasState(finding, "live") && "deleted",
    finding.accepted && "accepted",
    finding.review && "review",
  ];
  const steps = [finding.status && finding.app, ...shortLocation(finding.occurrences[0])].filter(Boolean);
  const node = el(
    "details",
    "finding",
    el(
      "summary",
      "",
      badge(finding.severity),
      el("span", "what", el("b", "", finding.title), el("small", "", steps.join(" › "))),
      ...tags.map((tag) => tag && badge(tag, "none")),
    ),
  );
  node.id = finding.anchor;
  node.fill = () => node.childElementCount > 1 || node.append(body(finding));
  node.ontoggle = () => node.open && node.fill();
  return node;
}

function open(node) {
  node.fill();
  node.open = true;
  return node;
}

function append(items, from, to, draw) {
  for (let index = from; index < to; index++) {
    const finding = items[index];
    if (!list.firstChild || groupOf(items[index - 1]) !== groupOf(finding)) {
      list.append(el("h3", finding.status ? `status ${finding.status}` : "", groupOf(finding)));
    }
    list.append(draw(finding));
  }
}

function showMore(amount = PAGE) {
  const from = end;
  end = Math.min(end + amount, matches.length);
  append(matches, from, end, (finding) => (expanded ? open(card(finding)) : card(finding)));
  const range =
    end > 0 && end - first < matches.length ? `, showing ${number(first + 1)}–${number(end)}` : "";
  count.textContent = `${number(matches.length)} of ${number(findings.length)} findings${range}`;
  clear.hidden = matches.length === findings.length && (apps ? end : first) === 0;
  expand.hidden = end === 0;
  all.hidden = end > 0 || !matches.length;
  more.hidden = end === 0 || end === matches.length;
}

function searchText(finding) {
  finding.searchText ??= [
    finding.title,
    finding.rule,
    finding.app,
    finding.appName,
    finding.fingerprint,
    ...finding.facts,
    ...finding.sameAs,
    ...finding.advice.references.map(({ id }) => id),
    ...finding.occurrences.flatMap((seen) => [locationOf(seen), seen.value]),
  ]
    .join("\n")
    .toLowerCase();
  return finding.searchText;
}

// Redraws the list for the current filters. `start` is the index of the first finding to draw, if a link
// points to one.
function applyFilters(start) {
  const { search, state, ...exact } = Object.fromEntries(new FormData(filters));
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const wanted = Object.entries(exact).filter(([, value]) => value);
  matches = findings.filter(
    (finding) =>
      wanted.every(([name, value]) => finding[name] === value) &&
      (!state || hasState(finding, state)) &&
      words.every((word) => searchText(finding).includes(word)),
  );
  first = end = start ?? 0;
  list.replaceChildren();
  const isAsked = start !== undefined || words.length || wanted.length || state;
  showMore(apps && !isAsked ? 0 : PAGE);
}

// Scrolls to the target of a link, clearing any filter and expanding any section that hides it.
function reveal(hash) {
  const index = findings.findIndex((finding) => `#${finding.anchor}` === hash);
  if (index >= 0 && !document.getElementById(hash.slice(1))) {
    filters.reset();
    applyFilters(index - (index % PAGE));
  }
  const node = document.getElementById(hash.slice(1));
  if (!node) return;
  for (let fold = node.closest(".folded"); fold; fold = fold.parentNode.closest(".folded")) fold.open = true;
  if (index >= 0) open(node).firstChild.focus({ preventScroll: true });
  node.scrollIntoView();
}

// Returns a finding as Markdown for a ticket. It never includes a value, even if the report reveals values.
function markdown(finding) {
  const { why, fix, references } = finding.advice;
  const excerpt = finding.ticketExcerpt ?? finding.excerpt;
  const plain = (text) => text.replace(/[\\`*_[\]<>&~|#@$!]/g, "\\$&");
  const code = (text) => {
    const fence = "`".repeat(
      (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0) + 1,
    );
    return fence.length > 1 ? `${fence} ${text} ${fence}` : fence + text + fence;
  };
  const stateOf = (seen) => (seen.state === "remnant" ? "deleted" : plain(seen.state));
  const locations = finding.occurrences.map((seen) => `- ${code(locationOf(seen))} (${stateOf(seen)})`);
  const paragraphs = [
    `## ${plain(finding.title)}`,
    `**Severity:** ${finding.severity} · **App:** ${code(finding.app)} · **Rule:** ${code(finding.rule)}`,
    ...finding.notes.map(plain),
    "### Where",
    [...new Set(locations)].join("\n"),
    excerpt.length && "### Proof",
    excerpt.map((line) => `    ${line}`).join("\n"),
    "### Why it matters",
    plain(why),
    "### How to fix it",
    ...fix.map(plain),
    references.map(({ id, url }) => (url ? `[${id}](${url})` : plain(id))).join(", "),
    `Fingerprint: ${code(finding.fingerprint)}`,
  ];
  return `${paragraphs.filter(Boolean).join("\n\n")}\n`;
}

async function copyText(text, button) {
  try {
    await navigator.clipboard.writeText(text);
    button.textContent = "Copied";
  } catch {
    // Browsers deny clipboard access to pages served without TLS, so the text is selected for copying by
    // hand.
    const field = Object.assign(el("textarea"), { value: text, readOnly: true, ariaLabel: "Markdown" });
    button.replaceWith(field);
    field.select();
  }
}

// Returns a finding as one plain line for printing. Browsers take minutes to paginate thousands of full
// cards.
function printedLine(finding) {
  const values = [...new Set(finding.occurrences.map((seen) => seen.value).filter(Boolean))];
  const parts = [
    finding.status && finding.app,
    shortLocation(finding.occurrences[0]).join(" › "),
    !hasState(finding, "live") && "deleted",
    finding.count > 1 && `seen ${number(finding.count)} times`,
    values.length && `= ${values[0].slice(0, LINE_LENGTH)}${values[0].length > LINE_LENGTH ? "…" : ""}`,
    ...finding.notes,
  ];
  return el(
    "p",
    "line",
    el("b", finding.severity, finding.severity),
    el("span", "", el("b", "", finding.title), ` · ${parts.filter(Boolean).join(" · ")}`),
    el("code", "", finding.fingerprint.slice(0, 12)),
  );
}

// Returns as many of an issue's findings as fit in print. Findings with a note come first, then the worst.
function printedFindings(members) {
  const ordered = [
    ...members.filter((one) => one.notes.length),
    ...members.filter((one) => !one.notes.length),
  ];
  const lines = [];
  let room = PRINTED_LINES;
  for (const finding of ordered) {
    const line = printedLine(finding);
    room -= Math.ceil(line.children[1].textContent.length / LINE_LENGTH);
    if (room < 0) break;
    lines.push(line);
  }
  const rest = members.length - lines.length;
  return el(
    "div",
    "lines",
    el("h4", "", `Findings (${number(members.length)})`),
    ...lines,
    rest && el("p", "muted", `${number(rest)} more are in the HTML, Markdown and JSON forms of this report.`),
  );
}

// For printing, each issue lists its own findings regardless of the filters, and the Findings section lists
// the rest. `restore` undoes this afterwards.
let restore = null;
addEventListener("beforeprint", () => {
  if (restore) return;
  const folded = [...document.querySelectorAll(".folded:not([open])")];
  const onScreen = [...(list?.children ?? [])];
  for (const node of folded) node.open = true;
  const section = document.getElementById("findings");
  apps?.after(section);
  restore = () => {
    apps?.before(section);
    for (const node of folded) node.open = false;
    for (const node of document.querySelectorAll(".lines")) node.remove();
    list?.replaceChildren(...onScreen);
  };
  const issueOf = (finding) => document.getElementById(`issue-${finding.issue}`)?.closest("article");
  for (const members of groups(findings.filter(issueOf), issueOf)) {
    issueOf(members[0]).querySelector(".references").before(printedFindings(members));
  }
  const others = findings.filter((finding) => !issueOf(finding));
  list?.replaceChildren();
  append(others, 0, others.length, printedLine);
});
addEventListener("afterprint", () => {
  restore?.();
  restore = null;
});

if (filters) {
  filters.oninput = () => applyFilters();
  filters.onsubmit = (event) => event.preventDefault();
  all.onclick = more.onclick = () => showMore();
  clear.onclick = () => {
    filters.reset();
    applyFilters();
    filters.elements.search.focus();
  };
  expand.onclick = () => {
    expanded = !expanded;
    expand.textContent = expanded ? "Collapse all" : "Expand all";
    for (const node of list.querySelectorAll("details")) {
      if (expanded) open(node);
      else node.open = false;
    }
  };
  addEventListener("click", (event) => {
    const anchor = event.target.closest("a[href^='#']");
    const choices = Object.entries(anchor?.dataset ?? {});
    if (choices.length) {
      filters.reset();
      for (const [name, value] of choices) filters.elements[name].value = value;
      applyFilters();
    } else if (anchor) {
      reveal(anchor.hash);
    }
  });
  addEventListener("hashchange", () => reveal(location.hash));
  applyFilters();
  reveal(location.hash);
}
