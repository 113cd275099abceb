import ResidueModel

/// Splits a key, column or header name into lower-case words.
enum NameWords {
  static func split(_ name: Bytes) -> [String] {
    var words: [String] = []
    words.reserveCapacity(4)
    var start = 0
    for index in 0...name.count {
      let byte = index < name.count ? name[index] : 0
      let isLetter = byte.isLetter || byte >= 0x80
      guard !isLetter || (index > start && startsWord(at: index, in: name)) else { continue }
      if index > start { words.append(lowercased(name.slice(start..<index))) }
      start = isLetter ? index : index + 1
    }
    return words
  }

  static func joined(_ words: some Collection<String>) -> Bytes {
    Bytes(capacity: words.reduce(0) { $0 + $1.utf8.count }) { output in
      words.reduce(0) { end, word in
        Bytes.borrowing(word) { $0.withBuffer(output[end...].initialize(fromContentsOf:)) }
      }
    }
  }

  private static func lowercased(_ word: Bytes) -> String {
    guard word.allSatisfy({ $0 < 0x80 }) else { return word.string.lowercased() }
    return String(unsafeUninitializedCapacity: word.count) {
      $0.initialize(fromContentsOf: word.lazy.map(\.lowered))
    }
  }

  /// The `T` of `accessToken` and of `APIToken`.
  private static func startsWord(at index: Int, in name: Bytes) -> Bool {
    name[index].isUpper && (!name[index - 1].isUpper || (index + 1 < name.count && name[index + 1].isLower))
  }

  /// Words after a term that leave it the name's subject: `passwordValue`, `kTokenDefaultsKey`.
  static let neutral: Set<String> = set(
    """
    key keys value val string str text data field input plain plaintext clear raw new old current confirm
    confirmation again repeat saved stored cached pref prefs preference preferences default defaults user v b base
    hex encoded header code number no num nr nbr tok tkn prod production dev staging storage
    """)

  /// Words after a term that make the name about the secret rather than the secret itself.
  static let about: Set<String> = set(
    """
    hint placeholder label title subtitle description desc message msg prompt error err warning help button btn
    icon image img png jpg jpeg svg pdf html js css json plist strings url urls uri link endpoint path host page screen
    view type types kind format mode method methods scheme algorithm alg name names id ids identifier uuid tag alias
    length len size min max count attempts retries tries limit policy rule rules regex pattern requirements strength
    required enabled disabled shown visible set changed change reset updated created date time timestamp at ts
    expiry expires expiration expired ttl timeout interval duration lifetime age status state version index idx
    salt iv nonce hash digest fingerprint checksum encrypted scope scopes issuer provider domain domains service
    symbol address balance price amount color manager settings config flag flags style prefix suffix last mask masked
    characters chars allowed verifier formatted generation requirement keyboard keyboards
    """)

  /// Those of ``about`` that may as well say whose secret it is, as in `access_token_service`.
  static let holders: Set<String> = set(
    "service domain domains host provider scope scopes last config settings state")

  /// What follows one of these says what a secret is for, and never that the name is about something else.
  static let prepositions: Set<String> = set("for by of per")

  /// The e-mail address, URL or host with which a name ends, as `password_jane@example.at` does. It may be empty.
  static func address(ending name: Bytes) -> Bytes {
    let scheme = name.find("://")
    let end = scheme ?? name.lastIndex(of: "@") ?? name.count
    let start = name[..<end].lastIndex {
      "_:|/ ".utf8.contains($0) || end < name.count && "-.".utf8.contains($0)
    }
    let address = name.slice(from: start.map { $0 + 1 } ?? 0)
    let ending = address.lastIndex(of: ".").map { address.slice(from: $0 + 1).string } ?? ""
    // `password@2x.png` and `reset_token.js` are files.
    let isHost =
      ending.count == 2 && !["js", "ts"].contains(ending) || ["com", "net", "org"].contains(ending)
    let isEmail =
      scheme == nil
      && PersonalText.ranges(in: address).contains { $0.contains(end - (name.count - address.count)) }
    return scheme != nil || isEmail || isHost ? address : Bytes()
  }

  /// Last words of a name that account for a long number under it.
  static let numbering: Set<String> = set(
    """
    id ids identifier uid guid pk time timestamp ts at date micros nanos ms us ns order invoice reference ref
    tracking transaction sequence seq serial hash seed nonce imei iccid barcode ean sku isbn size offset version
    cursor token key build part
    """)

  /// Words before a term that make the name a command or a part of the interface.
  static let actions: Set<String> = set(
    "change save reset confirm remember update create set choose recover verify icon ic btn button label lbl title"
  )

  private static let owners: Set<String> = set(
    "user app my login lock card account saved master admin db wallet security secret access transaction unlock"
  )

  /// Short terms that part from their owner, and endings that part from their term, each with its own length.
  private static let runTogether: Endings<(length: Int, needsOwner: Bool)> = {
    var endings = Endings<(length: Int, needsOwner: Bool)>()
    for term in list("pin pwd pass cvv cvc") { endings.add(term, (term.count, true)) }
    for term in list("password token secret") {
      for ending in list("text string value data") {
        endings.add(Bytes(joining: [term, ending]), (ending.count, false))
      }
    }
    return endings
  }()

  /// Core Data's capitals hide where words part, as in `ZUSERPIN` and `ZPASSWORDTEXT`.
  static func parts(ofRunTogether word: String) -> [String] {
    var parts = [word]
    Bytes.borrowing(word) { word in
      runTogether.forEach(of: word) { _, ending in
        let lead = word.slice(upTo: word.count - ending.length).string
        if !ending.needsOwner || owners.contains(lead) {
          parts = [lead, word.slice(from: word.count - ending.length).string]
        }
      }
    }
    return parts
  }

  static func list(_ words: String) -> [Bytes] {
    let text = Bytes(utf8: words)
    return text.split(whereSeparator: \.isSpace).map { text.slice($0.indices) }
  }

  static func set(_ words: String) -> Set<String> { Set(list(words).map(\.string)) }
}
