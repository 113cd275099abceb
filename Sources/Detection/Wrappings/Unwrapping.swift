import ResidueFormats
import ResidueModel

/// Opens one layer for a person to read. It uses the scan's table, but none of its guesses.
package enum Unwrapping {
  private static var table: WrappingTable { .builtIn }

  /// Whether the bytes start as a known format does, however random the rest is.
  package static func hasSignature(_ head: Bytes) -> Bool {
    !table.signed(head).isEmpty || FileType.isMedia(head)
  }

  /// Whether ``content(of:limit:)`` may open what starts with `head`.
  package static func mayOpen(_ head: Bytes) -> Bool { !openers(of: head).isEmpty }

  /// The tree or the expanded bytes, if the bytes are one whole document or compressed stream.
  package static func content(of bytes: Bytes, limit: Int) -> Value? {
    content(of: Wrapped(bytes: bytes, limit: limit), by: openers(of: bytes))
  }

  /// What a tree stands for, if it is an archive of objects.
  package static func content(ofTree tree: Value) -> Value? {
    content(of: Wrapped(bytes: Bytes(), value: tree), by: table.trees(for: tree).map { table.wrappings[$0] })
  }

  private static func openers(of head: Bytes) -> [any Wrapping] {
    table.wrappings.filter { $0.holdsOneValue && ($0.hasSignature(head) || $0.isCertain(of: head)) }
  }

  private static func content(of input: Wrapped, by wrappings: [any Wrapping]) -> Value? {
    for wrapping in wrappings {
      var (only, count): (Layer?, Int) = (nil, 0)
      let opened = wrapping.open(input) { (only, count) = ($0, count + 1) }
      guard opened?.covers(input.bytes.count) == true, count == 1, let only, !only.traits.contains(.guess)
      else { continue }
      switch only.content {
      case .value(let value), .document(let value): return value
      default: continue
      }
    }
    return nil
  }
}
