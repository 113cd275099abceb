/// The page's style sheet. A tone class such as `high` or `passed` sets `--tone`, which the parts paint with.
enum PageStyle {
  /// In base64, for the content security policy. `HTMLReportTests` prints the new one after an edit.
  static let sha256: String = "Q2DSgSse5M9s13FDsyYXJ+X2kWC+h2x5ZMZak/82rrg="

  static let source: String = #"""
    :root {
      color-scheme: light;
      --page: #f6f7f9; --card: #fff; --text: #171c26; --muted: #586273; --line: #dde1e8; --link: #1b55c4;
      --purple: #8e1a76; --red: #bb2418; --amber: #945600; --blue: #1c63a8; --green: #176e3c;
      --mono: ui-monospace, "SF Mono", Menlo, Consolas, monospace;
    }
    @media screen and (prefers-color-scheme: dark) {
      :root {
        color-scheme: dark;
        --page: #0f1218; --card: #181d26; --text: #e6e9ef; --muted: #9ca6b7; --line: #2c3442; --link: #8ab4ff;
        --purple: #f591dd; --red: #ff8d82; --amber: #f0b654; --blue: #7dbbf5; --green: #69d198;
      }
    }
    .critical { --tone: var(--purple); }
    .high, .failed, .new, .grew { --tone: var(--red); }
    .medium, .incomplete, .unverified, .warning { --tone: var(--amber); }
    .low { --tone: var(--blue); }
    .info, .none, .unchanged { --tone: var(--muted); }
    .passed, .fixed { --tone: var(--green); }

    * { box-sizing: border-box; }
    [hidden], p:empty, small:empty { display: none !important; }
    body {
      max-width: 1120px; margin: 0 auto; padding: 32px 24px 64px; background: var(--page); color: var(--text);
      font: 15px/1.5 -apple-system, system-ui, "Segoe UI", Inter, Helvetica, Arial, sans-serif;
      overflow-wrap: anywhere;
    }
    h1 { margin: 4px 0 0; font-size: 30px; line-height: 1.2; letter-spacing: -.02em; }
    h2 { margin: 0 0 12px; font-size: 21px; line-height: 1.3; letter-spacing: -.01em; }
    h3 { margin: 0 0 10px; font-size: 15px; }
    h4, .outcome, thead th { font-size: 12px; font-weight: 600; color: var(--muted); }
    h4 { margin: 14px 0 6px; text-transform: uppercase; letter-spacing: .05em; }
    p { margin: 0 0 8px; }
    a { color: var(--link); text-decoration: none; }
    a:hover, p a { text-decoration: underline; }
    :focus-visible { outline: 2px solid var(--link); outline-offset: 2px; }
    code, pre, .way li { font: 12.5px/1.5 var(--mono); }
    small { display: block; font-size: 13px; }
    small, .muted, .kicker, .caveat, dt { color: var(--muted); }
    section { margin-top: 44px; scroll-margin-top: 16px; }
    .kicker { margin: 0; }
    .kicker b { margin-right: 8px; padding-right: 12px; border-right: 1px solid var(--line); color: var(--text); }
    nav { display: flex; flex-wrap: wrap; gap: 4px 22px; margin-top: 12px; font-size: 14px; font-weight: 500; }
    button, input, select, textarea {
      padding: 6px 10px; border: 1px solid var(--line); border-radius: 6px; background: var(--card);
      color: var(--text); font: inherit; font-size: 14px;
    }
    button { cursor: pointer; white-space: nowrap; }
    button:hover, a.tile:hover { border-color: var(--link); text-decoration: none; }
    .card, .tile, .finding, .scroll { border: 1px solid var(--line); border-radius: 10px; background: var(--card); }
    .badge, .mark, .verdict, .warning { background: color-mix(in srgb, var(--tone) 11%, var(--card)); }
    .badge {
      flex: none; display: inline-block; min-width: 70px; padding: 2px 8px; border-radius: 5px; color: var(--tone);
      font-size: 11px; font-weight: 700; letter-spacing: .04em; text-align: center; text-transform: uppercase;
      white-space: nowrap;
    }
    .warning { margin: 20px 0 0; padding: 10px 16px; border: 1px solid var(--tone); border-radius: 10px; }

    #overview { display: grid; grid-template-columns: minmax(0, 1fr); gap: 12px; margin-top: 22px; }
    .verdict { padding: 18px 22px; border-radius: 10px; }
    .verdict h2 { margin: 2px 0; font-size: 24px; }
    .verdict p { margin: 0; }
    .outcome { color: var(--tone); font-weight: 700; letter-spacing: .08em; text-transform: uppercase; }
    .tiles { display: grid; grid-template-columns: repeat(5, minmax(0, 1fr)); gap: 12px; }
    .tile { padding: 12px 18px; color: var(--muted); text-transform: capitalize; white-space: nowrap; }
    .tile b { display: block; color: var(--tone, var(--muted)); font-size: 28px; line-height: 1.2; }
    span.tile b { font-weight: 400; }
    .columns { display: flex; gap: 12px; }
    .card { flex: 1; min-width: 0; padding: 16px 18px 10px; }
    #overview .card:first-child { flex: 1.4; }
    .worst, .plain, .legend, .way ol { margin: 0; padding: 0; list-style: none; }
    .worst li { display: flex; align-items: baseline; gap: 12px; }
    .worst li, .plain li { margin-bottom: 9px; }
    .worst div { min-width: 0; }
    .worst a { font-weight: 600; }
    .caveat { padding-top: 8px; border-top: 1px solid var(--line); font-size: 13.5px; }

    #filters { display: flex; flex-wrap: wrap; gap: 10px; }
    label { flex: 1 1 120px; min-width: 0; color: var(--muted); font-size: 12px; font-weight: 600; }
    label.search { flex: 2.5 1 240px; }
    input, select { display: block; width: 100%; height: 36px; margin-top: 3px; font-weight: 400; }
    .toolbar { display: flex; flex-wrap: wrap; align-items: center; gap: 8px; margin-top: 10px; }
    #count { flex: 1; color: var(--muted); font-size: 14px; }
    #more { width: 100%; margin-top: 8px; padding: 10px; }
    #list h3 { margin: 20px 0 8px; }
    .status { color: var(--tone); text-transform: capitalize; }
    .finding { margin-bottom: 6px; scroll-margin-top: 16px; }
    .finding:target { border-color: var(--link); }
    summary { cursor: pointer; }
    .finding summary { display: flex; align-items: baseline; gap: 12px; padding: 10px 16px; }
    .finding summary::-webkit-details-marker { display: none; }
    .finding summary::after { content: "+"; color: var(--muted); }
    .finding[open] summary::after { content: "−"; }
    .what { flex: 1; min-width: 0; }
    .what b { font-weight: 600; }
    .what small, .worst small { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
    .body { padding: 0 16px 12px; border-top: 1px solid var(--line); }
    .note { margin: 12px 0 0; font-weight: 500; }
    .way { margin-bottom: 6px; padding: 8px 12px; border-radius: 6px; background: var(--page); }
    .way li { display: inline; }
    .way li + li::before { content: " › "; color: var(--muted); }
    .way li:last-child { font-weight: 700; }
    pre { max-height: 14em; margin: 6px 0 0; overflow: auto; color: var(--red); white-space: pre-wrap; }
    .guidance { display: grid; grid-template-columns: 2fr 3fr; gap: 0 28px; }
    .references { grid-column: 1 / -1; display: flex; flex-wrap: wrap; gap: 2px 14px; font-size: 13px; }
    footer { display: flex; flex-wrap: wrap; align-items: center; gap: 8px 14px; font-size: 14px; }
    footer small { flex: 1 1 260px; }

    .scroll { overflow-x: auto; }
    table { width: 100%; border-collapse: collapse; font-size: 14px; }
    th, td { padding: 9px 14px; text-align: left; }
    thead th { vertical-align: bottom; overflow-wrap: normal; }
    tbody th { font-weight: 500; }
    tbody tr { border-top: 1px solid var(--line); }
    td { min-width: 140px; }
    .tests { overflow-wrap: normal; }
    .matrix tbody th { min-width: 170px; font-size: 13px; }
    .matrix tr > :not(:first-child) { min-width: 0; padding: 9px 4px; text-align: center; }
    .matrix thead th { font-size: 11.5px; }
    .matrix td { white-space: nowrap; }
    .mark {
      display: inline-block; min-width: 28px; padding: 2px 5px; border-radius: 5px; color: var(--tone);
      font-size: 12.5px; font-weight: 700; text-align: center;
    }
    a.mark, .mark.high { background: var(--tone); color: var(--card); }
    .mark.none { background: none; font-weight: 400; }
    .legend { display: flex; flex-wrap: wrap; gap: 6px 20px; margin-top: 12px; color: var(--muted); font-size: 13px; }
    .folded > summary { padding: 10px 0; color: var(--link); }
    .gallery { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(190px, 45%), 1fr)); gap: 20px; }
    figure { margin: 0; }
    svg { display: block; width: 100%; border: 1px solid var(--line); border-radius: 12px; background: var(--card); }
    rect {
      fill: none; stroke: #e5281a; stroke-width: 2; vector-effect: non-scaling-stroke;
      transform: scale(1.06, 1.9); transform-box: fill-box; transform-origin: center;
    }
    figcaption a { display: block; margin: 6px 0; font-size: 13px; line-height: 1.3; }
    figcaption small { font-size: 11.5px; }
    dl { display: grid; grid-template-columns: max-content 1fr; gap: 4px 22px; margin: 0 0 8px; font-size: 14px; }
    dd { margin: 0; }

    @media screen and (max-width: 720px) {
      body { padding: 20px 14px 40px; }
      h1 { font-size: 24px; }
      .verdict h2 { font-size: 20px; }
      .tiles { gap: 5px; }
      .tile { padding: 8px 0; font-size: 11px; text-align: center; }
      .tile b { font-size: 18px; }
      .columns { flex-direction: column; }
      .guidance { grid-template-columns: 1fr; }
      .finding summary { flex-wrap: wrap; gap: 4px 8px; }
      .finding summary::after { margin-left: auto; }
      .what { order: 1; flex-basis: 100%; }
      .matrix tbody th { min-width: 130px; }
      .tests thead { display: none; }
      .tests tr { display: flex; flex-wrap: wrap; gap: 4px 10px; padding: 10px 14px; }
      .tests tr:first-child { border: 0; }
      .tests tr > * { min-width: 0; padding: 0; }
      .tests th, .tests td:nth-child(2) { width: 100%; }
    }
    @page { margin: 14mm; }
    @media print {
      body { max-width: none; padding: 0; background: none; zoom: .75; print-color-adjust: exact; }
      nav, #filters, .toolbar, button, footer a, .what small, .folded > summary { display: none; }
      .finding summary::after, .finding[open] summary::after { content: none; }
      .finding, .card, figure, tr { break-inside: avoid; }
      h2, h3, h2 + p { break-after: avoid; }
      .scroll, pre { max-height: none; overflow: visible; }
      .matrix { zoom: .85; }
      .line { margin: 0 0 4px; font-size: 11px; white-space: pre-line; }
    }
    """#
}
