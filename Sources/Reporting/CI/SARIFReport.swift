import ResidueFormats
import ResidueModel

/// SARIF 2.1.0 for code-scanning dashboards. Only what fails the run has the level `error`.
package enum SARIFReport {
  package static func render(_ report: Report, diff: ReportDiff? = nil) -> String {
    let gate = GateResults(report, diff: diff)
    let rules = gate.results.map(\.finding).groups(by: \.rule)
    let indices = Dictionary(uniqueKeysWithValues: rules.enumerated().map { ($1[0].rule, $0) })
    let notes: [JSONValue] = gate.notes.map { ["level": "note", "message": message($0)] }
    let reviews: [JSONValue] = gate.results.filter(\.awaitsReview).map {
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
      "toolExecutionNotifications": .array(gate.doubts.map(notification) + reviews + notes),
    ]
    let run: JSONValue = [
      "tool": ["driver": driver], "invocations": [invocation],
      "results": .array(gate.results.map { result($0, ruleIndex: indices[$0.finding.rule] ?? -1) }),
    ]
    let log: JSONValue = [
      "$schema": "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
      "version": "2.1.0", "runs": [run],
    ]
    return JSONReport.encode(log) + "\n"
  }

  /// A rule's advice depends on the store, so its help gathers that of all its findings.
  private static func rule(_ findings: [Finding]) -> JSONValue {
    let worst = findings.worst
    let name =
      findings.allSatisfy { $0.heading == worst.heading } ? worst.heading : "Stored on disk: \(worst.rule)"
    let references = findings.flatMap(\.references).uniqued()
    let help = ([worst.why] + findings.flatMap(\.fix).uniqued() + [references.joined(separator: ", ")])
      .filter { !$0.isEmpty }.joined(separator: "\n\n")
    let weaknesses = references.filter { $0.hasPrefix("CWE-") }.map { "external/cwe/\($0.lowercased())" }
    // GitHub sorts alerts into its own bands by this score.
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

  private static func result(_ result: GateResults.Result, ruleIndex: Int) -> JSONValue {
    let finding = result.finding
    let remarks = finding.remarks.isEmpty ? "" : " (\(finding.remarks.joined(separator: ", ")))"
    let instructions = result.awaitsReview ? ". \(Reviews.instructions(for: finding))" : ""
    let states: [Change.Status?: String] = [.new: "new", .grew: "updated", .unchanged: "unchanged"]
    let suppressions: JSONValue? = finding.accepted.map {
      [["kind": "external", "status": "accepted", "justification": .string($0.summary)]]
    }
    return [
      "ruleId": .string(finding.rule), "ruleIndex": .number(ruleIndex),
      "level": result.fails
        ? "error" : finding.severity >= .medium || result.awaitsReview ? "warning" : "note",
      "message": message("\(finding.heading): \(finding.place)\(remarks)\(instructions)"),
      "locations": [
        finding.source?.first.map { location(ofFile: $0.path, line: $0.line) }
          ?? location(finding.queue ?? finding.path, in: finding.app)
      ],
      "partialFingerprints": [
        "residuePlace/v1": .string(finding.fingerprint),
        "primaryLocationLineHash": .string(lineHash(of: finding)),
      ],
      "baselineState": .optional(states[result.status]), "suppressions": suppressions ?? .null,
      "properties": [
        "severity": .string(finding.severity.rawValue), "app": .optional(finding.app),
        "canary": .optional(finding.canary), "carver": .string(finding.carver), "sdk": .optional(finding.sdk),
        "state": finding.isLive ? "live" : "remnant", "review": finding.review.map(JSONValue.bool) ?? .null,
      ],
    ]
  }

  /// The one fingerprint that GitHub reads. In a queue it leaves out the file, which rotates.
  private static func lineHash(of finding: Finding) -> String {
    let event = finding.occurrences.filter(\.hasFinerPlace).map {
      ($0.finerPlace[0] ?? "") + ($0.statement ?? "")
    }.min()
    let parts =
      finding.queue.map { [$0, finding.rule, finding.canary ?? "", event ?? ""] } ?? [finding.fingerprint]
    return HashFunction.sha256.hash(Bytes(utf8: parts.joined(separator: "\0"))).slice(upTo: 8).hex + ":1"
  }

  private static func notification(_ doubt: GateResults.Doubt) -> JSONValue {
    [
      "level": doubt.fails ? "error" : "warning", "message": message("\(doubt.name): \(doubt.reason)"),
      "locations": [location(doubt.path, in: doubt.app)],
    ]
  }

  /// In a SARIF message, brackets make a link and braces a placeholder.
  private static func message(_ text: String) -> JSONValue {
    let escaped = text.withVisibleControls.unicodeScalars.reduce(into: "") { output, scalar in
      if scalar == "[" || scalar == "]" || scalar == "\\" { output += "\\" }
      if scalar == "{" || scalar == "}" { output.unicodeScalars.append(scalar) }
      output.unicodeScalars.append(scalar)
    }
    return ["text": .string(escaped)]
  }

  /// Evidence has no lines, but dashboards want a region. They also want a path that the next run has too.
  private static func location(_ path: String, in app: String?) -> JSONValue {
    let folder = app.map { ($0.contains(".") ? $0 : PlaceTemplate.of($0)) + "/" } ?? ""
    let template = folder + PlaceTemplate.of(path: PlaceTemplate.unmasked(path), app: nil)
    return location(ofFile: template.replacing("*", with: "_"), line: 1)
  }

  private static func location(ofFile path: String, line: Int) -> JSONValue {
    let uri = path.utf8.drop { $0.is("/") }.map { byte in
      byte.isAlphanumeric || "/-._~".utf8.contains(byte)
        ? String(Unicode.Scalar(byte)) : "%" + Bytes([byte]).hex.uppercased()
    }
    return [
      "physicalLocation": [
        "artifactLocation": ["uri": .string(uri.joined())], "region": ["startLine": .number(line)],
      ]
    ]
  }
}
