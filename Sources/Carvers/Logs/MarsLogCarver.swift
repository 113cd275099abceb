import ResidueFormats
import ResidueModel

/// Reads the xlog files of Tencent's mars library. Line numbers run on across all the blocks that could be
/// read.
struct MarsLogCarver: Carver {
  let descriptor: CarverDescriptor = .init(
    kind: .log, summary: TextLogCarver.summary,
    claims: ["*.xlog", "*.mmap2", "*.mmap3"].map { pattern in
      Claim.content { head, _ in
        MarsLog.startsWithHeader(head) || head.indices.contains { MarsLog.hasText(in: head, at: $0) }
      }.at(pattern)
    } + [.content { head, _ in MarsLog.hasText(in: head, at: 0) }]
  ).setting(\.recoversFreeSpace)

  func carve(_ file: Artifact, into sink: RecordSink) throws {
    sink.detail = "mars xlog"
    // A block may hold a single line, so blocks are collected and emitted in batches.
    var texts: [Bytes] = []
    var size = 0
    var line = 1
    func emitTexts() throws {
      let text = Bytes(joining: texts)
      let lineCount = text.count { $0.is("\n") }
      sink.count(liveRecords: lineCount)
      try sink.emit(uncounted: Field("", .text(text), role: .message, encodings: ["xlog"]), firstLine: line)
      texts = []
      size = 0
      line += lineCount
    }
    var encrypted: [UnreadContentLedger.Item] = []
    try MarsLog.forEachBlock(in: file.bytes()) { content in
      switch content {
      case .damage(let problem): sink.record(damage: problem)
      case .encrypted(let body): encrypted.append(UnreadContentLedger.Item(MemorySource(body)))
      case .text(let text):
        texts += text.isEmpty || text.hasSuffix("\n") ? [text] : [text, "\n"]
        size += text.count
        if size >= PlainText.blockSize { try emitTexts() }
      }
    }
    if size > 0 { try emitTexts() }
    guard !encrypted.isEmpty else { return }
    sink.detail = "mars xlog, with blocks that are encrypted for the app's server"
    guard sink.hasRecords else { return sink.markEncrypted() }
    for block in encrypted { file.ledger.recordUnread(block, as: .opaquePart) }
  }
}
