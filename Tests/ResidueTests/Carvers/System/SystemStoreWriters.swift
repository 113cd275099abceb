import ResidueFormats
import ResidueModel

extension Bytes {
  init<Number: FixedWidthInteger>(littleEndian numbers: Number...) {
    self.init(numbers.flatMap { number in Swift.withUnsafeBytes(of: number.littleEndian, Array.init) })
  }

  init(zeros count: Int) { self.init(repeatElement(0, count: count)) }

  func padded(to multiple: Int) -> Bytes {
    Bytes(joining: [self, Bytes(zeros: (multiple - count % multiple) % multiple)])
  }
}

enum BiomeWriter {
  static func event(_ fields: [Int: String]) -> Bytes {
    Bytes(
      fields.sorted { $0.key < $1.key }.flatMap {
        [UInt8($0.key << 3 | 2), UInt8($0.value.utf8.count)] + $0.value.utf8
      })
  }

  static func stream(_ events: [Bytes], version: Int) -> Bytes {
    var body: Bytes = Bytes()
    var trailer: [Bytes] = []
    for event in events {
      let header =
        version == 1
        ? Bytes(littleEndian: UInt32(event.count), 1, 0, 0, 0, 0, CRC32.of(event), 0)
        : Bytes(littleEndian: CRC32.of(event), 0)
      body = Bytes(joining: [body, header, event])
      trailer.insert(Bytes(littleEndian: UInt32(body.count), 1, 0, 0), at: 0)
      body = body.padded(to: version == 1 ? 8 : 4)
    }
    return version == 1
      ? Bytes(joining: [Bytes(littleEndian: UInt32(56 + body.count)), Bytes(zeros: 48), "SEGB", body])
      : Bytes(joining: ["SEGB", Bytes(littleEndian: UInt32(events.count)), Bytes(zeros: 24), body] + trailer)
  }
}

/// A unified log in which each process, named by one byte that also makes its UUID, logs one argument.
enum UnifiedLogWriter {
  /// Where the formats are. A library is the second process's executable, and comes with iOS 27's persona and codec.
  enum Home: UInt8 {
    case executable = 2
    case library = 0x4A
    case address = 0x48
  }

  static func log(_ arguments: [(process: UInt8, text: String)], home: Home = .executable) -> Bytes {
    let count = UInt16(arguments.count)
    let uuids = arguments.map { Bytes(repeatElement($0.process, count: 16)) }
    let processes = arguments.indices.map {
      Bytes(joining: [
        Bytes(littleEndian: 0, 0, UInt16($0), 0), uuids[$0].slice(upTo: 12), Bytes(zeros: 12),
        Bytes(littleEndian: UInt32(1), 0, 0x1000, 0), Bytes(littleEndian: UInt16(1), 0x8000, 0, 1),
        Bytes(zeros: 8),
      ])
    }
    let catalog = Bytes(
      joining: [Bytes(littleEndian: count * 16, count * 16, count), Bytes(zeros: 18)] + uuids + processes)
    let set = Bytes(joining: arguments.map { chunk(0x6001, firehose(of: $0.process, $0.text, home: home)) })
    func size(_ count: Int) -> Bytes { Bytes(littleEndian: UInt32(count)).slice(upTo: 3) }
    let packed: [Bytes] =
      home == .executable
      ? ["bv4-", Bytes(littleEndian: UInt32(set.count)), set, "bv4$"]
      : ["ZBM\u{C}", size(set.count + 6), size(set.count), set, size(6), size(0)]
    return Bytes(joining: [
      chunk(0x1000, Bytes(zeros: 208)), chunk(0x600B, catalog),
      chunk(0x600D, Bytes(joining: packed)),
    ])
  }

  static func firehose(of process: UInt8, _ text: String, home: Home = .executable) -> Bytes {
    let place: [Bytes] =
      switch home {
      case .executable: [Bytes(zeros: 4)]
      case .library: [Bytes(zeros: 8), Bytes(repeatElement(0x22, count: 16))]
      case .address: [Bytes(littleEndian: UInt32(0), 0x8010), Bytes([1, 0])]
      }
    let items = Bytes(
      joining: place + [
        Bytes([2, 1, 0x22, 4]), Bytes(littleEndian: 0, UInt16(text.utf8.count + 1)),
        Bytes(utf8: text + "\0"),
      ])
    let entry = Bytes(joining: [
      Bytes([4, 0, home.rawValue, 0]), Bytes(littleEndian: UInt32(0x100)), Bytes(zeros: 14),
      Bytes(littleEndian: UInt16(items.count)), items,
    ]).padded(to: 8)
    return Bytes(joining: [
      Bytes(repeatElement(process, count: 16)), Bytes(littleEndian: UInt16(16 + entry.count)),
      Bytes(zeros: 14), entry,
    ])
  }

  static func strings(format: String, executable: String) -> Bytes {
    let header = Bytes(littleEndian: 0x6677_8899, 2, 1, 1, 0x100, UInt32(format.utf8.count + 1))
    return Bytes(joining: [header, Bytes(utf8: "\(format)\0\(executable)\0")])
  }

  private static func chunk(_ tag: UInt32, _ data: Bytes) -> Bytes {
    Bytes(joining: [Bytes(littleEndian: tag, 0x11, UInt32(data.count), 0), data]).padded(to: 8)
  }
}
