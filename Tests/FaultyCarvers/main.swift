import Foundation
import ResidueCommand
import ResidueKit

/// The command with a carver that goes wrong in each way that a parser can, for `WorkerTests`.
struct FaultyCarver: Carver {
  struct Quoting: Error {
    let evidence: String
  }

  let descriptor: CarverDescriptor = CarverDescriptor(id: "faulty", claims: [.path("*.faulty")])

  func carve(_ file: Artifact, into sink: RecordSink) throws {
    switch file.name {
    case "trap.faulty": _ = try file.bytes()[file.size]
    case "hang.faulty": while true { Thread.sleep(forTimeInterval: 1) }
    default: throw Quoting(evidence: try file.bytes().string)
    }
  }
}

// Stands for an app that writes to its container just as the scan starts.
if let path = ProcessInfo.processInfo.environment["FILE_THAT_WORKERS_ADD"],
  !CommandLine.arguments.contains("scan")
{
  try Data("new".utf8).write(to: URL(fileURLWithPath: path))
}

CommandLineTool.main(carvers: [FaultyCarver()])
