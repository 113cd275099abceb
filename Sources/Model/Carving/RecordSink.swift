/// Receives the records, facts and errors that a ``Carver`` finds in one file.
public final class RecordSink {
  private let receive: (Record) throws -> Void

  package private(set) var liveRecords: Int = 0
  package private(set) var hasRecords: Bool = false
  package private(set) var problems: ReadErrors = .init()
  package private(set) var facts: [Fact] = []
  package private(set) var inventory: Set<InventoryItem> = []
  package private(set) var isEncrypted: Bool = false
  /// A line about the store for the report, such as "file format 23". It must not contain a stored value.
  package var detail: String?
  package var picture: Picture?
  /// The id of the app that the whole file is about, for one of iOS's own files such as a crash report.
  package var owner: String?
  /// Given an app's id, returns whether the scan needs that app's records. A nil id stands for records that
  /// belong to no app. A carver may skip parsing unwanted records.
  package var wants: (String?) -> Bool = { _ in true }

  package var damage: [String] { problems.reasons }

  package init(_ receive: @escaping (Record) throws -> Void) { self.receive = receive }

  /// Passes one record to the scan.
  ///
  /// - Throws: An error if the scan needs no more records from this file. Do not catch it.
  public func emit(_ record: Record) throws {
    hasRecords = true
    guard wants(record.owner ?? owner) else { return }
    if record.isCounted, record.state == .live { liveRecords += 1 }
    do { try receive(record) } catch { throw Stop(cause: error) }
  }

  /// Runs `body`, which should parse an independent section of the file, such as a page. If `body` throws a
  /// ``FormatError``, the file is reported as a gap and this method returns normally, so carving can
  /// continue.
  public func recordingDamage(_ body: () throws -> Void) throws {
    do { try body() } catch let error as FormatError { record(damage: error) }
  }

  /// Records that the file is encrypted. The report lists the file as encrypted rather than as a gap.
  public func markEncrypted() { isEncrypted = true }

  /// Runs `carver` on `file`. If the carver throws, the error is recorded as damage. Returns an error only if
  /// the closure that receives the records threw one.
  @discardableResult
  package func run(_ carver: any Carver, on file: Artifact) -> (any Error)? {
    do {
      try carver.carve(file, into: self)
    } catch let stop as Stop {
      return stop.cause
    } catch {
      record(damage: .sanitizing(error))
    }
    return nil
  }

  package func record(damage error: FormatError) { problems.add(error) }

  /// Adds to the count of live records, for a carver that emits many entries as one record, such as a block
  /// of log lines.
  package func count(liveRecords count: Int) { liveRecords += count }

  /// Reports a weakness of the whole store, or of the value at the key path `keys`.
  ///
  /// `kind` must be listed in ``CarverDescriptor/facts``, or the file is reported as a gap. `detail` must not
  /// contain a stored value.
  public func report(_ kind: FactKind, at keys: [String] = [], detail: String? = nil) {
    note(Fact(RuleID(kind.id), keyPath: keys, detail: detail))
  }

  package func note(_ fact: Fact) { facts.append(fact) }

  /// Adds a table, preference key or host to the store's inventory, so that a diff can show what a new build
  /// stores.
  package func list(
    _ kind: InventoryItem.Kind, _ name: String, secretFormats: [InventoryItem.SecretFormat] = []
  ) {
    if inventory.count < 5000 {
      inventory.insert(InventoryItem(kind: kind, name: name, secretFormats: secretFormats))
    }
  }

  /// Wraps an error from the closure that receives records, so that it is not mistaken for damage to the
  /// file.
  package struct Stop: Error {
    package let cause: any Error
  }
}
