/// One line on a report's cover, such as "Client: Example Bank".
package struct CoverLine: Codable, Sendable, Equatable {
  package let label: String
  package let text: String

  package init(label: String, text: String) {
    self.label = label
    self.text = text
  }
}

/// The outcome of an OWASP MASTG test.
package enum TestOutcome: String, Codable, Sendable, CaseIterable {
  case failed, review, passed
  case notTested = "not-tested"
}

/// A tester's own result for one MASTG test, such as `passed` with the note "Checked on the device".
package struct TesterResult: Codable, Sendable, Equatable {
  package let result: TestOutcome?
  package let note: String?

  package init(result: TestOutcome?, note: String?) {
    self.result = result
    self.note = note
  }
}
