import ResidueModel

/// Parses hand-written JSON, such as a configuration or canary file. Comments and trailing commas are
/// allowed, and each value records its line number for error messages.
package struct HandwrittenJSON {
  package struct Node {
    package let line: Int
    package var members: [(key: String, node: Node)]?
    package var items: [Node]?
    package var text: String?
    /// A number, `true`, `false` or `null`, exactly as written.
    package var literal: String?

    /// The content of a string, or a number exactly as written. Nil for any other value.
    package var scalarText: String? { text ?? literal.flatMap { Double($0) == nil ? nil : $0 } }
  }

  private let bytes: Bytes
  private let what: String
  private var position: Int = 0
  private var line: Int = 1

  /// Parses a file. `what` describes the file in error messages, which never quote its content.
  package static func parse(_ text: Bytes, what: String) throws(UsageError) -> Node {
    var reader = HandwrittenJSON(bytes: text, what: what)
    guard reader.peek() != nil else {
      throw UsageError("\(what) is empty; write {} for an empty object")
    }
    let node = try reader.node(depth: 0)
    guard reader.peek() == nil else { throw reader.failure("unexpected text after the end of the JSON") }
    return node
  }

  private func failure(_ problem: String) -> UsageError { UsageError("\(what), line \(line): \(problem)") }

  private mutating func peek() -> UInt8? {
    while position < bytes.count {
      var next = position + 1
      if bytes.has("//", at: position) {
        next = bytes.find(byte: UInt8(ascii: "\n"), from: position) ?? bytes.count
      } else if bytes.has("/*", at: position) {
        next = bytes.find("*/", from: position + 2).map { $0 + 2 } ?? bytes.count
      } else if !bytes[position].isSpace {
        return bytes[position]
      }
      line += bytes[position..<next].count { $0 == 0x0A }
      position = next
    }
    return nil
  }

  private mutating func consume(_ character: Unicode.Scalar) -> Bool {
    let isThere = peek()?.is(character) == true
    if isThere { position += 1 }
    return isThere
  }

  private mutating func node(depth: Int) throws(UsageError) -> Node {
    guard let first = peek(), depth < 32 else { throw failure("the JSON ends early or nests too deeply") }
    var node = Node(line: line)
    if consume("{") {
      var members: [(key: String, node: Node)] = []
      while !consume("}") {
        let key = try string()
        guard consume(":") else { throw failure("expected a colon after the key") }
        members.append((key, try self.node(depth: depth + 1)))
        guard consume(",") || peek()?.is("}") == true else { throw failure("expected a comma or }") }
      }
      node.members = members
    } else if consume("[") {
      var items: [Node] = []
      while !consume("]") {
        items.append(try self.node(depth: depth + 1))
        guard consume(",") || peek()?.is("]") == true else { throw failure("expected a comma or ]") }
      }
      node.items = items
    } else if first.is("\"") {
      node.text = try string()
    } else {
      let word = Bytes(bytes[position...].prefix { $0.isAlphanumeric || "+-.".utf8.contains($0) }).string
      guard Double(word) != nil || ["true", "false", "null"].contains(word) else {
        throw failure("expected a value; text needs straight double quotes")
      }
      position += word.utf8.count
      node.literal = word
    }
    return node
  }

  private mutating func string() throws(UsageError) -> String {
    guard consume("\"") else { throw failure("expected a key in straight double quotes") }
    let start = position
    while position < bytes.count, bytes[position] != 0x0A {
      if bytes[position].is("\"") {
        position += 1
        return Escapes.backslashDecoded(bytes.slice(start..<position - 1)).string
      }
      if bytes[position].is("\\") {
        position += 1
        guard position < bytes.count, "\"\\/bfnrtu".utf8.contains(bytes[position]) else {
          throw failure("a backslash must be written twice")
        }
      }
      position += 1
    }
    throw failure("a quote is not closed")
  }
}
