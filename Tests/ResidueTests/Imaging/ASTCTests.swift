import Foundation
import ResidueImaging
import ResidueModel
import Testing

#if os(Linux)
  private let needsAstcenc = true
#else
  private let needsAstcenc = false
#endif

/// Compares our decoder with Arm's `astcenc`, which Homebrew does not have.
@Suite(.enabled(if: needsAstcenc || CommandRunner.isInstalled("astcenc"))) struct ASTCTests {
  private static let magenta: [UInt8] = [255, 0, 255, 255]

  /// Noise is nearly always invalid, so each block gets a layout that has a chance.
  private func randomBlock(_ random: inout SeededRandom) -> [UInt8] {
    var low = random.next()
    func set(_ position: Int, _ count: Int, to value: Int) {
      low = low & ~((1 << count - 1) << position) | UInt64(value) << position
    }
    let lowRangeMode = [0, 1, 4, 5, 6, 8, 9, 10, 12, 13][random.int(0..<10)]
    switch random.int(0..<16) {
    case 0: set(0, 9, to: 0x1FC)
    case 1: low = ~0x203
    case 2..<7: set(11, 6, to: lowRangeMode << 2)
    case 7..<11: set(23, 6, to: lowRangeMode << 2)
    default: break
    }
    return [low, random.next()].flatMap { withUnsafeBytes(of: $0.littleEndian, Array.init) }
  }

  private func decode(_ blocks: [UInt8], _ size: ASTCDecoder.BlockSize, width: Int, height: Int)
    -> (pixels: [UInt8], invalid: Int)
  {
    var pixels = [UInt8](repeating: 0, count: width * height * 4)
    let invalid = ASTCDecoder.decode(Bytes(blocks), of: size, width: width, height: height, into: &pixels)
    return (pixels, invalid)
  }

  private func decodedByAstcenc(_ blocks: [UInt8], _ size: ASTCDecoder.BlockSize, width: Int, height: Int)
    throws -> [UInt8]
  {
    let sides = [width, height, 1].flatMap { side in [0, 8, 16].map { UInt8(side >> $0 & 255) } }
    let header: [UInt8] = [0x13, 0xAB, 0xA1, 0x5C, UInt8(size.width), UInt8(size.height), 1]
    let runner = try CommandRunner()
    try runner.scratch.write("in.astc", Bytes(header + sides + blocks))
    let outcome = try runner.run(["astcenc", "-dl", "in.astc", "out.ktx", "-j", "1"])
    try #require(outcome.status == 0, "\(outcome)")
    return Array(try runner.scratch.read("out.ktx").suffix(width * height * 4))
  }

  /// Before 4.7, astcenc rounds by way of half floats, and may be one level off the format's 8-bit result.
  private func differences(_ ours: [UInt8], _ theirs: [UInt8]) -> [Int] {
    var found: [Int] = []
    var index: Int = 0
    while index < ours.count {
      if ours[index] != theirs[index], abs(Int(ours[index]) - Int(theirs[index])) > 1 { found.append(index) }
      index += 1
    }
    return found
  }

  @Test(arguments: ASTCDecoder.BlockSize.all.indices)
  func everyBlockDecodesAsInAstcenc(sizeNumber: Int) throws {
    let size = ASTCDecoder.BlockSize.all[sizeNumber]
    let scale = ProcessInfo.processInfo.environment["RESIDUE_ASTC_SCALE"].flatMap { Int($0) } ?? 1
    let count = scale * 60_000 / (size.width * size.height)
    var random = SeededRandom(UInt64(sizeNumber))
    let blocks = (0..<count).flatMap { _ in randomBlock(&random) }
    // In a picture one block wide, each block's pixels lie together.
    let ours = decode(blocks, size, width: size.width, height: count * size.height)
    let theirs = try decodedByAstcenc(blocks, size, width: size.width, height: count * size.height)
    let blockBytes = size.width * size.height * 4
    #expect(Set(differences(ours.pixels, theirs).map { $0 / blockBytes }).sorted().prefix(5) == [])

    let whollyMagenta = Array(repeatElement(Self.magenta, count: blockBytes / 4).joined())
    let refused = (0..<count).count {
      Array(theirs[$0 * blockBytes..<($0 + 1) * blockBytes]) == whollyMagenta
    }
    #expect(ours.invalid >= refused)
    #expect(count - ours.invalid > count / 10)
  }

  @Test func whatAstcencEncodesIsValidAndIsCutToThePicture() throws {
    let runner = try CommandRunner()
    let screen = try DecodedPicture(PictureSamples.holder).bitmap
    try runner.scratch.write("in.png", screen.png())
    try #require(runner.run(["astcenc", "-cl", "in.png", "out.astc", "6x5", "-fast"]).status == 0)
    let blocks = Array(try runner.scratch.read("out.astc").dropFirst(16))
    let size = ASTCDecoder.BlockSize.all[3]
    let ours = decode(blocks, size, width: screen.width, height: screen.height)
    let colours = ours.pixels.indices.filter { $0 % 4 != 3 }.map { ours.pixels[$0] }
    let error = zip(colours, screen.samples).reduce(0) { $0 + abs(Int($1.0) - Int($1.1)) }
    #expect(screen.width % 6 != 0)
    #expect(screen.height % 5 != 0)
    #expect(ours.invalid == 0)
    #expect(error < 4 * colours.count)
    try expectSurvivesDamage("astc", sample: Bytes([3] + blocks.prefix(640)), rounds: 20)
  }
}
