import ResidueModel

/// A format that residue recognises but cannot read. Searching its raw bytes would miss most of the content,
/// so the scan stops and tells the user what to give instead.
package struct RefusedFormat: Sendable {
  /// The error message, as the rest of a sentence that starts with the file's name.
  package let advice: String
  /// The format's file extensions, in lowercase and without the dot.
  private let extensions: Set<String>
  private let hasSignature: @Sendable (_ head: Bytes) -> Bool

  private init(
    _ advice: String, _ extensions: Set<String>, _ hasSignature: @escaping @Sendable (Bytes) -> Bool
  ) {
    self.advice = advice
    self.extensions = extensions
    self.hasSignature = hasSignature
  }

  /// Formats in which forensic tools save an extraction. Their extensions are distinctive enough to recognise
  /// them without looking at the content.
  package static let extractions: [RefusedFormat] = [
    .init("is a dar archive; unpack it with `dar -x` and scan the folder", ["dar"]) { _ in false },
    .init("is a Cellebrite report, which lacks most files; give the extraction's .ufd or its zip", ["ufdr"]) {
      _ in
      false
    },
    .init(
      "is a forensic container; export its files and scan the folder",
      ["e01", "ex01", "l01", "lx01", "ad1", "aff4"]
    ) { $0.hasPrefix("EVF\t\r\n") || $0.hasPrefix("LVF\t\r\n") || $0.hasPrefix("EVF2\r\n") },
  ]

  /// Disk images and unsupported archives. Ordinary files may have the same extensions, so check these only
  /// for an unrecognised binary file.
  package static let images: [RefusedFormat] = [
    .init(
      "is one part of a split archive; join the parts, or unpack them and scan the folder",
      Set((1...99).flatMap { $0 < 10 ? ["z0\($0)", "00\($0)"] : ["z\($0)", "0\($0)"] })
    ) { $0.hasPrefix("PK\u{7}\u{8}PK") },
    .init(
      "is a disk image; mount it or export its files, and scan the folder",
      ["dd", "img", "iso", "sparseimage", "vhd", "vhdx", "vmdk"]
    ) { $0.has("NXSB", at: 32) || $0.has("EFI PART", at: 512) || $0.hasPrefix("encrcdsa") },
    .init("is an archive that residue cannot open; unpack it and scan the folder", []) {
      $0.hasPrefix(Bytes([0x37, 0x7A, 0xBC, 0xAF, 0x27, 0x1C])) || $0.hasPrefix("Rar!\u{1A}\u{7}")
    },
  ]

  /// Traffic capture formats other than HAR. Each keeps headers and compressed bodies in its own layout.
  package static let captures: [RefusedFormat] = [
    .init(
      "is mitmproxy's own flow file; make a HAR with `mitmdump -nr FLOWS --set hardump=capture.har` and give that",
      [],
      isFlowFile),
    .init("is a Charles session; export it as HAR and give that", ["chls", "chlz"]) {
      $0.hasPrefix(Bytes([0xAC, 0xED])) && $0.find("com.xk72.charles") != nil
    },
    .init(
      "is a Proxyman session; export it as HAR and give that",
      ["proxymanlog", "proxymanlogv2", "proxymansession", "proxymansessionv2"]
    ) { _ in false },
    .init("is Burp's own format; convert it to HAR and give that", ["burp"]) {
      $0.hasPrefix("<") && ($0.find("<items burpVersion=") ?? $0.find("<!ATTLIST items burpVersion")) != nil
    },
    .init("is a Fiddler session; export it as HAR and give that", ["saz"]) { _ in false },
    .init("is a packet capture; record the test with a proxy and give its HAR", ["pcap", "pcapng"]) { _ in
      false
    },
  ]

  /// Returns the first of `formats` that matches a file's extension or its first bytes.
  package static func firstMatch(_ formats: [RefusedFormat], name: String, head: Bytes = Bytes())
    -> RefusedFormat?
  {
    let fileExtension = name.utf8.lastIndex(of: 46).map { name[$0...].dropFirst().lowercased() } ?? ""
    return formats.first { $0.extensions.contains(fileExtension) || $0.hasSignature(head) }
  }

  /// Recognises a mitmproxy flow file. A flow is a dictionary encoded as a tnetstring, so it starts with its
  /// own length and then a key, as in `2048:9:websocket;`.
  private static func isFlowFile(_ head: Bytes) -> Bool {
    let parts = head.slice(upTo: 64).parts(separatedBy: ":")
    guard parts.count > 2, parts[0].count >= 2, parts[0].allSatisfy(\.isDigit),
      let length = Int(parts[1].string)
    else { return false }
    let key = parts[2].prefix { $0.isLetter || $0.is("_") }
    return length > 1 && key.count == length
      && (parts[2].has(";", at: length) || parts[2].has(",", at: length))
  }
}
