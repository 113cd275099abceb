/// Tags for the names of numbers, dates and lists.
extension Tag {
  /// Words that, at the end of a name such as `orderId`, show that a long number is not a card or identity
  /// number.
  package static let numbering: Tag = """
    id ids identifier uid guid pk time timestamp ts at date micros nanos ms us ns order invoice reference ref tracking
    transaction sequence seq serial hash seed nonce imei iccid barcode ean sku isbn size offset version cursor token
    key build part
    """
  package static let card: Tag = "~card national"
  /// Words that can end the name of a card number.
  package static let cardNumber: Tag = "number num no nr nbr card pan cc"
  package static let cardNumberInOneWord: Tag = "~cardnumber ~cardnum ~cardno ~ccnumber ~ccnum"
  /// The only words that a card number's name may have besides those of ``cardNumber``, as in
  /// `creditCardNumber`. Any other word suggests a different kind of card, as in `loyaltyCardNumber`.
  package static let cardQualifier: Tag = """
    credit debit payment bank primary account user saved my full k str txt text field
    """
  package static let securityCode: Tag = "~cvv ~cvc ~cvn ~csc ~securitycode"
  package static let validThru: Tag = "~validthru"
  package static let birth: Tag = "~birth ~dob ~born ~bday"
  package static let month: Tag = "~month"
  package static let day: Tag = "~day"
  /// Words in the names of a record's own timestamps, such as `createdAt` and `expiresAt`.
  package static let bookkeeping: Tag = "~creat ~updat ~modif ~expir ~timestamp"
  /// Words in the name of a table of analytics events. Core Data prefixes table names with `Z`.
  package static let events: Tag = """
    ~event ~analytics ~track ~telemetry ~metric ~queue ~outbox log logs zlog zlogs
    """
  package static let wifi: Tag = "~wifi ~wlan ~known ~saved ~trusted"
  package static let networks: Tag = "~networks"
  package static let ssids: Tag = "~ssids ~byssid"
}

/// Tags for deciding whether a boolean preference turns a security control on or off.
extension Tag {
  package static let securityControl: Tag = """
    passcode pincode pinlock applock screenlock autolock passwordlock patternlock applocked biometric biometrics
    biometry bioauth faceid touchid opticid fingerprintauth fingerprintlogin fingerprintlock fingerprintunlock
    fingerprintenabled usefingerprint localauth localauthentication jailbreak jailbroken rooted rootdetection
    rootcheck sslpinning tlspinning certpinning certificatepinning
    """
  /// Words that name a security control, as in `pinEnabled`, unless the preference's key also has a word from
  /// ``pinnable``, as `pinChat` does.
  package static let pin: Tag = "pin pinning"
  /// Things that can be pinned to a screen or a map.
  package static let pinnable: Tag = """
    map maps location drop marker chat chats conversation message messages post posts comment note notes item items
    tab tabs top sidebar toolbar widget window board favorite favorites video pinterest
    """
  /// Words that show that a preference is not a security switch. It may record what the user has seen
  /// (`faceIDPrompted`), what the device supports (`biometricsAvailable`) or a count (`pinAttempts`).
  package static let notASwitch: Tag = """
    shown showed didshow seen viewed displayed presented didpresent prompted didprompt asked didask offered offer
    dismissed dismiss declined onboarding tutorial intro banner hint tip tooltip promo upsell nudge reminder badge
    icon animation sound haptic haptics migrated migration available supported supports capable count counter attempts
    retries tries failures length timeout interval delay minutes seconds type version index
    """
  /// Words for the lock screen. A preference whose key has `show` is a security switch only if it also has
  /// one of these words, as `showPasscodeOnLaunch` does.
  package static let lockScreen: Tag = "screen lock launch startup resume"
  /// Generic words that take their meaning from the parent key, as in `biometrics.enabled`.
  package static let state: Tag = "is enabled enable disabled on active required value"
}
