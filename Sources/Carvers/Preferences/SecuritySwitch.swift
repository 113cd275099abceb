import ResidueModel

/// Tells whether the key of a boolean preference names a security control that a user could flip.
enum SecuritySwitch {
  private static let controls: Set<String> = [
    "passcode", "pincode", "pinlock", "applock", "screenlock", "autolock", "passwordlock", "patternlock",
    "applocked", "biometric", "biometrics", "biometry", "bioauth", "faceid", "touchid", "opticid",
    "fingerprintauth", "fingerprintlogin", "fingerprintlock", "fingerprintunlock", "fingerprintenabled",
    "usefingerprint", "localauth", "localauthentication", "jailbreak", "jailbroken", "rooted",
    "rootdetection",
    "rootcheck", "sslpinning", "tlspinning", "certpinning", "certificatepinning",
  ]
  /// These are controls unless another word shows that something is pinned to a screen or a map.
  private static let ambiguous: Set<String> = ["pin", "pinning"]
  private static let pinnable: Set<String> = [
    "map", "maps", "location", "drop", "marker", "chat", "chats", "conversation", "message", "messages",
    "post",
    "posts", "comment", "note", "notes", "item", "items", "tab", "tabs", "top", "sidebar", "toolbar",
    "widget",
    "window", "board", "favorite", "favorites", "video", "pinterest",
  ]
  /// A record of what the user has seen or the device can do, or a number that happens to be 0 or 1.
  private static let bystanders: Set<String> = [
    "shown", "showed", "didshow", "seen", "viewed", "displayed", "presented", "didpresent", "prompted",
    "didprompt", "asked", "didask", "offered", "offer", "dismissed", "dismiss", "declined", "onboarding",
    "tutorial", "intro", "banner", "hint", "tip", "tooltip", "promo", "upsell", "nudge", "reminder", "badge",
    "icon", "animation", "sound", "haptic", "haptics", "migrated", "migration", "available", "supported",
    "supports", "capable", "count", "counter", "attempts", "retries", "tries", "failures", "length",
    "timeout",
    "interval", "delay", "minutes", "seconds", "type", "version", "index",
  ]
  /// Showing something is a control only when it is the lock itself.
  private static let locks: Set<String> = ["screen", "lock", "launch", "startup", "resume"]
  /// Keys that say nothing until their parent does, as in `biometrics.enabled`.
  private static let states: Set<String> = [
    "is", "enabled", "enable", "disabled", "on", "active", "required", "value",
  ]

  static func isNamed(by path: [Bytes]) -> Bool {
    guard var key = path.last.map(KeyWords.init) else { return false }
    if !key.words.isEmpty, key.words.allSatisfy(states.contains), let parent = path.dropLast().last {
      key = KeyWords(parent)
    }
    let isControl = key.hasAny(of: controls) || (key.hasAny(of: ambiguous) && !key.hasAny(of: pinnable))
    return isControl && !key.hasAny(of: bystanders) && (!key.hasAny(of: ["show"]) || key.hasAny(of: locks))
  }
}
