import ResidueDetection
import ResidueModel
import Testing

@Suite struct PlaceholderTests {
  @Test(arguments: [
    "$QA_PASSWORD", "$PIN", "$qa_password", "${{ secrets.QA }}", "{{ secrets.QA }}", "%QA_PIN%", "$env:QA",
    "qa+${RUN_ID}@example.com", "op://qa/shop/password", "undefined", "null", "(null)", "[object Object]",
    "[MASKED]",
    "***", #"Optional("Fake-Horse-7")"#,
  ])
  func whatNobodyTypedIsRefused(text: String) throws {
    #expect(throws: UsageError.self) { try Canary(label: "a", value: text) }
  }

  @Test(arguments: [
    "$ecret99!", "$ecret99", "$ECRET99", "$unshine", "$Password123", "$7123.46", "%Fake%", "Null", "nullable",
    "{fake}",
    "https://example.com/fake",
  ])
  func whatSomeoneMayTypeIsNot(text: String) throws {
    #expect(try Canary(label: "a", value: text).value == text)
  }

  @Test(arguments: [
    (#"a="straysecret";"#, "a ; follows"), (#"a='straysecret' ; b='x'"#, "a ; follows"),
    (#"a="straysecret","#, "a , follows"), (#"{"user": {"a": "straysecret"}}"#, "nested"),
    (#"{"users": [{"a": "straysecret"}]}"#, "nested"), (#"[{"a": "straysecret"}]"#, "a JSON list"),
    (#"{"a": null}"#, "no value"),
  ])
  func aMistakeInAFileIsNamed(text: String, cause: String) throws {
    let error = try #require(throws: UsageError.self) { try Canary.parse(file: Bytes(utf8: text)) }
    #expect(error.description.contains(cause))
    #expect(!error.description.contains("straysecret"))
  }
}
