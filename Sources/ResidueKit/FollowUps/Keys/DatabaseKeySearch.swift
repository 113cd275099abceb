import ResidueFormats

/// Looks for the keys of one app's SQLCipher databases in its Keychain items and its files.
///
/// A raw key is quick to try. A passphrase takes a fifth of a second for each database, so only the likeliest are.
final class DatabaseKeySearch {
  private struct Store {
    let file: FileID
    let cipher: SQLCipher
    /// False for a file that has only the size and the look of one.
    let isNamedAsDatabase: Bool
    /// The key, and the value that the app makes it from.
    var opened: (key: Bytes, secret: Bytes)?
    /// Where that value lies on disk.
    var exposure: [Step]?
    var passphrasesTried: Int = 0
  }

  private struct Passphrase {
    let value: Bytes
    let likelihood: PassphraseLikelihood
    let file: FileID
    let place: [Step]
  }

  /// `docs/artifacts/databases.md` states these.
  private static let mostStores: Int = 32
  private static let mostBytesRead: Int = 32 << 20
  private static let mostRawTrials: Int = 1_000_000
  private static let mostPassphrases: (forStore: Int, forLookalike: Int, forApp: Int) = (24, 6, 96)

  private let scanner: FileScanner
  private var stores: [Store]
  private var passphrases: [Bytes: Passphrase] = [:]
  private var (rawTrials, derivations): (Int, Int) = (0, 0)
  private var wasCutShort: Bool = false

  private var plan: WorkPlan { scanner.plan }

  init(for files: [FileID], with scanner: FileScanner) {
    self.scanner = scanner
    let all = files.compactMap { file -> Store? in
      var result = FileResult(file: file)
      guard let source = scanner.open(file, for: &result), let cipher = SQLCipher(source) else { return nil }
      let kind = scanner.carver(for: &result, source)?.descriptor.kind
      guard kind == nil || kind == .sqlite else { return nil }
      return Store(
        file: file, cipher: cipher,
        isNamedAsDatabase: kind != nil || !scanner.plan.attachments(of: file).isEmpty)
    }
    stores = Array(
      (all.filter(\.isNamedAsDatabase) + all.filter { !$0.isNamedAsDatabase }).prefix(Self.mostStores))
  }

  /// The plain content of `file`, if it is a SQLCipher database whose key the app left on disk.
  static func decrypt(_ file: FileID, with scanner: FileScanner) -> DecryptedDatabase? {
    let search = DatabaseKeySearch(for: [file], with: scanner)
    search.run()
    guard let store = search.stores.first, store.exposure != nil, let key = store.opened?.key else {
      return nil
    }
    // The scan has made a gap of a database that does not decrypt.
    return try? store.cipher.decrypted(key: key)
  }

  /// For each file that is known to be a database, its content or what to add about the search.
  func results() -> [FileResult] {
    run()
    return stores.filter { $0.isNamedAsDatabase || $0.opened != nil }.compactMap(result)
  }

  private func run() {
    guard let first = stores.first else { return }
    let secrets = plan.keychain.keys(for: plan.family(of: first.file))
    for secret in secrets { tryRawKeys(in: secret) { _ in nil } }
    tryPassphrases(secrets.flatMap(PassphraseLikelihood.spellings)) { _, _ in nil }
    let holders = KeyHolders(for: stores.map(\.file), with: scanner)
    var bytesRead = 0
    for (file, size) in holders.files where stores.contains(where: { $0.exposure == nil }) {
      bytesRead += size
      wasCutShort = wasCutShort || bytesRead > Self.mostBytesRead
      if bytesRead <= Self.mostBytesRead { read(file, among: holders) }
    }
    let likeliest = passphrases.values.sorted {
      ($0.likelihood, $0.file, $0.value.hex) < ($1.likelihood, $1.file, $1.value.hex)
    }
    derivations = 0
    tryPassphrases(likeliest.map(\.value)) { position, store in
      [holders.place(ofKeyIn: likeliest[position].file, to: store)] + likeliest[position].place
    }
  }

  private func read(_ file: FileID, among holders: KeyHolders) {
    let (name, isPreferences) = (plan.name(of: file), plan.isPreferences(file))
    let named = holders.read(file) { [self] value, place in
      func exposure(of store: FileID) -> [Step] { [holders.place(ofKeyIn: file, to: store)] + place() }
      tryRawKeys(in: value, exposure: exposure)
      // A key in the Keychain is exposed all the same by a copy.
      for index in stores.indices where stores[index].exposure == nil && stores[index].opened?.secret == value
      {
        stores[index].exposure = exposure(of: stores[index].file)
      }
      guard PassphraseLikelihood.lengths.contains(value.count), case let steps = place(),
        let likelihood = PassphraseLikelihood(
          of: value, named: steps.last?.text ?? name, isSetting: isPreferences || steps.isEmpty)
      else { return }
      keep(Passphrase(value: value.detached, likelihood: likelihood, file: file, place: steps))
    }
    for match in named {
      keep(
        Passphrase(
          value: match.value, likelihood: .namedAsSecret, file: file, place: match.keyPath))
    }
  }

  private func keep(_ passphrase: Passphrase) {
    guard passphrases[passphrase.value].map({ passphrase.likelihood < $0.likelihood }) ?? true else { return }
    passphrases[passphrase.value] = passphrase
  }

  /// A raw key is 32 bytes, alone or before its salt, as they are or in hex.
  private func tryRawKeys(in value: Bytes, exposure: (_ store: FileID) -> [Step]?) {
    let size = SQLCipher.keySize
    guard value.count >= size else { return }
    let runs = value.split { !$0.isHexDigit }.filter { $0.count == size * 2 || $0.count == size * 3 }
    for key in [value] + runs.compactMap({ Hex.decode(value.slice($0.indices)) })
    where key.count == size || key.count == size + 16 {
      for index in stores.indices where stores[index].exposure == nil {
        rawTrials += 1
        wasCutShort = wasCutShort || rawTrials > Self.mostRawTrials
        guard rawTrials <= Self.mostRawTrials, stores[index].cipher.accepts(key: key.slice(upTo: size)) else {
          continue
        }
        stores[index].opened = (key.slice(upTo: size).detached, key.detached)
        stores[index].exposure = exposure(stores[index].file)
      }
    }
  }

  private func tryPassphrases(_ values: [Bytes], exposure: (_ position: Int, _ store: FileID) -> [Step]?) {
    // An app mostly has one passphrase for all its databases.
    var known: [Int] = []
    for index in stores.indices where stores[index].opened == nil && stores[index].cipher.hasSalt {
      let (cipher, limits) = (stores[index].cipher, Self.mostPassphrases)
      let count = stores[index].isNamedAsDatabase ? limits.forStore : limits.forLookalike
      let allowance = stores[index].isNamedAsDatabase ? limits.forApp : limits.forStore
      wasCutShort = wasCutShort || values.count > count || derivations >= allowance
      for position in known + values.indices.prefix(min(count, max(allowance - derivations, 0))) {
        derivations += 1
        stores[index].passphrasesTried += 1
        let keys = [SQLCipher.Derivation.version3, .version4].lazy.map {
          cipher.key(fromPassphrase: values[position], $0)
        }
        guard let key = keys.first(where: cipher.accepts) else { continue }
        stores[index].opened = (key, values[position])
        stores[index].exposure = exposure(position, stores[index].file)
        if !known.contains(position) { known.append(position) }
        break
      }
    }
  }

  private func result(for store: Store) -> FileResult? {
    guard let (key, secret) = store.opened else {
      let detail =
        "encrypted; no raw key and none of \(store.passphrasesTried) passphrases opened it, which does not prove "
        + "that the key is safe" + (wasCutShort ? "; the search reached its limit" : "")
      return FileResult(file: store.file, detail: detail)
    }
    guard let exposure = store.exposure, let rule = plan.detector.index(of: .exposedDatabaseKey) else {
      return .keyInKeychain(for: store.file, carver: StoreKind.sqlite.id)
    }
    var (plain, damage): (DecryptedDatabase?, FormatError?) = (nil, nil)
    do { plain = try store.cipher.decrypted(key: key) } catch { damage = error }
    guard var result = scanner.result(of: store.file, decrypted: plain) else { return nil }
    result.carver = result.carver ?? StoreKind.sqlite.id
    result.detail = "encrypted; opened with a key that the scan found"
    result.add(cipherDamage: damage ?? plain?.damage)
    let match = Match(rule: rule, value: Bytes(utf8: secret.textOrHex), label: exposure) { $0.storedForm = secret }
    result.add(key: match, with: scanner)
    return result
  }
}
