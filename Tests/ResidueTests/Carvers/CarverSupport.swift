import ParserHarness
import ResidueModel

/// Lays out a binary file field by field.
struct StoreLayout {
  private var parts: [Bytes] = []

  var bytes: Bytes { Bytes(joining: parts) }

  func raw(_ bytes: Bytes) -> StoreLayout { StoreLayout(parts: parts + [bytes]) }

  func text(_ text: String) -> StoreLayout { raw(Bytes(utf8: text)) }

  func zeros(_ count: Int) -> StoreLayout { raw(Bytes(repeatElement(0, count: count))) }

  func little(_ number: Int, size: Int = 4) -> StoreLayout {
    raw(Bytes((0..<size).map { UInt8(truncatingIfNeeded: number >> ($0 * 8)) }))
  }

  func big(_ number: Int, size: Int = 4) -> StoreLayout {
    raw(Bytes(StoreLayout().little(number, size: size).bytes.reversed()))
  }

  func utf16(_ text: String) -> StoreLayout { text.utf16.reduce(self) { $0.little(Int($1), size: 2) } }
}

extension Carving {
  /// The content of every field called `name`, as text.
  func contents(ofField name: String) -> [String] {
    records.flatMap(\.fields).filter { $0.name == name }.compactMap { field in
      guard case .stream(let stream) = field.value else { return field.value.bytes?.string }
      return try? stream.source.readAll().string
    }
  }
}
