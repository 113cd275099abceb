import ResidueModel

/// The byte-oriented coding that LZFSE uses for short input.
///
/// In the bit patterns below, L is the count of literals, M the match length and D its distance.
enum LZVN {
  static func expand(_ payload: Bytes, into window: MatchWindow) throws(FormatError) {
    var reader = ByteReader(payload)
    func operand() throws(FormatError) -> Int { Int(try reader.byte(for: "LZVN instruction")) }

    var distance = 0
    while true {
      let opcode = try operand()
      var literals = opcode >> 6
      var length = (opcode >> 3 & 7) + 3
      switch opcode {
      case 0x06: return
      case 0x0E, 0x16: continue
      case 0x1E, 0x26, 0x2E, 0x36, 0x3E, 0x70...0x7F, 0xD0...0xDF:
        throw .invalid("LZVN instruction", offset: reader.offset)
      case 0xA0...0xBF:  // 101LLMMM DDDDDDMM DDDDDDDD
        let word = try operand() | operand() << 8
        literals = opcode >> 3 & 3
        length = ((opcode & 7) << 2 | word & 3) + 3
        distance = word >> 2
      case 0xE0...0xEF:  // Literals only
        literals = try opcode == 0xE0 ? operand() + 16 : opcode & 15
        length = 0
      case 0xF0...0xFF:  // A match only, at the previous distance
        literals = 0
        length = try opcode == 0xF0 ? operand() + 16 : opcode & 15
      case _ where opcode & 7 == 6: break  // LLMMM110, at the previous distance
      case _ where opcode & 7 == 7: distance = try operand() | operand() << 8  // LLMMM111 and 16 bits of D
      default: distance = try (opcode & 7) << 8 | operand()  // LLMMMDDD DDDDDDDD
      }
      // If the input ends inside the literals, keep those that exist. Reading the next opcode then throws.
      try window.append(reader.take(min(literals, reader.remaining), for: "LZVN literals"))
      try window.copy(length, from: distance)
    }
  }
}
