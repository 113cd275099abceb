import ResidueModel

extension Rule {
  // The example phrase and key both encode the bytes of "FAKEFAKE…".
  private static let phrase: String = "edge apart spend milk believe pencil boil city earn craft fan mercy"
  private static let key: String = "5JME9oa6kZcz7fZMbSnMMY4ag" + "mtNeKfLSQR85quajw4G52Nu8DD"

  static let wallets: [Rule] = [
    Rule(
      .walletPhrase, "Wallet seed phrase", .high, is: .walletKey, .wallet, .checksum,
      matches: ["restored from \(phrase)", "\(phrase.split(separator: " "))"],
      ignores: [String(repeating: "abandon ", count: 12)]
    ),
    Rule(
      .walletKey, "Wallet private key", .high, is: .walletKey, .wallet, .checksum,
      matches: ["signing with \(key)"], ignores: ["signing with \(key.dropLast())1"]
    ),
  ]
}
