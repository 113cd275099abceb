import ResidueModel

/// The output buffer of an LZ decoder. It grows only as bytes are written, so a false size in a header cannot
/// cause a large allocation.
final class MatchWindow {
  let limit: Int
  private var capacity: Int = 4096
  private var memory: UnsafeMutablePointer<UInt8> = .allocate(capacity: 4096)
  private(set) var count: Int = 0

  init(limit: Int) { self.limit = max(limit, 0) }

  deinit { memory.deallocate() }

  var bytes: Bytes { Bytes(UnsafeBufferPointer(start: memory, count: count)) }

  /// Calls `expandBlock` until it returns false or throws, and returns the output so far.
  func expand(_ input: Bytes, by expandBlock: (inout ByteReader, MatchWindow) throws(FormatError) -> Bool)
    -> Expansion
  {
    var reader = ByteReader(input)
    var ending = Expansion.Ending.complete
    do {
      while try expandBlock(&reader, self) {}
    } catch {
      ending = error.isLimit ? .pastLimit : .damaged
    }
    return Expansion(bytes: bytes, consumed: reader.offset, ending: ending)
  }

  func append(_ literals: Bytes) throws(FormatError) {
    let room = makeRoom(for: literals.count)
    literals.withBuffer { (memory + count).update(from: $0.baseAddress!, count: room) }
    try advance(by: room, of: literals.count)
  }

  /// Appends `length` bytes copied from `distance` bytes back. The source and destination may overlap.
  func copy(_ length: Int, from distance: Int) throws(FormatError) {
    if length == 0 { return }
    guard distance > 0, distance <= count else { throw .invalid("match distance", offset: count) }
    let room = makeRoom(for: length)
    var copied = 0
    // Each pass doubles the repeated range, so a long run needs only a few copies.
    while copied < room {
      let step = min(distance + copied, room - copied)
      (memory + count + copied).update(from: memory + count - distance, count: step)
      copied += step
    }
    try advance(by: room, of: length)
  }

  /// Grows the buffer for `wanted` more bytes, and returns how many of them fit under the limit.
  private func makeRoom(for wanted: Int) -> Int {
    let room = min(wanted, limit - count)
    if count + room > capacity {
      capacity = min(max(capacity * 2, count + room), limit)
      let larger = UnsafeMutablePointer<UInt8>.allocate(capacity: capacity)
      larger.update(from: memory, count: count)
      memory.deallocate()
      memory = larger
    }
    return room
  }

  private func advance(by written: Int, of wanted: Int) throws(FormatError) {
    count += written
    if written < wanted { throw .limit("expanded bytes") }
  }
}
