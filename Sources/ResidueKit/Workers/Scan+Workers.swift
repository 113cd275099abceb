import ResidueEssentials
import ResidueEvidence
import ResiduePlatform

extension Scan {
  /// Runs the worker's loop if this process was spawned as a worker, and then never returns.
  ///
  /// A program that sets ``usesWorkerProcesses`` must call this before anything else.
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

  /// Builds the plan, and the ``WorkOrder`` from which a spawned worker can rebuild it. The order is nil if
  /// the scan uses threads.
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
