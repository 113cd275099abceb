/// Receives what a ``Carver`` reads.
public final class RecordSink {
  private let receive: (Record) throws -> Void

  package private(set) var liveRecords: Int = 0
  package private(set) var hasRecords: Bool = false
  package private(set) var damage: [String] = []
  package private(set) var facts: [Fact] = []
  package private(set) var inventory: Set<InventoryItem> = []
  package private(set) var isEncrypted: Bool = false
  /// One line about the store for the report, such as "file format 23". Never a stored value.
  package var detail: String?
  package var picture: Picture?

  package init(_ receive: @escaping (Record) throws -> Void) { self.receive = receive }

  /// Hands over one record.
  ///
  /// - Throws: When the scan wants no more from this file. Let the error pass.
  public func emit(_ record: Record) throws {
    hasRecords = true
    if record.isCounted, record.state == .live { liveRecords += 1 }
    do { try receive(record) } catch { throw Stop(cause: error) }
  }

  /// Runs `body` for a part that stands alone. If the part is damaged, the file is a gap and carving
  /// goes on.
  public func recordingDamage(_ body: () throws -> Void) throws {
    do { try body() } catch let error as FormatError { record(damage: error) }
  }

  /// Says that the file is encrypted, as it should be. It is listed, and is no gap.
  public func markEncrypted() { isEncrypted = true }

  /// Runs a carver. Whatever it throws becomes damage, except the receiver's own error, which is returned.
  @discardableResult
  package func run(_ carver: any Carver, on file: Artifact) -> (any Error)? {
    do {
      try carver.carve(file, into: self)
    } catch let stop as Stop {
      return stop.cause
    } catch {
      record(damage: .system(FormatError.reason(for: error)))
    }
    return nil
  }

  package func record(damage error: FormatError) {
    if damage.count < 3, !damage.contains(error.description) { damage.append(error.description) }
  }

  /// For a carver that emits many records as one, such as a block of log lines.
  package func count(liveRecords count: Int) { liveRecords += count }

  package func note(_ fact: Fact) { facts.append(fact) }

  /// Names a table, preference key or host, so that a diff can show what a new build stores.
  package func list(_ kind: InventoryItem.Kind, _ name: String) {
    if inventory.count < 5000 { inventory.insert(InventoryItem(kind: kind, name: name)) }
  }

  /// Wraps the receiver's error so that no carver takes it for damage.
  package struct Stop: Error {
    package let cause: any Error
  }
}

/// Something true of a store that is not a value in it. The rule of the same id gives it a severity.
package struct Fact: Sendable, Equatable {
  package let rule: String
  /// The place within the file, such as a preference key; empty for the file as a whole.
  package let place: [String]
  package let detail: String?

  package init(_ rule: String, place: [String] = [], detail: String? = nil) {
    self.rule = rule
    self.place = place
    self.detail = detail
  }
}
