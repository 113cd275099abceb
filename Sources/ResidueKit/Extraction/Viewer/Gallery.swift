import ResidueFormats
import ResidueImaging
import ResidueModel
import ResiduePlatform

/// Writes the pictures that the viewer shows, in formats that a browser can display.
final class Gallery {
  /// The most pictures shown for one app. The rest are only counted, and `--media` copies them all.
  static let mostPerApp: Int = 1000
  /// The largest picture that is copied as it is. Larger ones are scaled down, so that a phone's photos do
  /// not fill the disk.
  private static let largestCopy: Int = 1 << 20
  private static let longestSide: Double = 640

  private let folder: OutputFolder
  private var counts: [String?: Int] = [:]
  /// The path of each written picture by its hash, since caches often store the same picture twice.
  private var written: [UInt64: String] = [:]

  init(in folder: OutputFolder) { self.folder = folder }

  var fileCount: Int { written.count }

  func hasRoom(for app: String?) -> Bool { counts[app, default: 0] < Self.mostPerApp }

  /// Writes a picture and returns its path, or nil if the picture cannot be decoded.
  func add(_ picture: Bytes, of app: String?) throws(UsageError) -> String? {
    let hash = picture.quickHash()
    if let path = written[hash] { return path }
    guard let drawable = Self.drawable(picture) else { return nil }
    let file = try folder.addFile("picture-\(written.count)", suffix: FileType.suffix(of: drawable))
    try file.append(drawable)
    try file.flush()
    counts[app, default: 0] += 1
    written[hash] = file.path
    return file.path
  }

  private static func drawable(_ picture: Bytes) -> Bytes? {
    let isCommon = [".jpg", ".png", ".gif", ".webp"].contains(FileType.suffix(of: picture).description)
    if isCommon, !FileType.isCgBI(picture), picture.count <= largestCopy { return picture }
    guard let bitmap = try? DecodedPicture(picture).bitmap else { return nil }
    return bitmap.scaled(by: min(longestSide / Double(max(bitmap.width, bitmap.height)), 1)).png()
  }
}
