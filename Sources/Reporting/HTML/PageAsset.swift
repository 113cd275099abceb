import ResidueEssentials
import ResidueFormats
import ResidueModel

/// A file of `Assets`, which the build embeds and every page carries inline.
struct PageAsset {
  static let script: PageAsset = .init(PackageResources.report_js)
  static let style: PageAsset = .init(PackageResources.report_css)

  let markup: Markup
  /// What allows this text, and no other, in a content security policy.
  let policySource: String

  private init(_ content: [UInt8]) {
    let bytes = Bytes(content)
    markup = Markup(trusted: bytes.string)
    policySource = "'sha256-\(Data(HashFunction.sha256.hash(bytes)).base64EncodedString())'"
  }
}
