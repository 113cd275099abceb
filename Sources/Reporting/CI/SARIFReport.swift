import ResidueFormats
import ResidueModel

/// Renders SARIF 2.1.0 for code-scanning dashboards. A result has the level `error` only if it fails the run.
package enum SARIFReport {
  /// GitHub keeps this many results of a run, and refuses a file that has over 25,000.
  static let mostResults: Int = 5000

  package static func render(_ report: Report, diff: ReportDiff? = nil) -> String {
    let ciResults = CIResults(report, diff: diff)
    let (results, omission) = limited(ciResults.results)
    let rules = results.map(\.finding).groups(by: \.rule)
    let indices = Dictionary(uniqueKeysWithValues: rules.enumerated().map { ($1[0].rule, $0) })
    let notes: [JSONValue] = ciResults.notes.map { ["level": "note", "message": message($0)] }
    let reviews: [JSONValue] = results.filter(\.awaitsReview).map {
      [
        "level": "error",
        "message": message("Needs review: \($0.finding.heading) [\($0.finding.fingerprint)]"),
      ]
    }
    let driver: JSONValue = [
      "name": .string(report.tool.name), "version": .string(report.tool.version),
      "rules": .array(rules.map(rule)),
    ]
    let invocation: JSONValue = [
      "executionSuccessful": .bool(true),
      "toolExecutionNotifications": .array(omission + ciResults.problems.map(notification) + reviews + notes),
    ]
    let run: JSONValue = [
      "tool": ["driver": driver], "invocations": [invocation],
      "results": .array(results.map { result($0, ruleIndex: indices[$0.finding.rule] ?? -1) }),
    ]
    let log: JSONValue = [
      "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
      "version": "2.1.0", "runs": [run],
    ]
    return JSONReport.encode(log) + "\n"
  }

  /// Returns at most ``mostResults`` results, and a notification that counts the rest. Failing results are
  /// kept first, then pending reviews, then the most severe. Accepted findings are dropped first.
  private static func limited(_ all: [CIResults.Result]) -> (
    kept: [CIResults.Result], omission: [JSONValue]
  ) {
    guard all.count > mostResults else { return (all, []) }
    func urgency(_ result: CIResults.Result) -> Int {
      result.fails ? 3 : result.awaitsReview ? 2 : result.finding.accepted == nil ? 1 : 0
    }
    let ranked = all.sorted { (urgency($0), $0.finding.severity) > (urgency($1), $1.finding.severity) }
    let rest = ranked.dropFirst(mostResults)
    let counts = Severity.allCases.reversed().compactMap { severity in
      let count = rest.count { $0.finding.severity == severity }
      return count > 0 ? "\(grouped(count)) \(severity.rawValue)" : nil
    }
    let text =
      "GitHub keeps \(grouped(mostResults)) results, so this file leaves out \(counted(rest.count, "finding")): "
      + "\(counts.joined(separator: ", ")). The JSON report has them all."
    let level: JSONValue = rest.contains { $0.fails || $0.awaitsReview } ? "error" : "warning"
    return (Array(ranked.prefix(mostResults)), [["level": level, "message": message(text)]])
  }

  /// Describes the rule that `findings` share. Advice depends on the store, so the help text combines the
  /// advice of all the findings.
  private static func rule(_ findings: [Finding]) -> JSONValue {
    let worst = findings.worst
    let name =
      findings.allSatisfy { $0.heading == worst.heading } ? worst.heading : "Stored on disk: \(worst.rule)"
    let references = findings.flatMap(\.references).uniqued()
    let help = ([worst.why] + findings.flatMap(\.fix).uniqued() + [references.joined(separator: ", ")])
      .filter { !$0.isEmpty }.joined(separator: "\n\n")
    let weaknesses = references.filter { $0.hasPrefix("CWE-") }.map { "external/cwe/\($0.lowercased())" }
    // GitHub derives an alert's severity from this score.
    let scores: [Severity: String] = [.critical: "9.5", .high: "8.0", .medium: "5.5", .low: "3.0"]
    return [
      "id": .string(worst.rule), "shortDescription": ["text": .string(name)],
      "fullDescription": ["text": .string(worst.why.isEmpty ? name : worst.why)],
      "help": ["text": .string(help.isEmpty ? name : help)],
      "helpUri": .optional(references.lazy.compactMap(referenceURL).first),
      "properties": [
        "tags": .strings((["security"] + weaknesses).uniqued()),
        "security-severity": .string(scores[worst.severity] ?? "0.0"),
      ],
    ]
  }

  private static func result(_ result: CIResults.Result, ruleIndex: Int) -> JSONValue {
    let finding = result.finding
    let remarks = finding.remarks.isEmpty ? "" : " (\(finding.remarks.joined(separator: ", ")))"
    let instructions = result.awaitsReview ? ". \(Reviews.instructions(for: finding))" : ""
    let note = finding.note.map { ". Tester's note: \($0)" } ?? ""
    let file =
      finding.source?.first.map { (uri: uri(ofFile: $0.path), line: $0.line) }
      ?? (uri: uri(finding.queue ?? finding.path, in: finding.app), line: 1)
    let states: [FindingChange.Status?: String] = [
      .new: "new", .grew: "updated", .moved: "updated", .unchanged: "unchanged",
    ]
    let suppressions: JSONValue? = finding.accepted.map {
      [["kind": "external", "status": "accepted", "justification": .string($0.summary)]]
    }
    return [
      "ruleId": .string(finding.rule), "ruleIndex": .number(ruleIndex),
      "level": result.fails
        ? "error" : finding.severity >= .medium || result.awaitsReview ? "warning" : "note",
      "message": message("\(finding.heading): \(finding.fullLocation)\(remarks)\(note)\(instructions)"),
      "locations": [location(file.uri, line: file.line)],
      "fixes": finding.fix.isEmpty
        ? .null : [fix(finding.fix.joined(separator: " "), at: file.uri, line: file.line)],
      "partialFingerprints": [
        "residuePlace/v1": .string(finding.fingerprint),
        "primaryLocationLineHash": .string(lineHash(of: finding)),
      ],
      "baselineState": .optional(states[result.status]), "suppressions": suppressions ?? .null,
      "properties": [
        "severity": .string(finding.severity.rawValue), "app": .optional(finding.app),
        "canary": .optional(finding.canary), "carver": .string(finding.carver), "sdk": .optional(finding.sdk),
        "state": finding.isLive ? "live" : "remnant", "review": finding.review.map(JSONValue.bool) ?? .null,
        "seenIn": finding.seenIn.map(JSONValue.strings) ?? .null,
      ],
    ]
  }

  /// Returns a SARIF fix, whose description DefectDojo shows as the mitigation. SARIF requires every fix to
  /// include an edit, so this one deletes an empty region.
  private static func fix(_ advice: String, at uri: String, line: Int) -> JSONValue {
    let nothing: JSONValue = ["startLine": .number(line), "startColumn": .number(1), "endColumn": .number(1)]
    let change: JSONValue = [
      "artifactLocation": ["uri": .string(uri)], "replacements": [["deletedRegion": nothing]],
    ]
    return ["description": message(advice), "artifactChanges": [change]]
  }

  /// Returns `primaryLocationLineHash`, the only fingerprint that GitHub reads. For a finding in an SDK
  /// queue, the hash leaves out the file, because queue files rotate.
  private static func lineHash(of finding: Finding) -> String {
    let event = finding.occurrences.filter(\.hasSublocation).map {
      ($0.sublocation[0] ?? "") + ($0.statement ?? "")
    }.min()
    let parts =
      finding.queue.map { [$0, finding.rule, finding.canary ?? "", event ?? ""] } ?? [finding.fingerprint]
    return HashFunction.sha256.hash(Bytes(utf8: parts.joined(separator: "\0"))).slice(upTo: 8).hex + ":1"
  }

  private static func notification(_ problem: CIResults.Problem) -> JSONValue {
    [
      "level": problem.fails ? "error" : "warning", "message": message("\(problem.name): \(problem.reason)"),
      "locations": [location(uri(problem.path, in: problem.app), line: 1)],
    ]
  }

  /// Returns a SARIF message with brackets and braces escaped, since they would otherwise mark links and
  /// placeholders.
  private static func message(_ text: String) -> JSONValue {
    let escaped = text.withVisibleControls.unicodeScalars.reduce(into: "") { output, scalar in
      if scalar == "[" || scalar == "]" || scalar == "\\" { output += "\\" }
      if scalar == "{" || scalar == "}" { output.unicodeScalars.append(scalar) }
      output.unicodeScalars.append(scalar)
    }
    return ["text": .string(escaped)]
  }

  /// Returns a URI for a file in the evidence. Ids in the path become `_`, so that dashboards see the same
  /// path in every run.
  private static func uri(_ path: String, in app: String?) -> String {
    let folder = app.map { ($0.contains(".") ? $0 : LocationTemplate.of($0)) + "/" } ?? ""
    let template = folder + LocationTemplate.of(path: LocationTemplate.replacingMasksWithIDs(path), app: nil)
    return uri(ofFile: template.replacing("*", with: "_"))
  }

  private static func uri(ofFile path: String) -> String {
    path.utf8.drop { $0.is("/") }.map { byte in
      byte.isAlphanumeric || "/-._~".utf8.contains(byte)
        ? String(Unicode.Scalar(byte)) : "%" + Bytes([byte]).hex.uppercased()
    }.joined()
  }

  /// Returns a SARIF location. Dashboards require a region, so callers pass line 1 for evidence, which has no
  /// lines.
  private static func location(_ uri: String, line: Int) -> JSONValue {
    ["physicalLocation": ["artifactLocation": ["uri": .string(uri)], "region": ["startLine": .number(line)]]]
  }
}
