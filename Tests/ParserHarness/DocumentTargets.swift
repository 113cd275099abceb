import ResidueCarvers
import ResidueDetection
import ResidueFormats
import ResidueModel
import ResidueReporting

extension ParserTarget {
  static let documents: [ParserTarget] = [
    ParserTarget("plist") { input in
      let (tree, damage) = PropertyList.salvage(input)
      _ = KeyedArchive.resolve(tree)
      if let damage { throw damage }
    },
    ParserTarget("typed-files") { input in
      try requireAny(
        { try Canary.parse(file: input) }, { try HandwrittenJSON.parse(input, what: "input") },
        { try JSONReport.read(input) })
    },
    // The first byte chooses the size of the window.
    ParserTarget("in-parts") { input in
      let source = MemorySource(input.slice(from: 1))
      let size = Int(input.first ?? 0) + 1
      try requireAny(
        { try JSONStream.read(source, windowSize: size) { _ in } },
        { try XMLTree.read(source, windowSize: size) { _, _, _ in } },
        { try CSV(head: source.bytes)?.read(source, windowSize: size) { _ in } },
        { try Multipart(head: source.bytes)?.read(source) { _ in } })
    },
    ParserTarget("packed") { input in
      try requireAny({ PackedDocument(input, as: .messagePack) }, { PackedDocument(input, as: .cbor) })
    },
    ParserTarget("bson") { input in try requireAny({ BSON(input) }) },
    ParserTarget("lzbitmap") { try AppleCodec.lzbitmap.expand($0, limit: 4 << 20).requireComplete() },
    ParserTarget("extents") { input in
      try requireAny(
        { FileExtent.length(ofFileAtStartOf: input) },
        { try Decompressor.expand(streamAtStartOf: input, limit: 4 << 20).requireComplete() })
    },
    ParserTarget("brotli") { try BrotliDecoder.expand($0, limit: 4 << 20).requireComplete() },
    ParserTarget("outlines") { input in
      _ = (PDFInspection(input), KeyStoreFile(input), EXIF(in: input).map { ($0.orientation, $0.position) })
      _ = try FileEnding.isWhole(MemorySource(input))
    },
    // JSON, XML, forms, multipart, protobuf, PDF text and every escape and encoding lie behind this one.
    ParserTarget("unwrap") { input in
      let walker = Walker(detector)
      walker.begin(size: input.count)
      let matches = ["password", ""].flatMap {
        walker.searchFields(of: Record(fields: [Field($0, bytes: input)]))
      }
      _ = walker.takeColumns()
      let values = Set(matches.map(\.value))
      _ = Unwrapping.content(of: input, limit: 1 << 20)
      _ = Printer(Scrubber(values: values.map { FoundValue($0, .sensitive) }, detector: detector)).key(
        input.slice(upTo: 300).string)
    },
  ]

  private static let detector: Detector = Detector(
    canaries: ["a=fake-canary", "b=5180", "c=4111 1111 1111 1111"].compactMap {
      try? Canary.parse(argument: $0)
    },
    carvers: BuiltInCarvers.all.filter { !["snapshot", "picture", "document"].contains($0.descriptor.id) })
}
