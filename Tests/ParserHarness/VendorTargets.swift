import ResidueFormats
import ResidueModel

extension ParserTarget {
  static let vendors: [ParserTarget] = [
    ParserTarget("cellebrite") { input in
      for step in try CellebriteDescriptor(input).entries.compactMap(\.steps).joined() {
        precondition(step != ".." && !step.utf8.contains(47), "a path leads out of its folder")
      }
    },
    ParserTarget("refused-format") { input in
      let formats = RefusedFormat.extractions + RefusedFormat.images + RefusedFormat.captures
      try requireAny({ RefusedFormat.firstMatch(formats, name: input.slice(upTo: 32).string, head: input) })
    },
  ]
}
