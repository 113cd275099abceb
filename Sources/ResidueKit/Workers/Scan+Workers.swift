import ResidueEssentials
import ResidueEvidence
import ResiduePlatform

extension Scan {
  /// A program that sets ``usesWorkerProcesses`` calls this first. It does not return in a spawned worker.
  package static func serveIfWorker(carvers: [any Carver]) {
    WorkerProcess.serveIfSpawned { link, expandedTar in
      let plan = try? ExpandedTar.inherited.withValue(expandedTar) {
        try Unpacker.value(WorkOrder.self, in: link.receive() ?? Bytes()).plan(carvers: carvers)
      }
      guard let plan else { return }
      link.send(plan.checksum)
      WorkerService(link).serve(plan)
    }
  }

  /// Also gives the order for worker processes, if this scan uses them.
  func makePlanAndOrder() throws -> (plan: WorkPlan, order: WorkOrder?) {
    var given: String?
    var scan = self
    scan.password = { [password] in
      given = try password()
      return given
    }
    let plan = try scan.makePlan()
    return (plan, usesWorkerProcesses ? WorkOrder(self, password: given) : nil)
  }
}
