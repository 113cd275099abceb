/// A namespace for the types whose names may clash with those of other modules.
///
/// For example, write `Residue.App` in a file that also imports SwiftUI.
public enum Residue {
  public typealias App = ResidueModel.App
  public typealias Artifact = ResidueModel.Artifact
  public typealias Box = ResidueModel.Box
  public typealias Bytes = ResidueModel.Bytes
  public typealias Field = ResidueModel.Field
  public typealias Picture = ResidueModel.Picture
  public typealias Record = ResidueModel.Record
  public typealias Report = ResidueModel.Report
  public typealias Scan = ResidueKit.Scan
  public typealias Severity = ResidueModel.Severity
  public typealias Tool = ResidueModel.Tool
  public typealias Tree = ResidueModel.Tree
}
