import ResidueFormats
import ResidueModel
import Testing

@Suite struct LZFSETests {
  private static func text(rows: Int) -> Bytes {
    let lines = (0..<rows).map { (row: Int) -> String in
      let notes = String(repeating: "note ", count: row % 4)
      let dashes = row % 7 * row % 60
      return "row \(row * row % 13): fake \(notes)\(String(repeating: "-", count: dashes))\n"
    }
    return Bytes(utf8: lines.joined())
  }

  @Test(arguments: [(lzvn, 40), (packedHeader, 150), (plainHeader, 150)])
  func expandsWhatTheReferenceEncoderWrote(stream: Bytes, rows: Int) throws {
    let expansion = LZFSE.expand(Bytes(joining: [stream, "trailing"]))
    #expect(AppleCodec(of: stream) == .lzfse)
    #expect(expansion.bytes == Self.text(rows: rows))
    #expect(expansion.ending == .complete)
    #expect(expansion.consumed == stream.count)
    try expectSurvivesDamage("lzfse", sample: stream)
  }

  @Test func aMatchReachesIntoAnEarlierBlock() {
    let stream: Bytes = "bvx-\u{3}\0\0\0abcbvxn\u{7}\0\0\0\u{3}\0\0\0\u{20}\u{3}\u{6}bvx$"
    #expect(LZFSE.expand(stream).bytes == "abcabcabca")
  }

  @Test func keepsWhatCameBeforeTheCut() {
    let expansion = LZFSE.expand(Self.lzvn.slice(upTo: 100))
    #expect(expansion.ending == .damaged)
    #expect(expansion.bytes.count > 100)
    #expect(Self.text(rows: 40).hasPrefix(expansion.bytes))
  }

  @Test func stopsAtTheLimit() {
    let text = Self.text(rows: 150)
    #expect(LZFSE.expand(Self.packedHeader, limit: text.count).ending == .complete)
    let expansion = LZFSE.expand(Self.packedHeader, limit: 1000)
    #expect(expansion.ending == .pastLimit)
    #expect(expansion.bytes == text.slice(upTo: 1000))
  }

  @Test func otherBytesAreNoStream() {
    #expect(AppleCodec(of: "bvxylophone") == nil)
    #expect(LZFSE.expand("plain text").ending == .damaged)
  }

  // Apple's encoder wrote the first two. It never writes `bvx1`, so the third is the second with its
  // header unpacked, which Apple's decoder accepts.
  private static let lzvn = Base64.decode(
    """
    YnZ4bmUGAABEAQAA7XJvdyAwOiBmYWtlIAoIDWYx5m5vdGUgLRATbjT0GBiYGy0tbjn5MCAQARAlZjNoAS33GHBocTL1OAH+GCxoijD9
    OAHwBjg8/hAFOIX0YAEtEBZomjPwBhAkaJI58BcQNWiLNP5oAS3wExi3IEgQDWiuMPALbjH5OJDwERArKPBoAS3wBxAtOUHwBTgB8AcY
    tGieMvloAS3zGCRowjDwDTgB+jhA9Dhy+RATaIQz8AU4ARAtaI058CE4AfEQSimZaAEt8xijOGPyaAEt8A8QOmjKMPADOFv4OCb6OAHw
    Bji68xANaK458BEQLzlt+BiZaJoy8B8YPij5YAEtOBb0OErwDDgB8jiU/mgBLf8QMGjDM/4QHDtb8A4IARAxaLw08AIYnTic8A84AfAE
    EE1oujD+aAEt8AjkLS0tCgYAAAAAAAAAYnZ4JA==
    """)
  private static let packedHeader = Base64.decode(
    """
    YnZ4MrIZAAB4ABADAFABEOeH778NVgIApAAAAD8EYAM/waWAAiAACHi1E9XGk8Mw3gIIMMdcJyc3F5cHJxenD8DtzVgZgxUBAAAAAAAA
    gAsAAC4BAAAAAHgFAAAAPif4OC6/hv/ijQD4Gi4AAAAAAAAAAADgAri8ALiAi0u44AIuAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAoP0ALlxWviXTzvCbBF+3fC5N2prQvajVJ6brkOuHxWkWL8Qe4FjZSqPLtkWDmsMDAAAAAAAAAAAAAEDBsGrTJ1g0ZNTz
    vyrqbhNO/n45O97g2HVz/N6As795XhAvLRvAdh6iUmEcYOOznBcSXhAdLjL/QzHMGZ/k+qkcsMBiKHqIcj8MiCAlK55ZGNbbC8OMcTz+
    Z0vVot0z7ReNZGILRCf5F30NZJW8tzY0Ms4Z2CdLTWUBvh53Qseb5vUkQmxNS3ohgHf9xixyt2Aim2FXAMxRR7unMR09NBerP4BxmgVu
    ILhswEcNI+EAUtbjTkNyHOg9LBfnOypmdb+AyOHQVlHMuhRCuEufVT8NoNnzUnWcU5Gz/wz4J546lu1DwmPzM4qjxKuA215xYMMg7OsD
    Bug4wlESn63z8E2KEWJ4XsZJ8VqoLC+vJr3Qgy5UQWgizd7Uc/K2Nlf3dMvX9Xiv4VxjuWPiEWZKYmNnpMUv02y8kxGmDDd6PNAgKaMR
    qYQV26nINrzG5EEt/ui46EgMf95SbIlTFASUwBZpvgW0IzxPW56mZc8PwvGNRtv6Or6hFHyWLr6OQKB2tYs0asHWJXomv6vxxje1F57G
    aZ8KXaevhOR6PJwH7iZ8VAKWWZN6Ab/SgJiPP7jMzy0w3ggcFS6BiIkX/yJQZDruJVKu2IGKe1wM6vzQ48qg978uIi71VMtEaTBfKZqa
    /SxwNGb2vb1wnSmmOgbnjpexAdwsn0Bd/o6NbyIllGlz0POTWBjmVqJgZ2HqAPX3IYpzDQIlLg4GJrJnnf5sHQaWryN428tV8RPpr6Bg
    QIdyrMLKQdVmRO2TyCjwJB+i6ENXDiKkD3J1VsDKAWJ2eCQ=
    """)
  private static let plainHeader = Base64.decode(
    """
    YnZ4MbIZAACHAgAAeAAAAFABAAAxAAAAVgIAAPr////nA+ED/gM2APn///8/AAEANgArABEAAQAAAAAAAAABAAEAAAAAAAAAAAAAAAEA
    AAAAAAAAAAAAAAAAAQAAAAAAAAABAA0ABwACAAIAAQABAAEAAQADAAIAAQAKABAAAgAAAAQALgAAAAAAAgAAAAAAAAAGAAQABgAFAAoA
    CgALAAkAEQAIAAoACQASABgAEwALAAQABQACAAQABAAAAAUAAgABAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAACQAAAAAAAAAAAAAAAAAAAAAAAAARAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAACIAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAUQEAAAAAiQARAE0AdwBeAAAAAAAAAAAATQAJAAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAJAAAAAAAAABEACQAAAAAA
    AAAAAAkAAAAAAAkAEQAAAAAACQAAAAkAAAAAAAkAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAACg/QAuXFa+
    JdPO8JsEX7d8Lk3amtC9qNUnpuuQ64fFaRYvxB7gWNlKo8u2RYOawwMAAAAAAAAAAAAAQMGwatMnWDRk1PO/KupuE07+fjk73uDYdXP8
    3oCzv3leEC8tG8B2HqJSYRxg47OcFxJeEB0uMv9DMcwZn+T6qRywwGIoeohyPwyIICUrnlkY1tsLw4xxPP5nS9Wi3TPtF41kYgtEJ/kX
    fQ1klby3NjQyzhnYJ0tNZQG+HndCx5vm9SRCbE1LeiGAd/3GLHK3YCKbYVcAzFFHu6cxHT00F6s/gHGaBW4guGzARw0j4QBS1uNOQ3Ic
    6D0sF+c7KmZ1v4DI4dBWUcy6FEK4S59VPw2g2fNSdZxTkbP/DPgnnjqW7UPCY/MziqPEq4DbXnFgwyDs6wMG6DjCURKfrfPwTYoRYnhe
    xknxWqgsL68mvdCDLlRBaCLN3tRz8rY2V/d0y9f1eK/hXGO5Y+IRZkpiY2ekxS/TbLyTEaYMN3o80CApoxGphBXbqcg2vMbkQS3+6Ljo
    SAx/3lJsiVMUBJTAFmm+BbQjPE9bnqZlzw/C8Y1G2/o6vqEUfJYuvo5AoHa1izRqwdYleia/q/HGN7UXnsZpnwpdp6+E5Ho8nAfuJnxU
    ApZZk3oBv9KAmI8/uMzPLTDeCBwVLoGIiRf/IlBkOu4lUq7YgYp7XAzq/NDjyqD3vy4iLvVUy0RpMF8pmpr9LHA0Zva9vXCdKaY6BueO
    l7EB3CyfQF3+jo1vIiWUaXPQ85NYGOZWomBnYeoA9fchinMNAiUuDgYmsmed/mwdBpavI3jby1XxE+mvoGBAh3KswspB1WZE7ZPIKPAk
    H6LoQ1cOIqQPcnVWwMoBYnZ4JA==
    """)
}
