import ResidueFormats
import ResidueImaging
import ResidueModel
import ResiduePlatform

/// Writes the pictures that the viewer shows, in a form that a browser can draw.
final class Gallery {
  /// An app's further pictures are only counted. `--media` copies them all.
  static let mostPerApp: Int = 1000
  /// A larger picture is scaled down, so that a phone's photos are not copied in full.
  private static let largestCopy: Int = 1 << 20
  private static let longestSide: Double = 640

  private let folder: OutputFolder
  private var counts: [String?: Int] = [:]
  /// By a hash of the picture, since a cache holds many twice.
  private var written: [UInt64: String] = [:]

  init(in folder: OutputFolder) { self.folder = folder }

  var fileCount: Int { written.count }

  func hasRoom(for app: String?) -> Bool { counts[app, default: 0] < Self.mostPerApp }

  /// Returns the path of its file, or nil if the picture cannot be decoded.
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
