import ResidueModel

/// The Snapshots section of the HTML page: each app-switcher snapshot that shows content, with its findings
/// outlined. If the picture is not embedded, only the outlines are drawn.
struct SnapshotGallery {
  private let snapshots: [ArtifactSummary]
  private let entries: [[String?]: [FindingList.Entry]]

  init(_ report: Report, list: FindingList) {
    snapshots = report.artifacts.filter { $0.picture != nil }
    entries = list.entries.filter { $0.change?.status.isPresent ?? true }.reduce(into: [:]) {
      entries, entry in
      for path in entry.finding.occurrences.map(\.path).uniqued() {
        entries[[entry.finding.app, path], default: []].append(entry)
      }
    }
  }

  var section: PageSection? {
    guard !snapshots.isEmpty else { return nil }
    func isShown(_ snapshot: ArtifactSummary) -> Bool {
      snapshot.picture?.showsContent == true || entries[[snapshot.app, snapshot.path]] != nil
    }
    let shown = snapshots.filter(isShown)
    let others = snapshots.filter { !isShown($0) }.compactMap(\.picture?.shows).groups { $0 }
      .map { "\($0[0]) (\(grouped($0.count)))" }
    let sentences = [
      "iOS saves a picture of an app's screen when the app goes to the background.",
      shown.contains { $0.picture?.png == nil }
        ? "Pictures can show secrets, so only the outlines of the findings are drawn. Scan with --embed-snapshots to include the pictures."
        : nil,
      others.isEmpty ? nil : "Left out here: \(others.joined(separator: ", ")).",
    ]
    let body: Markup = """
      <p class="muted">\(sentences.compactMap { $0 }.joined(separator: " "))</p>
      <div class="gallery">\(each: shown.compactMap(figure))</div>
      """
    return PageSection(id: "snapshots", title: "Snapshots", body: body)
  }

  private func figure(_ snapshot: ArtifactSummary) -> Markup? {
    guard let picture = snapshot.picture else { return nil }
    let width = max(picture.width, 1)
    let height = max(picture.height, 1)
    let entries = entries[[snapshot.app, snapshot.path]] ?? []
    let boxes = entries.flatMap(\.finding.occurrences).filter { $0.path == snapshot.path }.compactMap(\.box)
    let outlines: [Markup] = boxes.uniqued().map {
      "<rect x=\"\($0.x)\" y=\"\($0.y)\" width=\"\(max($0.width, 1))\" height=\"\(max($0.height, 1))\"/>"
    }
    // The embedded picture may be scaled down. Stretching it to its original size aligns it with the
    // outlines.
    let image: Markup? = picture.png.map {
      "<image width=\"\(width)\" height=\"\(height)\" preserveAspectRatio=\"none\" href=\"data:image/png;base64,\($0)\"/>"
    }
    let links: [Markup] = entries.map { "<a href=\"#\($0.anchor)\">\($0.finding.heading)</a>" }
    return """
      <figure><svg viewBox="0 0 \(width) \(height)" role="img" \
      aria-label="Snapshot with \(counted(outlines.count, "hit")) outlined">\(image)\(each: outlines)</svg>
      <figcaption>\(each: links)<small>\(appLabel(snapshot.app))</small>
      <small>\(String(snapshot.path.split(separator: "/").last ?? ""))</small></figcaption></figure>
      """
  }
}
