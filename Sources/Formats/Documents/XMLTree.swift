import ResidueModel

/// Reads well-nested XML into a tree keyed by element and attribute names.
package enum XMLTree {
  /// Nil when tags do not pair up, as in most HTML.
  ///
  /// - Throws: When tags that do pair up are nested past the limit.
  package static func parse(_ bytes: Bytes) throws(FormatError) -> Value? {
    var scanner = XMLScanner(bytes)
    var open: [(name: Bytes, members: [Value.Member])] = [(Bytes(), [])]
    func add(_ key: Bytes, _ value: Value) { open[open.count - 1].members.append(Value.Member(key, value)) }
    func close() {
      let (name, members) = open.removeLast()
      add(name, members.count == 1 && members[0].key == "value" ? members[0].value : .map(members))
    }
    while let token = scanner.next() {
      switch token {
      case .open(let name, let attributes, let isEmpty):
        guard open.count < Limits.nesting else {
          // HTML's `<br>` and `<li>` pile up without being nested.
          guard isBalanced(bytes) else { return nil }
          throw .limit("nesting depth")
        }
        let members = XMLScanner.attributes(in: attributes).map {
          Value.Member($0.name, .text(Escapes.entitiesDecoded($0.value)))
        }
        // An attribute without quotes would be lost.
        guard !members.isEmpty || attributes.trimmed.count <= 1 else { return nil }
        open.append((name, members))
        if isEmpty { close() }
      case .close(let name):
        guard open.count > 1, open.last?.name == name else { return nil }
        close()
      case .text(let text) where text.trimmed.isEmpty: continue
      case .text(let text): add("value", .text(Escapes.entitiesDecoded(text.trimmed)))
      case .characterData(let text): add("value", .text(text))
      case .other(let text): add("#comment", .text(text))
      }
    }
    return open.count == 1 ? .map(open[0].members) : nil
  }

  private static func isBalanced(_ bytes: Bytes) -> Bool {
    var scanner = XMLScanner(bytes)
    var depth = 0
    while let token = scanner.next() {
      switch token {
      case .open(_, _, false): depth += 1
      case .close: depth -= 1
      default: continue
      }
    }
    return depth == 0
  }
}
