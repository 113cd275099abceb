/// Adds the name of an IndexedDB database to its records' identity, and removes it again.
///
/// WebKit names each database's folder by a hash, which fingerprints ignore. If two databases of one website
/// both had an object store called `keyval`, only the database's name would tell their findings apart.
package enum WebDatabaseName {
  private static let prefix: String = "IndexedDB database: "

  package static func step(for name: String) -> String { prefix + name }

  package static func removed(from identity: [String]) -> [String] {
    identity.first?.utf8.starts(with: prefix.utf8) == true ? Array(identity.dropFirst()) : identity
  }
}
