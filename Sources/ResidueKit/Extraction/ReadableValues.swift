import ResidueEssentials
import ResidueFormats
import ResidueModel

/// Converts one record's values into readable JSON.
///
/// Nested property lists and compressed data are decoded in place. Other data becomes `{"$base64": …}`, or
/// `{"$file": …}` if it is large or has a known file type.
struct ReadableValues {
  /// The largest binary value that is written inline as base64. Larger data gets a file of its own.
  private static let largestInline: Int = 1 << 20
  private static let mostWrappings: Int = 8
  /// The amount that writing a file or decompressing a value takes from ``budget``, however small it is.
  private static let fileCost: Int = 16 << 10

  private let output: ArtifactOutput
  /// The base name of the files that values are saved to.
  private let stem: String
  /// The bytes that this record may still produce. A limit is needed because a small property list can refer
  /// to one large value any number of times.
  private var budget: Int = 2 * Limits.loadedBytes

  init(savingTo output: ArtifactOutput, as stem: String) {
    self.output = output
    self.stem = stem
  }

  mutating func readable(_ field: Field) throws -> Value {
    guard field.isBody, let source = field.value.source, source.size > 0 else {
      return try readable(field.value, depth: 0)
    }
    var members = try output.save(source, as: stem)
    if let bytes = source.bytes(upTo: Self.largestInline), let content = try decoded(bytes, depth: 0) {
      members.append(Value.Member("content", content))
    }
    return .map(members)
  }

  private mutating func readable(_ value: Value, depth: Int) throws -> Value {
    budget -= 32 + (value.bytes?.count ?? 0)
    guard budget >= 0 else { return output.omit(because: .limit("the size of a record")) }
    switch value {
    case .list(let items): return .list(try items.map { try readable($0, depth: depth + 1) })
    case .map(let stored):
      if depth < Limits.nesting / 2, let tree = Unwrapping.content(ofTree: value) {
        return try readable(tree, depth: depth + Limits.nesting / 2 / Self.mostWrappings)
      }
      return .map(
        try stored.map { member in
          budget -= member.key.count
          return Value.Member(budget < 0 ? "" : member.key, try readable(member.value, depth: depth + 1))
        })
    case .text(let text) where text.isUTF8: return value
    default: return try value.source.map { try readable(data: $0, depth: depth) } ?? value
    }
  }

  private mutating func readable(data source: any ByteSource, depth: Int) throws -> Value {
    let head = source.head
    let limit = PropertyList.isPropertyList(head) ? Limits.loadedBytes : Self.largestInline
    if let bytes = source.bytes(upTo: limit) {
      if let content = try decoded(bytes, depth: depth) { return content }
      if FileType.suffixFromSignature(of: head) == nil, bytes.count <= Self.largestInline {
        return .object(["$base64": .string(Data(bytes).base64EncodedString()), "strings": bytes.strings])
      }
    }
    budget -= Self.fileCost
    return .map(try output.save(source, as: stem))
  }

  /// Returns the text or tree that `bytes` decode to, or nil if they are neither.
  private mutating func decoded(_ bytes: Bytes, depth: Int) throws -> Value? {
    if depth < Limits.nesting / 2, Unwrapping.mayOpen(bytes) {
      let inner = depth + Limits.nesting / 2 / Self.mostWrappings
      budget -= PropertyList.isPropertyList(bytes) ? 0 : Self.fileCost
      switch Unwrapping.content(of: bytes, limit: Self.largestInline) {
      case .data(let expanded):
        budget -= expanded.count
        return try decoded(expanded, depth: inner)
      case let tree?: return try readable(tree, depth: inner)
      case nil: break
      }
    }
    return bytes.asText.map(Value.text)
  }
}

extension Field {
  /// Whether the field is the payload of a request, a response or a pasteboard item, which is always saved as
  /// a file.
  var isBody: Bool {
    guard case .part = role else { return false }
    return name.hasSuffix(" body") || name == "copied item"
  }
}

extension Value {
  var source: (any ByteSource)? {
    if case .stream(let stream) = self { stream.source } else { bytes.map(MemorySource.init) }
  }
}

extension ByteSource {
  /// The first bytes, enough to detect the file type. Empty on a read error, which copying the content
  /// reports later.
  var head: Bytes { (try? read(at: 0, upTo: FileType.headSize)) ?? Bytes() }

  /// Returns the whole content, or nil if it is larger than `limit` or cannot be read.
  func bytes(upTo limit: Int) -> Bytes? { size <= limit ? try? readAll() : nil }
}

extension Bytes {
  /// Returns the decompressed bytes, or nil unless the bytes are one whole compressed stream.
  func expanded(limit: Int) -> Bytes? {
    guard !PropertyList.isPropertyList(self),
      case .data(let expanded) = Unwrapping.content(of: self, limit: limit)
    else { return nil }
    return expanded
  }

  /// The bytes as UTF-8, or nil if they are not UTF-8 or UTF-16 text.
  fileprivate var asText: Bytes? {
    let isWide = count >= 4 && count.isMultiple(of: 2) && self[1] == 0 && self[3] == 0
    let text =
      isWide
      ? TextEncoding.utf8(fromUTF16: self, bigEndian: false) : TextEncoding.honouringByteOrderMark(self)
    // Nearly any bytes are valid UTF-16, so require most of the text to be ASCII.
    let isPlausible = !isWide || text.count * 4 <= count * 3
    return isEmpty || (isPlausible && PlainText.isText(text) && text.isUTF8) ? text : nil
  }

  /// The runs of printable ASCII, like the output of `strings`, so that text in binary data can be found with
  /// grep.
  fileprivate var strings: Value? {
    let runs = split { $0 < 0x20 || $0 >= 0x7F }.filter { $0.count >= 6 }
    return runs.isEmpty ? nil : .list(runs.map { .text(Bytes($0)) })
  }
}
