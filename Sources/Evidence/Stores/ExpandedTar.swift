import ResiduePlatform

/// The temporary, decompressed copy of a tar whose compression allows no random access (such as bzip2 or xz).
///
/// The main process passes its copy to the workers, because a copy for each worker could fill the disk.
package enum ExpandedTar {
  /// The copy that a worker inherited. While this is set, opening the tar uses the copy instead of
  /// decompressing.
  package static let inherited: TaskLocal<RegularFile?> = .init(wrappedValue: nil)

  package static func of(_ evidence: Evidence) -> RegularFile? { evidence.store.expandedTar }
}
