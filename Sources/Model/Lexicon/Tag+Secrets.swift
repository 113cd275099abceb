/// Tags for the other words in a name that a rule matches. In `passwordHint`, `password` is the *term* that
/// the rule's `NameTest` looks for, and `hint` is a word of ``aboutSecret``.
extension Tag {
  /// Words that can follow a term without changing its meaning: `passwordValue` still names a password.
  package static let neutral: Tag = """
    key keys value val string str text data field input plain plaintext clear raw new old current confirm confirmation
    again repeat saved stored cached pref prefs preference preferences default defaults user v b base hex encoded
    header code number no num nr nbr tok tkn prod production dev staging storage
    """
  /// Words that, after a term, show that the value describes a secret and is not the secret itself, as in
  /// `passwordHint`.
  package static let aboutSecret: Tag = """
    hint placeholder label title subtitle description desc message msg prompt error err warning help button btn icon
    image img png jpg jpeg svg pdf html js css json plist strings url urls uri link endpoint path host page screen
    view type types kind format mode method methods scheme algorithm alg name names id ids identifier uuid tag alias
    length len size min max count attempts retries tries limit policy rule rules regex pattern requirements strength
    required enabled disabled shown visible set changed change reset updated created date time timestamp at ts expiry
    expires expiration expired ttl timeout interval duration lifetime age status state version index idx salt iv nonce
    hash digest fingerprint checksum encrypted scope scopes issuer provider domain domains service symbol address
    balance price amount color manager settings config flag flags style prefix suffix last mask masked characters
    chars allowed verifier formatted generation requirement keyboard keyboards
    """
  /// The words of ``aboutSecret`` that can also say what a token is for. `access_token_service` may hold a
  /// service's name or that service's token, so only its value can decide.
  package static let holder: Tag = """
    service domain domains host provider scope scopes last config settings state
    """
  /// Prepositions in a name. The words after them say what a secret is for, so `passwordForDomain` still
  /// names a password.
  package static let preposition: Tag = "for by of per"
  /// Words that, before a term, suggest a command or a UI element, as in `resetPassword`.
  package static let action: Tag = """
    change save reset confirm remember update create set choose recover verify icon ic btn button label lbl title
    """
  /// Words that may precede a short term in a name without word breaks, such as `USER` in Core Data's
  /// `ZUSERPIN`.
  package static let owner: Tag = """
    user app my login lock card account saved master admin db wallet security secret access transaction unlock
    """
  /// Words that show that the random text after them in a file name is a secret rather than a hash, as in
  /// `token_<random>`.
  package static let credential: Tag = "~token ~session ~secret ~password auth"
  package static let password: Tag = "~passw"
}

/// Tags for the names of encryption keys, hashes and ciphertexts.
extension Tag {
  package static let keyMaterial: Tag = "~key ~pass ~pwd ~secret ~cipher ~crypt"
  /// Words that often appear in a hard-coded passphrase itself, as in `my-secret-key`.
  package static let secretText: Tag = "~secret ~passw"
  /// Words that show that a `key` is not a secret, as in `publicKey` and `cacheKey`.
  package static let otherKey: Tag = """
    public pub verify verification verifying encrypted wrapped cache primary foreign row sort index lookup hash record
    change partition unique item object map dedupe id sync asset file image content thumbnail search checksum digest
    version fingerprint entity parent child composite compound surrogate natural node range routing shard idempotency
    """
  package static let database: Tag = "~db ~sql ~database ~cipher ~crypt ~store ~vault"
  package static let ciphertext: Tag = "cipher ciphertext ct enc encrypted sealed"
  /// Words that suggest ciphertext: random bytes under `secureData` are more likely to be encrypted than to
  /// be a digest.
  package static let worthEncrypting: Tag = "~crypt ~cipher ~secret ~secure ~seal ~passw ~token ~auth ~vault"
  /// Words for a cipher's initialisation vector (IV).
  package static let vector: Tag = "iv nonce initializationvector initvector"
  /// Endings of an IV's name, which match even without a word break, as in `aesiv`.
  package static let vectorEnding: Tag = "~iv ~vector"
  package static let salt: Tag = "~salt"
  package static let rounds: Tag = "~iter ~round"
  /// Words in the name of a value that may be the output of PBKDF2, such as `pinHash`. PBKDF2 is slow, so it
  /// is tried only under such names. A salt beside the value is not enough, since ciphertexts have salts too.
  package static let derived: Tag = "~hash ~digest ~pin ~pass ~pw ~deriv ~verif ~secret ~key ~value ~code"
  package static let wrapped: Tag = "~wrap"
}
