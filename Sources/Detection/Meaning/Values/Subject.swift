import ResidueModel

/// One way in which a column may hold personal data: the names that suggest it, and the values that fit.
enum Subject: UInt8, CaseIterable {
  case body, title, point, personName, anyName, birthDate, street, condition,
    measurement, reading
  case duration, callDetail, amount, balance, query, userID, deviceID, contact
  // These need no name.
  case prose, url, bareContact

  /// The senses of which a column's name must have one. None for the subjects that need no name.
  var senses: Senses {
    switch self {
    case .body: Senses(.body, .subjectLine)
    case .title: Senses(.title, .subjectLine)
    case .point: Senses(.latitude, .position)
    case .personName: Senses(.personName, .fullName)
    case .anyName: Senses(.anyName)
    case .birthDate: Senses(.birthDate)
    case .street: Senses(.street)
    case .condition: Senses(.condition)
    case .measurement: Senses(.measurement)
    case .reading: Senses(.reading)
    case .duration: Senses(.duration)
    case .callDetail: Senses(.callDetail)
    case .amount: Senses(.amount)
    case .balance: Senses(.balance)
    case .query: Senses(.query)
    case .userID: Senses(.userID)
    case .deviceID: Senses(.deviceID)
    case .contact: Senses(.phone, .email)
    case .prose, .url, .bareContact: []
    }
  }

  /// Whether an app might make a file's or a key's name of such a value, which then has to be masked.
  var mayBeMadeIntoName: Bool {
    switch self {
    case .personName, .anyName, .street, .birthDate, .contact, .bareContact, .point, .userID,
      .deviceID, .title, .query:
      true
    default: false
    }
  }

  /// The cell's value as a finding would hold it, if it fits.
  func read(_ cell: Cell, in row: Row) -> Bytes? {
    let value = cell.value
    switch self {
    // The subject stands in for a mail whose body has not been fetched.
    case .body:
      return cell.senses.has(.subjectLine) && row.first(.body, where: { $0.writtenText != nil }) != nil
        ? nil : value.writtenText
    case .prose: return value.looksLikeSentence ? value.bytes : nil
    case .title, .query: return value.looksLikeLabel ? value.bytes : nil
    case .point: return row.point(at: cell)?.text
    case .personName, .anyName: return value.only.looksLikePersonName ? value.only.bytes : nil
    case .birthDate: return value.looksLikeBirthDate ? value.longestText() : nil
    case .street:
      // A log's `line` is text with numbers in it too.
      let hasPostcode = row.first(.postcode) { $0.scalarText?.contains(where: \.isDigit) == true } != nil
      let fits =
        hasPostcode
        ? value.looksLikeProse : value.looksLikeStreet && !cell.key.string.lowercased().hasPrefix("line")
      return fits ? value.bytes : nil
    case .condition:
      return value.longestText().flatMap {
        Value.text($0).looksLikeLabel && $0.find("NotSet") == nil ? $0 : nil
      }
    case .measurement: return value.looksLikeMeasurement ? row.stamped(value.longestText()) : nil
    case .reading, .amount, .balance:
      return value.quantity.flatMap { $0 == 0 ? nil : row.stamped(Bytes(utf8: String($0))) }
    // A missed call has no length, but a message is no call for having such a column.
    case .duration: return value.number.flatMap { $0 > 0 || row.isAmongCalls ? row.time : nil }
    case .callDetail: return value.number != 0 && value.bool != false || row.isAmongCalls ? row.time : nil
    case .userID: return value.looksLikeID && value.bytes?.holds("@") != true ? value.scalarText : nil
    case .deviceID:
      return value.scalarText.flatMap {
        value.looksLikeID && $0.count >= 12 && $0.contains(where: \.isDigit) ? $0 : nil
      }
    case .contact: return value.looksLikeContact ? value.longestText() : nil
    case .bareContact:
      return value.bytes.flatMap { $0.hasPrefix("+") && $0.count <= 20 && value.looksLikeContact ? $0 : nil }
    case .url: return value.looksLikeWebPage ? value.bytes : nil
    }
  }
}
