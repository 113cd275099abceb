import ResiduePlatform

/// The temporary copy of a tar whose compression allows no random access. Processes that open the same
/// evidence pass it on, since one for each could fill the disk.
package enum ExpandedTar {
  /// While this is set, opening such a tar uses it and expands nothing.
  package static let inherited: TaskLocal<RegularFile?> = .init(wrappedValue: nil)

  package static func of(_ evidence: Evidence) -> RegularFile? { evidence.store.expandedTar }
}
