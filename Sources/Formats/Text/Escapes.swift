import ResidueModel

/// Decodes percent escapes, backslash escapes and XML entities. Invalid escapes are left unchanged.
package enum Escapes {
  private typealias Escape = (scalar: UInt32, length: Int)

  package static func percentDecoded(_ text: Bytes, plusIsSpace: Bool) -> Bytes {
    guard text.contains(where: { $0.is("%") || $0.is("+") }) else { return text }
    return Bytes(capacity: text.count) { output in
      var read = 0
      var written = 0
      while read < text.count {
        if text[read].is("%"), let byte = number(in: text, at: read + 1, hexDigits: 2) {
          output[written] = UInt8(byte)
          read += 3
        } else {
          output[written] = plusIsSpace && text[read].is("+") ? 0x20 : text[read]
          read += 1
        }
        written += 1
      }
      return written
    }
  }

  /// Decodes JSON's backslash escapes, and also the `\U00e4` of NSLog and the `\xe4` of JavaScript.
  package static func backslashDecoded(_ text: Bytes) -> Bytes {
    replacing(in: text, marker: 0x5C) { position in
      guard position + 1 < text.count else { return nil }
      switch text[position + 1] {
      case "u", "U": return unicodeEscape(in: text, at: position)
      case "x": return number(in: text, at: position + 2, hexDigits: 2).map { ($0, 4) }
      case "n": return (10, 2)
      case "r": return (13, 2)
      case "t": return (9, 2)
      case "b": return (8, 2)
      case "f": return (12, 2)
      case "\"", "'", "/", "\\": return (UInt32(text[position + 1]), 2)
      default: return nil
      }
    }
  }

  /// Decodes XML's entities, numeric character references, and HTML's named entities for Latin-1.
  package static func entitiesDecoded(_ text: Bytes) -> Bytes {
    replacing(in: text, marker: 0x26) { position in
      guard let length = text.slice(from: position + 1).slice(upTo: 12).find(byte: UInt8(ascii: ";")),
        length > 1
      else { return nil }
      let name = text.slice(position + 1..<position + 1 + length)
      guard name[0].is("#") else { return entities[name].map { ($0, length + 2) } }
      let isHex = name[1].lowered.is("x")
      return UInt32(name.slice(from: isHex ? 2 : 1).string, radix: isHex ? 16 : 10).map { ($0, length + 2) }
    }
  }

  /// Replaces each escape that starts with `marker`. Decoding never lengthens an escape, so the output always
  /// fits in a buffer of the input's size.
  private static func replacing(in text: Bytes, marker: UInt8, escape: (Int) -> Escape?) -> Bytes {
    guard text.find(byte: marker) != nil else { return text }
    return Bytes(capacity: text.count) { output in
      var read = 0
      var written = 0
      while read < text.count {
        if text[read] == marker, let found = escape(read) {
          // Text compressed by the lz-string library can contain lone surrogates such as `\ud800`.
          // Long text with no space near its start may be such text, so the surrogate is kept as
          // three bytes instead of U+FFFD.
          if found.scalar >> 11 == 0x1B, marker == 0x5C, text.count > 64, !text.slice(upTo: 64).holds(" ") {
            for byte in [0xED, 0x80 | ((found.scalar >> 6) & 0x3F), 0x80 | (found.scalar & 0x3F)] {
              output[written] = UInt8(byte)
              written += 1
            }
          } else {
            TextEncoding.append(found.scalar, to: output, at: &written)
          }
          read += found.length
        } else {
          output[written] = text[read]
          read += 1
          written += 1
        }
      }
      return written
    }
  }

  private static func unicodeEscape(in text: Bytes, at position: Int) -> Escape? {
    guard let high = number(in: text, at: position + 2, hexDigits: 4) else { return nil }
    guard high & 0xFC00 == 0xD800, text.has("\\", at: position + 6),
      let low = number(in: text, at: position + 8, hexDigits: 4), low & 0xFC00 == 0xDC00
    else { return (high, 6) }
    return (0x10000 + (high & 0x3FF) << 10 + low & 0x3FF, 12)
  }

  private static func number(in text: Bytes, at start: Int, hexDigits count: Int) -> UInt32? {
    guard start + count <= text.count else { return nil }
    var number: UInt32 = 0
    for index in start..<start + count {
      guard let digit = text[index].hexValue else { return nil }
      number = number << 4 | UInt32(digit)
    }
    return number
  }

  private static let entities: [Bytes: UInt32] = {
    let latin1 = """
      nbsp iexcl cent pound curren yen brvbar sect uml copy ordf laquo not shy reg macr deg plusmn sup2 sup3
      acute micro para middot cedil sup1 ordm raquo frac14 frac12 frac34 iquest Agrave Aacute Acirc Atilde
      Auml Aring AElig Ccedil Egrave Eacute Ecirc Euml Igrave Iacute Icirc Iuml ETH Ntilde Ograve Oacute
      Ocirc Otilde Ouml times Oslash Ugrave Uacute Ucirc Uuml Yacute THORN szlig agrave aacute acirc atilde
      auml aring aelig ccedil egrave eacute ecirc euml igrave iacute icirc iuml eth ntilde ograve oacute
      ocirc otilde ouml divide oslash ugrave uacute ucirc uuml yacute thorn yuml
      """
    var table: [Bytes: UInt32] = [
      "amp": 38, "lt": 60, "gt": 62, "quot": 34, "apos": 39, "sol": 47, "plus": 43, "commat": 64, "excl": 33,
      "num": 35, "equals": 61, "euro": 0x20AC, "rsquo": 0x2019, "lsquo": 0x2018, "ndash": 0x2013,
    ]
    for (offset, name) in latin1.utf8.split(whereSeparator: \.isSpace).enumerated() {
      table[Bytes(name)] = 160 + UInt32(offset)
    }
    return table
  }()
}
