import ResidueEssentials
import ResidueFormats
import ResidueModel

/// Takes found values, canaries and personal data out of paths, keys, ids and messages, in whatever form.
package final class Scrubber {
  package static let mask: String = PlaceTemplate.mask
  private static let longestStep: Int = 200

  private let exact: ExactValues
  private let foldedValues: FoldedValues
  private let foldedCanaries: FoldedValues
  /// In lower case.
  private var wordsOfAppIDs: Set<String> = []
  /// The same few tables and keys lead to most values.
  private var known: [Bytes: String] = [:]

  /// `sensitive` are those of `values` that are more than an identifier or a false alarm.
  package init(
    values: some Sequence<Bytes>, sensitive: some Sequence<Bytes>, detector: Detector, appIDs: [String] = []
  ) {
    exact = ExactValues(values, canaries: detector.canarySet)
    foldedValues = FoldedValues(sensitive)
    foldedCanaries = FoldedValues(detector.canaries.map { Bytes(utf8: $0.value) })
    wordsOfAppIDs = Set(
      appIDs.flatMap { scrub(appID: $0).lowercased().split(separator: ".").map(String.init) })
  }

  package func scrub(_ text: String) -> String { scrub(text, with: .standard) }

  package func scrub(_ text: String, with masks: Masks) -> String {
    let fully = Bytes.borrowing(text) { known[$0] } ?? remembering(masking(text, with: .all), for: text)
    return fully == text || masks == .all ? fully : masking(text, with: masks)
  }

  /// As ``scrub(_:)``, for a key or label, which may be a URL with credentials or a query in it.
  package func scrub(step: String) -> String { scrub(Self.withoutSecretsOfURL(step)) }

  package func scrub(_ steps: [Step], with masks: Masks = .standard) -> [Step] {
    steps.indices.map { index in
      let step = steps[index]
      // A row's id may be a found value, but otherwise its length says nothing.
      guard step.kind != .row else {
        return Step(.row, scrub(step.text, with: masks.subtracting(.respellings)))
      }
      let isNetwork =
        masks.contains(.networks) && step.kind == .key && index > 0
        && NetworkNames.areListed(under: steps[index - 1].text)
      return Step(step.kind, isNetwork ? Self.mask : scrub(Self.withoutSecretsOfURL(step.text), with: masks))
    }
  }

  /// As a report prints them. Even with `--reveal` they hold no token, since SARIF and later diffs take the location.
  package func printable(_ steps: [Step]) -> [Step] {
    scrub(steps).filter { !$0.text.isEmpty }.map { step in
      let text = LikelySecrets.hidden(in: step.text)
      let isLong = text.utf8.count > Self.longestStep && text.count > Self.longestStep
      return Step(step.kind, isLong ? text.prefix(Self.longestStep - 1) + "…" : text)
    }
  }

  /// Apps store their own id under every name, so a found value counts only after the vendor's part of it.
  package func scrub(appID: String) -> String {
    let id = Bytes(utf8: appID)
    let vendorEnd =
      id.split(separator: UInt8(ascii: ".")).prefix(id.hasPrefix("group.") ? 3 : 2).last?.endIndex ?? 0
    let found = foldedValues.ranges(in: id).filter { $0.lowerBound >= vendorEnd }
    let canaries = exact.canaryRanges(in: id) + foldedCanaries.ranges(in: id)
    return PlaceTemplate.masking(found + canaries + PersonalText.ranges(in: id), in: id) ?? appID
  }

  private func remembering(_ scrubbed: String, for text: String) -> String {
    if known.count >= 1 << 14 { known.removeAll(keepingCapacity: true) }
    known[Bytes(utf8: text)] = scrubbed
    return scrubbed
  }

  /// Each kind of mask works on what those before it have left.
  private func masking(_ text: String, with masks: Masks) -> String {
    let kinds: [(Masks, (Bytes) -> [Range<Int>])] = [
      (.values, exact.ranges(inName:)), (.respellings, respellings), (.networks, NetworkNames.ranges),
    ]
    return kinds.filter { masks.contains($0.0) }.reduce(text) { text, kind in
      let name = Bytes(utf8: text)
      let hidden = kind.1(name).filter { masks.contains(.wordsOfTheCode) || !isWordOfTheCode($0, in: name) }
      return PlaceTemplate.masking(hidden, in: name) ?? text
    }
  }

  private func respellings(in name: Bytes) -> [Range<Int>] {
    let respelled = foldedValues.ranges(in: name) + foldedCanaries.ranges(in: name)
    // A value may be a word of the mask itself.
    return (respelled + PersonalText.ranges(in: name) + hexOfValues(in: name) + base64OfHashes(in: name))
      .filter { name.slice($0) != "redacted" }
  }

  /// Whether a found word is part of a name that Core Data made of a class's, or is printed in an app's id anyway.
  private func isWordOfTheCode(_ range: Range<Int>, in name: Bytes) -> Bool {
    let word = name.slice(range)
    guard word.count < name.count, word.allSatisfy(\.isLetter), exact.canaryRanges(in: word).isEmpty,
      foldedCanaries.ranges(in: word).isEmpty
    else { return false }
    let isOfCoreData = name.hasPrefix("Z") && name.allSatisfy { $0.isUpper || $0.isDigit || $0.is("_") }
    return isOfCoreData || wordsOfAppIDs.contains(word.string.lowercased())
  }

  private func hexOfValues(in name: Bytes) -> [Range<Int>] {
    name.split { !$0.isHexDigit }.filter { $0.count >= 8 }.map(\.indices).filter { run in
      // A letter of the name before it may be a hex digit too.
      [0, 1].contains { shift in
        let start = run.lowerBound + shift
        let decoded = Hex.decode(name.slice(start..<start + (run.count - shift) / 2 * 2)) ?? Bytes()
        return exact.ranges(in: decoded).contains { $0.count >= 4 }
      }
    }
  }

  /// The separators around such a hash are in its own alphabet too, so each is tried as its start.
  private func base64OfHashes(in name: Bytes) -> [Range<Int>] {
    Runs.encoded(in: name).filter { $0.count <= 256 }.flatMap { run in
      run.filter { $0 == run.lowerBound || !name[$0 - 1].isAlphanumeric }
        .flatMap { start in [22, 27, 43].map { start..<start + $0 } }
        .filter { range in
          guard range.upperBound <= run.upperBound,
            name.slice(from: range.upperBound).first?.isAlphanumeric != true
          else { return false }
          return name[range].count(where: \.isUpper) >= 3
            && exact.hashes.holds(Base64.decode(name.slice(range)))
        }
    }
  }

  /// Without a user, a password, a query or a fragment.
  package static func withoutSecretsOfURL(_ text: String) -> String {
    let bytes = Bytes(utf8: text)
    guard let scheme = bytes.find("://") else {
      let query = bytes.find("?").flatMap { bytes.find("=", from: $0) == nil ? nil : $0 }
      return query.map { bytes.slice(upTo: $0).string } ?? text
    }
    let rest = bytes.slice(from: scheme + 3)
    let address = rest.slice(upTo: rest.firstIndex { $0.is("?") || $0.is("#") } ?? rest.count)
    let userEnd = address.slice(upTo: address.find("/") ?? address.count).lastIndex(of: "@")
    return bytes.slice(upTo: scheme + 3).string + address.slice(from: userEnd.map { $0 + 1 } ?? 0).string
  }
}
