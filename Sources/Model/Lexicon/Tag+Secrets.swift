/// What the words around a secret's term say. The terms themselves belong to the rules.
extension Tag {
  /// Words after a term that leave it the name's subject: `passwordValue`, `kTokenDefaultsKey`.
  package static let neutral: Tag = """
    key keys value val string str text data field input plain plaintext clear raw new old current confirm confirmation
    again repeat saved stored cached pref prefs preference preferences default defaults user v b base hex encoded
    header code number no num nr nbr tok tkn prod production dev staging storage
    """
  /// Words after a term that make the name about the secret rather than the secret itself.
  package static let about: Tag = """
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
  /// Those of ``about`` that may as well say whose secret it is, as in `access_token_service`.
  package static let holder: Tag = """
    service domain domains host provider scope scopes last config settings state
    """
  /// What follows one of these says what a secret is for, and never that the name is about something else.
  package static let preposition: Tag = "for by of per"
  /// Words before a term that make the name a command or a part of the interface.
  package static let action: Tag = """
    change save reset confirm remember update create set choose recover verify icon ic btn button label lbl title
    """
  /// Words that Core Data runs together with a short term, as in `ZUSERPIN`.
  package static let owner: Tag = """
    user app my login lock card account saved master admin db wallet security secret access transaction unlock
    """
  /// After one of these, random text in a file's name is a secret rather than a hash.
  package static let credential: Tag = "~token ~session ~secret ~password auth"
  package static let password: Tag = "~passw"
}

/// What names say about keys, hashes and ciphertexts.
extension Tag {
  package static let keyMaterial: Tag = "~key ~pass ~pwd ~secret ~cipher ~crypt"
  /// What a passphrase that a programmer made up often says of itself.
  package static let secretText: Tag = "~secret ~passw"
  /// Words that make a `key` public, or a way to look something up.
  package static let otherKey: Tag = """
    public pub verify verification verifying encrypted wrapped cache primary foreign row sort index lookup hash record
    change partition unique item object map dedupe id sync asset file image content thumbnail search checksum digest
    version fingerprint entity parent child composite compound surrogate natural node range routing shard idempotency
    """
  package static let database: Tag = "~db ~sql ~database ~cipher ~crypt ~store ~vault"
  package static let ciphertext: Tag = "cipher ciphertext ct enc encrypted sealed"
  /// Random bytes under such a name are more likely a ciphertext than a digest.
  package static let worthEncrypting: Tag = "~crypt ~cipher ~secret ~secure ~seal ~passw ~token ~auth ~vault"
  /// A cipher's initialisation vector. At the end of a name, `iv` may be run together with another word.
  package static let vector: Tag = "iv nonce initializationvector initvector"
  package static let vectorEnding: Tag = "~iv ~vector"
  package static let salt: Tag = "~salt"
  package static let rounds: Tag = "~iter ~round"
  /// What PBKDF2 may have made. A cipher keeps its IV and its tag beside a salt too.
  package static let derived: Tag = "~hash ~digest ~pin ~pass ~pw ~deriv ~verif ~secret ~key ~value ~code"
  package static let wrapped: Tag = "~wrap"
}
