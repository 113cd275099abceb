import ResidueEssentials
import ResidueFormats
import ResidueModel

/// A file from `Assets`, which is embedded in the binary at build time and inlined in every HTML report.
struct PageAsset {
  static let script: PageAsset = .init(PackageResources.report_js)
  static let style: PageAsset = .init(PackageResources.report_css)

  let markup: Markup
  /// The hash source that allows exactly this text in a Content Security Policy.
  let policySource: String

  private init(_ content: [UInt8]) {
    let bytes = Bytes(content)
    markup = Markup(trusted: bytes.string)
    policySource = "'sha256-\(Data(HashFunction.sha256.hash(bytes)).base64EncodedString())'"
  }
}
