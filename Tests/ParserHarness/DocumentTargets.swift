import ResidueCarvers
import ResidueDetection
import ResidueFormats
import ResidueModel
import ResidueReporting

extension ParserTarget {
  static let documents: [ParserTarget] = [
    ParserTarget("plist") { _ = KeyedArchive.resolve(PropertyList.salvage($0).value) },
    ParserTarget("typed-files") { input in
      _ = try? Canary.parse(file: input)
      _ = try? TypedJSON.parse(input, what: "input")
      _ = try? JSONReport.read(input)
    },
    // JSON, XML, forms, multipart, protobuf, PDF text and every escape and encoding lie behind this one.
    ParserTarget("unwrap") { input in
      let walker = Walker(detector)
      walker.begin(size: input.count)
      let matches = ["password", ""].flatMap { walker.matches(in: Record(fields: [Field($0, bytes: input)])) }
      let values = Set(matches.map(\.value))
      _ = Unwrapping.content(of: input, limit: 1 << 20)
      _ = Scrubber(values: values, detector: detector).scrub(step: input.slice(upTo: 300).string)
    },
  ]

  private static let detector: Detector = Detector(
    canaries: ["a=fake-canary", "b=5180", "c=4111 1111 1111 1111"].compactMap {
      try? Canary.parse(argument: $0)
    },
    carvers: BuiltInCarvers.all.filter { $0.descriptor.id != "snapshot" })
}
