import ResidueModel

/// A way in which a credential is written without `name=` before it, such as IMAP's
/// `A1 LOGIN jo "Fake-Horse7"`.
///
/// Its ``pattern`` is searched for together with the rules' patterns, and ``SignInMatcher`` then extracts the
/// value.
enum SignInPhrase: CaseIterable, Sendable {
  /// The SASL mechanism `PLAIN` (RFC 4616), followed by the user and the password as one base64 string.
  case saslPlain
  /// `AUTH LOGIN`, followed by the user and the password in base64, each on its own line.
  case saslLogin
  /// The server's base64 `Password:` prompt in an `AUTH LOGIN` exchange.
  case saslPrompt
  /// IMAP's `LOGIN` command, with its user and password.
  case imapLogin
  /// The argument of `PASS` in FTP, POP3, NNTP or IRC, or of NickServ's `IDENTIFY`.
  case passCommand
  /// The value of the URL parameter `p`.
  case shortParameter
  /// A secret's name with only spaces before its value, as in `SET refresh_token FAKE0f4k3T0k3n`.
  case spacedName

  private static let imapString: String = #"(?:"(?:[^"\\\n]|\\.){1,256}+"|[^\s"'\\]{1,256}+)"#

  var pattern: ValuePattern {
    switch self {
    case .saslPlain:
      ValuePattern(
        trigger: .words(["PLAIN", "auth plain", "cate plain"]), #"\bPLAIN\b|(?<=auth |cate )plain\b"#)
    case .saslLogin:
      ValuePattern(
        trigger: .words(["AUTH LOGIN", "CATE LOGIN", "auth login", "AUTH login", "cate login"]),
        #"(?i)\bauth(?:enticate)? login\b"#)
    case .saslPrompt: ValuePattern(trigger: "UGFzc3dvcm", #"\bUGFzc3dvcm(?:Q6|QA|Q=)"#)
    case .imapLogin:
      ValuePattern(
        trigger: .words(["LOGIN ", " login "]),
        #"(?m)\b(?:LOGIN|login) \#(Self.imapString) \#(Self.imapString)(?=[ '"\r]{0,4}$|\\[rn])"#)
    case .passCommand:
      ValuePattern(
        trigger: .words(["PASS ", "IDENTIFY ", ":identify "]),
        #"(?m)(?|(?:\bUSER \S(?s:.{1,400}?)\b|AUTHINFO )PASS ([^\s\\"]{4,256}+)(?=[ "\r]{0,4}$|\\[rn])"#
          + #"|\bPASS :?([^\s\\"]{4,256}+)(?=(?s:.{1,400}?)\bNICK )"#
          + #"|(?i:NickServ :?IDENTIFY) (?:\S{1,64}+ )?([^\s\\"]{4,256}+)(?=[ "\r]{0,4}$|\\[rn]))"#)
    case .shortParameter:
      ValuePattern(trigger: .words(["&p=", "?p=", "&amp;p="]), #"(?:[?&]|&amp;)p=([^\s&#"'<>\\]{4,520}+)"#)
    case .spacedName:
      ValuePattern(
        trigger: .words(
          ["oken", "assword", "asswd", "asscode", "assphrase", "ecret", "key", "Key", "pwd", "_pin"].flatMap {
            [$0 + " ", $0.uppercased() + " ", $0 + "\" "]
          }.uniqued() + ["PIN "]),
        // The next word must be quoted, long or contain a non-letter, which rules out nearly all prose
        // cheaply.
        #"(?i)(?:token|pass(?:word|wd|code|phrase)|secret|key|pwd|pin)"#
          + #"(?="? {1,32}+(?:is )?(?:["']|[a-z]{16}|[a-z]*+[^a-z\s]\S|[a-z]++\d))"#)
    }
  }
}
