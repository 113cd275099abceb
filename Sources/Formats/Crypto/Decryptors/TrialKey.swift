internal import CCrypto
import ResidueModel

/// The candidate key that a key search is currently trying, with the settings for the trial.
///
/// One instance is reused for many keys through ``load(_:)``, because creating libcrypto's contexts costs
/// more than trying a key.
package final class TrialKey {
  package typealias Block = SIMD16<UInt8>

  /// A libcrypto context for one cipher and direction. It holds the current key only if its `generation`
  /// equals that of the ``TrialKey``.
  private final class Engine {
    let context: OpaquePointer? = EVP_CIPHER_CTX_new()
    var generation: Int = 0

    init(_ cipher: OpaquePointer?, encrypts: Bool) {
      EVP_CipherInit_ex(context, cipher, nil, nil, nil, encrypts ? 1 : 0)
    }

    deinit { EVP_CIPHER_CTX_free(context) }

    func apply(to block: Block) -> Block {
      var input = block
      var output = Block.zero
      withUnsafeMutableBytes(of: &output) { output in
        withUnsafeBytes(of: &input) {
          _ = EVP_Cipher(context, output.baseAddress, $0.baseAddress, 16)
        }
      }
      return output
    }
  }

  package private(set) var bytes: Bytes = .init()
  /// The ``PlaintextOdds`` score that proves a key when the format has no authentication tag.
  package var requiredBits: Double = 64
  /// Whether to verify a sealed box's authentication tag even if its first block does not decrypt to
  /// plausible plaintext. That is slower, but finds the key of binary content. It has no effect on a box over
  /// 4 KB if ``requiredBits`` is above 40.
  package var alwaysChecksTag: Bool = true
  /// The 16-byte values that the app may have used as an IV, the most likely first.
  package var candidateIVs: [Bytes] = []

  private var costOfDecrypting: Int = 0
  private var generation: Int = 0
  private lazy var engines: [Engine] = [false, true].flatMap { encrypts in
    [EVP_aes_128_ecb(), EVP_aes_192_ecb(), EVP_aes_256_ecb()].map { Engine($0, encrypts: encrypts) }
  }
  private lazy var chaCha: Engine = .init(EVP_chacha20(), encrypts: true)

  package init(_ bytes: Bytes = .init()) { load(bytes) }

  package func load(_ key: Bytes) {
    bytes = key
    generation += 1
  }

  /// Records the time that decrypting `size` bytes will take, as ``SealedBox`` does before it verifies a tag.
  /// Setting up a cipher takes about 1,500 nanoseconds, and each byte about one more.
  func willDecrypt(_ size: Int) { costOfDecrypting += 1500 + size }

  /// Returns the nanoseconds that `willDecrypt` has recorded since the last call. They are in addition to
  /// ``Decryptor/cost``, which covers only the quick rejection of a wrong key.
  package func takeCostOfDecrypting() -> Int {
    defer { costOfDecrypting = 0 }
    return costOfDecrypting
  }

  /// Decrypts one AES block. Only the first 32 bytes of a longer key are used.
  func decrypt(_ block: Block) -> Block { engine(from: 0)?.apply(to: block) ?? .zero }

  func encrypt(_ block: Block) -> Block { engine(from: 3)?.apply(to: block) ?? .zero }

  /// Returns the first 16 bytes of ChaCha20's key stream. `counterAndNonce` is laid out as in RFC 8439, and
  /// the key must have 32 bytes.
  func chaChaStream(at counterAndNonce: Block) -> Block {
    guard bytes.count == 32 else { return .zero }
    _ = withUnsafeBytes(of: counterAndNonce) { iv in
      bytes.withBuffer { EVP_CipherInit_ex(chaCha.context, nil, nil, $0.baseAddress, iv.baseAddress, -1) }
    }
    return chaCha.apply(to: .zero)
  }

  private func engine(from first: Int) -> Engine? {
    guard bytes.count >= 16 else { return nil }
    let engine = engines[first + min(bytes.count, 32) / 8 - 2]
    if engine.generation != generation {
      _ = bytes.withBuffer { EVP_CipherInit_ex(engine.context, nil, nil, $0.baseAddress, nil, -1) }
      engine.generation = generation
    }
    return engine
  }
}

extension SIMD16<UInt8> {
  /// Creates a block from the first 16 of `bytes`, padding with zeros if there are fewer.
  init(block bytes: some Sequence<UInt8>) {
    self = .zero
    for (index, byte) in zip(0..<16, bytes) { self[index] = byte }
  }

  var bytes: Bytes { Swift.withUnsafeBytes(of: self) { Bytes($0) } }

  /// The length of the PKCS #7 padding at the end of the block, or nil if the padding is invalid.
  @inline(__always)
  var padding: Int? {
    let count = Int(self[15])
    return (1...16).contains(count) && (16 - count..<15).allSatisfy { self[$0] == self[15] } ? count : nil
  }
}
