/// What names say about numbers, dates and lists.
extension Tag {
  /// Last words of a name that account for a long number under it.
  package static let numbering: Tag = """
    id ids identifier uid guid pk time timestamp ts at date micros nanos ms us ns order invoice reference ref tracking
    transaction sequence seq serial hash seed nonce imei iccid barcode ean sku isbn size offset version cursor token
    key build part
    """
  package static let card: Tag = "~card national"
  /// The last word of a card number's name.
  package static let cardNumber: Tag = "number num no nr nbr card pan cc"
  package static let cardNumberInOneWord: Tag = "~cardnumber ~cardnum ~cardno ~ccnumber ~ccnum"
  /// The only other words of a payment card's name. The name of a loyalty or an identity card has more.
  package static let cardQualifier: Tag = """
    credit debit payment bank primary account user saved my full k str txt text field
    """
  package static let securityCode: Tag = "~cvv ~cvc ~cvn ~csc ~securitycode"
  package static let validThru: Tag = "~validthru"
  package static let birth: Tag = "~birth ~dob ~born ~bday"
  package static let month: Tag = "~month"
  package static let day: Tag = "~day"
  /// When a record was written or expires.
  package static let bookkeeping: Tag = "~creat ~updat ~modif ~expir ~timestamp"
  /// A table of analytics events. Core Data puts a `Z` before its name.
  package static let events: Tag = """
    ~event ~analytics ~track ~telemetry ~metric ~queue ~outbox log logs zlog zlogs
    """
  package static let wifi: Tag = "~wifi ~wlan ~known ~saved ~trusted"
  package static let networks: Tag = "~networks"
  package static let ssids: Tag = "~ssids ~byssid"
}

/// What the key of a boolean preference says.
extension Tag {
  package static let securityControl: Tag = """
    passcode pincode pinlock applock screenlock autolock passwordlock patternlock applocked biometric biometrics
    biometry bioauth faceid touchid opticid fingerprintauth fingerprintlogin fingerprintlock fingerprintunlock
    fingerprintenabled usefingerprint localauth localauthentication jailbreak jailbroken rooted rootdetection
    rootcheck sslpinning tlspinning certpinning certificatepinning
    """
  /// These are controls unless another word shows that something is pinned to a screen or a map.
  package static let pin: Tag = "pin pinning"
  package static let pinnable: Tag = """
    map maps location drop marker chat chats conversation message messages post posts comment note notes item items
    tab tabs top sidebar toolbar widget window board favorite favorites video pinterest
    """
  /// A record of what the user has seen or the device can do, or a number that happens to be 0 or 1.
  package static let bystander: Tag = """
    shown showed didshow seen viewed displayed presented didpresent prompted didprompt asked didask offered offer
    dismissed dismiss declined onboarding tutorial intro banner hint tip tooltip promo upsell nudge reminder badge
    icon animation sound haptic haptics migrated migration available supported supports capable count counter attempts
    retries tries failures length timeout interval delay minutes seconds type version index
    """
  /// Showing something is a control only when it is the lock itself.
  package static let lockScreen: Tag = "screen lock launch startup resume"
  /// Keys that say nothing until their parent does, as in `biometrics.enabled`.
  package static let state: Tag = "is enabled enable disabled on active required value"
}
