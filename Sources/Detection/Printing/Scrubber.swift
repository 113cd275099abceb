import ResidueEssentials
import ResidueModel

/// Masks found values, canaries and personal data in paths, keys, app ids and messages.
///
/// If the scan found `Fake-Horse-7`, the scrubber turns `tmp/fake_horse_7.json` into `tmp/‹redacted›.json`.
package final class Scrubber {
  package static let mask: String = LocationTemplate.mask
  private static let systemFolders: Set<Bytes> = Set(
    Lexicon.list(
      """
      Application Applications AppGroup Bundle Caches Containers Cookies Data Documents HTTPStorages Inbox Keyboard
      Library Logs Media Preferences Shared Snapshots SplashBoard StoreKit SystemData WebKit WebsiteData containers mobile
      private tmp var
      """) + ["Application Support", "Saved Application State"])

  /// Matches the parts of a log line that are safe to print: a leading timestamp, and a reference to source
  /// code such as `Login.swift:88`.
  private(set) lazy var printableInLog: CompiledRegex? = CompiledRegex(
    #"^\[?+\K(?:\d{4}[-/]\d\d[-/]\d\d[ T])?\d\d:\d\d:\d\d(?:[.,:]\d{3}(?:\d{3})?)?(?![\d.])"#
      + "|" + SourceReference.expression)
  private let values: FoundValues
  private let patterns: PrivatePatterns = .init()
  private let unescaping: Unescaping = .init()
  /// The dot-separated components of the apps' ids, in lower case.
  private var wordsOfAppIDs: Set<String> = []
  /// A cache of each step's disclosures, since the same few tables and keys lead to most values.
  private var cache: [LocationStep: [Disclosure]] = [:]

  /// Creates a scrubber for `values` and the detector's canaries. With `withSecrets`, the detector's values
  /// from the Keychain and from captures are masked too.
  package init(values: [FoundValue] = [], detector: Detector, withSecrets: Bool = true, appIDs: [String] = [])
  {
    let reusesCanarySet = withSecrets || detector.canarySet.secrets.isEmpty
    self.values = FoundValues(
      values, canaries: reusesCanarySet ? detector.canarySet : CanarySet(detector.canaries))
    wordsOfAppIDs = Set(
      appIDs.flatMap { scrub(appID: $0).lowercased().split(separator: ".").map(String.init) })
  }

  /// Masks a path or a message.
  func scrub(_ text: String) -> String { masked(.part(text), after: nil) }

  /// Masks the steps of a location. URLs also lose their credentials and query, and a label that is not an
  /// identifier is masked entirely.
  func scrubSteps(_ steps: [LocationStep]) -> [LocationStep] {
    steps.indices.map { index in
      let step = LocationStep(steps[index].kind, Self.withoutSecretsOfURL(steps[index].text))
      let text = masked(step, after: index > 0 ? steps[index - 1] : nil)
      return step.kind == .label
        ? .key(LabelMasking.identifier(in: text) ?? Self.mask) : LocationStep(step.kind, text)
    }
  }

  /// Converts a log statement's space-separated tokens to words. An id becomes nil, and so does a value that
  /// was found anywhere in the scan, unless it is a common word.
  package func words(ofStatement tokens: String) -> [StatementWords.Word?] {
    let text = Bytes(utf8: tokens)
    let found = (values.valueRanges(in: text) + values.respelledRanges(in: text)).filter {
      !Vocabulary.knows(text.slice($0).lowered.string)
    }
    let masked = LocationTemplate.masking(found, in: text) ?? tokens
    return masked.split(separator: " ").map {
      LocationTemplate.isMasked(String($0)) ? nil : StatementWords.Word(Bytes(utf8: String($0)))
    }
  }

  /// Returns the labels among `steps` that ``LabelMasking`` forbids printing, so that they can be counted.
  /// Their ids are replaced by placeholders, so that the count is the same in every run.
  package func unprintedLabels(among steps: [LocationStep]) -> [String] {
    steps.filter { $0.kind == .label }.map { masked($0, after: nil) }.filter {
      LabelMasking.identifier(in: $0) == nil
    }
    .map { text in
      let isOneID = !text.contains(" ") && text.utf8.count >= 8 && Bytes(utf8: text).bitsForName < -4
      return isOneID ? "*" : LocationTemplate.of(LocationTemplate.replacingMasksWithIDs(text))
    }
  }

  /// Masks an app's id. Found values are masked only after the vendor prefix (`com.example`), because apps
  /// store their own id under all kinds of keys, where rules may match it.
  package func scrub(appID: String) -> String {
    let id = Bytes(utf8: appID)
    let vendorEnd =
      id.split(separator: UInt8(ascii: ".")).prefix(id.hasPrefix("group.") ? 3 : 2).last?.endIndex ?? 0
    let found = values.foldedRanges(in: id).filter { $0.lowerBound >= vendorEnd }
    return LocationTemplate.masking(found + values.canaryRanges(in: id) + PersonalText.ranges(in: id), in: id)
      ?? appID
  }

  /// Returns every range of the step's text that could reveal a value, including the ranges that are exempt
  /// from masking.
  package func disclosures(in step: LocationStep, after parent: LocationStep?) -> [Disclosure] {
    let isNetwork = step.isName && parent.map { NetworkNames.areListed(under: $0.text) } == true
    let network = isNetwork ? [Disclosure(range: 0..<step.text.utf8.count, kind: .network)] : []
    if let found = cache[step] { return found + network }
    let name = Bytes(utf8: step.text)
    let escaped = unescaping.decodings(of: name).flatMap { text, origins in
      findDisclosures(in: text, of: step.kind).map {
        let range = origins[$0.range.lowerBound].lowerBound..<origins[$0.range.upperBound - 1].upperBound
        return Disclosure(range: range, kind: $0.kind, exemption: $0.exemption)
      }
    }
    let found = findDisclosures(in: name, of: step.kind) + escaped
    if cache.count >= 1 << 14 { cache.removeAll(keepingCapacity: true) }
    cache[step] = found
    return found + network
  }

  private func masked(_ step: LocationStep, after parent: LocationStep?) -> String {
    let hidden = disclosures(in: step, after: parent).filter { $0.exemption == nil }
    guard !hidden.isEmpty, case let name = Bytes(utf8: step.text) else { return step.text }
    return LocationTemplate.masking(LocationTemplate.coveringUUIDs(hidden.map(\.range), in: name), in: name)
      ?? step.text
  }

  private func findDisclosures(in name: Bytes, of step: LocationStep.Kind) -> [Disclosure] {
    // A row id, line number or index is masked only if it contains a found value, never for its format alone.
    guard step != .row, step != .line, step != .index else {
      return values.valueRanges(in: name).map { Disclosure(range: $0, kind: .value) }
    }
    let isKey =
      step == .key || step == .label || step == .request || name.hasPrefix("/") || name.find("://") != nil
    let found: [(Disclosure.Kind, [Range<Int>])] = [
      (.value, values.valueRanges(in: name)),
      (.respelling, values.respelledRanges(in: name) + PersonalText.ranges(in: name)),
      (.network, NetworkNames.ranges(in: name)), (.pattern, patterns.ranges(in: name, inKey: isKey)),
      (.word, values.wordRanges(in: name)),
    ]
    return found.flatMap { kind, ranges in
      // If `redacted` is itself a found value, an existing mask must not be masked again.
      ranges.filter { !$0.isEmpty && name.slice($0) != "redacted" }.map {
        Disclosure(range: $0, kind: kind, exemption: exemption(for: $0, of: kind, in: name))
      }
    }
  }

  private func exemption(
    for range: Range<Int>, of kind: Disclosure.Kind, in name: Bytes
  ) -> Disclosure.Exemption? {
    // Searches only 64 bytes for the enclosing path component. That covers any system folder's name, and
    // keeps a name with many ranges from taking quadratic time.
    let near = (range.lowerBound - 64..<range.lowerBound + 64).clamped(to: name.indices)
    let start =
      name[near.lowerBound..<range.lowerBound].lastIndex { $0.is("/") }.map { $0 + 1 } ?? near.lowerBound
    let end = name[range.lowerBound..<near.upperBound].firstIndex { $0.is("/") }
    let word = name.slice(range)
    let segment = name.slice(start..<(end ?? name.count))
    // WebKit names each site's folder by a salted hash of 43 characters.
    let isWebKits =
      kind == .pattern && segment.count == 43 && name.slice(upTo: min(start, 1024)).find("WebKit/") != nil
    let isInSystemFolder =
      end.map { range.upperBound <= $0 } == true && (isWebKits || Self.systemFolders.contains(segment))
    guard kind == .value || kind == .respelling, word.count < name.count, word.allSatisfy(\.isLetter),
      values.canaryRanges(in: word).isEmpty
    else { return isInSystemFolder ? .systemFolder : nil }
    let lowered = word.lowered.string
    let isOfCoreData =
      name.hasPrefix("Z") && name.count <= 256 && name.allSatisfy { $0.isUpper || $0.isDigit || $0.is("_") }
    if isOfCoreData || wordsOfAppIDs.contains(lowered) { return .programmersName }
    // A common word that is a whole file name, as in `support.json`, is still masked. It has a second
    // disclosure of the kind `word`, which is not exempt.
    return isInSystemFolder ? .systemFolder : Vocabulary.knows(lowered) ? .ordinaryWord : nil
  }

  /// Returns `text` without the user name, password, query and fragment of a URL.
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
