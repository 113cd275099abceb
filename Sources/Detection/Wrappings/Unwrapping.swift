import ResidueFormats
import ResidueModel

/// Removes one encoding from a value so that a person can read it. This uses the scan's wrappings, but never
/// a speculative decoding.
package enum Unwrapping {
  private static var table: WrappingTable { .builtIn }

  /// Returns whether `head` starts with the signature of a known encoding or media format.
  package static func hasSignature(_ head: Bytes) -> Bool {
    !table.matchingSignature(head).isEmpty || FileType.isMedia(head)
  }

  /// Returns whether ``content(of:limit:)`` might decode data that starts with `head`.
  package static func mayOpen(_ head: Bytes) -> Bool { !openers(of: head).isEmpty }

  /// Returns the parsed document or the expanded bytes. Returns nil unless `bytes` is exactly one intact
  /// document or compressed stream.
  package static func content(of bytes: Bytes, limit: Int) -> Value? {
    onlyValue(in: WrappingInput(bytes: bytes, limit: limit), by: openers(of: bytes))
  }

  /// Returns the resolved objects if `tree` is a keyed archive, and nil for an ordinary list or map.
  package static func content(ofTree tree: Value) -> Value? {
    onlyValue(
      in: WrappingInput(bytes: Bytes(), value: tree), by: table.trees(for: tree).map { table.wrappings[$0] })
  }

  private static func openers(of head: Bytes) -> [any Wrapping] {
    table.wrappings.filter { $0.holdsOneValue && ($0.hasSignature(head) || $0.isCertain(of: head)) }
  }

  private static func onlyValue(in input: WrappingInput, by wrappings: [any Wrapping]) -> Value? {
    for wrapping in wrappings {
      var only: Layer?
      var count = 0
      let opened = wrapping.open(input) {
        only = $0
        count += 1
      }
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
