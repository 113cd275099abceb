import CCrypto
import ResidueFormats
import ResidueModel

extension FixedWidthInteger {
  var storedLowFirst: [UInt8] { withUnsafeBytes(of: littleEndian, Array.init) }
}

/// Lays out Realm nodes. Each function returns the offset of what it wrote.
final class RealmWriter {
  private var bytes = [UInt8](repeating: 0, count: 24)

  /// The offset that the next node will have.
  var next: Int { bytes.count }

  @discardableResult
  func node(flags: UInt8, count: Int, _ payload: [UInt8]) -> Int {
    defer {
      bytes += Array("AAAA".utf8) + [flags] + UInt32(count).storedLowFirst.prefix(3).reversed() + payload
      bytes += repeatElement(0, count: -payload.count & 7)
    }
    return next
  }

  func integers(_ numbers: [Int], flags: UInt8 = 0) -> Int {
    node(flags: flags | 7, count: numbers.count, numbers.flatMap(\.storedLowFirst))
  }

  func references(_ slots: Int...) -> Int { integers(slots, flags: 0x40) }

  func innerNode(_ slots: Int...) -> Int { integers(slots, flags: 0xC0) }

  @discardableResult
  func blob(_ text: String) -> Int { node(flags: 0x11, count: text.utf8.count, Array(text.utf8)) }

  @discardableResult
  func shortStrings(_ texts: String?...) -> Int { shortStrings(texts) }

  func shortStrings(_ texts: [String?]) -> Int {
    let cells = texts.flatMap { text -> [UInt8] in
      let used = Array((text ?? "").utf8)
      return used + repeatElement(0, count: 31 - used.count) + [UInt8(text == nil ? 32 : 31 - used.count)]
    }
    return node(flags: 0x0E, count: texts.count, cells)
  }

  func smallBlobs(_ texts: String...) -> Int {
    let ends = texts.indices.map { texts[...$0].joined().utf8.count }
    return references(integers(ends), blob(texts.joined()), integers(texts.map { _ in 0 }))
  }

  func bigBlobs(_ blobs: Int...) -> Int { integers(blobs, flags: 0x60) }

  /// A mixed leaf of strings, followed by collections given as type code and root.
  func mixed(_ texts: [String], collections: [(type: Int, root: Int)] = []) -> Int {
    let entries =
      texts.indices.map { $0 << 8 | 3 << 5 | 3 }
      + collections.enumerated().map { $0 << 8 | 4 << 5 | ($1.type + 1) }
    return references(
      integers(entries), 0, 0, shortStrings(texts), integers(collections.map(\.root), flags: 0x40))
  }

  typealias Column = (name: String, type: Int, attributes: Int)

  func spec(_ columns: [Column], subspecs: Int = 0, enumerations: Int = 0) -> Int {
    references(
      integers(columns.map(\.type)), shortStrings(columns.map(\.name)), integers(columns.map(\.attributes)),
      subspecs, enumerations, integers(Array(columns.indices)))
  }

  func cluster(count: Int, _ leaves: Int...) -> Int { integers([count * 2 + 1] + leaves, flags: 0x40) }

  func file(
    format: UInt8 = 24, tables: KeyValuePairs<String, Int>, history: Int = 0, streaming: Bool = false
  ) -> Bytes {
    let top = references(
      shortStrings(tables.map(\.key)), integers(tables.map(\.value), flags: 0x40), 1, 0, 0, 0, 1, 1, history)
    let slots = streaming ? [-1, 0] : [0, top]
    let header =
      slots.flatMap(\.storedLowFirst) + Array("T-DB".utf8) + [format, format, 0, streaming ? 0 : 1]
    let footer = streaming ? [top, 0x3034_1252_37E5_26C8].flatMap(\.storedLowFirst) : []
    return Bytes(header + bytes.dropFirst(24) + footer)
  }

  static func encrypt(_ plain: Bytes, key: Bytes) -> Bytes {
    let pages = stride(from: 0, to: plain.count, by: 4096).map { start in
      let page = Array(plain.slice(from: start).slice(upTo: 4096))
      let iv = UInt32(1).storedLowFirst + start.storedLowFirst + [0, 0, 0, 0]
      var output = [UInt8](repeating: 0, count: 4096)
      let context = EVP_CIPHER_CTX_new()
      defer { EVP_CIPHER_CTX_free(context) }
      EVP_EncryptInit_ex(context, EVP_aes_256_cbc(), nil, Array(key), iv)
      EVP_Cipher(context, &output, page + repeatElement(0, count: 4096 - page.count), 4096)
      return Bytes(output)
    }
    return Bytes(
      joining: stride(from: 0, to: pages.count, by: 64).flatMap { first -> [Bytes] in
        let group = pages[first...].prefix(64)
        let table = group.flatMap { page -> [UInt8] in
          [1, 0, 0, 0] + Array(HashFunction.sha224.hmac(page, key: key.slice(from: 32)))
            + [UInt8](repeating: 0, count: 32)
        }
        return [Bytes(table + repeatElement(0, count: 4096 - table.count))] + group
      })
  }
}
