import ResidueModel

/// A rule's term in a name, with the words around it. In `userAccessTokenHint`, the term is `access token`, `user` is
/// ``before`` it and `hint` is ``after`` it.
struct NamedTerm {
  let test: NameTest
  let before: [String]
  /// What is run together with the term, as `user` is in `userpassword`. It is also the last of ``before``.
  let lead: String
  /// Without an address at the name's end, which says whose secret it is and nothing else.
  let after: ArraySlice<String>
  /// Whether the term is one word of up to four letters, such as `pass`.
  let isShort: Bool
  let isOfCookie: Bool
  let isInSentence: Bool

  /// In `accessTokenForService`, the words from `for` on say whose token it is. A number under `pinByDate` is no PIN.
  private var head: ArraySlice<String> {
    after.prefix { test.value.isNumber ? $0 != "for" : !Tag.preposition.contains($0) }
  }

  var hasOtherMeaning: Bool {
    (before + after).contains {
      test.otherMeanings.contains($0) || isShort && test.otherMeaningsIfShort.contains($0)
    }
      || test.otherMeanings.contains { $0.utf8.count > 3 && lead.hasSuffix($0) }
  }

  /// `access_token_host` may name a token or a host, and only a token's value can tell which.
  var isAboutTheSecret: Bool {
    // `hintForPassword` is `passwordHint` in another order.
    let isInverted = before.ends(with: .preposition) && Array(before.dropLast()).ends(with: .about)
    return !test.isForCookies
      && (isInverted
        || head.contains {
          Tag.about.contains($0) && !(test.value == .opaque && Tag.holder.contains($0))
        })
  }

  /// Whether other words leave a doubt, so that the value has to be more convincing.
  var isBlurred: Bool {
    let tail = after.dropFirst(head.count)
    // `pass` and `pw` mean a password only on their own, and `resetPassword` is as likely a button.
    let isVague =
      test.value == .password
      && (isShort && !(before + tail).isEmpty || before.contains(where: Tag.action.contains))
    return isVague || !head.allSatisfy(Tag.neutral.contains)
      || tail.dropFirst(2).contains(where: Tag.about.contains)
  }
}
