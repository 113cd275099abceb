import ResidueModel

/// An occurrence of a rule's term in a name, with the words around it.
///
/// In `userAccessTokenHint`, the term is `access token`, ``before`` is `user` and ``after`` is `hint`.
struct NamedTerm {
  let test: NameTest
  let before: [String]
  /// The text that is joined to the front of the term, as `user` is in `userpassword`. It is also the last
  /// word of ``before``. Empty if the term starts a word.
  let lead: String
  /// The words after the term. A trailing e-mail address or host is left out, since it only says whose secret
  /// it is.
  let after: ArraySlice<String>
  /// Whether the term is one word of up to four letters, such as `pass`.
  let isShort: Bool
  let isOfCookie: Bool
  let isInSentence: Bool

  /// The words between the term and the first preposition. In `accessTokenForService`, the words from `for`
  /// onwards only say whose token it is. For a PIN or another numeric secret, only `for` counts as a
  /// preposition, since a number under `pinByDate` is not a PIN.
  private var wordsBeforePreposition: ArraySlice<String> {
    after.prefix { test.value.isNumber ? $0 != "for" : !Tag.preposition.contains($0) }
  }

  /// Whether another word of the name gives the term a harmless meaning, as `page` does in `nextPageToken`.
  var hasOtherMeaning: Bool {
    (before + after).contains {
      test.otherMeanings.contains($0) || isShort && test.otherMeaningsIfShort.contains($0)
    }
      || test.otherMeanings.contains { $0.utf8.count > 3 && lead.hasSuffix($0) }
  }

  /// Whether the name describes a property of the secret, as `passwordMinLength` does. `access_token_host`
  /// does not count, because it may hold either a host or the token for one.
  var isAboutTheSecret: Bool {
    // `hintForPassword` is `passwordHint` in another order.
    let isInverted = before.ends(with: .preposition) && Array(before.dropLast()).ends(with: .aboutSecret)
    return !test.isForCookies
      && (isInverted
        || wordsBeforePreposition.contains {
          Tag.aboutSecret.contains($0) && !(test.value == .opaque && Tag.holder.contains($0))
        })
  }

  /// Whether the other words make the name ambiguous, as in `resetPassword`, so that the value must look more
  /// clearly like a secret.
  var isAmbiguous: Bool {
    let tail = after.dropFirst(wordsBeforePreposition.count)
    // `pass` and `pw` clearly mean a password only without other words, and `resetPassword` may well name a
    // button.
    let isVague =
      test.value == .password
      && (isShort && !(before + tail).isEmpty || before.contains(where: Tag.action.contains))
    return isVague || !wordsBeforePreposition.allSatisfy(Tag.neutral.contains)
      || tail.dropFirst(2).contains(where: Tag.aboutSecret.contains)
  }
}
